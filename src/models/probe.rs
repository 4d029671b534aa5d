//! Checks that the tests of several models share.

use crate::contract::pictures::Fitted;
use crate::contract::{Batch, Estimator, Experiment, Model, Quantity, Sampling, setup_of};
use crate::numerics::assert_close;
use crate::numerics::cancel::Cancel;
use crate::numerics::moments::Moments;
use crate::numerics::random::Streams;
use std::sync::LazyLock;

static NEVER: LazyLock<Cancel> = LazyLock::new(Cancel::default);

pub fn build(model: &dyn Model, estimator: Estimator, settings: &str) -> Box<dyn Experiment> {
    model.build(&setup_of(model, estimator, settings)).unwrap()
}

pub fn sampling(n: u64) -> Sampling<'static> {
    Sampling {
        n,
        seed: 1,
        replicates: 1000,
        cancel: &NEVER,
    }
}

#[track_caller]
pub fn exact(experiment: &dyn Experiment, n: u64, quantity: Quantity) -> f64 {
    experiment.exact(n).finite(quantity).unwrap()
}

pub fn simulate(experiment: &dyn Experiment, n: u64, wanted: &[Quantity], count: usize) -> Moments {
    let sampler = experiment.sampler(sampling(n));
    Batch::new(wanted, &NEVER).simulate(&*sampler, Streams::new(1, n, 0), count)
}

/// Fails if a simulated mean is five standard errors from its exact value.
#[track_caller]
pub fn assert_simulation_agrees(experiment: &dyn Experiment, n: u64, count: usize, label: &str) {
    let (values, quantities) = (
        experiment.exact(n),
        experiment.sampler(sampling(n)).quantities(),
    );
    let moments = simulate(experiment, n, &quantities, count);
    for (column, &quantity) in quantities.iter().enumerate() {
        let Some(expected) = values.get(quantity) else {
            continue;
        };
        let (mean, se) = (
            moments.mean(column),
            moments.covariance_of_means(column, column).sqrt(),
        );
        assert!(
            expected
                .finite()
                .is_some_and(|x| (mean - x).abs() <= 5.0 * se + 1e-9 * x.abs()),
            "{label}, n = {n}: {quantity:?} is {expected:?}, but simulated as {mean:e} ± {se:e}"
        );
    }
}

/// Fails unless the picture holds nearly all of ρ̄ and of the localised prior, and drawn
/// posteriors average to ρ̄.
#[track_caller]
pub fn assert_marginal_is_consistent(experiment: &dyn Experiment, n: u64) {
    const DRAWS: u64 = 500;
    let marginal = experiment
        .pictures()
        .unwrap()
        .marginal(sampling(n), 3.0 * n as f64)
        .unwrap();
    let (step, average) = (
        marginal.grid[1] - marginal.grid[0],
        marginal.average.unwrap(),
    );
    for heights in [Some(&average), marginal.localised_prior.as_ref()]
        .into_iter()
        .flatten()
    {
        assert_close(step * heights.iter().sum::<f64>(), 1.0, 0.01);
    }
    let mut gaps = average;
    for batch in 0..DRAWS {
        let Fitted::Law(heights) = (marginal.draw)(&mut Streams::new(1, n, batch)) else {
            panic!("a posterior is a law");
        };
        gaps.iter_mut()
            .zip(heights)
            .for_each(|(gap, height)| *gap -= height / DRAWS as f64);
    }
    let distance = step * gaps.iter().map(|gap| gap.abs()).sum::<f64>();
    assert!(
        distance < 3.0 / (DRAWS as f64).sqrt(),
        "the draws are {distance} from the average"
    );
}
