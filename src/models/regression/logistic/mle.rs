//! The maximum likelihood estimator, which a separated sample does not have.

use super::Logistic;
use super::sample::Sample;
use crate::contract::{Batch, Quantity, Sampler, Value, Values};
use crate::inference::{Family, Optimum, optimise};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;

pub const NO_MLE: &str = "no MLE: the classes are separated";

pub struct MleSampler<'a> {
    pub model: &'a Logistic,
    pub n: u64,
    pub cancel: Cancel,
}

impl Sample {
    /// None if the classes are separated.
    pub fn mle(&self, cancel: &Cancel) -> Option<Optimum> {
        let flat = vec![0.0; self.design.ncols()];
        let exists = self.separating_direction(cancel).is_none();
        exists.then(|| optimise(&self.target(&flat, cancel), Family::Mode))
    }
}

pub fn exact() -> Values {
    let escapes =
        Value::Infinite("at every n some samples are separated, and their MLE is infinite");
    let undefined = Value::Unknown("a separated sample has no MLE");
    Values::default()
        .with(Quantity::SqError, escapes)
        .with(Quantity::Kl, escapes)
        .with(Quantity::Renyi, undefined)
        .with(Quantity::Mi, undefined)
        .with(Quantity::MiOne, undefined)
}

impl Sampler for MleSampler<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        use Quantity::*;
        vec![
            SeparatedShare,
            SqErrorUnseparated,
            KlUnseparated,
            RenyiUnseparated,
            UnconvergedShare,
        ]
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let population = &self.model.population;
        for replicate in batch.replicates() {
            let mut record = |quantity, value| batch.record(replicate, quantity, value);
            // Each starts at 0, and a batch may have only one kind of sample.
            for quantity in self.quantities() {
                record(quantity, 0.0);
            }
            let Some(fit) = population
                .draw(self.n, 1.0, &mut streams.data)
                .mle(&self.cancel)
            else {
                record(Quantity::SeparatedShare, 1.0);
                continue;
            };
            let estimate = &fit.law.mean;
            let losses = population.losses(estimate.transpose().as_mat(), self.model.order);
            record(
                Quantity::SqErrorUnseparated,
                (estimate - &population.truth).squared_norm_l2(),
            );
            record(Quantity::KlUnseparated, losses.kl);
            record(Quantity::RenyiUnseparated, losses.renyi);
            record(Quantity::UnconvergedShare, f64::from(!fit.converged));
        }
    }
}
