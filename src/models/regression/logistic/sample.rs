//! A logistic sample, as the counts of each response at each row of its design.

use super::smoothing;
use crate::inference::{RowLoss, RowWise, Smoothed};
use crate::numerics::branchless::{exp, positive_part, unit_ln_1p};
use crate::numerics::cancel::Cancel;
use faer::Mat;

pub struct Sample {
    pub design: Mat<f64>,
    pub counts: Vec<Counts>,
}

/// How often a row came with each response, times the power of the likelihood.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub ones: f64,
    pub zeros: f64,
}

impl Sample {
    pub fn target<'a>(&'a self, prior_precisions: &'a [f64], cancel: &'a Cancel) -> RowWise<'a> {
        RowWise {
            design: self.design.as_ref(),
            loss: &self.counts,
            prior_precisions,
            cancel,
        }
    }
}

impl Counts {
    pub fn total(self) -> f64 {
        self.ones + self.zeros
    }

    /// The loss at `eta`, from the softplus `tail` at −|`eta`|, by softplus(η) = η + softplus(−η).
    #[inline(always)]
    fn reflected(self, eta: f64, tail: Smoothed) -> Smoothed {
        let (sign, unlikely) = if eta > 0.0 {
            (1.0, self.zeros)
        } else {
            (-1.0, self.ones)
        };
        Smoothed {
            value: unlikely * eta.abs() + self.total() * tail.value,
            slope: sign * (unlikely - self.total() * tail.slope),
            curvature: self.total() * tail.curvature,
        }
    }
}

impl RowLoss for Vec<Counts> {
    fn add_losses(&self, row: usize, etas: &mut [f64], totals: &mut [f64]) {
        add_losses(self[row], etas, totals);
    }

    fn add_losses_with_slopes(&self, row: usize, etas: &mut [f64], totals: &mut [f64]) {
        add_losses_with_slopes(self[row], etas, totals);
    }

    fn smoothed(&self, row: usize, mean: f64, variance: f64) -> Smoothed {
        self[row].reflected(mean, smoothing::softplus(-mean.abs(), variance))
    }
}

/// Minus the log-likelihood, as a sum of positive terms. The exponential and the logarithm have a
/// loop each, because shorter chains of dependent operations overlap better.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_losses(counts: Counts, etas: &mut [f64], totals: &mut [f64]) {
    for (total, eta) in totals.iter_mut().zip(&mut *etas) {
        *total += counts.ones * positive_part(-*eta) + counts.zeros * positive_part(*eta);
        *eta = exp(-eta.abs());
    }
    for (total, odds) in totals.iter_mut().zip(etas) {
        *total += counts.total() * unit_ln_1p(*odds);
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_losses_with_slopes(counts: Counts, etas: &mut [f64], totals: &mut [f64]) {
    for (total, eta) in totals.iter_mut().zip(etas) {
        let point = counts.reflected(*eta, smoothing::at(-eta.abs()));
        *total += point.value;
        *eta = point.slope;
    }
}
