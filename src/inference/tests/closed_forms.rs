//! With a squared loss, every method must reproduce the closed forms of the linear model.

use crate::inference::*;
use crate::numerics::assert_close;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;
use faer::{Col, Mat, MatRef, Side};

const PRECISIONS: [f64; 3] = [0.5, 2.0, 0.1];

/// A regression that does not say that it is one, in coordinates multiplied by `units`.
struct Opaque<'a> {
    rows: RowWise<'a>,
    units: Col<f64>,
}

impl LogDensity for Opaque<'_> {
    fn dimension(&self) -> usize {
        3
    }

    fn rows(&self) -> usize {
        self.rows.rows()
    }

    fn cancel(&self) -> &Cancel {
        self.rows.cancel
    }

    fn energies(&self, draws: MatRef<f64>) -> Energies {
        self.energies_and_gradients(draws).0
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Energies, Mat<f64>) {
        let units = self.units.as_diagonal();
        let (energies, gradients) = self.rows.energies_and_gradients((draws * units).as_ref());
        (energies, gradients * units)
    }

    fn prior_log_scale(&self) -> f64 {
        self.rows.prior_log_scale()
    }
}

/// Runs `test` on a correlated table, with its exact posterior and log-evidence.
fn with_table(test: impl FnOnce(RowWise, Gaussian, f64)) {
    let mixing = faer::mat![[1.0, 0.8, 0.64], [0.0, 0.6, 0.48], [0.0, 0.0, 0.6]];
    let design = normals(60, 3, &mut Streams::new(1, 0, 0).data) * mixing;
    let response = Col::from_fn(60, |i| 2.0 * design[(i, 0)] + (i as f64).sin());
    let prior = Gaussian::independent(&PRECISIONS);
    let precision = design.transpose() * &design + &prior.root * &prior.root;
    let mut exact = Gaussian::new(
        Col::zeros(3),
        precision.llt(Side::Lower).unwrap().L().to_owned(),
    );
    let whitened = &exact.spread * (design.transpose() * &response);
    exact.mean = exact.spread.transpose() * &whitened;
    let log_evidence = 0.5 * (whitened.squared_norm_l2() - response.squared_norm_l2())
        + prior.log_scale()
        - exact.log_scale();
    let (design, loss, cancel) = (
        design.as_ref(),
        &Squares(response.iter().map(|&y| (y, 1.0)).collect()),
        &Cancel::default(),
    );
    test(
        RowWise {
            design,
            loss,
            prior_precisions: &PRECISIONS,
            cancel,
        },
        exact,
        log_evidence,
    );
}

fn opaque(rows: RowWise) -> Opaque {
    Opaque {
        rows,
        units: Col::ones(3),
    }
}

#[test]
fn the_optimisers_reach_the_closed_forms() {
    with_table(|rows, exact, log_evidence| {
        for target in [&rows as &dyn LogDensity, &opaque(rows)] {
            for family in [Family::Mode, Family::FullRank] {
                let found = optimise(target, family);
                assert!(
                    found.converged && found.law.summary().divergence_from(&exact).abs() < 1e-12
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
        }
    });
}

#[test]
fn the_mode_is_found_in_any_units() {
    with_table(|rows, exact, _| {
        let units = faer::col![1e9, 1.0, 1e-7];
        let found = optimise(
            &Opaque {
                rows,
                units: units.clone(),
            },
            Family::Mode,
        );
        assert!(found.converged);
        for j in 0..3 {
            assert!((found.law.mean[j] * units[j] - exact.mean[j]).abs() < 1e-5 * exact.sd(j));
            assert_close(found.law.sd(j) * units[j], exact.sd(j), 1e-8);
        }
    });
}

#[test]
fn a_variational_search_recovers_from_a_wrong_start() {
    with_table(|rows, exact, _| {
        let start = Gaussian::independent(&[1.0, 30.0, 400.0]);
        let found = variational_from(&opaque(rows), Family::FullRank, &start);
        assert!(found.converged && found.law.summary().divergence_from(&exact) < 1e-7);
    });
}

/// The guides are wrong on purpose: with the right one, the answer would need no draws.
#[test]
fn the_samplers_reach_the_closed_forms_from_a_wrong_guide() {
    with_table(|rows, exact, log_evidence| {
        for target in [&rows as &dyn LogDensity, &opaque(rows)] {
            let random = &mut Streams::new(1, 0, 0).posterior;
            let other_prior = RowWise {
                prior_precisions: &[0.01; 3],
                ..rows
            };
            let near = sample_log_concave(
                target,
                &optimise(&other_prior, Family::FullRank),
                20_000,
                random,
            );
            let mut far = optimise(target, Family::MeanField);
            far.law = far.law.widened(0.3);
            let far = sample_log_concave(target, &far, 32_000, random);
            assert_eq!(near.method, Method::Importance);
            assert!(matches!(far.method, Method::Sequential { .. }) && far.converged);
            for (found, tolerance) in [(near, 0.02), (far, 0.1)] {
                let truth = exact.summary();
                assert!(
                    (found.log_evidence - log_evidence).abs() < tolerance,
                    "{} ± {} against {log_evidence}",
                    found.log_evidence,
                    found.log_evidence_error
                );
                assert!((found.summary.entropy - truth.entropy).abs() < tolerance);
                for j in 0..3 {
                    let sd = truth.covariance[(j, j)].sqrt();
                    assert!((found.summary.mean[j] - truth.mean[j]).abs() < tolerance * sd);
                    assert_close(found.summary.covariance[(j, j)].sqrt(), sd, tolerance);
                    let (low, high) = interval(found.draws.col_as_slice(j), &found.weights, 0.95);
                    assert_close(high - low, 2.0 * 1.96 * sd, tolerance);
                }
            }
        }
    });
}

#[test]
fn particles_in_whitened_coordinates_come_back_with_the_closed_forms() {
    with_table(|rows, exact, log_evidence| {
        // The guide is that of other responses, with other weights.
        let other = (0..60).map(|i| (2.0 * rows.design[(i, 0)], 0.2 + 0.04 * i as f64));
        let loss = &Squares(other.collect());
        let guide = Guide::best(RowWise { loss, ..rows });
        assert!(guide.optimum.law.summary().divergence_from(&exact) > 0.2);
        let size = smc::Size {
            chains: 4_000,
            first_draws: 8,
            leapfrogs: 5,
            draws: 16_000,
            is_log_concave: true,
            is_whitened: true,
        };
        let found = whitened::sample(rows, &guide, size, &mut Streams::new(1, 0, 0).posterior);
        let losses = rows.losses(found.particles.points.as_ref());
        for (found, expected) in found.particles.energies.losses.iter().zip(losses) {
            assert_close(*found, expected, 1e-10);
        }
        let found = found.into_weighted(&rows, true);
        assert!(found.converged && (found.log_evidence - log_evidence).abs() < 0.05);
        let truth = exact.summary();
        // This is KL(found‖exact) with the exact entropy, so it sees a wrong mean or scale.
        assert!((found.summary.cross_entropy(&exact) - truth.entropy).abs() < 0.05);
        assert!((found.summary.entropy - truth.entropy).abs() < 0.07);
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
