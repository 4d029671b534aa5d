//! Which algorithm serves which posterior.

use super::density::LogDensity;
use super::gaussian::Gaussian;
use super::optimum::{Family, Optimum};
use super::weighted::Weighted;
use super::{cubature, importance, natural_gradient, newton, smc};
use crate::numerics::random::Generator;

/// Importance sampling is trusted if this share of its draws is effective, or this number.
const TRUSTED_SHARE: f64 = 0.7;
const TRUSTED_COUNT: f64 = 8_000.0;
/// The variance of log-weights that just leaves the trusted share of draws effective.
const VARIANCE_FOR_ALL_DRAWS: f64 = 0.36;

/// The best law of `family`, near the mode that is reached from the target's start.
pub fn optimise(target: &dyn LogDensity, family: Family) -> Optimum {
    match (target.row_wise(), family) {
        (Some(rows), _) => natural_gradient::optimise(rows, family),
        (None, Family::Mode) => newton::mode_from(target, &target.start()),
        (None, _) => cubature::variational_from(
            target,
            family,
            &newton::mode_from(target, &target.start()).law,
        ),
    }
}

/// Importance sampling around the Gaussian `guide`, or SMC where its weights are uneven.
pub fn sample(
    target: &dyn LogDensity,
    guide: &Optimum,
    count: usize,
    random: &mut Generator,
) -> Weighted {
    sample_nearly_gaussian(target, guide, count, f64::INFINITY, random)
}

/// The same, for a posterior whose log-ratio to its guide has at most about this `variance`. The
/// weights' error goes as their variance ÷ their number, so one nearer its guide gets fewer draws.
pub fn sample_nearly_gaussian(
    target: &dyn LogDensity,
    guide: &Optimum,
    count: usize,
    variance: f64,
    random: &mut Generator,
) -> Weighted {
    let share = (variance / VARIANCE_FOR_ALL_DRAWS).clamp(1e-4, 1.0);
    // Whole eighths keep antithetic pairs together.
    let draws = (count * (8.0 * share).ceil() as usize).div_ceil(8);
    let weighted = importance::sample_with_tails(target, guide, draws, share, random);
    if weighted.effective_size() >= (TRUSTED_SHARE * draws as f64).min(TRUSTED_COUNT) {
        weighted
    } else {
        smc::sample(target, &guide.law, count, random)
    }
}

/// For many posteriors in a row, each from its Laplace approximation. Before it turns to SMC, it
/// tries more draws around the first ones' moments. It returns the Gaussian that it used.
pub fn sample_cheaply(
    target: &dyn LogDensity,
    mut guide: Optimum,
    count: usize,
    random: &mut Generator,
) -> (Gaussian, Weighted) {
    for draws in [count, 4 * count, 16 * count] {
        let weighted = importance::sample(target, &guide, draws, random);
        if weighted.effective_size() >= TRUSTED_SHARE * (count * draws).isqrt() as f64 {
            return (guide.law, weighted);
        }
        let matched = Gaussian::matching(weighted.draws.as_ref(), &weighted.weights);
        guide.law = matched
            .filter(|_| weighted.effective_size() > 3.0 * target.dimension() as f64)
            .unwrap_or(guide.law);
    }
    let weighted = smc::sample(target, &guide.law, count, random);
    (guide.law, weighted)
}
