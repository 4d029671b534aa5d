//! What is drawn about files: those that can be opened, are being written, or hold a mistake.

use super::painter::{BOLD, PLAIN, Painter, Spans, first_visible, split_rows};
use crate::contract::{InputError, printable};
use crate::tui::picker::Picker;
use crate::tui::writes::{PendingWrite, Writes};
use ratatui::layout::Rect;
use std::time::Duration;
use unicode_width::UnicodeWidthChar;

/// A write that ends sooner than this never moves the screen.
const NOTICEABLE: Duration = Duration::from_millis(250);

/// Exactly `rows` lines, so that the box holds still while the matches change.
pub fn offer_lines(painter: &Painter, picker: &Picker, width: u16, rows: u16) -> Vec<Spans> {
    let (theme, matches) = (painter.theme, picker.matches());
    let first = first_visible(picker.selected.unwrap_or(0), matches.len(), rows);
    let shown = matches.iter().enumerate().skip(first).take(rows.into());
    let mut lines = Vec::from_iter(shown.map(|(at, offer)| {
        let (pointer, style) = match picker.selected == Some(at) {
            true => ("▸", theme.accent()),
            false => (" ", PLAIN),
        };
        let name = format!("{pointer} {} ", printable(&offer.name));
        let room = width.saturating_sub(painter.width(offer.about));
        vec![
            (painter.padded(&name, room), style),
            (offer.about.into(), theme.muted()),
        ]
    }));
    lines.resize(rows.into(), Vec::new());
    let below = matches.len().saturating_sub(first + usize::from(rows));
    let summary = match (matches.len(), below) {
        (0, _) => "  Nothing here matches. Enter tries the name as it is.".into(),
        (_, 0) => String::new(),
        _ => format!("  and {below} more"),
    };
    lines.push(vec![(summary, theme.muted())]);
    lines
}

pub fn write_line(painter: &Painter, write: &PendingWrite) -> Spans {
    let verb = match write.cancel.is_raised() {
        true => "Cancelling",
        false => "Writing",
    };
    let name = write.path.file_name().unwrap_or_default().to_string_lossy();
    let share = write.progress.map_or(String::new(), |share| {
        format!("{}% done, ", (100.0 * share).floor().min(99.0))
    });
    let seconds = write.started.elapsed().as_secs();
    vec![
        (printable(&format!(" {verb} {name}  ")), BOLD),
        (format!("{share}{seconds} s"), painter.theme.muted()),
    ]
}

/// Takes a row at the bottom of `area` for each slow write, and returns the rest.
pub fn draw_writes(painter: &mut Painter, area: Rect, writes: &Writes) -> Rect {
    let is_slow = |write: &&PendingWrite| write.started.elapsed() > NOTICEABLE;
    let slow = writes.pending.iter().filter(is_slow);
    let mut lines = Vec::from_iter(slow.map(|write| write_line(painter, write)));
    if let Some(last) = lines.last_mut() {
        last.push(("   X".into(), painter.theme.accent()));
        last.push((" cancel".into(), painter.theme.muted()));
    }
    at_the_bottom(painter, area, &lines)
}

/// The same for a mistake in a model file.
pub fn draw_mistake(painter: &mut Painter, area: Rect, mistake: Option<&InputError>) -> Rect {
    let Some(mistake) = mistake else {
        return area;
    };
    let bad = painter.theme.bad();
    let text = format!("{mistake}. The last good model is still running.");
    let mut lines = painter.hang((" ✗", bad), 3, &text, area.width);
    if let [line, caret] = mistake.excerpt() {
        // The line is cut where the caret starts, since a spelled letter is wider than it was.
        let (marks, mut room) = (caret.trim_start(), caret.len() - caret.trim_start().len());
        let is_past = |c: char| match room.checked_sub(c.width().unwrap_or(0)) {
            Some(left) => {
                room = left;
                false
            }
            None => true,
        };
        let (mut before, after) = line.split_at(line.find(is_past).unwrap_or(line.len()));
        while painter.width(before) > area.width / 3 * 2 {
            before = &before[before.ceil_char_boundary(1)..];
        }
        lines.push(vec![(format!("   {before}{after}"), PLAIN)]);
        lines.push(vec![(
            painter.padded("", 3 + painter.width(before)) + marks,
            bad,
        )]);
    }
    at_the_bottom(painter, area, &lines)
}

fn at_the_bottom(painter: &mut Painter, area: Rect, lines: &[Spans]) -> Rect {
    let (rest, below) = split_rows(area, area.height.saturating_sub(lines.len() as u16));
    painter.put_lines(below, lines);
    rest
}
