//! Posteriors with several modes.

use super::density::{Energies, LogDensity};
use super::gaussian::Gaussian;
use crate::numerics::cancel::Cancel;
use crate::numerics::special::log_sum_exp;
use faer::{Mat, MatRef};
use std::f64::consts::TAU;

/// The part of a posterior that belongs to one mode: the posterior × gₖ/Σg, for a Gaussian g at
/// each mode. The parts add up to the posterior, however the modes overlap.
pub struct ModeShare<'a> {
    pub target: &'a dyn LogDensity,
    pub laws: &'a [Gaussian],
    pub own: usize,
}

impl ModeShare<'_> {
    /// For each draw, the logarithm of each mode's share.
    fn log_shares(&self, draws: MatRef<f64>) -> Vec<Vec<f64>> {
        let logs: Vec<Vec<f64>> = self
            .laws
            .iter()
            .map(|law| law.log_densities(draws))
            .collect();
        let shares = |s: usize| {
            let total = log_sum_exp(&Vec::from_iter(logs.iter().map(|log| log[s])));
            logs.iter().map(|log| log[s] - total).collect()
        };
        (0..draws.nrows()).map(shares).collect()
    }

    fn shared(&self, whole: Energies, log_shares: &[Vec<f64>]) -> Energies {
        let penalties = whole
            .penalties
            .iter()
            .zip(log_shares)
            .map(|(penalty, logs)| penalty - logs[self.own]);
        Energies::defined(whole.losses, penalties.collect())
    }
}

impl LogDensity for ModeShare<'_> {
    fn dimension(&self) -> usize {
        self.target.dimension()
    }

    fn rows(&self) -> usize {
        self.target.rows()
    }

    fn cancel(&self) -> &Cancel {
        self.target.cancel()
    }

    fn energies(&self, draws: MatRef<f64>) -> Energies {
        self.shared(self.target.energies(draws), &self.log_shares(draws))
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Energies, Mat<f64>) {
        let ((whole, mut gradients), log_shares) = (
            self.target.energies_and_gradients(draws),
            self.log_shares(draws),
        );
        for (k, law) in self.laws.iter().enumerate() {
            let factor = |s: usize| f64::from(k == self.own) - log_shares[s][k].exp();
            let scaled = Mat::from_fn(draws.nrows(), draws.ncols(), |s, j| {
                factor(s) * (draws[(s, j)] - law.mean[j])
            });
            gradients += scaled * &law.root * law.root.transpose();
        }
        (self.shared(whole, &log_shares), gradients)
    }
}

/// An average over datasets of mixtures of Gaussians.
pub struct Mixture {
    /// For each law: the logarithm of its weighted peak, its mean, and its root's columns from the diagonal down.
    entries: Vec<f64>,
}

impl Mixture {
    /// Each dataset gives some laws, each with minus the logarithm of its relative weight.
    pub fn of_datasets(
        datasets: impl Iterator<Item = impl IntoIterator<Item = (f64, Gaussian)>>,
    ) -> Self {
        let is_finite = |(energy, law): &(f64, Gaussian)| {
            (energy + law.log_scale()).is_finite() && law.root.is_all_finite()
        };
        let datasets: Vec<Vec<(f64, Gaussian)>> = datasets
            .map(|laws| laws.into_iter().filter(is_finite).collect())
            .collect();
        let (mut entries, count) = (
            Vec::new(),
            datasets.iter().filter(|laws| !laws.is_empty()).count(),
        );
        for laws in &datasets {
            let log_total =
                log_sum_exp(&Vec::from_iter(laws.iter().map(|law| -law.0))) + (count as f64).ln();
            for (energy, law) in laws {
                let size = law.mean.nrows();
                entries.push(law.log_scale() - 0.5 * size as f64 * TAU.ln() - energy - log_total);
                entries.extend(law.mean.iter());
                entries.extend((0..size).flat_map(|j| &law.root.col_as_slice(j)[j..]));
            }
        }
        Self { entries }
    }

    /// A Gaussian for each of these draws, one in each row, with the spread of its nearest neighbours.
    /// That follows a ridge or a ring, and needs no mode.
    pub fn around_draws(draws: MatRef<f64>) -> Self {
        const MOST_LAWS: usize = 256;
        let (count, size) = draws.shape();
        let even = |count: usize| vec![1.0 / count as f64; count];
        let whole = Gaussian::matching(draws, &even(count));
        let standard = whole
            .as_ref()
            .map_or(draws.to_owned(), |law| law.standardised(draws));
        let near = (8 * size + 8).min(count);
        let local = |s: usize| {
            let distance = |t: usize| {
                (0..size)
                    .map(|j| (standard[(t, j)] - standard[(s, j)]).powi(2))
                    .sum::<f64>()
            };
            let mut order = Vec::from_iter((0..count).map(|t| (distance(t), t)));
            order.select_nth_unstable_by(near - 1, |a, b| a.0.total_cmp(&b.0));
            let nearest = Mat::from_fn(near, size, |k, j| draws[(order[k].1, j)]);
            Some([(
                0.0,
                Gaussian::matching(nearest.as_ref(), &even(near))?.widened(1.5),
            )])
        };
        let locals = (0..count)
            .step_by(count.div_ceil(MOST_LAWS).max(1))
            .filter_map(local);
        // A tenth of the mass is spread wide, for what the draws did not reach.
        let wide = whole
            .iter()
            .flat_map(|law| vec![[(0.0, law.widened(2.0))]; MOST_LAWS / 10]);
        Self::of_datasets(locals.chain(wide))
    }

    pub fn log_densities(&self, draws: MatRef<f64>) -> Vec<f64> {
        let size = draws.ncols();
        let log_term = |entries: &[f64], draw: &[f64]| {
            let (mean, mut roots) = (&entries[1..=size], entries[size + 1..].iter());
            let square = |j: usize| {
                (j..size)
                    .zip(&mut roots)
                    .map(|(i, root)| root * (draw[i] - mean[i]))
                    .sum::<f64>()
                    .powi(2)
            };
            entries[0] - 0.5 * (0..size).map(square).sum::<f64>()
        };
        let at = |draw: faer::RowRef<f64>| {
            let (draw, laws) = (
                Vec::from_iter(draw.iter().copied()),
                self.entries.chunks(1 + size + size * (size + 1) / 2),
            );
            log_sum_exp(&Vec::from_iter(
                laws.map(|entries| log_term(entries, &draw)),
            ))
        };
        draws.row_iter().map(at).collect()
    }
}
