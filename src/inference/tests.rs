//! With a squared loss, every method must reproduce the closed forms of the linear model.

use super::*;
use crate::model::Dataset;
use crate::models::regression::correlation_root;
use crate::models::regression::least_squares::LeastSquares;
use crate::numerics::assert_close;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;

const ALPHA: f64 = 0.5;
const NOISE_VAR: f64 = 2.0;
const PRECISIONS: [f64; 3] = [0.5, 2.0, 0.1];

impl RowLoss for Dataset {
    fn add_losses(&self, row: usize, etas: &mut [f64], totals: &mut [f64]) {
        self.add_losses_with_slopes(row, etas, totals);
    }

    fn add_losses_with_slopes(&self, row: usize, etas: &mut [f64], totals: &mut [f64]) {
        for (eta, total) in etas.iter_mut().zip(totals) {
            let at = self.smoothed(row, *eta, 0.0);
            (*eta, *total) = (at.slope, *total + at.value);
        }
    }

    fn smoothed(&self, row: usize, mean: f64, variance: f64) -> Smoothed {
        let (error, curvature) = (mean - self.response[row], ALPHA / NOISE_VAR);
        let constant = ALPHA * (std::f64::consts::TAU * NOISE_VAR).ln();
        let value = 0.5 * (curvature * (error * error + variance) + constant);
        Smoothed {
            value,
            slope: curvature * error,
            curvature,
        }
    }
}

/// Runs `test` on a correlated table, with its exact posterior and log-evidence.
fn with_table(test: impl FnOnce(Target, Gaussian, f64)) {
    let design = normals(60, 3, &mut Streams::new(1, 0, 0).data) * correlation_root(3, 0.8);
    let response = (0..60)
        .map(|i| 2.0 * design[(i, 0)] + (i as f64).sin())
        .collect();
    let data = Dataset {
        terms: vec![],
        design,
        response,
        response_name: String::new(),
    };
    let (exact, log_evidence) = LeastSquares::new(&data).posterior(NOISE_VAR, ALPHA, &PRECISIONS);
    let (design, cancel) = (data.design.as_ref(), &Cancel::default());
    test(
        Target {
            design,
            loss: &data,
            prior_precisions: &PRECISIONS,
            cancel,
        },
        exact,
        log_evidence,
    );
}

#[test]
fn the_optimisers_reach_the_closed_forms() {
    with_table(|target, exact, log_evidence| {
        for family in [Family::Mode, Family::FullRank] {
            assert!(
                optimise(target, family)
                    .law
                    .summary()
                    .divergence_from(&exact)
                    .abs()
                    < 1e-12
            );
        }
        assert_close(
            optimise(target, Family::FullRank).objective,
            -log_evidence,
            1e-12,
        );

        let mean_field = optimise(target, Family::MeanField);
        let summary = mean_field.law.summary();
        for j in 0..3 {
            assert_close(summary.mean[j], exact.mean[j], 1e-10);
            assert_close(
                summary.covariance[(j, j)] * exact.root.row(j).squared_norm_l2(),
                1.0,
                1e-10,
            );
        }
        assert_close(
            mean_field.objective + log_evidence,
            summary.divergence_from(&exact),
            1e-10,
        );
    });
}

/// The guides are wrong on purpose: with the right one, the answer would need no draws.
#[test]
fn the_samplers_reach_the_closed_forms_from_a_wrong_guide() {
    with_table(|target, exact, log_evidence| {
        let random = &mut Streams::new(1, 0, 0).posterior;
        let other_prior = Target {
            prior_precisions: &[0.01; 3],
            ..target
        };
        let near = sample(
            target,
            &optimise(other_prior, Family::FullRank),
            20_000,
            random,
        );
        let mut far = optimise(target, Family::MeanField);
        far.law = far.law.widened(0.3);
        let far = sample(target, &far, 4_000, random);
        assert_eq!(near.method, Method::Importance);
        assert!(matches!(far.method, Method::Sequential(_)) && far.converged);
        for (found, tolerance) in [(near, 0.02), (far, 0.1)] {
            let truth = exact.summary();
            assert!((found.log_evidence - log_evidence).abs() < tolerance);
            assert!((found.summary.entropy - truth.entropy).abs() < tolerance);
            for j in 0..3 {
                let sd = truth.covariance[(j, j)].sqrt();
                assert!((found.summary.mean[j] - truth.mean[j]).abs() < tolerance * sd);
                assert_close(found.summary.covariance[(j, j)].sqrt(), sd, tolerance);
                let (low, high) = found.interval(j, 0.95);
                assert_close(high - low, 2.0 * 1.96 * sd, tolerance);
            }
        }
    });
}

#[test]
fn a_gaussian_survives_its_covariance() {
    with_table(|_, exact, _| {
        let Summary {
            mean, covariance, ..
        } = exact.summary();
        let again = Gaussian::with_covariance(mean, covariance.as_ref()).unwrap();
        assert!((again.root - &exact.root).norm_max() < 1e-12);
    });
}
