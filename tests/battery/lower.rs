//! Lower bounds and the free energy's steps: where they exist, and what they tend to.

use crate::subject::{Subject, finite, is_infinite};
use mib_tui::Estimator::Tempered;
use mib_tui::Quantity::*;

fn posteriors() -> Vec<Subject> {
    let is_posterior = |s: &Subject| ["tempered", "mean-field"].contains(&s.estimator.name());
    let is_right = |s: &Subject| s.setting("dispersion").is_none();
    let subjects = Subject::all().into_iter().filter(is_posterior);
    subjects
        .flat_map(|s| s.examples())
        .filter(is_right)
        .collect()
}

/// `properties` holds them below their losses, which it can do only where they have a value.
#[test]
fn each_model_has_its_lower_bounds_and_they_are_not_empty() {
    for case in posteriors() {
        let expected: &[_] = match case.model.name() {
            "logistic" => &[],
            "uniform" => &[LowerBoundRenyi, LowerBoundSqError],
            "categorical" => &[LowerBoundRenyi, LowerBoundKl],
            _ => &[LowerBoundRenyi, LowerBoundKl, LowerBoundSqError],
        };
        let point = case.at(1000).evaluate(0, 1);
        for (bound, loss) in [
            (LowerBoundRenyi, Renyi),
            (LowerBoundKl, Kl),
            (LowerBoundSqError, SqError),
        ] {
            let needs_more = bound == LowerBoundRenyi && finite(&point, BoundLocalised).is_none();
            let found = finite(&point, bound);
            let is_expected = expected.contains(&bound) && !needs_more;
            assert_eq!(found.is_some(), is_expected, "{case}: {bound:?}");
            if let Some((bound, loss)) = found.zip(finite(&point, loss)) {
                assert!(0.0 < bound && bound <= loss, "{case}: {bound} {loss}");
            }
        }
    }
}

/// By Laplace's method n·`lower_bound_kl` tends to d/(2eα), and the others to d/2.
#[test]
fn in_a_regular_model_they_reach_their_limits() {
    let (n, mut compared) = (1_000_000, 0);
    for case in posteriors().iter().filter(|s| s.estimator == Tempered) {
        let point = case.at(n).evaluate(0, 1);
        if finite(&point, MiLimit).is_none() || is_infinite(&point, Kl) {
            continue;
        }
        let (n, alpha) = (n as f64, case.get("alpha"));
        let half_d = 0.5 * n * finite(&point, RateDN).unwrap();
        for (quantity, factor) in [
            (LowerBoundKl, n * std::f64::consts::E * alpha),
            (FreeEnergyStep, n),
            (LearningCoefficient, 1.0),
            (PriorDimension, 1.0),
        ] {
            if let Some(value) = finite(&point, quantity) {
                let ratio = factor * value / half_d;
                assert!((ratio - 1.0).abs() < 2e-3, "{case}: {quantity:?} {ratio}");
                compared += 1;
            }
        }
    }
    assert!(compared >= 40, "{compared}");
}

#[test]
fn the_steps_add_up_to_the_free_energy_and_none_exceeds_alpha_times_kl() {
    for case in posteriors().iter().filter(|s| s.estimator == Tempered) {
        let points = [3, 4, 5].map(|n| case.at(n).evaluate(0, 1));
        let Some(mut total) = finite(&points[0], FreeEnergy) else {
            continue;
        };
        for point in &points[..2] {
            let step = finite(point, FreeEnergyStep).unwrap();
            let most = finite(point, Kl).map_or(f64::INFINITY, |kl| case.get("alpha") * kl);
            assert!(0.0 < step && step <= most, "{case}: {step} {most}");
            total += step;
        }
        let last = finite(&points[2], FreeEnergy).unwrap();
        assert!((total / last - 1.0).abs() < 1e-10, "{case}: {total} {last}");
    }
}

/// By SciPy's quadrature of the Pareto prior, and a bounded search.
#[test]
fn the_uniform_models_error_is_pinned_at_one_over_n_squared() {
    let uniform = posteriors()
        .into_iter()
        .find(|s| s.model.name() == "uniform");
    let case = Subject {
        settings: "alpha=0.5 theta0=1 prior_a=2 prior_b=0.5".into(),
        ..uniform.unwrap()
    };
    for (n, expected) in [
        (3, 4.52833795e-03),
        (1_000, 2.32336266e-07),
        (1_000_000, 2.34197453e-13),
    ] {
        let found = finite(&case.at(n).evaluate(0, 1), LowerBoundSqError).unwrap();
        assert!((found / expected - 1.0).abs() < 1e-6, "{n}: {found}");
    }
}
