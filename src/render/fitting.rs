//! Sizes the frames so that the whole page has the size that was asked for. Type is never scaled.

use super::font::widest;
use super::page::{FrameGrid, Page};
use super::size::PageSize;
use super::style::Palette;
use super::svg::Drawing;
use crate::contract::InputError;
use crate::figure::FigureGrid;

/// The frame of a lone chart, and of each panel, when no size is asked for.
const LONE_FRAME: [f64; 2] = [260.0, 175.0];
const PANEL_FRAME: [f64; 2] = [125.0, 100.0];
const LEAST_FRAME: [f64; 2] = [45.0, 35.0];
pub(super) const MARGIN: f64 = 3.0;

pub(super) fn fit<'a>(
    figure_grid: &'a FigureGrid,
    palette: Palette<'a>,
    size: Option<PageSize>,
) -> Result<Drawing<'a>, InputError> {
    let draw = |grid| {
        let mut drawing = Drawing::of(Page::of(figure_grid, palette, grid));
        let [near, far] = drawing.layout.extent;
        drawing.layout.extent = [near.map(|at| at - MARGIN), far.map(|at| at + MARGIN)];
        drawing
    };
    let mut grid = first_grid(figure_grid, &palette, size);
    let Some(PageSize { width, height }) = size else {
        return Ok(draw(grid));
    };
    let counts = [
        grid.columns,
        figure_grid.panels.len().div_ceil(grid.columns),
    ];
    let shape = grid.frame[1] / grid.frame[0];
    // The text around the frames depends on their size, through its ticks and line breaks. After
    // a few rounds they only shrink, so that two layouts cannot take turns for ever.
    for round in 0..12 {
        let mut drawing = draw(grid);
        let [near, far] = &mut drawing.layout.extent;
        let slack = [
            width - (far[0] - near[0]),
            height.map_or(0.0, |height| height - (far[1] - near[1])),
        ];
        let may_grow = round < 3;
        if slack
            .iter()
            .all(|&left| left > -0.01 && (left < 0.01 || !may_grow))
        {
            *far = [far[0] + slack[0], far[1] + slack[1]];
            return Ok(drawing);
        }
        for side in 0..2 {
            let change = if may_grow {
                slack[side]
            } else {
                slack[side].min(0.0)
            };
            grid.frame[side] =
                (grid.frame[side] + change / counts[side] as f64).max(LEAST_FRAME[side]);
        }
        if height.is_none() {
            grid.frame[1] = (shape * grid.frame[0]).max(2.0 * LEAST_FRAME[1]);
        }
    }
    Err(InputError::new(
        "the figure's text leaves no room for the chart at this --size; \
         give a larger one or only a width, or add --bare",
    ))
}

fn first_grid(figure_grid: &FigureGrid, palette: &Palette, size: Option<PageSize>) -> FrameGrid {
    let (count, first) = (figure_grid.panels.len(), &figure_grid.panels[0]);
    let width = size.map_or(f64::INFINITY, |size| size.width);
    let most_columns = ((width - 30.0) / 95.0).clamp(1.0, 4.0) as usize;
    let rows = match count {
        4 => count.div_ceil(most_columns.min(2)),
        9 => count.div_ceil(most_columns.min(3)),
        _ => count.div_ceil(most_columns),
    };
    // In a narrow column, the legend's names are enough.
    let tags = widest(first.series.iter().map(|series| &series.tag[..]));
    let share = if palette.is_screen { 0.4 } else { 0.25 };
    FrameGrid {
        frame: if count == 1 { LONE_FRAME } else { PANEL_FRAME },
        columns: count.div_ceil(rows),
        has_tags: count == 1 && first.heat.is_none() && tags < share * width,
    }
}
