//! How the posteriors of one sample size are sampled, as pilot datasets show.
//!
//! A sampler that is kept only when it happens to pass its checks is biased, since it passes when it
//! has not met the tail. So the route and the particles are set beforehand, such that failing is rare.

use super::quadrature::Pilots;
use crate::contract::Sampling;
use crate::inference::{
    Budget, EstimatedLaw, Optimum, PosteriorSample, Route, around_modes, resample, sample,
};
use crate::language::{Observations, matrix_of};
use crate::numerics::random::Generator;
use faer::Mat;
use rand::SeedableRng;
use rayon::prelude::*;

/// Probes × n for each pilot. The mass that strays from the modes vanishes as n grows.
const PROBED_ROWS: u64 = 40_000;
/// The pilots on which particles confirm several modes, and those that set the particles' number.
const CONFIRMING: usize = 3;
const TUNING: usize = 6;
/// With this share of its draws effective, a pilot was in no danger of failing.
const SAFELY_EFFECTIVE: f64 = 0.76;
/// The variance of the log evidence that the particles' number aims at.
const WANTED_VARIANCE: f64 = 0.08;
const MOST_EFFORT: f64 = 8.0;
/// The particles' bias goes as 1 ÷ their number, so past this many replicates they grow like the root.
const USUAL_REPLICATES: f64 = 2_500.0;
const KEPT_DRAWS: usize = 128;

pub struct Plan {
    pub budget: Budget<'static>,
    /// Whether each dataset's own modes are to be searched for.
    pub needs_modes: bool,
    /// The pilots' draws, one in each row, if they took particles.
    pub draws: Option<Mat<f64>>,
}

impl Plan {
    /// For the odd dataset that fails on a lattice.
    pub fn untried(sampling: Sampling) -> Self {
        let effort = (sampling.replicates as f64 / USUAL_REPLICATES)
            .sqrt()
            .clamp(1.0, MOST_EFFORT);
        Self {
            budget: Budget {
                route: Route::Particles,
                effort,
                ..Budget::of_replicate(EstimatedLaw::WEIGHTED_DRAWS)
            },
            needs_modes: true,
            draws: None,
        }
    }

    /// The average dataset has `modes`, from which `climb` finds those of another.
    pub fn new(
        pilots: &Pilots,
        sampling: Sampling,
        modes: usize,
        climb: &(dyn Fn(&Observations) -> Vec<Optimum> + Sync),
    ) -> Self {
        let mut plan = Self::untried(sampling);
        let problem = pilots.problem;
        let target = |index: usize| {
            problem
                .instance()
                .posterior(&pilots.datasets[index], problem.alpha, &pilots.cancel)
        };
        let random = &mut sampling.pilot().posterior;
        let mut is_marginal = false;
        let fails = |&index: &usize| {
            let budget = Budget {
                probes: (PROBED_ROWS / pilots.n).clamp(16, 1_024) as usize,
                confirms_modes: modes > 1 && index < CONFIRMING,
                ..plan.budget
            };
            let found = around_modes(
                &target(index),
                &climb(&pilots.datasets[index]),
                budget,
                random,
            );
            is_marginal |= found.as_ref().is_none_or(|found| {
                found.parts.iter().any(|part| {
                    let (draws, count) = (&part.draws, budget.draws);
                    draws.weights.len() > count
                        || draws.effective_size() < SAFELY_EFFECTIVE * count as f64
                })
            });
            found.is_none()
        };
        // One failure is borne only with a single mode: of several, it may mean that some are unknown.
        let borne = usize::from(modes == 1 && pilots.datasets.len() > TUNING);
        if (0..pilots.datasets.len())
            .filter(fails)
            .nth(borne)
            .is_none()
        {
            (plan.budget.route, plan.budget.draws_afresh) = (Route::Modes, is_marginal);
            return plan;
        }
        let streams = Vec::from_iter(
            (0..pilots.datasets.len().min(TUNING)).map(|_| Generator::from_rng(random)),
        );
        let budget = Budget {
            effort: 1.0,
            retries: 0,
            ..plan.budget
        };
        let fit = |(index, mut random)| {
            sample(
                &target(index),
                &climb(&pilots.datasets[index]),
                budget,
                &mut random,
            )
        };
        let fits: Vec<PosteriorSample> = streams.into_par_iter().enumerate().map(fit).collect();
        let variances = fits
            .iter()
            .map(|fit| fit.log_evidence_error().powi(2).min(0.9));
        // The families' shares show a variance v as v/(1 + v).
        let variance = variances.map(|seen| seen / (1.0 - seen)).sum::<f64>() / fits.len() as f64;
        plan.budget.effort *= (variance / WANTED_VARIANCE).clamp(1.0, MOST_EFFORT);
        plan.needs_modes =
            problem.instance().support_moves || fits.iter().any(PosteriorSample::uses_modes);
        let draws = |fit: &PosteriorSample| {
            resample(
                matrix_of(&fit.columns()).as_ref(),
                &fit.weights(),
                KEPT_DRAWS,
                random,
            )
        };
        let draws = Vec::from_iter(fits.iter().map(draws));
        plan.draws = Some(Mat::from_fn(
            draws.len() * KEPT_DRAWS,
            problem.dimension(),
            |s, j| draws[s / KEPT_DRAWS][(s % KEPT_DRAWS, j)],
        ));
        plan
    }
}
