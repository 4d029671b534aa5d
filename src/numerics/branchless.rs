//! Elementary functions as straight-line arithmetic, so that loops over them vectorise.
//!
//! Each is good to a few units in the last place. They use no fused multiply-add, and so give the
//! same bits with every instruction set.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E, SQRT_2};

/// Adding 1.5·2⁵² rounds to a whole number and leaves it in the low bits.
const ROUND: f64 = 6_755_399_441_055_744.0;

/// eˣ, with x clamped to ±708.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    let (power, fraction) = split_exp(x);
    power * fraction + power
}

/// eˣ − 1, with x clamped to ±708.
#[inline(always)]
pub fn exp_m1(x: f64) -> f64 {
    exp_less(x, 1.0)
}

/// eˣ − `less`, which keeps its digits for a `less` of 0 or 1.
#[inline(always)]
pub fn exp_less(x: f64, less: f64) -> f64 {
    let (power, fraction) = split_exp(x);
    power * fraction + (power - less)
}

/// log(1 + e^(−|x|)): what log(1 + eˣ) adds to max(x, 0).
#[inline(always)]
pub fn softplus_excess(x: f64) -> f64 {
    unit_ln_1p(exp(-x.abs()))
}

/// log(1 + x) for x in [√½ − 1, 1], as 2·atanh((y−1)/(y+1)) with y = 1 + x or half of that.
#[inline(always)]
pub fn unit_ln_1p(x: f64) -> f64 {
    let halved = if x > SQRT_2 - 1.0 { 1.0 } else { 0.0 };
    let s = (x - halved) / (x + 2.0 + halved);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let even = 2.0 + s4 * (2.0 / 5.0 + s4 * (2.0 / 9.0 + s4 * (2.0 / 13.0 + s4 * (2.0 / 17.0))));
    let odd = 2.0 / 7.0 + s4 * (2.0 / 11.0 + s4 * (2.0 / 15.0 + s4 * (2.0 / 19.0)));
    halved * LN_2 + s * (even + s2 * (2.0 / 3.0 + s4 * odd))
}

