//! The diagnostics against ArviZ's, on the arrays of tests/reference/generator/diagnostics.py.

use crate::inference::{ChainDiagnostics, smooth_tail, trusted_shape};
use crate::numerics::assert_close;
use crate::numerics::special::log_sum_exp;

/// Park and Miller's generator.
fn uniforms(count: usize) -> Vec<f64> {
    let states = std::iter::successors(Some(1_u64), |state| Some(state * 48_271 % 2_147_483_647));
    Vec::from_iter((states.skip(1).take(count)).map(|state| state as f64 / 2_147_483_647.0))
}

/// Four autoregressions, each value then changed according to its place.
fn chains(length: usize, memory: f64, change: impl Fn(f64, usize) -> f64) -> Vec<f64> {
    let mut values = Vec::from_iter(uniforms(4 * length).iter().map(|u| u - 0.5));
    for s in (0..values.len()).filter(|s| s % length > 0) {
        values[s] += memory * values[s - 1];
    }
    Vec::from_iter(values.iter().enumerate().map(|(s, &x)| change(x, s)))
}

fn reference(name: &str) -> Vec<f64> {
    let mut lines = include_str!("../../../tests/reference/diagnostics.csv").lines();
    let cells = lines.find_map(|line| line.strip_prefix(&format!("{name},")));
    Vec::from_iter(cells.unwrap().split(',').flat_map(str::parse::<f64>))
}

#[test]
fn r_hat_and_the_effective_draws_are_arvizs() {
    let last = |s: usize| f64::from(s >= 600);
    for (name, values) in [
        ("independent", chains(500, 0.0, |x, _| x)),
        ("slow", chains(500, 0.95, |x, _| x)),
        ("antithetic", chains(200, -0.6, |x, _| x)),
        ("shifted", chains(200, 0.3, |x, s| x + 0.4 * last(s))),
        ("wider", chains(200, 0.3, |x, s| x * (1.0 + 2.0 * last(s)))),
        (
            "drifting",
            chains(200, 0.3, |x, s| x + (s % 200) as f64 / 200.0),
        ),
        ("tied", chains(200, 0.5, |x, _| (4.0 * x).floor())),
        ("heavy", chains(200, 0.5, |x, _| 1.0 / x)),
    ] {
        let found = ChainDiagnostics::of(&values, 4);
        let found = [found.r_hat, found.bulk_draws, found.tail_draws];
        let expected = reference(name);
        assert_eq!(expected.len(), 3);
        (0..3).for_each(|k| assert_close(found[k], expected[k], 1e-7));
    }
}

#[test]
fn chains_that_never_move_do_not_agree() {
    for place in [|_, _| 2.5, |_, s| (s / 200) as f64] {
        let found = ChainDiagnostics::of(&chains(200, 0.0, place), 4);
        assert_eq!(found.r_hat, f64::INFINITY);
    }
}

#[test]
fn the_pareto_shape_and_the_smoothed_weights_are_arvizs() {
    for (count, power) in [(100, 0.3), (1000, 0.6), (1000, 1.2), (4000, 0.1)] {
        let mut logs = Vec::from_iter(uniforms(count).iter().map(|u| -power * u.ln()));
        let expected = reference(&format!("pareto {count} {power}"));
        assert_close(smooth_tail(&mut logs), expected[0], 1e-7);
        let largest = logs.iter().copied().fold(f64::MIN, f64::max);
        assert_close(largest - log_sum_exp(&logs), expected[1], 1e-7);
    }
    assert_close(trusted_shape(100), 0.5, 1e-12);
    assert_eq!(trusted_shape(2_500), 0.7);
}
