//! What is particular to a one-parameter model.

use super::dispersed::Dispersed;
use super::scale::Scale;
use super::statistic::Statistic;
use crate::contract::Quantity;

/// An exponential family with its θ₀. Parameters are given as offsets x on its [`Scale`].
///
/// A sample enters through a statistic s alone: n·LRₙ(x) = n·K(x) − (s − E s)·η(x). The default
/// methods are those of a count.
pub(super) trait Family: Send + Sync {
    fn scale(&self) -> Scale;

    /// The law of s in a right model.
    fn statistic(&self, n: f64) -> Statistic;

    /// The truth with this many times the model's variance, if the family has one.
    fn dispersed(&self, _dispersion: f64) -> Option<Box<dyn Dispersed>> {
        None
    }

    /// What a sample adds to the two parameters of the conjugate prior, before tempering.
    fn evidence(&self, n: f64, s: f64) -> (f64, f64);

    /// The unrestricted MLE.
    fn mle(&self, n: f64, s: f64) -> f64 {
        s / n
    }

    /// The statistic whose MLE is `theta`, which is also its mean under `theta`.
    fn statistic_of(&self, n: f64, theta: f64) -> f64 {
        n * theta
    }

    /// η(x), the natural parameter less that of θ₀.
    fn natural(&self, x: f64) -> f64 {
        x
    }

    /// K(x) = KL(P₀‖P_θ).
    fn kl(&self, x: f64) -> f64;

    /// Dₐ(P_θ‖P₀), which at `order` 1 is KL(P_θ‖P₀).
    fn renyi(&self, x: f64, order: f64) -> f64;

    /// The supremum of |∂Dₐ/∂θ| between two offsets on either side of 0.
    fn lipschitz(&self, domain: (f64, f64), order: f64) -> f64;

    /// The Fisher information for θ at θ₀.
    fn fisher(&self) -> f64;

    /// Why K/Dₐ is unbounded between two offsets, if it is.
    fn unbounded_ratio(&self, domain: (f64, f64)) -> Option<&'static str>;

    /// Why the MLE over `domain` has an infinite `quantity`, if it has. Here and below, n is the
    /// sample size over the dispersion.
    fn infinite_for_mle(
        &self,
        quantity: Quantity,
        n: f64,
        domain: (f64, f64),
    ) -> Option<&'static str>;

    /// Why a quantity's replicates have an infinite variance, or one too large to estimate, if they
    /// do. Θ or the prior keeps the estimate's offset within `headroom` above its usual value.
    fn heavy_tail(&self, _: Quantity, _n: f64, _headroom: f64) -> Option<&'static str> {
        None
    }
}
