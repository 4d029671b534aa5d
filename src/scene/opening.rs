//! How the explorer first shows a scenario. Files and `plot` start from every curve instead.

use super::{Chart, Scene, ViewSettings};
use crate::contract::Quantity::{self, SqError, SqErrorUnseparated};
use crate::simulation::Scenario;

/// The squared error if the model has a θ, and otherwise its first loss.
pub fn opening_loss(scenario: &Scenario) -> Quantity {
    let mut losses = scenario.losses().iter().copied();
    losses
        .find(|loss| matches!(loss, SqError | SqErrorUnseparated))
        .unwrap_or(scenario.losses()[0])
}

impl ViewSettings {
    pub fn opening() -> Self {
        Self {
            times_n: None,
            has_all_curves: false,
            ..Self::default()
        }
    }
}

impl Scene {
    pub fn opening(mut scenario: Scenario) -> Self {
        scenario.loss = opening_loss(&scenario);
        let mut view = ViewSettings::opening();
        if scenario.is_only_fitted() {
            view.chart = Chart::Intervals;
        }
        Self { scenario, view }
    }

    /// The preset of this `name`, cut down to the curves that make its point.
    pub fn trim_preset(&mut self, name: &str) {
        let others: &[&str] = match &*name.to_lowercase() {
            "logarithm" => &["bound_gaussian"],
            "restricted" => &["bound_pac_bayes", "bound_localised"],
            _ => &[],
        };
        self.view.times_n = None;
        self.view.has_all_curves = !others.is_empty();
        if self.view.has_all_curves {
            let guides = ["rate_d_n", "rate_d_log_n"];
            self.view.hide = others
                .iter()
                .chain(&guides)
                .map(|&key| key.into())
                .collect();
        }
    }
}
