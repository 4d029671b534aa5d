//! A heat map with its colour bar. Each cell shows its value too, so that it reads in mono.

use super::painter::{BOLD, PLAIN, Painter, Spans, part};
use crate::figure::{Figure, HeatCell, HeatMap};
use crate::numerics::text::{rounded, shortest, with_error};
use crate::theory::Reading;
use crate::tui::drawn::Hit;
use crate::tui::state::State;
use ratatui::layout::Rect;
use ratatui::style::Modifier;

/// The cursor's column and row.
pub fn cursor(state: &State, heat: &HeatMap) -> (usize, usize) {
    let column = heat
        .xs
        .iter()
        .position(|&n| n == state.scene.cursor() as f64)
        .unwrap_or(0);
    (column, state.row.min(heat.ys.len() - 1))
}

/// What the cursor is on.
pub fn readout(state: &State, figure: &Figure, heat: &HeatMap) -> Spans {
    let (column, row) = cursor(state, heat);
    let value = match heat.cells[row * heat.xs.len() + column] {
        HeatCell::Value { value, se } => {
            format!(
                "{}× ({})",
                Reading { value, se }.text(3),
                if se.is_some() { "simulated" } else { "exact" }
            )
        }
        HeatCell::Noise { value, se } => format!("{}×, mostly noise", with_error(value, se)),
        HeatCell::Pending => "…".into(),
        HeatCell::Absent(_) => "no value".into(),
    };
    let place = format!(
        "n = {}, {} = {}: ",
        shortest(heat.xs[column]),
        figure.y.label,
        shortest(heat.ys[row])
    );
    vec![
        (place, PLAIN),
        (value, BOLD),
        ("  enter adopts it".into(), state.theme.muted()),
    ]
}

pub fn draw(painter: &mut Painter, area: Rect, state: &State, figure: &Figure, heat: &HeatMap) {
    const LABELS: u16 = 6;
    let grid = part(area, LABELS, 0, area.width, area.height.saturating_sub(2));
    let (columns, rows) = (heat.xs.len(), heat.ys.len());
    let edge =
        |index: usize, count: usize, length: u16| (index * usize::from(length) / count) as u16;
    // Small cells of unequal size are distracting.
    let even = |count: usize, length: u16| match usize::from(length) / count {
        1..8 => length - length % count as u16,
        _ => length,
    };
    let grid = part(
        grid,
        0,
        0,
        even(columns, grid.width),
        even(rows, grid.height),
    );
    let area = part(
        area,
        0,
        (area.height.saturating_sub(2) - grid.height) / 2,
        area.width,
        area.height,
    );
    let grid = Rect { y: area.y, ..grid };
    let (muted, at_cursor) = (painter.theme.muted(), cursor(state, heat));
    let mut free_from = 0;
    for (at, cell) in heat.cells.iter().enumerate() {
        let (column, row) = (at % columns, at / columns);
        let (left, top) = (
            edge(column, columns, grid.width),
            edge(rows - 1 - row, rows, grid.height),
        );
        let (width, height) = (
            edge(column + 1, columns, grid.width) - left,
            edge(rows - row, rows, grid.height) - top,
        );
        let place = part(grid, left, top, width, height);
        draw_cell(painter, place, heat, cell, (column, row) == at_cursor);
        painter.hit(
            place,
            Hit::MapCell {
                n: heat.xs[column] as u64,
                row,
            },
        );
        if column == 0 && height > 0 {
            painter.put_right(
                part(area, 0, 0, LABELS - 1, grid.height),
                top + (height - 1) / 2,
                &rounded(heat.ys[row], 3),
                muted,
            );
        }
        let [plain, short] = [shortest(heat.xs[column]), format!("{:e}", heat.xs[column])];
        let label = if plain.len() < width.into() {
            plain
        } else {
            short
        };
        let start = LABELS + left + width.saturating_sub(painter.width(&label)) / 2;
        if row == 0 && start >= free_from {
            free_from = painter.put(area, (start, grid.height), &label, muted) + 1;
        }
    }
    painter.put_right(
        part(area, 0, 0, LABELS - 1, area.height),
        grid.height,
        &figure.x.label,
        muted,
    );
    draw_colour_bar(
        painter,
        part(area, LABELS, grid.height + 1, grid.width.min(60), 1),
        heat,
    );
}

fn draw_cell(
    painter: &mut Painter,
    place: Rect,
    heat: &HeatMap,
    cell: &HeatCell,
    has_cursor: bool,
) {
    let ((fill, style), text) = match *cell {
        HeatCell::Value { value, .. } => {
            let texts = [3, 2, 1].map(|digits| rounded(value, digits));
            let fitting = texts
                .into_iter()
                .chain([format!("{value:.0e}")])
                .find(|text| painter.width(text) < place.width);
            (
                painter
                    .theme
                    .heat(heat.scale.position(value).unwrap_or(0.0)),
                fitting.unwrap_or_default(),
            )
        }
        HeatCell::Pending => ((" ", painter.theme.faint()), "·".into()),
        HeatCell::Noise { .. } => ((" ", painter.theme.muted()), "?".into()),
        HeatCell::Absent(_) => ((" ", painter.theme.muted()), "–".into()),
    };
    for row in 0..place.height {
        painter.put(place, (0, row), &fill.repeat(place.width.into()), style);
    }
    let (text, style) = match has_cursor {
        true => (
            format!("▸{text}"),
            style.add_modifier(Modifier::REVERSED | Modifier::BOLD),
        ),
        false => (text, style),
    };
    let column = (place.width + u16::from(!has_cursor)).saturating_sub(painter.width(&text)) / 2;
    painter.put(
        place,
        (column, place.height.saturating_sub(1) / 2),
        &text,
        style,
    );
}

fn draw_colour_bar(painter: &mut Painter, area: Rect, heat: &HeatMap) {
    let muted = painter.theme.muted();
    let (low, high) = (
        format!("{}× ", rounded(heat.scale.min, 3)),
        format!(" {}× (log scale)", rounded(heat.scale.max, 3)),
    );
    let start = painter.put(area, (0, 0), &low, muted);
    let length = area.width.saturating_sub(start + painter.width(&high));
    for step in 0..length {
        let (fill, style) = painter
            .theme
            .heat((f64::from(step) + 0.5) / f64::from(length));
        painter.put(area, (start + step, 0), fill, style);
    }
    painter.put(area, (start + length, 0), &high, muted);
}
