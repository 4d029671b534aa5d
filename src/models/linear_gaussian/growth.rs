//! A linear-Gaussian dataset that grows: the sum W of its rows' standardised noise, so that z = W/√n.
//!
//! The summary has W's component in each direction. Where one mode has d alike directions it has
//! three numbers, whatever d: the first coordinate, the component along θ₀ among the others, and
//! the length of what is left.

use super::LinearGaussian;
use super::forms::Form;
use crate::contract::growth::{Fit, Growth, Snapshot, Watched, bell};
use crate::contract::{Quantity, Sampling};
use crate::numerics::random::Generator;
use crate::numerics::special::normal_density;
use rand::RngExt;
use rand_distr::{ChiSquared, StandardNormal};

impl LinearGaussian {
    /// d, if all directions are one mode.
    fn alike_directions(&self) -> Option<f64> {
        let multiplicity = self.spectrum.modes[0].multiplicity;
        (multiplicity > 1).then_some(multiplicity as f64)
    }

    fn evaluate(&self, form: &Form, noise: &[f64]) -> f64 {
        let term = |(along, square): (f64, f64), u: f64, length2: f64| along * u + square * length2;
        let terms = match self.alike_directions() {
            Some(d) => term(
                form.weights[0],
                (noise[0] + (d - 1.0).sqrt() * noise[1]) / d.sqrt(),
                noise.iter().map(|z| z * z).sum(),
            ),
            None => (form.weights.iter().zip(noise))
                .map(|(&weights, &z)| term(weights, z, z * z))
                .sum(),
        };
        form.constant + terms
    }
}

impl Growth for LinearGaussian {
    /// The first coordinate narrows like 1/√n even where the whole error has a slower rate.
    fn watched(&self) -> Watched {
        let axis = if self.facts.dimension == 1 {
            "θ"
        } else {
            "θ₁"
        };
        Watched {
            exponent: Some(0.5),
            ..Watched::new(axis, self.true_coordinate(0))
        }
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        let variance = self.entry(0, 0, |mode| mode.prior_var);
        Vec::from_iter(grid.iter().map(|&x| normal_density(x, 0.0, variance)))
    }

    /// An observation is shown as the estimate of the first coordinate that it gives alone.
    fn grow(&self, sums: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        let spread = (rows as f64).sqrt();
        let alike = self.alike_directions();
        let free = alike.map_or(self.facts.dimension, |_| 2);
        sums.resize(free + usize::from(alike.is_some()), 0.0);
        let steps =
            Vec::from_iter((0..free).map(|_| spread * random.sample::<f64, _>(StandardNormal)));
        sums.iter_mut()
            .zip(&steps)
            .for_each(|(sum, step)| *sum += step);
        if let Some(d) = alike.filter(|&d| d > 2.0) {
            let along = sums[2] + spread * random.sample::<f64, _>(StandardNormal);
            let across = ChiSquared::new(d - 3.0).map_or(0.0, |law| random.sample(law));
            sums[2] = along.hypot(spread * across.sqrt());
        }
        self.coordinate(0, |j, mode| {
            mode.truth + steps[j] * (self.truth.dispersion / mode.precision).sqrt()
        })
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let n = sampling.n as f64;
        let error = self.at(sampling.n).form(Quantity::SqError);
        let variance = self.fitted_covariance(self.estimator, n, 0, 0);
        Box::new(move |sums, _| {
            let noise = Vec::from_iter(sums.iter().map(|sum| sum / n.sqrt()));
            let mean = self.fitted_mean(0, n, &noise);
            let density = bell(mean, variance.sqrt(), |x| normal_density(x, mean, variance));
            Snapshot::exact(density, self.evaluate(&error, &noise))
        })
    }
}
