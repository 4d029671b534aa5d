//! Rates for tempered and variational posteriors, from the prior's mass near θ₀.

use super::lower::{highest, surplus};
use crate::contract::{PriorMass, Value};
use crate::numerics::log_grid;
use crate::numerics::optimise::{golden_minimum, grid_minimum};

/// Far from the prior, ψ_F and ψ_D are huge and nearly equal. Where they have to be subtracted,
/// this share of them is added, so that the search for β cannot profit from rounding.
const ROUNDING: f64 = 1e-14;

/// B(β) = (ψ_F(nα) − ψ_D(nβ)) / (n(1−α−β)), which bounds `bound_mi` for 0 ≤ β < 1−α. Past
/// its pole at β = 1−α, the same formula is a [lower bound](super::lower) on `renyi`.
pub struct LocalisedBound<'a> {
    mass: &'a dyn PriorMass,
    n: f64,
    alpha: f64,
    /// ψ_F(nα).
    pub fit: f64,
}

impl<'a> LocalisedBound<'a> {
    pub(super) fn new(mass: &'a dyn PriorMass, n: u64, alpha: f64) -> Self {
        let n = n as f64;
        Self {
            mass,
            n,
            alpha,
            fit: mass.psi_family(n * alpha),
        }
    }

    /// ψ_D(nβ), what localising gives back.
    pub fn refund(&self, beta: f64) -> Option<f64> {
        if beta == 0.0 {
            Some(0.0)
        } else {
            self.mass.psi_renyi(self.n * beta)
        }
    }

    /// None outside the range of β, and for β > 0 if the model has no ψ_D.
    pub fn at(&self, beta: f64) -> Option<f64> {
        let room = 1.0 - self.alpha - beta;
        let subtracted = || {
            self.refund(beta)
                .map(|psi| self.fit - psi + ROUNDING * psi.abs())
        };
        let gap = || {
            self.mass
                .psi_gap(self.n * self.alpha, self.n * beta)
                .or_else(subtracted)
        };
        Some((beta >= 0.0 && room > 1e-12 * beta).then(gap)?? / (self.n * room))
    }

    /// B(β) where it is a lower bound, which may be negative. None unless β > 1−α and there is a ψ_D.
    pub fn past_pole(&self, beta: f64) -> Option<f64> {
        let excess = beta - (1.0 - self.alpha);
        let gain = || match self.mass.psi_gap(self.n * self.alpha, self.n * beta) {
            Some(gap) => Some(-gap),
            None => Some(surplus(self.refund(beta)?, self.fit)),
        };
        Some((excess > 1e-12 * beta).then(gain)?? / (self.n * excess))
    }

    /// The β of the highest lower bound, and that bound.
    pub fn best_past_pole(&self) -> Option<(f64, f64)> {
        let pole = 1.0 - self.alpha;
        // In a regular model the best excess over the pole runs from √(2α) at small α to e at α = 1.
        let guess = (2.0 * self.alpha).sqrt() + 1.3 * self.alpha;
        let (excess, value) = highest(|excess| self.past_pole(pole + excess), guess)?;
        Some((pole + excess, value))
    }

    /// The best β and its bound. ψ_D is concave, so B has one valley.
    pub fn best(&self) -> Option<(f64, f64)> {
        let end = 1.0 - self.alpha;
        self.at(end / 2.0)?;
        let inside = golden_minimum(|beta| self.at(beta).unwrap_or(f64::INFINITY), 0.0, end, 24);
        let classical = self.at(0.0)?;
        Some(if inside.1 < classical {
            inside
        } else {
            (0.0, classical)
        })
    }
}

/// `d_prior`, or `d_variational`: a supremum over t that includes the limit t → ∞.
pub fn assumed_dimension(mass: &dyn PriorMass, is_variational: bool) -> Value {
    let limit = match mass.dimension_limit() {
        Value::Finite(limit) => limit,
        other => return other,
    };
    let dimension = |t: f64| match is_variational {
        true => mass.psi_family(2.0 * t) - mass.psi(t),
        false => mass.local_dimension(t),
    };
    let (low, high) = mass.search_range();
    let grid = log_grid(low, high, (4.0 * (high / low).log10()) as usize + 2);
    let peak = -grid_minimum(|t| -dimension(t), &grid, 24).1;
    Value::from(peak.max(limit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::Estimator;
    use crate::models::MODELS;
    use crate::models::probe::build;

    /// ψ is about 1e12 here, and B(β) rests on a difference of about 14·(1−β).
    #[test]
    fn rounding_does_not_lower_the_bound_far_from_the_prior() {
        let settings = "alpha=1e-6 d=2 prior_var=0.7 noise_var=1e-9 theta0=-851143.7426014665";
        let (far, n) = (build(MODELS[0], Estimator::Tempered, settings), 109_649_770);
        let (_, least) = LocalisedBound::new(far.prior_mass().unwrap(), n, 1e-6)
            .best()
            .unwrap();
        // As β nears 1, n·B(β) falls to t·ψ′(t) at t = nα.
        let limit = far.prior_mass().unwrap().local_dimension(1e-6 * n as f64) / n as f64;
        assert!((limit..1.01 * limit).contains(&least), "{least} {limit}");
    }
}
