//! The prior of a fit, and whether it outweighs the data.

use crate::contract::fitting::TableFit;
use crate::contract::{Dataset, Setup};
use crate::inference::Gaussian;
use crate::numerics::moments::mean_and_sd;
use crate::numerics::text::shortest;
use crate::numerics::triangular::listed;
use faer::{ColRef, MatRef};

/// The prior dominates a coefficient that keeps this share of its prior variance.
const DOMINANT_SHARE: f64 = 0.25;

/// Independent centred Gaussians.
pub struct Prior {
    pub precisions: Vec<f64>,
    description: String,
}

impl Prior {
    /// `prior_var` for every coefficient if it is set. Otherwise one standard deviation of a
    /// predictor may move the linear predictor by about `effect`, and the intercept may offset
    /// the predictors' means and reach `level`.
    pub fn new(setup: &Setup, data: &Dataset, effect: f64, level: f64) -> Self {
        let terms = data.terms.len();
        if let Some(variance) = setup.explicit("prior_var") {
            let description = format!("the prior is N(0, {}) on every term", shortest(variance));
            return Self {
                precisions: vec![1.0 / variance; terms],
                description,
            };
        }
        let mut intercept = effect * effect + level * level;
        let precision = |column: ColRef<f64>| {
            let (mean, sd) = mean_and_sd(column.iter().copied().collect());
            intercept += (effect * mean / sd).powi(2);
            (sd / effect).powi(2)
        };
        let mut precisions: Vec<f64> = data
            .design
            .col_iter()
            .take(terms - 1)
            .map(precision)
            .collect();
        precisions.push(1.0 / intercept);
        let description = "the prior is N(0, prior_sd²), weak and scaled to the data; \
            --set prior_var=VALUE replaces it";
        Self {
            precisions,
            description: description.into(),
        }
    }

    pub fn log_densities(&self, draws: MatRef<f64>) -> Vec<f64> {
        Gaussian::independent(&self.precisions).log_densities(draws)
    }

    /// Adds the prior to `fit`, with a warning where it sets a coefficient's width or moves its
    /// mean by more than that width. `posterior` has the full covariance.
    pub fn report(&self, fit: &mut TableFit, names: &[String], posterior: &Gaussian) {
        for (term, precision) in fit.terms.iter_mut().zip(&self.precisions) {
            term.prior_sd = Some(precision.sqrt().recip());
        }
        let force = ColRef::from_slice(&self.precisions).as_diagonal() * &posterior.mean;
        let pull = posterior.spread.transpose() * (&posterior.spread * force);
        let dominated = |&j: &usize| {
            let sd = posterior.sd(j).max(fit.terms[j].sd);
            sd * sd * self.precisions[j] > DOMINANT_SHARE || pull[j].abs() > sd
        };
        let dominated: Vec<usize> = (0..names.len()).filter(dominated).collect();
        if !dominated.is_empty() {
            let names = listed(names, dominated);
            fit.warnings
                .push(format!("the prior dominates the data for {names}"));
        }
        fit.notes.push(self.description.clone());
    }
}
