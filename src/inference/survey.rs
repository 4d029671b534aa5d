//! One posterior, sampled with care: every mode that was found, by the fastest method that passes
//! its own diagnostics.

use super::chains::ChainDiagnostics;
use super::density::LogDensity;
use super::gaussian::Gaussian;
use super::mixture::ModeShare;
use super::modes::{Modes, log_mass};
use super::optimum::{Family, Optimum};
use super::psis::smooth_tail;
use super::weighted::{Method, Weighted, normalised, paired_error};
use super::{cubature, importance, nuts, smc};
use crate::numerics::moments::dot;
use crate::numerics::random::Streams;
use faer::{Col, Mat};
use rayon::prelude::*;

pub const CHAINS: usize = 4;
/// NUTS makes a fifth of `--draws`, since each of its draws costs many evaluations.
const CHAIN_ECONOMY: usize = 5;
/// A mode is left out if its Laplace mass is this many nats below the greatest.
const NEGLIGIBLE: f64 = 14.0;
/// Importance sampling is trusted if this share of its draws is effective, and its weights'
/// variance is finite by this Pareto shape, or no weight is over this multiple of their mean.
const TRUSTED_SHARE: f64 = 0.3;
const TRUSTED_SHAPE: f64 = 0.5;
const EVEN_WEIGHTS: f64 = 10.0;
/// The fewest draws for a mode.
const LEAST_DRAWS: usize = 100;

pub struct PosteriorSample {
    /// One in each row.
    pub draws: Mat<f64>,
    /// They add up to 1.
    pub weights: Vec<f64>,
    pub method: SamplingMethod,
}

pub enum SamplingMethod {
    /// The draws of each mode follow those of the one before.
    Basins { parts: Vec<Part>, log_evidence: f64 },
    Chains {
        mixing: ChainDiagnostics,
        divergences: usize,
    },
}

/// What the sampling of one mode found.
pub struct Part {
    draws: std::ops::Range<usize>,
    /// Their mean.
    pub centre: Col<f64>,
    /// Of the posterior's mass, and its relative standard error.
    pub share: f64,
    pub error: f64,
    pub method: Method,
    pub converged: bool,
}

impl PosteriorSample {
    /// About `count` draws. `modes` must hold the end of at least one search.
    pub fn new(target: &dyn LogDensity, modes: &Modes, count: usize, seed: u64) -> Self {
        let greatest = modes.found.iter().map(log_mass).fold(f64::MIN, f64::max);
        let main = Vec::from_iter(
            modes
                .found
                .iter()
                .filter(|mode| log_mass(mode) > greatest - NEGLIGIBLE)
                .cloned(),
        );
        let random = &mut Streams::new(seed, 0, 0).posterior;
        if main.len() > 1 {
            // No chain would cross between them, but their integrals give their weights.
            let count = (count / main.len()).max(LEAST_DRAWS).next_multiple_of(2);
            let laws = Vec::from_iter(main.iter().map(|mode| mode.law.clone()));
            let sample = |own: usize| {
                let basin = ModeShare {
                    target,
                    laws: &laws,
                    own,
                };
                let guide = best_gaussian(&basin, &main[own]);
                let weighted = importance::sample(&basin, &guide, count, random);
                if is_trusted(&weighted) {
                    weighted
                } else {
                    smc::sample(&basin, &guide.law, count, random)
                }
            };
            return Self::joined((0..main.len()).map(sample).collect());
        }
        let Some(mode) = main.first() else {
            let start = target.start();
            let fitted = cubature::variational_from(target, Family::FullRank, &start);
            return Self::by_chains(
                target,
                if fitted.converged {
                    &fitted.law
                } else {
                    &start
                },
                count,
                seed,
            );
        };
        let guide = best_gaussian(target, mode);
        // A search that went deeper than the mode has met a funnel, which weights cannot see.
        let weighted = modes
            .beyond(0.0)
            .is_none()
            .then(|| importance::sample(target, &guide, count, random));
        match weighted.filter(is_trusted) {
            Some(weighted) => Self::joined(vec![weighted]),
            None => Self::by_chains(target, &guide.law, count, seed),
        }
    }

