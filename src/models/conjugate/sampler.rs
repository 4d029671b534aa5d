//! Simulates a one-parameter model from each coordinate's sufficient statistic.

use super::coordinate::Coordinate;
use super::law::Law;
use super::statistic::{Source, Statistic};
use crate::model::{Batch, Quantity, Sampler};
use crate::numerics::divergence::hellinger2_of_renyi;
use crate::numerics::random::{Generator, Streams};
use Quantity::{FreeEnergy, Hellinger2, Kl, KlPrior, Llr, Renyi, SqError};
use std::sync::OnceLock;

/// The warning for a simulation in which a dataset differs from the usual one with this `chance`.
/// A run may meet none that does, and then show no variance at all.
pub(in crate::models) fn rarely_varies(chance: f64) -> Option<&'static str> {
    (chance < 0.01).then_some("over 99% of datasets give one estimate, so a run can miss the rest")
}

/// An estimator, as a function of one coordinate's statistic s.
pub(super) trait CoordinateEstimator: Sync {
    fn coordinate(&self) -> &Coordinate;

    /// What is finite, and so can be simulated.
    fn quantities(&self, n: f64) -> Vec<Quantity>;

    fn unreliable_error(&self, quantity: Quantity, n: f64) -> Option<&'static str>;

    fn outcome(&self, n: f64, s: f64) -> CoordinateFit;

    /// The outcome's `sq_error`, to the last bit, at less cost.
    fn sq_error(&self, n: f64, s: f64) -> f64;
}

/// One coordinate's values for one dataset, averaged over the estimator's own randomness.
#[derive(Clone, Copy, Debug)]
pub(super) struct CoordinateFit {
    pub sq_error: f64,
    pub kl: f64,
    pub llr: f64,
    pub kl_prior: f64,
    pub free_energy: f64,
    /// For `renyi` and `hellinger2`, which are taken at a draw.
    pub estimate: EstimateLaw,
}

/// The law of the estimate's offset.
#[derive(Clone, Copy, Debug)]
pub(super) enum EstimateLaw {
    Point(f64),
    Law(Law),
}

pub(super) struct CoordinateSampler<'a, F> {
    fit: &'a F,
    n: f64,
    source: Source,
    /// For each place of a tabled count, worked out when it first comes up.
    outcomes: Vec<OnceLock<Box<CoordinateFit>>>,
    /// For each place, packed for the runs that want nothing else.
    sq_errors: OnceLock<Vec<f64>>,
}

impl<'a, F: CoordinateEstimator> CoordinateSampler<'a, F> {
    pub fn new(fit: &'a F, n: u64) -> Self {
        let source = fit.coordinate().family.statistic(n as f64).source();
        let outcomes = match &source {
            Source::Table(table) => table.places().map(|_| OnceLock::new()).collect(),
            _ => Vec::new(),
        };
        Self {
            fit,
            n: n as f64,
            source,
            outcomes,
            sq_errors: OnceLock::new(),
        }
    }

    fn outcome(&self, data: &mut Generator) -> CoordinateFit {
        let Source::Table(table) = &self.source else {
            return self.fit.outcome(self.n, self.source.draw(data));
        };
        let place = table.draw(data);
        let work_out = || Box::new(self.fit.outcome(self.n, table.count_at(place)));
        **self.outcomes[place].get_or_init(work_out)
    }

    fn fill_sq_error(&self, data: &mut Generator, batch: &mut Batch) {
        let (copies, replicates) = (self.fit.coordinate().copies, batch.replicates());
        let Some(column) = batch.column(SqError) else {
            return;
        };
        let sq_error = |s: f64| self.fit.sq_error(self.n, s);
        let Source::Table(table) = &self.source else {
            for replicate in replicates {
                column[replicate] = (0..copies).map(|_| sq_error(self.source.draw(data))).sum();
            }
            return;
        };
        let all = || {
            table
                .places()
                .map(|place| sq_error(table.count_at(place)))
                .collect()
        };
        let sq_errors = self.sq_errors.get_or_init(all).as_slice();
        // A local copy stays in registers. A whole batch takes too little time to need cancelling.
        let mut generator = data.clone();
        for total in column {
            *total = (0..copies)
                .map(|_| sq_errors[table.draw(&mut generator)])
                .sum();
        }
        *data = generator;
    }
}

impl<F: CoordinateEstimator> Sampler for CoordinateSampler<'_, F> {
    fn quantities(&self) -> Vec<Quantity> {
        self.fit.quantities(self.n)
    }

    fn unreliable_error(&self, quantity: Quantity) -> Option<&'static str> {
        let Coordinate { family, copies, .. } = self.fit.coordinate();
        match family.statistic(self.n) {
            // A count with a small variance leaves its usual value with about that chance.
            Statistic::Count(count) => rarely_varies(*copies as f64 * count.variance()),
            Statistic::Wait { .. } => self.fit.unreliable_error(quantity, self.n),
        }
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        const AVERAGED: [Quantity; 5] = [SqError, Kl, Llr, KlPrior, FreeEnergy];
        let wants_draw = batch.wants(Renyi) || batch.wants(Hellinger2);
        if !wants_draw && AVERAGED.iter().all(|&q| q == SqError || !batch.wants(q)) {
            return self.fill_sq_error(&mut streams.data, batch);
        }
        let coordinate = self.fit.coordinate();
        for replicate in batch.replicates() {
            let (mut sums, mut renyi, mut half_order) = ([0.0; AVERAGED.len()], 0.0, 0.0);
            for _ in 0..coordinate.copies {
                let CoordinateFit {
                    sq_error,
                    kl,
                    llr,
                    kl_prior,
                    free_energy,
                    estimate,
                } = self.outcome(&mut streams.data);
                let values = [sq_error, kl, llr, kl_prior, free_energy];
                sums.iter_mut()
                    .zip(values)
                    .for_each(|(sum, value)| *sum += value);
                if wants_draw {
                    let divergences = coordinate.renyi_and_half_order(match estimate {
                        EstimateLaw::Point(x) => x,
                        EstimateLaw::Law(law) => law.draw(&mut streams.posterior),
                    });
                    (renyi, half_order) = (renyi + divergences.0, half_order + divergences.1);
                }
            }
            AVERAGED
                .iter()
                .zip(sums)
                .for_each(|(&q, sum)| batch.record(replicate, q, sum));
            batch.record(replicate, Renyi, renyi);
            batch.record(replicate, Hellinger2, hellinger2_of_renyi(half_order));
        }
    }
}
