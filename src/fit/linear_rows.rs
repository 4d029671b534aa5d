//! A linear regression, row by row.

use super::design::{design_rows, linear_predictors, scores};
use super::linear_posterior::{LinearPosterior, Noise};
use super::prior::Prior;
use super::student;
use super::terms::critical_value;
use crate::contract::fitting::{Refit, RowModel, RowScore};
use crate::contract::{Dataset, InputError, Setup};
use crate::inference::Gaussian;
use crate::models::regression::least_squares::LeastSquares;
use crate::numerics::cancel::Cancel;
use crate::numerics::moments::mean_and_sd;
use faer::{ColRef, Mat, MatRef};
use rayon::prelude::*;
use std::f64::consts::TAU;

/// The default prior's scale, in units of the response's own.
const PRIOR_SCALE: f64 = 10.0;

pub struct LinearRows<'a> {
    data: &'a Dataset,
    pub table: LeastSquares<'a>,
    pub prior: Prior,
    pub noise: Noise,
    /// The known noise variance, or else its estimate.
    pub noise_var: f64,
}

impl<'a> LinearRows<'a> {
    pub fn new(
        setup: &Setup,
        data: &'a Dataset,
        table: LeastSquares<'a>,
    ) -> Result<Self, InputError> {
        let known = setup.explicit("noise_var");
        let (mean, sd) = mean_and_sd(data.response.clone());
        Ok(Self {
            data,
            prior: Prior::new(setup, data, PRIOR_SCALE * sd, PRIOR_SCALE * mean),
            noise: known.map_or(Noise::Unknown, Noise::Known),
            noise_var: known.map_or_else(|| table.noise_var(), Ok)?,
            table,
        })
    }

    pub fn posterior(
        &self,
        table: &LeastSquares,
        rows: usize,
        alpha: f64,
    ) -> Result<LinearPosterior, InputError> {
        LinearPosterior::new(
            &table.triangle,
            rows,
            alpha,
            &self.prior.precisions,
            self.noise,
        )
    }

    /// Each row's exact score under `posterior`, which is that of the whole table at `alpha`.
    pub fn row_scores(&self, posterior: &LinearPosterior, alpha: f64) -> Option<Vec<RowScore>> {
        let score = |row: usize| {
            let (x, y) = (self.data.design.row(row), self.data.response[row]);
            let (included, left_out) = posterior.own_row(x, y);
            let refitted = || {
                let others = Vec::from_iter((0..self.rows()).filter(|&other| other != row));
                let without = self.posterior(
                    &LeastSquares::new(&self.subset(&others)),
                    others.len(),
                    alpha,
                );
                Some(without.ok()?.new_row(x, y))
            };
            Some(RowScore {
                left_out: left_out.or_else(refitted)?,
                included,
                is_reliable: true,
            })
        };
        (0..self.rows()).into_par_iter().map(score).collect()
    }

    fn subset(&self, rows: &[usize]) -> Dataset {
        Dataset {
            terms: self.data.terms.clone(),
            design: design_rows(self.data, rows),
            response: rows.iter().map(|&row| self.data.response[row]).collect(),
            response_name: self.data.response_name.clone(),
            lines: rows.iter().map(|&row| self.data.lines[row]).collect(),
        }
    }

    fn estimate(&self, table: &LeastSquares) -> Result<Gaussian, InputError> {
        let estimate = table.estimate()?;
        Ok(estimate.widened(match self.noise {
            Noise::Known(variance) => variance,
            Noise::Unknown => table.noise_var()?,
        }))
    }
}

impl RowModel for LinearRows<'_> {
    fn terms(&self) -> &[String] {
        &self.data.terms
    }

    fn rows(&self) -> usize {
        self.data.response.len()
    }

    fn mle(&self) -> Result<Gaussian, InputError> {
        self.estimate(&self.table)
    }

    fn refit(&self, rows: &[usize], alpha: Option<f64>, start: &Gaussian, _: &Cancel) -> Refit {
        let data = self.subset(rows);
        let table = LeastSquares::new(&data);
        let law = match alpha {
            Some(alpha) => Some(
                table
                    .posterior(self.noise_var, alpha, &self.prior.precisions)
                    .0,
            ),
            None => self.estimate(&table).ok(),
        };
        Refit {
            converged: law.is_some(),
            law: law.unwrap_or_else(|| start.clone()),
        }
    }

    fn log_likelihoods(&self, rows: &[usize], draws: MatRef<f64>) -> Mat<f64> {
        let mut values = linear_predictors(self.data, rows, draws);
        let constant = (TAU * self.noise_var).ln();
        for (i, &row) in rows.iter().enumerate() {
            for eta in values.col_as_slice_mut(i) {
                *eta =
                    -0.5 * (constant + (self.data.response[row] - *eta).powi(2) / self.noise_var);
            }
        }
        values
    }

    fn scores(&self, rows: &[usize], mle: ColRef<f64>) -> Mat<f64> {
        let variance = match self.noise {
            Noise::Known(variance) => variance,
            Noise::Unknown => {
                let residual =
                    |&row: &usize| self.data.response[row] - self.data.design.row(row) * mle;
                rows.iter().map(|row| residual(row).powi(2)).sum::<f64>()
                    / (rows.len() - mle.nrows()) as f64
            }
        };
        scores(self.data, rows, mle, |y, eta| (y - eta) / variance)
    }

    fn log_priors(&self, draws: MatRef<f64>) -> Vec<f64> {
        self.prior.log_densities(draws)
    }

    /// With unknown noise the posterior is Student's, with α·n − d degrees of freedom.
    fn critical_value(&self, alpha: f64, level: f64) -> f64 {
        if matches!(self.noise, Noise::Known(_)) {
            return critical_value(level);
        }
        let (rows, terms) = (self.rows() as f64, self.data.terms.len() as f64);
        let freedom = (alpha * rows - terms).max(1.0);
        student::rough_reach(level, freedom) * (alpha * (rows - terms) / freedom).max(1.0).sqrt()
    }

    fn exact_row_scores(&self, alpha: f64) -> Option<Vec<RowScore>> {
        self.row_scores(
            &self.posterior(&self.table, self.rows(), alpha).ok()?,
            alpha,
        )
    }
}
