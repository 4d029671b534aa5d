//! Filled regions, in half cells. Without colour they are whole cells, in four densities of ink.

use super::painter::Painter;
use crate::figure::{Axis, Ink, Series, Shape};
use crate::tui::theme::Theme;
use ratatui::layout::Rect;
use ratatui::style::Style;

fn has_halves(theme: Theme) -> bool {
    theme.has_colour() && !theme.ascii
}

/// What fills a whole cell of a series.
pub fn fill(series: &Series, theme: Theme) -> &'static str {
    match series.ink {
        Ink::Shade(step) if !has_halves(theme) => ["█", "▓", "▒", "░"][usize::from(step)],
        _ => "█",
    }
}

/// A place takes the first series that covers enough of it, so that a thin ridge is not lost.
pub fn draw(painter: &mut Painter, plot: Rect, axes: [&Axis; 2], series: &[Series]) {
    const ENOUGH: f64 = 0.15;
    let (theme, columns) = (painter.theme, usize::from(plot.width));
    let parts = 1 + usize::from(has_halves(theme));
    let counts = [columns, parts * usize::from(plot.height)];
    let mut owners: Vec<Option<&Series>> = vec![None; counts[0] * counts[1]];
    for series in series.iter().filter(|series| series.shape == Shape::Boxes) {
        let mut covered = vec![0.0; owners.len()];
        for corners in series.points.chunks_exact(2) {
            // Each place along an axis that the box reaches, with the share of it that it covers.
            let overlaps = |j: usize, ends: [f64; 2]| {
                let count = counts[j] as f64;
                let [low, high] = ends.map(|end| count * axes[j].position(end).unwrap_or(0.0));
                let places = low as usize..(high.ceil() as usize).min(counts[j]);
                places.map(move |k| (k, high.min(k as f64 + 1.0) - low.max(k as f64)))
            };
            for (row, up) in overlaps(1, [corners[0].y, corners[1].y]) {
                for (column, across) in overlaps(0, [corners[0].x, corners[1].x]) {
                    covered[(counts[1] - 1 - row) * columns + column] += up * across;
                }
            }
        }
        for (owner, share) in owners.iter_mut().zip(covered) {
            *owner = owner.or((share >= ENOUGH).then_some(series));
        }
    }
    for (row, places) in (0..).zip(owners.chunks(parts * columns)) {
        for column in 0..columns {
            let (symbol, style) = match (places[column], places[(parts - 1) * columns + column]) {
                (None, None) => continue,
                (Some(upper), None) => ("▀", theme.ink(upper.ink)),
                (None, Some(lower)) => ("▄", theme.ink(lower.ink)),
                (Some(upper), Some(lower)) if upper.ink == lower.ink => {
                    (fill(upper, theme), theme.ink(upper.ink))
                }
                (Some(upper), Some(lower)) => {
                    let bg = theme.ink(lower.ink).fg;
                    (
                        "▀",
                        Style {
                            bg,
                            ..theme.ink(upper.ink)
                        },
                    )
                }
            };
            painter.put(plot, (column as u16, row), symbol, style);
        }
    }
}
