//! Student's t quantiles. Those of statrs hang for many degrees of freedom.

use crate::numerics::optimise::golden_minimum;
use std::f64::consts::FRAC_PI_2;

/// The t ≥ 0 with P(|T| ≤ t) = `level`.
pub fn t_quantile(level: f64, freedom: usize) -> f64 {
    let miss = |angle: f64| (within(angle, freedom) - level).abs();
    // The search starts close, because the probability is flat at 1 far beyond the quantile.
    let widest =
        (2.0 * super::terms::critical_value(level) / (freedom as f64).sqrt()).min(FRAC_PI_2);
    (freedom as f64).sqrt() * golden_minimum(miss, 0.0, widest, 75).0.tan()
}

/// The same for any `freedom` ≥ 1, by the Cornish–Fisher series. At the 95% level it is 11% low
/// for one degree of freedom, and within 1% from two.
pub fn rough_reach(level: f64, freedom: f64) -> f64 {
    let z = super::terms::critical_value(level);
    let polynomial = |coefficients: &[f64]| coefficients.iter().fold(0.0, |sum, c| sum * z * z + c);
    let terms = [
        polynomial(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92_160.0,
        polynomial(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        polynomial(&[5.0, 16.0, 3.0]) / 96.0,
        polynomial(&[1.0, 1.0]) / 4.0,
    ];
    z * (1.0 + terms.iter().fold(0.0, |sum, term| (sum + term) / freedom))
}

/// P(|T| ≤ √ν·tan(`angle`)), which is a finite series in cos² for whole ν.
fn within(angle: f64, freedom: usize) -> f64 {
    let (sin, cos) = angle.sin_cos();
    let (mut term, mut sum) = (1.0, 0.0);
    for k in (2 + freedom % 2..=freedom).step_by(2) {
        sum += term;
        term *= cos * cos * (k - 1) as f64 / k as f64;
    }
    if freedom.is_multiple_of(2) {
        sin * sum
    } else {
        (angle + sin * cos * sum) / FRAC_PI_2
    }
}

#[cfg(test)]
mod tests {
    use crate::numerics::assert_close;

    #[test]
    fn quantiles_match_scipy() {
        for (level, freedom, expected) in [
            (0.95, 1, 12.70620474),
            (0.95, 2, 4.30265273),
            (0.5, 3, 0.7648923284),
            (0.95, 9, 2.262157163),
            (0.999, 4, 8.610301581),
            (0.999, 30, 3.645958635),
            (0.95, 1999000, 1.959965171),
        ] {
            assert_close(super::t_quantile(level, freedom), expected, 1e-8);
            if level == 0.95 && freedom > 1 {
                assert_close(super::rough_reach(level, freedom as f64), expected, 0.01);
            }
        }
    }
}
