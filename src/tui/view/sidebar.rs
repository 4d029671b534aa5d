//! The model pane and the parameter pane.

use super::painter::{BOLD, PLAIN, Painter, first_visible, part, split_rows};
use crate::tui::controls::Control;
use crate::tui::drawn::{Hit, Pane};
use crate::tui::state::{Entry, State};
use ratatui::layout::Rect;

const LABEL: u16 = 10;
const VALUE: u16 = 7;

pub fn draw(painter: &mut Painter, area: Rect, state: &State) {
    let (controls, selected) = state.controls();
    let (entries, wanted) = (state.entries().len() as u16 + 2, controls.len() as u16 + 2);
    // The pane with the focus gets its room first.
    let least = if state.focus == Pane::Models {
        area.height.saturating_sub(5)
    } else {
        (area.height / 4).max(3)
    };
    let (top, bottom) = split_rows(
        area,
        area.height
            .saturating_sub(wanted.max(20))
            .max(least)
            .min(entries),
    );
    draw_models(painter, top, state);
    let inside = painter.frame(bottom, "Parameters", state.focus == Pane::Parameters);
    painter.hit(bottom, Hit::Pane(Pane::Parameters));
    let first = first_visible(selected, controls.len(), inside.height);
    for (row, (at, control)) in (0..inside.height).zip(controls.iter().enumerate().skip(first)) {
        draw_control(
            painter,
            part(inside, 0, row, inside.width, 1),
            control,
            at == selected && state.focus == Pane::Parameters,
        );
    }
    draw_more(painter, bottom, first, controls.len());
    let spare = part(
        inside,
        1,
        controls.len() as u16 + 1,
        inside.width.saturating_sub(2),
        inside.height,
    );
    let about = painter.wrap(
        &controls[selected].about,
        spare.width,
        painter.theme.muted(),
    );
    if about.len() <= spare.height.into() {
        painter.put_lines(spare, &about);
    }
}

/// The hint for a list of `count` rows that shows `height` of them from `first`.
pub fn more_below(first: usize, count: usize, height: u16) -> Option<String> {
    let below = count.saturating_sub(first + usize::from(height));
    (below > 0).then(|| format!("▾ {below} more"))
}

fn draw_more(painter: &mut Painter, area: Rect, first: usize, count: usize) {
    if let Some(hint) = more_below(first, count, area.height.saturating_sub(2)) {
        painter.footnote(area, &hint);
    }
}

fn draw_models(painter: &mut Painter, area: Rect, state: &State) {
    let has_focus = state.focus == Pane::Models;
    let inside = painter.frame(area, "Model", has_focus);
    painter.hit(area, Hit::Pane(Pane::Models));
    let entries = state.entries();
    let first = first_visible(state.entry, entries.len(), inside.height);
    for (row, (at, entry)) in (0..inside.height).zip(entries.iter().enumerate().skip(first)) {
        let (mark, title, is_open) = match entry {
            Entry::Model(model) => (
                " ",
                model.title(),
                model.name() == state.scene.scenario.model.name(),
            ),
            Entry::Preset { title, .. } => (" › ", *title, false),
            Entry::Tour => (" › ", "Guided tour", state.tour.is_some()),
        };
        let is_selected = at == state.entry;
        let style = match (is_selected && has_focus, is_open) {
            (true, _) => painter.theme.accent(),
            (_, true) => BOLD,
            _ => painter.theme.muted(),
        };
        painter.put(
            inside,
            (0, row),
            &format!("{}{mark}{title}", if is_selected { "▸" } else { " " }),
            style,
        );
        painter.hit(part(inside, 0, row, inside.width, 1), Hit::Entry(at));
    }
    draw_more(painter, area, first, entries.len());
}

fn draw_control(painter: &mut Painter, line: Rect, control: &Control, is_selected: bool) {
    let theme = painter.theme;
    let style = if is_selected { theme.accent() } else { PLAIN };
    painter.put(
        line,
        (0, 0),
        &format!("{}{}", if is_selected { "▸" } else { " " }, control.label),
        style,
    );
    painter.hit(line, Hit::Control(control.key));
    let track = part(
        line,
        LABEL + 1,
        0,
        line.width.saturating_sub(LABEL + 1 + VALUE),
        1,
    );
    if let Some(position) = control.position().filter(|_| track.width > 2) {
        let knob = (position * f64::from(track.width - 1)).round() as usize;
        let filled = if is_selected {
            theme.accent()
        } else {
            theme.muted()
        };
        let end = painter.put(track, (0, 0), &format!("{}●", "━".repeat(knob)), filled);
        painter.put(
            track,
            (end, 0),
            &"─".repeat(track.width.into()),
            theme.faint(),
        );
        painter.hit(track, Hit::Slider(control.key));
    }
    let room = part(line, painter.width(control.label) + 1, 0, line.width, 1);
    let style = if control.is_automatic && !is_selected {
        theme.muted()
    } else {
        style
    };
    painter.put_right(room, 0, &format!(" {}", control.shown), style);
}
