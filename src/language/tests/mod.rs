mod accuracy;
mod fuzz;
mod laws;
mod meaning;
mod mistakes;

use super::{Choices, Instance, Program};
use crate::contract::InputError;
use crate::inference::LogDensity;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::{Generator, Streams};
use faer::Mat;

/// A model whose lines are separated by semicolons.
fn try_instance(lines: &str) -> Result<Instance, InputError> {
    Program::parse("m", &lines.replace("; ", "\n"))?.instance(Choices::default())
}

#[track_caller]
fn instance(lines: &str) -> Instance {
    try_instance(lines).unwrap()
}

fn random() -> Generator {
    Streams::new(1, 0, 0).data
}

/// Checks the sum over rows against the rows one by one, and each gradient against differences.
#[track_caller]
fn assert_consistent(instance: &Instance, theta: &[f64], rows: &[Vec<f64>]) {
    const STEP: f64 = 1e-6;
    let (data, cancel, size) = (instance.observe(rows), Cancel::default(), theta.len());
    let shift = |s: usize, j: usize| {
        if s / 2 == j {
            [STEP, -STEP][s % 2]
        } else {
            0.0
        }
    };
    let probes = Mat::from_fn(2 * size + 1, size, |s, j| theta[j] + shift(s, j));
    let is_near = |x: f64, y: f64, tolerance: f64| (x - y).abs() <= tolerance * (1.0 + y.abs());
    let (likelihood, posterior) = (
        instance.likelihood(&data, &cancel),
        instance.posterior(&data, 0.3, &cancel),
    );
    let by_rows: f64 = instance.row_log_likelihoods(theta, rows).iter().sum();
    assert!(is_near(
        -likelihood.energies(probes.as_ref()).total(2 * size),
        by_rows,
        1e-12
    ));
    for target in [posterior, likelihood] {
        let (energies, (again, gradients)) = (
            target.energies(probes.as_ref()),
            target.energies_and_gradients(probes.as_ref()),
        );
        assert!(is_near(again.total(0), energies.total(0), 1e-12));
        for j in 0..size {
            let difference = (energies.total(2 * j) - energies.total(2 * j + 1)) / (2.0 * STEP);
            assert!(
                is_near(gradients[(2 * size, j)], difference, 1e-5),
                "{j}: {gradients:?} {difference}"
            );
        }
    }
    let gradients = likelihood.energies_and_gradients(probes.as_ref()).1;
    for (j, scores) in instance.row_gradients(theta, rows).iter().enumerate() {
        assert!(is_near(
            -scores.iter().sum::<f64>(),
            gradients[(2 * size, j)],
            1e-9
        ));
    }
}

fn simulated(instance: &Instance, rows: usize) -> (Vec<f64>, Vec<Vec<f64>>) {
    let (theta, random) = (instance.true_theta().unwrap(), &mut random());
    let mut columns = instance.draw_inputs(rows, random);
    columns.push(instance.model.draw(&theta, &columns, rows, random));
    (theta, columns)
}
