//! Least squares and the posteriors of a linear regression, with no random draws.

use super::linear_posterior::LinearPosterior;
use super::prior::Prior;
use super::student;
use super::terms::{gaussian_terms, mean_field_warning, normal_reach};
use crate::inference::Gaussian;
use crate::model::fitting::{FitSettings, Fitting, TableFit};
use crate::model::{Dataset, Estimator, InputError, Setup};
use crate::models::regression::least_squares::LeastSquares;
use crate::models::regression::linear::LinearModel;
use crate::numerics::moments::mean_and_sd;
use crate::numerics::text::rounded;

/// The default prior's scale, in units of the response's own.
const PRIOR_SCALE: f64 = 10.0;

impl Fitting for LinearModel {
    fn fit(
        &self,
        setup: &Setup,
        data: &Dataset,
        settings: FitSettings,
    ) -> Result<TableFit, InputError> {
        let (table, level) = (LeastSquares::new(data), settings.level);
        if setup.estimator() == Estimator::Mle {
            return least_squares(&table, setup, data, level);
        }
        let noise_var = setup
            .explicit("noise_var")
            .map_or_else(|| table.noise_var(), Ok)?;
        let (mean, sd) = mean_and_sd(data.response.clone());
        let prior = Prior::new(setup, data, PRIOR_SCALE * sd, PRIOR_SCALE * mean);
        let (posterior, log_evidence) =
            table.posterior(noise_var, setup.alpha(), &prior.precisions);
        let mut fit = TableFit {
            terms: gaussian_terms(&data.terms, &posterior, normal_reach(level)),
            algorithm: "closed form".into(),
            diagnostics: vec![("noise_var", noise_var), ("log_evidence", log_evidence)],
            warnings: table.collinearity().into_iter().collect(),
            ..TableFit::default()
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
            fit.terms = gaussian_terms(&data.terms, &law, normal_reach(level));
            fit.diagnostics.push((
                "elbo",
                log_evidence - law.log_scale() + posterior.log_scale(),
            ));
            fit.warnings
                .extend(mean_field_warning(&data.terms, &law, &posterior));
        } else if setup.explicit("noise_var").is_none() {
            let (rows, alpha) = (data.response.len(), setup.alpha());
            let mixture =
                LinearPosterior::new(&table.triangle, rows, alpha, &prior.precisions, noise_var)?;
            let terms = data.terms.iter().enumerate();
            fit.terms = terms
                .map(|(j, name)| mixture.term(j, name, level))
                .collect();
            fit.algorithm = "the noise variance is integrated out, by quadrature".into();
            fit.diagnostics[1].1 = mixture.log_evidence;
            fit.warnings
                .extend(unknown_noise_warning(alpha * rows as f64, data.terms.len()));
        }
        prior.report(&mut fit, data, &posterior);
        Ok(fit)
    }
}

/// Under a flat prior the posterior is Student's with α·rows − terms degrees of freedom, whose
/// variance is infinite up to 2.
fn unknown_noise_warning(tempered_rows: f64, terms: usize) -> Option<String> {
    (tempered_rows <= terms as f64 + 2.0).then(|| {
        format!(
            "alpha × rows is {}, too few to tell the noise from {terms} terms, so each sd depends on \
             the prior: pass --set noise_var=VALUE if the noise is known",
            rounded(tempered_rows, 3)
        )
    })
}

fn least_squares(
    table: &LeastSquares,
    setup: &Setup,
    data: &Dataset,
    level: f64,
) -> Result<TableFit, InputError> {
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
    Ok(TableFit {
        terms: gaussian_terms(&data.terms, &estimate.widened(noise_var), reach),
        algorithm: "least squares by orthogonal rotations".into(),
        diagnostics: [("noise_var", noise_var)]
            .into_iter()
            .chain(freedom)
            .collect(),
        ..TableFit::default()
    })
}
