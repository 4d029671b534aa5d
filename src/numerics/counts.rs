//! Laws of counts, and sums over them at a cost that does not grow with the mean.

use super::divergence::deviance;
use super::quadrature::{DEPTH, Node, bisected, follows, reach};
use super::stirling::ln_width;

/// The law of a count. Counts are held as floats, which are exact up to 9e15.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Binomial {
        trials: f64,
        chance: f64,
    },
    Poisson {
        mean: f64,
    },
    /// With variance `dispersion` × `mean`, for a dispersion above 1.
    NegativeBinomial {
        mean: f64,
        dispersion: f64,
    },
}

/// log P(k) under Poisson(`mean`), continued smoothly between whole k.
pub fn ln_poisson(k: f64, mean: f64) -> f64 {
    if k == 0.0 {
        -mean
    } else {
        -deviance(k, mean) - ln_width(k) - k.ln()
    }
}

impl Count {
    pub fn mean(self) -> f64 {
        match self {
            Self::Binomial { trials, chance } => trials * chance,
            Self::Poisson { mean } | Self::NegativeBinomial { mean, .. } => mean,
        }
    }

    pub fn variance(self) -> f64 {
        match self {
            Self::Binomial { chance, .. } => self.mean() * (1.0 - chance),
            Self::Poisson { mean } => mean,
            Self::NegativeBinomial { mean, dispersion } => dispersion * mean,
        }
    }

    pub fn largest(self) -> f64 {
        match self {
            Self::Binomial { trials, .. } => trials,
            _ => f64::INFINITY,
        }
    }

    /// log P(k), continued smoothly between whole k.
    pub fn ln_probability(self, k: f64) -> f64 {
        match self {
            Self::Binomial { trials, chance } => {
                let failures = ln_poisson(trials - k, trials * (1.0 - chance));
                ln_poisson(k, self.mean()) + (failures - ln_poisson(trials, trials))
            }
            Self::Poisson { mean } => ln_poisson(k, mean),
            // It is the chance of k successes in `size` + k trials, the last of which fails.
            Self::NegativeBinomial { mean, dispersion } => {
                let size = mean / (dispersion - 1.0);
                let (trials, failures) = (size + k, (size + k) / dispersion);
                ln_poisson(k, failures * (dispersion - 1.0))
                    + (ln_poisson(size, failures) - ln_poisson(trials, trials))
                    - (k / size).ln_1p()
            }
        }
    }

    /// The first and last counts between which lies all but 1e-20 of the mass.
    pub fn span(self) -> (f64, f64) {
        self.span_around(self.mean().round(), 0.0, self.largest())
    }

    fn span_around(self, peak: f64, low: f64, high: f64) -> (f64, f64) {
        let top = self.ln_probability(peak);
        let side = |sign: f64, limit: f64| {
            let fall = |distance: f64| top - self.ln_probability(peak + sign * distance.ceil());
            peak + sign * reach(fall, DEPTH, 1.0 + 4.0 * self.variance().sqrt(), limit).ceil()
        };
        (side(-1.0, peak - low), side(1.0, high - peak))
    }

    /// A rule for E f(k), for an f that is smooth on the scale of the standard deviation.
    pub fn rule(self) -> Option<Vec<Node>> {
        self.rule_between(0.0, f64::INFINITY)
    }

