//! What is left of log Γ and the digamma function once their large terms are taken out.
//!
//! Averages under Gamma, Beta and Dirichlet laws, written with these, keep their digits at any shape.

use super::divergence::deviance;
use super::special::x_minus_ln_1p;
use std::f64::consts::TAU;

/// From here on, six terms of Stirling's series are good to 1e-17.
const SERIES_FROM: f64 = 15.0;

/// B₂ₖ/(2k) for k = 6 down to 1, with 2k − 1.
const SERIES: [(f64, f64); 6] = [
    (-691.0 / 32760.0, 11.0),
    (1.0 / 132.0, 9.0),
    (-1.0 / 240.0, 7.0),
    (1.0 / 252.0, 5.0),
    (-1.0 / 120.0, 3.0),
    (1.0 / 12.0, 1.0),
];

/// s(x) = log Γ(x) − (x − ½)·log x + x − ½·log 2π, about 1/(12x).
fn remainder(x: f64) -> f64 {
    if x < SERIES_FROM {
        return libm::lgamma(x) - (x - 0.5) * x.ln() + x - 0.5 * TAU.ln();
    }
    let inverse = x.recip();
    SERIES
        .iter()
        .fold(0.0, |sum, (term, odd)| sum * inverse * inverse + term / odd)
        * inverse
}

/// s′(x).
fn remainder_slope(x: f64) -> f64 {
    if x < SERIES_FROM {
        return statrs::function::gamma::digamma(x) - x.ln() + 0.5 / x;
    }
    let inverse_square = (x * x).recip();
    -SERIES
        .iter()
        .fold(0.0, |sum, (term, _)| (sum + term) * inverse_square)
}

/// log E G − E log G for G ~ Gamma(`shape`), about 1/(2·shape).
pub fn log_gap(shape: f64) -> f64 {
    0.5 / shape - remainder_slope(shape)
}

/// log √(E G) − log E √G for G ~ Gamma(`shape`), about 1/(8·shape).
pub fn root_gap(shape: f64) -> f64 {
    shape * x_minus_ln_1p(0.5 / shape) + remainder(shape) - remainder(shape + 0.5)
}

/// The logarithm of ∫exp(−shape·(eʸ − 1 − y))dy: the mass of the law of log G, if its peak is 1.
pub fn ln_width(shape: f64) -> f64 {
    0.5 * (TAU / shape).ln() + remainder(shape)
}

/// [`ln_width`] at `shape` + `gain` less that at `shape`, for a gain up to a hundredth of the shape.
pub fn ln_width_step(shape: f64, gain: f64) -> f64 {
    if gain == 0.0 {
        return 0.0;
    }
    let [first, middle, last] = [0.0, 0.5, 1.0].map(|share| remainder_slope(shape + share * gain));
    gain * (first + 4.0 * middle + last) / 6.0 - 0.5 * (gain / shape).ln_1p()
}

/// How far the entropy of a Gamma law of scale 1 rises when its `shape` gains `gain`.
pub fn entropy_step(shape: f64, gain: f64) -> f64 {
    let small = |a: f64| remainder(a) - (a - 1.0) * remainder_slope(a) - 0.5 / a;
    0.5 * (gain / shape).ln_1p() + (small(shape + gain) - small(shape))
}

/// KL from a Gamma law of shape `a` to one of shape `c` with the same mean.
///
/// Between any two Gamma laws add deviance(c, c × the ratio of their means). Between Dirichlet laws
/// add that over the classes, and subtract this function of the two total shapes.
pub fn shape_divergence(a: f64, c: f64) -> f64 {
    let step = c - a;
    let curved = if step.abs() < 1e-4 * a {
        // step²/2 × s″(a + step/3), where the form below would cancel.
        0.75 * step * (remainder_slope(a + step / 1.5) - remainder_slope(a))
    } else {
        remainder(c) - remainder(a) - step * remainder_slope(a)
    };
    deviance(a, c) / (2.0 * a) + curved
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;
    use std::f64::consts::PI;

    const EULER: f64 = 0.577_215_664_901_532_9;

    #[test]
    fn the_series_meets_the_direct_form() {
        let below = SERIES_FROM.next_down();
        assert_close(remainder(below), remainder(SERIES_FROM), 1e-11);
        assert_close(remainder_slope(below), remainder_slope(SERIES_FROM), 1e-10);
    }

    #[test]
    fn the_exponential_law_has_its_known_values() {
        assert_close(log_gap(1.0), EULER, 1e-13);
        assert_close(root_gap(1.0), -(0.5 * PI.sqrt()).ln(), 1e-13);
        assert_close(ln_width(1.0), 1.0, 1e-14);
        assert_close(shape_divergence(1.0, 2.0), 1.0 + EULER - 4f64.ln(), 1e-13);
    }

    #[test]
    fn close_shapes_keep_their_digits() {
        // The Fisher information of the shape at a fixed mean is trigamma(a) − 1/a.
        assert_close(shape_divergence(1e9, 1e9 + 1.0), 0.25e-18, 1e-8);
        assert_close(
            shape_divergence(1.0, 1.0 + 1e-7),
            0.5e-14 * (PI * PI / 6.0 - 1.0),
            1e-6,
        );
    }
}
