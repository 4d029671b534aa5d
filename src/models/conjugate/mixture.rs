//! The average posterior ρ̄, as a mixture over the statistic on one rule for the offset.

use super::law::{Law, common_rule};
use crate::numerics::divergence::{deviance, exp_excess};
use crate::numerics::quadrature::Node;
use std::borrow::Borrow;
use std::ops::Range;

/// Posteriors and the prior, all normalised on the same nodes. That makes them exact laws of a
/// discrete model, so the divergences between them are accurate even when they are tiny.
pub(super) struct Mixture {
    pub rule: Vec<Node>,
    pub members: Vec<Member>,
    pub prior: Sampled,
    /// The density of ρ̄ at each node.
    pub average: Vec<Density>,
}

/// The posterior for one value of the statistic.
pub(super) struct Member {
    pub statistic: f64,
    pub weight: f64,
    pub posterior: Sampled,
}

/// A law at the nodes where it matters.
pub(super) struct Sampled {
    pub law: Law,
    pub ln_mass: f64,
    nodes: Range<usize>,
    densities: Vec<Density>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Density {
    pub value: f64,
    ln: f64,
}

impl Density {
    /// p·log(p/q) − p + q, whose integral is KL(p‖q).
    fn deviance(self, q: Self) -> f64 {
        let ln_ratio = q.ln - self.ln;
        if self.value == 0.0 {
            q.value
        } else if ln_ratio.abs() < 0.25 {
            self.value * exp_excess(ln_ratio)
        } else {
            q.value - self.value * (1.0 + ln_ratio)
        }
    }
}

impl Sampled {
    fn new(law: Law, rule: &[Node], nodes: Range<usize>) -> Self {
        let rule = &rule[nodes.clone()];
        let heights = rule.iter().map(|node| law.ln_height(node.at));
        let mut densities: Vec<_> = heights
            .map(|ln| Density {
                value: ln.exp(),
                ln,
            })
            .collect();
        let mass: f64 = rule
            .iter()
            .zip(&densities)
            .map(|(node, p)| node.weight * p.value)
            .sum();
        let ln_mass = mass.ln();
        for density in &mut densities {
            *density = Density {
                value: density.value / mass,
                ln: density.ln - ln_mass,
            };
        }
        Self {
            law,
            ln_mass,
            nodes,
            densities,
        }
    }

    /// The density at any offset.
    pub fn density(&self, x: f64) -> f64 {
        (self.law.ln_height(x) - self.ln_mass).exp()
    }

    fn at_nodes(&self) -> impl Iterator<Item = (usize, Density)> + '_ {
        self.nodes.clone().zip(self.densities.iter().copied())
    }
}

impl Mixture {
    /// Mixes `posterior(s)` over a rule for the statistic s, on panels that are `fine_enough`.
    pub fn new(
        prior: Law,
        statistics: &[Node],
        posterior: impl Fn(f64) -> Law,
        fine_enough: impl Fn(f64, f64) -> bool,
    ) -> Option<Self> {
        let laws = statistics.iter().map(|s| posterior(s.at)).chain([prior]);
        let laws: Vec<_> = laws.map(|law| (law, law.span())).collect();
        let rule = common_rule(&laws, fine_enough)?;
        let total: f64 = statistics.iter().map(|s| s.weight).sum();
        let place = |x: f64| rule.partition_point(|node| node.at < x);
        let member = |(s, &(law, span)): (&Node, &(Law, (f64, f64)))| Member {
            statistic: s.at,
            weight: s.weight / total,
            posterior: Sampled::new(law, &rule, place(span.0)..place(span.1)),
        };
        let members: Vec<Member> = statistics.iter().zip(&laws).map(member).collect();

        let mut average = vec![0.0; rule.len()];
        for Member {
            weight, posterior, ..
        } in &members
        {
            posterior
                .at_nodes()
                .for_each(|(node, p)| average[node] += weight * p.value);
        }
        let average = average
            .into_iter()
            .map(|value| Density {
                value,
                ln: value.ln(),
            })
            .collect();
        Some(Self {
            prior: Sampled::new(prior, &rule, 0..rule.len()),
            rule,
            members,
            average,
        })
    }

