//! Brackets the mutual information, by comparing each posterior with a Gaussian π′ near ρ̄.
//!
//! From above: I ≤ E KL(ρ̂‖π′). From below (Nguyen, Wainwright and Jordan), for any T > 0:
//! I ≥ E log T(S, θ̂) + 1 − E T(S′, θ̂), where S′ is a fresh sample. Here T is the density ratio
//! of S's variational fit to π′, scaled and bounded. Both hold whatever the pilot chose, and no
//! replicate shares a sample with another, so their standard errors are the ordinary ones.

use super::estimate::EstimatedLaw;
use super::gaussian::{Gaussian, Summary};
use crate::numerics::moments::Moments;
use faer::{Col, Mat, MatRef};

/// The cap on T keeps its tail light, and the lower bound below 1 + log 64.
const LARGEST_RATIO: f64 = 64.0;
/// The floor on T limits the harm of draws that the variational fit finds very unlikely.
const SMALLEST_RATIO: f64 = 1e-3;

pub struct Bracket {
    pub reference: Gaussian,
    log_scale: f64,
}

impl Bracket {
    pub fn around(reference: Gaussian) -> Self {
        Self {
            reference,
            log_scale: 0.0,
        }
    }

    /// Chooses π′ among the prior, a large-sample approximation of ρ̄, and the moments of the
    /// `pilot` fits. The prior stays unless another is clearly better.
    pub fn new(prior: Gaussian, approximation: Option<Gaussian>, pilot: &[EstimatedLaw]) -> Self {
        let summaries: Vec<&Summary> = pilot.iter().map(|fit| &fit.summary).collect();
        let (early, late) = summaries.split_at(summaries.len() / 2);
        // The mean gain on the prior, less three standard errors. Each half is judged by a law
        // that has not seen it.
        let sure_gain = |for_early: &Gaussian, for_late: &Gaussian| {
            let pairs = early
                .iter()
                .map(|s| (s, for_early))
                .chain(late.iter().map(|s| (s, for_late)));
            let mut gains: Vec<f64> = pairs
                .map(|(s, law)| s.cross_entropy(&prior) - s.cross_entropy(law))
                .collect();
            let moments = Moments::of_columns(&mut gains, summaries.len());
            let mean = moments.mean(0);
            (mean > 3.0 * moments.covariance_of_means(0, 0).sqrt()).then_some(mean)
        };
        let approximation = approximation.and_then(|law| Some((sure_gain(&law, &law)?, law)));
        let matched = || {
            Some((
                sure_gain(&pooled(late)?, &pooled(early)?)?,
                pooled(&summaries)?,
            ))
        };
        let best = approximation
            .into_iter()
            .chain(matched())
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let mut bracket = Self::around(best.map_or(prior, |(_, law)| law));
        // The lower bound is best when T averages 1 over unrelated pairs.
        let unrelated = (0..pilot.len()).flat_map(|i| (1..=4).map(move |k| (i, i + k)));
        let ratio = |(i, j): (usize, usize)| {
            bracket.mean_ratio(&pilot[j % pilot.len()].guide, pilot[i].draws.as_ref())
        };
        bracket.log_scale = mean(unrelated.map(ratio).collect()).max(1.0).ln();
        bracket
    }

    pub fn upper(&self, fit: &EstimatedLaw) -> f64 {
        fit.summary.divergence_from(&self.reference)
    }

    /// `other` is the variational fit of an independent sample.
    pub fn lower(&self, fit: &EstimatedLaw, other: &Gaussian) -> f64 {
        let draws = fit.draws.as_ref();
        mean(self.log_ratios(&fit.guide, draws)) + 1.0 - self.mean_ratio(other, draws)
    }

    fn mean_ratio(&self, law: &Gaussian, draws: MatRef<f64>) -> f64 {
        mean(
            self.log_ratios(law, draws)
                .into_iter()
                .map(f64::exp)
                .collect(),
        )
    }

    /// log T at each draw.
    fn log_ratios(&self, law: &Gaussian, draws: MatRef<f64>) -> Vec<f64> {
        let pairs = law
            .log_densities(draws)
            .into_iter()
            .zip(self.reference.log_densities(draws));
        let (low, high) = (SMALLEST_RATIO.ln(), LARGEST_RATIO.ln());
        pairs
            .map(|(own, usual)| (own - usual - self.log_scale).clamp(low, high))
            .collect()
    }
}

fn mean(values: Vec<f64>) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The Gaussian with the moments of an equal mixture of these laws.
fn pooled(laws: &[&Summary]) -> Option<Gaussian> {
    let (share, size) = (1.0 / laws.len() as f64, laws[0].mean.nrows());
    let mean = laws
        .iter()
        .fold(Col::zeros(size), |sum, law| sum + share * &law.mean);
    let covariance = laws.iter().fold(Mat::zeros(size, size), |sum, law| {
        let shift = &law.mean - &mean;
        sum + share * (&law.covariance + &shift * shift.transpose())
    });
    Gaussian::with_covariance(mean, covariance.as_ref())
}
