use super::Categorical;
use super::sampler::CANDIDATES;
use crate::contract::Estimator::{Mle, Tempered};
use crate::contract::Quantity::*;
use crate::contract::Value;
use crate::models::conjugate::BERNOULLI;
use crate::models::probe::{
    assert_marginal_is_consistent, assert_simulation_agrees, build, exact, simulate,
};
use crate::numerics::assert_close;
use crate::numerics::special::log_sum_exp;
use libm::lgamma;

/// Two classes with chances 0.8 and 0.2, and the same as a coin.
const TWO_CLASSES: &str = "d=1 skew=2 prior_a=0.3 alpha=0.7";
const COIN: &str = "theta0=0.8 prior_a=0.3 prior_b=0.3 alpha=0.7";

#[test]
fn two_classes_are_a_coin() {
    for estimator in [Tempered, Mle] {
        let classes = build(&Categorical, estimator, TWO_CLASSES);
        let coin = build(&BERNOULLI, estimator, COIN);
        for n in [1, 7, 3000, 1_000_000_000] {
            for (quantity, value) in classes.exact(n).iter() {
                let copies = if quantity == SqError { 2.0 } else { 1.0 };
                let on_request = || coin.exact_on_request(n, quantity);
                match (value, coin.exact(n).get(quantity).or_else(on_request)) {
                    (Value::Finite(x), Some(Value::Finite(y))) => assert_close(x, copies * y, 1e-8),
                    (Value::Infinite(_), Some(Value::Infinite(_))) => {}
                    _ => assert_eq!(quantity, MiUpper),
                }
            }
        }
        if let (Some(classes), Some(coin)) = (classes.prior_mass(), coin.prior_mass()) {
            for t in [1e-3, 5.0, 1e12] {
                assert_close(classes.psi(t), coin.psi(t), 1e-9);
                assert_close(classes.local_dimension(t), coin.local_dimension(t), 1e-9);
            }
        }
    }
}

#[test]
fn the_bracket_closes_around_the_information() {
    let (classes, coin) = (
        build(&Categorical, Tempered, TWO_CLASSES),
        build(&BERNOULLI, Tempered, COIN),
    );
    for n in [3, 100, 1_000_000_000] {
        let (mi, lower) = (
            exact(&*coin, n, Mi),
            simulate(&*classes, n, &[MiLower], 4000),
        );
        let error = 5.0 * lower.covariance_of_means(0, 0).sqrt();
        assert!(
            (0.95 * mi - error..mi + error).contains(&lower.mean(0)),
            "{n}: {lower:?}"
        );
        assert!((mi * (1.0 - 1e-8)..1.2 * mi).contains(&exact(&*classes, n, MiUpper)));
    }
}

#[test]
fn with_many_classes_only_the_upper_end_reaches_the_limit() {
    let many = build(&Categorical, Tempered, "d=100 skew=1");
    let (n, limit) = (1_000_000_000, many.facts().mi_limit.unwrap());
    assert_close(exact(&*many, n, MiUpper), limit, 1e-5);
    assert_close(exact(&*many, n, Kl), 150e-9, 1e-5);
    let ceiling = (CANDIDATES as f64).ln();
    assert!((0.9 * ceiling..=ceiling).contains(&simulate(&*many, n, &[MiLower], 200).mean(0)));
}

#[test]
fn simulation_agrees_with_the_sums_over_classes() {
    for settings in ["", "d=9 skew=1.5 prior_a=0.001", "d=2 prior_a=1e4 alpha=1"] {
        for n in [2, 50, 1_000_000_000] {
            let posterior = build(&Categorical, Tempered, settings);
            assert_simulation_agrees(&*posterior, n, 2000, settings);
            assert!(exact(&*posterior, n, MiUpper) <= exact(&*posterior, n, KlPrior));
            assert_simulation_agrees(&*build(&Categorical, Mle, settings), n, 2000, settings);
        }
    }
}

#[test]
fn one_draw_reveals_the_entropy_of_the_classes() {
    assert_close(
        exact(&*build(&Categorical, Mle, "d=6"), 1, Mi),
        7f64.ln(),
        1e-13,
    );
}

#[test]
fn the_picture_is_that_of_the_first_class() {
    assert_marginal_is_consistent(&*build(&Categorical, Tempered, "skew=1"), 40);
}

/// −log π((Σ θⱼ^α·θ₀ⱼ^(1−α))^m), by the multinomial theorem, one class at a time.
fn expanded_energy(d: u32, skew: f64, prior: f64, alpha: f64, m: usize) -> f64 {
    let weights = (1..=d + 1).map(|class| f64::from(class).powf(-skew));
    let total: f64 = weights.clone().sum();
    let class = |weight: f64| {
        let term = |k: f64| {
            k * (1.0 - alpha) * (weight / total).ln() + lgamma(prior + alpha * k)
                - (lgamma(prior) + lgamma(k + 1.0))
        };
        (0..=m).map(|k| term(k as f64)).collect::<Vec<_>>()
    };
    let convolve = |a: Vec<f64>, b: Vec<f64>| {
        (0..=m)
            .map(|k| log_sum_exp(&Vec::from_iter((0..=k).map(|i| a[i] + b[k - i]))))
            .collect()
    };
    let (sum, shape) = (
        weights.map(class).reduce(convolve).unwrap()[m],
        f64::from(d + 1) * prior,
    );
    lgamma(shape + alpha * m as f64) - lgamma(shape) - lgamma(m as f64 + 1.0) - sum
}

#[test]
fn the_renyi_mass_matches_its_expansion() {
    for (d, skew) in [(2, 0.0), (3, 4.0), (20, 1.0)] {
        for (prior, alpha) in [1e-4, 0.7, 1e4]
            .into_iter()
            .flat_map(|a| [(a, 0.1), (a, 0.9)])
        {
            let settings = format!("d={d} skew={skew} prior_a={prior} alpha={alpha}");
            let classes = build(&Categorical, Tempered, &settings);
            for m in [1, 12, 150, 1200 / (1 + d as usize / 10)] {
                let found = classes
                    .prior_mass()
                    .unwrap()
                    .psi_renyi((1.0 - alpha) * m as f64);
                let expected = expanded_energy(d, skew, prior, alpha, m);
                let error = (found.unwrap() - expected).abs();
                assert!(
                    error < 1e-8 * expected.max(1.0),
                    "{settings} {m}: {found:?} {expected}"
                );
            }
        }
    }
}

/// Near θ₀, D_α is α·K.
#[test]
fn the_renyi_mass_tends_to_that_of_kl() {
    for settings in [
        "alpha=0.9 d=31 skew=0.5",
        "alpha=0.9 d=100",
        "alpha=0.9 d=2 prior_a=1e-4",
    ] {
        let classes = build(&Categorical, Tempered, settings);
        let mass = classes.prior_mass().unwrap();
        assert_close(mass.psi_renyi(1e8).unwrap(), mass.psi(0.9e8), 1e-6);
    }
}
