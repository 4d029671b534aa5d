//! Simulates the tempered posterior and its variational approximations.

use super::Logistic;
use super::sample::Sample;
use crate::inference::{self, Bracket, EstimatedLaw, Family, Gaussian, Optimum, Summary, optimise};
use crate::model::{Batch, Estimator, Quantity, Sampler, Sampling};
use crate::models::family_of;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::{Generator, Streams};
use rand::SeedableRng;

const PILOT_REPLICATES: usize = 32;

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
        optimise(
            &sample.target(&self.prior_precisions, cancel),
            family_of(self.estimator),
        )
    }

    fn fit(&self, sample: &Sample, cancel: &Cancel, random: &mut Generator) -> EstimatedLaw {
        let guide = self.guide(sample, cancel);
        if self.estimator == Estimator::Tempered {
            let target = sample.target(&self.prior_precisions, cancel);
            EstimatedLaw::tempered(&target, guide, random)
        } else {
            EstimatedLaw::variational(guide, random)
        }
    }

    /// ρ̄ as n grows: the average sample's fit, widened by nα²·VJV, which is how far the mean
    /// varies between samples. V is the inverse Hessian and J the Fisher information.
    fn large_sample_average(&self, n: u64, cancel: &Cancel) -> Option<Gaussian> {
        let sample = self.population.expected(n as f64 * self.alpha);
        let fit = self.guide(&sample, cancel);
        let root = sample
            .target(&self.prior_precisions, cancel)
            .hessian_root(&fit.law);
        let inverse = Gaussian::new(fit.law.mean.clone(), root)
            .summary()
            .covariance;
        let scatter = n as f64 * self.alpha.powi(2) * (&inverse * &self.fisher * &inverse);
        let Summary {
            mean, covariance, ..
        } = fit.law.summary();
        Gaussian::with_covariance(mean, (covariance + scatter).as_ref())
    }
}

impl<'a> PosteriorSampler<'a> {
    pub fn new(model: &'a Logistic, sampling: Sampling) -> Self {
        let (n, cancel, mut streams) = (sampling.n, sampling.cancel.clone(), sampling.pilot());
        // Any π′ gives a valid bracket, so the pilot spares the tempered posterior's sampler.
        let replicate = |_| {
            let guide = model.guide(&model.draw(n, &mut streams.data), &cancel);
            EstimatedLaw::variational(guide, &mut streams.posterior)
        };
        let wanted = (0..PILOT_REPLICATES).take_while(|_| !cancel.is_raised());
        let pilot: Vec<EstimatedLaw> = wanted.map(replicate).collect();
        let bracket = match cancel.is_raised() {
            true => Bracket::around(model.prior()),
            false => Bracket::new(
                model.prior(),
                model.large_sample_average(n, &cancel),
                &pilot,
            ),
        };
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
        let losses = [SqError, Kl, Renyi, Hellinger2, Llr];
        [
            losses,
            [UnconvergedShare, MiLower, MiUpper, KlPrior, FreeEnergy],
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
            let losses = population.losses(fit.draws.as_ref(), model.order);
            let target = sample.target(&model.prior_precisions, &self.cancel);
            let true_loss = target.losses(population.truth.transpose().as_mat())[0];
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
            let mut converged = fit.converged;
            if batch.wants(Quantity::FreeEnergy) {
                let log_evidence = fit.log_evidence.unwrap_or_else(|| {
                    let guide = optimise(&target, Family::FullRank);
                    let posterior =
                        inference::sample(&target, &guide, EstimatedLaw::WEIGHTED_DRAWS, random);
                    converged &= posterior.converged;
                    posterior.log_evidence
                });
                batch.record(replicate, Quantity::FreeEnergy, -log_evidence - true_loss);
            }
            batch.record(replicate, Quantity::UnconvergedShare, f64::from(!converged));
        }
    }
}
