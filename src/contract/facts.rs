//! What the theory needs to know of an experiment besides its values.

use super::{Misspecification, Value};

/// Properties of an experiment that do not depend on n.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub(crate) dimension: usize,
    /// tr J⁻¹, with J the Fisher information of one observation at θ₀. None unless the model is regular.
    pub(crate) inverse_fisher_trace: Option<f64>,
    /// Σⱼ 1/Jⱼⱼ, which sets the width of mean-field.
    pub(crate) inverse_fisher_diagonal: Option<f64>,
    /// A constant with ‖θ−θ₀‖² ≤ constant × Dₐ(P_θ‖P₀) on all of Θ, at the chosen order.
    pub(crate) sq_error_per_renyi: Option<f64>,
    /// The same for KL(P₀‖P_θ), where it is known at every order. Otherwise `c_alpha` serves.
    pub(crate) kl_per_renyi: Option<f64>,
    /// Assumption 1, for posteriors with α < 1. None means that nobody has worked it out.
    pub(crate) c_alpha: Option<Value>,
    /// The limit of `mi` as n grows.
    pub(crate) mi_limit: Option<f64>,
    /// The model's own rate, where it is not d/n.
    pub(crate) rate: Option<PowerRate>,
    /// Present when the loss lies in [0, 1] and there is no likelihood.
    pub(crate) bounded_loss: Option<BoundedLoss>,
    /// Present when the data do not come from the model.
    pub(crate) misspecification: Option<Misspecification>,
    /// n times `bound_gaussian`, where it applies.
    pub(crate) explicit_bound: Option<f64>,
    /// The identities through which the exact values, and the simulated ones, are computed.
    pub(crate) exact_through: Vec<Identity>,
    pub(crate) simulated_through: Vec<Identity>,
    /// A sentence that says why, if θ is not identified.
    pub(crate) unidentified: Option<&'static str>,
    /// Whether the model is right and its Fisher information at θ₀ is not invertible.
    pub(crate) is_singular: bool,
    /// The values that unset parameters took, such as a noise variance estimated from data.
    pub(crate) resolved: Vec<(&'static str, f64)>,
}

impl Facts {
    /// The facts of a model with this many free parameters, the d of d/n.
    pub fn new(dimension: usize) -> Self {
        Self {
            dimension,
            ..Self::default()
        }
    }

    /// States Assumption 1: the supremum over Θ of KL(P₀‖P_θ)/D_α(P_θ‖P₀), or why it is infinite.
    #[must_use]
    pub fn with_c_alpha(mut self, value: impl Into<Value>) -> Self {
        self.c_alpha = Some(value.into());
        self
    }

    /// States that the model is regular, and gives tr J⁻¹, where J is the Fisher information of one
    /// observation at θ₀. An efficient estimator's squared error is that over n, which places the
    /// guides d/n and d log n / n. Without it they are scaled to the loss.
    #[must_use]
    pub fn with_inverse_fisher_trace(mut self, trace: f64) -> Self {
        self.inverse_fisher_trace = Some(trace);
        self
    }

    /// States that ‖θ−θ₀‖² ≤ `constant` × Dₐ(P_θ‖P₀) on all of Θ, at the chosen order. The bounds
    /// on `renyi` then carry over to `sq_error`.
    #[must_use]
    pub fn with_sq_error_per_renyi(mut self, constant: f64) -> Self {
        self.sq_error_per_renyi = Some(constant);
        self
    }

    /// States the same of KL(P₀‖P_θ).
    #[must_use]
    pub fn with_kl_per_renyi(mut self, constant: f64) -> Self {
        self.kl_per_renyi = Some(constant);
        self
    }

    /// Gives the limit of `mi` as n grows: (d/2)·log(1+α) for a regular tempered posterior.
    #[must_use]
    pub fn with_mi_limit(mut self, limit: f64) -> Self {
        self.mi_limit = Some(limit);
        self
    }

    /// Gives the model a rate of its own: `sq_error` falls like n^(−`exponent`), and the
    /// divergences like n^(−`divergence_exponent`).
    #[must_use]
    pub fn with_rate(mut self, exponent: f64, divergence_exponent: f64) -> Self {
        self.rate = Some(PowerRate {
            exponent,
            divergence_exponent,
        });
        self
    }

    /// States that there is no likelihood, but a loss in [0, 1] and finitely many predictors, with
    /// the logarithm of their number and the risk of the best.
    #[must_use]
    pub fn with_bounded_loss(mut self, log_predictors: f64, least_risk: f64) -> Self {
        self.bounded_loss = Some(BoundedLoss {
            log_predictors,
            least_risk,
        });
        self
    }

