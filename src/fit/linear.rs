//! Least squares and the Gaussian posteriors of a table, in closed form.

use super::prior::Prior;
use super::{Fit, gaussian_terms, normal_reach, student};
use crate::inference::Gaussian;
use crate::model::{Dataset, Estimator, InputError, Setup};
use crate::models::regression::least_squares::LeastSquares;
use crate::numerics::moments::mean_and_sd;

/// The default prior's scale, in units of the response's own.
const PRIOR_SCALE: f64 = 10.0;

pub fn fit(setup: &Setup, data: &Dataset, level: f64) -> Result<Fit, InputError> {
    let table = LeastSquares::new(data);
    if setup.estimator() == Estimator::Mle {
        return least_squares(&table, setup, data, level);
    }
    let noise_var = setup
        .explicit("noise_var")
        .map_or_else(|| table.noise_var(), Ok)?;
    let (mean, sd) = mean_and_sd(data.response.clone());
    let prior = Prior::new(setup, data, PRIOR_SCALE * sd, PRIOR_SCALE * mean);
    let (posterior, log_evidence) = table.posterior(noise_var, setup.alpha(), &prior.precisions);
    let mut fit = Fit {
        terms: gaussian_terms(data, &posterior, normal_reach(level)),
        algorithm: "closed form".into(),
        diagnostics: vec![("noise_var", noise_var), ("log_evidence", log_evidence)],
        warnings: table.collinearity().into_iter().collect(),
        ..Fit::default()
    };
    if setup.estimator() == Estimator::MeanField {
        let precisions: Vec<f64> = posterior
            .root
            .row_iter()
            .map(|r| r.squared_norm_l2())
            .collect();
        let law = Gaussian {
            mean: posterior.mean.clone(),
            ..Gaussian::independent(&precisions)
        };
        fit.terms = gaussian_terms(data, &law, normal_reach(level));
        fit.diagnostics.push((
            "elbo",
            log_evidence - law.log_scale() + posterior.log_scale(),
        ));
    }
    prior.report(&mut fit, data, &posterior);
    Ok(fit)
}

fn least_squares(
    table: &LeastSquares,
    setup: &Setup,
    data: &Dataset,
    level: f64,
) -> Result<Fit, InputError> {
    let estimate = table.estimate()?;
    let (noise_var, reach, freedom) = match setup.explicit("noise_var") {
        Some(known) => (known, normal_reach(level), None),
        None => {
            let (variance, freedom) = table.residual_variance()?;
            (
                variance,
                student::reach(level, freedom),
                Some(("residual_df", freedom as f64)),
            )
        }
    };
    Ok(Fit {
        terms: gaussian_terms(data, &estimate.widened(noise_var), reach),
        algorithm: "least squares by orthogonal rotations".into(),
        diagnostics: [("noise_var", noise_var)]
            .into_iter()
            .chain(freedom)
            .collect(),
        ..Fit::default()
    })
}
