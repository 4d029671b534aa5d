//! Posteriors that are far from Gaussian: crosses, rings, slabs, many modes and edges.

use super::tests::{assert_agrees, point, scenario};
use crate::contract::Quantity::{self, *};
use crate::simulation::Study;
use crate::theory::Point;

fn only(text: &str, pairs: &str, n: u64, wanted: &[Quantity]) -> Point {
    let scenario = scenario(text, pairs);
    let analysis = scenario.analysis().unwrap();
    let cancel = Default::default();
    let study = Study::new(&scenario, &analysis, &cancel);
    study.only(Some(wanted)).point(n, |_| {})
}

/// An infinite standard error would agree with anything.
#[track_caller]
fn assert_precise(point: &Point, quantity: Quantity, expected: f64, its_se: f64) {
    assert_agrees(point, quantity, expected, its_se);
    let found = point.simulated(quantity).unwrap();
    assert!(found.se < 0.2 * expected.abs(), "{quantity:?} {found:?}");
}

/// The values are at α = ½, from reweighted quasi-random draws of the prior. The network's is NumPyro's.
#[test]
fn the_hard_models_match_their_reference_values() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference/hard");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let table = read("values.csv");
    let rows = Vec::from_iter(
        table
            .lines()
            .skip(1)
            .map(|row| Vec::from_iter(row.split(','))),
    );
    for group in rows.chunk_by(|a, b| a[..2] == b[..2]) {
        let name = group[0][0];
        let pairs = if name == "network" {
            "reps=32"
        } else {
            "reps=128"
        };
        let point = only(
            &read(&format!("{name}.model")),
            pairs,
            group[0][1].parse().unwrap(),
            &[SqError, Kl],
        );
        for row in group {
            let [value, se] = [row[3], row[4]].map(|cell| cell.parse().unwrap());
            assert_precise(&point, row[2].parse().unwrap(), value, se);
        }
    }
}

/// Here importance sampling passes its checks more often when its draws have missed the arms.
#[test]
fn draws_that_pass_by_chance_do_not_bias_the_error() {
    let text = include_str!("../../../tests/reference/hard/triple.model");
    assert_precise(
        &only(text, "reps=2500", 100, &[SqError]),
        SqError,
        1.748_69,
        0.0,
    );
}

/// With a nearly flat prior, the gaps between the sample's extremes and the two ends are independent
/// and exponential for large n: with the mean w/n for the truth, and w/(αn) for the posterior.
#[test]
fn a_posterior_between_two_moving_edges_converges() {
    let text =
        "param a ~ normal(0, 3) = 1; param w ~ lognormal(0, 1) = 2; model y ~ uniform(a, a + w)";
    let point = only(text, "alpha=0.5 reps=128", 2_000, &[SqError]);
    // Each end is off by a difference of the two, with the mean 1 and the variance 5, in units of w/n.
    assert_precise(&point, SqError, (6.0 + 14.0) * 1e-6, 0.0);
    assert_eq!(point.unconverged(), 0);
}

/// (a, φ) and (−a, φ + π) give one wave, so half of the mass is 4 + π² away, on a peak that a
/// millionth of the prior covers.
#[test]
fn the_narrow_twin_of_a_periodic_signal_is_found() {
    let text = "param a ~ normal(0, 1) = 1; param w ~ uniform(1, 20) = 11; param p ~ uniform(0, 2 * pi) = 1.5; \
                input x ~ uniform(0, 10); model y ~ normal(a * sin(w * x + p), 0.3)";
    let point = only(text, "alpha=1 reps=16", 100, &[SqError]);
    assert_precise(
        &point,
        SqError,
        0.5 * (4.0 + std::f64::consts::PI.powi(2)),
        0.05,
    );
}

#[test]
fn a_singular_model_is_not_said_to_have_twins() {
    let remark = |text: &str| {
        point(text, "reps=0", 10)
            .premises
            .facts
            .unidentified
            .unwrap()
    };
    for (truth, words) in [(0, "Fisher information is singular"), (1, "not identified")] {
        for mean in ["a^2", "a^2 * x"] {
            let text = format!(
                "param a ~ normal(0, 1) = {truth}; input x ~ normal(0, 1); model y ~ normal({mean}, 1)"
            );
            assert!(remark(&text).contains(words), "{text}");
        }
    }
}
