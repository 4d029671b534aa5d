//! A line chart: axes, curves in Braille, estimates as glyphs on top, and a tag at each curve's end.

use super::painter::{Painter, part};
use super::raster::Raster;
use crate::figure::{Axis, Dash, Figure, Ink, Series, Shape};
use crate::tui::drawn::Hit;
use ratatui::layout::Rect;

/// With fewer columns than this there are no tags.
const TAGGED_WIDTH: u16 = 40;

pub fn draw(painter: &mut Painter, area: Rect, figure: &Figure, cursor: Option<f64>) {
    let rows = area.height.saturating_sub(2);
    let y_ticks = figure.y.ticks((usize::from(rows) / 2).min(9));
    let labels = y_ticks
        .iter()
        .map(|tick| painter.width(&tick.label))
        .max()
        .unwrap_or(0)
        .max(5);
    let tags = figure
        .series
        .iter()
        .map(|series| painter.width(&series.tag))
        .max()
        .unwrap_or(0);
    let tags = if area.width >= TAGGED_WIDTH && (tags > 0 || figure.x.label == "n") {
        tags.max(5)
    } else {
        0
    };
    let plot = part(
        area,
        labels + 1,
        0,
        area.width.saturating_sub(labels + 1 + tags),
        rows,
    );
    if plot.width < 4 || plot.height < 2 {
        return;
    }
    let mut raster = Raster::new(&figure.x, &figure.y, plot.width, plot.height);
    figure
        .series
        .iter()
        .enumerate()
        .for_each(|(owner, series)| raster.add(owner, series));

    let (faint, muted) = (painter.theme.faint(), painter.theme.muted());
    (0..rows).for_each(|row| _ = painter.put(area, (labels, row), "│", faint));
    painter.put(
        area,
        (labels, rows),
        &format!("└{}", "─".repeat(plot.width.into())),
        faint,
    );
    for (row, tick) in y_ticks
        .iter()
        .filter_map(|tick| Some((raster.row_of(tick.value)?, tick)))
    {
        painter.put(area, (labels, row), "┤", faint);
        painter.put_right(part(area, 0, 0, labels, rows), row, &tick.label, muted);
    }
    draw_x_ticks(
        painter,
        part(area, 0, rows, area.width, 2),
        labels + 1,
        &figure.x,
        &raster,
    );
    if let Some(column) = cursor.and_then(|x| raster.column_of(x)) {
        (0..rows).for_each(|row| _ = painter.put(plot, (column, row), "┊", faint));
        painter.put(
            area,
            (labels + 1 + column, rows),
            "▴",
            painter.theme.accent(),
        );
    }
    draw_dots(painter, plot, &raster, &figure.series);
    for series in figure.series.iter().rev() {
        let Some(glyph) = glyph(series.shape) else {
            continue;
        };
        for place in series
            .points
            .iter()
            .filter_map(|point| raster.column_of(point.x).zip(raster.row_of(point.y)))
        {
            painter.put(plot, place, glyph, painter.theme.ink(series.ink));
        }
    }
    draw_tags(
        painter,
        part(area, labels + 1 + plot.width, 0, tags, rows),
        &raster,
        figure,
    );
    if !figure.title.contains(&figure.y.label) {
        painter.put(plot, (0, 0), &figure.y.label, muted);
    }
    if figure.x.label == "n" {
        painter.hit(plot, Hit::Sizes(figure.x.clone()));
    }
}

fn glyph(shape: Shape) -> Option<&'static str> {
    match shape {
        Shape::Points => Some("●"),
        Shape::Marker => Some("◆"),
        _ => None,
    }
}

