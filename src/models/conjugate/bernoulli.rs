//! Coin flips with a Beta prior. The statistic is the number of successes.

use super::coordinate::Coordinate;
use super::scale::Scale;
use super::statistic::Statistic;
use super::{
    CELLS, COORDINATES, Conjugate, Family, PointEstimator, Tempered, lower, prior_shape, upper,
};
use crate::contract::{Experiment, Parameter, Quantity, Setup};
use crate::numerics::counts::Count;
use crate::numerics::divergence::{bernoulli_kl, renyi_of_terms, renyi_term};

pub(in crate::models) const BERNOULLI: Conjugate = Conjugate {
    name: "bernoulli",
    title: "Bernoulli",
    about: "Coin flips with chance θ and a Beta prior. Assumption 1 fails at 0 and 1, yet the \
            localised bound holds; set lower and upper to bring the rate bound back.",
    statement: ["x ~ Bernoulli(θ)", "prior θ ~ Beta(a,b)"],
    parameters: &[
        Parameter::ALPHA,
        Parameter::ORDER,
        COORDINATES,
        Parameter::real("theta0", 0.3, 1e-6, 0.999_999)
            .described("θ₀", "The true chance of a success.")
            .stepping(0.05, 0.95, 0.05),
        prior_shape("prior_a", 1.0).described("prior a", "The Beta prior's weight on successes."),
        prior_shape("prior_b", 1.0).described("prior b", "The Beta prior's weight on failures."),
        lower(0.1, 1.0).stepping(0.0, 0.95, 0.05),
        upper(0.9, 1.0, "no limit; net-mle takes 1 − (1−θ₀)/4").stepping(0.05, 1.0, 0.05),
        CELLS,
        Parameter::DELTA,
    ],
    family: |truth| Box::new(Bernoulli { truth }),
};

/// One class against all the others, in a model with several: its posterior under a Beta `prior`,
/// that posterior's mean, or its MLE.
pub(in crate::models) fn one_class(
    truth: f64,
    prior: (f64, f64),
    setup: &Setup,
) -> Box<dyn Experiment> {
    let coordinate = Coordinate::new(Box::new(Bernoulli { truth }), (0.0, 1.0), 1, setup);
    if setup.estimator().is_posterior() {
        Box::new(Tempered::new(coordinate, setup.alpha(), prior))
    } else if setup.estimator().has_prior() {
        Box::new(PointEstimator::posterior_mean(
            coordinate,
            setup.alpha(),
            prior,
        ))
    } else {
        Box::new(PointEstimator::mle(coordinate))
    }
}

struct Bernoulli {
    truth: f64,
}

impl Family for Bernoulli {
    fn scale(&self) -> Scale {
        Scale::Logit(self.truth)
    }

    fn statistic(&self, n: f64) -> Statistic {
        Statistic::Count(Count::Binomial {
            trials: n,
            chance: self.truth,
        })
    }

    fn evidence(&self, n: f64, s: f64) -> (f64, f64) {
        (s, n - s)
    }

    fn kl(&self, x: f64) -> f64 {
        bernoulli_kl(self.truth, 1.0 - self.truth, x)
    }

    fn renyi(&self, x: f64, order: f64) -> f64 {
        let (success, failure) = self.scale().ln_ratios(x);
        let terms = self.truth * renyi_term(success, order)
            + (1.0 - self.truth) * renyi_term(failure, order);
        renyi_of_terms(terms, order)
    }

    /// Dₐ is convex in θ, so it is steepest at an end.
    fn lipschitz(&self, (low, high): (f64, f64), a: f64) -> f64 {
        if low.is_infinite() || high.is_infinite() {
            return f64::INFINITY;
        }
        let failure = |x: f64| self.scale().ln_ratios(x).1;
        let slope = |x: f64| ((a - 1.0) * x).exp_m1().abs() * (failure(a * x) - failure(x)).exp();
        a / (1.0 - a) * slope(low).max(slope(high))
    }

    fn fisher(&self) -> f64 {
        (self.truth * (1.0 - self.truth)).recip()
    }

    fn unbounded_ratio(&self, (low, high): (f64, f64)) -> Option<&'static str> {
        match (low.is_finite(), high.is_finite()) {
            (true, true) => None,
            (true, false) => Some("KL is unbounded as θ nears 1 and Dₐ is not; set upper below 1"),
            (false, true) => Some("KL is unbounded as θ nears 0 and Dₐ is not; set lower above 0"),
            _ => Some("KL is unbounded as θ nears 0 or 1 and Dₐ is not; set lower and upper"),
        }
    }

    fn infinite_for_mle(
        &self,
        asked: Quantity,
        _: f64,
        domain: (f64, f64),
    ) -> Option<&'static str> {
        (asked == Quantity::Kl && (domain.0.is_infinite() || domain.1.is_infinite())).then_some(
            "all n flips can agree, and the MLE then rules the other side out; try net-mle",
        )
    }
}
