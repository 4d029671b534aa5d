//! What a simulation keeps of an estimator's law for one sample.

use super::density::LogDensity;
use super::gaussian::{Gaussian, Summary};
use super::optimum::Optimum;
use super::weighted::{Weighted, resample};
use crate::numerics::random::Generator;
use crate::numerics::special::{normal_cdf, normal_density};
use faer::Mat;

pub struct EstimatedLaw {
    pub summary: Summary,
    /// The law itself if it is variational, and otherwise a Gaussian approximation.
    pub guide: Gaussian,
    pub draws: Mat<f64>,
    /// ρ̂(h), where h is minus the tempered log-likelihood.
    pub loss: f64,
    /// log π(exp(−h)), if it was computed.
    pub log_evidence: Option<f64>,
    pub converged: bool,
    /// None if the law is its guide.
    pub weighted: Option<Weighted>,
}

impl EstimatedLaw {
    /// Weighted draws behind each tempered posterior.
    pub const WEIGHTED_DRAWS: usize = 256;
    /// Draws over which each replicate averages its divergences.
    const DRAWS: usize = 32;

    pub fn variational(guide: Optimum, random: &mut Generator) -> Self {
        Self {
            summary: guide.law.summary(),
            draws: guide.law.draws(Self::DRAWS, random),
            guide: guide.law,
            loss: guide.loss,
            log_evidence: None,
            converged: guide.converged,
            weighted: None,
        }
    }

    pub fn sampled(posterior: Weighted, guide: Optimum, random: &mut Generator) -> Self {
        Self {
            draws: posterior.resampled(Self::DRAWS, random),
            summary: posterior.summary.clone(),
            guide: guide.law,
            loss: posterior.loss,
            log_evidence: Some(posterior.log_evidence),
            converged: posterior.converged,
            weighted: Some(posterior),
        }
    }

    /// The point mass at its mean.
    pub fn into_mean(mut self, target: &dyn LogDensity) -> Self {
        self.summary.covariance.fill(0.0);
        self.draws = self.summary.mean.transpose().as_mat().to_owned();
        self.loss = target.energies(self.draws.as_ref()).losses[0];
        self
    }

    /// Up to `count` of its draws, evenly spaced from a random start.
    pub fn some_draws(&self, count: usize, random: &mut Generator) -> Mat<f64> {
        let all = self.draws.nrows();
        resample(
            self.draws.as_ref(),
            &vec![1.0 / all as f64; all],
            count.min(all),
            random,
        )
    }

    /// Whether the central 95% interval of the first coordinate holds `truth`.
    pub fn covers(&self, truth: f64) -> bool {
        let of_guide = || normal_cdf((truth - self.guide.mean[0]) / self.guide.sd(0));
        let below = self.weighted.as_ref().map_or_else(of_guide, |weighted| {
            weighted.first_below(truth, Some(&self.guide))
        });
        (0.025..=0.975).contains(&below)
    }

    pub fn first_density(&self, at: f64) -> f64 {
        let of_guide = || normal_density(at, self.guide.mean[0], self.guide.sd(0).powi(2));
        self.weighted
            .as_ref()
            .map_or_else(of_guide, |weighted| weighted.first_density(at))
    }
}
