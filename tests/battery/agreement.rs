//! Simulated values against exact ones, and both against a simulation of raw observations.

use crate::evidence::{Evidence, Measurement, assert_none};
use crate::raw;
use crate::subject::{PRIMITIVES, Subject, finite, is_infinite};
use mib_tui::Estimator;
use mib_tui::Quantity::*;

/// The relative accuracy that exact values promise.
const ROUNDING: f64 = 1e-6;

pub fn with_exact_values(subjects: &[Subject]) -> Vec<String> {
    let mut evidence = Evidence::default();
    for subject in subjects {
        let examples = subject.examples();
        let large = [1000, 1_000_000_000].map(|n| examples[0].at(n));
        let defaults = Some(subject.clone()).filter(|s| s.try_evaluate(0, 1).is_ok());
        for case in examples.into_iter().chain(large).chain(defaults) {
            let known = case.evaluate(0, 1);
            if PRIMITIVES
                .iter()
                .all(|&quantity| finite(&known, quantity).is_none())
            {
                continue;
            }
            let replicates = case.ample_replicates();
            let point = case.evaluate(replicates, 1);
            for &quantity in PRIMITIVES.iter().chain(&[BoundMi, GenGap]) {
                let (Some(exact), Some(simulated)) = (
                    finite(&point, quantity),
                    Measurement::simulated(&point, quantity),
                ) else {
                    continue;
                };
                // Replicates that are all alike have missed whatever is rarer than about 1 in R.
                let unseen = if simulated.se == 0.0 {
                    1.0 / replicates as f64
                } else {
                    0.0
                };
                let what = format!("{case}: simulated {}", quantity.name());
                let slack = ROUNDING * exact.abs() + unseen * exact.abs().max(1.0);
                evidence.equal(what, simulated, Measurement::exact(exact), slack);
            }
        }
    }
    evidence.faults()
}

pub fn with_raw_observations(subjects: &[Subject]) -> Vec<String> {
    let mut evidence = Evidence::default();
    for case in subjects.iter().flat_map(Subject::examples) {
        let point = case.evaluate(case.ample_replicates(), 1);
        for (quantity, raw) in raw::simulate(&case) {
            if is_infinite(&point, quantity) {
                continue;
            }
            let what = |name: &str| format!("{case}: {name} against raw observations");
            let slack = raw.value.abs()
                * match quantity {
                    // The oracle takes a law as flat in each cell, and bins the first observation.
                    LossQ05 | LossQ50 | LossQ95 | MiOne => 0.03,
                    _ => raw::GRID_ERROR,
                };
            let is_optional = matches!(quantity, MiOne | ExceedanceMi)
                || (case.model.name(), case.estimator, quantity)
                    == ("logistic", Estimator::PosteriorMean, Mi);
            let mut is_reported = is_optional || point.simulated(quantity).is_some();
            for found in Measurement::each(&point, quantity) {
                evidence.equal(what(quantity.name()), found, raw, slack);
                is_reported = true;
            }
            if quantity == Mi {
                for lower in Measurement::each(&point, MiLower) {
                    evidence.at_most(what("mi_lower"), lower, raw, slack);
                }
                for upper in Measurement::each(&point, MiUpper) {
                    evidence.at_most(what("mi_upper"), raw, upper, slack);
                    is_reported = true;
                }
            }
            if !is_reported || !raw.value.is_finite() {
                evidence.fault(format!("{case}: {} should be {raw:?}", quantity.name()));
            }
        }
    }
    evidence.faults()
}

#[test]
fn simulated_values_agree_with_exact_ones() {
    assert_none(with_exact_values(&Subject::all()));
}

#[test]
fn both_agree_with_a_simulation_of_raw_observations() {
    assert_none(with_raw_observations(&Subject::all()));
}
