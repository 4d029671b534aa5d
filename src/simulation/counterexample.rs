//! A search for a scenario that breaks the false conjecture.

use super::{Effort, Scenario, Sizes, Study};
use crate::contract::Quantity::{ConjectureLhs, ConjectureRhs};
use crate::numerics::cancel::Cancel;
use crate::theory::Verdict;

/// The nearest scenario of the same model that breaks it, with the n at which it does so most.
///
/// It tries the scenario's own sizes, then smaller ones, then each parameter and estimator.
pub fn find_counterexample(scenario: &Scenario, cancel: &Cancel) -> Option<(Scenario, u64)> {
    let from_one = Scenario {
        sizes: Sizes::Range(1, scenario.sizes.ends().1.max(100)),
        ..scenario.clone()
    };
    let varied = scenario.parameters().flat_map(|parameter| {
        let from_one = &from_one;
        parameter
            .few_stops(5)
            .into_iter()
            .filter_map(move |value| from_one.varied(parameter, value).ok())
    });
    let candidates = [scenario.clone(), from_one.clone()]
        .into_iter()
        .chain(varied);
    let mut candidates = candidates
        .chain(from_one.with_each_estimator())
        .take_while(|_| !cancel.is_raised());
    candidates.find_map(|candidate| worst_size(&candidate, cancel).map(|n| (candidate, n)))
}

fn worst_size(scenario: &Scenario, cancel: &Cancel) -> Option<u64> {
    let quick = Scenario {
        effort: Effort::quick(&*scenario.model),
        ..scenario.clone()
    };
    let analysis = quick.analysis().ok()?;
    let study = Study::new(&quick, &analysis, cancel).only(Some(&[ConjectureLhs, ConjectureRhs]));
    let violation = |n| {
        let mut findings = study.cheapest_point(n).audit().into_iter();
        let conjecture = findings.find(|finding| !finding.is_theorem)?;
        let ratio = conjecture
            .ratio()
            .filter(|_| conjecture.verdict == Verdict::Violated)?;
        Some((ratio, n))
    };
    // Its left side falls like 1/n and its right like 1/√n, so it breaks at small n.
    let violations = quick
        .sizes
        .values()
        .into_iter()
        .take(5)
        .filter_map(violation);
    violations
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, n)| n)
}
