//! A chart as pixels for a screen, on a clear ground.

use super::font::{self, TEXT_SIZE};
use super::geometry::cell_block;
use super::{PageSize, Palette, fitting};
use crate::figure::{Figure, FigureGrid};
use resvg::tiny_skia::{Pixmap, Transform};

/// What the user is pointing at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cursor {
    /// A value of x, with a line across the chart or only a notch on the axis.
    Along { x: f64, is_line: bool },
    /// The column and row of a map.
    Cell([usize; 2]),
}

pub struct PixelChart {
    pub pixmap: Pixmap,
    /// The top left and bottom right corners of the chart's frame, in pixels.
    pub frame: [[f64; 2]; 2],
}

/// Only the frame with its axes and tags, in type of `text_size` pixels. None if it does not fit.
pub fn rasterise(
    figure: &Figure,
    cursor: Option<Cursor>,
    palette: Palette,
    [width, height]: [u32; 2],
    text_size: f64,
) -> Option<PixelChart> {
    let scale = text_size / TEXT_SIZE;
    let figure_grid = FigureGrid {
        panels: FigureGrid::from(figure.clone()).panels,
        ..FigureGrid::default()
    };
    let size = PageSize {
        width: f64::from(width) / scale,
        height: Some(f64::from(height) / scale),
    };
    let mut drawing = fitting::fit(&figure_grid, palette, Some(size)).ok()?;
    match (cursor, &figure.heat) {
        (Some(Cursor::Along { x, is_line }), _) if figure.x.holds(x) => {
            let at = figure.x.position(x)?;
            let notch = 5.0 / drawing.page.grid.frame[1];
            drawing.mark(
                [[at, 0.0], [at, if is_line { 1.0 } else { 0.0 }]],
                palette.muted,
                0.4,
            );
            drawing.mark([[at, 0.0], [at, notch]], palette.muted, 1.6);
        }
        (Some(Cursor::Cell(place)), Some(map)) => {
            // One of the two shows on any cell.
            for (level, width) in [(0, 2.4), (255, 1.0)] {
                let colour = colorous::Color {
                    r: level,
                    g: level,
                    b: level,
                };
                drawing.mark(cell_block(map, place), colour, width);
            }
        }
        _ => {}
    }
    let mut pixmap = Pixmap::new(width, height)?;
    let tree = font::typeset(&drawing.document("")).ok()?;
    let transform = Transform::from_scale(scale as f32, scale as f32);
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    let origin = drawing.layout.extent[0];
    let corners = [[0.0; 2], drawing.page.corner];
    Some(PixelChart {
        pixmap,
        frame: corners.map(|corner| [0, 1].map(|side| (corner[side] - origin[side]) * scale)),
    })
}
