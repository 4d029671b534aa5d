//! A line chart: even ticks, curves in Braille, and estimates as glyphs on top.

use super::painter::{Painter, part};
use super::raster::Raster;
use super::ruler::Ruler;
use super::{boxes, names};
use crate::charts::{Across, Panel};
use crate::figure::{Dash, Datum, ERROR_BAR, Ink, Series, Shape};
use crate::numerics::text::rounded;
use crate::scene::Chart;
use crate::tui::drawn::Hit;
use crate::tui::theme::Theme;
use ratatui::layout::Rect;

/// With fewer columns than this, no margin is kept for the curves' names.
const NAMED_WIDTH: u16 = 40;
const WIDEST_NAME: u16 = 18;
pub const SAMPLE_SIZE: &str = "sample size n";

/// The cursor is a line across the chart only while it `has_focus`.
pub fn draw(painter: &mut Painter, area: Rect, panel: &Panel, has_focus: bool) {
    let (figure, rows) = (&panel.figure, area.height.saturating_sub(2));
    let y = Ruler::upward(&figure.y, rows);
    let indent = y
        .ticks
        .iter()
        .map(|tick| painter.width(&tick.1))
        .fold(4, u16::max)
        + 1;
    let is_along_n = panel.subject.across == Across::SampleSize;
    let x_name = if is_along_n && area.width >= 50 {
        SAMPLE_SIZE
    } else {
        &figure.x.label
    };
    let margin = match area.width >= NAMED_WIDTH {
        true => {
            let tags = figure.series.iter().map(|series| &series.tag[..]);
            tags.chain([x_name])
                .map(|name| painter.width(name).min(WIDEST_NAME) + 1)
                .fold(0, u16::max)
        }
        false => 0,
    };
    let x = Ruler::across(
        &figure.x,
        area.width.saturating_sub(indent + margin),
        |label| painter.width(label),
    );
    let plot = part(area, indent, 0, x.cells, rows);
    if plot.width < 4 || plot.height < 2 {
        return;
    }
    draw_axes(painter, area, indent, [&x, &y], x_name);

    let mut raster = Raster::new(&x.axis, &y.axis, plot.width, plot.height);
    let mut glyphs = Vec::new();
    for (owner, series) in figure.series.iter().enumerate() {
        raster.add(owner, series, dash_of(series, painter.theme));
        let cells = || {
            series
                .points
                .iter()
                .filter_map(|point| raster.cell_of(point))
        };
        match series.shape {
            Shape::Points if panel.subject.chart == Chart::Datasets => {
                raster.add_beads(owner, series, 0)
            }
            Shape::Points if !painter.theme.ascii && raster.glyphs_would_zigzag(series) => {
                raster.add_beads(owner, series, 1)
            }
            Shape::Points => glyphs.extend(cells().map(|cell| (cell, "●", series.ink))),
            Shape::Marker => glyphs.extend(cells().map(|cell| (cell, "◆", series.ink))),
            _ => {}
        }
    }
    label_lowest_row(
        painter,
        part(area, 0, 0, indent - 1, rows),
        &raster,
        &figure.series,
    );
    if let Some(column) = panel.cursor.and_then(|x| raster.column_of(x)) {
        for row in (0..rows).filter(|_| has_focus) {
            painter.put(plot, (column, row), "┊", painter.theme.faint());
        }
        painter.put(area, (indent + column, rows), "▴", painter.theme.muted());
    }
    boxes::draw(painter, plot, [&x.axis, &y.axis], &figure.series);
    draw_dots(painter, plot, &raster, &figure.series);
    for (cell, glyph, ink) in glyphs.into_iter().rev() {
        painter.put(plot, cell, glyph, painter.theme.ink(ink));
    }
    let margin = part(
        area,
        indent + plot.width + 1,
        0,
        if margin > 0 { area.width } else { 0 },
        rows,
    );
    names::draw(painter, plot, margin, &raster, &figure.series);
    if let Some(band) = figure.band {
        for cell in raster.cells_between(band.map(|at| &figure.series[at])) {
            painter
                .buffer
                .set_style(part(plot, cell.0, cell.1, 1, 1), painter.theme.band());
        }
    }
    if is_along_n {
        painter.hit(plot, Hit::Sizes(x.axis.clone()));
    }
}

/// In Braille dashes are loose dots, so a rule has them only where there is no colour.
fn dash_of(series: &Series, theme: Theme) -> Dash {
    match series.shape {
        Shape::Line(dash) => dash,
        Shape::Rule(dash) if !theme.has_colour() => dash,
        _ => Dash::Solid,
    }
}

