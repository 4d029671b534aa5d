//! The model pane and the parameter pane.

use super::painter::{BOLD, PLAIN, Painter, Spans, first_visible, part, split_columns, split_rows};
use crate::tui::control::{Control, Rank};
use crate::tui::drawn::{Hit, Pane};
use crate::tui::keys::Action;
use crate::tui::state::{Entry, State};
use ratatui::layout::Rect;

const VALUE: u16 = 6;
/// From this height the models are always listed.
const TALL: u16 = 36;

pub fn draw(painter: &mut Painter, area: Rect, state: &State) {
    let (area, edge) = split_columns(area, area.width.saturating_sub(2));
    (0..edge.height).for_each(|row| _ = painter.put(edge, (1, row), "│", painter.theme.faint()));
    let listed = state.entries().len() as u16 + 2;
    let list_rows = match area.height {
        height if state.focus == Pane::Models => listed.min(height),
        height @ TALL.. => listed.min(height - 26),
        _ => 0,
    };
    let start = if list_rows > 0 { list_rows } else { 2 };
    let (controls, _) = state.controls();
    let unfolded = controls
        .iter()
        .filter(|control| control.rank != Rank::Folded);
    // The parameters come first: their heading, their rows and "more", after a blank row.
    let room = area
        .height
        .saturating_sub(start + unfolded.count() as u16 + 3);
    let statement = statement(painter, state, area.width.saturating_sub(1), room);
    let (top, bottom) = split_rows(area, start + statement.len() as u16 + 1);
    painter.heading(top, "Model", state.focus == Pane::Models);
    painter.hit(top, Hit::Pane(Pane::Models));
    if list_rows > 0 {
        draw_models(painter, split_rows(top, list_rows).0, state);
    } else {
        painter.put_right(top, 0, "shift-tab", painter.theme.faint());
        let title = (state.scene.scenario.model.title().into(), PLAIN);
        painter.put_spans(top, (1, 1), &[title, (" ▾".into(), painter.theme.muted())]);
    }
    painter.put_lines(part(top, 1, start, top.width, top.height), &statement);
    let last = part(top, 0, start + statement.len() as u16 - 1, top.width, 1);
    painter.hit(last, Hit::Action(Action::Estimator, 1));
    draw_parameters(painter, bottom, state);
}

/// The model in formulas, in at most `rows` lines, and at least the estimator's name. The help has all of it.
fn statement(painter: &Painter, state: &State, width: u16, rows: u16) -> Vec<Spans> {
    let (scenario, rows) = (&state.scene.scenario, usize::from(rows));
    let wrap = |text: &String| painter.wrap(text, width, painter.theme.muted());
    let mut parts = scenario.statement();
    let estimate = wrap(&parts.pop().unwrap_or_default());
    let mut lines = Vec::from_iter(parts.iter().flat_map(wrap));
    if lines.len() + estimate.len() <= rows {
        return [lines, estimate].concat();
    }
    let is_cut = lines.len() >= rows;
    lines.truncate(rows.saturating_sub(1));
    if let Some(last) = lines.last_mut().filter(|_| is_cut) {
        last.push((" …".into(), painter.theme.faint()));
    }
    lines.extend(
        wrap(&scenario.setup.estimator().title().into())
            .into_iter()
            .take(1),
    );
    lines
}

/// The hint for a list of `count` rows that shows `height` of them from `first`.
pub fn more_below(first: usize, count: usize, height: u16) -> Option<String> {
    let below = count.saturating_sub(first + usize::from(height));
    (below > 0).then(|| format!("▾ {below} more"))
}

