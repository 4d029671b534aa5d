//! Dialogs and notices, drawn over the rest.

use super::help;
use super::painter::{BOLD, PLAIN, Painter, Spans, first_visible, part};
use crate::model::printable;
use crate::tui::dialog::{Dialog, Question};
use crate::tui::effect::FileKind;
use crate::tui::state::{Notice, State};
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use ratatui::widgets::{Clear, Widget};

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
        Dialog::Command => {
            // With no border, and a backslash at each break, it can be selected and pasted.
            let command = state.scene.command(None).to_string();
            let mut lines = vec![vec![(
                "The command line for this screen (any key closes):".into(),
                theme.accent(),
            )]];
            let options =
                textwrap::Options::new(usize::from(screen.width.max(4) - 2)).break_words(false);
            let rows = textwrap::wrap(
                &command,
                options.word_splitter(textwrap::WordSplitter::NoHyphenation),
            );
            let last = rows.len() - 1;
            lines.extend(rows.iter().enumerate().map(|(at, row)| {
                vec![(format!("{row}{}", if at < last { " \\" } else { "" }), BOLD)]
            }));
            strip(painter, screen, &lines);
        }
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
                Question::Write(FileKind::Figure) => (
                    "Export to".into(),
                    "The extension chooses: svg, png, pdf, csv (the data) or tex (pgfplots)."
                        .into(),
                ),
                Question::Write(FileKind::Scenario) => {
                    ("Save to".into(), "`mib-tui FILE` opens it again.".into())
                }
                Question::Open => ("Open".into(), "A scenario file, or a preset's name.".into()),
            };
            let typed: Vec<char> = printable(input.value()).chars().collect();
            let (before, after) = typed.split_at(input.cursor().min(typed.len()));
            let before = &before[before.len().saturating_sub(width.saturating_sub(4).into())..];
            let field = vec![
                (format!("› {}", String::from_iter(before)), BOLD),
                (
                    after.first().unwrap_or(&' ').to_string(),
                    BOLD.add_modifier(Modifier::REVERSED),
                ),
                (after.iter().skip(1).collect(), BOLD),
                (
                    if typed.is_empty() {
                        suggestion.clone()
                    } else {
                        String::new()
                    },
                    theme.muted(),
                ),
            ];
            let width = width.min(64);
            let lines = [vec![field], painter.wrap(&about, width, theme.muted())].concat();
            window(
                painter,
                screen,
                width,
                (&title, "enter accept   esc cancel"),
                &lines,
            );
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
