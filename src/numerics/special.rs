//! Special functions in forms that keep their digits when arguments are nearly equal.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// x − log(1+x) for x ≥ −1, which is about x²/2 near 0.
pub fn x_minus_ln_1p(x: f64) -> f64 {
    if x.abs() > 0.125 {
        return if x.is_infinite() { x } else { x - x.ln_1p() };
    }
    // log(1+x) = 2·atanh(v) with v = x/(2+x).
    let v = x / (2.0 + x);
    let v2 = v * v;
    let odd_terms = [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0]
        .iter()
        .fold(0.0, |sum, k| (sum + 1.0 / k) * v2);
    v * (x - 2.0 * odd_terms)
}

/// log Σ exp(xᵢ), without overflow.
pub fn log_sum_exp(values: &[f64]) -> f64 {
    let largest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if largest.is_infinite() {
        return largest;
    }
    largest + values.iter().map(|x| (x - largest).exp()).sum::<f64>().ln()
}

/// P(Z ≤ z) for a standard normal Z, accurate far into the lower tail.
pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z * FRAC_1_SQRT_2)
}

/// P(`low` < Z ≤ `high`), accurate far into either tail.
pub fn normal_between(low: f64, high: f64) -> f64 {
    match low > 0.0 {
        true => normal_cdf(-low) - normal_cdf(-high),
        false => normal_cdf(high) - normal_cdf(low),
    }
}

/// The density of N(`mean`, `variance`) at `x`.
pub fn normal_density(x: f64, mean: f64, variance: f64) -> f64 {
    (-0.5 * (x - mean).powi(2) / variance).exp() / (TAU * variance).sqrt()
}

/// The z ≥ 0 with P(|Z| > z) = `probability`.
pub fn two_sided_normal_quantile(probability: f64) -> f64 {
    statrs::function::erf::erfc_inv(probability) / FRAC_1_SQRT_2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;

    #[test]
    fn log_sum_exp_handles_infinities_and_large_values() {
        let inf = f64::INFINITY;
        assert_eq!(log_sum_exp(&[-inf, -inf]), -inf);
        assert_eq!(log_sum_exp(&[inf, 0.0]), inf);
        assert_close(log_sum_exp(&[1000.0, 1000.0]), 1000.693147, 1e-9);
    }

    #[test]
    fn x_minus_ln_1p_keeps_its_digits() {
        assert_close(x_minus_ln_1p(1e-9), 5e-19 - 1e-27 / 3.0, 1e-14);
        for x in [-0.125, 0.125, 0.1] {
            assert_close(x_minus_ln_1p(x), x - f64::ln_1p(x), 1e-14);
        }
    }

    #[test]
    fn the_normal_quantile_inverts_the_tail() {
        assert_close(two_sided_normal_quantile(0.05), 1.959963985, 1e-9);
        assert_close(
            2.0 * normal_cdf(-two_sided_normal_quantile(1e-12)),
            1e-12,
            1e-6,
        );
    }
}
