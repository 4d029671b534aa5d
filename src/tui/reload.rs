//! An edited model takes the place of the one that is running.

use super::dialog::Question;
use super::effect::{Effect, FileKind};
use super::state::State;
use crate::contract::{InputError, ModelRef};
use crate::simulation::Scenario;

impl State {
    /// An example is first copied to a file of the user's own.
    pub fn edit(&mut self) -> Option<Effect> {
        let model = self.scene.scenario.model.clone();
        match model.file().map(|file| &file.path) {
            Some(Some(path)) => return Some(Effect::Edit(path.clone())),
            Some(None) => self.ask(Question::Write(FileKind::Model), &format!("{}.model", model.name())),
            None => self.inform("This model is built in. To write your own, choose an example such as Cauchy, and press E."),
        }
        None
    }

    /// Takes what the model's file now holds. With a mistake in it, the last good model runs on.
    pub fn reload(&mut self, read: Result<ModelRef, InputError>) {
        let old = self.scene.scenario.clone();
        let path_of = |model: &ModelRef| model.file().and_then(|file| file.path.clone());
        let new = match read {
            Ok(model) if model == old.model && path_of(&model) == path_of(&old.model) => {
                self.mistake = None;
                return;
            }
            read => read.and_then(|model| carried(&old, model)),
        };
        let new = match new {
            Ok(new) => new,
            Err(mistake) => {
                self.mistake = Some(mistake);
                return;
            }
        };
        let kept = new.settings();
        let is_lost = |pair: &(&str, String)| !kept.contains(pair);
        let lost = old.changes().into_iter().filter(is_lost);
        let lost = Vec::from_iter(lost.map(|(key, text)| format!("{key} = {text}")));
        let formulas = new.user_results_lost_from(&old);
        self.inform(match &lost[..] {
            [] => formulas.unwrap_or(format!("Reloaded {}.", new.model.name())),
            _ => format!(
                "Reloaded {}, without your {}.",
                new.model.name(),
                lost.join(", ")
            ),
        });
        // Results go by the model's source. These are the other ways back to the old one.
        let is_other = |scenario: &Scenario| scenario.model != old.model;
        self.history.retain(|scene| is_other(&scene.scenario));
        self.visited.retain(is_other);
        self.ghosts.retain(|ghost| is_other(&ghost.scene.scenario));
        self.models.admit(&new.model);
        self.entry = self
            .models
            .iter()
            .position(|model| *model == new.model)
            .unwrap_or(self.entry);
        (self.scene.scenario, self.mistake, self.steady_until) = (new, None, None);
        self.follow();
    }
}

/// What the user has set comes along by name, unless the edit gave that value anew.
pub fn carried(old: &Scenario, model: ModelRef) -> Result<Scenario, InputError> {
    let default = |model: &ModelRef, name: &str| {
        let mut parameters = model.parameters().iter();
        parameters
            .find(|parameter| parameter.name == name)
            .map(|parameter| parameter.default)
    };
    let is_untouched = |name: &str| default(&old.model, name) == default(&model, name);
    let mut new = old.switched(model.clone(), is_untouched);
    if let Some(source) = old.source.clone() {
        new.load_table(source.path, source.options)?;
    }
    new.validate().map(|()| new)
}
