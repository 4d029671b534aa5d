//! One dataset's posterior over both of two coordinates.

use crate::numerics::cells::{CellMasses, cell_masses};

/// Points × the observations that each goes through: about a second's work.
const WORK: usize = 200_000_000;
const MOST_POINTS: usize = 2_000_000;
/// The least and the most cells along a side.
const SIDES: [usize; 2] = [25, 121];

pub struct Joint {
    pub(crate) axes: [String; 2],
    pub(crate) truth: [f64; 2],
    /// The ends of each coordinate.
    pub(crate) window: [[f64; 2]; 2],
    /// The cells along each of them.
    pub(crate) side: usize,
    pub(crate) masses: CellMasses,
}

impl Joint {
    /// `bulk` holds nearly all of the posterior. `log_density` need not be normalised. It takes a
    /// column for each coordinate, and goes through `rows` observations for each point.
    pub(crate) fn new(
        axes: [&str; 2],
        truth: [f64; 2],
        bulk: [[f64; 2]; 2],
        rows: usize,
        log_density: impl Fn([Vec<f64>; 2]) -> Vec<f64>,
    ) -> Self {
        let window = [0, 1].map(|j| {
            let (low, high) = (bulk[j][0].min(truth[j]), bulk[j][1].max(truth[j]));
            let margin = (0.06 * (high - low)).max(1e-9 * high.abs());
            [low - margin, high + margin]
        });
        let points = (WORK / rows.max(1)).clamp(8 * SIDES[0].pow(2), MOST_POINTS);
        let side = (points / 12).isqrt().clamp(SIDES[0], SIDES[1]);
        let on_window = |mut columns: [Vec<f64>; 2]| {
            for (column, [low, high]) in columns.iter_mut().zip(window) {
                column.iter_mut().for_each(|x| *x = low + *x * (high - low));
            }
            log_density(columns)
        };
        Self {
            axes: axes.map(String::from),
            truth,
            window,
            side,
            masses: cell_masses(side, points, on_window),
        }
    }

    /// A Gaussian law, with the first variance, the covariance and the second variance.
    pub(crate) fn gaussian(
        axes: [&str; 2],
        truth: [f64; 2],
        mean: [f64; 2],
        [first, shared, second]: [f64; 3],
    ) -> Self {
        let ends = |centre: f64, variance: f64| [-3.3, 3.3].map(|z| centre + z * variance.sqrt());
        let (slope, rest) = (shared / first, second - shared * shared / first);
        let log = |(x, y): (f64, f64)| {
            let (x, y) = (x - mean[0], y - mean[1]);
            -0.5 * (x * x / first + (y - slope * x).powi(2) / rest)
        };
        let bulk = [ends(mean[0], first), ends(mean[1], second)];
        Self::new(axes, truth, bulk, 1, |[xs, ys]| {
            xs.into_iter().zip(ys).map(log).collect()
        })
    }

    /// For each of some increasing `levels`, the fewest cells that hold that share of the mass, as
    /// boxes: the lower left corner of each run of cells in a row, and then its upper right one.
    pub(crate) fn regions<const N: usize>(&self, levels: [f64; N]) -> [Vec<(f64, f64)>; N] {
        let mut sorted = self.masses.shares.clone();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        let corner = |column: usize, row: usize| {
            let [x, y] = [(0, column), (1, row)].map(|(j, k)| {
                let [low, high] = self.window[j];
                low + (high - low) * k as f64 / self.side as f64
            });
            (x, y)
        };
        levels.map(|level| {
            let mut held = 0.0;
            let last = sorted.iter().find(|&share| {
                held += share;
                held >= level
            });
            let is_inside = |share: &f64| last.is_some_and(|least| share >= least);
            let mut corners = Vec::new();
            for (row, shares) in self.masses.shares.chunks(self.side).enumerate() {
                let mut start = 0;
                for run in shares.chunk_by(|a, b| is_inside(a) == is_inside(b)) {
                    if is_inside(&run[0]) {
                        corners.extend([corner(start, row), corner(start + run.len(), row + 1)]);
                    }
                    start += run.len();
                }
            }
            corners
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;

    /// The region that holds p of a Gaussian has the area −2π·log(1−p)·√det Σ.
    #[test]
    fn a_gaussians_regions_have_their_areas() {
        let joint = Joint::gaussian(["x", "y"], [0.0; 2], [1.0, -1.0], [1.0, 1.0, 1.25]);
        for (level, corners) in [0.5, 0.95].into_iter().zip(joint.regions([0.5, 0.95])) {
            let area = |two: &[(f64, f64)]| (two[1].0 - two[0].0) * (two[1].1 - two[0].1);
            let expected = -std::f64::consts::PI * f64::ln_1p(-level);
            assert_close(corners.chunks(2).map(area).sum(), expected, 0.02);
        }
    }
}
