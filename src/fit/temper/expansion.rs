//! A long table's resamples, refitted without the model: each row's score is taken as linear in θ.
//!
//! In the standard coordinates z of the table's MLE, a resample with cᵢ copies of row i has the
//! score g − Hz + ½T(z, z). g and H are sums over its rows, and T is the table's own. What that leaves
//! out is smaller by 1/√n than the resamples' differences.

use crate::contract::fitting::RowModel;
use crate::inference::{Gaussian, scaled_rows};
use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Col, Mat, Side};

const LEAST_ROWS: usize = 5_000;
/// Rows × terms², which is the memory that it takes.
const MOST_CELLS: usize = 20_000_000;
/// Of the differences, in standard deviations.
const STEP: f64 = 0.01;

pub struct Expansion<'a> {
    mle: &'a Gaussian,
    scores: Mat<f64>,
    /// For each coordinate, the derivatives of the rows' scores, and those of the table's Hessian.
    slopes: Vec<Mat<f64>>,
    bends: Vec<Mat<f64>>,
}

impl<'a> Expansion<'a> {
    pub fn new(model: &dyn RowModel, mle: &'a Gaussian) -> Option<Self> {
        let (rows, size) = (Vec::from_iter(0..model.rows()), mle.mean.nrows());
        if rows.len() < LEAST_ROWS || rows.len() * size * size > MOST_CELLS || size > 20 {
            return None;
        }
        let scores_along = |axes: &[usize]| {
            let step = |theta, &k: &usize| theta + STEP * mle.spread.row(k).transpose();
            let theta: Col<f64> = axes.iter().fold(mle.mean.clone(), step);
            model.scores(&rows, theta.as_ref()) * mle.spread.transpose()
        };
        let scores = scores_along(&[]);
        let slopes = Vec::from_iter((0..size).map(|k| (scores_along(&[k]) - &scores) / STEP));
        let bend = |k: usize| {
            let mut bend = Mat::zeros(size, size);
            for l in 0..size {
                let change = (scores_along(&[k, l]) - &scores) / STEP - &slopes[k] - &slopes[l];
                bend.col_mut(l)
                    .copy_from(change.transpose() * Col::<f64>::ones(rows.len()) / -STEP);
            }
            bend
        };
        let bends = (0..size).map(bend).collect();
        Some(Self {
            mle,
            scores,
            slopes,
            bends,
        })
    }

    /// The MLE of the table with these `copies` of each row, and its d / tr(J⁻¹V).
    pub fn refit(&self, copies: &[usize]) -> Option<(Gaussian, f64)> {
        let (counts, size) = (
            Col::from_fn(copies.len(), |row| copies[row] as f64),
            self.slopes.len(),
        );
        let sums = Vec::from_iter(
            self.slopes
                .iter()
                .map(|slopes| slopes.transpose() * &counts),
        );
        let hessian = Mat::from_fn(size, size, |j, k| -0.5 * (sums[j][k] + sums[k][j]));
        let factor_at = |z: &Col<f64>| {
            let bent = (0..size).fold(hessian.clone(), |sum, k| sum + z[k] * &self.bends[k]);
            bent.llt(Side::Lower).ok()
        };
        let score = self.scores.transpose() * &counts;
        let first = factor_at(&Col::zeros(size))?.solve(&score);
        let z = factor_at(&(0.5 * first))?.solve(&score);
        let inverse = factor_at(&z)?.inverse();
        let mut scores = self.scores.clone();
        for (k, slopes) in self.slopes.iter().enumerate() {
            faer::zip!(&mut scores, slopes).for_each(|faer::unzip!(x, slope)| *x += z[k] * slope);
        }
        let variance = scores.transpose() * scaled_rows(scores.as_ref(), counts.as_ref());
        let spread = &self.mle.spread;
        let law = Gaussian::with_covariance(
            &self.mle.mean + spread.transpose() * z,
            (spread.transpose() * &inverse * spread).as_ref(),
        )?;
        Some((
            law,
            size as f64 / (inverse * variance).diagonal().column_vector().sum(),
        ))
    }
}

/// Whether two refits differ by under 0.02 standard deviations, and by 0.5% in spread and in α.
pub fn agree((law, alpha): &(Gaussian, f64), (other, other_alpha): &(Gaussian, f64)) -> bool {
    let is_near = |x: f64, y: f64| (x / y - 1.0).abs() < 0.005;
    law.squared_distance(&other.mean).sqrt() < 0.02
        && is_near(*alpha, *other_alpha)
        && (0..law.mean.nrows()).all(|j| is_near(law.sd(j), other.sd(j)))
}
