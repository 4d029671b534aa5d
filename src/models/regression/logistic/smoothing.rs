//! Gaussian averages of the softplus log(1 + e^η) and its derivatives, to 1e-9 or better.

use crate::inference::Smoothed;
use crate::numerics::branchless::{exp, positive_part, unit_ln_1p};
use crate::numerics::linear_grid;
use crate::numerics::quadrature::{Node, hermite};
use crate::numerics::special::{normal_cdf, normal_density};
use std::f64::consts::TAU;
use std::sync::LazyLock;

/// Rows are averaged this many at a time, which fills a vector register.
pub const LANES: usize = 8;

/// Rules for N(0, 1), each with the largest variance at which the softplus is smooth enough for it.
/// Once its poles at ±iπ are near, the trapezoid rule takes fewer nodes than Gauss–Hermite.
static RULES: LazyLock<[(f64, Vec<Node>); 6]> = LazyLock::new(|| {
    [
        (0.0, hermite(1)),
        (0.005, hermite(4)),
        (0.08, hermite(8)),
        (0.36, hermite(16)),
        (2.8, trapezoid(32)),
        (11.0, trapezoid(64)),
    ]
});

fn trapezoid(nodes: usize) -> Vec<Node> {
    const REACH: f64 = 7.0;
    let step = 2.0 * REACH / (nodes - 1) as f64;
    let node = |at| Node {
        at,
        weight: step * normal_density(at, 0.0, 1.0),
    };
    linear_grid(-REACH, REACH, nodes)
        .into_iter()
        .map(node)
        .collect()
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

/// The averages over each η ~ N(mean, variance). For a mean ≤ 0 the small tail keeps its digits.
pub fn softplus(means: [f64; LANES], variances: [f64; LANES]) -> [Smoothed; LANES] {
    let widest = variances.into_iter().fold(0.0, f64::max);
    let [values, slopes, curvatures] = match RULES.iter().find(|rule| widest <= rule.0) {
        Some((_, rule)) => by_quadrature(means, variances, rule),
        None => return std::array::from_fn(|lane| by_mixture(means[lane], variances[lane])),
    };
    std::array::from_fn(|lane| Smoothed {
        value: values[lane],
        slope: slopes[lane],
        curvature: curvatures[lane],
    })
}

/// From η and e^(−|η|).
#[inline(always)]
pub fn with_odds(eta: f64, odds: f64) -> Smoothed {
    let larger = 1.0 / (1.0 + odds);
    Smoothed {
        value: positive_part(eta) + unit_ln_1p(odds),
        slope: if eta > 0.0 { larger } else { odds * larger },
        curvature: odds * larger * larger,
    }
}

/// The values, the slopes and the curvatures.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn by_quadrature(means: [f64; LANES], variances: [f64; LANES], rule: &[Node]) -> [[f64; LANES]; 3] {
    let sds = variances.map(f64::sqrt);
    let [mut values, mut slopes, mut curvatures] = [[0.0; LANES]; 3];
    // The exponentials have a loop of their own, because shorter chains of dependent operations overlap better.
    let mut odds = [[0.0; LANES]; 8];
    for nodes in rule.chunks(odds.len()) {
        let eta = |node: &Node, lane: usize| means[lane] + sds[lane] * node.at;
        for (odds, node) in odds.iter_mut().zip(nodes) {
            for (lane, odds) in odds.iter_mut().enumerate() {
                *odds = exp(-eta(node, lane).abs());
            }
        }
        for (odds, node) in odds.iter().zip(nodes) {
            for lane in 0..LANES {
                let point = with_odds(eta(node, lane), odds[lane]);
                values[lane] += node.weight * point.value;
                slopes[lane] += node.weight * point.slope;
                curvatures[lane] += node.weight * point.curvature;
            }
        }
    }
    [values, slopes, curvatures]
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

    #[test]
    fn all_rules_match_a_fine_grid() {
        let edges = RULES[1..].iter().flat_map(|rule| [rule.0, 1.01 * rule.0]);
        for variance in edges.chain([1e-6, 900.0]) {
            for mean in [-30.0, -6.0, -1.0, 0.0, 2.5] {
                let reach = 10.0 * f64::sqrt(variance);
                let grid = linear_grid(mean - reach, mean + reach, 4001);
                let average = |f: &dyn Fn(f64) -> f64| {
                    let terms = grid
                        .iter()
                        .map(|&x| f(x) * normal_density(x, mean, variance));
                    terms.sum::<f64>() * reach / 2000.0
                };
                let found = softplus([mean; LANES], [variance; LANES])[0];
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