/// A row holds a range of values. Where dots that are clear of 0 settle on the row of 0, its label
/// becomes their value.
fn label_lowest_row(painter: &mut Painter, labels: Rect, raster: &Raster, series: &[Series]) {
    let Some(row) = raster.row_of(0.0) else {
        return;
    };
    let is_misread = |point: &Datum| {
        point.y > 2.0 * ERROR_BAR * point.se.unwrap_or(0.0) && raster.row_of(point.y) == Some(row)
    };
    let settled = series.iter().find(|series| {
        let later = &series.points[series.points.len() / 2..];
        let is_level = later.iter().all(|point| point.y > 0.5 * later[0].y);
        let is_estimate = series.shape == Shape::Points || series.ink == Ink::Information;
        is_estimate && later.len() > 1 && is_level && later.iter().all(is_misread)
    });
    let label = settled.and_then(|series| Some((rounded(series.points.last()?.y, 2), series.ink)));
    if let Some((text, ink)) = label.filter(|label| painter.width(&label.0) <= labels.width) {
        let text = format!("{text:>0$}", usize::from(labels.width));
        painter.put_right(labels, row, &text, painter.theme.ink(ink));
    }
}

fn draw_axes(painter: &mut Painter, area: Rect, indent: u16, [x, y]: [&Ruler; 2], x_name: &str) {
    let (faint, muted, rows) = (painter.theme.faint(), painter.theme.muted(), y.cells);
    (0..rows).for_each(|row| _ = painter.put(area, (indent - 1, row), "│", faint));
    let end = painter.put(
        area,
        (indent - 1, rows),
        &format!("└{}", "─".repeat(x.cells.into())),
        faint,
    );
    for (cell, label) in &y.ticks {
        painter.put(area, (indent - 1, rows - 1 - cell), "┤", faint);
        painter.put_right(
            part(area, 0, 0, indent - 1, rows),
            rows - 1 - cell,
            label,
            muted,
        );
    }
    for (cell, label) in &x.ticks {
        let width = painter.width(label);
        painter.put(area, (indent + cell, rows), "┬", faint);
        let start = (indent + cell)
            .saturating_sub(width / 2)
            .min(area.width.saturating_sub(width));
        painter.put(area, (start, rows + 1), label, muted);
    }
    let start = end.min(area.width.saturating_sub(painter.width(x_name) + 1));
    painter.put(area, (start, rows), &format!(" {x_name}"), muted);
}

pub fn draw_dots(painter: &mut Painter, plot: Rect, raster: &Raster, series: &[Series]) {
    for (at, cell) in raster
        .cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| cell.dots != 0)
    {
        let (column, row) = (at % usize::from(plot.width), at / usize::from(plot.width));
        // A cell has one colour, so the curves that share it take turns.
        let is_coloured = |series: &&Series| !matches!(series.ink, Ink::Guide | Ink::Faint);
        let mut coloured = cell
            .owners
            .iter()
            .map(|&owner| &series[owner])
            .filter(is_coloured);
        let turn = column % coloured.clone().count().max(1);
        let owner = coloured.nth(turn).unwrap_or(&series[cell.owners[0]]);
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
        (_, Shape::Bars | Shape::Rule(_)) => '|',
        (_, Shape::Points) if series.points.iter().any(|point| point.se.is_some()) => '|',
        (Ink::Risk | Ink::Nth(_) | Ink::Shade(_), _) => '*',
        (Ink::Information, _) => '+',
        (Ink::PacBayes, _) => 'x',
        (Ink::Localised, _) => '~',
        (Ink::Classical, _) => '=',
        (Ink::Explicit, _) => '#',
        (Ink::Individual, _) => '%',
        (Ink::User(place), _) => char::from(b'A' + place),
        (Ink::Guide, Shape::Line(Dash::Dotted)) => ':',
        (Ink::Guide | Ink::Faint, _) => '.',
    }
}

/// How a series looks, in a cell or a few.
pub fn swatch(series: &Series, theme: Theme) -> String {
    match series.shape {
        Shape::Points => "●".into(),
        Shape::Marker => "◆".into(),
        Shape::Boxes => boxes::fill(series, theme).into(),
        _ if theme.ascii => ascii_mark(series).to_string().repeat(2),
        Shape::Line(_) => {
            let dot = |step, bit| {
                if dash_of(series, theme).is_inked(step) {
                    bit
                } else {
                    0
                }
            };
            let cells = if theme.has_colour() { 1..3 } else { 1..4 };
            cells
                .map(|cell| braille(dot(2 * cell, 0x04) | dot(2 * cell + 1, 0x20)))
                .collect()
        }
        Shape::Bars => "⡄⡇".into(),
        Shape::Rule(_) => "⡇".into(),
    }
}