    fn joined(samples: Vec<Weighted>) -> Self {
        let (shares, log_evidence) =
            normalised(samples.iter().map(|sample| sample.log_evidence).collect());
        let count = samples.iter().map(|sample| sample.weights.len()).sum();
        let (mut draws, mut weights, mut parts) = (
            Mat::zeros(count, samples[0].draws.ncols()),
            Vec::new(),
            Vec::new(),
        );
        for (sample, share) in samples.into_iter().zip(shares) {
            let first = weights.len();
            draws
                .subrows_mut(first, sample.weights.len())
                .copy_from(&sample.draws);
            weights.extend(sample.weights.iter().map(|weight| share * weight));
            let Weighted {
                log_evidence_error: error,
                method,
                converged,
                summary,
                ..
            } = sample;
            parts.push(Part {
                draws: first..weights.len(),
                centre: summary.mean,
                share,
                error,
                method,
                converged,
            });
        }
        Self {
            draws,
            weights,
            method: SamplingMethod::Basins {
                parts,
                log_evidence,
            },
        }
    }

    fn by_chains(target: &dyn LogDensity, guess: &Gaussian, count: usize, seed: u64) -> Self {
        let length = (count / (CHAIN_ECONOMY * CHAINS))
            .max(LEAST_DRAWS)
            .next_multiple_of(2);
        let run = |index: usize| {
            let random = &mut Streams::new(seed, 0, 1 + index as u64).posterior;
            let scattered = guess.draws(LEAST_DRAWS, random);
            let energies = target.energies(scattered.as_ref());
            let inside = (0..LEAST_DRAWS).find(|&s| energies.total(s).is_finite());
            let start: Col<f64> = inside.map_or(guess.mean.clone(), |s| {
                scattered.row(s).transpose().to_owned()
            });
            nuts::chain(target, guess, start, length, random)
        };
        let chains: Vec<nuts::Chain> = (0..CHAINS).into_par_iter().map(run).collect();
        let draws = Mat::from_fn(CHAINS * length, target.dimension(), |s, j| {
            chains[s / length].draws[(s % length, j)]
        });
        let mixings =
            (0..draws.ncols()).map(|j| ChainDiagnostics::of(draws.col_as_slice(j), CHAINS));
        let method = SamplingMethod::Chains {
            mixing: mixings
                .reduce(ChainDiagnostics::worse)
                .expect("θ has a coordinate"),
            divergences: chains.iter().map(|chain| chain.divergences).sum(),
        };
        Self {
            weights: vec![1.0 / draws.nrows() as f64; draws.nrows()],
            draws,
            method,
        }
    }

    /// The Monte Carlo standard error of the mean of `values`, one for each draw.
    pub fn mean_error(&self, values: &[f64]) -> f64 {
        let mean = dot(values, &self.weights);
        let deviations = Vec::from_iter(values.iter().map(|x| x - mean));
        let SamplingMethod::Basins { parts, .. } = &self.method else {
            let variance = dot(&deviations, &deviations) / values.len() as f64;
            return (variance / super::chains::effective_draws(values, CHAINS)).sqrt();
        };
        let variance = |part: &Part| {
            let (own, weights) = (
                &deviations[part.draws.clone()],
                &self.weights[part.draws.clone()],
            );
            let shift = dot(own, weights) / part.share.max(f64::MIN_POSITIVE);
            paired_error(own.len(), |s| weights[s] * (own[s] - shift)).powi(2)
                + (part.share * part.error * shift).powi(2)
        };
        parts.iter().map(variance).sum::<f64>().sqrt()
    }
}

/// The best Gaussian near a mode, or failing that its Laplace approximation.
pub fn best_gaussian(target: &dyn LogDensity, mode: &Optimum) -> Optimum {
    let fitted = cubature::variational_from(target, Family::FullRank, &mode.law);
    if fitted.converged && fitted.objective.is_finite() {
        fitted
    } else {
        mode.clone()
    }
}

fn is_trusted(weighted: &Weighted) -> bool {
    let (weights, count) = (&weighted.weights, weighted.weights.len() as f64);
    let shape = || {
        smooth_tail(&mut Vec::from_iter(
            weights.iter().map(|weight| weight.ln()),
        ))
    };
    weighted.effective_size() >= TRUSTED_SHARE * count
        && (weights.iter().all(|weight| weight * count < EVEN_WEIGHTS) || shape() < TRUSTED_SHAPE)
}
