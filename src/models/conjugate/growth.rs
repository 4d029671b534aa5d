//! A conjugate model's dataset that grows. Its summary is each coordinate's statistic, which adds.

use super::Tempered;
use super::law::Law;
use super::sampler::CoordinateEstimator;
use super::statistic::Statistic;
use crate::contract::Sampling;
use crate::contract::growth::{Fit, Growth, Snapshot, Watched, hump};
use crate::numerics::draws::CountSampler;
use crate::numerics::quadrature::reach;
use crate::numerics::random::Generator;

/// A posterior is drawn until its log density has fallen this far.
const SHOWN_FALL: f64 = 7.0;

impl Tempered {
    /// θ's density, from that of its offset. It is 0 outside Θ.
    fn density(&self, law: &Law, ln_mass: f64, theta: f64) -> f64 {
        let (scale, (low, high)) = (self.coordinate.scale, self.coordinate.range);
        let x = scale.offset(theta);
        if (low..=high).contains(&theta) && x.is_finite() {
            (law.ln_height(x) - ln_mass).exp() / scale.stretch(theta)
        } else {
            0.0
        }
    }

    fn outline(&self, law: &Law) -> Vec<(f64, f64)> {
        let (scale, domain) = (self.coordinate.scale, self.coordinate.domain);
        let end = |sign: f64, limit: f64| {
            let fall = |distance: f64| -law.ln_height(law.peak + sign * distance);
            let distance = reach(fall, SHOWN_FALL, 1e-6, (limit - law.peak).abs().min(60.0));
            scale.truth() + scale.error(law.peak + sign * distance)
        };
        let (low, high) = (end(-1.0, domain.0), end(1.0, domain.1));
        let ln_mass = law.ln_mass();
        let density = |theta| self.density(law, ln_mass, theta);
        // A density may be infinite at an edge, and is then drawn from a little way off.
        let inset = 0.004 * (high - low);
        let [low, high] = [(low, low + inset), (high, high - inset)].map(|(end, near)| {
            let is_tame = density(end) > 0.0 && density(end) < 2.0 * density(near);
            if is_tame { end } else { near }
        });
        hump(low, high, density)
    }
}

impl Growth for Tempered {
    /// Counts would pile up on a few ticks, and a wait is not on the scale of its rate.
    fn watched(&self) -> Watched {
        let coordinate = &self.coordinate;
        Watched::new(coordinate.axis(), coordinate.scale.truth()).listing("X")
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        let density = |&theta: &f64| self.density(&self.prior, self.prior_ln_mass, theta);
        grid.iter().map(density).collect()
    }

    fn grow(&self, statistics: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        let coordinate = &self.coordinate;
        statistics.resize(coordinate.copies, 0.0);
        let law = coordinate.statistic(rows as f64);
        let (mut draw, unit): (Box<dyn FnMut() -> f64>, f64) = match law {
            Statistic::Count(count) => {
                let sampler = CountSampler::new(count);
                (Box::new(move || sampler.draw(random)), 1.0)
            }
            Statistic::Wait { .. } => {
                let source = law.source();
                (
                    Box::new(move || source.draw(random)),
                    coordinate.scale.truth(),
                )
            }
        };
        let first = draw();
        statistics[0] += first;
        statistics[1..].iter_mut().for_each(|sum| *sum += draw());
        first / unit
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let n = sampling.n as f64;
        Box::new(move |statistics, _| {
            let first = self.posterior(self.alpha, n, statistics[0]);
            let error = statistics.iter().map(|&s| self.sq_error(n, s)).sum();
            Snapshot::exact(self.outline(&first), error)
        })
    }
}
