//! How much of a conjugate prior lies near θ₀.

use super::Tempered;
use super::law::{Law, is_narrow};
use super::mixture::Mixture;
use crate::contract::{PriorMass, Value};
use crate::numerics::linear_grid;
use crate::numerics::optimise::grid_minimum;
use crate::numerics::quadrature::{DEPTH, Node, bisected, follows, integrate};

impl Tempered {
    /// The law ∝ exp(−t·K)·π: the posterior after t observations whose statistic is at its mean.
    fn drawn_in(&self, t: f64) -> Law {
        self.posterior(t, 1.0, self.coordinate.mean_statistic(1.0))
    }

    /// ψ_D(t) of one coordinate.
    pub(super) fn renyi_energy(&self, t: f64) -> Option<f64> {
        self.energy(|x| t * self.coordinate.family.renyi(x, self.alpha))
    }

    /// −log π(exp(−`penalty`)) of one coordinate, for a penalty that grows away from θ₀.
    fn energy(&self, penalty: impl Fn(f64) -> f64) -> Option<f64> {
        let ln_height = |x: f64| self.prior.ln_height(x) - penalty(x);
        // The integrand rises towards the stretch between θ₀ and the prior's peak. The penalty
        // may level off, so it need not be log-concave, and may have a second peak there.
        let between = linear_grid(self.prior.peak.min(0.0), self.prior.peak.max(0.0), 24);
        let (peak, least) = grid_minimum(|x| -ln_height(x), &between, 48);
        let height = |x: f64| ln_height(x) + least;
        let end = |sign: f64, from: f64, limit: f64| {
            let is_past = |x: &f64| sign * (x - limit) >= 0.0 || height(*x) < -DEPTH;
            let mut outwards = (-4..12).map(|power| from + sign * 4f64.powi(power));
            outwards.find(is_past)
        };
        let (low, high) = self.coordinate.domain;
        let first = end(-1.0, between[0], low)?.max(low);
        let last = end(1.0, between[between.len() - 1], high)?.min(high);
        let rule = bisected(first, last, |left, right| {
            is_narrow(left, right) && {
                let inside = height(0.5 * (left + right)).max(height(peak.clamp(left, right)));
                let (left, right) = (height(left), height(right));
                follows(left, inside.max(left).max(right), right)
            }
        })?;
        let energy = least + self.prior_ln_mass - integrate(&rule, |x| height(x).exp()).ln();
        if energy > 1e-4 {
            return Some(energy);
        }
        // The terms above are of order 1, so a small result is better summed directly.
        Some(-integrate(&self.prior.rule()?.0, |x| (-penalty(x)).exp_m1()).ln_1p())
    }
}

impl PriorMass for Tempered {
    fn psi(&self, t: f64) -> f64 {
        Mixture::of_one(self.prior, self.drawn_in(t)).map_or(f64::NAN, |mixture| {
            let h = |x: f64| t * self.coordinate.family.kl(x);
            self.coordinate.copies as f64 * mixture.free_energy(&mixture.members[0].posterior, h)
        })
    }

    fn psi_renyi(&self, t: f64) -> Option<f64> {
        Some(self.coordinate.copies as f64 * self.renyi_energy(t)?)
    }

    fn psi_sq_error(&self, t: f64) -> Option<f64> {
        let one = self.energy(|x| t * self.coordinate.scale.error(x).powi(2))?;
        Some(self.coordinate.copies as f64 * one)
    }

    fn local_dimension(&self, t: f64) -> f64 {
        let kl = |(rule, _): (Vec<Node>, f64)| integrate(&rule, |x| self.coordinate.family.kl(x));
        self.coordinate.copies as f64 * t * self.drawn_in(t).rule().map_or(f64::NAN, kl)
    }

    /// d/2, also when θ₀ is an end of Θ: half a Gaussian has the same mean square.
    fn dimension_limit(&self) -> Value {
        Value::Finite(0.5 * self.coordinate.copies as f64)
    }
}