fn draw_x_ticks(painter: &mut Painter, area: Rect, indent: u16, axis: &Axis, raster: &Raster) {
    let (faint, muted) = (painter.theme.faint(), painter.theme.muted());
    let name = format!(" {}", axis.label);
    let room = area.width.saturating_sub(indent);
    let widest = axis
        .ticks(6)
        .iter()
        .map(|tick| painter.width(&tick.label))
        .max()
        .unwrap_or(0);
    let mut free_from = 0;
    for tick in axis.ticks((room / (widest.max(3) + 3)).min(12).into()) {
        let Some(column) = raster.column_of(tick.value).map(|column| column + indent) else {
            continue;
        };
        painter.put(area, (column, 0), "┬", faint);
        let width = painter.width(&tick.label);
        let start = column
            .saturating_sub(width / 2)
            .min(area.width.saturating_sub(width));
        if start >= free_from {
            free_from = painter.put(area, (start, 1), &tick.label, muted) + 1;
        }
    }
    painter.put_right(area, 0, &name, muted);
}

fn draw_dots(painter: &mut Painter, plot: Rect, raster: &Raster, series: &[Series]) {
    for (at, cell) in raster
        .cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| cell.dots != 0)
    {
        let (column, row) = (at % usize::from(plot.width), at / usize::from(plot.width));
        // A cell has one colour, so the curves that share it take turns.
        let is_coloured = |owner: &&usize| !matches!(series[**owner].ink, Ink::Guide | Ink::Faint);
        let sharing = cell.owners.iter().filter(is_coloured).count().max(1);
        let owner = &series[*cell
            .owners
            .iter()
            .filter(is_coloured)
            .nth(column % sharing)
            .unwrap_or(&cell.owners[0])];
        let symbol = if painter.theme.ascii {
            ascii_mark(owner)
        } else {
            braille(cell.dots)
        };
        let style = painter.theme.ink(owner.ink);
        painter.buffer[(plot.x + column as u16, plot.y + row as u16)]
            .set_char(symbol)
            .set_style(style);
    }
}

fn braille(dots: u8) -> char {
    char::from_u32(0x2800 + u32::from(dots)).unwrap_or(' ')
}

fn ascii_mark(series: &Series) -> char {
    match (series.ink, series.shape) {
        (_, Shape::Points | Shape::Bars | Shape::Rule(_)) => '|',
        (Ink::Risk, _) => '*',
        (Ink::Information, _) => '+',
        (Ink::PacBayes, _) => 'x',
        (Ink::Localised, _) => '~',
        (Ink::Classical, _) => '=',
        (Ink::Explicit, _) => '#',
        (Ink::Guide, Shape::Line(Dash::Dotted)) => ':',
        (Ink::Guide | Ink::Faint, _) => '.',
    }
}

/// How a series looks, in three cells.
pub fn swatch(series: &Series, is_ascii: bool) -> String {
    match (glyph(series.shape), series.shape) {
        (Some(glyph), _) => format!(" {glyph} "),
        _ if is_ascii => ascii_mark(series).to_string().repeat(3),
        (_, Shape::Line(dash)) => {
            let dot = |step, bit| if dash.is_inked(step) { bit } else { 0 };
            (1..4)
                .map(|cell| braille(dot(2 * cell, 0x04) | dot(2 * cell + 1, 0x20)))
                .collect()
        }
        (_, Shape::Bars) => "⡄⡇⡆".into(),
        _ => " ⡅ ".into(),
    }
}

/// Tags keep the order of their curves' ends, and are pushed apart where those are close.
fn draw_tags(painter: &mut Painter, area: Rect, raster: &Raster, figure: &Figure) {
    let end = |series: &Series| {
        let last = series
            .points
            .iter()
            .rfind(|point| figure.y.position(point.y).is_some())?;
        let is_at_edge = figure.x.position(last.x)? > 0.9;
        Some((
            last.y,
            raster.row_of(last.y.clamp(figure.y.min, figure.y.max))?,
        ))
        .filter(|_| is_at_edge)
    };
    let tagged = figure.series.iter().filter(|series| !series.tag.is_empty());
    let mut tags: Vec<_> = tagged
        .filter_map(|series| Some((end(series)?, series)))
        .take(area.height.into())
        .collect();
    tags.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
    let mut next = 0;
    for (at, ((_, row), series)) in tags.iter().enumerate() {
        let row = (*row).max(next).min(area.height - (tags.len() - at) as u16);
        painter.put(area, (0, row), &series.tag, painter.theme.ink(series.ink));
        next = row + 1;
    }
}