fn draw_models(painter: &mut Painter, area: Rect, state: &State) {
    let (entries, theme) = (state.entries(), painter.theme);
    let list = part(area, 0, 1, area.width, area.height.saturating_sub(2));
    let first = first_visible(state.entry, entries.len(), list.height);
    for (row, (at, entry)) in (0..list.height).zip(entries.iter().enumerate().skip(first)) {
        let (mark, title, is_open) = match entry {
            Entry::Model(model) => ("", model.title(), *model == state.scene.scenario.model),
            Entry::Preset { title, .. } => ("› ", *title, false),
            Entry::Tour => ("› ", "Guided tour", state.tour.is_some()),
        };
        let (pointer, style) = match (at == state.entry && state.focus == Pane::Models, is_open) {
            (true, _) => ("▸", theme.accent()),
            (_, true) => (" ", BOLD),
            _ => (" ", theme.muted()),
        };
        painter.put(list, (0, row), &format!("{pointer}{mark}{title}"), style);
        painter.hit(part(list, 0, row, list.width, 1), Hit::Entry(at));
    }
    let more = more_below(first, entries.len(), list.height).unwrap_or_default();
    painter.put(area, (1, list.height + 1), &more, theme.faint());
}

/// The main controls, and those that were changed. The rest unfold while one of them is selected.
fn draw_parameters(painter: &mut Painter, area: Rect, state: &State) {
    let (controls, selected) = state.controls();
    let (has_focus, muted) = (state.focus == Pane::Parameters, painter.theme.muted());
    painter.put(area, (1, 0), "Parameters", BOLD);
    painter.hit(area, Hit::Pane(Pane::Parameters));
    let is_unfolded = controls[selected].rank != Rank::Main;
    let shown = controls
        .iter()
        .filter(|control| is_unfolded || control.rank != Rank::Folded);
    let shown: Vec<_> = shown.collect();
    let list = part(area, 0, 1, area.width, area.height.saturating_sub(2));
    let first = first_visible(selected, shown.len(), list.height);
    let sliders = shown.iter().filter(|control| control.position().is_some());
    let labels = sliders
        .map(|control| painter.width(control.label))
        .fold(2, u16::max)
        .min(7);
    for (row, (at, control)) in (0..list.height).zip(shown.iter().enumerate().skip(first)) {
        let line = part(list, 0, row, list.width, 1);
        draw_control(painter, line, control, labels, at == selected && has_focus);
    }
    let rows = list.height.min(shown.len() as u16);
    let below = part(area, 1, rows + 1, area.width, area.height);
    match controls
        .iter()
        .find(|control| control.rank == Rank::Folded && !is_unfolded)
    {
        Some(folded) => {
            painter.put(below, (0, 0), "▾ more", muted);
            painter.hit(part(below, 0, 0, below.width, 1), Hit::Unfold(folded.key));
        }
        None => {
            _ = painter.put(
                below,
                (0, 0),
                &more_below(first, shown.len(), list.height).unwrap_or_default(),
                muted,
            )
        }
    }
    let (summary, spare) = (
        painter.wrap(&controls[selected].summary, below.width, muted),
        split_rows(below, 2).1,
    );
    if summary.len() <= spare.height.into() {
        painter.put_lines(spare, &summary);
    }
}

/// On one `line`, with a slider after `labels` columns for the label.
pub fn draw_control(
    painter: &mut Painter,
    line: Rect,
    control: &Control,
    labels: u16,
    is_selected: bool,
) {
    let theme = painter.theme;
    let (pointer, style, filled) = match is_selected {
        true => ("▸", theme.accent(), theme.accent()),
        false => (" ", PLAIN, theme.muted()),
    };
    let end = painter.put(line, (0, 0), &format!("{pointer}{}", control.label), style);
    painter.hit(line, Hit::Control(control.key));
    let start = end.max(labels + 1) + 1;
    let track = part(line, start, 0, line.width.saturating_sub(start + VALUE), 1);
    if let Some(position) = control.position().filter(|_| track.width > 2) {
        let knob = (position * f64::from(track.width - 1)).round() as usize;
        let end = painter.put(track, (0, 0), &format!("{}●", "━".repeat(knob)), filled);
        painter.put(
            track,
            (end, 0),
            &"─".repeat(track.width.into()),
            theme.faint(),
        );
        painter.hit(track, Hit::Slider(control.key));
    }
    let style = if control.is_automatic && !is_selected {
        theme.muted()
    } else {
        style
    };
    painter.put_right(
        part(line, 2, 0, line.width, 1),
        0,
        &format!(" {}", control.shown),
        style,
    );
}
