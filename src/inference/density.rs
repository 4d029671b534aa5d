//! What the algorithms need of a posterior.

use super::gaussian::Gaussian;
use super::row_wise::RowWise;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Generator;
use faer::{Mat, MatRef, unzip, zip};
use std::f64::consts::TAU;

/// The law ∝ exp(−h(θ))·π(θ) on all of ℝᵈ, where h is minus the tempered log-likelihood.
///
/// Each function takes many θ at once, one in each row of `draws`.
pub trait LogDensity: Sync {
    fn dimension(&self) -> usize;

    /// The observations that one evaluation goes through, which is a measure of its cost.
    fn rows(&self) -> usize;

    fn cancel(&self) -> &Cancel;

    fn energies(&self, draws: MatRef<f64>) -> Energies;

    /// The same, with the gradient of loss + penalty in each row.
    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Energies, Mat<f64>);

    /// The c in π = exp(c − penalty)/(2π)^(d/2). By default the penalty is −log π itself.
    fn prior_log_scale(&self) -> f64 {
        0.5 * self.dimension() as f64 * TAU.ln()
    }

    /// log(exp(−h)·π) + loss + penalty.
    fn log_constant(&self) -> f64 {
        self.prior_log_scale() - 0.5 * self.dimension() as f64 * TAU.ln()
    }

    /// Where the search for a mode begins, and its first guess at the scales.
    fn start(&self) -> Gaussian {
        Gaussian::independent(&vec![1.0; self.dimension()])
    }

    /// False if the density has kinks or jumps, so that its curvature at a point means little.
    fn is_smooth(&self) -> bool {
        true
    }

    /// True if it is 0 beyond an edge, which no gradient warns of.
    fn has_edges(&self) -> bool {
        false
    }

    /// The prior, if it is proper and can be drawn from. The penalty is then its own.
    fn proper_prior(&self) -> Option<&dyn InitialLaw> {
        None
    }

    /// The same law as a regression, whose Gaussian averages need no draws.
    fn row_wise(&self) -> Option<RowWise<'_>> {
        None
    }
}

/// A law on ℝᵈ that can be drawn from, such as a prior. Its energy is minus its log density.
pub trait InitialLaw: Sync {
    /// Independent draws, one in each row.
    fn draws(&self, count: usize, random: &mut Generator) -> Mat<f64>;

    fn energies(&self, draws: MatRef<f64>) -> Vec<f64>;

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Vec<f64>, Mat<f64>);

    /// If it is a guess at a posterior, rows that are that posterior's standard deviations.
    fn axes(&self) -> Option<Mat<f64>> {
        None
    }
}

/// The two parts of minus a log density, at each draw. They are +∞, never NaN, where it vanishes.
#[derive(Clone, Debug)]
pub struct Energies {
    /// h.
    pub losses: Vec<f64>,
    /// −log π, but for a constant. Zeros for maximum likelihood.
    pub penalties: Vec<f64>,
}

impl Energies {
    /// An energy that is undefined, or −∞ through overflow, counts as +∞.
    pub fn defined(mut losses: Vec<f64>, mut penalties: Vec<f64>) -> Self {
        for energy in losses.iter_mut().chain(&mut penalties) {
            *energy = if *energy > f64::NEG_INFINITY {
                *energy
            } else {
                f64::INFINITY
            };
        }
        Self { losses, penalties }
    }

    /// The draw of least total.
    pub fn least(&self) -> Option<usize> {
        (0..self.losses.len()).min_by(|&a, &b| self.total(a).total_cmp(&self.total(b)))
    }

    pub fn total(&self, draw: usize) -> f64 {
        self.losses[draw] + self.penalties[draw]
    }
}

impl LogDensity for RowWise<'_> {
    fn dimension(&self) -> usize {
        self.design.ncols()
    }

    fn rows(&self) -> usize {
        self.design.nrows()
    }

    fn cancel(&self) -> &Cancel {
        self.cancel
    }

    fn energies(&self, draws: MatRef<f64>) -> Energies {
        let (losses, penalties) = (self.losses(draws), self.penalties(draws));
        Energies { losses, penalties }
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Energies, Mat<f64>) {
        let (losses, mut gradients) = self.losses_and_gradients(draws);
        for (j, precision) in self.prior_precisions.iter().enumerate() {
            zip!(gradients.col_mut(j), draws.col(j))
                .for_each(|unzip!(gradient, x)| *gradient += precision * *x);
        }
        let penalties = self.penalties(draws);
        (Energies { losses, penalties }, gradients)
    }

    /// −½·log det Λ.
    fn prior_log_scale(&self) -> f64 {
        0.5 * self
            .prior_precisions
            .iter()
            .map(|precision| precision.ln())
            .sum::<f64>()
    }

    fn row_wise(&self) -> Option<RowWise<'_>> {
        Some(*self)
    }
}
