//! Dialogs and notices, drawn over the rest.

use super::painter::{BOLD, PLAIN, Painter, Spans, first_visible, part};
use super::{files, help};
use crate::contract::printable;
use crate::tui::dialog::{Dialog, Question};
use crate::tui::effect::FileKind;
use crate::tui::state::{Notice, State};
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use ratatui::widgets::{Clear, Widget};
use tui_input::Input;
use unicode_width::UnicodeWidthChar;

const WIDEST: u16 = 100;

pub fn draw_dialog(painter: &mut Painter, screen: Rect, state: &State, dialog: &Dialog) {
    let (theme, width) = (painter.theme, screen.width.min(WIDEST).saturating_sub(4));
    match dialog {
        Dialog::Help { scroll } => {
            let lines = help::lines(painter, state, width);
            painter.drawn.help_scroll = lines
                .len()
                .saturating_sub(screen.height.saturating_sub(2).into());
            let first = (*scroll).min(painter.drawn.help_scroll);
            window(
                painter,
                screen,
                width,
                ("Help", "↑↓ scroll   space page   esc close"),
                &lines[first..],
            );
        }
        Dialog::Command => draw_command(painter, screen, state),
        Dialog::Curves { curves, selected } => {
            let row = |(key, label): &(String, String)| {
                let is_hidden = state.scene.view.hide.contains(key);
                format!("[{}] {label}", if is_hidden { ' ' } else { 'x' })
            };
            let lines = menu(painter, screen, curves.iter().map(row).collect(), *selected);
            window(
                painter,
                screen,
                width.min(36),
                ("Curves", "space toggle   esc close"),
                &lines,
            );
        }
        Dialog::Scenes { selected } => {
            let stops = (1..).zip(state.tour.iter().flat_map(|tour| &tour.stops));
            let rows = stops.map(|(number, stop)| format!("{number:>2}  {}", stop.title));
            let lines = menu(painter, screen, rows.collect(), *selected);
            window(
                painter,
                screen,
                width.min(50),
                ("Scenes", "enter go   esc close"),
                &lines,
            );
        }
        Dialog::Prompt {
            question,
            input,
            suggestion,
        } => {
            let (title, about) = match question {
                Question::Value(key) => state.control(key).map_or_else(Default::default, |c| {
                    (format!("{} (now {})", c.label, c.shown), c.about)
                }),
                Question::Formula => (
                    "Your curve or claim".into(),
                    "A curve is like Mine = 4*d/(alpha*n), or a FILE.csv; Mine = alone removes it. \
                     A claim is like kl <= d/n. Use n, d, the parameters, and quantities such as \
                     sq_error, kl, renyi, llr and mi."
                        .into(),
                ),
                Question::Write(FileKind::Figure) => (
                    "Export to".into(),
                    "The extension chooses: svg, png, pdf, csv (the data), tex (pgfplots), or for Watch gif."
                        .into(),
                ),
                Question::Write(FileKind::Model) => (
                    "Copy the example to".into(),
                    "The copy then runs, and opens in your editor.".into(),
                ),
                Question::Write(FileKind::Scenario) => {
                    ("Save to".into(), "`mib-tui FILE` opens it again.".into())
                }
            };
            let width = width.min(64);
            let field = field(painter, input, suggestion, width);
            let lines = [vec![field], painter.wrap(&about, width, theme.muted())].concat();
            window(
                painter,
                screen,
                width,
                (&title, "enter accept   esc cancel"),
                &lines,
            );
        }
        Dialog::Open(picker) => {
            let (width, rows) = (width.min(64), screen.height.saturating_sub(6).min(10));
            let (title, hint) = match picker.table {
                Some(_) => ("Which column is to be predicted?", "its name"),
                None => ("Open", "a scenario, a model file or a table"),
            };
            let mut lines = vec![field(painter, &picker.input, hint, width)];
            lines.extend(files::offer_lines(painter, picker, width, rows));
            let keys = "↑↓ select   tab complete   enter open   esc cancel";
            window(painter, screen, width, (title, keys), &lines);
        }
        Dialog::Leave => {
            let (width, writes) = (width.min(64), state.writes.pending.iter());
            let mut lines = painter.wrap("The explorer quits once this is written:", width, PLAIN);
            lines.extend(writes.map(|write| files::write_line(painter, write)));
            let keys = "q quit now and lose it   any other key stays";
            window(painter, screen, width, ("Quit", keys), &lines);
        }
        Dialog::Replace { path, .. } => {
            let text = printable(&format!("{} exists. Replace it?", path.display()));
            window(
                painter,
                screen,
                width.min(64),
                ("Replace", "y replace   any other key keeps it"),
                &painter.wrap(&text, width.min(64), PLAIN),
            );
        }
    }
}

