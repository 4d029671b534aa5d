//! A Beta or Gamma law restricted to Θ, as a log-concave density of the offset x.

use super::scale::Scale;
use crate::numerics::divergence::{bernoulli_kl, exp_excess, ln_ratio};
use crate::numerics::draws::{ln_gamma_ratio, log_concave};
use crate::numerics::quadrature::{DEPTH, Node, bisected, follows, integrate, reach};
use crate::numerics::random::Generator;
use crate::numerics::stirling::{ln_width, log_gap, shape_divergence};

/// Beta(a, b) or Gamma(shape a, rate b). Heights are measured from the highest point in Θ, so
/// nothing cancels or underflows however large the shapes are and however far out Θ lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Law {
    pub parameters: (f64, f64),
    /// The offset of the highest point.
    pub peak: f64,
    /// The offset of the unrestricted mode, where θ is the unrestricted mean.
    mode: f64,
    /// The slope of the log density at `peak`: 0 unless that is an end of Θ.
    slope: f64,
    bend: Bend,
    domain: (f64, f64),
}

/// How the log density falls away from its tangent at the peak.
#[derive(Clone, Copy, Debug)]
enum Bend {
    /// θ and 1 − θ at the peak.
    Beta(f64, f64),
    /// b·θ at the peak.
    Gamma(f64),
}

impl Law {
    pub fn new(scale: Scale, (a, b): (f64, f64), domain: (f64, f64)) -> Self {
        let mode = match scale {
            Scale::Logit(truth) => ln_ratio(a * (1.0 - truth), b * truth),
            Scale::Log(truth) => ln_ratio(a, b * truth),
        };
        let peak = mode.clamp(domain.0, domain.1);
        let (slope, bend) = match scale {
            Scale::Logit(_) if peak == mode => (0.0, Bend::Beta(a / (a + b), b / (a + b))),
            Scale::Log(_) if peak == mode => (0.0, Bend::Gamma(a)),
            Scale::Logit(truth) => {
                let (success, failure) = scale.ln_ratios(peak);
                let (p, q) = (truth * success.exp(), (1.0 - truth) * failure.exp());
                (a * q - b * p, Bend::Beta(p, q))
            }
            Scale::Log(truth) => {
                let weight = b * truth * peak.exp();
                (a - weight, Bend::Gamma(weight))
            }
        };
        Self {
            parameters: (a, b),
            peak,
            mode,
            slope,
            bend,
            domain,
        }
    }

    /// The log density at a finite offset, less that at the peak.
    pub fn ln_height(&self, x: f64) -> f64 {
        self.ln_height_after(x - self.peak)
    }

    fn ln_height_after(&self, step: f64) -> f64 {
        let fall = match self.bend {
            Bend::Beta(p, q) => (self.parameters.0 + self.parameters.1) * bernoulli_kl(p, q, step),
            Bend::Gamma(weight) => weight * exp_excess(step),
        };
        self.slope * step - fall
    }

    /// Roughly the step from the peak over which the log density falls by `depth`; at most 1.
    fn step_to(&self, depth: f64) -> f64 {
        let curvature = match self.bend {
            Bend::Beta(p, q) => (self.parameters.0 + self.parameters.1) * p * q,
            Bend::Gamma(weight) => weight,
        };
        (self.slope.abs() / depth + (0.5 * curvature / depth).sqrt())
            .recip()
            .min(1.0)
    }

    /// The offsets between which lies all but 1e-20 of the mass.
    pub fn span(&self) -> (f64, f64) {
        let side = |sign: f64, end: f64| {
            let fall = |distance: f64| -self.ln_height_after(sign * distance);
            self.peak + sign * reach(fall, DEPTH, self.step_to(DEPTH), (end - self.peak).abs())
        };
        (side(-1.0, self.domain.0), side(1.0, self.domain.1))
    }

    /// Whether Θ cuts off so little that the unrestricted law's closed forms hold.
    pub fn is_whole(&self) -> bool {
        let is_far = |end: f64| end.is_infinite() || self.ln_height(end) < -DEPTH;
        is_far(self.domain.0) && is_far(self.domain.1)
    }

    /// A function of a shape, combined as a Beta law combines two Gamma laws. `f` also takes the
    /// matching one of `others`.
    fn over_shapes(&self, others: (f64, f64), f: impl Fn(f64, f64) -> f64) -> f64 {
        let (a, b) = self.parameters;
        match self.bend {
            Bend::Beta(..) => f(a, others.0) + f(b, others.1) - f(a + b, others.0 + others.1),
            Bend::Gamma(_) => f(a, others.0),
        }
    }

