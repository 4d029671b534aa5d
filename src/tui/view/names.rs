//! Each curve's name: in the margin where it ends, or else beside it.

use super::painter::{Painter, part};
use super::raster::Raster;
use crate::figure::{Series, Shape};
use ratatui::layout::Rect;

pub fn draw(painter: &mut Painter, plot: Rect, margin: Rect, raster: &Raster, series: &[Series]) {
    let mut ends = Vec::new();
    for series in series {
        match raster
            .end_of(series)
            .filter(|_| !series.tag.is_empty() && margin.width > 0)
        {
            Some(end) if ends.len() < margin.height.into() => ends.push((end, series)),
            _ if matches!(series.shape, Shape::Points | Shape::Boxes)
                || series.label.is_empty() => {}
            _ => draw_beside(painter, plot, raster, series),
        }
    }
    // Names keep the order of their curves, and are pushed apart where those end close together.
    ends.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
    let name = |(end, series): ((f64, u16), &Series)| {
        (
            end.1,
            painter.wrap(&series.tag, margin.width, painter.theme.ink(series.ink)),
        )
    };
    let names: Vec<_> = ends.into_iter().map(name).collect();
    let (mut next, mut needed) = (0, names.iter().map(|name| name.1.len() as u16).sum());
    for (row, lines) in names {
        let row = row.min(margin.height.saturating_sub(needed)).max(next);
        painter.put_lines(part(margin, 0, row, margin.width, margin.height), &lines);
        (next, needed) = (row + lines.len() as u16, needed - lines.len() as u16);
    }
}

/// Writes the label on empty cells next to the highest part of the curve that has room for it.
fn draw_beside(painter: &mut Painter, plot: Rect, raster: &Raster, series: &Series) {
    let mut cells: Vec<(u16, u16)> = match series.shape {
        Shape::Rule(_) => {
            let columns = series
                .points
                .iter()
                .filter_map(|point| raster.column_of(point.x));
            columns
                .flat_map(|column| (0..plot.height).map(move |row| (column, row)))
                .collect()
        }
        _ => series
            .points
            .iter()
            .filter_map(|point| raster.cell_of(point))
            .collect(),
    };
    cells.sort_by_key(|cell| cell.1);
    if let (Shape::Marker, &[(column, row)]) = (series.shape, &cells[..]) {
        cells.extend([(column, row + 1), (column, row.saturating_sub(1))]);
    }
    let width = painter.width(&series.label);
    let is_free = |&(start, row): &(u16, u16)| {
        let place = part(plot, start.saturating_sub(1), row, width + 2, 1);
        place.width == width + 2
            && place
                .positions()
                .all(|at| matches!(painter.buffer[at].symbol(), " " | "┊"))
    };
    let sides = |&(column, row): &(u16, u16)| {
        let starts = [Some(column + 2), column.checked_sub(width + 1)];
        starts.into_iter().flatten().map(move |start| (start, row))
    };
    if let Some(place) = cells.iter().flat_map(sides).find(is_free) {
        painter.put(plot, place, &series.label, painter.theme.ink(series.ink));
    }
}