/// What is typed, with its cursor, or else the `suggestion`.
fn field(painter: &Painter, input: &Input, suggestion: &str, width: u16) -> Spans {
    let typed: Vec<char> = printable(input.value()).chars().collect();
    let (before, after) = typed.split_at(input.cursor().min(typed.len()));
    let before = &before[before.len().saturating_sub(width.saturating_sub(4).into())..];
    let under_cursor = after.first().unwrap_or(&' ').to_string();
    let suggestion = if typed.is_empty() { suggestion } else { "" };
    vec![
        (format!("› {}", String::from_iter(before)), BOLD),
        (under_cursor, BOLD.add_modifier(Modifier::REVERSED)),
        (after.iter().skip(1).collect(), BOLD),
        (suggestion.into(), painter.theme.muted()),
    ]
}

/// With no border, and broken only where the terminal would break it, so that it can be copied.
fn draw_command(painter: &mut Painter, screen: Rect, state: &State) {
    let command = state.scene.command(None).text(painter.theme.ascii);
    let (mut rows, mut room) = (Vec::<String>::new(), 0);
    for character in command.chars() {
        let width = character.width().unwrap_or(0) as u16;
        if width > room {
            rows.push(String::new());
            room = screen.width;
        }
        rows.last_mut()
            .into_iter()
            .for_each(|row| row.push(character));
        room = room.saturating_sub(width);
    }
    let first_row = usize::from(screen.height).checked_sub(rows.len());
    painter.drawn.command = first_row.map(|row| (row as u16, command));
    let heading = "The command line for this screen (any key closes):";
    let mut lines = vec![vec![(heading.into(), painter.theme.accent())]];
    lines.extend(rows.into_iter().map(|row| vec![(row, PLAIN)]));
    strip(painter, screen, &lines);
}

/// `rows` from the first that is in view, with a pointer at the selected one.
fn menu(painter: &Painter, screen: Rect, rows: Vec<String>, selected: usize) -> Vec<Spans> {
    let first = first_visible(selected, rows.len(), screen.height.saturating_sub(2));
    let line = |(at, row): (usize, String)| match at == selected {
        true => vec![(format!("▸{row}"), painter.theme.accent())],
        false => vec![(format!(" {row}"), PLAIN)],
    };
    rows.into_iter().enumerate().skip(first).map(line).collect()
}

pub fn draw_notice(painter: &mut Painter, screen: Rect, notice: &Notice) {
    let head = if notice.is_error {
        (" ✗", painter.theme.bad())
    } else {
        (" ›", painter.theme.accent())
    };
    let lines = painter.hang(head, 3, &notice.text, screen.width);
    strip(painter, screen, &lines);
}

/// Lines across the bottom of the screen.
fn strip(painter: &mut Painter, screen: Rect, lines: &[Spans]) {
    let height = lines.len().min(screen.height.into()) as u16;
    let area = part(screen, 0, screen.height - height, screen.width, height);
    Clear.render(area, painter.buffer);
    painter.put_lines(area, lines);
}

/// Lines of this width in a box in the middle of the screen.
fn window(
    painter: &mut Painter,
    screen: Rect,
    width: u16,
    (title, keys): (&str, &str),
    lines: &[Spans],
) {
    let (width, height) = (
        width + 4,
        (lines.len() + 2).min(screen.height.into()) as u16,
    );
    let area = part(
        screen,
        screen.width.saturating_sub(width) / 2,
        (screen.height - height) / 2,
        width,
        height,
    );
    let inside = painter.frame(area, title, true);
    painter.put_lines(part(inside, 1, 0, inside.width, inside.height), lines);
    painter.footnote(area, keys);
}
