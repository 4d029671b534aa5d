//! The terms of which divergences are sums. None is negative, so their sums do not cancel.

use super::special::x_minus_ln_1p;

/// eˣ − 1 − x, which is KL(Poisson 1 ‖ Poisson eˣ).
pub fn exp_excess(x: f64) -> f64 {
    if x.abs() > 0.25 {
        return if x == f64::INFINITY {
            x
        } else {
            x.exp() - 1.0 - x
        };
    }
    let divisors = [13.0, 12.0, 11.0, 10.0, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0];
    0.5 * x
        * x
        * divisors
            .iter()
            .fold(1.0, |sum, k| 1.0 + sum * (x * (1.0 / k)))
}

/// log(x/y), with all its digits when x ≈ y.
pub fn ln_ratio(x: f64, y: f64) -> f64 {
    if (x - y).abs() < 0.5 * y {
        ((x - y) / y).ln_1p()
    } else {
        (x / y).ln()
    }
}

/// x·log(x/y) − x + y, which is KL(Poisson x ‖ Poisson y).
pub fn deviance(x: f64, y: f64) -> f64 {
    if x == 0.0 {
        y
    } else if (y - x).abs() < 0.5 * x {
        x * x_minus_ln_1p((y - x) / x)
    } else {
        x * (x / y).ln() - x + y
    }
}

/// Dₐ(Poisson eˣ ‖ Poisson 1) = (a·eˣ + 1 − a − eᵃˣ)/(1−a), for x from −∞ to 700.
/// At a = 1 it is the limit, KL(Poisson eˣ ‖ Poisson 1).
pub fn renyi_term(x: f64, a: f64) -> f64 {
    let b = 1.0 - a;
    if x == f64::NEG_INFINITY {
        return 1.0;
    }
    // Each form keeps clear of the cancellation at its own end of the orders.
    match (x.abs() < 1.0, a <= 0.5) {
        (true, true) => (a * exp_excess(x) - exp_excess(a * x)) / b,
        (false, true) => (a * x.exp_m1() - (a * x).exp_m1()) / b,
        (true, false) if b == 0.0 => x.exp() * exp_excess(-x),
        (true, false) => x.exp() * (exp_excess(-x) - exp_excess(-b * x) / b),
        (false, false) => (a * x).exp() * x * exp_slope(b * x) - x.exp_m1(),
    }
}

/// (eˣ − 1)/x.
pub fn exp_slope(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { x.exp_m1() / x }
}

/// Dₐ(Q‖P) between laws on classes, from `terms` = Σ pⱼ·[`renyi_term`] of log(qⱼ/pⱼ).
pub fn renyi_of_terms(terms: f64, a: f64) -> f64 {
    if a == 1.0 {
        terms
    } else {
        -(-(1.0 - a) * terms).ln_1p() / (1.0 - a)
    }
}

/// Dₐ between exponential laws of rates eˣ and 1: (log(a·eˣ + 1 − a) − a·x)/(1−a), or its limit at
/// a = 1. It is twice that between centred Gaussians of those precisions.
pub fn renyi_of_rates(x: f64, a: f64) -> f64 {
    let b = 1.0 - a;
    if b == 0.0 {
        exp_excess(-x)
    } else if a * x < -300.0 {
        (b.ln() - a * x) / b
    } else {
        (b * renyi_term(x, a) * (-a * x).exp()).ln_1p() / b
    }
}

/// H² = 1 − exp(−D/2), from the Rényi divergence D of order ½.
pub fn hellinger2_of_renyi(half_order: f64) -> f64 {
    -(-0.5 * half_order).exp_m1()
}

/// log(q + p·eˣ), where p + q = 1.
pub fn bernoulli_cumulant(p: f64, q: f64, x: f64) -> f64 {
    if x > 600.0 {
        return x + p.ln();
    }
    let change = p * x.exp_m1();
    if change > -0.5 {
        change.ln_1p()
    } else {
        (q + p * x.exp()).ln()
    }
}

/// KL from Bernoulli(p) to the law whose log odds are greater by x, where p + q = 1.
pub fn bernoulli_kl(p: f64, q: f64, x: f64) -> f64 {
    let (p, q, x) = if p <= q { (p, q, x) } else { (q, p, -x) };
    if x.abs() < 1.0 {
        let excess = exp_excess(x);
        p * excess - x_minus_ln_1p(p * (x + excess))
    } else if x == f64::INFINITY {
        x
    } else {
        bernoulli_cumulant(p, q, x) - p * x
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;

    #[test]
    fn the_series_meets_the_direct_form() {
        for x in [-0.25, 0.25, 0.2] {
            assert_close(exp_excess(x), f64::exp_m1(x) - x, 1e-14);
        }
        assert_close(deviance(1.0, 1.0 + 1e-9), 5e-19, 1e-6);
    }

    #[test]
    fn the_renyi_term_is_right_in_each_form_and_at_both_ends_of_the_orders() {
        for x in [-30.0, -1.0, -0.9, 0.3, 1.0, 5.0] {
            for a in [0.2, 0.5, 0.8] {
                let direct = (a * f64::exp(x) + 1.0 - a - f64::exp(a * x)) / (1.0 - a);
                assert_close(renyi_term(x, a), direct, 1e-12);
            }
            assert_close(renyi_term(x, 1e-12), 1e-12 * deviance(1.0, x.exp()), 1e-10);
            assert_close(renyi_term(x, 1.0 - 1e-12), deviance(x.exp(), 1.0), 1e-10);
            assert_close(renyi_term(x, 1.0), deviance(x.exp(), 1.0), 1e-13);
        }
        for a in [1e-12, 0.3, 0.7, 1.0 - 1e-12] {
            assert_close(renyi_term(1e-13, a), a * 0.5e-26, 1e-12);
        }
    }
}
