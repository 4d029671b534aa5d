//! An axis fitted to the terminal's cells, so that its ticks lie equally many cells apart.

use crate::figure::{Axis, Scale, tick_labels};

/// A log axis that spans less than this ratio has no even round ticks, and is drawn as linear.
const LEAST_LOG_RATIO: f64 = 4.0;
/// Ticks sit this many dots past their cell's centre, so that a line near a round value is not on a tie.
const OFF_CENTRE: f64 = 0.3;

pub struct Ruler {
    /// From the first dot to the last. It holds all of the axis that it was made from.
    pub axis: Axis,
    pub cells: u16,
    /// Each tick's cell, from the low end, with its label.
    pub ticks: Vec<(u16, String)>,
}

/// Ticks at `origin` + i·`step` in the scale's even coordinate, `gap` cells apart.
#[derive(Clone, Copy)]
struct Grid {
    scale: Scale,
    origin: f64,
    step: f64,
    gap: f64,
    /// The cells at the two ends, counted from the origin's.
    ends: [f64; 2],
}

impl Grid {
    /// For each round step, the grid that spreads `axis` widest over `cells`.
    fn choices(axis: &Axis, cells: u16) -> impl Iterator<Item = Self> {
        let is_log = axis.scale == Scale::Log && axis.max >= LEAST_LOG_RATIO * axis.min;
        let scale = if is_log { Scale::Log } else { Scale::Linear };
        let [low, high] = [axis.min, axis.max].map(|end| scale.forward(end).unwrap_or_default());
        let steps: Vec<(f64, f64)> = if is_log {
            let doubling =
                (high - low < 2.0).then_some((high.floor().min(low.ceil()), 2f64.log10()));
            let decades = [1.0, 2.0, 3.0, 4.0, 5.0, 10.0, 20.0, 50.0, 100.0];
            doubling
                .into_iter()
                .chain(decades.map(|step| (0.0, step)))
                .collect()
        } else {
            let unit = 10f64.powf((high - low).log10().floor());
            [0.1, 0.2, 0.5, 1.0, 2.0, 5.0]
                .map(|digit| (0.0, digit * unit))
                .into()
        };
        steps.into_iter().filter_map(move |(origin, step)| {
            let grid = |gap: u16| {
                let ends = [low, high].map(|end| ((end - origin) / step * f64::from(gap)).round());
                Self {
                    scale,
                    origin,
                    step,
                    gap: gap.into(),
                    ends,
                }
            };
            (1..cells)
                .rev()
                .map(grid)
                .find(|grid| grid.cells() <= cells.into())
        })
    }

    fn cells(&self) -> f64 {
        self.ends[1] - self.ends[0] + 1.0
    }

    fn value_at(&self, cell: f64) -> f64 {
        self.scale
            .backward(self.origin + cell / self.gap * self.step)
    }

    fn ticks(&self) -> Vec<(u16, String)> {
        let [first, last] = [
            (self.ends[0] / self.gap).ceil(),
            (self.ends[1] / self.gap).floor(),
        ];
        let cells = (first as i64..=last as i64).map(|index| index as f64 * self.gap);
        let values: Vec<f64> = cells.clone().map(|cell| self.value_at(cell)).collect();
        cells
            .map(|cell| (cell - self.ends[0]) as u16)
            .zip(tick_labels(&values))
            .collect()
    }

    /// Of the `choices` with room for their labels, the one that best fills the `cells`.
    fn best(axis: &Axis, cells: u16, room: impl Fn(&str) -> u16) -> Option<Self> {
        let rated = Self::choices(axis, cells).filter_map(|grid| {
            let ticks = grid.ticks();
            let penalty = match ticks.len() {
                0 | 1 => return None,
                2 => 0.4,
                3 => 0.12,
                4..=10 => 0.0,
                _ => 0.12,
            };
            let fits = ticks
                .iter()
                .all(|tick| f64::from(room(&tick.1)) <= grid.gap);
            fits.then_some((grid.cells() / f64::from(cells) - penalty, grid))
        });
        rated
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|rated| rated.1)
    }

    fn ruler(&self, axis: &Axis, dots: f64) -> Option<Ruler> {
        let half = (dots - 1.0) / 2.0;
        let min = self.value_at(self.ends[0] - (half + OFF_CENTRE) / dots);
        let max = self.value_at(self.ends[1] + (half - OFF_CENTRE) / dots);
        (min < max && (max - min).is_finite()).then(|| Ruler {
            axis: Axis {
                scale: self.scale,
                min,
                max,
                ..axis.clone()
            },
            cells: self.cells() as u16,
            ticks: self.ticks(),
        })
    }
}

impl Ruler {
    fn bare(axis: &Axis, cells: u16) -> Self {
        Self {
            axis: axis.clone(),
            cells,
            ticks: Vec::new(),
        }
    }

    /// Over at most `columns`. `width` measures a label.
    pub fn across(axis: &Axis, columns: u16, width: impl Fn(&str) -> u16) -> Self {
        let grid = Grid::best(axis, columns, |label| width(label) + 2);
        grid.and_then(|grid| grid.ruler(axis, 2.0))
            .unwrap_or(Self::bare(axis, columns))
    }

    /// Over exactly `rows`. Spare ones go above an axis that starts at 0, and otherwise to both ends.
    pub fn upward(axis: &Axis, rows: u16) -> Self {
        let filled = |mut grid: Grid| {
            let spare = f64::from(rows) - grid.cells();
            let below = if axis.min == 0.0 {
                0.0
            } else {
                (spare / 2.0).floor()
            };
            grid.ends = [grid.ends[0] - below, grid.ends[1] + spare - below];
            grid.ruler(axis, 4.0)
        };
        let grid = Grid::best(axis, rows, |_| if rows < 8 { 1 } else { 2 });
        grid.and_then(filled).unwrap_or(Self::bare(axis, rows))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_evenly_spaced_and_sit_at_their_values() {
        for (scale, ends) in [
            (Scale::Linear, [0.0, 60.3]),
            (Scale::Linear, [-0.013, 0.41]),
            (Scale::Log, [3e-7, 20.0]),
            (Scale::Log, [0.96, 13.0]),
        ] {
            for rows in 6..45 {
                let ruler = Ruler::upward(&Axis::spanning("", scale, ends), rows);
                let gap = ruler.ticks[1].0 - ruler.ticks[0].0;
                assert!(
                    ruler
                        .ticks
                        .windows(2)
                        .all(|pair| pair[1].0 - pair[0].0 == gap)
                );
                for (row, label) in &ruler.ticks {
                    let dot = 4.0 * f64::from(*row) + 1.5 + OFF_CENTRE;
                    let value = ruler.axis.value_at(dot / (4.0 * f64::from(rows) - 1.0));
                    if let Ok(printed) = label.replace('−', "-").parse::<f64>() {
                        assert!(
                            (value - printed).abs() <= 1e-9 * printed.abs().max(1e-3),
                            "{label}"
                        );
                    }
                }
            }
        }
    }
}
