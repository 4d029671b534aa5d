//! Simulation in batches, on every core, with the same result for any number of threads.

use super::effort::FEWEST_BATCHES;
use super::sizes::{LARGEST_N, size_error};
use super::{Effort, Scenario};
use crate::contract::{Batch, Details, InputError, Quantity, Sampler, Sampling, Value};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;
use crate::theory::{Analysis, DatasetBounds, Point, Sample, Tally, needs};
use rayon::prelude::*;

/// A step merges at most this many batches, which bounds the memory.
const LONGEST_STEP: u64 = 8192;
/// Batches are merged in runs of this length, then the runs in order: a tree that no thread can change.
const RUN: u64 = 16;
/// A chart of many points tries this many replicates first. In high dimension a loss hardly varies.
const GLANCE: u64 = 128;

impl Scenario {
    /// Computes every exact value at sample size `n` (1 to 1e9), and simulates on rayon's threads.
    /// It fails if the parameters do not fit together.
    pub fn evaluate(&self, n: u64) -> Result<Point, InputError> {
        if !(1..=LARGEST_N).contains(&n) {
            return Err(size_error(&n.to_string()));
        }
        self.check_size(n)?;
        let fixed = self.at(n)?;
        let (analysis, never) = (fixed.analysis()?, Cancel::default());
        Ok(Study::new(&fixed, &analysis, &never)
            .only(Some(Quantity::ALL))
            .point(n, |_| {}))
    }
}

