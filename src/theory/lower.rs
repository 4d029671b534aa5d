//! How well a tempered or variational posterior can do at best, from the prior's mass near θ₀.
//!
//! For a loss ℓ ≥ 0 let ψ_ℓ(t) = −log π(exp(−t·ℓ)). For 0 < α ≤ 1, any n, any θ₀ and any t > 0,
//!
//! ψ_ℓ(t) − t·E ℓ(θ̂) + n(1−α)·E D_α ≤ ψ_F(nα).
//!
//! 1. Donsker–Varadhan at ρ̄ gives ψ_ℓ(t) ≤ t·E ℓ(θ̂) + KL(ρ̄‖π).
//! 2. The main theorem gives n(1−α)·E D_α ≤ nα·`llr` + `mi`. At α = 1 its proof gives the same with 0
//!    on the left.
//! 3. Their sum has nα·`llr` + `kl_prior` on the right. The posterior minimises that on each dataset,
//!    so it is at most ψ_F(nα).
//!
//! Every t gives a valid bound, and so do a ψ_F that errs upwards and a ψ_ℓ that errs downwards.

use crate::numerics::optimise::{Valley, bracket};

/// The error of a ψ, relative or absolute. It is taken off, so that the search cannot profit from it.
const ROUNDING: f64 = 1e-12;
/// The search ends when its whole bracket is within this share of the best value.
const TOLERANCE: f64 = 1e-7;

/// ψ_ℓ − ψ_F, erring downwards.
pub fn surplus(psi: f64, fit: f64) -> f64 {
    psi - fit - ROUNDING * (1.0 + psi.abs() + fit.abs())
}

/// The t > 0 at which `bound` is highest, and that height. None if it has no value at the `guess`,
/// nor below it.
///
/// `bound` is a concave function over t, so it has one peak. Where it has no value counts as lowest.
pub fn highest(bound: impl Fn(f64) -> Option<f64>, guess: f64) -> Option<(f64, f64)> {
    let depth = |log_t: f64| match bound(log_t.exp()) {
        Some(value) if value.is_finite() => -value,
        _ => f64::INFINITY,
    };
    let starts = (0..8).map(|retreat| guess.ln() - 4.0 * f64::from(retreat));
    let start = (starts.map(|log_t| (log_t, depth(log_t)))).find(|start| start.1.is_finite())?;
    let valley: Valley = bracket(depth, start, 0.5);
    let (log_t, least) = valley
        .narrowed(depth, |least| TOLERANCE * least.abs(), 1e-6)
        .lowest;
    Some((log_t.exp(), -least))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;
    use std::f64::consts::E;

    #[test]
    fn the_peak_is_found_from_a_guess_that_is_far_out_on_either_side() {
        for guess in [1e-12, 1.0, 2700.0, 1e30] {
            let (t, height) = highest(|t| Some((t / 1e3).ln() / t), guess).unwrap();
            assert_close(height, 1e-3 / E, 1e-7);
            assert_close(t, 1e3 * E, 1e-3);
        }
    }

    #[test]
    fn the_search_stays_where_the_bound_has_a_value() {
        let cut_short = |t: f64| (t < 2.0).then(|| t.ln() / t);
        for guess in [1.0, 3e4] {
            assert_close(highest(cut_short, guess).unwrap().1, 0.5 * 2f64.ln(), 1e-5);
        }
        assert_eq!(highest(|_| None, 3.0), None);
    }
}
