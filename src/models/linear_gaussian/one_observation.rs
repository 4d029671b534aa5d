//! I(θ̂; X₁) for one coordinate of a Gaussian mean that is clipped to a box or rounded to a cell.
//!
//! With z the standardised X̄ and u the standardised X₁, z given u is N(u/√n, 1 − 1/n). The
//! information is a sum over the stretches of z, and each part is a divergence, so nothing cancels.

use crate::numerics::divergence::deviance;
use crate::numerics::special::{normal_between, normal_density, x_minus_ln_1p};

/// The part of a stretch over which θ̂ keeps one value, for n ≥ 2.
pub fn of_atom(low: f64, high: f64, n: f64) -> f64 {
    // The integrand is analytic, so the trapezoid rule is exact to rounding at this step.
    const STEP: f64 = 0.5;
    let (chance, sd) = (normal_between(low, high), (1.0 - 1.0 / n).sqrt());
    if !chance.is_normal() {
        return 0.0;
    }
    let likeliest = 0f64.clamp(low, high) / n.sqrt();
    let [first, last] =
        [likeliest.min(0.0) - 9.0, likeliest.max(0.0) + 9.0].map(|u| (u / STEP) as i32);
    let term = |node: i32| {
        let u = STEP * f64::from(node);
        let given = normal_between((low - u / n.sqrt()) / sd, (high - u / n.sqrt()) / sd);
        STEP * normal_density(u, 0.0, 1.0) * deviance(given, chance)
    };
    (first..=last).map(term).sum()
}

/// The whole information of z clipped to [`low`, `high`], for n ≥ 2.
pub fn of_clipped(low: f64, high: f64, n: f64) -> f64 {
    // Inside, θ̂ gives z away, and KL(u given z ‖ u) = ½(z²/n − 1/n − log(1 − 1/n)).
    let chance = normal_between(low, high);
    let edge = |z: f64| z * normal_density(z, 0.0, 1.0);
    let inside = 0.5 * ((chance + edge(low) - edge(high)) / n + chance * x_minus_ln_1p(-1.0 / n));
    inside + of_atom(f64::NEG_INFINITY, low, n) + of_atom(high, f64::INFINITY, n)
}
