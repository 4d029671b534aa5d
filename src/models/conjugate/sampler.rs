//! Simulates a one-parameter model from each coordinate's sufficient statistic.
//!
//! A replicate's cost is bounded in n, but not constant. With only `sq_error` wanted, a count from
//! the table is about eight times as fast as one past it, which is from a variance of about 40,000.

use super::coordinate::Coordinate;
use super::law::Law;
use super::statistic::{Source, Statistic};
use crate::contract::{Batch, Quantity, Sampler};
use crate::numerics::divergence::hellinger2_of_renyi;
use crate::numerics::random::{Generator, Streams};
use Quantity::{Coverage, ExcessRenyi, FreeEnergy, Hellinger2, Kl, KlPrior, Llr, Renyi, SqError};
use std::collections::HashMap;
use std::sync::OnceLock;

/// The warning for a simulation in which a dataset differs from the usual one with this `chance`.
/// A run may meet none that does, and then show no variance at all.
pub(in crate::models) fn rarely_varies(chance: f64) -> Option<&'static str> {
    (chance < 0.01).then_some("over 99% of datasets give one estimate, so a run can miss the rest")
}

/// A posterior's ρ̂(Dₐ) and KL(ρ̂‖ρ̄).
pub(super) type DatasetTerms = Box<dyn Fn(Law) -> (f64, f64) + Send + Sync>;

/// An estimator, as a function of one coordinate's statistic s.
pub(super) trait CoordinateEstimator: Sync {
    fn coordinate(&self) -> &Coordinate;

    /// What is finite, and so can be simulated.
    fn quantities(&self, n: f64) -> Vec<Quantity>;

    fn unreliable_error(&self, quantity: Quantity, n: f64) -> Option<&'static str>;

    fn outcome(&self, n: f64, s: f64) -> CoordinateFit;

    /// The outcome's `sq_error`, to the last bit, at less cost.
    fn sq_error(&self, n: f64, s: f64) -> f64;

    /// For a posterior, the stretch of the statistic whose intervals hold θ₀.
    fn covering(&self, _n: f64) -> Option<(f64, f64)> {
        None
    }

    fn dataset_terms(&self, _n: f64) -> Option<DatasetTerms> {
        None
    }
}

/// One coordinate's values for one dataset, averaged over the estimator's own randomness.
#[derive(Clone, Copy, Debug)]
pub(super) struct CoordinateFit {
    pub statistic: f64,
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
    covering: OnceLock<Option<(f64, f64)>>,
    dataset_terms: OnceLock<Option<DatasetTerms>>,
}

impl<'a, F: CoordinateEstimator> CoordinateSampler<'a, F> {
    pub fn new(fit: &'a F, n: u64) -> Self {
        let source = fit.coordinate().statistic(n as f64).source();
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
            covering: OnceLock::new(),
            dataset_terms: OnceLock::new(),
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
        let own = self.fit.quantities(self.n).into_iter();
        own.filter_map(|quantity| self.fit.coordinate().reported(quantity))
            .collect()
    }

    fn unreliable_error(&self, quantity: Quantity) -> Option<&'static str> {
        let coordinate @ Coordinate { copies, .. } = self.fit.coordinate();
        let quantity = if quantity == Quantity::ExcessKl {
            Kl
        } else {
            quantity
        };
        match coordinate.statistic(self.n) {
            // A count with a small variance leaves its usual value with about that chance.
            Statistic::Count(count) => rarely_varies(*copies as f64 * count.variance()),
            Statistic::Wait { .. } => self.fit.unreliable_error(quantity, self.n),
        }
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let (coordinate, n) = (self.fit.coordinate(), self.n);
        let averaged =
            [SqError, Kl, Llr, KlPrior, FreeEnergy].map(|q| coordinate.reported(q).unwrap_or(q));
        let drawn_loss = batch.drawn_loss();
        let wants_renyi = [Renyi, Hellinger2]
            .into_iter()
            .any(|q| batch.wants(q) || drawn_loss == Some(q));
        let wants_excess = batch.wants(ExcessRenyi);
        let wants_draw = wants_renyi || wants_excess || drawn_loss.is_some();
        let covering = batch
            .wants(Coverage)
            .then(|| *self.covering.get_or_init(|| self.fit.covering(n)))
            .flatten();
        let terms = batch
            .wants_datasets()
            .then(|| {
                self.dataset_terms
                    .get_or_init(|| self.fit.dataset_terms(n))
                    .as_ref()
            })
            .flatten();
        if !wants_draw
            && covering.is_none()
            && terms.is_none()
            && !averaged[1..].iter().any(|&q| batch.wants(q))
        {
            return self.fill_sq_error(&mut streams.data, batch);
        }
        // A count recurs, and its terms take a quadrature.
        let mut known_terms = HashMap::new();
        for replicate in batch.replicates() {
            let (mut sums, mut at_draw, mut dataset) =
                ([0.0; 5], DrawnLosses::default(), (0.0, 0.0));
            for copy in 0..coordinate.copies {
                let fit = self.outcome(&mut streams.data);
                let values = [fit.sq_error, fit.kl, fit.llr, fit.kl_prior, fit.free_energy];
                sums.iter_mut()
                    .zip(values)
                    .for_each(|(sum, value)| *sum += value);
                if let Some((low, high)) = covering.filter(|_| copy == 0) {
                    batch.record(
                        replicate,
                        Coverage,
                        (low < fit.statistic && fit.statistic <= high).into(),
                    );
                }
                if let (Some(terms), EstimateLaw::Law(law)) = (terms, fit.estimate) {
                    let own = known_terms
                        .entry(fit.statistic.to_bits())
                        .or_insert_with(|| terms(law));
                    dataset = (dataset.0 + own.0, dataset.1 + own.1);
                }
                if !wants_draw {
                    continue;
                }
                let x = match fit.estimate {
                    EstimateLaw::Point(x) => x,
                    EstimateLaw::Law(law) => law.draw(&mut streams.posterior),
                };
                if wants_renyi {
                    let (renyi, half_order) = coordinate.renyi_and_half_order(x);
                    at_draw.renyi += renyi;
                    at_draw.half_order += half_order;
                }
                if wants_excess {
                    at_draw.excess_renyi += coordinate.excess_renyi(x);
                }
                if drawn_loss.is_some() {
                    at_draw.sq_error += coordinate.scale.error(x).powi(2);
                    at_draw.kl += coordinate.family.kl(x);
                }
            }
            averaged
                .iter()
                .zip(sums)
                .for_each(|(&q, sum)| batch.record(replicate, q, sum));
            for loss in [Renyi, Hellinger2, ExcessRenyi] {
                batch.record(replicate, loss, at_draw.get(loss));
            }
            if let Some(loss) = drawn_loss.filter(|&loss| batch.wants(loss)) {
                batch.record_drawn_loss(replicate, at_draw.get(loss));
            }
            if terms.is_some() {
                batch.record_dataset(replicate, dataset.0, Some(dataset.1));
            }
        }
    }
}

/// Sums over the coordinates, at one draw of each.
#[derive(Default)]
struct DrawnLosses {
    sq_error: f64,
    kl: f64,
    renyi: f64,
    half_order: f64,
    excess_renyi: f64,
}

impl DrawnLosses {
    fn get(&self, loss: Quantity) -> f64 {
        match loss {
            SqError => self.sq_error,
            Renyi => self.renyi,
            Hellinger2 => hellinger2_of_renyi(self.half_order),
            ExcessRenyi => self.excess_renyi,
            _ => self.kl,
        }
    }
}
