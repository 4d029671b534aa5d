//! Divergences between two cases: in closed form, or by a sum or quadrature over the variable.
//!
//! With u = −|log q − log p|, each integrand is the larger density × a function of u that is never
//! negative. So the result keeps its digits when the two laws are close, and nothing overflows.

use super::conditional::{Case, MASS_TOLERANCE, defined_logs, is_one};
use super::rule::{LEVELS, Landmark, Rule};
use crate::language::laws::{Divergence, Renyi};
use crate::numerics::branchless::{exp, exp_m1};
use crate::numerics::moments::dot;
use crate::numerics::special::log_sum_exp;

/// A rule is fine enough when it finds each law's mass this well.
const TOLERANCE: f64 = 1e-6;
/// Supports that differ by less mass than this differ only by rounding.
const SLIVER: f64 = 1e-12;

/// How far a law Q is from the true law P.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gap {
    /// KL(P‖Q).
    pub kl: f64,
    /// Dₐ(Q‖P) at the order that was asked for.
    pub renyi: f64,
    /// The same at order ½.
    pub half: f64,
}

impl Gap {
    const UNKNOWN: Self = Self {
        kl: f64::NAN,
        renyi: f64::NAN,
        half: f64::NAN,
    };

    fn new(kl: f64, order: f64, renyi: impl Fn(f64) -> f64) -> Self {
        let half = renyi(0.5);
        Self {
            kl,
            renyi: if order == 0.5 { half } else { renyi(order) },
            half,
        }
    }
}

/// Both laws on one rule.
struct Pair {
    weights: Vec<f64>,
    /// log q and log p.
    logs: [Vec<f64>; 2],
    masses: [f64; 2],
    is_discrete: bool,
}

impl Case<'_> {
    /// NaN if an argument is outside its domain, or the truth's mass is not found. `order` is in (0, 1).
    pub fn gap_from(&self, truth: &Case, order: f64) -> Gap {
        if !(self.is_valid() && truth.is_valid()) {
            return Gap::UNKNOWN;
        }
        let closed = |renyi: Renyi, q: &[f64], p: &[f64]| {
            Gap::new(renyi(p, q, 1.0), order, |order| renyi(q, p, order))
        };
        let divergence = match std::ptr::eq(self.law, truth.law) {
            true => self.law.divergence(),
            false => Divergence::Summed,
        };
        let is_smooth = self.law.is_smooth && truth.law.is_smooth;
        let pair = match (divergence, &self.law.standard_density) {
            (Divergence::Closed(renyi), _) => {
                return closed(renyi, self.arguments(), truth.arguments());
            }
            (Divergence::ClosedInLogs(_, renyi), _) => {
                return closed(renyi, self.logs(), truth.logs());
            }
            (Divergence::Standardised(law, standardised), Some(density)) => {
                let both = standardised(self.arguments(), truth.arguments());
                let marks = both.each_ref().map(|arguments| Landmark {
                    support: [f64::NEG_INFINITY, f64::INFINITY],
                    bulk: (law.bulk)(arguments),
                });
                Pair::new(&marks, false, is_smooth, |at| {
                    both.each_ref()
                        .map(|arguments| defined_logs(density, at, arguments))
                })
            }
            _ => Pair::new(
                &[truth.landmarks(), self.landmarks()].concat(),
                truth.law.is_discrete,
                is_smooth,
                |at| [self, truth].map(|law| law.log_densities(at)),
            ),
        };
        match is_one(pair.masses[1]) {
            true => Gap::new(pair.kl(), order, |order| pair.renyi(order)),
            false => Gap::UNKNOWN,
        }
    }

    /// For this law q, another p* and the `truth` P: P log(p*/q), and log P((q/p*)ᵃ)/(a − 1).
    pub fn excess_over(&self, best: &Case, truth: &Case, order: f64) -> [f64; 2] {
        let nodes = truth.nodes_cut_by(&[*self, *best]);
        let (at, weights): (Vec<f64>, Vec<f64>) =
            nodes.iter().map(|node| (node.at, node.weight)).unzip();
        let ratios = Vec::from_iter(
            self.log_densities(&at)
                .iter()
                .zip(best.log_densities(&at))
                .map(|(own, best)| own - best),
        );
        let tilts = Vec::from_iter(ratios.iter().map(|ratio| exp_m1(order * ratio)));
        let log_mean = match dot(&weights, &tilts) {
            mean if mean > -0.5 => mean.ln_1p(),
            _ => log_sum_exp(&Vec::from_iter(
                weights
                    .iter()
                    .zip(&ratios)
                    .map(|(weight, ratio)| weight.ln() + order * ratio),
            )),
        };
        [-dot(&weights, &ratios), log_mean / (order - 1.0)]
    }

    /// Whether P((q/p*)ᵃ) is infinite, because its integrand falls no faster than 1/y far out.
    pub fn excess_diverges(&self, best: &Case, truth: &Case, order: f64) -> bool {
        let bulk = truth.landmarks()[0].bulk;
        [1.0, -1.0].into_iter().any(|side| {
            let at = Vec::from(
                [1e9, 1e12].map(|reach| (bulk.centre + side * reach * bulk.scale.max(1.0)).round()),
            );
            let [own, best, truth] = [self, best, truth].map(|law| law.log_densities(&at));
            let [near, far] =
                [0, 1].map(|k| truth[k] + order * (own[k] - best[k]) + at[k].abs().ln());
            near.is_finite() && far >= near
        })
    }
}

