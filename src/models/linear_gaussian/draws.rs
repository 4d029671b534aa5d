//! What takes more than a quadratic form in a dataset's noise: a draw θ̂, and one coordinate.

use super::estimator::{AtSize, Interval};
use crate::contract::Quantity;
use crate::numerics::random::Generator;
use faer::Col;
use rand::RngExt;
use rand_distr::{ChiSquared, StandardNormal};

/// One dataset's noise: for each mode its component along θ₀, and its ‖z‖².
pub trait DatasetNoise: Fn(usize) -> (f64, f64) {}

impl<F: Fn(usize) -> (f64, f64)> DatasetNoise for F {}

impl AtSize<'_> {
    /// `loss` at a draw from the dataset's posterior.
    pub fn drawn_loss(
        &self,
        loss: Quantity,
        noise: impl DatasetNoise,
        random: &mut Generator,
    ) -> f64 {
        let law = self.experiment.spectrum.noise();
        let turned = self.mean_field().map(|field| {
            let own = Col::from_iter(
                field
                    .widths
                    .iter()
                    .map(|width| width.variance.sqrt() * law.along.draw(random)),
            );
            field.rotation.vectors.transpose() * own
        });
        let (mut sq_error, mut k) = (0.0, 0.0);
        for (j, centre) in self.centres.iter().enumerate() {
            let (along, square) = noise(j);
            let error = centre.bias() + centre.spread() * along;
            let step = turned.as_ref().map_or_else(
                || centre.variance.sqrt() * law.along.draw(random),
                |steps| steps[j],
            );
            // Among alike directions the draw steps along the mean's own error, and across it.
            let squared = law.across.map_or((error + step).powi(2), |across| {
                let length =
                    error.hypot(centre.spread() * (square - along * along).max(0.0).sqrt());
                (length + step).powi(2) + centre.variance * across.draw(random).powi(2)
            });
            sq_error += squared;
            k += 0.5 * centre.mode.precision * squared;
        }
        self.experiment.truth.loss(loss, sq_error, k)
    }

    /// Whether the dataset's `interval` holds the truth.
    pub fn is_covered(
        &self,
        interval: &Interval,
        noise: impl DatasetNoise,
        detail: &mut Generator,
    ) -> bool {
        let mut component = |j: usize| {
            let ((along, square), d) = (noise(j), self.centres[j].mode.multiplicity as f64);
            if d == 1.0 {
                return along;
            }
            // Across θ₀ the noise points in a uniform direction, of which this is one coordinate.
            let own: f64 = detail.sample(StandardNormal);
            let others = ChiSquared::new(d - 2.0).map_or(0.0, |law| detail.sample(law));
            let across = (square - along * along).max(0.0) * (d - 1.0) / (own * own + others);
            (along + own * across.sqrt()) / d.sqrt()
        };
        let shift: f64 = interval
            .loadings
            .iter()
            .map(|&(j, weight)| weight * component(j))
            .sum();
        (interval.bias + shift).abs() <= interval.reach
    }
}
