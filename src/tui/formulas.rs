//! The user's own curves and claims: typing them, and attacking a claim.

use super::dialog::{Dialog, Question};
use super::drawn::Pane;
use super::job::{Lane, Task};
use super::state::State;
use crate::charts::CHARTS_WITH_CURVES;
use crate::contract::InputError;
use crate::numerics::text::shortest;
use crate::report::sides_of;
use crate::scene::{Chart, Scene};
use crate::simulation::{Case, Outcome, Scenario, Sizes, USER_SERIES};
use crate::theory::UserClaim;
use std::path::Path;
use tui_input::Input;

impl State {
    /// Takes a curve or a claim. With a mistake, the prompt stays open and its cursor is there.
    pub fn add_formula(&mut self, text: &str) {
        let added = match text.strip_suffix('=') {
            _ if UserClaim::is_meant_by(text) => self.add_claim(text),
            Some(name) if self.remove_curve(name.trim()) => Ok(()),
            _ => self.add_curve(text),
        };
        if let Err(error) = added {
            let message = error.to_string();
            let place = message
                .strip_prefix("column ")
                .and_then(|rest| rest.split_once(':'));
            let column = place.and_then(|place| place.0.parse::<usize>().ok());
            self.dialog = Some(Dialog::Prompt {
                question: Question::Formula,
                input: Input::new(text.into())
                    .with_cursor(column.map_or(usize::MAX, |column| column - 1)),
                suggestion: String::new(),
            });
            self.complain(message);
        }
    }

    fn add_curve(&mut self, text: &str) -> Result<(), InputError> {
        let mut scene = self.scene.clone();
        let place = scene.scenario.add_curve(text, Path::new(""))?;
        scene.view.hide.retain(|key| key != USER_SERIES[place]);
        if !CHARTS_WITH_CURVES.contains(&scene.chart()) {
            scene.view.chart = Chart::Rates;
        }
        self.open(scene);
        Ok(())
    }

    fn remove_curve(&mut self, name: &str) -> bool {
        let mut scene = self.scene.clone();
        let Some(place) = scene
            .scenario
            .curves
            .iter()
            .position(|curve| curve.name == name)
        else {
            return false;
        };
        scene.scenario.curves.remove(place);
        // The later curves take other keys.
        scene
            .view
            .hide
            .retain(|key| !USER_SERIES[place..].contains(&&**key));
        self.commit(scene);
        true
    }

    fn add_claim(&mut self, text: &str) -> Result<(), InputError> {
        let mut scene = self.scene.clone();
        let place = scene.scenario.add_claim(text)?;
        scene.view.chart = Chart::Audit;
        self.open(scene);
        self.row = place;
        self.inform("f hunts for a counterexample, and Delete removes the claim.");
        Ok(())
    }

    /// The user's claims are the audit's first rows.
    pub fn selected_claim(&self) -> Option<&UserClaim> {
        let claims = &self.scene.scenario.claims;
        claims
            .get(self.row)
            .filter(|_| self.scene.chart() == Chart::Audit)
    }

    /// False if no claim has the focus.
    pub fn remove_claim(&mut self) -> bool {
        let has_claim = self.focus == Pane::Chart && self.selected_claim().is_some();
        if has_claim {
            let mut scene = self.scene.clone();
            scene.scenario.claims.remove(self.row);
            self.commit(scene);
        }
        has_claim
    }

    /// Searches this scenario first, then its other estimators, then each other model that takes all
    /// that is set here. False if no claim is selected.
    pub fn attack_claim(&mut self) -> bool {
        let Some(claim) = self.selected_claim().cloned() else {
            return false;
        };
        let own = &self.scene.scenario;
        let is_portable = own.source.is_none() && own.model.file().is_none();
        let models = self.models.iter();
        let models =
            models.filter(|model| is_portable && **model != own.model && model.file().is_none());
        let others = models.filter_map(|model| own.with_parameters_in(model.clone()));
        let all = [own.clone()].into_iter().chain(others);
        let mut starts =
            Vec::from_iter(all.flat_map(|one| Vec::from_iter(one.with_each_estimator())));
        starts.sort_by_key(|one| (one.model != own.model, one.setup != own.setup));
        self.results
            .order(Lane::Search, Some(Task::Attack(starts, claim)));
        self.inform("Searching for a counterexample to your claim, for up to 45 seconds…");
        true
    }

    /// Jumps to the counterexample, or says what was tried.
    pub fn show_outcome(&mut self, claim: &UserClaim, outcome: &Outcome) {
        let place = |case: &Case| {
            format!(
                "{}; n = {}: {}",
                case.summary,
                shortest(case.n() as f64),
                sides_of(case)
            )
        };
        let Some(case) = &outcome.counterexample else {
            let closest = outcome
                .closest
                .iter()
                .map(|case| format!(" Closest: {}.", place(case)));
            return self.inform(outcome.tally() + &String::from_iter(closest));
        };
        let mut view = self.scene.view.clone();
        (view.chart, view.cursor) = (Chart::Audit, case.n());
        let scenario = explorable(case, &self.scene.scenario);
        let row = scenario.claims.iter().position(|known| known == claim);
        self.open(Scene { scenario, view });
        self.row = row.unwrap_or(0);
        self.inform(format!("Refuted by {}. u goes back.", place(case)));
    }
}

/// The `case` with a range of n around its own. A simulated one keeps the draws that showed it.
fn explorable(case: &Case, earlier: &Scenario) -> Scenario {
    let mut scenario = case.scenario.clone();
    let usual = match earlier.model == scenario.model {
        true => earlier.clone(),
        false => Scenario::of(scenario.model.clone()),
    };
    if !case.finding.is_simulated() {
        scenario.effort = usual.effort;
    }
    let mut sizes = usual.sizes.values();
    scenario.sizes = match sizes.binary_search(&case.n()) {
        Ok(_) => usual.sizes,
        Err(place) => {
            sizes.insert(place, case.n());
            Sizes::List(sizes)
        }
    };
    if scenario.validate().is_err() {
        scenario.sizes = case.scenario.sizes.clone();
    }
    scenario
}
