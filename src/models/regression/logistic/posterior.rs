//! Simulates the tempered posterior and its variational approximations.
//!
//! - For `tempered`, `kl_prior` and `free_energy` come from the same draws, so the Donsker–Varadhan
//!   identity holds by construction. For the variational estimators the inequality is a real check.
//! - A replicate costs a few times rows × d × (d + 256) operations, over the rows that it has drawn.
//!   Sequential Monte Carlo, which wide priors and separated samples call for, takes 2 to 5 passes
//!   over its chains for each move.

use super::Logistic;
use super::sample::Sample;
use crate::contract::{Batch, Estimator, Quantity, Sampler, Sampling};
use crate::inference::{
    Bracket, EstimatedLaw, Gaussian, Guide, Optimum, RowWise, Weighted, optimise_from,
    sample_replicate,
};
use crate::models::family_of;
use crate::models::regression::information::{bracket, large_sample_average};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::{Generator, Streams};
use faer::Col;
use rand::SeedableRng;

pub struct PosteriorSampler<'a> {
    model: &'a Logistic,
    n: u64,
    cancel: Cancel,
    pub bracket: Bracket,
}

impl Logistic {
    pub(super) fn draw(&self, n: u64, random: &mut Generator) -> Sample {
        self.population.draw(n, self.alpha, random)
    }

    /// The variational fit that is, or guides, the estimator's law.
    pub(super) fn guide(&self, sample: &Sample, cancel: &Cancel) -> Optimum {
        let (target, start) = (
            sample.target(&self.prior_precisions, cancel),
            &self.population.truth,
        );
        match self.estimator.is_variational() {
            true => optimise_from(target, family_of(self.estimator), start),
            false => Guide::rough(target, start).optimum,
        }
    }

    pub(super) fn fit(
        &self,
        sample: &Sample,
        cancel: &Cancel,
        random: &mut Generator,
    ) -> EstimatedLaw {
        if self.estimator.is_variational() {
            return EstimatedLaw::variational(self.guide(sample, cancel), random);
        }
        let target = sample.target(&self.prior_precisions, cancel);
        let (posterior, guide) = weighted_draws(target, &self.population.truth, random);
        let law = EstimatedLaw::sampled(posterior, guide, random);
        match self.estimator {
            Estimator::PosteriorMean => law.into_mean(&target),
            _ => law,
        }
    }

    pub(super) fn average(&self, n: u64, cancel: &Cancel) -> Option<Gaussian> {
        let sample = self.population.expected(n as f64 * self.alpha);
        let target = sample.target(&self.prior_precisions, cancel);
        let fit = self.guide(&sample, cancel);
        large_sample_average(target, &fit.law, n, self.alpha, &self.fisher)
    }
}

/// The softplus has a third derivative no larger than its second. So the cubic term of the posterior's
/// log-ratio to its guide has a variance of at most v·d/6, where v is the largest variance of a row's η.
fn weighted_draws(
    target: RowWise,
    start: &Col<f64>,
    random: &mut Generator,
) -> (Weighted, Optimum) {
    let guide = Guide::rough(target, start);
    let variance = guide.widest_variance * target.design.ncols() as f64 / 6.0;
    let posterior = sample_replicate(target, &guide, variance, random);
    (posterior, guide.optimum)
}

impl<'a> PosteriorSampler<'a> {
    pub fn new(model: &'a Logistic, sampling: Sampling) -> Self {
        let (n, cancel) = (sampling.n, sampling.cancel.clone());
        let guide = |random: &mut Generator| model.guide(&model.draw(n, random), &cancel);
        let bracket = bracket(sampling, model.prior(), guide, || model.average(n, &cancel));
        Self {
            model,
            n,
            cancel,
            bracket,
        }
    }
}

impl Sampler for PosteriorSampler<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        use Quantity::*;
        let losses = [SqError, Kl, Renyi, Hellinger2, Llr, UnconvergedShare];
        let of_a_law = [MiLower, MiUpper, KlPrior, FreeEnergy, Coverage];
        [
            &losses[..],
            if self.model.estimator.is_point() {
                &[]
            } else {
                &of_a_law
            },
        ]
        .concat()
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let (model, population, prior) = (self.model, &self.model.population, self.model.prior());
        for replicate in batch.replicates() {
            let sample = model.draw(self.n, &mut streams.data);
            let fit = model.fit(&sample, &self.cancel, &mut streams.posterior);
            if batch.wants(Quantity::MiLower) {
                let other =
                    model.guide(&model.draw(self.n, &mut streams.data_detail), &self.cancel);
                batch.record(
                    replicate,
                    Quantity::MiLower,
                    self.bracket.lower(&fit, &other.law),
                );
            }
            let with_hellinger = batch.wants(Quantity::Hellinger2);
            let losses = population.some_losses(fit.draws.as_ref(), model.order, with_hellinger);
            let target = sample.target(&model.prior_precisions, &self.cancel);
            let true_loss = target.loss_at(&population.truth);
            let mut record = |quantity, value| batch.record(replicate, quantity, value);
            record(
                Quantity::SqError,
                fit.summary.squared_error(&population.truth),
            );
            record(Quantity::Kl, losses.kl);
            record(Quantity::Renyi, losses.renyi);
            record(Quantity::Hellinger2, losses.hellinger2);
            record(
                Quantity::Llr,
                (fit.loss - true_loss) / (self.n as f64 * model.alpha),
            );
            record(Quantity::MiUpper, self.bracket.upper(&fit));
            record(Quantity::KlPrior, fit.summary.divergence_from(&prior));
            // A stream of its own, so that skipping the free energy changes nothing else.
            let random = &mut Generator::from_rng(&mut streams.posterior);
            if batch.wants(Quantity::Coverage) {
                batch.record(
                    replicate,
                    Quantity::Coverage,
                    f64::from(fit.covers(population.truth[0])),
                );
            }
            if model.estimator.is_posterior() {
                batch.record_dataset(replicate, losses.renyi, None);
            }
            if let Some(loss) = batch.drawn_loss() {
                let drawn = fit.some_draws(1, &mut random.clone());
                let losses = population.losses(drawn.as_ref(), model.order);
                batch.record_drawn_loss(
                    replicate,
                    match loss {
                        Quantity::Kl => losses.kl,
                        Quantity::Renyi => losses.renyi,
                        Quantity::Hellinger2 => losses.hellinger2,
                        _ => (drawn.row(0).transpose() - &population.truth).squared_norm_l2(),
                    },
                );
            }
            let mut converged = fit.converged;
            if batch.wants(Quantity::FreeEnergy) {
                let log_evidence = fit.log_evidence.unwrap_or_else(|| {
                    let (posterior, _) = weighted_draws(target, &fit.summary.mean, random);
                    converged &= posterior.converged;
                    posterior.log_evidence
                });
                batch.record(replicate, Quantity::FreeEnergy, -log_evidence - true_loss);
            }
            batch.record(replicate, Quantity::UnconvergedShare, f64::from(!converged));
        }
    }
}
