//! Bounds for the MLE through a finite cover of Θ.

use super::Estimate;
use super::rules::Context;
use crate::model::{Cover, Experiment};
use crate::numerics::log_grid;
use crate::numerics::optimise::grid_minimum;

/// The finest cover that is considered.
const MOST_CELLS: f64 = 1e12;

impl Context {
    /// `bound_cover`, for the MLE over the cover's centres.
    pub fn cover_bound(&self, cover: &Cover) -> f64 {
        self.through_cover(cover.least_kl, cover)
    }

    /// `bound_mle`, for the MLE over all of Θ.
    pub fn mle_bound(&self, cover: &Cover) -> f64 {
        cover.mle_slack + self.through_cover(cover.mle_kl, cover)
    }

    fn through_cover(&self, kl: f64, cover: &Cover) -> f64 {
        self.renyi_bound(Estimate::constant(kl), Estimate::constant(cover.log_size))
            .value
    }

    /// The number of cells that makes `bound_mle` least, with its cover.
    pub fn best_cover(&self, experiment: &dyn Experiment) -> Option<(f64, Cover)> {
        let bound = |cells: f64| {
            experiment
                .cover(cells.round())
                .map_or(f64::INFINITY, |cover| self.mle_bound(&cover))
        };
        let found = grid_minimum(bound, &log_grid(1.0, MOST_CELLS, 100), 40)
            .0
            .round();
        // The bound is a step function of a real argument, which can stall the search nearby.
        let nearby = (-8..=8).map(|step| (found + f64::from(step)).clamp(1.0, MOST_CELLS));
        let cells = nearby.min_by(|a, b| bound(*a).total_cmp(&bound(*b)))?;
        Some((
            cells,
            experiment
                .cover(cells)
                .filter(|cover| cover.mle_slack.is_finite())?,
        ))
    }
}
