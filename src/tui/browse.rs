//! Moving between models, presets and the scenes of a tour.

use super::dialog::Dialog;
use super::drawn::Pane;
use super::state::{Entry, State};
use super::tour::Tour;
use crate::contract::ModelRef;
use crate::scene::{self, Scene, Stop, ViewSettings};
use std::path::Path;

impl State {
    /// Selects a row of the model pane. A model opens at once; the other rows wait for Enter.
    pub fn browse_to(&mut self, entry: usize) {
        if let Entry::Model(model) = self.entries().swap_remove(entry)
            && entry != self.entry
        {
            self.switch_model(model);
        }
        self.entry = entry;
    }

    pub fn choose_entry(&mut self, entry: usize) {
        match self.entries()[entry] {
            Entry::Model(_) => self.focus = Pane::Parameters,
            Entry::Preset { name, .. } => match scene::preset(name, &self.models) {
                Ok(mut scene) => {
                    scene.trim_preset(name);
                    self.remember();
                    self.open(scene);
                    self.entry = entry;
                }
                Err(error) => self.complain(error),
            },
            Entry::Tour => self.start_guided_tour(),
        }
    }

    /// Keeps the scenario for when its model is chosen again. The sample table is a preset's, not the model's.
    fn remember(&mut self) {
        let scenario = &self.scene.scenario;
        if scenario
            .source
            .as_ref()
            .is_none_or(|source| source.path != Path::new(crate::table::ANES96))
        {
            self.visited
                .retain(|visited| visited.model != scenario.model);
            self.visited.push(scenario.clone());
        }
    }

    fn switch_model(&mut self, model: ModelRef) {
        self.remember();
        let visited = self
            .visited
            .iter()
            .find(|visited| visited.model == model)
            .cloned();
        let mut scenario = visited.unwrap_or_else(|| {
            let mut fresh = self
                .scene
                .scenario
                .switched(model, |name| matches!(name, "alpha" | "order"));
            fresh.loss = scene::opening_loss(&fresh);
            fresh
        });
        (scenario.curves, scenario.claims) = Default::default();
        scenario.adopt_user_results(&self.scene.scenario);
        if let Some(lost) = scenario.user_results_lost_from(&self.scene.scenario) {
            self.inform(lost);
        }
        let view = ViewSettings {
            across: None,
            bound: None,
            quantity: None,
            term: None,
            ..self.scene.view.clone()
        };
        self.commit(Scene { scenario, view });
        self.playback.replay(&mut self.scene);
        self.steady_until = None;
    }

    pub fn start_guided_tour(&mut self) {
        match scene::guided_tour(&self.models) {
            Ok(stops) => self.start_tour(stops),
            Err(error) => self.complain(error),
        }
    }

    pub fn start_tour(&mut self, stops: Vec<Stop>) {
        self.remember();
        self.tour = Some(Tour {
            stops,
            at: 0,
            is_revealed: false,
        });
        self.turn_page(0);
    }

    /// Lists the tour's scenes, starting the guided tour if none is on.
    pub fn open_index(&mut self) {
        if self.tour.is_none() {
            self.start_guided_tour();
        }
        self.dialog = self
            .tour
            .as_ref()
            .map(|tour| Dialog::Scenes { selected: tour.at });
    }

    pub fn reveal_answer(&mut self) {
        match &mut self.tour {
            Some(tour) if !tour.stop().answer.is_empty() => tour.is_revealed ^= true,
            _ => self.inform("There is no answer to show: a scene of a tour can have one."),
        }
    }

    pub fn turn_page(&mut self, direction: isize) {
        let Some(tour) = &mut self.tour else { return };
        tour.at = tour.at.saturating_add_signed(direction);
        tour.is_revealed = false;
        let Some(stop) = tour.stops.get(tour.at).cloned() else {
            self.tour = None;
            return self.inform("That was the tour. The explorer is yours: ? lists the keys.");
        };
        (self.ghosts, self.locked_axes, self.next_dataset) = (Vec::new(), None, None);
        self.open(stop.scene);
        self.selected.remove(&self.scene.chart());
        if stop.focus.as_deref() == Some("conjecture") {
            self.select_conjecture();
        } else if let Some(control) = stop.focus.and_then(|key| self.control(&key)) {
            self.selected.insert(self.scene.chart(), control.key);
            self.focus = Pane::Parameters;
        }
    }
}
