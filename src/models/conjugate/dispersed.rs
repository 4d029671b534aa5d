//! Data with θ₀'s mean and φ times the model's variance, so that the model is wrong and θ* = θ₀.

use super::statistic::Statistic;
use crate::numerics::counts::{Count, ln_poisson};
use crate::numerics::divergence::{bernoulli_cumulant, bernoulli_kl, exp_excess, renyi_term};
use crate::numerics::quadrature::{DEPTH, integrate};
use crate::numerics::special::x_minus_ln_1p;
use crate::numerics::stirling::shape_divergence;

/// The true law P₀ of one coordinate. Parameters are offsets x, as for a family.
pub(super) trait Dispersed: Send + Sync {
    fn statistic(&self, n: f64) -> Statistic;

    /// KL(P₀‖P_θ₀).
    fn kl_floor(&self) -> f64;

    /// Dₐ(P_θ‖P₀), which at `order` 1 is KL(P_θ‖P₀).
    fn renyi(&self, x: f64, order: f64) -> f64;

    /// log P₀((p_θ/p_θ₀)ᵃ)/(a−1), where it is finite.
    fn excess_renyi(&self, x: f64, order: f64) -> f64;

    /// Why that is −∞ somewhere between two offsets, if it is.
    fn endless_excess(&self, offsets: (f64, f64), order: f64) -> Option<&'static str>;
}

/// Waits whose law is Gamma, with shape 1/φ.
pub(super) struct GammaWaits {
    pub dispersion: f64,
}

impl Dispersed for GammaWaits {
    fn statistic(&self, n: f64) -> Statistic {
        Statistic::Wait {
            shape: n / self.dispersion,
            scale: self.dispersion,
        }
    }

    fn kl_floor(&self) -> f64 {
        shape_divergence(self.dispersion.recip(), 1.0)
    }

    /// (1−a)·Dₐ = a·KL(Q‖P_θ) + (1−a)·KL(Q‖P₀), where Q ∝ p_θᵃ·p₀¹⁻ᵃ is a Gamma law too.
    fn renyi(&self, x: f64, a: f64) -> f64 {
        let (shape, b) = (self.dispersion.recip(), 1.0 - a);
        if b == 0.0 {
            return shape_divergence(1.0, shape) + shape * exp_excess(-x);
        }
        let mixed = a + b * shape;
        let rates = mixed * bernoulli_kl(a / mixed, b * shape / mixed, x);
        (a * shape_divergence(mixed, 1.0) + rates) / b + shape_divergence(mixed, shape)
    }

    /// (log(1 + aφ·(eˣ − 1))/φ − a·x)/(1−a).
    fn excess_renyi(&self, x: f64, a: f64) -> f64 {
        let gain = a * self.dispersion;
        let scaled = if gain == 1.0 {
            0.0
        } else if x.abs() < 1.0 {
            gain * exp_excess(x) - x_minus_ln_1p(gain * x.exp_m1())
        } else {
            bernoulli_cumulant(gain, 1.0 - gain, x) - gain * x
        };
        scaled / (self.dispersion * (1.0 - a))
    }

    fn endless_excess(&self, (low, _): (f64, f64), a: f64) -> Option<&'static str> {
        (a * self.dispersion * low.exp_m1() < -1.0).then_some(
            "long waits favour a small θ without limit when a·φ > 1; lower the order or set lower",
        )
    }
}

/// Counts whose law is negative binomial.
pub(super) struct SpreadCounts {
    mean: f64,
    dispersion: f64,
    /// [`ln_chances`](Self::ln_chances) of the first counts.
    table: Vec<(f64, f64)>,
}

impl SpreadCounts {
    pub fn new(mean: f64, dispersion: f64) -> Self {
        let mut this = Self {
            mean,
            dispersion,
            table: Vec::new(),
        };
        this.table = (0..256)
            .map(|count| this.ln_chances(count.into()))
            .collect();
        this
    }

    fn law(&self, n: f64) -> Count {
        Count::NegativeBinomial {
            mean: n * self.mean,
            dispersion: self.dispersion,
        }
    }

