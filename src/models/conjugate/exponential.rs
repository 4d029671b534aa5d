//! Waiting times with a Gamma prior on their rate. The statistic is θ₀ × their sum.

use super::dispersed::{Dispersed, GammaWaits};
use super::scale::Scale;
use super::statistic::Statistic;
use super::{Conjugate, Family, gamma_parameters, positive_truth, prior_shape};
use crate::contract::{Parameter, Quantity};
use crate::numerics::divergence::{exp_excess, renyi_of_rates};

pub(in crate::models) const EXPONENTIAL: Conjugate = Conjugate {
    name: "exponential",
    title: "Exponential",
    about: "Waiting times with rate θ and a Gamma prior. Assumption 1 fails as θ grows; set upper \
            to restore it.",
    statement: ["x ~ Exponential(θ)", "prior θ ~ Gamma"],
    parameters: &gamma_parameters(
        positive_truth(1.5, "The true rate: 1 ÷ the mean wait."),
        // A large shape makes posteriors far narrower than their average, which is slow to mix.
        Parameter {
            max: 1e3,
            ..prior_shape("prior_a", 2.0)
        },
        Parameter::dispersion(0.1, 10.0),
    ),
    family: |truth| Box::new(Exponential { truth }),
};

struct Exponential {
    truth: f64,
}

/// Whether the MLE n/ΣX lacks the moment that `quantity`, raised to `power`, calls for.
/// It has those below the nth; `kl` grows like θ̂ and `sq_error` like θ̂².
fn lacks_moment(quantity: Quantity, power: f64, n: f64) -> bool {
    let growth = match quantity {
        Quantity::Kl => 1.0,
        Quantity::SqError => 2.0,
        _ => 0.0,
    };
    n <= growth * power
}

impl Family for Exponential {
    fn scale(&self) -> Scale {
        Scale::Log(self.truth)
    }

    fn statistic(&self, n: f64) -> Statistic {
        Statistic::Wait {
            shape: n,
            scale: 1.0,
        }
    }

    fn dispersed(&self, dispersion: f64) -> Option<Box<dyn Dispersed>> {
        Some(Box::new(GammaWaits { dispersion }))
    }

    fn evidence(&self, n: f64, s: f64) -> (f64, f64) {
        (n, s / self.truth)
    }

    fn mle(&self, n: f64, s: f64) -> f64 {
        self.truth * n / s
    }

    fn statistic_of(&self, n: f64, theta: f64) -> f64 {
        n * (self.truth / theta)
    }

    fn natural(&self, x: f64) -> f64 {
        -x.exp_m1()
    }

    fn kl(&self, x: f64) -> f64 {
        exp_excess(x)
    }

    fn renyi(&self, x: f64, order: f64) -> f64 {
        renyi_of_rates(x, order)
    }

    /// With r = θ/θ₀ the slope is a(r−1)/(θ(a·r + 1 − a)), which peaks at r = 1 + 1/√a.
    fn lipschitz(&self, (low, high): (f64, f64), a: f64) -> f64 {
        let slope = |x: f64| a * (-x).exp_m1().abs() / (self.truth * (a * x.exp() + (1.0 - a)));
        slope(low).max(slope(high.min(a.sqrt().recip().ln_1p())))
    }

    fn fisher(&self) -> f64 {
        self.truth.powi(-2)
    }

    /// As θ nears 0 the ratio tends to (1−a)/a, so only the upper edge matters.
    fn unbounded_ratio(&self, (_, high): (f64, f64)) -> Option<&'static str> {
        high.is_infinite()
            .then_some("KL grows like θ and Dₐ only like log θ; set upper")
    }

    fn infinite_for_mle(
        &self,
        asked: Quantity,
        n: f64,
        domain: (f64, f64),
    ) -> Option<&'static str> {
        if asked == Quantity::Mi {
            return Some("the MLE is a continuous function of the sample; try net-mle");
        }
        (domain.1.is_infinite() && lacks_moment(asked, 1.0, n))
            .then_some("so few waits can sum to nearly 0, which makes the MLE huge; try net-mle")
    }

    /// A limit 100 times out leaves the variance finite, but still in samples too rare to meet.
    fn heavy_tail(&self, asked: Quantity, n: f64, headroom: f64) -> Option<&'static str> {
        (headroom > 100f64.ln() && lacks_moment(asked, 2.0, n))
            .then_some("so few waits can sum to nearly 0, which gives the estimate a heavy tail")
    }
}
