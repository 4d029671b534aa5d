//! Each quantity of one dataset is a quadratic form in its noise z, with X̄ = θ₀ + z/√(nA).
//!
//! Evaluating a form on drawn noise simulates the quantity; its mean is the exact value.

use super::spectrum::Mode;
use crate::contract::Quantity;
use crate::numerics::divergence::hellinger2_of_renyi;
use crate::numerics::special::x_minus_ln_1p;

/// How the estimator treats one mode: its mean is w·X̄, and its variance is V.
#[derive(Clone, Copy)]
pub struct Shrinkage {
    pub mode: Mode,
    /// The odds nα·A·Λ of the data against the prior.
    pub odds: f64,
    pub weight: f64,
    /// 1 − w, without cancellation.
    pub prior_weight: f64,
    pub variance: f64,
    /// The standard deviation of X̄.
    pub noise: f64,
    /// The precision as the Hellinger distance sees it, which differs in a wrong model.
    pub hellinger_precision: f64,
}

impl Shrinkage {
    /// The law ∝ exp(−`strength`·LRₙ)·π, where the strength is nα. Infinite strength is the MLE.
    pub fn new(mode: Mode, n: f64, strength: f64) -> Self {
        let odds = strength * mode.precision * mode.prior_var;
        let prior_weight = 1.0 / (1.0 + odds);
        Self {
            mode,
            odds,
            weight: 1.0 / (1.0 + 1.0 / odds),
            prior_weight,
            variance: prior_weight * mode.prior_var,
            noise: (n * mode.precision).powf(-0.5),
            hellinger_precision: mode.precision,
        }
    }

    /// The estimator's mean is θ₀ + `bias` + `spread`·z.
    pub fn bias(&self) -> f64 {
        -self.prior_weight * self.mode.truth
    }

    pub fn spread(&self) -> f64 {
        self.weight * self.noise
    }

    /// The terms of `quantity` that depend on the estimator's mean.
    pub fn mean_terms(&self, quantity: Quantity) -> QuadraticTerm {
        let Mode {
            precision,
            prior_var,
            truth,
            ..
        } = self.mode;
        let error = QuadraticTerm::squared(self.bias(), self.spread());
        match quantity {
            Quantity::SqError => error,
            Quantity::Kl => error.times(precision / 2.0),
            // LRₙ(θ) = K(θ) − (θ−θ₀)ᵀA(X̄−θ₀).
            Quantity::Llr => QuadraticTerm {
                constant: error.constant,
                along: error.along - 2.0 * self.noise * self.bias(),
                square: error.square - 2.0 * self.noise * self.spread(),
            }
            .times(precision / 2.0),
            Quantity::KlPrior => {
                QuadraticTerm::squared(self.weight * truth, self.spread()).times(0.5 / prior_var)
            }
            Quantity::Mi => {
                let between = self.spread().powi(2);
                QuadraticTerm {
                    square: 0.5 * between / (between + self.variance),
                    ..QuadraticTerm::default()
                }
            }
            Quantity::Hellinger2 => {
                let precision = self.hellinger_precision;
                error.times(precision / (8.0 + 2.0 * self.variance * precision))
            }
            // From the marginal likelihood: ½X̄²/(Λ + 1/(nαA)) − ½nαA(X̄−θ₀)².
            _ => QuadraticTerm {
                constant: self.prior_weight * truth * truth,
                along: 2.0 * self.prior_weight * truth * self.noise,
                square: -self.weight * self.noise * self.noise,
            }
            .times(0.5 * self.odds / prior_var),
        }
    }

    /// What the estimator's own variance adds to `quantity`, for each direction.
    pub fn variance_term(&self, quantity: Quantity) -> f64 {
        let scaled = self.variance * self.mode.precision;
        match quantity {
            Quantity::SqError => self.variance,
            Quantity::Kl | Quantity::Llr => scaled / 2.0,
            Quantity::KlPrior => narrowing_cost(self.odds),
            Quantity::Mi => narrowing_cost(self.spread().powi(2) / self.variance),
            Quantity::Hellinger2 => 0.5 * (self.variance * self.hellinger_precision / 4.0).ln_1p(),
            _ => 0.5 * self.odds.ln_1p(),
        }
    }
}

/// KL(N(0, 1)‖N(0, 1 + `excess`)).
fn narrowing_cost(excess: f64) -> f64 {
    let share = excess / (1.0 + excess);
    0.5 * if excess < 1.0 {
        x_minus_ln_1p(-share)
    } else {
        excess.ln_1p() - share
    }
}

/// `constant` + `along`·u + `square`·‖z‖² for one mode, where u is z's component along θ₀.
#[derive(Clone, Copy, Default)]
pub struct QuadraticTerm {
    pub constant: f64,
    pub along: f64,
    pub square: f64,
}

impl QuadraticTerm {
    /// ‖`offset` + `scale`·z‖², with the offset along θ₀.
    fn squared(offset: f64, scale: f64) -> Self {
        Self {
            constant: offset * offset,
            along: 2.0 * offset * scale,
            square: scale * scale,
        }
    }

    fn times(self, factor: f64) -> Self {
        Self {
            constant: self.constant * factor,
            along: self.along * factor,
            square: self.square * factor,
        }
    }
}

/// A quantity as a sum over modes. For `hellinger2` it is −log(1 − H²).
pub struct Form {
    pub constant: f64,
    /// The weights of u and ‖z‖² in each mode.
    pub weights: Vec<(f64, f64)>,
}

impl Form {
    /// The estimator has the means of `centres`, and the variances of `widths`.
    pub fn new(quantity: Quantity, centres: &[Shrinkage], widths: &[Shrinkage]) -> Self {
        let width = |s: &Shrinkage| s.mode.multiplicity as f64 * s.variance_term(quantity);
        let mut constant = widths.iter().map(width).sum();
        let weights = centres.iter().map(|centre| {
            let term = centre.mean_terms(quantity);
            constant += term.constant;
            (term.along, term.square)
        });
        Self {
            weights: weights.collect(),
            constant,
        }
    }

    pub fn along_line(mut self, (factor, floor): (f64, f64)) -> Self {
        self.constant = self.constant * factor + floor;
        self.weights
            .iter_mut()
            .for_each(|w| *w = (w.0 * factor, w.1 * factor));
        self
    }

    pub fn mean(&self, modes: &[Mode]) -> f64 {
        let terms = self.weights.iter().zip(modes);
        self.constant
            + terms
                .map(|(w, mode)| w.1 * mode.multiplicity as f64)
                .sum::<f64>()
    }

    /// −log E exp(−form).
    pub fn soft_mean(&self, modes: &[Mode]) -> f64 {
        let term = |(&(along, square), mode): (&(f64, f64), &Mode)| {
            0.5 * mode.multiplicity as f64 * (2.0 * square).ln_1p()
                - 0.5 * along * along / (1.0 + 2.0 * square)
        };
        self.constant + self.weights.iter().zip(modes).map(term).sum::<f64>()
    }
}

/// H² from −log(1 − H²).
pub fn hellinger_from_exponent(exponent: f64) -> f64 {
    hellinger2_of_renyi(2.0 * exponent)
}
