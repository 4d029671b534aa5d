//! Rates for tempered and variational posteriors, from the prior's mass near θ₀.

use crate::model::{PriorMass, Value};
use crate::numerics::log_grid;
use crate::numerics::optimise::{golden_minimum, grid_minimum};

/// B(β) = (ψ_F(nα) − ψ_D(nβ)) / (n(1−α−β)), which bounds `bound_mi` for 0 ≤ β < 1−α.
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
        Self { mass, n, alpha, fit: mass.psi_family(n * alpha) }
    }

    /// ψ_D(nβ), what localising gives back.
    pub fn refund(&self, beta: f64) -> Option<f64> {
        if beta == 0.0 { Some(0.0) } else { self.mass.psi_renyi(self.n * beta) }
    }

    /// None outside the range of β, and for β > 0 if the model has no ψ_D.
    pub fn at(&self, beta: f64) -> Option<f64> {
        let room = 1.0 - self.alpha - beta;
        let refund = (beta >= 0.0 && room > 1e-12 * beta).then(|| self.refund(beta))??;
        Some((self.fit - refund) / (self.n * room))
    }

    /// The best β and its bound. ψ_D is concave, so B has one valley.
    pub fn best(&self) -> Option<(f64, f64)> {
        let end = 1.0 - self.alpha;
        self.at(end / 2.0)?;
        let inside = golden_minimum(|beta| self.at(beta).unwrap_or(f64::INFINITY), 0.0, end, 24);
        let classical = self.at(0.0)?;
        Some(if inside.1 < classical { inside } else { (0.0, classical) })
    }
}

/// `d_prior`, or `d_variational`: a supremum over t that includes the limit t → ∞.
pub fn prior_dimension(mass: &dyn PriorMass, is_variational: bool) -> Value {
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

/// α·(2c/(1−α))²·d/n, which bounds `kl` under Assumptions 1 and 2.
pub fn rate_bound(c_alpha: Value, dimension: Value, alpha: f64, n: f64) -> Value {
    match (c_alpha, dimension) {
        (Value::Finite(c), Value::Finite(d)) => {
            (alpha * (2.0 * c / (1.0 - alpha)).powi(2) * d / n).into()
        }
        (Value::Infinite(why), _) | (_, Value::Infinite(why)) => Value::Infinite(why),
        (Value::Unknown(why), _) | (_, Value::Unknown(why)) => Value::Unknown(why),
    }
}
