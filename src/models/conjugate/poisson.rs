//! Counts with a Gamma prior on their mean. The statistic is their sum.

use super::dispersed::{Dispersed, SpreadCounts};
use super::scale::Scale;
use super::statistic::Statistic;
use super::{Conjugate, Family, gamma_parameters, positive_truth, prior_shape};
use crate::contract::{Parameter, Quantity};
use crate::numerics::counts::Count;
use crate::numerics::divergence::{exp_excess, renyi_term};

pub(in crate::models) const POISSON: Conjugate = Conjugate {
    name: "poisson",
    title: "Poisson",
    about: "Counts with mean θ and a Gamma prior. Assumption 1 fails as θ nears 0; set lower to \
            restore it.",
    statement: ["x ~ Poisson(θ)", "prior θ ~ Gamma"],
    parameters: &gamma_parameters(
        positive_truth(2.0, "The true mean count."),
        prior_shape("prior_a", 1.0),
        Parameter::dispersion(1.0, 20.0),
    ),
    family: |truth| Box::new(Poisson { truth }),
};

struct Poisson {
    truth: f64,
}

impl Family for Poisson {
    fn scale(&self) -> Scale {
        Scale::Log(self.truth)
    }

    fn statistic(&self, n: f64) -> Statistic {
        Statistic::Count(Count::Poisson {
            mean: n * self.truth,
        })
    }

    fn dispersed(&self, dispersion: f64) -> Option<Box<dyn Dispersed>> {
        Some(Box::new(SpreadCounts::new(self.truth, dispersion)))
    }

    fn evidence(&self, n: f64, s: f64) -> (f64, f64) {
        (s, n)
    }

    fn kl(&self, x: f64) -> f64 {
        self.truth * exp_excess(x)
    }

    fn renyi(&self, x: f64, order: f64) -> f64 {
        self.truth * renyi_term(x, order)
    }

    /// Dₐ is convex in θ, so it is steepest at an end.
    fn lipschitz(&self, (low, high): (f64, f64), a: f64) -> f64 {
        let slope = |x: f64| ((a - 1.0) * x).exp_m1().abs();
        a / (1.0 - a) * slope(low).max(slope(high))
    }

    fn fisher(&self) -> f64 {
        self.truth.recip()
    }

    /// As θ grows the ratio falls to (1−a)/a, so only the lower edge matters.
    fn unbounded_ratio(&self, (low, _): (f64, f64)) -> Option<&'static str> {
        low.is_infinite()
            .then_some("KL is unbounded as θ nears 0 and Dₐ is not; set lower above 0")
    }

    fn infinite_for_mle(
        &self,
        asked: Quantity,
        _: f64,
        domain: (f64, f64),
    ) -> Option<&'static str> {
        (asked == Quantity::Kl && domain.0.is_infinite())
            .then_some("all n counts can be 0, and the MLE then rules any other out; try net-mle")
    }
}
