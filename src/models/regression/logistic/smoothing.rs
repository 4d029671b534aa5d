//! Gaussian averages of the softplus log(1 + e^η) and its derivatives, to 1e-9 or better.

use crate::inference::Smoothed;
use crate::numerics::branchless::{exp, positive_part, unit_ln_1p};
use crate::numerics::quadrature::hermite;
use crate::numerics::special::normal_cdf;
use std::f64::consts::TAU;
use std::sync::LazyLock;

/// Up to these variances the softplus is smooth enough for each Gauss–Hermite rule.
const NARROW: f64 = 0.36;
const MODERATE: f64 = 2.5;
static NARROW_RULE: LazyLock<Hermite<16>> = LazyLock::new(Hermite::new);
static MODERATE_RULE: LazyLock<Hermite<64>> = LazyLock::new(Hermite::new);

/// A quadrature rule for N(0, 1).
struct Hermite<const N: usize> {
    nodes: [f64; N],
    weights: [f64; N],
}

impl<const N: usize> Hermite<N> {
    fn new() -> Self {
        let rule = hermite(N);
        Self {
            nodes: std::array::from_fn(|k| rule[k].at),
            weights: std::array::from_fn(|k| rule[k].weight),
        }
    }
}

/// The logistic law is N(0, 4K²) with K from Kolmogorov's law. These are the variances and
/// weights of the trapezoid rule in log K, which converges geometrically.
static MIXTURE: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
    const STEP: f64 = 0.16;
    let node = |i: i32| {
        let k2 = (2.0 * STEP * f64::from(i)).exp();
        let term = |j: i32| {
            let exponent = 2.0 * f64::from(j * j) * k2;
            -4.0 * (-1.0_f64).powi(j) * exponent * (-exponent).exp()
        };
        (4.0 * k2, STEP * (1..30).map(term).sum::<f64>())
    };
    (-9..=10).map(node).collect()
});

/// The averages over η ~ N(`mean`, `variance`). For `mean` ≤ 0 the small tail keeps its digits.
pub fn softplus(mean: f64, variance: f64) -> Smoothed {
    if variance == 0.0 {
        at(mean)
    } else if variance <= NARROW {
        by_quadrature(mean, variance.sqrt(), &NARROW_RULE)
    } else if variance <= MODERATE {
        by_quadrature(mean, variance.sqrt(), &MODERATE_RULE)
    } else {
        by_mixture(mean, variance)
    }
}

#[inline(always)]
pub fn at(eta: f64) -> Smoothed {
    let odds = exp(-eta.abs());
    let larger = 1.0 / (1.0 + odds);
    Smoothed {
        value: positive_part(eta) + unit_ln_1p(odds),
        slope: if eta > 0.0 { larger } else { odds * larger },
        curvature: odds * larger * larger,
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn by_quadrature<const N: usize>(mean: f64, sd: f64, rule: &Hermite<N>) -> Smoothed {
    let (mut values, mut slopes, mut curvatures) = (rule.weights, rule.weights, rule.weights);
    for k in 0..N {
        let point = at(mean + sd * rule.nodes[k]);
        values[k] *= point.value;
        slopes[k] *= point.slope;
        curvatures[k] *= point.curvature;
    }
    Smoothed {
        value: total(values),
        slope: total(slopes),
        curvature: total(curvatures),
    }
}

/// The sum of 2ᵏ terms, by halves, which vectorises.
#[inline(always)]
fn total<const N: usize>(mut terms: [f64; N]) -> f64 {
    for half in (0..N.ilog2()).rev().map(|power| 1 << power) {
        (0..half).for_each(|k| terms[k] += terms[k + half]);
    }
    terms[0]
}

/// softplus(η) = E (η − L)₊ for a logistic L, and η − L is a mixture of Gaussians.
fn by_mixture(mean: f64, variance: f64) -> Smoothed {
    let mut sum = Smoothed::default();
    for (extra, weight) in MIXTURE.iter() {
        let sd = (variance + extra).sqrt();
        let z = mean / sd;
        let (below, density) = (normal_cdf(z), exp(-0.5 * z * z) / TAU.sqrt());
        sum.value += weight * (mean * below + sd * density);
        sum.slope += weight * below;
        sum.curvature += weight * density / sd;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::linear_grid;
    use crate::numerics::special::normal_density;

    #[test]
    fn all_rules_match_a_fine_grid() {
        for variance in [1e-6, 0.1, NARROW, 0.37, MODERATE, 2.51, 9.0, 900.0] {
            for mean in [-30.0, -6.0, -1.0, 0.0, 2.5] {
                let reach = 10.0 * f64::sqrt(variance);
                let grid = linear_grid(mean - reach, mean + reach, 4001);
                let average = |f: &dyn Fn(f64) -> f64| {
                    let terms = grid
                        .iter()
                        .map(|&x| f(x) * normal_density(x, mean, variance));
                    terms.sum::<f64>() * reach / 2000.0
                };
                let found = softplus(mean, variance);
                let errors = [
                    found.value - average(&|x| x.exp().ln_1p()),
                    found.slope - average(&|x| 1.0 / (1.0 + (-x).exp())),
                    found.curvature - average(&|x| 0.5 / (1.0 + x.cosh())),
                ];
                assert!(
                    errors.iter().all(|e| e.abs() < 1e-9),
                    "{mean} {variance} {errors:?}"
                );
            }
        }
    }
}
