//! A model file's dataset that grows. Its summary is its rows, one after another.

use super::fitter::Fitter;
use super::problem::Problem;
use crate::contract::Sampling;
use crate::contract::growth::{Fit, Growth, Snapshot, Watched, hump};
use crate::numerics::random::{Generator, Streams};

/// The draws that say where a posterior's density is worth drawing.
const RANGE_DRAWS: usize = 256;
const WEIGHTED_DRAWS: usize = 1024;
/// Draws this share of their whole range apart belong to different humps.
const HUMP_GAP: f64 = 0.3;

impl Problem {
    /// Whether the first coordinate lies amid the observations, as a location does.
    fn is_amid_observations(&self) -> bool {
        const PROBES: usize = 200;
        let rows = self.truth.draw(PROBES, &mut Streams::new(0, 0, 0).data);
        let below = rows[rows.len() - 1]
            .iter()
            .filter(|&&y| y < self.reference.natural[0]);
        let has_own_scale = self.truth.has_rows() || self.instance().model.is_discrete;
        !has_own_scale && (PROBES / 5..=4 * PROBES / 5).contains(&below.count())
    }

    /// The stretches of the first coordinate that hold these natural `draws`, with a margin.
    fn humps(&self, mut draws: Vec<f64>) -> Vec<(f64, f64)> {
        draws.retain(|draw| draw.is_finite());
        draws.sort_by(f64::total_cmp);
        let range = draws
            .last()
            .zip(draws.first())
            .map_or(0.0, |(high, low)| high - low);
        let [floor, ceiling] = self.instance().prior.bounds(&[]);
        let stretch = |run: &[f64]| {
            let (low, high) = (run[0], run[run.len() - 1]);
            let margin = if high > low {
                0.25 * (high - low)
            } else {
                0.01 * range
            };
            (
                (low - margin).max(floor + 0.01 * (low - floor).min(margin)),
                (high + margin).min(ceiling - 0.01 * (ceiling - high).min(margin)),
            )
        };
        let runs = draws.chunk_by(|a, b| b - a <= HUMP_GAP * range);
        runs.map(stretch).filter(|(low, high)| low < high).collect()
    }
}

impl Growth for Problem {
    fn watched(&self) -> Watched {
        let watched = Watched::new(&self.instance().terms[0], self.reference.natural[0]);
        if self.is_amid_observations() {
            watched
        } else {
            watched.listing("responses")
        }
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        let prior = &self.instance().prior;
        let [floor, ceiling] = prior.bounds(&[]);
        let inside = |(&x, height): (&f64, f64)| {
            if floor < x && x < ceiling {
                height
            } else {
                0.0
            }
        };
        grid.iter()
            .zip(prior.first_densities(&grid.to_vec()))
            .map(inside)
            .collect()
    }

    fn grow(&self, cells: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        let columns = self.truth.draw(rows as usize, random);
        for row in 0..rows as usize {
            cells.extend(columns.iter().map(|column| column[row]));
        }
        cells[cells.len() - 1]
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let mut fitter = Fitter::new(self, sampling);
        fitter.plan.budget.draws = WEIGHTED_DRAWS;
        let n = sampling.n as usize;
        Box::new(move |cells, random| {
            let width = cells.len() / n;
            let column = |j| cells[j..].iter().step_by(width).copied().collect();
            let data = self
                .instance()
                .observe(&Vec::from_iter((0..width).map(column)));
            let estimate = fitter.estimate(self.estimator, &data, random);
            let refined = fitter.refined(&estimate, &data);
            let law = refined.as_ref().unwrap_or(&estimate.law);
            let draws = law.draws(RANGE_DRAWS, random);
            let firsts = draws.col(0).iter().map(|&first| self.first_natural(first));
            let height = |natural: f64| {
                let (first, slope) = self.instance().prior.first_unconstrained(natural);
                slope * law.first_density(first)
            };
            let humps = self.humps(firsts.collect()).into_iter();
            let mut density = Vec::from_iter(humps.flat_map(|(low, high)| hump(low, high, height)));
            density.sort_by(|a, b| a.0.total_cmp(&b.0));
            Snapshot {
                density,
                loss: estimate.law.squared_error(self),
                converged: estimate.converged,
            }
        })
    }
}
