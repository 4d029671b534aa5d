use super::{BERNOULLI, EXPONENTIAL, POISSON};
use crate::contract::Estimator::{Mle, NetMle, Tempered};
use crate::contract::Quantity::*;
use crate::contract::pictures::Fitted;
use crate::contract::{Experiment, Model, Setup, Value};
use crate::models::probe::{
    assert_marginal_is_consistent, assert_simulation_agrees, build, exact, sampling, simulate,
};
use crate::numerics::random::Streams;
use crate::numerics::{assert_close, linear_grid};

const FAMILIES: [&dyn Model; 3] = [&BERNOULLI, &POISSON, &EXPONENTIAL];

fn is_infinite(value: Option<Value>) -> bool {
    matches!(value, Some(Value::Infinite(_)))
}

#[test]
fn the_mle_of_a_rare_event_has_infinite_kl_and_finite_information() {
    let rare = build(&BERNOULLI, Mle, "theta0=0.05 order=0.5");
    assert!(is_infinite(rare.exact(20).get(Kl)));
    assert_close(exact(&*rare, 20, Renyi), 0.0229227, 3e-6);
    assert_close(exact(&*rare, 20, Mi), 1.292221, 1e-6);
    assert!(is_infinite(
        build(&BERNOULLI, Mle, "theta0=0.3").exact(100).get(Kl)
    ));
    assert!(is_infinite(
        build(&POISSON, Mle, "upper=9").exact(1_000_000_000).get(Kl)
    ));
}

#[test]
fn the_exponential_mle_has_only_the_moments_below_n() {
    let mle = build(&EXPONENTIAL, Mle, "");
    assert!(is_infinite(mle.exact(1).get(Kl)) && is_infinite(mle.exact(2).get(SqError)));
    assert!(is_infinite(mle.exact(10).get(Mi)));
    assert_close(exact(&*mle, 10, Kl), 0.0602786, 1e-6);
    // θ₀²(n+2)/((n−1)(n−2)).
    assert_close(exact(&*mle, 3, SqError), 2.25 * 2.5, 1e-10);
    let is_heavy = |n, quantity| {
        mle.sampler(sampling(n))
            .unreliable_error(quantity)
            .is_some()
    };
    assert!(is_heavy(2, Kl) && !is_heavy(3, Kl) && is_heavy(4, SqError) && !is_heavy(5, SqError));
    assert!(!mle.sampler(sampling(1)).quantities().contains(&Kl));
    assert!(exact(&*build(&EXPONENTIAL, Mle, "upper=10"), 1, SqError) < 8.5 * 8.5);
}

#[test]
fn a_vague_prior_or_a_distant_limit_leaves_the_exponential_tail_heavy() {
    let is_heavy = |estimator, settings| {
        let experiment = build(&EXPONENTIAL, estimator, settings);
        experiment
            .sampler(sampling(2))
            .unreliable_error(SqError)
            .is_some()
    };
    assert!(is_heavy(Tempered, "prior_b=0.001") && is_heavy(Mle, "upper=1e6"));
    assert!(!is_heavy(Tempered, "") && !is_heavy(Tempered, "prior_b=0.001 upper=9"));
    assert!(!is_heavy(NetMle, ""));
}

/// The expected values are plain sums over every count and a dense grid of θ, in SciPy.
#[test]
fn restricted_models_match_brute_force() {
    const CUT: &str = "prior_a=2.5 prior_b=4 lower=0.28 upper=0.7 alpha=0.7 order=0.4";
    const PILED: &str = "prior_a=900 prior_b=2 lower=0.1 upper=0.6";
    const CLAMPED: &str = "lower=0.299 upper=0.7 order=0.4";
    const NET: &str = "lower=0.1 upper=0.9 order=0.4 cells=501";
    let cases: [(&dyn Model, _, _, u64, _); 8] = [
        (
            &BERNOULLI,
            Tempered,
            CUT,
            40,
            [0.007242919867, 0.1142448173],
        ),
        (
            &POISSON,
            Tempered,
            CUT,
            3000,
            [0.0001212606257, 0.2171128529],
        ),
        (
            &EXPONENTIAL,
            Tempered,
            CUT,
            1,
            [0.04855223139, 0.0301609154],
        ),
        (
            &BERNOULLI,
            Tempered,
            PILED,
            40,
            [0.09497452333, 8.341233815e-6],
        ),
        (
            &EXPONENTIAL,
            Tempered,
            PILED,
            40,
            [0.117404327, 2.585266001e-5],
        ),
        (
            &BERNOULLI,
            Mle,
            CLAMPED,
            200_000,
            [7.500531733e-7, 5.80485039],
        ),
        (&POISSON, Mle, CLAMPED, 7, [0.009113079947, 0.9969786849]),
        (
            &POISSON,
            NetMle,
            NET,
            200_000,
            [1.141898748e-6, 1.219995134],
        ),
    ];
    for (model, estimator, settings, n, [renyi, mi]) in cases {
        let experiment = build(model, estimator, &format!("theta0=0.3 {settings}"));
        assert_close(exact(&*experiment, n, Renyi), renyi, 1e-8);
        assert_close(exact(&*experiment, n, Mi), mi, 1e-8);
    }
}