/// The computation of one scenario.
#[derive(Clone, Copy)]
pub struct Study<'a> {
    pub scenario: &'a Scenario,
    pub analysis: &'a Analysis,
    pub cancel: &'a Cancel,
    /// None for every quantity whose simulation is not costly.
    wanted: Option<&'a [Quantity]>,
    /// Costly ones that are wanted as well.
    extra: &'a [Quantity],
    /// Hears the share that is done, of a curve or of a chart's many points.
    pub(super) progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Study<'a> {
    pub fn new(scenario: &'a Scenario, analysis: &'a Analysis, cancel: &'a Cancel) -> Self {
        Self {
            scenario,
            analysis,
            cancel,
            wanted: None,
            extra: &[],
            progress: &|_| {},
        }
    }

    /// The study of `fixed`, which is this scenario [at](Scenario::at) `n`.
    pub fn narrowed(self, fixed: &'a Scenario, n: u64) -> Self {
        Self {
            scenario: fixed,
            analysis: self.analysis.at(n),
            ..self
        }
    }

    pub fn watched_by(self, progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Skips the work for other quantities. The values of these do not change.
    pub fn only(self, wanted: Option<&'a [Quantity]>) -> Self {
        Self { wanted, ..self }
    }

    /// Simulates these too. Quantiles, exceedances and a right model's coverage are otherwise left
    /// out, since they cost more than all the rest.
    pub fn also(self, extra: &'a [Quantity]) -> Self {
        Self { extra, ..self }
    }

    /// The quantities that were asked for by name, or else in the user's formulas.
    fn named(&self) -> impl Iterator<Item = Quantity> + use<'a> {
        let typed = self
            .wanted
            .is_none()
            .then(|| self.scenario.user_quantities());
        self.wanted
            .unwrap_or_default()
            .iter()
            .chain(self.extra)
            .copied()
            .chain(typed.into_iter().flatten())
    }

    pub fn exact(&self, n: u64) -> Point {
        let analysis = self.analysis.at(n);
        match self.wanted {
            Some(_) => analysis.exact(n, |quantity| self.named().any(|q| q == quantity)),
            None if self.scenario.sizes.values().contains(&n) => analysis.thorough(n),
            None => analysis.complete(n),
        }
    }

    pub fn sampling(&self, n: u64) -> Sampling<'a> {
        Sampling {
            n,
            seed: self.scenario.seed,
            replicates: self.scenario.effort.expected_replicates(),
            cancel: self.cancel,
        }
    }

    /// One point, to the end. It is incomplete if the study was cancelled.
    pub fn point(&self, n: u64, on_step: impl FnMut(&Simulation)) -> Point {
        self.finish(self.exact(n), on_step)
    }

    /// One point, simulated only if a wanted quantity has no exact value, and only briefly if that
    /// is precise enough.
    pub fn cheapest_point(&self, n: u64) -> Point {
        let point = self.exact(n);
        let unknown = Vec::from_iter(
            self.named()
                .filter(|&quantity| point.reading(quantity).is_none()),
        );
        if unknown.is_empty() {
            return point;
        }
        if let Effort::Precision(goal) = self.scenario.effort
            && self.scenario.model.batch_size() as u64 > GLANCE
        {
            let scenario = &Scenario {
                effort: Effort::Replicates(GLANCE),
                ..self.scenario.clone()
            };
            let glance = Study { scenario, ..*self }.finish(point.clone(), |_| {});
            let mut values = unknown
                .iter()
                .filter_map(|&quantity| glance.simulated(quantity));
            if values.all(|value| value.caveat.is_none() && value.se <= goal * value.value.abs()) {
                return glance;
            }
        }
        self.finish(point, |_| {})
    }

    fn finish(&self, exact: Point, mut on_step: impl FnMut(&Simulation)) -> Point {
        let mut simulation = self.simulation(exact);
        while !simulation.is_finished() && !self.cancel.is_raised() {
            simulation.step();
            on_step(&simulation);
        }
        simulation.point
    }

    /// Fills `batch` with the batch at this (n, index), of `replicates` in all.
    pub(super) fn fill(
        &self,
        batch: &mut Batch,
        sampler: &dyn Sampler,
        (n, index): (u64, u64),
        replicates: u64,
    ) {
        let size = self.scenario.model.batch_size() as u64;
        let streams = Streams::new(self.scenario.seed, n, index);
        batch.fill(
            sampler,
            streams,
            size.min(replicates - index * size) as usize,
        );
        // A point estimate is its own only draw.
        let loss = batch.drawn_loss().filter(|loss| !loss.is_conditional());
        let loss = loss.filter(|_| self.analysis.premises.estimator.is_point());
        if let Some(losses) = loss.and_then(|loss| batch.recorded(loss)) {
            batch.drawn_losses = losses.iter().copied().map(Some).collect();
        }
    }

    /// Adds replicates to the exact values of `point`, a step at a time.
    pub fn simulation(&self, point: Point) -> Simulation<'a> {
        let is_infinite = |quantity| point.exact(quantity).is_some_and(Value::is_infinite);
        let analysis = self.analysis.at(point.n());
        let (premises, loss) = (&analysis.premises, self.scenario.loss);
        let fallbacks = [premises.excess_if_misspecified(loss), loss, Quantity::Renyi].into_iter();
        let mut judges = fallbacks.chain(self.scenario.losses().iter().copied());
        let judge = judges.find(|&loss| !is_infinite(loss)).unwrap_or(loss);
        let batch_size = self.scenario.model.batch_size() as u64;
        let target = self.scenario.effort.cap(batch_size);
        let sampler = (target > 0).then(|| analysis.experiment.sampler(self.sampling(point.n())));
        let mut sample = Sample::default();
        if let Some(sampler) = &sampler {
            let is_judged = matches!(self.scenario.effort, Effort::Precision(_));
            let wants_quantiles = self.named().any(|q| q.quantile_level().is_some());
            let exceedances = self.named().filter(|q| q.is_exceedance());
            let mut exceedances =
                Vec::from_iter(exceedances.filter(|_| premises.estimator.is_posterior()));
            exceedances.sort_unstable();
            exceedances.dedup();
            sample.details = Details {
                drawn_loss: wants_quantiles.then(|| premises.excess_if_misspecified(loss)),
                datasets: !exceedances.is_empty(),
            };
            let is_usual = |input| input != Quantity::Coverage || premises.is_wrong();
            let is_needed = |&input: &Quantity| {
                (self.wanted.is_none() && is_usual(input))
                    || self
                        .named()
                        .chain(sample.details.drawn_loss)
                        .any(|output| needs(output, input))
                    || (is_judged && needs(judge, input))
                    || input == Quantity::UnconvergedShare
            };
            let recorded = sampler.quantities().into_iter().filter(is_needed);
            sample.quantities = recorded.chain(exceedances).collect();
            sample.unreliable_error = sample
                .quantities
                .iter()
                .map(|&q| sampler.unreliable_error(q))
                .collect();
        }
        let sampler = sampler.filter(|_| !sample.quantities.is_empty());
        Simulation {
            study: *self,
            point,
            sampler,
            sample,
            judge,
            batch_size,
            target,
        }
    }
}

