//! The scenarios among which a counterexample is sought, from the simplest on.

use crate::contract::{Parameter, Role};
use crate::numerics::random::Generator;
use crate::numerics::text::shortest;
use crate::simulation::Scenario;
use crate::theory::UserClaim;
use rand::RngExt;
use std::sync::OnceLock;

/// A model and an estimator with what the user has set, and the parameters that are left free.
pub struct Start {
    pub scenario: Scenario,
    free: Vec<&'static Parameter>,
    /// Of each one's slider.
    stops: Vec<Vec<f64>>,
    is_wrong: OnceLock<bool>,
}

/// A start with some of its free parameters changed.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub start: &'a Start,
    pub changes: Vec<(&'static Parameter, f64)>,
}

impl Start {
    pub fn new(scenario: Scenario, claim: &UserClaim, may_be_wrong: bool) -> Self {
        let setup = &scenario.setup;
        let named = Vec::from_iter(claim.names().filter_map(|name| setup.exact_parameter(name)));
        let is_free = |parameter: &&Parameter| {
            (setup.uses(parameter) || named.contains(parameter))
                && setup.explicit(parameter.name).is_none()
                && (may_be_wrong || parameter.role != Some(Role::Dispersion))
        };
        let free = Vec::from_iter(scenario.model.parameters().iter().filter(is_free));
        Self {
            stops: free.iter().map(|parameter| parameter.stops()).collect(),
            free,
            is_wrong: OnceLock::new(),
            scenario,
        }
    }

    /// Whether the claim names a parameter that this estimator ignores, as the MLE does α.
    pub fn is_beside_the_point(&self, claim: &UserClaim) -> bool {
        let setup = &self.scenario.setup;
        let mut named = claim.names().filter_map(|name| setup.exact_parameter(name));
        named.any(|parameter| !setup.uses(parameter))
    }

    /// Whether the user's own settings make the model wrong at `n`.
    pub fn is_wrong(&self, n: u64) -> bool {
        // Not `get_or_init`: a build may wait on a task of the pool that asks the same.
        self.is_wrong.get().copied().unwrap_or_else(|| {
            let analysis = self.scenario.at(n).and_then(|fixed| fixed.analysis());
            *self
                .is_wrong
                .get_or_init(|| analysis.is_ok_and(|analysis| analysis.premises.is_wrong()))
        })
    }

    pub fn unchanged(&self) -> Candidate<'_> {
        Candidate {
            start: self,
            changes: Vec::new(),
        }
    }

    /// Each free parameter alone, at a few stops of its slider and at both its ends.
    pub fn single_changes(&self) -> Vec<Candidate<'_>> {
        let values = |&parameter: &&'static Parameter| {
            let mut values = parameter.few_stops(4);
            let ends = [parameter.slider.low, parameter.slider.high];
            values.retain(|value| !ends.contains(value));
            values.extend(ends);
            values.retain(|&value| value != parameter.default || parameter.automatic.is_some());
            values
                .into_iter()
                .map(move |value| self.unchanged().with(parameter, value))
        };
        self.free.iter().flat_map(values).collect()
    }

    /// Each free parameter is changed with chance ½, to any stop of its slider.
    pub fn random(&self, random: &mut Generator) -> Candidate<'_> {
        let change = |(&parameter, stops): (&&'static Parameter, &Vec<f64>)| {
            let value = stops[random.random_range(0..stops.len())];
            random.random_bool(0.5).then_some((parameter, value))
        };
        Candidate {
            start: self,
            changes: self
                .free
                .iter()
                .zip(&self.stops)
                .filter_map(change)
                .collect(),
        }
    }
}

impl Candidate<'_> {
    /// None if the values do not fit the parameters.
    pub fn scenario(&self) -> Option<Scenario> {
        let mut scenario = self.start.scenario.clone();
        for (parameter, value) in &self.changes {
            scenario.set(parameter.name, &shortest(*value)).ok()?;
        }
        Some(scenario)
    }

    /// What two candidates share only if they are the same.
    pub fn identity(&self) -> (usize, Vec<(&'static str, u64)>) {
        let changes = self.changes.iter();
        let mut changes =
            Vec::from_iter(changes.map(|(parameter, value)| (parameter.name, value.to_bits())));
        changes.sort_unstable();
        (std::ptr::from_ref(self.start).addr(), changes)
    }

    pub fn without(&self, parameter: &Parameter) -> Self {
        let mut simpler = self.clone();
        simpler.changes.retain(|change| change.0 != parameter);
        simpler
    }

    fn with(&self, parameter: &'static Parameter, value: f64) -> Self {
        let mut changed = self.without(parameter);
        changed.changes.push((parameter, value));
        changed
    }

    /// Each free parameter one and four stops up and down its slider.
    pub fn neighbours(&self) -> Vec<Self> {
        let around = |&parameter: &&'static Parameter| {
            let change = self.changes.iter().find(|change| change.0 == parameter);
            let value = change.map_or(parameter.default, |change| change.1);
            let stops = parameter.stops();
            let place = stops.partition_point(|&stop| stop < value);
            let moved =
                [-1, 1, -4, 4].map(|step| place.saturating_add_signed(step).min(stops.len() - 1));
            moved.map(|place| self.with(parameter, stops[place]))
        };
        self.start.free.iter().flat_map(around).collect()
    }
}
