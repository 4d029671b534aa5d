//! The views, and the charts in each.

use crate::contract::{Estimator, InputError, Role, choose};
use crate::simulation::Scenario;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    Watch,
    Rates,
    Bound,
    Information,
    Posterior,
    Map,
    Divergences,
    Audit,
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Chart {
    #[default]
    Rates,
    Estimators,
    Bound,
    Beta,
    Cover,
    Epsilon,
    Tightness,
    Information,
    Mi,
    Posterior,
    Ellipses,
    Objective,
    Map,
    Profile,
    Divergences,
    Ratio,
    Orders,
    Audit,
    Coverage,
    Datasets,
    Intervals,
    Choice,
    Regret,
    Plane,
    Watch,
}

/// Each chart with its view, its name for `--view`, and what it shows.
pub const CHARTS: &[(Chart, View, &str, &str)] = &[
    (
        Chart::Rates,
        View::Rates,
        "rates",
        "A loss against n, with its bounds and the two rates.",
    ),
    (
        Chart::Estimators,
        View::Rates,
        "estimators",
        "The loss of every estimator of the model, on the same datasets.",
    ),
    (
        Chart::Bound,
        View::Bound,
        "bound",
        "n·B(β) against n: it climbs like log n at β = 0, and is level for any β > 0.",
    ),
    (
        Chart::Beta,
        View::Bound,
        "beta",
        "B(β) against β at the cursor's n.",
    ),
    (
        Chart::Cover,
        View::Bound,
        "cover",
        "The cover's bounds against the number of cells.",
    ),
    (
        Chart::Epsilon,
        View::Bound,
        "epsilon",
        "The best ε against n.",
    ),
    (
        Chart::Tightness,
        View::Bound,
        "tightness",
        "Each bound ÷ the loss, against n.",
    ),
    (
        Chart::Information,
        View::Information,
        "information",
        "The information and the distance from the prior, against n.",
    ),
    (
        Chart::Mi,
        View::Information,
        "mi",
        "The information alone, or its bracket, closing on its limit.",
    ),
    (
        Chart::Posterior,
        View::Posterior,
        "posterior",
        "One posterior for each dataset, piling up into their average.",
    ),
    (
        Chart::Ellipses,
        View::Posterior,
        "ellipses",
        "The exact and variational posteriors of one dataset in two coordinates.",
    ),
    (
        Chart::Objective,
        View::Posterior,
        "objective",
        "The Donsker–Varadhan objective of a Gaussian ρ that you move.",
    ),
    (
        Chart::Map,
        View::Map,
        "map",
        "A bound ÷ the loss, over n and a parameter.",
    ),
    (
        Chart::Profile,
        View::Map,
        "profile",
        "Any quantity against that parameter, at the cursor's n.",
    ),
    (
        Chart::Divergences,
        View::Divergences,
        "divergences",
        "KL, Rényi and Hellinger against θ, with their Fisher approximations.",
    ),
    (
        Chart::Ratio,
        View::Divergences,
        "ratio",
        "KL ÷ Rényi, whose supremum is the constant of Assumption 1.",
    ),
    (
        Chart::Orders,
        View::Divergences,
        "orders",
        "The Rényi divergence against its order, tending to KL.",
    ),
    (
        Chart::Audit,
        View::Audit,
        "audit",
        "Every result that applies, with both sides and a verdict.",
    ),
    (
        Chart::Coverage,
        View::Map,
        "coverage",
        "How often the 95% interval holds the best parameter, against α.",
    ),
    (
        Chart::Datasets,
        View::Bound,
        "datasets",
        "Each dataset's own loss against its own bound.",
    ),
    (
        Chart::Intervals,
        View::Data,
        "data",
        "A coefficient of your table and its interval as α moves, with the four choices of α.",
    ),
    (
        Chart::Choice,
        View::Data,
        "choice",
        "The curve behind one of those choices.",
    ),
    (
        Chart::Regret,
        View::Information,
        "regret",
        "The free energy climbs like log n, while n × its step is level.",
    ),
    (
        Chart::Plane,
        View::Posterior,
        "plane",
        "One dataset's posterior over both of two coordinates.",
    ),
    (
        Chart::Watch,
        View::Watch,
        "watch",
        "An animation: a dozen datasets grow, their posteriors narrow, and the information stops.",
    ),
];

impl View {
    /// Each is at the place of its digit.
    pub const ALL: [Self; 9] = [
        Self::Watch,
        Self::Rates,
        Self::Bound,
        Self::Information,
        Self::Posterior,
        Self::Map,
        Self::Divergences,
        Self::Audit,
        Self::Data,
    ];

    pub fn title(self) -> &'static str {
        [
            "Watch",
            "Rates",
            "Bound",
            "Information",
            "Posterior",
            "Map",
            "Divergences",
            "Audit",
            "Data",
        ][self as usize]
    }

    /// Its charts that suit the scenario's estimator; never none.
    pub fn charts(self, scenario: &Scenario) -> Vec<Chart> {
        let estimator = scenario.setup.estimator();
        let has_cover = matches!(estimator, Estimator::Mle | Estimator::NetMle)
            && scenario.setup.parameter_with(Role::Cells).is_some();
        let suits = |chart: &Chart| match chart {
            Chart::Bound
            | Chart::Beta
            | Chart::Coverage
            | Chart::Datasets
            | Chart::Ellipses
            | Chart::Plane
            | Chart::Objective => estimator.is_posterior(),
            Chart::Regret => estimator == Estimator::Tempered,
            Chart::Cover | Chart::Epsilon => has_cover,
            Chart::Estimators => scenario.model.estimators().len() > 1,
            _ => true,
        };
        CHARTS
            .iter()
            .filter(|entry| entry.1 == self)
            .map(|entry| entry.0)
            .filter(suits)
            .collect()
    }
}

impl Chart {
    pub fn named(name: &str) -> Result<Self, InputError> {
        let charts = Vec::from_iter(CHARTS.iter().map(|entry| entry.0));
        choose("view", name, &charts, Self::name)
    }

    pub fn view(self) -> View {
        CHARTS[self as usize].1
    }

    pub fn name(self) -> &'static str {
        CHARTS[self as usize].2
    }

    /// The chart that a view opens on, if it suits.
    pub fn first_of(view: View) -> Self {
        CHARTS
            .iter()
            .find(|entry| entry.1 == view)
            .map_or(Self::Rates, |entry| entry.0)
    }
}