/// The prior is far from θ₀ and Dₐ levels off, so the integrand has its mass at either or both.
#[test]
fn the_localised_prior_is_integrated_wherever_its_mass_lies() {
    let conflicting = build(
        &BERNOULLI,
        Tempered,
        "theta0=0.999 prior_a=0.2 prior_b=30 alpha=0.2",
    );
    for (t, expected) in [
        (0.0, 0.0),
        (20.0, 15.27126047),
        (50.0, 26.75724193),
        (200.0, 53.71190216),
    ] {
        assert_close(
            conflicting.prior_mass().unwrap().psi_renyi(t).unwrap(),
            expected,
            1e-9,
        );
    }
}

#[test]
fn a_simulation_that_may_never_meet_an_event_claims_no_precision() {
    for model in [&BERNOULLI, &POISSON] {
        let rare = build(model, Tempered, "theta0=1e-6");
        let warning = |n| rare.sampler(sampling(n)).unreliable_error(Llr);
        assert!(warning(100).is_some() && warning(1_000_000).is_none());
    }
}

#[test]
fn assumption_1_is_decided_by_the_edge_that_matters() {
    let c_alpha = |model, settings| build(model, Tempered, settings).facts().c_alpha;
    let restricted = c_alpha(&BERNOULLI, "theta0=0.5 lower=0.1 upper=0.9");
    assert_close(restricted.unwrap().finite().unwrap(), 2.28922, 3e-6);
    assert!(is_infinite(c_alpha(&BERNOULLI, "lower=0.1")));
    assert!(
        is_infinite(c_alpha(&POISSON, "upper=5")) && !is_infinite(c_alpha(&POISSON, "lower=1"))
    );
    assert!(is_infinite(c_alpha(&EXPONENTIAL, "lower=1")));
    assert!(!is_infinite(c_alpha(&EXPONENTIAL, "upper=5")));
}

#[test]
fn the_constants_bound_their_ratios_and_are_nearly_attained() {
    for (model, order) in FAMILIES.into_iter().zip([0.3, 0.9, 0.6]) {
        let settings = format!("theta0=0.2 lower=0.15 upper=0.95 order={order}");
        let experiment = build(model, Mle, &settings);
        let (facts, section) = (
            experiment.facts(),
            experiment.pictures().unwrap().section().unwrap(),
        );
        let grid = linear_grid(0.15, 0.95, 4000);
        let at = |theta: f64| (section.at)(theta, order);
        let largest = |f: &dyn Fn(f64) -> f64| grid.iter().map(|&x| f(x)).fold(0.0, f64::max);
        let sq_error = largest(&|theta| (theta - 0.2).powi(2) / at(theta).renyi);
        assert_close(sq_error, facts.sq_error_per_renyi.unwrap(), 1e-6);
        let kl = largest(&|theta| at(theta).kl / at(theta).renyi);
        assert_close(kl, facts.kl_per_renyi.unwrap(), 1e-6);
        let slope =
            largest(&|theta| (at(theta + 1e-7).renyi - at(theta - 1e-7).renyi).abs() / 2e-7);
        assert_close(experiment.cover(8.0).unwrap().mle_slack, slope * 0.1, 1e-6);
    }
}

