//! Waste-free sequential Monte Carlo (Dau and Chopin, 2022), which needs no mode and no curvature.
//!
//! The stage at β is ∝ q¹⁻ᵝ·(exp(−h)·π)ᵝ, for an initial law q: as a rule the prior. Each stage
//! resamples a few chains from the last one's particles, and keeps every state that they visit.
//! The stages' mean weights multiply to the normalising constant.
//!
//! The first particles are split into families. Their descendants are nearly independent runs, so
//! the families' final shares give the errors (Chan and Lai, 2013), and the bias of order 1/particles.

mod moves;
mod particles;
mod proposal;

use super::density::{InitialLaw, LogDensity};
use super::weighted::{Method, Weighted, effective_size, family_shares, normalised, systematic};
use crate::numerics::moments::Moments;
use crate::numerics::random::Generator;
use moves::Mover;
pub use particles::Particles;
use proposal::Proposal;

/// The share of particles that stays effective over one stage.
const KEPT_SHARE: f64 = 0.5;
const MOST_STAGES: usize = 300;
/// A stage's chains make at least this many sweeps, and go on until their correlation with where
/// they began is below `FORGOTTEN`.
const SWEEPS: usize = 4;
const FORGOTTEN: f64 = 0.3;
/// Chains in different modes never forget, so they stop here. A log-concave law has only one.
const MOST_SWEEPS: usize = 8;
const MOST_LOG_CONCAVE_SWEEPS: usize = 60;
/// Chains on a whitened target forget sooner. But they forget where they began before they have
/// spread into the tails, so the last stage's first sweeps are dropped.
const WHITENED_SWEEPS: usize = 2;
const WHITENED_WARM_UP: usize = 6;
/// With fewer chains or more coordinates, a mixture fitted to the particles is too rough to propose from.
const LEAST_PROPOSING_CHAINS: usize = 256;
const MOST_PROPOSED_COORDINATES: usize = 10;
/// While this share of independent proposals is accepted, they replace three sweeps in four. Below a
/// tenth of it they are given up.
const GOOD_ACCEPTANCE: f64 = 0.3;
/// A chain of the last stage gives at most this many draws.
const MOST_DRAWS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub chains: usize,
    /// Draws from the initial law, for each chain.
    pub first_draws: usize,
    /// The most steps of a Hamiltonian trajectory.
    pub leapfrogs: usize,
    /// Wanted of the last stage.
    pub draws: usize,
    /// Then there is one mode, so the chains can be run until they have forgotten where they began.
    pub is_log_concave: bool,
    /// Whether the target is near a Gaussian of unit covariance. Then trajectories need no metric,
    /// and their steps are angles. In few dimensions the usual ones take long steps too, and mix better.
    pub is_whitened: bool,
}

/// The last stage.
pub struct Population {
    pub particles: Particles,
    /// They add up to 1.
    pub weights: Vec<f64>,
    /// The logarithm of an unbiased estimate of π(exp(−h)).
    pub log_evidence: f64,
    /// Whether the data rule out nearly all of the initial draws.
    pub is_starved: bool,
    families: usize,
    stages: usize,
    /// Whether it reached β = 1, with chains that moved.
    is_complete: bool,
}