/// log x, with the standard library's answers at 0, ∞ and below 0.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    const SUBNORMAL_LIFT: f64 = (1_u64 << 60) as f64;
    /// With a small whole number in its low bits, it is 2⁵² plus that number.
    const COUNTER: f64 = (1_u64 << 52) as f64;
    let (lifted, lift) = if x < f64::MIN_POSITIVE {
        (x * SUBNORMAL_LIFT, 60.0)
    } else {
        (x, 0.0)
    };
    // x = 2ᵏ·m with m from √½ to √2.
    let bits = lifted
        .to_bits()
        .wrapping_add(1_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let k = f64::from_bits(bits >> 52 | COUNTER.to_bits()) - (COUNTER + 1023.0) - lift;
    let m = f64::from_bits((bits & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let special = if x == 0.0 {
        f64::NEG_INFINITY
    } else if x > 0.0 {
        x
    } else {
        f64::NAN
    };
    let value = k * LN_2 + unit_ln_1p(m - 1.0);
    if x > 0.0 && x < f64::INFINITY {
        value
    } else {
        special
    }
}

/// log(1 + x) for any x.
#[inline(always)]
pub fn ln_1p(x: f64) -> f64 {
    let sum = 1.0 + x;
    let lost = (x - (sum - 1.0)) / sum;
    ln(sum) + if lost.is_nan() { 0.0 } else { lost }
}

#[inline(always)]
pub fn tanh(x: f64) -> f64 {
    let excess = exp_m1(2.0 * x.clamp(-20.0, 20.0));
    excess / (excess + 2.0)
}

/// Past 4e8, its error is as if x were off in its last place.
#[inline(always)]
pub fn sin(x: f64) -> f64 {
    shifted_sine(x, 0.0)
}

#[inline(always)]
pub fn cos(x: f64) -> f64 {
    shifted_sine(x, 0.5)
}

/// sin(x + π × `half_turns`), as ± the sine of what is left after the nearest multiple of π.
#[inline(always)]
fn shifted_sine(x: f64, half_turns: f64) -> f64 {
    /// They add up to π. The first three have 25 bits, so that their multiples are exact.
    const PI_PARTS: [u64; 4] = [
        0x400921fb50000000,
        0x3e6110b460000000,
        0x3ca1a62630000000,
        0x3af8a2e03707344a,
    ];
    let shifted = (x * FRAC_1_PI + half_turns) + ROUND;
    let k = (shifted - ROUND) - half_turns;
    let part = |index: usize| k * f64::from_bits(PI_PARTS[index]);
    let r = (x - part(0) - part(1) - part(2) - part(3)).clamp(-2.0, 2.0);
    // The Taylor series, in two independent chains.
    let (r2, r4) = (r * r, (r * r) * (r * r));
    let rising = 1.0 / 355_687_428_096_000.0 + r4 * (1.0 / 51_090_942_171_709_440_000.0);
    let rising = 1.0 / 120.0 + r4 * (1.0 / 362_880.0 + r4 * (1.0 / 6_227_020_800.0 + r4 * rising));
    let falling = 1.0 / 1_307_674_368_000.0 + r4 * (1.0 / 121_645_100_408_832_000.0);
    let falling = 1.0 / 6.0 + r4 * (1.0 / 5_040.0 + r4 * (1.0 / 39_916_800.0 + r4 * falling));
    let sine = (r + r * r2 * (r2 * rising - falling)).clamp(-1.0, 1.0);
    f64::from_bits(sine.to_bits() ^ (shifted.to_bits() << 63))
}

/// The larger of `x` and 0, without the care for NaN that keeps `f64::max` from vectorising well.
#[inline(always)]
pub fn positive_part(x: f64) -> f64 {
    if x > 0.0 { x } else { 0.0 }
}

/// 2ᵏ and eʳ − 1, where x = k·log 2 + r and |r| ≤ ½·log 2.
#[inline(always)]
fn split_exp(x: f64) -> (f64, f64) {
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    let x = x.clamp(-708.0, 708.0);
    let shifted = x * LOG2_E + ROUND;
    let k = shifted - ROUND;
    let r = (x - k * LN_2_HIGH) - k * LN_2_LOW;
    // The Taylor series, with its even and odd terms in two independent chains.
    let r2 = r * r;
    let even = 1.0 / 40_320.0 + r2 * (1.0 / 3_628_800.0 + r2 * (1.0 / 479_001_600.0));
    let even = 0.5 + r2 * (1.0 / 24.0 + r2 * (1.0 / 720.0 + r2 * even));
    let odd = 1.0 / 362_880.0 + r2 * (1.0 / 39_916_800.0 + r2 * (1.0 / 6_227_020_800.0));
    let odd = 1.0 / 6.0 + r2 * (1.0 / 120.0 + r2 * (1.0 / 5_040.0 + r2 * odd));
    (
        f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52),
        r + r2 * (even + r * odd),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::{assert_close, log_grid};

    #[test]
    fn they_match_the_standard_library() {
        for x in log_grid(1e-20, 700.0, 20_000)
            .into_iter()
            .flat_map(|x| [x, -x])
        {
            assert_close(exp(x), x.exp(), 1e-15);
            assert_close(exp_m1(x), x.exp_m1(), 1e-15);
            assert_close(tanh(x), x.tanh(), 1e-15);
            for x in [x, 1e5 * x] {
                assert_close(sin(x), x.sin(), 1e-15);
                assert_close(cos(x), x.cos(), 1e-15);
            }
            assert_close(softplus_excess(x), (-x.abs()).exp().ln_1p(), 1e-15);
        }
        for x in log_grid(1e-320, 1e308, 20_000)
            .into_iter()
            .chain([0.0, 1.0, 0.999, f64::INFINITY])
        {
            assert_close(ln(x), x.ln(), 1e-15);
            assert_close(ln_1p(x), x.ln_1p(), 1e-15);
            assert_close(ln_1p(-x.min(1.0)), (-x.min(1.0)).ln_1p(), 1e-15);
        }
        assert!(ln(-1.0).is_nan() && ln_1p(-2.0).is_nan() && ln(f64::NAN).is_nan());
        assert!(sin(f64::INFINITY).is_nan() && tanh(f64::NAN).is_nan() && sin(1e300).abs() <= 1.0);
        assert_eq!([cos(0.0), sin(0.0), tanh(f64::INFINITY)], [1.0, 0.0, 1.0]);
        assert!(exp(-1e300) < 1e-307 && exp(1e300).is_finite());
    }
}