    /// A single posterior beside its prior.
    pub fn of_one(prior: Law, posterior: Law) -> Option<Self> {
        Self::new(
            prior,
            &[Node {
                at: 0.0,
                weight: 1.0,
            }],
            |_| posterior,
            |_, _| true,
        )
    }

    /// Each offset that ρ̄ reaches, with its mass.
    pub fn masses(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        let all = self.rule.iter().zip(&self.average);
        all.map(|(node, p)| (node.at, node.weight * p.value))
            .filter(|&(_, mass)| mass > 0.0)
    }

    /// The mean under `law` of a function of the node's place in the rule.
    pub fn mean(&self, law: &Sampled, f: impl Fn(usize) -> f64) -> f64 {
        law.at_nodes()
            .map(|(node, p)| self.rule[node].weight * p.value * f(node))
            .sum()
    }

    /// E KL(ρ̂‖ρ̄).
    pub fn information(&self) -> f64 {
        let masses = self
            .rule
            .iter()
            .zip(&self.average)
            .map(|(node, p)| node.weight * p.value);
        let (before, after) = (running_sums(masses.clone()), running_sums(masses.rev()));
        let divergence = |law: &Sampled| {
            let outside = before[law.nodes.start] + after[self.rule.len() - law.nodes.end];
            let term = |(j, p): (usize, Density)| self.rule[j].weight * p.deviance(self.average[j]);
            outside + law.at_nodes().map(term).sum::<f64>()
        };
        self.members
            .iter()
            .map(|member| member.weight * divergence(&member.posterior))
            .sum()
    }

    /// The posterior for some other value of the statistic, on the same nodes.
    pub fn sampled(&self, law: Law) -> Sampled {
        let (low, high) = law.span();
        let place = |x: f64| self.rule.partition_point(|node| node.at < x);
        Sampled::new(law, &self.rule, place(low)..place(high))
    }

    /// KL from a mixture of `laws`, with weights of any total, to ρ̄.
    pub fn divergence(&self, laws: impl Iterator<Item = (f64, impl Borrow<Sampled>)>) -> f64 {
        let (mut densities, mut total) = (vec![0.0; self.rule.len()], 0.0);
        for (weight, law) in laws {
            let law = law.borrow();
            let pairs = densities[law.nodes.clone()].iter_mut().zip(&law.densities);
            pairs.for_each(|(sum, p)| *sum += weight * p.value);
            total += weight;
        }
        // ρ̄ leaves out samples too rare to matter, so its zeros stand for tiny numbers.
        let term = |(j, density): (usize, f64)| {
            self.rule[j].weight * deviance(density / total, self.average[j].value.max(1e-280))
        };
        if total > 0.0 {
            densities.into_iter().enumerate().map(term).sum()
        } else {
            0.0
        }
    }

    /// KL(ρ̄‖π).
    pub fn prior_mismatch(&self) -> f64 {
        let term = |(j, q): (usize, Density)| self.rule[j].weight * self.average[j].deviance(q);
        self.prior.at_nodes().map(term).sum()
    }

    /// −log π(exp(−h)), where `posterior` ∝ exp(−h)·π.
    pub fn free_energy(&self, posterior: &Sampled, h: impl Fn(f64) -> f64) -> f64 {
        let peak = posterior.law.peak;
        let ln_prior = self.prior.law.ln_height(peak) - self.prior.ln_mass;
        let energy = h(peak) - ln_prior - posterior.ln_mass;
        if energy.abs() > 1e-4 {
            return energy;
        }
        // The terms above are of order 1, so a small result is better summed directly.
        -self
            .mean(&self.prior, |node| (-h(self.rule[node].at)).exp_m1())
            .ln_1p()
    }
}

/// 0, then the sum of the first value, of the first two, and so on.
fn running_sums(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let sums = values.scan(0.0, |sum, value| {
        *sum += value;
        Some(*sum)
    });
    [0.0].into_iter().chain(sums).collect()
}
