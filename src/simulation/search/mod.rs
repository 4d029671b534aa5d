//! A search for a counterexample to a user's claim.
//!
//! It goes through the same stages twice, first on exact values and then, where there were none, by
//! simulation: every start as it is, one parameter changed, several changed at random, and a descent
//! from the closest calls. A counterexample then loses each change that it does not need.

mod space;
mod trial;

use super::{Effort, Scenario};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;
use crate::theory::{Analysis, UserClaim, Verdict};
use rayon::prelude::*;
use space::{Candidate, Start};
use std::collections::BTreeSet;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
pub use trial::Case;
use trial::narrowed;

pub const SEARCH_TIME: Duration = Duration::from_secs(45);

/// The usual size comes first, since a counterexample there needs no explaining.
const EXACT_SIZES: [u64; 9] = [1000, 100, 10, 10_000, 3, 2, 1, 1_000_000, 1_000_000_000];
const SIMULATED_SIZES: [u64; 4] = [100, 10, 3, 1000];
/// Random candidates for each second that the search may take.
const RANDOM_PER_SECOND: f64 = 40.0;
/// The candidates that are tried at once. It does not depend on the threads, so no result does.
const AT_ONCE: usize = 8;
/// Slacks this near are equal, and the simpler case is kept.
const TIED: f64 = 1e-6;
const DESCENTS: usize = 4;
const LONGEST_DESCENT: usize = 12;

pub struct Search<'a> {
    pub claim: &'a UserClaim,
    /// In order of preference. Each parameter that one of them has set stays as it is.
    pub starts: Vec<Scenario>,
    /// The user's own, if n is not free.
    pub sizes: Option<Vec<u64>>,
    /// The user's own, for the simulations.
    pub effort: Option<Effort>,
    /// Whether it may make a right model wrong.
    pub may_be_wrong: bool,
    pub time: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub counterexample: Option<Case>,
    pub closest: Option<Case>,
    /// The first setting at which the claim did not apply.
    pub inapplicable: Option<Case>,
    /// How many settings, each with its n, gave a verdict by each method.
    pub exact: u64,
    pub simulated: u64,
    /// How many of those the simulation could not decide.
    pub unresolved: u64,
    pub is_out_of_time: bool,
}

/// One pass through the stages.
struct Pass<'a> {
    search: &'a Search<'a>,
    is_simulated: bool,
    stop: &'a Cancel,
    outcome: &'a mut Outcome,
    tried: BTreeSet<(usize, Vec<(&'static str, u64)>)>,
    /// Each candidate's least slack.
    slacks: Vec<(f64, Candidate<'a>)>,
    /// The candidates that lacked a value at some n.
    lacking: Vec<Candidate<'a>>,
    /// The starts to which the claim did not apply even when they were simulated.
    barren: BTreeSet<usize>,
    /// Of this pass's closest case, if that is the closest of all.
    closest: Option<Candidate<'a>>,
}

impl Search<'_> {
    /// `progress` hears the share of its time that has passed.
    pub fn run(&self, cancel: &Cancel, progress: &(dyn Fn(f64) + Sync)) -> Outcome {
        let start =
            |scenario: &Scenario| Start::new(scenario.clone(), self.claim, self.may_be_wrong);
        let mut starts = Vec::from_iter(self.starts.iter().map(start));
        starts.sort_by_key(|start| start.is_beside_the_point(self.claim));
        let began = Instant::now();
        let mut stages = self.stages(&starts);
        let mut outcome = Outcome::default();
        let may_simulate = self.effort != Some(Effort::Replicates(0));
        for is_simulated in [false, true] {
            let share = if is_simulated || !may_simulate {
                1.0
            } else {
                0.5
            };
            let is_over = || {
                progress(began.elapsed().div_duration_f64(self.time).min(1.0));
                cancel.is_raised() || began.elapsed() > self.time.mul_f64(share)
            };
            let stop = Cancel::default();
            let lacking = watched(&stop, is_over, || {
                let mut pass = Pass {
                    search: self,
                    is_simulated,
                    stop: &stop,
                    outcome: &mut outcome,
                    tried: BTreeSet::new(),
                    slacks: Vec::new(),
                    lacking: Vec::new(),
                    barren: BTreeSet::new(),
                    closest: None,
                };
                pass.run(&stages);
                BTreeSet::from_iter(pass.lacking.iter().map(Candidate::identity))
            });
            outcome.is_out_of_time |= stop.is_raised();
            if outcome.counterexample.is_some() || !may_simulate || lacking.is_empty() {
                break;
            }
            for stage in &mut stages {
                stage.retain(|candidate| lacking.contains(&candidate.identity()));
            }
        }
        outcome
    }

    fn stages<'a>(&self, starts: &'a [Start]) -> [Vec<Candidate<'a>>; 3] {
        let singles = Vec::from_iter(starts.iter().map(Start::single_changes));
        // The starts take turns, so that a search that is cut short has seen them all.
        let longest = singles.iter().map(Vec::len).max().unwrap_or(0);
        let in_turn = (0..longest).flat_map(|at| singles.iter().filter_map(move |own| own.get(at)));
        let seed = starts.first().map_or(0, |start| start.scenario.seed);
        let mut random = Streams::new(seed, 0, 0).data;
        let count = (RANDOM_PER_SECOND * self.time.as_secs_f64()) as usize;
        let drawn = starts.iter().cycle().take(count);
        [
            starts.iter().map(Start::unchanged).collect(),
            in_turn.cloned().collect(),
            drawn.map(|start| start.random(&mut random)).collect(),
        ]
    }
}