    /// A rule for Σ P(k)·f(k) over whole k from `low` to `high`, accurate even far in a tail.
    ///
    /// A long sum becomes an integral with the Euler–Maclaurin correction at its ends, so f must
    /// continue smoothly between the counts and one step beyond them.
    pub fn rule_between(self, low: f64, high: f64) -> Option<Vec<Node>> {
        let (low, high) = (low.max(0.0), high.min(self.largest()));
        if low > high {
            return Some(Vec::new());
        }
        let peak = self.mean().round().clamp(low, high);
        let top = self.ln_probability(peak);
        if top.exp() == 0.0 {
            return Some(Vec::new());
        }
        let (first, last) = self.span_around(peak, low, high);
        let is_cut = first == low || last == high;
        // The correction leaves an error of 0.003 × (the slope of log P)⁴.
        let is_gentle = || (peak - self.mean()).abs() < 0.03 * self.variance();
        let is_smooth = if is_cut {
            self.variance() >= 1e4 && is_gentle()
        } else {
            self.variance() >= 100.0
        };

        // A negative binomial law is skewed unless its size is large. It is also wider than the
        // Poisson likelihoods that are averaged under it, which its panels must follow.
        let (is_even, widest) = match self {
            Self::NegativeBinomial { mean, dispersion } => {
                (mean >= 30.0 * (dispersion - 1.0), 6.0 * mean.sqrt())
            }
            _ => (true, f64::INFINITY),
        };

        let mut rule = if is_smooth && is_even && last - first > 20.0 {
            let height = |k: f64| self.ln_probability(k) - top;
            let settled = |l: f64, r: f64| {
                r - l <= widest && follows(height(l), height(peak.clamp(l, r)), height(r))
            };
            let mut rule = bisected(first - 0.5, last + 0.5, settled)?;
            if is_cut {
                let ends = [
                    (first - 1.0, -1.0),
                    (first, 1.0),
                    (last, 1.0),
                    (last + 1.0, -1.0),
                ];
                rule.extend(ends.map(|(at, sign)| Node {
                    at,
                    weight: sign / 24.0,
                }));
            }
            rule
        } else {
            (first as u64..=last as u64)
                .map(|k| Node {
                    at: k as f64,
                    weight: 1.0,
                })
                .collect()
        };
        rule.iter_mut()
            .for_each(|node| node.weight *= self.ln_probability(node.at).exp());
        Some(rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;
    use crate::numerics::quadrature::integrate;

    #[test]
    fn rules_give_the_mass_and_variance_at_every_size() {
        let binomials = [
            (1.0, 1e-6),
            (20.0, 0.3),
            (500.0, 0.5),
            (1e9, 0.999_999),
            (1e9, 0.3),
        ];
        let binomials = binomials.map(|(trials, chance)| Count::Binomial { trials, chance });
        let poissons = [1e-6, 3.0, 99.0, 100.0, 1e15].map(|mean| Count::Poisson { mean });
        for law in binomials.into_iter().chain(poissons) {
            let rule = law.rule().unwrap();
            assert!(rule.len() < 250, "{law:?} takes {} nodes", rule.len());
            assert_close(integrate(&rule, |_| 1.0), 1.0, 1e-8);
            assert_close(
                integrate(&rule, |k| (k - law.mean()).powi(2)),
                law.variance(),
                1e-8,
            );
        }
    }

    #[test]
    fn a_negative_binomial_rule_gives_its_moments() {
        for (mean, dispersion) in [
            (1e-3, 20.0),
            (2.0, 3.0),
            (500.0, 20.0),
            (700.0, 20.0),
            (1e12, 5.0),
            (1e9, 1.0 + 1e-12),
        ] {
            let rule = Count::NegativeBinomial { mean, dispersion }.rule().unwrap();
            assert_close(integrate(&rule, |_| 1.0), 1.0, 1e-8);
            assert_close(
                integrate(&rule, |k| (k - mean).powi(2)),
                mean * dispersion,
                1e-8,
            );
        }
    }

    #[test]
    fn a_cut_rule_equals_the_sum_of_its_terms() {
        let law = Count::Binomial {
            trials: 1e5,
            chance: 0.2,
        };
        for (low, high) in [
            (0, 19_900),
            (20_001, 20_030),
            (20_400, 30_000),
            (22_000, 30_000),
        ] {
            let terms = (low..=high)
                .map(f64::from)
                .map(|k| k * law.ln_probability(k).exp());
            let rule = law.rule_between(low.into(), high.into()).unwrap();
            assert_close(integrate(&rule, |k| k), terms.sum(), 1e-8);
        }
    }
}
