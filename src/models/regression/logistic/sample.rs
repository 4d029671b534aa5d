//! A logistic sample, as the counts of each response at each row of its design.

use super::smoothing::{self, LANES};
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

    fn smoothed(&self, means: &[f64], variances: &[f64]) -> Vec<Smoothed> {
        let mut smoothed = Vec::with_capacity(self.len());
        let moments = means.chunks(LANES).zip(variances.chunks(LANES));
        for (counts, (means, variances)) in self.chunks(LANES).zip(moments) {
            let padded = |values: &[f64]| -> [f64; LANES] {
                std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0))
            };
            let tails =
                smoothing::softplus(padded(means).map(|mean| -mean.abs()), padded(variances));
            let rows = counts.iter().zip(means).zip(tails);
            smoothed.extend(rows.map(|((counts, &mean), tail)| counts.reflected(mean, tail)));
        }
        smoothed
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
    let mut odds = [0.0; 32];
    for (totals, etas) in totals.chunks_mut(32).zip(etas.chunks_mut(32)) {
        for (odds, eta) in odds.iter_mut().zip(&*etas) {
            *odds = exp(-eta.abs());
        }
        for ((total, eta), &odds) in totals.iter_mut().zip(etas).zip(&odds) {
            let point = counts.reflected(*eta, smoothing::with_odds(-eta.abs(), odds));
            *total += point.value;
            *eta = point.slope;
        }
    }
}
