//! Which sampler serves which posterior: the quickest whose answer passes the checks of `trust`.
//!
//! 1. Importance sampling around each mode.
//! 2. For a fit with one mode and more than a few coordinates, the no-U-turn sampler.
//! 3. Sequential Monte Carlo from the prior, with more particles until its families agree.

use super::cubature::best_gaussian;
use super::density::{InitialLaw, LogDensity};
use super::gaussian::Gaussian;
use super::interpolant::Interpolant;
use super::mixture::ModeShare;
use super::modes::{log_mass, rough_axes};
use super::optimum::Optimum;
use super::posterior::{Part, PosteriorSample, SLIGHT_SHARE};
use super::region::Region;
use super::smc::{self, Population, Size};
use super::student::Students;
use super::weighted::{Method, normalised};
use super::{importance, nuts, trust};
use crate::numerics::random::Generator;

/// A mode is left out if its Laplace mass is this many nats below the greatest.
pub const NEGLIGIBLE: f64 = 25.0;
/// The fewest draws for a mode. Uneven weights are drawn again four times as many, up to the most.
const LEAST_DRAWS: usize = 100;
const MOST_REPEATED_DRAWS: usize = 4096;
/// Up to this many coordinates, particles are quicker than the no-U-turn sampler.
const FEW_COORDINATES: usize = 4;
/// Past this many, too few particles would agree to check another sampler, or to replace it.
pub const MANY_COORDINATES: usize = 40;
pub const LEAST_CHAINS: usize = 32;
/// Chains × rows is kept below this, down to the least number of chains.
pub const MOST_WORK: usize = 2_000_000;

/// Where a posterior's sampling begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// Around the modes, and by particles if that fails.
    Modes,
    /// By particles, with the neighbourhood of a mode weighed apart where that is better.
    Particles,
}

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub route: Route,
    pub draws: usize,
    /// The points that look for what importance sampling missed.
    pub probes: usize,
    /// Multiplies the particles.
    pub effort: f64,
    /// How often particles that disagree are replaced by more.
    pub retries: usize,
    /// Whether particles must confirm that several modes hold all of the mass.
    pub confirms_modes: bool,
    /// Whether draws that pass their checks are replaced by fresh ones. Where failing is common,
    /// those that pass are a biased choice.
    pub draws_afresh: bool,
    /// Whether this posterior is reported alone, and not as one replicate of many.
    pub is_alone: bool,
    /// Hears what is being done.
    pub progress: &'a (dyn Fn(&'static str) + Sync),
}

impl<'a> Budget<'a> {
    pub fn of_replicate(draws: usize) -> Self {
        Self {
            route: Route::Modes,
            draws,
            probes: 16,
            effort: 1.0,
            retries: 2,
            confirms_modes: false,
            draws_afresh: false,
            is_alone: false,
            progress: &|_| {},
        }
    }

    pub fn of_fit(draws: usize, progress: &'a (dyn Fn(&'static str) + Sync)) -> Self {
        Self {
            probes: (draws / 8).clamp(512, 8_192),
            effort: (draws as f64 / 1_024.0).max(4.0),
            confirms_modes: true,
            is_alone: true,
            progress,
            ..Self::of_replicate(draws)
        }
    }

    fn probes_of(&self, target: &dyn LogDensity) -> usize {
        self.probes
            .min((2 * MOST_WORK / target.rows().max(1)).max(256))
    }

    fn size(&self, target: &dyn LogDensity, attempt: usize) -> Size {
        let least = LEAST_CHAINS.max(4 * target.dimension());
        let most = (MOST_WORK / target.rows().max(1)).max(least);
        Size {
            chains: ((self.effort * LEAST_CHAINS as f64) as usize).clamp(least, most)
                * 3_usize.pow(attempt as u32),
            first_draws: if target.rows() < 50 { 128 } else { 48 },
            leapfrogs: 4 << attempt,
            draws: self.draws,
            is_log_concave: target.row_wise().is_some(),
            is_whitened: false,
        }
    }
}

