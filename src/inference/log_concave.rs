//! A log-concave posterior, whose Gaussian guide can miss no mode: by importance sampling around the
//! guide, and if that is not trusted, by sequential Monte Carlo from it.

use super::density::LogDensity;
use super::estimate::EstimatedLaw;
use super::natural_gradient::Guide;
use super::optimum::Optimum;
use super::posterior::PosteriorSample;
use super::row_wise::RowWise;
use super::sample::{LEAST_CHAINS, MANY_COORDINATES, MOST_WORK};
use super::smc::{self, Size};
use super::student::{Students, usual_freedom};
use super::weighted::Weighted;
use super::{importance, trust, whitened};
use crate::numerics::random::Generator;

/// The variance of log-weights that just leaves 70% of the draws effective.
const VARIANCE_FOR_ALL_DRAWS: f64 = 0.36;

pub fn sample_log_concave(
    target: &dyn LogDensity,
    guide: &Optimum,
    count: usize,
    random: &mut Generator,
) -> Weighted {
    let weighted = importance::sample(target, guide, count, random);
    if trust::trusts_weights(&weighted) {
        return weighted;
    }
    by_particles(target, guide, count, random)
}

/// One replicate of a regression, whose log-ratio to its guide has at most about this `variance`.
/// The weights' error goes as their variance ÷ their number, so one nearer its guide gets fewer draws.
pub fn sample_replicate(
    target: RowWise,
    guide: &Guide,
    variance: f64,
    random: &mut Generator,
) -> Weighted {
    let share = (variance / VARIANCE_FOR_ALL_DRAWS).clamp(1e-4, 1.0);
    // In many dimensions a loss averages over the coordinates, so fewer draws do.
    let is_wide = target.dimension() > MANY_COORDINATES;
    let usual = EstimatedLaw::WEIGHTED_DRAWS;
    let most = if is_wide { usual / 2 } else { usual };
    let count = ((share * most as f64).ceil() as usize).next_multiple_of(usual / 8);
    let weighted = importance::sample_with_tails(&target, &guide.optimum, count, share, random);
    if trust::trusts_weights(&weighted) {
        return weighted;
    }
    // More draws would be quicker than particles, but with such weights the squared error is 0.4% low.
    if !is_wide {
        return by_particles(&target, &guide.optimum, most, random);
    }
    let mut with_chains = |chains: usize| {
        let size = Size {
            first_draws: 8,
            is_whitened: true,
            ..size(chains, most)
        };
        whitened::sample(target, guide, size, random).into_weighted(&target, true)
    };
    // More chains cure families that disagree, but not chains that cannot move.
    let first = with_chains(LEAST_CHAINS);
    let has_mixed = first.converged;
    match judged(first) {
        found if found.converged || !has_mixed => found,
        _ => judged(with_chains(3 * LEAST_CHAINS)),
    }
}

fn by_particles(
    target: &dyn LogDensity,
    guide: &Optimum,
    count: usize,
    random: &mut Generator,
) -> Weighted {
    let initial = Students {
        laws: vec![guide.law.clone()],
        freedom: usual_freedom(target.dimension()),
    };
    let chains = (count / 4)
        .min(2 * MOST_WORK / target.rows().max(1))
        .max(2 * LEAST_CHAINS);
    let population = smc::sample(target, &initial, size(chains, count), random);
    judged(population.into_weighted(target, true))
}

fn size(chains: usize, draws: usize) -> Size {
    Size {
        chains,
        first_draws: 4,
        leapfrogs: 5,
        draws: draws.min(4 * chains),
        is_log_concave: true,
        is_whitened: false,
    }
}

fn judged(particles: Weighted) -> Weighted {
    let mut found = PosteriorSample::from(particles);
    found.parts[0].draws.converged = trust::trusts_particles(&found, false);
    found.parts.swap_remove(0).draws
}