pub struct Simulation<'a> {
    study: Study<'a>,
    pub point: Point,
    /// None once it is finished.
    sampler: Option<Box<dyn Sampler + 'a>>,
    sample: Sample,
    /// The loss whose precision decides when to stop.
    judge: Quantity,
    batch_size: u64,
    /// The most replicates that it may take.
    target: u64,
}

impl Simulation<'_> {
    pub fn is_finished(&self) -> bool {
        self.sampler.is_none()
    }

    /// From 0 to 1. Under a target precision it is an estimate.
    pub fn progress(&self) -> f64 {
        let towards_cap = self.point.replicates() as f64 / self.target as f64;
        match (self.study.scenario.effort, self.point.simulated(self.judge)) {
            _ if self.is_finished() => 1.0,
            (Effort::Precision(goal), Some(loss)) if loss.se > 0.0 => towards_cap
                .max((goal * loss.value / loss.se).powi(2))
                .min(1.0),
            _ => towards_cap,
        }
    }

    /// Simulates up to the next of a fixed series of batch counts, each half as large again.
    pub fn step(&mut self) {
        let Some(sampler) = self.sampler.as_deref() else {
            return;
        };
        let first = self.sample.tally.moments.count() / self.batch_size;
        let length = (first / 2).clamp(FEWEST_BATCHES, LONGEST_STEP);
        let end = (first + length).min(self.target.div_ceil(self.batch_size));
        let run = if length < 32 * RUN { 1 } else { RUN };
        let runs: Vec<Tally> = (0..(end - first).div_ceil(run) as usize)
            .into_par_iter()
            .map(|index| first + index as u64 * run)
            .map(|start| self.simulate(sampler, start..end.min(start + run)))
            .collect();
        if self.study.cancel.is_raised() {
            return;
        }
        runs.iter().for_each(|tally| self.sample.tally.merge(tally));
        self.point = self.point.with_sample(self.sample.clone());
        let (loss, replicates) = (self.point.simulated(self.judge), self.point.replicates());
        if self
            .study
            .scenario
            .effort
            .is_spent(loss, replicates, self.batch_size)
        {
            self.sampler = None;
        }
    }

    fn simulate(&self, sampler: &dyn Sampler, batches: std::ops::Range<u64>) -> Tally {
        let (study, n) = (self.study, self.point.n());
        let mut batch = Batch::new(&self.sample.quantities, study.cancel);
        batch.details = self.sample.details;
        let mut tally = Tally::default();
        for index in batches.take_while(|_| !study.cancel.is_raised()) {
            study.fill(&mut batch, sampler, (n, index), self.target);
            batch
                .drawn_losses
                .iter()
                .flatten()
                .for_each(|&loss| tally.drawn_losses.add(loss));
            for replicate in 0..batch.datasets.len() {
                if let Some(dataset) =
                    DatasetBounds::of(&study.analysis.at(n).premises, n, &batch, replicate)
                {
                    dataset.record_exceedances(&mut batch, replicate);
                }
            }
            tally.moments.merge(&batch.moments());
        }
        tally.written = batch.written().into();
        tally
    }
}

#[cfg(test)]
mod tests;
