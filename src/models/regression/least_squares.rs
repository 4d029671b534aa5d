//! A table's linear model, in closed form.
//!
//! A table is reduced by Givens rotations, never through XᵀX, so ill-conditioned designs keep their
//! digits.

use crate::contract::{Dataset, InputError};
use crate::inference::Gaussian;
use crate::numerics::triangular::TriangularFactor;
use faer::Mat;

/// The triangular factor of the design with the response as one more column.
pub struct LeastSquares<'a> {
    data: &'a Dataset,
    pub triangle: TriangularFactor,
}

impl<'a> LeastSquares<'a> {
    pub fn new(data: &'a Dataset) -> Self {
        let (rows, terms) = data.design.shape();
        let entry = |i, j| {
            if j < terms {
                data.design[(i, j)]
            } else {
                data.response[i]
            }
        };
        Self {
            data,
            triangle: TriangularFactor::from_fn(rows, terms + 1, entry),
        }
    }

    pub fn collinearity(&self) -> Option<String> {
        self.triangle
            .collinearity(&self.data.terms, self.data.response.len())
    }

    /// The residual variance and its degrees of freedom, rows − rank.
    pub fn residual_variance(&self) -> Result<(f64, usize), InputError> {
        let (rows, mut rank) = self.data.design.shape();
        if rows <= rank {
            return Err(InputError::new(format!(
                "{rows} rows leave no residual variance for {rank} terms: pass --set \
                 noise_var=VALUE, or choose fewer with --predictors"
            )));
        }
        let mut triangle = self.triangle.clone();
        while let Some(column) = triangle.first_dependent(rank) {
            (triangle, rank) = (triangle.without(column), rank - 1);
        }
        Ok((
            triangle.0[(rank, rank)].powi(2) / (rows - rank) as f64,
            rows - rank,
        ))
    }

    /// The residual variance, for a likelihood, which needs it to be positive.
    pub fn noise_var(&self) -> Result<f64, InputError> {
        let (variance, _) = self.residual_variance()?;
        let rounding = 1e-15 * self.triangle.length(self.data.terms.len());
        if variance.sqrt() <= rounding {
            return Err(InputError::new(format!(
                "the predictors give '{}' exactly, which leaves no residual variance: pass --set \
                 noise_var=VALUE, or leave a column out with --exclude",
                self.data.response_name
            )));
        }
        Ok(variance)
    }

    /// The least-squares estimate, with its covariance for a unit noise variance.
    pub fn estimate(&self) -> Result<Gaussian, InputError> {
        match self.collinearity() {
            Some(collinearity) => Err(InputError::new(format!("no MLE: {collinearity}"))),
            None => Ok(solve(&self.triangle)),
        }
    }

    /// The posterior with the likelihood to the power `alpha`, and log ∫ likelihoodᵅ dπ.
    pub fn posterior(&self, noise_var: f64, alpha: f64, precisions: &[f64]) -> (Gaussian, f64) {
        let scaled: Mat<f64> = (alpha / noise_var).sqrt() * &self.triangle.0;
        let triangle = TriangularFactor(scaled).with_ridge(precisions.iter().map(|p| p.sqrt()));
        let (law, last) = (solve(&triangle), precisions.len());
        let rows = self.data.response.len() as f64;
        let fit = triangle.0[(last, last)].powi(2)
            + alpha * rows * (std::f64::consts::TAU * noise_var).ln();
        let log_evidence =
            Gaussian::independent(precisions).log_scale() - law.log_scale() - 0.5 * fit;
        (law, log_evidence)
    }
}

/// The law ∝ exp(−½‖Xθ − y‖²), from the factor of [X y].
fn solve(triangle: &TriangularFactor) -> Gaussian {
    let terms = triangle.0.nrows() - 1;
    Gaussian::new(
        triangle.regress(terms),
        triangle.0.get(..terms, ..terms).to_owned(),
    )
}