/// Any posterior. `modes` are the ends of searches, the lowest first, and may be none.
pub fn sample(
    target: &dyn LogDensity,
    modes: &[Optimum],
    budget: Budget,
    random: &mut Generator,
) -> PosteriorSample {
    if budget.route == Route::Modes
        && let Some(found) = around_modes(target, modes, budget, random)
    {
        return found;
    }
    let size = target.dimension();
    let has_prior = target.proper_prior().is_some();
    let suits_chains =
        !target.has_edges() && (main_modes(modes).len() <= 1 || size > MANY_COORDINATES);
    if !(budget.is_alone && suits_chains && (size > FEW_COORDINATES || !has_prior)) {
        return by_particles(target, modes, budget, random);
    }
    (budget.progress)("running Markov chains");
    let guess = chains_guess(target, modes);
    let chains = PosteriorSample::from(nuts::sample(target, &guess, budget.draws, random));
    if size > MANY_COORDINATES || !has_prior {
        return chains;
    }
    if chains.converged {
        (budget.progress)("checking the chains from the prior");
        let scouting = Budget {
            effort: 4.0,
            retries: 0,
            ..Budget::of_replicate(2_048)
        };
        let scouts = by_particles(target, &[], scouting, random);
        if !scouts.converged || trust::agree(&chains, &scouts) {
            return chains;
        }
    }
    let particles = by_particles(target, modes, budget, random);
    // Chains that passed their own checks have been contradicted, and must not be passed on as sound.
    if particles.converged || chains.converged {
        particles
    } else {
        chains
    }
}

/// The modes that may have mass, with their Laplace shares, the greatest first.
fn main_modes(ends: &[Optimum]) -> Vec<(&Optimum, f64)> {
    let mut modes = Vec::from_iter(
        ends.iter()
            .filter(|end| end.converged && log_mass(end).is_finite()),
    );
    modes.sort_by(|a, b| log_mass(b).total_cmp(&log_mass(a)));
    let logs = Vec::from_iter(modes.iter().map(|mode| log_mass(mode)));
    let main = modes.into_iter().zip(normalised(logs).0);
    main.filter(|pair| pair.1.ln() > -NEGLIGIBLE).collect()
}

/// Importance sampling around each mode, if it can be shown to be right.
pub fn around_modes(
    target: &dyn LogDensity,
    ends: &[Optimum],
    budget: Budget,
    random: &mut Generator,
) -> Option<PosteriorSample> {
    let modes = main_modes(ends);
    // A search that went deeper than any mode has met a ridge or a funnel.
    if target.has_edges() || modes.is_empty() || !ends[0].converged {
        return None;
    }
    (budget.progress)("sampling around the modes");
    let laws = Vec::from_iter(modes.iter().map(|(mode, _)| mode.law.clone()));
    let mut parts = Vec::new();
    for (own, &(mode, share)) in modes.iter().enumerate() {
        let basin = ModeShare {
            target,
            laws: &laws,
            own,
        };
        let basin: &dyn LogDensity = if laws.len() == 1 { target } else { &basin };
        let part = if budget.is_alone {
            let count = ((budget.draws as f64 * share) as usize)
                .max(4 * LEAST_DRAWS)
                .min(budget.draws);
            let quick = Interpolant::new(basin, &mode.law, count);
            let basin = quick.as_ref().map_or(basin, |quick| quick);
            weigh(
                basin,
                best_gaussian(basin, mode),
                count.next_multiple_of(2),
                random,
            )
        } else {
            let mut part = weigh(basin, mode.clone(), budget.draws, random);
            if let Some(law) = part
                .guide
                .clone()
                .filter(|_| budget.draws_afresh && part.draws.converged)
            {
                let guide = Optimum {
                    law,
                    ..mode.clone()
                };
                part.draws = importance::sample(basin, &guide, part.draws.weights.len(), random);
            }
            part
        };
        if !part.draws.converged && share > SLIGHT_SHARE {
            return None;
        }
        parts.extend(Some(part).filter(|part| part.draws.log_evidence.is_finite()));
    }
    let found = PosteriorSample::of_parts(parts);
    let is_sound =
        found.converged && trust::passes_probes(target, &found, budget.probes_of(target), random);
    let needs_scouts =
        budget.confirms_modes && modes.len() > 1 && target.dimension() <= MANY_COORDINATES;
    let Some(prior) = target.proper_prior().filter(|_| is_sound && needs_scouts) else {
        return is_sound.then_some(found);
    };
    (budget.progress)("looking for more modes from the prior");
    let size = Budget {
        effort: 2.0,
        ..Budget::of_replicate(512)
    }
    .size(target, 0);
    let Population {
        particles,
        weights,
        log_evidence,
        ..
    } = smc::sample(target, prior, size, random);
    let logs = (0..weights.len()).map(|s| target.log_constant() - particles.energies.total(s));
    let masses = weights
        .iter()
        .map(|weight| weight * (log_evidence - found.log_evidence).exp());
    trust::stands_for(
        &found,
        particles.points.as_ref(),
        &Vec::from_iter(logs),
        &Vec::from_iter(masses),
    )
    .then_some(found)
}

