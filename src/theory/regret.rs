//! The free energy F(n) as a running total, with F(0) = 0.

use crate::contract::{Experiment, Quantity, Value, Values};

/// Subtracting two values of F loses about log₁₀ n digits.
const LARGEST_N: u64 = 1_000_000;
/// A step below this share of F is mostly the rounding of F.
const SMALLEST_SHARE: f64 = 1e-9;

/// F(n+1) − F(n), where F is exact. `values` are the experiment's own at `n`.
pub fn step(experiment: &dyn Experiment, n: u64, values: &Values) -> Option<Value> {
    const LOST: Value = Value::Unknown("F(n+1) − F(n) loses too many digits here, as past n = 1e6");
    let now = values.get(Quantity::FreeEnergy)?.finite()?;
    if n > LARGEST_N {
        return Some(LOST);
    }
    let next = experiment.exact(n + 1).get(Quantity::FreeEnergy)?;
    Some(match next.finite().map(|next| next - now) {
        Some(step) if step.abs() < SMALLEST_SHARE * now.abs() => LOST,
        Some(step) => step.into(),
        None => next,
    })
}
