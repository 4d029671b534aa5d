//! How a model simulates: one batch of replicates at a time.

use super::Quantity;
use crate::numerics::cancel::Cancel;
use crate::numerics::moments::Moments;
use crate::numerics::random::Streams;

/// Why no standard error is claimed at a point where too many fits failed their checks.
pub(crate) const UNCONVERGED: &str = "over 1% of the replicates did not converge";

/// Simulates an experiment at one sample size.
pub trait Sampler: Send + Sync {
    /// The quantities that it records. Never one that the model knows to be infinite.
    fn quantities(&self) -> Vec<Quantity>;

    /// Draws a dataset for each replicate of `batch`, and records unbiased estimates.
    ///
    /// It may skip what the batch does not [want](Batch::wants), provided that the other values
    /// stay the same. A shorter batch should draw the first datasets of a longer one.
    fn fill(&self, streams: &mut Streams, batch: &mut Batch);

    /// Why no standard error can be claimed for `quantity`, if none can: its variance is infinite,
    /// or lies in datasets too rare to be drawn. The error is then reported as infinite.
    fn unreliable_error(&self, _quantity: Quantity) -> Option<&'static str> {
        None
    }
}

/// What a [`Sampler`] is for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sampling<'a> {
    /// The sample size.
    pub n: u64,
    pub(crate) seed: u64,
    /// Roughly how many replicates will be drawn.
    pub(crate) replicates: u64,
    pub(crate) cancel: &'a Cancel,
}

impl Sampling<'_> {
    /// Random numbers independent of every batch, for fitting something before simulating.
    pub fn pilot(&self) -> Streams {
        Streams::pilot(self.seed, self.n)
    }
}

/// What is wanted of each replicate besides the estimates that are averaged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Details {
    /// This loss at one draw from the estimator's law, for its quantiles.
    pub drawn_loss: Option<Quantity>,
    /// The terms of the dataset's own bounds.
    pub datasets: bool,
}

/// The values that a [`Sampler`] records: a column for each quantity, a row for each replicate.
pub struct Batch {
    column_of: [Option<u8>; Quantity::ALL.len()],
    columns: usize,
    /// Whether each column has ever been written.
    written: Vec<bool>,
    replicates: usize,
    values: Vec<f64>,
    pub(crate) details: Details,
    /// For each replicate, if they are wanted and recorded.
    pub(crate) drawn_losses: Vec<Option<f64>>,
    pub(crate) datasets: Vec<Option<(f64, Option<f64>)>>,
    cancel: Cancel,
}

impl Batch {
    pub(crate) fn new(quantities: &[Quantity], cancel: &Cancel) -> Self {
        let mut column_of = [None; Quantity::ALL.len()];
        for (column, &quantity) in (0..).zip(quantities) {
            column_of[quantity as usize] = Some(column);
        }
        let (columns, cancel) = (quantities.len(), cancel.clone());
        Self {
            column_of,
            columns,
            written: vec![false; columns],
            replicates: 0,
            values: Vec::new(),
            details: Details::default(),
            drawn_losses: Vec::new(),
            datasets: Vec::new(),
            cancel,
        }
    }

    /// Has `sampler` fill this many replicates.
    pub(crate) fn fill(&mut self, sampler: &dyn Sampler, mut streams: Streams, replicates: usize) {
        self.replicates = replicates;
        self.values.clear();
        self.values.resize(self.columns * replicates, 0.0);
        self.drawn_losses = vec![None; self.details.drawn_loss.map_or(0, |_| replicates)];
        self.datasets = vec![None; usize::from(self.details.datasets) * replicates];
        sampler.fill(&mut streams, self);
    }

    /// Summarises the columns, which it uses up.
    pub(crate) fn moments(&mut self) -> Moments {
        Moments::of_columns(&mut self.values, self.replicates)
    }

    #[cfg(test)]
    pub(crate) fn simulate(
        &mut self,
        sampler: &dyn Sampler,
        streams: Streams,
        replicates: usize,
    ) -> Moments {
        self.fill(sampler, streams, replicates);
        self.moments()
    }

    /// The index of each replicate in turn. It ends early if the result is no longer needed.
    pub fn replicates(&self) -> impl Iterator<Item = usize> + use<> {
        let cancel = self.cancel.clone();
        (0..self.replicates).take_while(move |_| !cancel.is_raised())
    }

    /// Whether `quantity` is needed.
    pub fn wants(&self, quantity: Quantity) -> bool {
        self.column_of[quantity as usize].is_some()
    }

    /// Records one replicate's value, if it is wanted. Values start at zero, but a quantity that
    /// no replicate ever records is reported as unknown.
    #[inline]
    pub fn record(&mut self, replicate: usize, quantity: Quantity, value: f64) {
        if let Some(column) = self.column(quantity) {
            column[replicate] = value;
        }
    }

    /// The loss whose quantiles are wanted, if any is. A point estimator need not look: its own
    /// column serves.
    pub fn drawn_loss(&self) -> Option<Quantity> {
        self.details.drawn_loss
    }

    /// Records that loss at one θ̂ drawn from the replicate's law, and not averaged over it.
    pub fn record_drawn_loss(&mut self, replicate: usize, loss: f64) {
        if let Some(slot) = self.drawn_losses.get_mut(replicate) {
            *slot = Some(loss);
        }
    }

    /// Whether each dataset is to be held against its own bounds.
    pub fn wants_datasets(&self) -> bool {
        self.details.datasets
    }

    /// Records the replicate's ρ̂(Dₐ), and its KL(ρ̂‖ρ̄) if ρ̄ is known. Its `llr` and `kl_prior`
    /// must be averages over ρ̂ too, and not values at one draw.
    pub fn record_dataset(&mut self, replicate: usize, renyi: f64, information: Option<f64>) {
        if let Some(slot) = self.datasets.get_mut(replicate) {
            *slot = Some((renyi, information));
        }
    }

    /// The values of a quantity that is wanted and has been recorded.
    pub(crate) fn recorded(&self, quantity: Quantity) -> Option<&[f64]> {
        let column = usize::from(self.column_of[quantity as usize]?);
        self.written[column].then(|| &self.values[column * self.replicates..][..self.replicates])
    }

    /// All replicates of a wanted quantity, for samplers that work a column at a time.
    #[inline]
    pub(crate) fn column(&mut self, quantity: Quantity) -> Option<&mut [f64]> {
        let column = usize::from(self.column_of[quantity as usize]?);
        self.written[column] = true;
        let start = column * self.replicates;
        Some(&mut self.values[start..start + self.replicates])
    }

    /// For each wanted quantity, whether the sampler has recorded it so far.
    pub(crate) fn written(&self) -> &[bool] {
        &self.written
    }

    pub(crate) fn len(&self) -> usize {
        self.replicates
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_raised()
    }
}