/// Importance sampling, again with more draws around the first ones' moments until it is trusted.
fn weigh(
    target: &dyn LogDensity,
    mut guide: Optimum,
    mut count: usize,
    random: &mut Generator,
) -> Part {
    loop {
        let mut draws = importance::sample(target, &guide, count, random);
        draws.converged = trust::trusts_weights(&draws);
        count *= 4;
        let is_hopeless = draws.effective_size() < 3.0 * target.dimension() as f64
            || !draws.log_evidence.is_finite();
        if draws.converged || is_hopeless || count > MOST_REPEATED_DRAWS {
            return Part::new(Some(guide.law), draws);
        }
        guide.law = Gaussian::matching(draws.draws.as_ref(), &draws.weights).unwrap_or(guide.law);
    }
}

fn chains_guess(target: &dyn LogDensity, ends: &[Optimum]) -> Gaussian {
    if let Some((mode, _)) = main_modes(ends).first() {
        return best_gaussian(target, mode).law;
    }
    let start = Optimum::unsearched(target.start());
    best_gaussian(target, &start).law
}

/// Sequential Monte Carlo from the prior. Where that is improper, or none of its draws could have
/// given the data, it starts from heavy-tailed laws around the ends of the searches.
fn by_particles(
    target: &dyn LogDensity,
    ends: &[Optimum],
    budget: Budget,
    random: &mut Generator,
) -> PosteriorSample {
    let around_ends = || {
        let laws = ends
            .iter()
            .filter(|end| end.objective < ends[0].objective + NEGLIGIBLE);
        let mut laws = Vec::from_iter(laws.map(|end| end.law.clone()));
        if laws.is_empty() {
            laws.push(target.start());
        }
        let widened = |law: Gaussian| {
            if target.has_edges() {
                rough_axes(target, &law.mean)
            } else {
                law
            }
            .widened(4.0)
        };
        Students {
            laws: laws.into_iter().map(widened).collect(),
            freedom: 3.0,
        }
    };
    let (mut prior, mut attempt) = (target.proper_prior(), 0);
    loop {
        (budget.progress)(if attempt == 0 {
            "tempering from the prior"
        } else {
            "tempering again, with more particles"
        });
        let students = prior.is_none().then(around_ends);
        let initial = prior.or(students.as_ref().map(|law| law as &dyn InitialLaw));
        let population = smc::sample(
            target,
            initial.expect("one of them is there"),
            budget.size(target, attempt),
            random,
        );
        let is_starved = population.is_starved;
        let mut found = with_regions(target, population, ends, budget, random);
        found.converged = trust::trusts_particles(&found, budget.is_alone);
        if is_starved && prior.is_some() && !ends.is_empty() {
            prior = None;
        } else if found.converged || attempt == budget.retries || target.cancel().is_raised() {
            return found;
        } else {
            attempt += 1;
        }
    }
}

/// A mode's neighbourhood is weighed apart if it is nearly Gaussian, or if the particles missed it.
fn with_regions(
    target: &dyn LogDensity,
    population: Population,
    ends: &[Optimum],
    budget: Budget,
    random: &mut Generator,
) -> PosteriorSample {
    /// The particles have missed a region whose mass exceeds theirs there by this multiple of their whole.
    const MISSED: f64 = 1.0;
    let (mut taken, mut parts) = (Vec::new(), Vec::new());
    let mut is_held = vec![false; population.weights.len()];
    let modes = main_modes(ends)
        .into_iter()
        .filter(|pair| pair.1 > SLIGHT_SHARE && !target.has_edges());
    for (mode, share) in modes {
        let region = Region {
            target,
            law: &mode.law,
            taken: &taken,
        };
        let glance = importance::sample(&region, mode, 256, random);
        let inside = region.holds(population.particles.points.as_ref());
        let found = population.share(&inside);
        let is_missed =
            (glance.log_evidence - population.log_evidence).exp() > 2.0 * found + MISSED * share;
        if !(is_missed || trust::trusts_weights(&glance)) {
            continue;
        }
        // Fresh draws, so that the choice does not bias them.
        let count = ((budget.draws as f64 * share) as usize)
            .max(256)
            .next_multiple_of(2);
        let mut part = weigh(&region, mode.clone(), count, random);
        part.draws.converged |= part.draws.effective_size() >= LEAST_DRAWS as f64;
        if part.draws.log_evidence.is_finite() && (is_missed || part.draws.converged) {
            is_held
                .iter_mut()
                .zip(inside)
                .for_each(|(is_held, inside)| *is_held |= inside);
            parts.push(part);
            taken.push(mode.law.clone());
        }
    }
    let rest = population
        .without(&is_held)
        .map(|rest| rest.into_weighted(target, parts.is_empty()));
    parts.extend(rest.map(|rest| Part::new(None, rest)));
    PosteriorSample::of_parts(parts)
}

impl PosteriorSample {
    /// Whether importance sampling around some mode gave a part of it.
    pub fn uses_modes(&self) -> bool {
        self.parts[0].draws.method == Method::Importance
    }
}
