use super::Uniform;
use crate::contract::Estimator::{Mle, Tempered};
use crate::contract::Quantity::*;
use crate::contract::{Model, Setup, Value};
use crate::models::probe::{
    assert_marginal_is_consistent, assert_simulation_agrees, build, exact, sampling,
};
use crate::numerics::assert_close;

#[test]
fn the_information_settles_once_the_priors_scale_is_forgotten() {
    let posterior = build(&Uniform, Tempered, "prior_a=3 alpha=0.25");
    for n in [100, 1_000_000_000] {
        assert_close(
            exact(&*posterior, n, Mi),
            (1.25 + 3.0 / n as f64).ln(),
            1e-11,
        );
    }
}

/// The expected values are nested integrals of the Pareto densities, in SciPy.
#[test]
fn small_samples_match_brute_force() {
    let cases = [
        (
            "prior_a=2.5 prior_b=0.7 alpha=0.5",
            3,
            [0.3505573193, 0.1388682245, 0.363162159],
        ),
        (
            "prior_a=0.25 prior_b=0.2 alpha=0.25",
            1,
            [0.2239228733, 0.7899454468, 0.2605479175],
        ),
    ];
    for ((settings, n, [mi, renyi, psi_renyi]), t) in cases.into_iter().zip([1.5, 0.25]) {
        let posterior = build(&Uniform, Tempered, &format!("{settings} order=0.3"));
        assert_close(exact(&*posterior, n, Mi), mi, 1e-8);
        assert_close(exact(&*posterior, n, Renyi), renyi, 1e-8);
        assert_close(
            posterior.prior_mass().unwrap().psi_renyi(t).unwrap(),
            psi_renyi,
            1e-8,
        );
    }
}

#[test]
fn the_squared_error_falls_like_the_inverse_square() {
    // n·x tends to the difference of exponentials with rates α and 1.
    let posterior = build(&Uniform, Tempered, "theta0=3");
    assert_close(
        exact(&*posterior, 1_000_000_000, SqError),
        9.0 * 6e-18,
        1e-7,
    );
}

#[test]
fn infinite_values_are_named_and_never_simulated() {
    let heavy = build(&Uniform, Tempered, "prior_a=1");
    for quantity in [Kl, SqError] {
        assert!(matches!(
            heavy.exact(2).get(quantity),
            Some(Value::Infinite(_))
        ));
        assert!(!heavy.sampler(sampling(2)).quantities().contains(&quantity));
    }
    assert!(heavy.exact(3).finite(SqError).is_some());
    assert!(matches!(
        build(&Uniform, Mle, "").exact(9).get(Mi),
        Some(Value::Infinite(_))
    ));
}

#[test]
fn simulation_agrees_with_the_exact_values() {
    for settings in [
        "",
        "prior_b=0.95 order=0.9",
        "prior_a=0.25 alpha=0.25",
        "prior_a=1e4",
    ] {
        for (estimator, n) in [
            (Tempered, 1),
            (Tempered, 20),
            (Tempered, 1_000_000_000),
            (Mle, 3),
        ] {
            assert_simulation_agrees(&*build(&Uniform, estimator, settings), n, 10_000, settings);
        }
    }
}

#[test]
fn a_posterior_that_the_data_seldom_move_claims_no_precision() {
    let tight = build(&Uniform, Tempered, "prior_b=0.9999");
    let warning = |n| tight.sampler(sampling(n)).unreliable_error(Llr);
    assert!(warning(10).is_some() && warning(10_000).is_none());
}

#[test]
fn the_picture_shows_densities() {
    for n in [10, 1_000_000_000] {
        assert_marginal_is_consistent(&*build(&Uniform, Tempered, ""), n);
    }
}

#[test]
fn a_prior_that_misses_the_truth_is_refused() {
    let mut setup = Setup::new(Uniform.parameters(), Tempered);
    setup.set("prior_b", "2").unwrap();
    let refusal = Uniform.validate(&setup).unwrap_err().to_string();
    assert!(refusal.starts_with("prior_b (2) must be below theta0 (1)"));
}
