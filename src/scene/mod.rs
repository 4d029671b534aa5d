//! The whole state that a user can save: a scenario, and how it is looked at.

mod chart;
mod file;
mod presets;
#[cfg(test)]
mod tests;
mod view_settings;

pub use chart::{CHARTS, Chart, View};
pub use file::{Document, Stop};
pub use presets::{PRESETS, guided_tour, is_bare_name, open, preset};
pub use view_settings::{BETA, DATASETS, SHIFT, STRETCH, ViewSettings, series_named};

use crate::model::Parameter;
use crate::study::Scenario;

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub scenario: Scenario,
    pub look: ViewSettings,
}

impl From<Scenario> for Scene {
    fn from(scenario: Scenario) -> Self {
        Self {
            scenario,
            look: ViewSettings::default(),
        }
    }
}

impl Scene {
    /// Whether the order follows α across the map. It falls back to ½ at α = 1, which is a jump.
    pub fn order_follows(&self) -> bool {
        let setup = &self.scenario.setup;
        self.across().name == "alpha"
            && setup.explicit("order").is_none()
            && setup.parameter("order").is_ok()
    }

    /// The chosen chart, or its view's first if it does not suit the estimator.
    pub fn chart(&self) -> Chart {
        let charts = self.look.chart.view().charts(&self.scenario);
        if charts.contains(&self.look.chart) {
            self.look.chart
        } else {
            charts[0]
        }
    }

    /// The simulated sample size nearest to the cursor.
    pub fn cursor(&self) -> u64 {
        let distance = |n: &u64| (*n as f64 / self.look.cursor as f64).ln().abs();
        let sizes = self.scenario.sizes.values().into_iter();
        sizes
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(self.look.cursor)
    }

    /// The parameter that the map and the profile vary.
    pub fn across(&self) -> &'static Parameter {
        let chosen = self
            .scenario
            .parameters()
            .find(|parameter| Some(parameter.name) == self.look.across);
        let first = || self.scenario.parameters().next();
        chosen.or_else(first).unwrap_or(&Parameter::ORDER)
    }

    /// The view settings that differ from the defaults. An `across` that is left over from another
    /// model has no effect, and could not be read back.
    fn view_changes(&self) -> impl Iterator<Item = (&'static str, String)> {
        let across = self
            .look
            .across
            .filter(|name| self.scenario.setup.parameter(name).is_ok());
        let (look, defaults) = (
            ViewSettings {
                across,
                ..self.look.clone()
            },
            ViewSettings::default().settings(),
        );
        look.settings()
            .into_iter()
            .filter(move |pair| !defaults.contains(pair))
    }

    /// The command line that gives this scene, with `before` and `after` around its flags.
    pub fn command(&self, before: &[&str], after: &[&str]) -> String {
        let scenario = &self.scenario;
        let defaults = Scenario::of(scenario.model.clone());
        let mut words: Vec<String> = ["mib-tui"]
            .iter()
            .chain(before)
            .map(|&word| word.into())
            .collect();
        words.extend(["--model".into(), scenario.model.name().into()]);
        if let Some(source) = &scenario.source {
            words.push(format!("--data={}", source.path.display()));
            words.extend(source.options.to_flags());
        }
        let is_default = |pair: &(&str, String)| defaults.run_settings().contains(pair);
        let [estimator, loss, rest @ ..] = scenario.run_settings();
        let loss = (scenario.loss != scenario.losses()[0]).then_some(loss);
        let others = [estimator]
            .into_iter()
            .chain(rest)
            .filter(|pair| pair.0 == "seed" || !is_default(pair));
        words.extend(
            others
                .chain(loss)
                .flat_map(|(key, text)| [format!("--{key}"), text]),
        );
        let is_changed = |pair: &(&str, String)| {
            scenario.source.is_some() || !defaults.stated_values().contains(pair)
        };
        for (name, text) in scenario.stated_values().into_iter().filter(is_changed) {
            words.extend(["--set".into(), format!("{name}={text}")]);
        }
        for (key, text) in self.view_changes() {
            words.extend(match key {
                "chart" => ["--view".into(), self.chart().name().into()],
                _ => ["--show".into(), format!("{key}={text}")],
            });
        }
        words.extend(after.iter().map(|&word| word.into()));
        words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn shell_word(word: &str) -> String {
    // shlex would quote every NAME=VALUE, which a shell leaves alone after the command's name.
    let is_plain = word
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_=.,/:".contains(c));
    let word = crate::model::printable(word);
    if is_plain && !word.is_empty() {
        word
    } else {
        shlex::try_quote(&word).unwrap_or_default().into()
    }
}
