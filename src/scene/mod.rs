//! The whole state that a user can save: a scenario, and how it is looked at.

mod chart;
mod command;
mod explanation;
mod file;
mod opening;
mod presets;
mod shell;
#[cfg(test)]
mod tests;
mod view_settings;

pub use chart::{CHARTS, Chart, View};
pub use command::CommandLine;
pub use file::{Document, Stop};
pub use opening::opening_loss;
pub use presets::{PRESETS, guided_tour, is_bare_name, open, preset};
pub use shell::Shell;
pub use view_settings::{BETA, DATASETS, SHIFT, STRETCH, ViewSettings, series_named};

use crate::contract::{InputError, Parameter, Role};
use crate::simulation::Scenario;

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub scenario: Scenario,
    pub view: ViewSettings,
}

impl From<Scenario> for Scene {
    fn from(scenario: Scenario) -> Self {
        Self {
            scenario,
            view: ViewSettings::default(),
        }
    }
}

impl Scene {
    /// The Data view simulates nothing, so it takes a flat prior.
    pub fn validate(&self) -> Result<(), InputError> {
        if self.chart().view() == View::Data && self.scenario.is_only_fitted() {
            return self.scenario.for_own_rows().map(drop);
        }
        self.scenario.validate()
    }

    /// Whether the order follows α across the map. It falls back to ½ at α = 1, which is a jump.
    pub fn order_follows(&self) -> bool {
        let setup = &self.scenario.setup;
        let order = setup.parameter_with(Role::Order);
        self.across().role == Some(Role::Alpha)
            && order.is_some_and(|order| setup.explicit(order.name).is_none())
    }

    /// The chosen chart, or its view's first if it does not suit the estimator.
    pub fn chart(&self) -> Chart {
        let charts = self.view.chart.view().charts(&self.scenario);
        if charts.contains(&self.view.chart) {
            self.view.chart
        } else {
            charts[0]
        }
    }

    /// The simulated sample size nearest to the cursor.
    pub fn cursor(&self) -> u64 {
        let distance = |n: &u64| (*n as f64 / self.view.cursor as f64).ln().abs();
        let sizes = match self.view.chart {
            Chart::Watch => self.scenario.growth_sizes(),
            _ => self.scenario.sizes.values(),
        };
        sizes
            .into_iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(self.view.cursor)
    }

    /// The parameter that the map and the profile vary.
    pub fn across(&self) -> &'static Parameter {
        let chosen = self
            .scenario
            .parameters()
            .find(|parameter| Some(parameter.name) == self.view.across);
        let first = || self.scenario.parameters().next();
        chosen.or_else(first).unwrap_or(&Parameter::ORDER)
    }

    /// The view settings that differ from the `defaults`. An `across` that is left over from another
    /// model has no effect, and could not be read back.
    fn view_changes(
        &self,
        defaults: &ViewSettings,
    ) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let across = self
            .view
            .across
            .filter(|name| self.scenario.setup.parameter(name).is_ok());
        let (view, defaults) = (
            ViewSettings {
                across,
                ..self.view.clone()
            },
            defaults.settings(),
        );
        view.settings()
            .into_iter()
            .filter(move |pair| !defaults.contains(pair))
    }
}
