//! Least squares and the posteriors of a linear regression, with no random draws.

use super::linear_posterior::Noise;
use super::linear_rows::LinearRows;
use super::terms::{
    check_draws, critical_value, gaussian_draws, gaussian_terms, mean_field_warning,
};
use super::{leave_one_out, sandwich, student};
use crate::contract::fitting::{FitSettings, Fitting, Monitor, PosteriorDraws, RowModel, TableFit};
use crate::contract::{Dataset, Estimator, InputError, Setup};
use crate::inference::Gaussian;
use crate::models::regression::least_squares::LeastSquares;
use crate::models::regression::linear::LinearModel;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::{Purpose, Streams};
use crate::numerics::text::rounded;

impl Fitting for LinearModel {
    fn fit(
        &self,
        setup: &Setup,
        data: &Dataset,
        settings: FitSettings,
        _: Monitor,
    ) -> Result<TableFit, InputError> {
        let table = LeastSquares::new(data);
        if setup.estimator() == Estimator::Mle {
            let mut fit = least_squares(&table, setup, data, settings.level)?;
            if let Ok(model) = LinearRows::new(setup, data, table) {
                sandwich::report(&mut fit, &model, &model.mle()?, setup);
            }
            return Ok(fit);
        }
        let model = LinearRows::new(setup, data, table)?;
        let mut fit = posterior(&model, setup, settings)?;
        if let Ok(mle) = model.mle() {
            sandwich::report(&mut fit, &model, &mle, setup);
        }
        Ok(fit)
    }

    fn row_model<'a>(
        &'a self,
        setup: &Setup,
        data: &'a Dataset,
        _cancel: &Cancel,
    ) -> Result<Box<dyn RowModel + 'a>, InputError> {
        Ok(Box::new(LinearRows::new(
            setup,
            data,
            LeastSquares::new(data),
        )?))
    }
}

fn posterior(
    model: &LinearRows,
    setup: &Setup,
    settings: FitSettings,
) -> Result<TableFit, InputError> {
    let (table, names, alpha) = (&model.table, model.terms(), setup.alpha());
    let level = settings.level;
    if settings.wants_draws {
        check_draws(settings.draws, names.len())?;
    }
    let (posterior, log_evidence) =
        table.posterior(model.noise_var, alpha, &model.prior.precisions);
    let mut fit = TableFit {
        terms: gaussian_terms(names, &posterior, critical_value(level)),
        algorithm: "closed form".into(),
        diagnostics: vec![
            ("noise_var", model.noise_var),
            ("log_evidence", log_evidence),
        ],
        warnings: table.collinearity().into_iter().collect(),
        ..TableFit::default()
    };
    if setup.estimator() == Estimator::MeanField {
        let precisions = Vec::from_iter(posterior.root.row_iter().map(|r| r.squared_norm_l2()));
        let law = Gaussian {
            mean: posterior.mean.clone(),
            ..Gaussian::independent(&precisions)
        };
        fit.terms = gaussian_terms(names, &law, critical_value(level));
        fit.draws = gaussian_draws(&law, settings).map(PosteriorDraws::independent);
        let elbo = log_evidence - law.log_scale() + posterior.log_scale();
        fit.diagnostics.push(("elbo", elbo));
        fit.warnings
            .extend(mean_field_warning(names, &law, &posterior));
    } else {
        let mixture = model.posterior(table, model.rows(), alpha)?;
        if matches!(model.noise, Noise::Unknown) {
            let terms = names.iter().enumerate();
            fit.terms = terms
                .map(|(j, name)| mixture.term(j, name, level))
                .collect();
            fit.algorithm = "the noise variance is integrated out, by quadrature".into();
            fit.diagnostics[1].1 = mixture.log_evidence;
            fit.warnings.extend(unknown_noise_warning(
                alpha * model.rows() as f64,
                names.len(),
            ));
        }
        fit.draws = settings.wants_draws.then(|| {
            let random = &mut Streams::of_table(settings.seed, Purpose::SavedDraws, 0).posterior;
            PosteriorDraws::independent(mixture.draws(settings.draws, random))
        });
        if let Some(scores) = model.row_scores(&mixture, alpha) {
            leave_one_out::report(&mut fit, &scores);
        }
    }
    model.prior.report(&mut fit, names, &posterior);
    Ok(fit)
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
        Some(known) => (known, critical_value(level), None),
        None => {
            let (variance, freedom) = table.residual_variance()?;
            (
                variance,
                student::t_quantile(level, freedom),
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