impl Pair {
    /// `logs` gives log q and log p at some points.
    fn new(
        marks: &[Landmark],
        is_discrete: bool,
        is_smooth: bool,
        logs: impl Fn(&Vec<f64>) -> [Vec<f64>; 2],
    ) -> Self {
        let at_level = |level| {
            let Rule { at, weights } = match is_discrete {
                true => Rule::discrete(marks, level),
                false => {
                    Rule::continuous(marks, [f64::NEG_INFINITY, f64::INFINITY], is_smooth, level)
                }
            };
            let logs = logs(&at);
            let masses = [0, 1].map(|side| dot(&weights, &densities(&logs[side])));
            Self {
                weights,
                logs,
                masses,
                is_discrete,
            }
        };
        let (mut pair, mut before) = (at_level(0), [1.0; 2]);
        for level in 1..LEVELS {
            let is_settled = |side: usize| {
                [1.0, before[side]]
                    .iter()
                    .any(|mass| (pair.masses[side] - mass).abs() < TOLERANCE)
            };
            if is_settled(0) && is_settled(1) {
                break;
            }
            (before, pair) = (pair.masses, at_level(level));
        }
        pair
    }

    /// The mass of q that the rule misses, which lies where p has none to speak of.
    fn missed(&self) -> f64 {
        let missed = 1.0 - self.masses[0];
        if missed.abs() > MASS_TOLERANCE {
            missed
        } else {
            0.0
        }
    }

    fn kl(&self) -> f64 {
        let [log_q, log_p] = &self.logs;
        let impossible = (0..log_q.len()).filter(|&k| log_q[k] == f64::NEG_INFINITY);
        if impossible
            .map(|k| self.weights[k] * log_p[k].exp())
            .sum::<f64>()
            > SLIVER
        {
            return f64::INFINITY;
        }
        let terms = kl_terms(log_q, log_p);
        // On a tail's last nodes, a convergent integral's terms fall and are tiny.
        let grows = |outer: usize, inner: usize| {
            let [outer, inner] =
                [outer, inner].map(|k| (self.weights[k] * terms[k], self.weights[k]));
            !self.is_discrete && outer.0 > inner.0.max(1e-9) && outer.1 > inner.1
        };
        match terms.len() {
            count @ 2.. if grows(0, 1) || grows(count - 1, count - 2) => f64::INFINITY,
            _ => dot(&self.weights, &terms) + self.missed(),
        }
    }

    fn renyi(&self, order: f64) -> f64 {
        let [log_q, log_p] = &self.logs;
        let deficit =
            dot(&self.weights, &affinity_deficits(log_q, log_p, order)) + order * self.missed();
        let log_affinity = if deficit < 0.5 {
            (-deficit).ln_1p()
        } else {
            let log_term =
                |k: usize| self.weights[k].ln() + order * log_q[k] + (1.0 - order) * log_p[k];
            log_sum_exp(&Vec::from_iter((0..log_q.len()).map(log_term)))
        };
        log_affinity / (order - 1.0)
    }
}

#[inline(always)]
fn density(log: f64) -> f64 {
    if log < -700.0 { 0.0 } else { exp(log) }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn densities(logs: &[f64]) -> Vec<f64> {
    let mut values = logs.to_vec();
    for value in &mut values {
        *value = density(*value);
    }
    values
}

/// p·log(p/q) − p + q; 0 where q is.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn kl_terms(log_q: &[f64], log_p: &[f64]) -> Vec<f64> {
    let mut terms = vec![0.0; log_q.len()];
    for ((term, &q), &p) in terms.iter_mut().zip(log_q).zip(log_p) {
        let u = -(q - p).abs();
        let change = exp_m1(u);
        let of_q = if u < -700.0 {
            1.0
        } else {
            (1.0 + change) * u - change
        };
        let (larger, factor) = if p > q { (p, change - u) } else { (q, of_q) };
        *term = if q == f64::NEG_INFINITY {
            0.0
        } else {
            density(larger) * factor
        };
    }
    terms
}

/// a·q + (1−a)·p − qᵃ·p¹⁻ᵃ, through the smaller of a and 1−a, so that extreme orders keep their digits.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn affinity_deficits(log_q: &[f64], log_p: &[f64], order: f64) -> Vec<f64> {
    let (slight, mut terms) = (order.min(1.0 - order), vec![0.0; log_q.len()]);
    for ((term, &q), &p) in terms.iter_mut().zip(log_q).zip(log_p) {
        let u = -(q - p).abs();
        let (whole, part) = (slight * exp_m1(u), exp_m1(slight * u));
        let factor = if (q < p) == (order <= 0.5) {
            whole - part
        } else {
            exp((1.0 - slight) * u) * part - whole
        };
        *term = if u.is_nan() {
            0.0
        } else {
            density(if p > q { p } else { q }) * factor
        };
    }
    terms
}
