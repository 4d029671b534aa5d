//! I(θ̂; X₁) of one coordinate, for n ≥ 2.
//!
//! Given X₁ = x, the statistic is x plus that of the other n − 1 observations. The information is
//! the mean over x of the divergence from θ̂'s law given x to its law in all, so nothing cancels.

use super::coordinate::Coordinate;
use super::law::Law;
use super::mixture::Mixture;
use super::statistic::Statistic;
use crate::numerics::divergence::{deviance, exp_excess, ln_ratio};
use crate::numerics::quadrature::{Node, gamma_rule, integrate};
use crate::numerics::stirling::{entropy_step, log_gap};
use statrs::function::gamma::{gamma_lr, gamma_ur};

/// A sum of waits with a smaller shape starts too abruptly for a rule that does not know where.
const SMOOTH_SHAPE: f64 = 8.0;
/// Values of the first observation that are rarer than this are left out.
const NEGLIGIBLE: f64 = 1e-16;

/// The laws of the first observation, of the others' statistic, and of the whole sample's.
pub(super) struct Split {
    first: Statistic,
    others: Statistic,
    whole: Statistic,
}

/// `rule` with its nodes below `least` replaced by one at their mean.
fn lumped(mut rule: Vec<Node>, least: f64) -> Vec<Node> {
    let small: Vec<Node> = rule.extract_if(.., |node| node.at < least).collect();
    let weight = integrate(&small, |_| 1.0);
    rule.push(Node {
        at: integrate(&small, |at| at) / weight,
        weight,
    });
    rule.retain(|node| node.weight.abs() > NEGLIGIBLE);
    rule
}

impl Split {
    pub fn new(coordinate: &Coordinate, n: f64) -> Self {
        let [first, others, whole] = [1.0, n - 1.0, n].map(|n| coordinate.statistic(n));
        Self {
            first,
            others,
            whole,
        }
    }

    /// The shape and the scale of the others' statistic, if it starts abruptly.
    fn abrupt(&self) -> Option<(f64, f64)> {
        match self.others {
            Statistic::Wait { shape, scale } if shape < SMOOTH_SHAPE => Some((shape, scale)),
            _ => None,
        }
    }

    /// The mean over x of `f`, which gets how many times likelier x makes each node of `rule`.
    /// A short rule serves if `f` `is_gentle` in x, which the chance of a rare atom is not.
    fn over_first(
        &self,
        rule: &[Node],
        is_gentle: bool,
        f: impl Fn(&mut dyn Iterator<Item = f64>) -> f64,
    ) -> Option<f64> {
        let own: Vec<f64> = rule.iter().map(|s| self.whole.ln_density(s.at)).collect();
        let given = |x: f64| {
            f(&mut rule
                .iter()
                .zip(&own)
                .map(|(s, own)| (self.others.ln_density(s.at - x) - own).exp()))
        };
        let firsts = match self.first {
            Statistic::Wait { shape, scale } if is_gentle => gamma_rule(shape, scale),
            _ => lumped(self.first.rule(|_| 0.0)?, 1e-3),
        };
        Some(integrate(&firsts, given))
    }

    /// For a posterior. It hardly notices a change of `blind` in the statistic, and otherwise turns
    /// with the `sharpness` that its `mixture` was made for.
    pub fn of_posterior(
        &self,
        mixture: &Mixture,
        posterior: impl Fn(f64) -> Law,
        sharpness: impl Fn(f64) -> f64,
        blind: f64,
    ) -> Option<f64> {
        if self.abrupt().is_none() {
            let members = &mixture.members;
            let rule = Vec::from_iter(members.iter().map(|member| Node {
                at: member.statistic,
                weight: member.weight,
            }));
            return self.over_first(&rule, true, |ratios| {
                mixture.divergence(
                    members
                        .iter()
                        .zip(ratios)
                        .map(|(member, ratio)| (member.weight * ratio, &member.posterior)),
                )
            });
        }
        let [firsts, others] = [self.first, self.others].map(|law| law.rule(&sharpness));
        let others = others?;
        let given = |x: &Node| {
            let others = lumped(others.clone(), blind + 1e-4 * x.at).into_iter();
            let likely = others.filter(|t| t.weight * x.weight > NEGLIGIBLE);
            x.weight
                * mixture
                    .divergence(likely.map(|t| (t.weight, mixture.sampled(posterior(x.at + t.at)))))
        };
        Some(lumped(firsts?, blind).iter().map(given).sum())
    }

    /// The part of a stretch of the statistic, with this `rule`, over which θ̂ gives it away.
    pub fn of_revealing(&self, rule: &[Node]) -> Option<f64> {
        let (Statistic::Wait { shape: one, scale }, Statistic::Wait { shape: others, .. }) =
            (self.first, self.others)
        else {
            return self.over_first(rule, false, |ratios| {
                rule.iter()
                    .zip(ratios)
                    .map(|(s, ratio)| s.weight * deviance(ratio, 1.0))
                    .sum()
            });
        };
        // Given s, X₁/s has a Beta law, whose divergence from X₁'s own law has a closed form.
        let least = entropy_step(others, one) - one * log_gap(others + one);
        Some(integrate(rule, |s| {
            least + one * exp_excess(ln_ratio(s, (others + one) * scale))
        }))
    }

    /// The part of a stretch, above `low` and up to `high`, over which θ̂ keeps one value.
    pub fn of_atom(&self, rule: &[Node], (low, high): (f64, f64)) -> Option<f64> {
        let chance = integrate(rule, |_| 1.0);
        if !chance.is_normal() {
            return Some(0.0);
        }
        let Some((shape, scale)) = self.abrupt() else {
            return self.over_first(rule, false, |ratios| {
                deviance(
                    rule.iter()
                        .zip(ratios)
                        .map(|(s, ratio)| s.weight * ratio)
                        .sum::<f64>()
                        .max(0.0),
                    chance,
                )
            });
        };
        #[expect(
            clippy::disallowed_methods,
            reason = "the shape is small, and t is above 0"
        )]
        let below = |t: f64| match t {
            ..=0.0 => 0.0,
            f64::INFINITY => 1.0,
            _ => gamma_lr(shape, t / scale),
        };
        let above = |t: f64| {
            if t.is_finite() {
                gamma_ur(shape, t / scale)
            } else {
                0.0
            }
        };
        let given = |x: f64| match low - x > shape * scale {
            true => above(low - x) - above(high - x),
            false => below(high - x) - below(low - x),
        };
        // That chance has a corner where x reaches either end, so the rules are graded towards both.
        let ends = [low, high]
            .into_iter()
            .filter(|end| *end > 0.0 && end.is_finite());
        let graded = ends.flat_map(|end| {
            (1..=10)
                .map(move |k| end * (1.0 - 0.2f64.powi(k)))
                .chain([end])
        });
        let mut cuts = Vec::from_iter(graded.chain([0.0, f64::INFINITY]));
        cuts.sort_by(f64::total_cmp);
        let part = |ends: &[f64]| {
            Some(integrate(
                &self.first.rule_between(ends[0], ends[1])?,
                |x| deviance(given(x).max(0.0), chance),
            ))
        };
        cuts.windows(2).map(part).sum()
    }
}
