//! Gauss–Legendre quadrature on panels that are halved until they follow the integrand.

use faer::{Mat, Side};

/// How far below its peak, in nats, a density is followed. What lies beyond is under 1e-20 of it.
pub const DEPTH: f64 = 48.0;

/// Why a value is unknown when [`bisected`] gives up.
pub const NOT_CONVERGED: &str = "the quadrature did not converge";

const MOST_PANELS: usize = 20_000;

/// The positive nodes of the 16-point rule on [−1, 1], with their weights.
const GAUSS_LEGENDRE: [(f64, f64); 8] = [
    (0.095_012_509_837_637_44, 0.189_450_610_455_068_5),
    (0.281_603_550_779_258_9, 0.182_603_415_044_923_58),
    (0.458_016_777_657_227_37, 0.169_156_519_395_002_54),
    (0.617_876_244_402_643_8, 0.149_595_988_816_576_74),
    (0.755_404_408_355_003, 0.124_628_971_255_533_88),
    (0.865_631_202_387_831_8, 0.095_158_511_682_492_79),
    (0.944_575_023_073_232_6, 0.062_253_523_938_647_894),
    (0.989_400_934_991_649_9, 0.027_152_459_411_754_096),
];

/// One term of a rule: ∫f ≈ Σ `weight`·f(`at`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub at: f64,
    pub weight: f64,
}

/// Σ weight·f(at).
pub fn integrate(rule: &[Node], f: impl Fn(f64) -> f64) -> f64 {
    rule.iter().map(|node| node.weight * f(node.at)).sum()
}

/// The Gauss–Hermite rule for N(0, 1).
pub fn hermite(nodes: usize) -> Vec<Node> {
    from_recurrence(nodes, |_| 0.0, f64::sqrt)
}

/// The 24-point Gauss–Laguerre rule for a Gamma law, for functions that are smooth on its `scale`.
pub fn gamma_rule(shape: f64, scale: f64) -> Vec<Node> {
    from_recurrence(
        24,
        |k| scale * (2.0 * k + shape),
        |k| scale * (k * (k + shape - 1.0)).sqrt(),
    )
}

/// A law's Gaussian rule, from the eigenvectors of its Jacobi matrix (Golub and Welsch).
fn from_recurrence(
    nodes: usize,
    diagonal: impl Fn(f64) -> f64,
    below: impl Fn(f64) -> f64,
) -> Vec<Node> {
    let entry = |i: usize, j: usize| match i.checked_sub(j) {
        Some(0) => diagonal(i as f64),
        Some(1) => below(i as f64),
        _ => 0.0,
    };
    let eigen = Mat::from_fn(nodes, nodes, entry).self_adjoint_eigen(Side::Lower);
    let eigen = eigen.expect("a tridiagonal matrix has eigenvalues");
    (0..nodes)
        .map(|k| Node {
            at: eigen.S()[k],
            weight: eigen.U()[(0, k)].powi(2),
        })
        .collect()
}

/// A rule on [`low`, `high`] in increasing order, whose panels all satisfy `settled(left, right)`.
/// None if halving does not get there.
pub fn bisected(low: f64, high: f64, settled: impl Fn(f64, f64) -> bool) -> Option<Vec<Node>> {
    let (mut rule, mut pending) = (Vec::new(), vec![(low, high)]);
    while let Some((left, right)) = pending.pop() {
        let (middle, half) = (0.5 * (left + right), 0.5 * (right - left));
        if settled(left, right) {
            let node = |x: f64, w: f64| Node {
                at: middle + half * x,
                weight: half * w,
            };
            rule.extend(GAUSS_LEGENDRE.iter().rev().map(|&(x, w)| node(-x, w)));
            rule.extend(GAUSS_LEGENDRE.iter().map(|&(x, w)| node(x, w)));
        } else if left < middle && middle < right && rule.len() < 16 * MOST_PANELS {
            pending.extend([(middle, right), (left, middle)]);
        } else {
            return None;
        }
    }
    Some(rule)
}

/// Whether one panel integrates exp(ℓ) to about 1e-11 of the whole, for a smooth ℓ whose peak is 0.
///
/// The arguments are ℓ at the panel's ends and at its highest point. Sixteen nodes follow a rise
/// and fall of 12 nats in all, and a panel far below the peak needs less relative accuracy.
pub fn follows(left: f64, highest: f64, right: f64) -> bool {
    highest < -DEPTH || (highest - left) + (highest - right) <= 12.0 - 2.0 * highest.min(0.0)
}

/// A distance just past the one at which `fall` reaches `depth`, or `limit` if that comes first.
/// The search doubles from `guess`, which should not be many times too large.
pub fn reach(fall: impl Fn(f64) -> f64, depth: f64, guess: f64, limit: f64) -> f64 {
    let (mut near, mut far) = (0.0, guess.min(limit));
    while fall(far) < depth {
        if far >= limit {
            return limit;
        }
        (near, far) = (far, (2.0 * far).min(limit));
    }
    for _ in 0..4 {
        let middle = 0.5 * (near + far);
        *(if fall(middle) < depth {
            &mut near
        } else {
            &mut far
        }) = middle;
    }
    far
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;

    #[test]
    fn one_panel_is_exact_to_degree_31() {
        let rule = bisected(0.0, 1.0, |_, _| true).unwrap();
        for power in 0..32 {
            assert_close(
                integrate(&rule, |x| x.powi(power)),
                1.0 / f64::from(power + 1),
                1e-14,
            );
        }
    }

    #[test]
    fn the_gamma_rule_gives_the_laws_transform() {
        for shape in [0.1, 1.0, 10.0] {
            let transform = integrate(&gamma_rule(shape, 2.0), |x| (-0.1 * x).exp());
            assert_close(transform, 1.2f64.powf(-shape), 1e-12);
        }
    }

    #[test]
    fn a_narrow_peak_is_found_wherever_it_lies() {
        for peak in [0.0, 0.3, 0.123_456, -0.77] {
            let ln_f = |x: f64| -0.5 * ((x - peak) / 1e-5).powi(2);
            let settled = |l: f64, r: f64| follows(ln_f(l), ln_f(peak.clamp(l, r)), ln_f(r));
            let mass = integrate(&bisected(-1.0, 1.0, settled).unwrap(), |x| ln_f(x).exp());
            assert_close(mass, 1e-5 * std::f64::consts::TAU.sqrt(), 1e-10);
        }
    }

    #[test]
    fn a_panel_that_never_settles_is_reported() {
        assert_eq!(bisected(0.0, 1.0, |_, _| false), None);
        assert_eq!(bisected(0.0, 1.0, |left, right| right - left < 1e-9), None);
    }
}
