//! The law of one coordinate's sufficient statistic.

use crate::numerics::counts::Count;
use crate::numerics::divergence::{exp_excess, ln_ratio};
use crate::numerics::draws::{CountSampler, CountTable};
use crate::numerics::quadrature::{DEPTH, Node, bisected, follows, reach};
use crate::numerics::random::Generator;
use crate::numerics::stirling::ln_width;
use rand::RngExt;
use rand_distr::Gamma;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Statistic {
    Count(Count),
    /// A sum of waits of mean 1, whose law is Gamma. In a right model the shape is n and the scale 1.
    Wait {
        shape: f64,
        scale: f64,
    },
}

impl Statistic {
    /// The values between which lies all but 1e-20 of the mass.
    pub fn span(self) -> (f64, f64) {
        match self {
            Self::Count(count) => count.span(),
            Self::Wait { shape, scale } => {
                let (low, high) = wait_span(shape, 0.0, (f64::NEG_INFINITY, f64::INFINITY));
                (shape * scale * low.exp(), shape * scale * high.exp())
            }
        }
    }

    /// A rule for E[f(s); `low` < s ≤ `high`].
    pub fn rule_between(self, low: f64, high: f64) -> Option<Vec<Node>> {
        match self {
            Self::Count(count) => count.rule_between(low.floor() + 1.0, high.floor()),
            Self::Wait { shape, scale } => wait_rule(shape, shape * scale, (low, high), |_| 0.0),
        }
    }

    /// A rule for E f(s). Below a wait s, f may turn within 1/`sharpness(s)` of log s.
    pub fn rule(self, sharpness: impl Fn(f64) -> f64) -> Option<Vec<Node>> {
        match self {
            Self::Count(count) => count.rule(),
            Self::Wait { shape, scale } => {
                wait_rule(shape, shape * scale, (0.0, f64::INFINITY), sharpness)
            }
        }
    }

    /// The logarithm of the chance, or of the density, of `s`.
    pub fn ln_density(self, s: f64) -> f64 {
        match self {
            Self::Count(count) if (0.0..=count.largest()).contains(&s) => count.ln_probability(s),
            Self::Wait { shape, scale } if s > 0.0 => {
                -shape * exp_excess(ln_ratio(s, shape * scale)) - ln_width(shape) - s.ln()
            }
            _ => f64::NEG_INFINITY,
        }
    }

    pub fn source(self) -> Source {
        match self {
            Self::Count(count) => CountTable::new(count)
                .map_or_else(|| Source::Count(CountSampler::new(count)), Source::Table),
            Self::Wait { shape, scale } => {
                Source::Wait(Gamma::new(shape, scale).expect("both are positive"))
            }
        }
    }
}

/// The highest power of 1/s, up to 2, whose mean the rules for a wait of this shape follow.
pub(super) fn followed_power(shape: f64) -> f64 {
    (shape - 0.5).floor().clamp(0.0, 2.0)
}

/// The stretch of y = log(s/mean) that matters around `peak`, for a wait of shape n.
fn wait_span(n: f64, peak: f64, (low, high): (f64, f64)) -> (f64, f64) {
    let fall = |step: f64| n * (exp_excess(peak + step) - exp_excess(peak));
    let (guess, growth) = (n.sqrt().recip(), followed_power(n));
    let left = reach(
        |distance| fall(-distance) - growth * distance,
        DEPTH,
        guess,
        peak - low,
    );
    (peak - left, peak + reach(fall, DEPTH, guess, high - peak))
}

fn wait_rule(
    n: f64,
    mean: f64,
    (low, high): (f64, f64),
    sharpness: impl Fn(f64) -> f64,
) -> Option<Vec<Node>> {
    let (low, high) = (ln_ratio(low.max(0.0), mean), ln_ratio(high, mean));
    let peak = 0f64.clamp(low, high);
    let ln_mass = ln_width(n);
    let ln_density = |y: f64| -n * exp_excess(y) - ln_mass;
    let top = ln_density(peak);
    if top.exp() == 0.0 {
        return Some(Vec::new());
    }
    let (first, last) = wait_span(n, peak, (low, high));
    let height = |y: f64| ln_density(y) - top;
    let rule = bisected(first, last, |left, right| {
        (right - left) * sharpness(mean * right.exp()).max(1.5) <= 5.0
            && follows(height(left), height(peak.clamp(left, right)), height(right))
    })?;
    let weighed = |y: Node| Node {
        at: mean * y.at.exp(),
        weight: y.weight * ln_density(y.at).exp(),
    };
    Some(rule.into_iter().map(weighed).collect())
}

/// Draws a [`Statistic`].
pub(super) enum Source {
    Table(CountTable),
    Count(CountSampler),
    Wait(Gamma<f64>),
}

impl Source {
    pub fn draw(&self, generator: &mut Generator) -> f64 {
        match self {
            Self::Table(table) => table.count_at(table.draw(generator)),
            Self::Count(count) => count.draw(generator),
            Self::Wait(wait) => generator.sample(wait),
        }
    }
}
