use super::Categorical;
use super::sampler::CANDIDATES;
use crate::model::Estimator::{Mle, Tempered};
use crate::model::Quantity::*;
use crate::model::Value;
use crate::model::one_parameter::BERNOULLI;
use crate::model::probe::{
    assert_marginal_is_consistent, assert_simulation_agrees, build, exact, simulate,
};
use crate::numerics::assert_close;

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
                match (value, coin.exact(n).get(quantity)) {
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
    let (classes, coin) =
        (build(&Categorical, Tempered, TWO_CLASSES), build(&BERNOULLI, Tempered, COIN));
    for n in [3, 100, 1_000_000_000] {
        let (mi, lower) = (exact(&*coin, n, Mi), simulate(&*classes, n, &[MiLower], 4000));
        let error = 5.0 * lower.covariance_of_means(0, 0).sqrt();
        assert!((0.95 * mi - error..mi + error).contains(&lower.mean(0)), "{n}: {lower:?}");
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
    assert_close(exact(&*build(&Categorical, Mle, "d=6"), 1, Mi), 7f64.ln(), 1e-13);
}

#[test]
fn the_picture_is_that_of_the_first_class() {
    assert_marginal_is_consistent(&*build(&Categorical, Tempered, "skew=1"), 40);
}
