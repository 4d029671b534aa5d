//! ψ_D for any number of classes, although Dₐ is not a sum over them.
//!
//! At t = (1−α)·m, exp(−t·D_α) is the average of the tempered likelihood ratio over samples of size
//! m. So ψ_D(t) = −log E exp(−free energy of the sample), and that energy is a sum over the classes.
//! Multinomial counts are independent Poisson counts whose total is m, and the chance of that total
//! comes from inverting the product of their characteristic functions.
//!
//! Between whole m, ψ_D is joined by straight lines. They lie below it, so `bound_localised` is a
//! valid bound, but at small n a little above the least B(β). At d = 1, ψ_D is the coin's, for
//! every t.

use super::Classes;
use super::dirichlet::Update;
use crate::numerics::counts::ln_poisson;
use crate::numerics::quadrature::{DEPTH, reach};
use crate::numerics::special::log_sum_exp;
use faer::c64;
use std::f64::consts::TAU;

/// The work grows like 1/(1−α)², and in proportion to the distinct chances.
const LARGEST_ALPHA: f64 = 0.9;
const MOST_CHANCES: usize = 32;
/// A law that stays clear of 0 is smooth, and this many evenly spaced counts stand for it.
const SMOOTH_NODES: f64 = 64.0;
/// The absolute error of ψ_D. It is taken off, so that rounding cannot lower a bound.
const ROUNDING: f64 = 1e-9;

/// The count of each of `copies` classes: Poisson, weighted by exp(tilt × count − free energy).
struct Tilted {
    copies: u32,
    first: f64,
    stride: f64,
    chances: Vec<f64>,
    ln_mass: f64,
}

impl Tilted {
    fn moment(&self, f: impl Fn(f64) -> f64) -> f64 {
        let count = |i: usize| self.first + self.stride * i as f64;
        self.chances
            .iter()
            .enumerate()
            .map(|(i, chance)| chance * f(count(i)))
            .sum()
    }

    fn variance(&self) -> f64 {
        let mean = self.moment(|k| k);
        self.moment(|k| (k - mean).powi(2))
    }

    /// E exp(iω·(count − `first`)), for all the copies together.
    fn characteristic(&self, frequency: f64) -> c64 {
        let turn = c64::cis(frequency * self.stride);
        let one = self
            .chances
            .iter()
            .rfold(c64::new(0.0, 0.0), |sum, chance| sum * turn + chance);
        one.powu(self.copies)
    }
}

fn total(laws: &[Tilted], of: impl Fn(&Tilted) -> f64) -> f64 {
    laws.iter().map(|law| f64::from(law.copies) * of(law)).sum()
}

/// The chance that the counts add up to `m`, which must be near their mean.
fn chance_of_total(laws: &[Tilted], m: f64) -> f64 {
    let widest = laws
        .iter()
        .map(|law| law.stride * law.chances.len() as f64)
        .fold(0.0, f64::max);
    // Totals a whole period from m count as m, so the period outreaches the law.
    let half = (6.0 * total(laws, Tilted::variance).sqrt() + 0.5 * widest).ceil();
    let (period, shift) = (2.0 * half + 1.0, total(laws, |law| law.first) - m);
    let term = |harmonic: u64| {
        let frequency = TAU * harmonic as f64 / period;
        let factors = laws.iter().map(|law| law.characteristic(frequency));
        factors.product::<c64>() * c64::cis(frequency * shift)
    };
    let terms = (1..=half as u64)
        .map(term)
        .take_while(|term| term.norm_sqr() > 1e-28);
    (1.0 + 2.0 * terms.map(|term| term.re).sum::<f64>()) / period
}

impl Classes {
    /// ψ_D(t), joined by straight lines between whole m. It is concave, so they lie below it.
    pub(super) fn renyi_energy(&self, alpha: f64, t: f64) -> Option<f64> {
        if alpha > LARGEST_ALPHA || self.equal_chances().count() > MOST_CHANCES {
            return None;
        }
        let m = t / (1.0 - alpha);
        let [below, above] = [0.0, 1.0].map(|step| self.sample_energy(alpha, m.floor() + step));
        Some((below? + m.fract() * (above? - below?) - ROUNDING).max(0.0))
    }

    /// ψ_D((1−α)·m). Every tilt gives the same value; one that makes m typical keeps its digits.
    fn sample_energy(&self, alpha: f64, m: f64) -> Option<f64> {
        if m == 0.0 {
            return Some(0.0);
        }
        let update = self.update(alpha, m);
        let (mut low, mut tilt, mut high) = (f64::NEG_INFINITY, 0.0, f64::INFINITY);
        for _ in 0..100 {
            let tilted = |equal| tilted(&update, equal, m, tilt);
            let laws: Vec<Tilted> = self.equal_chances().map(tilted).collect();
            let (mean, variance) = (
                total(&laws, |law| law.moment(|k| k)),
                total(&laws, Tilted::variance),
            );
            if (mean - m).powi(2) <= 0.25 * variance {
                let ln_sum = total(&laws, |law| law.ln_mass) + chance_of_total(&laws, m).ln();
                return Some(ln_poisson(m, m) - ln_sum).filter(|energy| energy.is_finite());
            }
            *(if mean < m { &mut low } else { &mut high }) = tilt;
            let newton = tilt + ((m / mean).ln() * mean / variance).clamp(-1.0, 1.0);
            tilt = if low < newton && newton < high {
                newton
            } else {
                low.midpoint(high)
            };
        }
        None
    }
}

/// The weights have one hump, and under a prior of small shape also a peak at 0.
fn tilted(update: &Update, equal: &[f64], m: f64, tilt: f64) -> Tilted {
    let (chance, usual) = (equal[0], m * equal[0]);
    let height = |k: f64| ln_poisson(k, usual) + tilt * (k - usual) - update.free_energy(chance, k);
    // The hump is at the fixed point of this contraction.
    let nearer = |&k: &f64| {
        let next = usual * (tilt + update.log_gain(chance, k)).exp();
        ((next - k).abs() > 0.01 * k.sqrt()).then_some(next)
    };
    let hump = std::iter::successors(Some(usual), nearer)
        .take(1000)
        .last()
        .unwrap_or(usual)
        .round();
    let top = height(hump);
    let side = |sign: f64, limit: f64| {
        let fall = |distance: f64| top - height(hump + sign * distance.ceil());
        hump + sign * reach(fall, DEPTH, 1.0 + 8.0 * hump.sqrt(), limit).ceil()
    };
    let first = if height(0.0) > top - DEPTH {
        0.0
    } else {
        side(-1.0, hump)
    };
    let width = side(1.0, f64::INFINITY) - first;
    let stride = (width / SMOOTH_NODES).min(0.5 * first).floor().max(1.0);
    let heights: Vec<f64> = (0..=(width / stride) as u32)
        .map(|i| height(first + stride * f64::from(i)))
        .collect();
    let ln_sum = log_sum_exp(&heights);
    let chances = heights
        .iter()
        .map(|height| (height - ln_sum).exp())
        .collect();
    Tilted {
        copies: equal.len() as u32,
        first,
        stride,
        chances,
        ln_mass: ln_sum + stride.ln(),
    }
}
