//! A logistic regression, row by row.

use super::design::{design_rows, linear_predictors, scores};
use super::prior::Prior;
use crate::contract::fitting::{Refit, RowModel};
use crate::contract::{Dataset, InputError, Setup};
use crate::inference::{Family, Gaussian, Optimum, optimise};
use crate::models::regression::logistic::{Counts, Sample, classes};
use crate::numerics::branchless::{exp, positive_part, unit_ln_1p};
use crate::numerics::cancel::Cancel;
use faer::{Col, ColRef, Mat, MatRef};

/// The default prior's scale, in log-odds.
const PRIOR_SCALE: f64 = 5.0;

pub struct LogisticRows<'a> {
    data: &'a Dataset,
    pub prior: Prior,
    /// The response that stands for 1.
    event: f64,
}

impl<'a> LogisticRows<'a> {
    pub fn new(setup: &Setup, data: &'a Dataset) -> Result<Self, InputError> {
        let prior = Prior::new(setup, data, PRIOR_SCALE, 0.0);
        Ok(Self {
            data,
            prior,
            event: classes(data)?.1,
        })
    }

    /// The MLE, or why there is none.
    pub fn optimum(&self) -> Result<Optimum, InputError> {
        let mut optimum = Sample::of_table(self.data, 1.0)?.named_mle(&self.data.terms)?;
        // One more Newton step turns five correct digits into ten.
        let (rows, law) = (Vec::from_iter(0..self.rows()), &mut optimum.law);
        let gradient =
            self.scores(&rows, law.mean.as_ref()).transpose() * Col::<f64>::ones(rows.len());
        if optimum.converged {
            law.mean += law.spread.transpose() * (&law.spread * gradient);
        }
        Ok(optimum)
    }
}

impl RowModel for LogisticRows<'_> {
    fn terms(&self) -> &[String] {
        &self.data.terms
    }

    fn rows(&self) -> usize {
        self.data.response.len()
    }

    fn mle(&self) -> Result<Gaussian, InputError> {
        let optimum = self.optimum()?;
        let cause = "no MLE: Newton's method did not converge; try --standardize";
        optimum
            .converged
            .then_some(optimum.law)
            .ok_or_else(|| InputError::new(cause))
    }

    fn refit(&self, rows: &[usize], alpha: Option<f64>, _: &Gaussian, cancel: &Cancel) -> Refit {
        let (distinct, counts): (Vec<usize>, Vec<Counts>) = (rows.chunk_by(usize::eq))
            .map(|repeats| {
                let total = alpha.unwrap_or(1.0) * repeats.len() as f64;
                let ones = total * f64::from(self.data.response[repeats[0]] == self.event);
                (
                    repeats[0],
                    Counts {
                        ones,
                        zeros: total - ones,
                    },
                )
            })
            .unzip();
        let sample = Sample {
            design: design_rows(self.data, &distinct),
            counts,
        };
        let flat = vec![0.0; self.data.terms.len()];
        let precisions = if alpha.is_some() {
            &self.prior.precisions
        } else {
            &flat
        };
        let Optimum { law, converged, .. } =
            optimise(&sample.target(precisions, cancel), Family::Mode);
        Refit { law, converged }
    }

    fn proposal(&self, alpha: f64, start: &Gaussian, cancel: &Cancel) -> Gaussian {
        let fitted = |sample: Sample| {
            optimise(
                &sample.target(&self.prior.precisions, cancel),
                Family::FullRank,
            )
            .law
        };
        Sample::of_table(self.data, alpha).map_or_else(|_| start.clone(), fitted)
    }

    fn log_likelihoods(&self, rows: &[usize], draws: MatRef<f64>) -> Mat<f64> {
        let mut values = linear_predictors(self.data, rows, draws);
        for (i, &row) in rows.iter().enumerate() {
            let sign = if self.data.response[row] == self.event {
                1.0
            } else {
                -1.0
            };
            log_probabilities(sign, values.col_as_slice_mut(i));
        }
        values
    }

    fn scores(&self, rows: &[usize], mle: ColRef<f64>) -> Mat<f64> {
        scores(self.data, rows, mle, |y, eta| {
            f64::from(y == self.event) - 1.0 / (1.0 + (-eta).exp())
        })
    }

    fn log_priors(&self, draws: MatRef<f64>) -> Vec<f64> {
        self.prior.log_densities(draws)
    }
}

/// Replaces each η by the logarithm of the probability whose log-odds are `sign`·η.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn log_probabilities(sign: f64, etas: &mut [f64]) {
    for eta in etas {
        *eta = -positive_part(-sign * *eta) - unit_ln_1p(exp(-eta.abs()));
    }
}
