//! A presenter's layout: the scene's words above the chart, and its one control below.

use super::painter::{PLAIN, Painter, Spans, part, split_rows};
use super::sidebar;
use crate::tui::drawn::{Hit, Pane};
use crate::tui::keys::Action;
use crate::tui::state::State;
use crate::tui::tour::Tour;
use ratatui::layout::Rect;

/// Lines longer than this are hard to follow.
const WIDEST_TEXT: u16 = 110;
/// From this many rows, there is one to spare between paragraphs.
const TALL: u16 = 30;
const CONTROL_WIDTH: u16 = 24;

/// The scene's text and, once it is asked for, its answer. A paragraph starts after a blank row if
/// the text `is_airy`, and is otherwise indented.
pub fn paragraphs(painter: &Painter, tour: &Tour, width: u16, is_airy: bool) -> Vec<Spans> {
    let text = tour.stop().text.lines().map(|text| (text, PLAIN));
    let answer = tour.stop().answer.lines().filter(|_| tour.is_revealed);
    let mut lines = Vec::new();
    for (text, style) in text.chain(answer.map(|text| (text, painter.theme.good()))) {
        let is_later = !lines.is_empty();
        lines.extend((is_later && is_airy).then(Vec::new));
        let indent = if is_later && !is_airy { "  " } else { "" };
        lines.extend(painter.wrap(&format!("{indent}{text}"), width, style));
    }
    lines
}

/// Returns the part of `area` that is left for the view.
pub fn draw(painter: &mut Painter, area: Rect, state: &State, tour: &Tour) -> Rect {
    let (theme, stop) = (painter.theme, tour.stop());
    let width = area.width.saturating_sub(2).min(WIDEST_TEXT);
    let mut words = vec![vec![(stop.title.clone(), theme.accent())]];
    words.extend(paragraphs(painter, tour, width, area.height >= TALL));
    let (banner, rest) = split_rows(area, words.len().min(usize::from(area.height / 2)) as u16);
    painter.put_lines(part(banner, 1, 0, banner.width, banner.height), &words);
    if words.len() > banner.height.into() {
        painter.put_right(
            banner,
            banner.height.saturating_sub(1),
            " …? ",
            theme.accent(),
        );
    }
    painter.put_right(
        banner,
        0,
        &format!(" {}/{} ", tour.at + 1, tour.stops.len()),
        theme.muted(),
    );
    painter.hit(banner, Hit::Action(Action::Scene, 1));

    let width = area.width.saturating_sub(CONTROL_WIDTH + 3);
    let suggestion = painter.wrap(&stop.suggestion, width, theme.doubtful());
    let rows = suggestion.len().min(usize::from(rest.height / 3)) as u16;
    let (stage, bottom) = split_rows(rest, rest.height - rows);
    let line = part(bottom, 0, 0, CONTROL_WIDTH, 1);
    painter.hit(line, Hit::Pane(Pane::Parameters));
    // On a chart with the focus, the arrows move the cursor.
    let cursor = state
        .control("cursor")
        .filter(|_| state.focus == Pane::Chart);
    let control = cursor.unwrap_or_else(|| state.selected_control());
    sidebar::draw_control(painter, line, &control, painter.width(control.label), true);
    painter.put_lines(part(bottom, CONTROL_WIDTH + 2, 0, width, rows), &suggestion);
    stage
}
