//! The offset x of a parameter from θ₀, which keeps its digits both near θ₀ and near an edge.

use crate::numerics::divergence::{bernoulli_cumulant, ln_ratio};

/// How θ maps to x. Each variant holds θ₀.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scale {
    /// x = logit θ − logit θ₀, for a Beta prior.
    Logit(f64),
    /// x = log θ − log θ₀, for a Gamma prior.
    Log(f64),
}

impl Scale {
    pub fn truth(self) -> f64 {
        let (Self::Logit(truth) | Self::Log(truth)) = self;
        truth
    }

    pub fn full_range(self) -> (f64, f64) {
        match self {
            Self::Logit(_) => (0.0, 1.0),
            Self::Log(_) => (0.0, f64::INFINITY),
        }
    }

    /// A bounded range around θ₀ that keeps away from the edges.
    pub fn neighbourhood(self) -> (f64, f64) {
        match self {
            Self::Logit(truth) => (truth / 4.0, 1.0 - (1.0 - truth) / 4.0),
            Self::Log(truth) => (truth / 4.0, 3.0 * truth),
        }
    }

    /// x, which is infinite at an edge.
    pub fn offset(self, theta: f64) -> f64 {
        match self {
            Self::Logit(truth) if (theta - truth).abs() < 0.5 * (1.0 - truth) => {
                ln_ratio(theta, truth) - ((truth - theta) / (1.0 - truth)).ln_1p()
            }
            Self::Logit(truth) => ln_ratio(theta, truth) - ln_ratio(1.0 - theta, 1.0 - truth),
            Self::Log(truth) => ln_ratio(theta, truth),
        }
    }

    /// log(θ/θ₀) and, on the logit scale, log((1−θ)/(1−θ₀)).
    pub fn ln_ratios(self, x: f64) -> (f64, f64) {
        match self {
            Self::Logit(p) => (
                -bernoulli_cumulant(1.0 - p, p, -x),
                -bernoulli_cumulant(p, 1.0 - p, x),
            ),
            Self::Log(_) => (x, 0.0),
        }
    }

    /// θ − θ₀.
    pub fn error(self, x: f64) -> f64 {
        self.truth() * self.ln_ratios(x).0.exp_m1()
    }

    /// dθ/dx.
    pub fn stretch(self, theta: f64) -> f64 {
        match self {
            Self::Logit(_) => theta * (1.0 - theta),
            Self::Log(_) => theta,
        }
    }

    /// E(θ − θ₀)² under the unrestricted Beta(a, b) or Gamma(a, b).
    pub fn sq_error(self, (a, b): (f64, f64)) -> f64 {
        let (mean, variance) = match self {
            Self::Logit(_) => (a / (a + b), a * b / ((a + b).powi(2) * (a + b + 1.0))),
            Self::Log(_) => (a / b, a / (b * b)),
        };
        (mean - self.truth()).powi(2) + variance
    }
}