    /// States that the data do not come from the model. The results that need a right model are then
    /// not applicable, and the two constants per Rényi divergence are about the excess losses.
    #[must_use]
    pub fn with_misspecification(mut self, misspecification: Misspecification) -> Self {
        self.misspecification = Some(misspecification);
        self
    }

    /// States that some exact value is computed through `identity`. The audit then says that its
    /// check holds by construction.
    #[must_use]
    pub fn with_exact_through(mut self, identity: Identity) -> Self {
        self.exact_through.push(identity);
        self
    }

    /// States the same of some simulated value.
    #[must_use]
    pub fn with_simulated_through(mut self, identity: Identity) -> Self {
        self.simulated_through.push(identity);
        self
    }

    /// Reports the value that an [optional](super::Parameter::optional) parameter took.
    #[must_use]
    pub fn with_resolved(mut self, parameter: &'static str, value: f64) -> Self {
        self.resolved.push((parameter, value));
        self
    }
}

/// A relation that a model may use to get one quantity from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Identity {
    /// `free_energy` = nα·`llr` + `kl_prior`.
    DonskerVaradhan,
    /// `kl_prior` = `mi` + KL(ρ̄‖π).
    PriorMismatch,
}

/// (d/2)·log(1+α), the limit of a regular posterior's information unless it is mean-field.
pub(crate) fn regular_mi_limit(dimension: usize, alpha: f64) -> f64 {
    0.5 * dimension as f64 * alpha.ln_1p()
}

/// A rate n^(−`exponent`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PowerRate {
    /// For `sq_error`.
    pub exponent: f64,
    /// For the divergences.
    pub divergence_exponent: f64,
}

/// A finite set of predictors under a loss in [0, 1].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BoundedLoss {
    /// log M.
    pub log_predictors: f64,
    /// The risk of the best predictor.
    pub least_risk: f64,
}

/// How much of the prior π lies near θ₀. It gives the oracle, localised, rate and lower bounds.
///
/// K(θ) is KL(P₀‖P_θ). Each function must be accurate for t from 0 to 1e12.
pub trait PriorMass: Sync {
    /// ψ(t) = −log π(exp(−t·K)).
    fn psi(&self, t: f64) -> f64;

    /// ψ_D(t) = −log π(exp(−t·D_α(P_θ‖P₀))), if it can be computed.
    fn psi_renyi(&self, t: f64) -> Option<f64>;

    /// ψ_sq(t) = −log π(exp(−t·‖θ−θ₀‖²)), if it can be computed. It gives `lower_bound_sq_error`.
    fn psi_sq_error(&self, _t: f64) -> Option<f64> {
        None
    }

    /// ψ_F(t), the least t·ρ(K) + KL(ρ‖π) over the variational family. ψ for a tempered posterior.
    fn psi_family(&self, t: f64) -> f64 {
        self.psi(t)
    }

    /// ψ_F(t) − ψ_D(s), if the model can give it without subtracting the two.
    fn psi_gap(&self, _t: f64, _s: f64) -> Option<f64> {
        None
    }

    /// t·ψ′(t) = t·π_t(K), where π_t ∝ exp(−t·K)·π. By default, a difference quotient of ψ.
    fn local_dimension(&self, t: f64) -> f64 {
        const STEP: f64 = 1e-3;
        (self.psi(t * STEP.exp()) - self.psi(t * (-STEP).exp())) / (2.0 * STEP)
    }

    /// The limit as t → ∞ of t·ψ′(t), which is d/2 in a regular model; or, for a variational
    /// posterior, of ψ_F(2t) − ψ(t).
    fn dimension_limit(&self) -> Value;

    /// The values of t among which a supremum that exceeds that limit is to be sought.
    fn search_range(&self) -> (f64, f64) {
        (1e-6, 1e10)
    }
}

/// A tiling of Θ by equal boxes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cover {
    /// The logarithm of the number of boxes.
    pub(crate) log_size: f64,
    /// The farthest that a parameter is from the centre of its box.
    pub(crate) epsilon: f64,
    /// The least KL(P₀‖P_θ) over the centres.
    pub(crate) least_kl: f64,
    /// `bound_mle` is `mle_slack` + (a·`mle_kl` + `log_size`/n)/(1−a).
    pub(crate) mle_slack: f64,
    pub(crate) mle_kl: f64,
}

impl Cover {
    /// A tiling by exp(`log_size`) boxes, in which no parameter is farther than `epsilon` from its
    /// box's centre. The best centre has KL(P₀‖P_θ) = `least_kl`, and the Rényi divergence of the
    /// MLE exceeds that of the most likely centre by at most `mle_slack`, which may be infinite.
    pub fn new(log_size: f64, epsilon: f64, least_kl: f64, mle_slack: f64) -> Self {
        Self {
            log_size,
            epsilon,
            least_kl,
            mle_slack,
            mle_kl: least_kl,
        }
    }
}
