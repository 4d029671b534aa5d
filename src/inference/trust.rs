//! When a sampler's answer is believed. Every model and every command uses these rules.

use super::chains::ChainDiagnostics;
use super::density::{InitialLaw, LogDensity};
use super::gaussian::{Gaussian, squared_lengths};
use super::posterior::PosteriorSample;
use super::psis::smooth_tail;
use super::student::{Students, usual_freedom};
use super::weighted::Weighted;
use crate::numerics::random::Generator;
use faer::MatRef;

pub const TRUSTED_R_HAT: f64 = 1.01;
/// In the bulk and in the tails of Markov chains.
pub const TRUSTED_CHAIN_DRAWS: f64 = 400.0;
/// Of sequential Monte Carlo, in a fit that is reported alone.
pub const TRUSTED_PARTICLES: f64 = 100.0;
/// The standard error of its log evidence there, and in one replicate of many.
pub const TRUSTED_EVIDENCE_ERROR: f64 = 0.25;
const REPLICATE_EVIDENCE_ERROR: f64 = 0.55;
/// Weights that are all within this multiple of their mean have no tail to fit.
pub const EVEN_WEIGHTS: f64 = 10.0;
/// Below this Pareto shape, weights have a variance.
const FINITE_VARIANCE: f64 = 0.5;
/// A point whose weight would be this multiple of the mean is one that the draws do not stand for.
const UNSEEN_WEIGHT: f64 = 25.0;
/// The share of the mass and of the variance that such points may hold.
const UNSEEN_SHARE: f64 = 0.005;

/// Enough draws must be effective: 70% of up to 256, and a falling share of more, down to 30% or
/// 8,000. The weights must also have a variance.
pub fn trusts_weights(weighted: &Weighted) -> bool {
    let (weights, count) = (&weighted.weights, weighted.weights.len() as f64);
    let needed = (0.7 * count.min(16.0 * count.sqrt())).max(0.3 * count);
    let shape = || {
        smooth_tail(&mut Vec::from_iter(
            weights.iter().map(|weight| weight.ln()),
        ))
    };
    weighted.effective_size() >= needed.min(8_000.0)
        && (weights.iter().all(|weight| weight * count < EVEN_WEIGHTS) || shape() < FINITE_VARIANCE)
}

/// One trajectory in a thousand may diverge.
pub fn trusts_chains(diagnostics: ChainDiagnostics, divergences: usize, draws: usize) -> bool {
    diagnostics.r_hat <= TRUSTED_R_HAT
        && diagnostics.effective_draws() >= TRUSTED_CHAIN_DRAWS
        && 1_000 * divergences <= draws
}

/// The families of particles must agree: on the evidence, and in a fit that `is_alone` on each mean
/// and variance too. One replicate of many may be noisy, since that noise is in the standard error.
pub fn trusts_particles(sample: &PosteriorSample, is_alone: bool) -> bool {
    let error = sample.log_evidence_error();
    sample.converged
        && if is_alone {
            error <= TRUSTED_EVIDENCE_ERROR && sample.effective_draws() >= TRUSTED_PARTICLES
        } else {
            error <= REPLICATE_EVIDENCE_ERROR
        }
}

/// Even weights cannot tell of mass where no draw went. So `count` probes are drawn from the prior
/// and from the guides made four times as wide, and weighted in their turn.
pub fn passes_probes(
    target: &dyn LogDensity,
    sample: &PosteriorSample,
    count: usize,
    random: &mut Generator,
) -> bool {
    let laws = guides(sample)
        .map(|(_, guide)| guide.widened(16.0))
        .collect();
    let wide = Students { laws, freedom: 4.0 };
    let mut sources = [Some(&wide as &dyn InitialLaw), target.proper_prior()]
        .into_iter()
        .flatten();
    sources.all(|source| {
        let probes = source.draws(count / 2, random);
        let energies = target.energies(probes.as_ref());
        let logs =
            Vec::from_iter((0..count / 2).map(|s| target.log_constant() - energies.total(s)));
        let masses = (logs.iter().zip(source.energies(probes.as_ref())))
            .map(|(log, energy)| (log + energy - sample.log_evidence).exp() / (count / 2) as f64);
        stands_for(sample, probes.as_ref(), &logs, &Vec::from_iter(masses))
    })
}

/// Whether importance sampling around the modes has missed little of what these other points show.
/// `logs` has log(exp(−h)·π) at each, and `masses` the share of the posterior that each stands for.
pub fn stands_for(
    sample: &PosteriorSample,
    points: MatRef<f64>,
    logs: &[f64],
    masses: &[f64],
) -> bool {
    let size = points.ncols();
    let mut covered = vec![0.0; logs.len()];
    let mut nearest = vec![f64::INFINITY; logs.len()];
    for (share, guide) in guides(sample) {
        let proposal = Students {
            laws: vec![guide.clone()],
            freedom: usual_freedom(size),
        };
        let squares = squared_lengths(guide.standardised(points).as_ref());
        for (s, energy) in proposal.energies(points).into_iter().enumerate() {
            covered[s] += share * (sample.log_evidence - energy - logs[s]).exp();
            nearest[s] = nearest[s].min(squares[s]);
        }
    }
    let unseen = (0..logs.len()).filter(|&s| masses[s] > 0.0 && UNSEEN_WEIGHT * covered[s] < 1.0);
    let missed = unseen.map(|s| masses[s] * (nearest[s] / size as f64).max(1.0));
    missed.sum::<f64>() < UNSEEN_SHARE
}

/// Whether two samplers agree on each coordinate's mean and variance, within five standard errors.
pub fn agree(first: &PosteriorSample, second: &PosteriorSample) -> bool {
    let is_near = |values: [&[f64]; 2]| {
        let (one, other) = (
            first.mean_and_error(values[0]),
            second.mean_and_error(values[1]),
        );
        ((one.0 - other.0).abs() <= 5.0 * one.1.hypot(other.1), one.0)
    };
    first
        .columns()
        .iter()
        .zip(&second.columns())
        .all(|(one, other)| {
            let (are_means_near, mean) = is_near([one, other]);
            let squares =
                |values: &[f64]| Vec::from_iter(values.iter().map(|x| (x - mean).powi(2)));
            are_means_near && is_near([&squares(one), &squares(other)]).0
        })
}

fn guides(sample: &PosteriorSample) -> impl Iterator<Item = (f64, &Gaussian)> {
    (sample.parts.iter()).filter_map(|part| Some((part.share, part.guide.as_ref()?)))
}