    /// log ∫exp([`ln_height`](Self::ln_height)), if the law is whole.
    pub fn whole_ln_mass(&self) -> f64 {
        self.over_shapes(self.parameters, |shape, _| ln_width(shape))
    }

    /// How far the mean of a negative log-likelihood exceeds its value at the peak, if the law is
    /// whole. `evidence` is what that likelihood would add to a prior's parameters.
    pub fn whole_spread(&self, evidence: (f64, f64)) -> f64 {
        self.over_shapes(evidence, |shape, weight| weight * log_gap(shape))
    }

    /// KL to the unrestricted `other`, less how far `other` falls from its mode to this one's.
    pub fn whole_shape_divergence(&self, other: &Self) -> f64 {
        self.over_shapes(other.parameters, shape_divergence)
    }

    /// The offset of a random θ. An unrestricted draw that falls in Θ has the right law, and so
    /// has the one that otherwise takes its place.
    pub fn draw(&self, generator: &mut Generator) -> f64 {
        let mut x = self.mode + ln_gamma_ratio(self.parameters.0, generator);
        if let Bend::Beta(..) = self.bend {
            x -= ln_gamma_ratio(self.parameters.1, generator);
        }
        let (low, high) = self.domain;
        if (low..=high).contains(&x) {
            return x;
        }
        let steps = (low - self.peak, high - self.peak);
        self.peak
            + log_concave(
                |y| self.ln_height_after(y),
                steps,
                self.step_to(1.0),
                generator,
            )
    }

    /// A rule for averages under this law, and log ∫exp([`ln_height`](Self::ln_height)).
    pub fn rule(&self) -> Option<(Vec<Node>, f64)> {
        let mut rule = common_rule(&[(*self, self.span())], |_, _| true)?;
        rule.iter_mut()
            .for_each(|node| node.weight *= self.ln_height(node.at).exp());
        let mass: f64 = rule.iter().map(|node| node.weight).sum();
        rule.iter_mut().for_each(|node| node.weight /= mass);
        Some((rule, mass.ln()))
    }

    /// The mass below θ₀. NaN if its quadrature fails.
    pub fn mass_below_truth(&self, scale: Scale) -> f64 {
        match self.span() {
            (0.0.., _) => 0.0,
            (_, ..=0.0) => 1.0,
            _ => {
                let below = Self::new(scale, self.parameters, (self.domain.0, 0.0));
                (below.ln_mass() + self.ln_height(below.peak) - self.ln_mass()).exp()
            }
        }
    }

    /// E θ. NaN if its quadrature fails.
    pub fn mean(&self, scale: Scale) -> f64 {
        let theta = |x: f64| scale.truth() * scale.ln_ratios(x).0.exp();
        match self.is_whole() {
            true => theta(self.mode),
            false => self
                .rule()
                .map_or(f64::NAN, |(rule, _)| integrate(&rule, theta)),
        }
    }

    /// log ∫exp([`ln_height`](Self::ln_height)). NaN if its quadrature fails.
    pub fn ln_mass(&self) -> f64 {
        if self.is_whole() {
            self.whole_ln_mass()
        } else {
            self.rule().map_or(f64::NAN, |r| r.1)
        }
    }
}

/// A rule for ∫dx that follows each of `laws` over its span, on panels that are `fine_enough`.
pub(super) fn common_rule(
    laws: &[(Law, (f64, f64))],
    fine_enough: impl Fn(f64, f64) -> bool,
) -> Option<Vec<Node>> {
    let low = laws
        .iter()
        .map(|(_, span)| span.0)
        .fold(f64::INFINITY, f64::min);
    let high = laws
        .iter()
        .map(|(_, span)| span.1)
        .fold(f64::NEG_INFINITY, f64::max);
    bisected(low, high, |left, right| {
        let mut present = laws
            .iter()
            .filter(|(_, span)| span.0 < right && left < span.1);
        is_narrow(left, right)
            && fine_enough(left, right)
            && present.all(|(law, _)| {
                let highest = law.ln_height(law.peak.clamp(left, right));
                follows(law.ln_height(left), highest, law.ln_height(right))
            })
    })
}

/// Whether a panel follows the bends of eˣ and of the logistic curve. With the parameters' ranges
/// all of them lie within 40 of θ₀; beyond that, panels may double in width.
pub(super) fn is_narrow(left: f64, right: f64) -> bool {
    let nearest = 0f64.clamp(left, right).abs();
    right - left <= 3.0 + (nearest - 40.0).max(0.0)
}
