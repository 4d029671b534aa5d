//! What the regressions share: a row's likelihood depends on θ only through η = xᵀθ.

use crate::contract::Dataset;
use faer::{Col, ColRef, Mat, MatRef};

/// These rows of the design.
pub fn design_rows(data: &Dataset, rows: &[usize]) -> Mat<f64> {
    Mat::from_fn(rows.len(), data.terms.len(), |i, j| {
        data.design[(rows[i], j)]
    })
}

/// η for each of `draws`, with a column for each of `rows`.
pub fn linear_predictors(data: &Dataset, rows: &[usize], draws: MatRef<f64>) -> Mat<f64> {
    draws * design_rows(data, rows).transpose()
}

/// Each row's gradient at `point`, from the `slope` of its log-likelihood at a response and an η.
pub fn scores(
    data: &Dataset,
    rows: &[usize],
    point: ColRef<f64>,
    slope: impl Fn(f64, f64) -> f64,
) -> Mat<f64> {
    let design = design_rows(data, rows);
    let etas = &design * point;
    Col::from_fn(rows.len(), |i| slope(data.response[rows[i]], etas[i])).as_diagonal() * design
}
