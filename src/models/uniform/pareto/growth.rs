//! A uniform dataset that grows. Its summary is its gap log(θ₀/max X), which only falls.

use super::{Pareto, ln_density};
use crate::contract::Sampling;
use crate::contract::growth::{Fit, Growth, Snapshot, Watched, hump};
use crate::models::uniform::draw_gap;
use crate::numerics::divergence::ln_ratio;
use crate::numerics::random::Generator;

impl Growth for Pareto {
    fn watched(&self) -> Watched {
        Watched::new("θ", self.truth)
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        let density = |&theta: &f64| match theta {
            ..=0.0 => 0.0,
            _ => ln_density(ln_ratio(theta, self.truth), self.room, self.shape).exp() / theta,
        };
        grid.iter().map(density).collect()
    }

    fn grow(&self, least_gap: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        let gap = draw_gap(rows as f64, random);
        least_gap.resize(1, f64::INFINITY);
        least_gap[0] = least_gap[0].min(gap);
        self.truth * (-gap).exp()
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let posterior = self.at(sampling.n);
        Box::new(move |least_gap, _| {
            let (y, rate) = (least_gap[0].min(self.room), posterior.rate);
            let start = self.truth * (-y).exp();
            let height = |theta: f64| rate / theta * (-rate * ln_ratio(theta, start)).exp();
            let mut density = hump(start, start * (6.0 / rate).min(3.0).exp(), height);
            density.insert(0, (start, 0.0));
            let [sq_error, ..] = posterior.averages(y);
            let is_finite = posterior.has_variance();
            Snapshot::exact(density, if is_finite { sq_error } else { f64::INFINITY })
        })
    }
}