#[test]
fn nearly_equal_laws_and_extreme_orders_keep_their_digits() {
    let at = |model, settings, theta, order| {
        let experiment = build(model, Tempered, settings);
        (experiment.pictures().unwrap().section().unwrap().at)(theta, order)
    };
    assert_close(at(&POISSON, "theta0=1", 1.0 + 1e-9, 0.5).kl, 5e-19, 1e-6);
    assert_close(
        at(&BERNOULLI, "theta0=0.3", 0.3 + 1e-9, 0.5).kl,
        2.381e-18,
        1e-4,
    );
    assert_close(
        at(&BERNOULLI, "theta0=0.5", 0.1, 1.0 - 1e-12).renyi,
        0.368064207,
        1e-8,
    );
    for model in FAMILIES {
        for theta in [0.01, 0.3 + 1e-9, 0.9] {
            let [low, high] = [1e-12, 1.0 - 1e-12].map(|a| at(model, "theta0=0.3", theta, a));
            assert_close(low.renyi, 1e-12 * low.kl, 1e-9);
            assert_close(high.renyi, high.reverse_kl, 1e-9);
        }
    }
}

#[test]
fn a_billion_observations_reach_the_regular_limits() {
    const N: u64 = 1_000_000_000;
    for model in FAMILIES {
        for range in ["", "lower=0.1 upper=0.9"] {
            let experiment = build(
                model,
                Tempered,
                &format!("d=3 alpha=0.25 theta0=0.4 {range}"),
            );
            assert_close(exact(&*experiment, N, Kl), 7.5e-9, 1e-7);
            assert_close(exact(&*experiment, N, Llr), 4.5e-9, 1e-7);
            assert_close(
                exact(&*experiment, N, Mi),
                experiment.facts().mi_limit.unwrap(),
                1e-7,
            );
            assert_close(
                experiment.prior_mass().unwrap().local_dimension(1e12),
                1.5,
                1e-8,
            );
            let mle = build(model, Mle, &format!("d=3 theta0=0.4 {range}"));
            assert_close(exact(&*mle, N, Llr), -1.5e-9, 1e-7);
        }
    }
}

/// The posterior is Gamma(101, 1.01e-4), fifty times as wide as 1 − H². The value is mpmath's.
#[test]
fn the_quadrature_finds_an_affinity_far_narrower_than_the_posterior() {
    let vague = build(
        &POISSON,
        Tempered,
        "theta0=1e6 prior_a=100 prior_b=1e-4 alpha=1e-6",
    );
    assert_close(exact(&*vague, 1, Hellinger2), 0.979_920_861_3, 1e-8);
}

/// Priors and ranges that leave the posterior tiny shapes, or far out in a tail.
const AWKWARD: [(&dyn Model, &str); 10] = [
    (&EXPONENTIAL, "lower=1.49999 upper=1.50001"),
    (&POISSON, "prior_a=0.001 prior_b=0.001 theta0=0.1"),
    (&POISSON, "prior_a=1e4 prior_b=1 upper=3 d=2"),
    (&POISSON, "theta0=1e6 prior_b=1e-6 lower=1e6"),
    (&BERNOULLI, "prior_a=0.01 prior_b=0.01 order=0.9 d=2"),
    (&BERNOULLI, "prior_b=1e4 lower=0.25 upper=0.5"),
    (&BERNOULLI, "lower=0.3"),
    (&EXPONENTIAL, "prior_a=300 prior_b=0.01"),
    (&EXPONENTIAL, "lower=1.4 upper=1.6 d=2"),
    (&EXPONENTIAL, "prior_b=1e4 lower=1"),
];

#[test]
fn simulation_agrees_with_quadrature_in_awkward_cases() {
    for (model, settings) in AWKWARD {
        for n in [5, 1000, 1_000_000_000] {
            let experiment = build(model, Tempered, settings);
            assert_simulation_agrees(&*experiment, n, 4000, settings);
            let [llr, kl_prior, energy] =
                [Llr, KlPrior, FreeEnergy].map(|q| exact(&*experiment, n, q));
            assert_close(0.5 * n as f64 * llr + kl_prior, energy, 1e-7);
        }
    }
}

#[test]
fn simulation_agrees_with_quadrature_for_point_estimators() {
    let cases = [
        (Mle, "", 12),
        (Mle, "lower=0.25 upper=0.5 d=2", 20),
        (Mle, "lower=0.3", 1_000_000_000),
        (NetMle, "", 1),
        (NetMle, "cells=5 d=3 order=0.8", 30),
        (NetMle, "cells=10000", 10_000_000),
    ];
    for model in FAMILIES {
        for (estimator, settings, n) in cases {
            let experiment = build(model, estimator, &format!("theta0=0.3 {settings}"));
            assert_simulation_agrees(&*experiment, n, 10_000, settings);
        }
    }
}

