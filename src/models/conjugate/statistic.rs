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
    /// The sum of n waits of mean 1.
    Wait {
        n: f64,
    },
}

impl Statistic {
    /// The values between which lies all but 1e-20 of the mass.
    pub fn span(self) -> (f64, f64) {
        match self {
            Self::Count(count) => count.span(),
            Self::Wait { n } => {
                let (low, high) = wait_span(n, 0.0, (f64::NEG_INFINITY, f64::INFINITY));
                (n * low.exp(), n * high.exp())
            }
        }
    }

    /// A rule for E[f(s); `low` < s ≤ `high`].
    pub fn rule_between(self, low: f64, high: f64) -> Option<Vec<Node>> {
        match self {
            Self::Count(count) => count.rule_between(low.floor() + 1.0, high.floor()),
            Self::Wait { n } => wait_rule(n, (low, high), |_| 0.0),
        }
    }

    /// A rule for E f(s). Below a wait s, f may turn within 1/`sharpness(s)` of log s.
    pub fn rule(self, sharpness: impl Fn(f64) -> f64) -> Option<Vec<Node>> {
        match self {
            Self::Count(count) => count.rule(),
            Self::Wait { n } => wait_rule(n, (0.0, f64::INFINITY), sharpness),
        }
    }

    pub fn source(self) -> Source {
        match self {
            Self::Count(count) => CountTable::new(count)
                .map_or_else(|| Source::Count(CountSampler::new(count)), Source::Table),
            Self::Wait { n } => Source::Wait(Gamma::new(n, 1.0).expect("n is positive")),
        }
    }
}

/// The stretch of y = log(s/n) that matters around `peak`. Its left end allows for a factor 1/s².
fn wait_span(n: f64, peak: f64, (low, high): (f64, f64)) -> (f64, f64) {
    let fall = |step: f64| n * (exp_excess(peak + step) - exp_excess(peak));
    let (guess, growth) = (n.sqrt().recip(), (n - 1.0).min(2.0));
    let left = reach(
        |distance| fall(-distance) - growth * distance,
        DEPTH,
        guess,
        peak - low,
    );
    (peak - left, peak + reach(fall, DEPTH, guess, high - peak))
}

fn wait_rule(n: f64, (low, high): (f64, f64), sharpness: impl Fn(f64) -> f64) -> Option<Vec<Node>> {
    let (low, high) = (ln_ratio(low.max(0.0), n), ln_ratio(high, n));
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
        (right - left) * sharpness(n * right.exp()).max(1.5) <= 5.0
            && follows(height(left), height(peak.clamp(left, right)), height(right))
    })?;
    let weighed = |y: Node| Node {
        at: n * y.at.exp(),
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
