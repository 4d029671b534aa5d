//! The binomial law, in a form that keeps its digits up to n = 1e9.

use crate::numerics::special::x_minus_ln_1p;
pub fn deviance(x: f64, y: f64) -> f64 {
    if x == 0.0 {
        return y;
    }
    if (y / x - 1.0).abs() < 0.125 {
        x * x_minus_ln_1p((y - x) / x)
    } else {
        x * (x.ln() - y.ln()) - x + y
    }
}
fn stirling(x: f64) -> f64 {
    if x < 15.0 {
        return libm::lgamma(x) - (x - 0.5) * x.ln() + x - 0.5 * std::f64::consts::TAU.ln();
    }
    let r = 1.0 / (x * x);
    (1.0 / 12.0 - r * (1.0 / 360.0 - r * (1.0 / 1260.0 - r * (1.0 / 1680.0 - r / 1188.0)))) / x
}
pub fn binomial_ln_pmf(k: f64, n: f64, p: f64) -> f64 {
    if k == 0.0 {
        return n * (-p).ln_1p();
    }
    if k == n {
        return n * p.ln();
    }
    stirling(n)
        - stirling(k)
        - stirling(n - k)
        - deviance(k, n * p)
        - deviance(n - k, n * (1.0 - p))
        + 0.5 * (n / (std::f64::consts::TAU * k * (n - k))).ln()
}