pub fn sample(
    target: &dyn LogDensity,
    initial: &dyn InitialLaw,
    size: Size,
    random: &mut Generator,
) -> Population {
    let families = (size.chains / 4).clamp(8, 32);
    let count = (size.chains * size.first_draws).next_multiple_of(families);
    let mut particles = Particles::new(target, initial, initial.draws(count, random));
    particles.families = (0..count).map(|s| s * families / count).collect();
    let is_starved = particles
        .excesses()
        .iter()
        .filter(|excess| excess.is_finite())
        .count()
        < size.chains;
    let mut mover = Mover::new(target, initial, size);
    let (mut log_evidence, mut stages, mut is_complete) = (target.log_constant(), 0, true);
    while mover.beta < 1.0 && !target.cancel().is_raised() {
        stages += 1;
        let left = 1.0 - mover.beta;
        let excesses = particles.excesses();
        let rise = if stages == MOST_STAGES {
            is_complete = false;
            left
        } else {
            // Tails that a guide lacks open only as β nears 1, where the weights cannot foresee them.
            let is_guided = initial.axes().is_some() && left > 0.2;
            let enough = if stages == 1 {
                SWEEPS * size.chains
            } else {
                usize::MAX
            };
            longest_rise(&excesses, if is_guided { 0.5 * left } else { left }, enough)
        };
        let (weights, log_total) = tilted(&excesses, rise);
        log_evidence += log_total - (weights.len() as f64).ln();
        if !log_evidence.is_finite() {
            break;
        }
        mover.beta = if rise == left { 1.0 } else { mover.beta + rise };
        let kept =
            (mover.beta == 1.0).then(|| size.draws.div_ceil(size.chains).clamp(SWEEPS, MOST_DRAWS));
        let has_moved;
        (particles, has_moved) = stage(&mut mover, (&particles, &weights), size, kept, random);
        is_complete &= has_moved || kept.is_none();
    }
    let count = particles.families.len();
    Population {
        particles,
        weights: vec![1.0 / count as f64; count],
        log_evidence,
        is_starved,
        families,
        stages,
        is_complete: is_complete && mover.beta == 1.0,
    }
}

fn tilted(excesses: &[f64], rise: f64) -> (Vec<f64>, f64) {
    normalised(excesses.iter().map(|excess| -rise * excess).collect())
}

