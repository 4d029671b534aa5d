//! Each check fails on a real model that has been broken on purpose.

use crate::altered::{Change, altered};
use crate::subject::Subject;
use crate::{agreement, calibration, limits, properties, sharing};
use mib_tui::Quantity::{BoundMi, Kl, Mi, Renyi};
use mib_tui::{MODELS, run_command_line};
use std::process::ExitCode;

/// The first model's default estimator, after `change`.
fn broken(change: Change) -> Vec<Subject> {
    Subject::of(altered(MODELS[0], change))[..1].to_vec()
}

#[track_caller]
fn assert_all_mention(faults: Vec<String>, words: &str) {
    assert!(!faults.is_empty(), "the fault went unnoticed");
    assert!(
        faults.iter().all(|fault| fault.contains(words)),
        "{faults:#?}"
    );
}

#[test]
fn simulation_catches_an_exact_value_that_is_three_percent_off() {
    let faults = agreement::with_exact_values(&broken(Change::Scaled(Kl, 1.03)));
    assert_all_mention(faults, "simulated kl:");
}

#[test]
fn raw_observations_catch_a_mistake_that_exact_and_simulated_values_share() {
    let subjects = broken(Change::DoubledSample);
    assert!(agreement::with_exact_values(&subjects).is_empty());
    assert_all_mention(
        agreement::with_raw_observations(&subjects),
        "against raw observations",
    );
}

#[test]
fn the_limits_catch_an_information_that_is_one_percent_off() {
    assert_all_mention(limits::check(&broken(Change::Scaled(Mi, 1.01))), ": mi:");
}

#[test]
fn the_properties_catch_a_nan_and_a_risk_above_its_bound() {
    assert_all_mention(
        properties::check(&broken(Change::Scaled(Kl, f64::NAN))),
        "beyond the range of floating-point numbers",
    );
    assert_all_mention(
        properties::check(&broken(Change::Scaled(Renyi, 2.0))),
        "renyi ≤ bound",
    );
}

#[test]
fn calibration_catches_errors_that_are_too_small() {
    assert_all_mention(
        calibration::check(&broken(Change::RepeatedBatches)),
        "intervals missed",
    );
}

#[test]
fn sharing_catches_an_estimator_with_datasets_of_its_own() {
    let estimator = MODELS[0].estimators()[1];
    let faults = sharing::check(&[altered(MODELS[0], Change::OwnDatasets(estimator))]);
    assert_all_mention(faults, &format!("--estimator {} ", estimator.name()));
}

#[test]
fn an_information_that_is_never_recorded_gives_no_bound() {
    // The sampler of the correlated mean's MLE does not record it.
    let mle = &Subject::of(altered(MODELS[1], Change::Unrecorded(Mi)))[2];
    let point = mle.evaluate(100, 1);
    assert!(point.simulated(Renyi).is_some());
    assert_eq!(
        [point.simulated(Mi), point.simulated(BoundMi)],
        [None, None]
    );
}

#[test]
fn the_check_command_fails_on_a_bound_that_is_too_small() {
    let check = |factor| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("audit.csv");
        let words = "mib-tui check --estimator tempered --n 100 --reps 0 --format csv -o";
        let arguments = words.split(' ').chain(path.to_str());
        let code = run_command_line(arguments, &[altered(MODELS[0], Change::Scaled(Mi, factor))]);
        let is_violation = |row: &str| row.contains("main theorem") && row.contains(",violated");
        (
            code,
            std::fs::read_to_string(&path)
                .unwrap()
                .lines()
                .any(is_violation),
        )
    };
    assert_eq!(check(1.0), (ExitCode::SUCCESS, false));
    assert_eq!(check(0.5), (ExitCode::from(1), true));
}
