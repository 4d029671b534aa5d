//! Under one seed a model's estimators see the same datasets, so their losses move together.

use crate::altered::{Change, altered};
use crate::evidence::{Measurement, assert_none, threshold};
use crate::subject::Subject;
use mib_tui::Quantity::{Llr, SqError, SqErrorUnseparated, TrainRisk};
use mib_tui::{MODELS, Model, Quantity};

const SEEDS: u64 = 100;

/// Sharing only the first of these would leave a correlation too small to pass.
const REPLICATES: u64 = 8;

/// The quantities that depend least on draws from a posterior.
const TRACES: [Quantity; 4] = [SqError, SqErrorUnseparated, Llr, TrainRisk];

/// For each of those that the estimator simulates, its value under each seed.
fn traces(case: &Subject) -> Vec<Vec<f64>> {
    let quick = Subject {
        model: altered(case.model, Change::SimulationOnly),
        ..case.clone()
    };
    let points: Vec<_> = (0..SEEDS)
        .map(|seed| quick.evaluate(REPLICATES, seed))
        .collect();
    let trace = |quantity| {
        points
            .iter()
            .map(|p| Some(p.simulated(quantity)?.value))
            .collect()
    };
    TRACES.into_iter().filter_map(trace).collect()
}

fn correlation(left: &[f64], right: &[f64]) -> f64 {
    let covariance = |a: &[f64], b: &[f64]| -> f64 {
        let [a_mean, b_mean] = [a, b].map(|values| Measurement::mean_of(values).value);
        a.iter()
            .zip(b)
            .map(|(a, b)| (a - a_mean) * (b - b_mean))
            .sum()
    };
    covariance(left, right) / (covariance(left, left) * covariance(right, right)).sqrt()
}

pub fn check(models: &[&'static dyn Model]) -> Vec<String> {
    let others = models
        .iter()
        .flat_map(|&model| Subject::of(model).into_iter().skip(1));
    let cases: Vec<Subject> = others.map(|subject| subject.examples().remove(0)).collect();
    assert!(!cases.is_empty(), "nothing was compared");
    // Fisher's transform of a correlation between unrelated values has variance 1/(count − 3).
    let comparisons = 2 * TRACES.len().pow(2) * cases.len();
    let least = (threshold(comparisons) / (SEEDS as f64 - 3.0).sqrt()).tanh();
    let follows_default = |case: Subject| {
        let default = Subject {
            estimator: case.model.estimators()[0],
            ..case.clone()
        };
        let theirs = traces(&default);
        traces(&case)
            .iter()
            .any(|own| theirs.iter().any(|t| correlation(own, t).abs() > least))
    };
    // An MLE is erratic on few observations, and a finite choice no longer varies on many.
    let shares = |case: &Subject| {
        [1000, case.n]
            .into_iter()
            .any(|n| follows_default(case.at(n)))
    };
    let apart = cases.iter().filter(|case| !shares(case));
    apart
        .map(|case| format!("{case}: it is unrelated to the default estimator"))
        .collect()
}

#[test]
fn estimators_share_their_datasets() {
    assert_none(check(MODELS));
}
