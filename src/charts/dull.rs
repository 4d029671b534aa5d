//! The charts that have nothing to show for a model. `v` skips them, and their names still open them.

use crate::scene::Chart;
use crate::simulation::Study;

pub fn dull_charts(study: &Study) -> Vec<Chart> {
    let (premises, experiment) = (&study.analysis.premises, &study.analysis.experiment);
    let mut estimators = study.scenario.model.estimators().iter();
    let has_rivals = estimators.any(|estimator| estimator.is_variational());
    let is_ratio_level = (premises.facts.kl_per_renyi)
        .is_some_and(|supremum| supremum * premises.order < 1.0 + 1e-9 && !premises.is_wrong());
    let has_no_beta = premises.rates_obstacle().is_some() || experiment.prior_mass().is_none();
    let reasons = [
        // One ellipse has nothing to be compared with.
        (Chart::Ellipses, !has_rivals || premises.facts.dimension < 2),
        (Chart::Objective, study.objective(1, 1).is_none()),
        // KL ÷ Dₐ, its value near θ₀ and its supremum are then one line.
        (Chart::Ratio, is_ratio_level || !premises.has_likelihood()),
        (Chart::Orders, !premises.has_likelihood()),
        (Chart::Beta, has_no_beta),
        (Chart::Plane, premises.facts.dimension != 2),
        (Chart::Regret, premises.tempered_obstacle().is_some()),
    ];
    reasons
        .into_iter()
        .filter_map(|(chart, is_dull)| is_dull.then_some(chart))
        .collect()
}
