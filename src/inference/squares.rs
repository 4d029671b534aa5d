//! The loss of linear regression.

use super::row_wise::{RowLoss, Smoothed};

/// ½·w·(η − y)², for each row's (y, w).
pub struct Squares(pub Vec<(f64, f64)>);

impl RowLoss for Squares {
    fn add_losses(&self, row: usize, etas: &mut [f64], totals: &mut [f64]) {
        self.add_losses_with_slopes(row, etas, totals);
    }

    fn add_losses_with_slopes(&self, row: usize, etas: &mut [f64], totals: &mut [f64]) {
        for (eta, total) in etas.iter_mut().zip(totals) {
            let at = smoothed(self.0[row], *eta, 0.0);
            (*eta, *total) = (at.slope, *total + at.value);
        }
    }

    fn smoothed(&self, means: &[f64], variances: &[f64]) -> Vec<Smoothed> {
        let rows = self.0.iter().zip(means).zip(variances);
        rows.map(|((&row, &mean), &variance)| smoothed(row, mean, variance))
            .collect()
    }
}

#[inline]
fn smoothed((response, weight): (f64, f64), mean: f64, variance: f64) -> Smoothed {
    let error = mean - response;
    Smoothed {
        value: 0.5 * weight * (error * error + variance),
        slope: weight * error,
        curvature: weight,
    }
}
