//! What a simulation keeps of an estimator's law for one sample.

use super::choice::sample;
use super::density::LogDensity;
use super::gaussian::{Gaussian, Summary};
use super::optimum::Optimum;
use crate::numerics::random::Generator;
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
        }
    }

    /// The posterior itself, sampled around `guide`.
    pub fn tempered(target: &dyn LogDensity, guide: Optimum, random: &mut Generator) -> Self {
        let posterior = sample(target, &guide, Self::WEIGHTED_DRAWS, random);
        Self {
            draws: posterior.resampled(Self::DRAWS, random),
            summary: posterior.summary,
            guide: guide.law,
            loss: posterior.loss,
            log_evidence: Some(posterior.log_evidence),
            converged: posterior.converged,
        }
    }
}
