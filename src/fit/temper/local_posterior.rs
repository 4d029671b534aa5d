//! The tempered posterior at every α at once, with the likelihood and the prior taken as Gaussian.

use crate::contract::fitting::RowModel;
use crate::inference::Gaussian;
use faer::{Col, Mat, Side};

/// Minus the log prior as ½·zᵀPz + gᵀz, in the standard coordinates z of the table's MLE.
pub struct LocalPrior<'a> {
    mle: &'a Gaussian,
    gradient: Col<f64>,
    hessian: Mat<f64>,
}

impl<'a> LocalPrior<'a> {
    /// By differences over a fraction of a standard deviation, which are exact for a Gaussian.
    pub fn new(model: &dyn RowModel, mle: &'a Gaussian) -> Self {
        const STEP: f64 = 0.25;
        let size = mle.mean.nrows();
        let energies = |first: f64, second: f64| {
            let place = |s: usize, j: usize| {
                STEP * (first * f64::from(j == s / size) + second * f64::from(j == s % size))
            };
            let logs = model.log_priors(
                mle.transform(Mat::from_fn(size * size, size, place).as_ref())
                    .as_ref(),
            );
            Mat::from_fn(size, size, |i, j| -logs[i * size + j])
        };
        let (up, down, across) = (
            energies(1.0, 1.0),
            energies(-1.0, -1.0),
            energies(1.0, -1.0),
        );
        Self {
            mle,
            gradient: Col::from_fn(size, |j| (up[(j, j)] - down[(j, j)]) / (4.0 * STEP)),
            hessian: (up + down - &across - across.transpose()) / (4.0 * STEP * STEP),
        }
    }

    /// The posteriors of a sample whose MLE is `estimate`.
    pub fn update(&self, estimate: &Gaussian) -> Option<LocalPosterior> {
        let turn = &estimate.spread * &self.mle.root;
        let centre = self.mle.root.transpose() * (&estimate.mean - &self.mle.mean);
        let eigen = (&turn * &self.hessian * turn.transpose())
            .self_adjoint_eigen(Side::Lower)
            .ok()?;
        let pulls = eigen.U().transpose() * (turn * (&self.hessian * centre + &self.gradient));
        pulls.is_all_finite().then(|| LocalPosterior {
            estimate: estimate.mean.clone(),
            axes: eigen.U().transpose() * &estimate.spread,
            // Where the prior curves the wrong way, it counts as flat.
            curvatures: eigen
                .S()
                .column_vector()
                .iter()
                .map(|c| c.max(0.0))
                .collect(),
            pulls,
        })
    }
}

/// Along `axes`, the likelihood is standard normal and the prior's curvature is diagonal.
pub struct LocalPosterior {
    estimate: Col<f64>,
    axes: Mat<f64>,
    curvatures: Vec<f64>,
    pulls: Col<f64>,
}

impl LocalPosterior {
    /// A coordinate's mean and standard deviation.
    pub fn marginal(&self, coordinate: usize, alpha: f64) -> (f64, f64) {
        let (mut mean, mut variance) = (self.estimate[coordinate], 0.0);
        for (k, loading) in self.axes.col_as_slice(coordinate).iter().enumerate() {
            let weight = loading / (alpha + self.curvatures[k]);
            mean -= weight * self.pulls[k];
            variance += weight * loading;
        }
        (mean, variance.sqrt())
    }
}