/// Does `work`, and raises `stop` as soon as it `is_over`.
fn watched<T>(stop: &Cancel, is_over: impl Fn() -> bool + Send, work: impl FnOnce() -> T) -> T {
    let (running, has_ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while has_ended.recv_timeout(Duration::from_millis(50))
                == Err(RecvTimeoutError::Timeout)
            {
                if is_over() {
                    return stop.raise();
                }
            }
        });
        let result = work();
        drop(running);
        result
    })
}

impl<'a> Pass<'a> {
    fn run(&mut self, stages: &[Vec<Candidate<'a>>]) {
        let found = stages.iter().find_map(|stage| self.try_all(stage));
        let Some((mut candidate, mut case)) = found.or_else(|| self.descend()) else {
            return self.simplify_closest();
        };
        for (parameter, _) in candidate.changes.clone() {
            let simpler = candidate.without(parameter);
            let is_as_good =
                |other: &Case| other.refutes() && (case.is_infinite() || !other.is_infinite());
            let found = self
                .cases(&simpler)
                .into_iter()
                .find(|(other, is_fresh)| *is_fresh && is_as_good(other));
            if let Some((other, _)) = found {
                (candidate, case) = (simpler, other);
            }
        }
        self.outcome.counterexample = Some(case);
    }

    /// Takes from the closest call each change that does not bring it closer.
    fn simplify_closest(&mut self) {
        let least = self.outcome.closest.as_ref().and_then(Case::slack);
        let Some((mut candidate, least)) = self.closest.take().zip(least) else {
            return;
        };
        for (parameter, _) in candidate.changes.clone() {
            let simpler = candidate.without(parameter);
            let mut cases = self.cases(&simpler).into_iter().map(|pair| pair.0);
            let is_as_close = |case: &Case| {
                case.finding.verdict == Verdict::Holds
                    && case.slack().is_some_and(|slack| slack < least + TIED)
            };
            if let Some(case) = cases.find(is_as_close) {
                (candidate, self.outcome.closest) = (simpler, Some(case));
            }
        }
    }

    /// The first counterexample. One with an infinite side counts only if there is no other.
    fn try_all(&mut self, candidates: &[Candidate<'a>]) -> Option<(Candidate<'a>, Case)> {
        let mut candidates = Vec::from_iter(candidates);
        // Simulations are dear, so they go where the claim is known to apply, if there is such a place.
        if self.outcome.exact + self.outcome.simulated > 0 && !self.search.may_be_wrong {
            candidates.retain(|candidate| !self.barren.contains(&candidate.identity().0));
        }
        candidates.retain(|candidate| self.tried.insert(candidate.identity()));
        let mut infinite = None;
        for group in candidates.chunks(AT_ONCE) {
            if self.stop.is_raised() {
                break;
            }
            let cases: Vec<_> = group
                .par_iter()
                .map(|candidate| self.cases(candidate))
                .collect();
            for (&candidate, cases) in group.iter().zip(cases) {
                for (case, is_fresh) in cases {
                    self.record(candidate, &case);
                    if is_fresh && case.refutes() {
                        if !case.is_infinite() {
                            return Some((candidate.clone(), case));
                        }
                        infinite.get_or_insert((candidate.clone(), case));
                    }
                }
            }
        }
        infinite
    }

    fn record(&mut self, candidate: &Candidate<'a>, case: &Case) {
        let outcome = &mut *self.outcome;
        if case.finding.verdict == Verdict::NotApplicable {
            self.lacking.push(candidate.clone());
            if self.is_simulated && candidate.changes.is_empty() {
                self.barren.insert(candidate.identity().0);
            }
            // The simulation knows better why.
            let is_better =
                |known: &Case| self.is_simulated && known.scenario.effort == Effort::Replicates(0);
            if outcome.inapplicable.as_ref().is_none_or(is_better) {
                outcome.inapplicable = Some(case.clone());
            }
            return;
        }
        outcome.simulated += u64::from(self.is_simulated);
        outcome.exact += u64::from(!self.is_simulated);
        outcome.unresolved += u64::from(!matches!(case.finding.verdict, Verdict::Holds));
        let Some(slack) = case.slack() else {
            return;
        };
        self.slacks.push((slack, candidate.clone()));
        if outcome
            .closest
            .as_ref()
            .and_then(Case::slack)
            .is_none_or(|least| slack < least - TIED)
        {
            self.closest = Some(candidate.clone());
            outcome.closest = Some(case.clone());
        }
    }

    /// From the closest calls of a few starts, moves to the closest neighbour while that helps.
    fn descend(&mut self) -> Option<(Candidate<'a>, Case)> {
        let mut leaders = std::mem::take(&mut self.slacks);
        leaders.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = BTreeSet::new();
        leaders.retain(|(_, candidate)| seen.insert(candidate.identity().0));
        for (mut slack, mut candidate) in leaders.into_iter().take(DESCENTS) {
            for _ in 0..LONGEST_DESCENT {
                if let Some(found) = self.try_all(&candidate.neighbours()) {
                    return Some(found);
                }
                let closest = self.slacks.drain(..).min_by(|a, b| a.0.total_cmp(&b.0));
                match closest.filter(|closest| closest.0 < slack) {
                    Some(closest) => (slack, candidate) = closest,
                    None => break,
                }
            }
        }
        None
    }

    /// The claim at each n, up to the first counterexample, with whether each case is free of the
    /// luck that a search selects for: exact, or from a second seed.
    fn cases(&self, candidate: &Candidate) -> Vec<(Case, bool)> {
        let Some(scenario) = candidate.scenario() else {
            return Vec::new();
        };
        let Search { claim, .. } = self.search;
        let usual: &[u64] = if self.is_simulated {
            &SIMULATED_SIZES
        } else {
            &EXACT_SIZES
        };
        let effort = match self.search.effort {
            _ if !self.is_simulated => Effort::Replicates(0),
            given => given.unwrap_or(Effort::quick(&*scenario.model)),
        };
        let mut built: Option<(Scenario, Analysis)> = None;
        let mut cases = Vec::new();
        for &n in self.search.sizes.as_deref().unwrap_or(usual) {
            if self.stop.is_raised() {
                break;
            }
            let here = narrowed(&scenario, n, effort);
            let Ok(fixed) = here.validate().and_then(|()| here.at(n)) else {
                continue;
            };
            built = built
                .filter(|(earlier, _)| earlier.shares_analysis_with(&fixed))
                .or_else(|| Some((fixed.clone(), fixed.analysis().ok()?)));
            let Some((_, analysis)) = &built else {
                continue;
            };
            if analysis.premises.is_wrong()
                && !self.search.may_be_wrong
                && !candidate.start.is_wrong(n)
            {
                continue;
            }
            let trial = |one: Scenario| {
                let fixed = Scenario {
                    effort: one.effort,
                    seed: one.seed,
                    ..fixed.clone()
                };
                Case::new(one, &fixed, analysis, claim, self.stop)
            };
            let first = trial(here);
            let is_exact = !first.finding.is_simulated();
            let (case, is_fresh) = first
                .second_trial()
                .map_or((first, is_exact), |second| (trial(second), true));
            // A simulation that was stopped is incomplete.
            if self.is_simulated && self.stop.is_raised() {
                break;
            }
            let is_last = (is_fresh && case.refutes() && !case.is_infinite())
                || (self.is_simulated && case.finding.verdict == Verdict::NotApplicable);
            cases.push((case, is_fresh));
            if is_last {
                break;
            }
        }
        cases
    }
}
