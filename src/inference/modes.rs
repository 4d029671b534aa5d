//! The modes of a density, from many starts.

use super::density::LogDensity;
use super::gaussian::Gaussian;
use super::newton::mode_from;
use super::optimum::Optimum;
use faer::Col;
use rayon::prelude::*;

/// Searches that end within this many standard deviations have found the same mode.
const SAME_MODE: f64 = 0.5;
/// A start is drawn in towards the first mode until its energy is within this, for each row.
/// From further out, an exponential's slope would cost Newton's method a step for each nat.
const FURTHEST_START: f64 = 1e5;

pub struct Modes {
    /// Each distinct mode, the lowest energy first.
    pub found: Vec<Optimum>,
    /// The lowest end of a search that did not converge.
    pub unsettled: Option<Optimum>,
}

impl Modes {
    /// Searches from the end of a `first` search, and from each of `starts`. `rows` is the size of
    /// the dataset.
    pub fn search(
        target: &dyn LogDensity,
        first: Optimum,
        starts: &[Col<f64>],
        rows: usize,
    ) -> Self {
        let search = |start: &Col<f64>| {
            let shares = std::iter::successors(Some(1.0), |share| Some(0.5 * share)).take(40);
            let mut points =
                shares.map(|share: f64| share * start + (1.0 - share) * &first.law.mean);
            let energy = |point: &Col<f64>| target.energies(point.transpose().as_mat()).total(0);
            let mean = points
                .find(|point| energy(point) < first.objective + FURTHEST_START * rows as f64)?;
            let axes = if first.converged {
                first.law.clone()
            } else {
                target.start()
            };
            Some(mode_from(target, &Gaussian { mean, ..axes }))
        };
        let mut ends: Vec<Optimum> = starts.par_iter().filter_map(search).collect();
        ends.insert(0, first);
        ends.retain(|end| end.objective.is_finite());
        ends.sort_by(|a, b| a.objective.total_cmp(&b.objective));
        let mut modes = Self {
            found: Vec::new(),
            unsettled: None,
        };
        for end in ends {
            let is_same =
                |known: &Optimum| known.law.squared_distance(&end.law.mean).sqrt() < SAME_MODE;
            if modes.found.iter().any(is_same) {
                continue;
            } else if end.converged && end.law.log_scale().is_finite() {
                modes.found.push(end);
            } else {
                modes.unsettled.get_or_insert(end);
            }
        }
        modes
    }

    /// The end of a search that went lower than any mode, by more than `margin`.
    pub fn beyond(&self, margin: f64) -> Option<&Optimum> {
        let lowest = self
            .found
            .first()
            .map_or(f64::INFINITY, |mode| mode.objective);
        self.unsettled
            .as_ref()
            .filter(|end| end.objective < lowest - margin)
    }
}

/// The logarithm of the mass around a mode by Laplace's approximation, but for a constant.
pub fn log_mass(mode: &Optimum) -> f64 {
    -mode.objective - mode.law.log_scale()
}