    /// A count's log chance under P_θ₀ and under P₀.
    fn ln_chances(&self, count: f64) -> (f64, f64) {
        let tabled = self
            .table
            .get(count as usize)
            .filter(|_| count.fract() == 0.0);
        tabled.copied().unwrap_or_else(|| {
            (
                ln_poisson(count, self.mean),
                self.law(1.0).ln_probability(count),
            )
        })
    }

    /// About where p_θᵃ·p₀¹⁻ᵃ is highest, by bisection on the ratio of successive terms.
    fn peak(&self, x: f64, a: f64) -> f64 {
        let (ln_theta, spread) = (self.mean.ln() + x, self.dispersion - 1.0);
        let (mut low, mut high) = (0.0, ln_theta.max(self.mean.ln()));
        while high > 3.0 && high - low > (-0.5 * high).exp() {
            let middle = f64::midpoint(low, high);
            let own = (((middle.exp() - 1.0) * spread + self.mean) / self.dispersion).ln();
            *(if a * ln_theta + (1.0 - a) * own > middle {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        low.exp_m1().floor()
    }
}

/// log Σ exp(`ln_term`) over the counts, outwards from near their `peak`. Far from 0 the terms are
/// smooth, and evenly spaced ones give the same sum.
fn ln_sum(ln_term: impl Fn(f64) -> f64, peak: f64) -> f64 {
    let stride = if peak > 400.0 {
        (peak.sqrt() / 3.0).floor()
    } else {
        1.0
    };
    let (mut top, mut sum) = (ln_term(peak), 1.0);
    for step in [stride, -stride] {
        let counts = (1..)
            .map(|i| peak + step * f64::from(i))
            .take_while(|&count| count >= 0.0);
        for height in counts.map(&ln_term) {
            if height > top {
                (top, sum) = (height, sum * (top - height).exp() + 1.0);
            } else if height > top - DEPTH {
                sum += (height - top).exp();
            } else {
                break;
            }
        }
    }
    top + (stride * sum).ln()
}

impl Dispersed for SpreadCounts {
    fn statistic(&self, n: f64) -> Statistic {
        Statistic::Count(self.law(n))
    }

    fn kl_floor(&self) -> f64 {
        let term = |count: f64| {
            let (model, truth) = self.ln_chances(count);
            exp_excess(model - truth)
        };
        self.law(1.0)
            .rule()
            .map_or(f64::NAN, |rule| integrate(&rule, term))
    }

    fn renyi(&self, x: f64, a: f64) -> f64 {
        // At θ = 0 the count 0 must still have a chance of 1.
        let (x, b) = (x.max(-1e300), 1.0 - a);
        let rise = self.mean * x.exp_m1();
        let ln_chances = |count: f64| {
            let (model, truth) = self.ln_chances(count);
            (model + (count * x - rise), truth)
        };
        let ln_term = |count: f64| {
            let (model, truth) = ln_chances(count);
            a * model + b * truth
        };
        let ln_affinity = if b == 0.0 {
            0.0
        } else {
            ln_sum(ln_term, self.peak(x, a))
        };
        if ln_affinity < -1e-5 {
            return -ln_affinity / b;
        }
        // An affinity this near 1 keeps its digits as an average under the law that it is close to.
        let ln_ratio = |count: f64| {
            let (model, truth) = ln_chances(count);
            model - truth
        };
        let fitted = Count::Poisson {
            mean: (self.mean * x.exp()).max(f64::MIN_POSITIVE),
        };
        let (law, power) = if a <= 0.5 {
            (self.law(1.0), a)
        } else {
            (fitted, -b)
        };
        law.rule().map_or(f64::NAN, |rule| match b {
            0.0 => integrate(&rule, ln_ratio),
            _ => -integrate(&rule, |count| (power * ln_ratio(count)).exp_m1()).ln_1p() / b,
        })
    }

    fn excess_renyi(&self, x: f64, a: f64) -> f64 {
        let spread = self.dispersion - 1.0;
        let tail = x_minus_ln_1p(-spread * (a * x).exp_m1()) / (spread * (1.0 - a));
        self.mean * (renyi_term(x, a) - tail)
    }

    fn endless_excess(&self, (_, high): (f64, f64), a: f64) -> Option<&'static str> {
        ((self.dispersion - 1.0) * (a * high).exp_m1() >= 1.0)
            .then_some("large counts favour a large θ without limit; set upper nearer to θ₀")
    }
}
