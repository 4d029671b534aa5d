//! A regression in the coordinates z = θL, where its guide's precision LLᵀ becomes the identity.
//!
//! That precision is Λ⁻¹ + Xᵀ·diag(w)·X, so the prior's penalty is ½‖z‖² − ½·Σ wᵢηᵢ². With its second
//! part moved into the rows' losses, a Hamiltonian step needs no product with a d × d matrix.

use super::density::{Energies, InitialLaw, LogDensity};
use super::gaussian::{scaled_rows, shifted_rows, squared_lengths};
use super::natural_gradient::Guide;
use super::row_wise::{RowLoss, RowWise, Smoothed};
use super::smc::{self, Population, Size};
use super::student::{log_density, standard_draws, usual_freedom};
use crate::numerics::random::Generator;
use crate::numerics::triangular::{times_lower, times_lower_transposed};
use faer::{Col, Mat, MatRef};

/// Sequential Monte Carlo from a Student law around the guide. The particles come back as θ.
pub fn sample(target: RowWise, guide: &Guide, size: Size, random: &mut Generator) -> Population {
    let law = &guide.optimum.law;
    let design = times_lower_transposed(target.design, law.spread.as_ref());
    let whitened = RowWise {
        design: design.as_ref(),
        loss: &Remainder {
            loss: target.loss,
            weights: &guide.row_weights,
        },
        prior_precisions: &vec![1.0; design.ncols()],
        cancel: target.cancel,
    };
    let initial = SphericalStudent {
        centre: law.root.transpose() * &law.mean,
        freedom: usual_freedom(design.ncols()),
    };
    let mut found = smc::sample(&whitened, &initial, size, random);
    let particles = &mut found.particles;
    particles.points = times_lower(particles.points.as_ref(), law.spread.as_ref());
    let penalties = target.penalties(particles.points.as_ref());
    let losses = (0..penalties.len()).map(|s| particles.energies.total(s) - penalties[s]);
    particles.energies = Energies {
        losses: losses.collect(),
        penalties,
    };
    found.log_evidence += target.prior_log_scale() - law.log_scale();
    found
}

/// Each row's loss, less the ½·w·η² that the guide's precision holds.
struct Remainder<'a> {
    loss: &'a dyn RowLoss,
    weights: &'a Col<f64>,
}

impl RowLoss for Remainder<'_> {
    fn add_losses(&self, row: usize, etas: &mut [f64], totals: &mut [f64]) {
        let half = 0.5 * self.weights[row];
        (totals.iter_mut().zip(&*etas)).for_each(|(total, eta)| *total -= half * eta * eta);
        self.loss.add_losses(row, etas, totals);
    }

    fn add_losses_with_slopes(&self, row: usize, etas: &mut [f64], totals: &mut [f64]) {
        add_remainders_with_slopes(self, row, etas, totals);
    }

    fn smoothed(&self, means: &[f64], variances: &[f64]) -> Vec<Smoothed> {
        let mut rows = self.loss.smoothed(means, variances);
        for (i, (row, weight)) in rows.iter_mut().zip(self.weights.iter()).enumerate() {
            row.value -= 0.5 * weight * (means[i] * means[i] + variances[i]);
            row.slope -= weight * means[i];
            row.curvature -= weight;
        }
        rows
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_remainders_with_slopes(of: &Remainder, row: usize, etas: &mut [f64], totals: &mut [f64]) {
    let (weight, mut pulls) = (of.weights[row], [0.0; 32]);
    for (totals, etas) in totals.chunks_mut(32).zip(etas.chunks_mut(32)) {
        for ((total, pull), eta) in totals.iter_mut().zip(&mut pulls).zip(&*etas) {
            *pull = weight * eta;
            *total -= 0.5 * *pull * eta;
        }
        of.loss.add_losses_with_slopes(row, etas, totals);
        (etas.iter_mut().zip(&pulls)).for_each(|(slope, pull)| *slope -= pull);
    }
}

/// The Student law whose scale is the identity.
struct SphericalStudent {
    centre: Col<f64>,
    freedom: f64,
}

impl SphericalStudent {
    fn energies_at(&self, squares: &[f64]) -> Vec<f64> {
        let log = log_density(self.centre.nrows(), self.freedom);
        squares.iter().map(|&square| -log(square)).collect()
    }
}

impl InitialLaw for SphericalStudent {
    fn draws(&self, count: usize, random: &mut Generator) -> Mat<f64> {
        let points = standard_draws(count, self.centre.nrows(), self.freedom, random);
        shifted_rows(points, &self.centre, 1.0)
    }

    fn energies(&self, draws: MatRef<f64>) -> Vec<f64> {
        let offsets = shifted_rows(draws.to_owned(), &self.centre, -1.0);
        self.energies_at(&squared_lengths(offsets.as_ref()))
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Vec<f64>, Mat<f64>) {
        let offsets = shifted_rows(draws.to_owned(), &self.centre, -1.0);
        let squares = squared_lengths(offsets.as_ref());
        let pull = |s: usize| (self.freedom + draws.ncols() as f64) / (self.freedom + squares[s]);
        let gradients = scaled_rows(offsets.as_ref(), Col::from_fn(squares.len(), pull).as_ref());
        (self.energies_at(&squares), gradients)
    }

    fn axes(&self) -> Option<Mat<f64>> {
        Some(Mat::identity(self.centre.nrows(), self.centre.nrows()))
    }
}
