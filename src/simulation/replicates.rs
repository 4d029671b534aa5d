//! The datasets of a point, one by one.

use super::Study;
use crate::contract::{Batch, Details, Quantity};
use crate::theory::{DatasetBounds, NO_DATASET_TERMS};
use rayon::prelude::*;

/// This many batches are simulated at a time, which bounds the memory.
const BATCHES_AT_ONCE: u64 = 16;

/// What one dataset gave. A value is None where the model does not record it.
#[derive(Clone, Debug, PartialEq)]
pub struct Replicate {
    /// One for each quantity that was asked for. Their means are the simulated values.
    pub values: Vec<Option<f64>>,
    /// The scenario's loss at one draw θ̂.
    pub drawn_loss: Option<f64>,
    pub bounds: Option<DatasetBounds>,
}

impl Study<'_> {
    /// The quantities that each dataset at `n` has a value of.
    pub fn recorded(&self, n: u64) -> Vec<Quantity> {
        self.analysis
            .at(n)
            .experiment
            .sampler(self.sampling(n))
            .quantities()
    }

    /// The first `count` datasets at `n`, in order: the same that the simulated values average.
    /// It ends early if the study is cancelled.
    pub fn replicates<'a>(
        &'a self,
        n: u64,
        count: u64,
        quantities: &'a [Quantity],
    ) -> impl Iterator<Item = Replicate> + 'a {
        let (sampler, premises) = (
            self.analysis.at(n).experiment.sampler(self.sampling(n)),
            &self.analysis.at(n).premises,
        );
        let recorded = sampler.quantities();
        let details = Details {
            drawn_loss: Some(premises.excess_if_misspecified(self.scenario.loss)),
            datasets: premises.estimator.is_posterior(),
        };
        let one_batch = move |index: u64| -> Vec<Replicate> {
            let mut batch = Batch::new(&recorded, self.cancel);
            batch.details = details;
            self.fill(&mut batch, &*sampler, (n, index), count);
            let replicate = |row: usize| Replicate {
                values: quantities
                    .iter()
                    .map(|&q| Some(batch.recorded(q)?[row]))
                    .collect(),
                drawn_loss: batch.drawn_losses[row],
                bounds: DatasetBounds::of(premises, n, &batch, row),
            };
            batch.replicates().map(replicate).collect()
        };
        let batches = count.div_ceil(self.scenario.model.batch_size() as u64);
        let firsts = (0..batches).step_by(BATCHES_AT_ONCE as usize);
        let runs = firsts.map(move |first| -> Vec<Replicate> {
            let indices = first..batches.min(first + BATCHES_AT_ONCE);
            indices.into_par_iter().flat_map_iter(&one_batch).collect()
        });
        runs.take_while(|_| !self.cancel.is_raised()).flatten()
    }

    /// The first `count` datasets at `n` against their own bounds, or why they have none.
    pub fn datasets(&self, n: u64, count: u64) -> Result<Vec<DatasetBounds>, &'static str> {
        if !self.analysis.premises.estimator.is_posterior() {
            return Err("the estimator is not a posterior");
        }
        let bounds = self
            .replicates(n, count, &[])
            .map(|replicate| replicate.bounds);
        bounds.collect::<Option<_>>().ok_or(NO_DATASET_TERMS)
    }
}