#[test]
fn the_net_mle_is_the_most_likely_centre_and_its_information_is_its_entropy() {
    // The centres are 0.2, 0.4, 0.6 and 0.8. Of 4 flips, 2 successes tie 0.4 with 0.6.
    let net = build(&BERNOULLI, NetMle, "theta0=0.5 lower=0.1 upper=0.9 cells=4");
    let chances: [f64; 3] = [5.0 / 16.0, 6.0 / 16.0, 5.0 / 16.0];
    assert_close(
        exact(&*net, 4, Mi),
        -chances.iter().map(|p| p * p.ln()).sum::<f64>(),
        1e-13,
    );
    assert_close(exact(&*net, 4, SqError), 0.09 * 0.625 + 0.01 * 0.375, 1e-13);
    assert_close(exact(&*net, 1_000_000_001, Mi), 2f64.ln(), 1e-10);
}

#[test]
fn a_cover_bounds_the_mle_in_several_dimensions() {
    for model in FAMILIES {
        let mle = build(model, Mle, "d=4 theta0=0.3 lower=0.1 upper=0.9");
        for (n, cells) in [(1, 1.0), (100, 7.0), (100_000, 1000.0)] {
            let cover = mle.cover(cells).unwrap();
            assert_close(cover.epsilon, 0.8 / cells, 1e-14);
            let bound = cover.mle_slack + cover.mle_kl + 2.0 * cover.log_size / n as f64;
            assert!(exact(&*mle, n, Renyi) < bound);
        }
        assert_eq!(build(model, Mle, "").cover(8.0), None);
    }
    let resolved = build(&POISSON, NetMle, "upper=9").facts().resolved;
    assert_eq!(resolved, [("lower", 0.5)]);
}

#[test]
fn asking_for_less_changes_no_value() {
    for settings in ["d=3", "d=3 lower=1.9"] {
        for (estimator, n) in [(Tempered, 1000), (Tempered, 1_000_000), (NetMle, 10)] {
            let experiment = build(&POISSON, estimator, settings);
            let mean = |quantities: &[_]| simulate(&*experiment, n, quantities, 100).mean(0);
            assert_eq!(mean(&[SqError]), mean(&[SqError, Renyi, Kl]));
            assert_eq!(mean(&[Renyi]), mean(&[Renyi, SqError, Kl]));
        }
    }
}

#[test]
fn pictures_show_densities_whose_draws_pile_up_into_the_average() {
    for model in FAMILIES {
        for (settings, n) in [
            ("", 30),
            ("", 1_000_000_000),
            ("theta0=0.3 lower=0.28 upper=0.4", 50),
        ] {
            assert_marginal_is_consistent(&*build(model, Tempered, settings), n);
        }
    }
}

#[test]
fn estimators_see_the_same_datasets() {
    let point = |experiment: &dyn Experiment, batch| {
        let marginal = experiment
            .pictures()
            .unwrap()
            .marginal(sampling(200), 0.0)
            .unwrap();
        match (marginal.draw)(&mut Streams::new(1, 200, batch)) {
            Fitted::Point(theta) => theta,
            other => panic!("{other:?}"),
        }
    };
    for model in FAMILIES {
        let (mle, net) = (build(model, Mle, ""), build(model, NetMle, "cells=10000"));
        (0..5).for_each(|batch| assert_close(point(&*net, batch), point(&*mle, batch), 1e-3));
    }
}

#[test]
fn a_range_that_is_empty_or_misses_the_truth_is_refused() {
    let refusal = |pairs: &[(&str, &str)]| {
        let mut setup = Setup::new(BERNOULLI.parameters(), Tempered);
        pairs
            .iter()
            .for_each(|(name, value)| setup.set(name, value).unwrap());
        BERNOULLI.validate(&setup).unwrap_err().to_string()
    };
    assert!(refusal(&[("lower", "0.6"), ("upper", "0.2")]).contains("must be less than upper"));
    assert!(refusal(&[("lower", "0.4")]).contains("theta0 (0.3) must lie between"));
    assert!(
        refusal(&[("lower", "0.3"), ("upper", "0.30000001")]).contains("one part in a million")
    );
    assert!(refusal(&[("lower", "1e-300")]).contains("at least 1e-12"));
}