/// The rise of β, up to `most`, that keeps the usual share of particles effective, or `enough`.
fn longest_rise(excesses: &[f64], most: f64, enough: usize) -> f64 {
    // Particles outside the posterior's support are lost at any rise.
    let inside = excesses.iter().filter(|excess| excess.is_finite()).count();
    let wanted = (KEPT_SHARE * inside as f64).min(enough as f64);
    let is_kept = |rise: f64| effective_size(&tilted(excesses, rise).0) >= wanted;
    if inside == 0 || is_kept(most) {
        return most;
    }
    let (mut low, mut high) = (0.25 * most, most);
    while !is_kept(low) && low > 1e-280 {
        (low, high) = (0.25 * low * (low / most), low);
    }
    while high > 1.1 * low {
        let middle = low.sqrt() * high.sqrt();
        *(if is_kept(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}

/// The states of some chains from the weighted particles: all of them, or the last `kept` of
/// each. Also whether the chains moved enough.
fn stage(
    mover: &mut Mover,
    (particles, weights): (&Particles, &[f64]),
    size: Size,
    kept: Option<usize>,
    random: &mut Generator,
) -> (Particles, bool) {
    let (count, is_log_concave) = (size.chains, size.is_log_concave);
    let donors = particles.chosen(&systematic(weights, SWEEPS * count, random));
    let began = particles.chosen(&systematic(weights, count, random));
    let mut chains = mover.start(began.clone(), &donors);
    let (least, warm_up) = match (kept, size.is_whitened) {
        (Some(kept), true) => (kept, WHITENED_WARM_UP),
        (Some(kept), false) => (kept, 0),
        (None, true) => (WHITENED_SWEEPS, 0),
        (None, false) => (SWEEPS, 0),
    };
    let most = if is_log_concave {
        least + MOST_LOG_CONCAVE_SWEEPS
    } else {
        MOST_SWEEPS
    };
    let may_propose = kept.is_some()
        && !is_log_concave
        && count >= LEAST_PROPOSING_CHAINS
        && donors.points.ncols() <= MOST_PROPOSED_COORDINATES;
    let mut proposal = may_propose
        .then(|| Proposal::new(&began, &donors))
        .flatten();
    let (mut states, mut has_forgotten) = (Vec::new(), false);
    // A log-concave law's states count only once the chains have forgotten.
    let mut counted = 0;
    while counted < least || (!has_forgotten && states.len() < most) {
        let accepted = (proposal.as_ref())
            .map_or(0.0, |law| mover.independence_move(&mut chains, law, random));
        proposal.take_if(|_| accepted < 0.1 * GOOD_ACCEPTANCE);
        if accepted < GOOD_ACCEPTANCE || states.len() % 4 == 0 {
            mover.sweep(&mut chains, &donors, random);
        }
        let now = &chains.particles;
        let memory = |j| correlation(began.points.col_as_slice(j), now.points.col_as_slice(j));
        let size = now.points.ncols();
        has_forgotten |= correlation(&began.excesses(), &now.excesses()) < FORGOTTEN
            && (!is_log_concave || (0..size).map(memory).sum::<f64>() < FORGOTTEN * size as f64);
        states.push(now.clone());
        let is_ready = has_forgotten && states.len() > warm_up;
        counted += usize::from(is_ready || !is_log_concave || states.len() + least > most);
        if mover.target.cancel().is_raised() {
            counted = states.len();
            break;
        }
    }
    let has_left = |&s: &usize| began.points.row(s) != chains.particles.points.row(s);
    let has_moved = if is_log_concave {
        has_forgotten
    } else {
        2 * (0..count).filter(has_left).count() > count
    };
    let first = states.len() - kept.unwrap_or(counted).min(counted);
    (Particles::chain_by_chain(&states[first..]), has_moved)
}

/// Pearson's correlation; 0 if either variable is constant.
fn correlation(x: &[f64], y: &[f64]) -> f64 {
    let moments = Moments::of_columns(&mut [x, y].concat(), x.len());
    let scale = (moments.covariance_of_means(0, 0) * moments.covariance_of_means(1, 1)).sqrt();
    if scale > 0.0 {
        moments.covariance_of_means(0, 1) / scale
    } else {
        0.0
    }
}

impl Population {
    /// The share of its mass on the particles that `is_held`.
    pub fn share(&self, is_held: &[bool]) -> f64 {
        let held = self.weights.iter().zip(is_held).filter(|pair| *pair.1);
        held.map(|pair| pair.0).sum()
    }

    /// The part of the posterior away from those particles, if there is any.
    pub fn without(mut self, is_held: &[bool]) -> Option<Self> {
        let left = Vec::from_iter((0..is_held.len()).filter(|&s| !is_held[s]));
        self.log_evidence += (left.len() as f64 / is_held.len() as f64).ln();
        self.weights = vec![1.0 / left.len() as f64; left.len()];
        self.particles = self.particles.chosen(&left);
        (!left.is_empty()).then_some(self)
    }

    /// A ratio of sums over G families is too low by about Σ sᵍ²(fᵍ − f)·G/(G − 1), for their shares
    /// sᵍ and means fᵍ, and a logarithm by half its variance. If it is the `whole` posterior, both
    /// are made good.
    pub fn into_weighted(mut self, target: &dyn LogDensity, is_whole: bool) -> Weighted {
        let count = self.families as f64;
        let shares = family_shares(&self.particles.families, &self.weights);
        let square: f64 = shares.iter().map(|share| share * share).sum();
        let variance = ((count * square - 1.0) / (count - 1.0)).max(0.0);
        if is_whole {
            for (weight, &family) in self.weights.iter_mut().zip(&self.particles.families) {
                *weight *= 1.0 + (shares[family] - square) * count / (count - 1.0);
            }
            self.log_evidence += 0.5 * variance;
        }
        let Particles {
            points,
            energies,
            families,
            ..
        } = self.particles;
        let method = Method::Sequential {
            stages: self.stages,
        };
        Weighted {
            families,
            log_evidence_error: variance.sqrt(),
            converged: self.is_complete,
            ..Weighted::of_draws(
                target,
                points,
                &energies,
                self.weights,
                self.log_evidence,
                method,
            )
        }
    }
}
