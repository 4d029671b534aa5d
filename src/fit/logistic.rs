//! The MLE and the posteriors of a table with a two-valued response.

use super::logistic_rows::LogisticRows;
use super::terms::{check_draws, critical_value, gaussian_terms, mean_field_warning, optimised};
use super::{leave_one_out, sandwich};
use crate::contract::fitting::{FitSettings, Fitting, Monitor, PosteriorDraws, RowModel, TableFit};
use crate::contract::{Dataset, Estimator, InputError, Setup};
use crate::inference::{self, Gaussian, Method, Weighted};
use crate::models::family_of;
use crate::models::regression::logistic::{LogisticModel, Sample, classes};
use crate::numerics::random::{Purpose, Streams};
use crate::numerics::text::{grouped, shortest};

impl Fitting for LogisticModel {
    fn fit(
        &self,
        setup: &Setup,
        data: &Dataset,
        settings: FitSettings,
        monitor: Monitor,
    ) -> Result<TableFit, InputError> {
        check_draws(settings.draws, data.terms.len())?;
        let model = LogisticRows::new(setup, data)?;
        let mle = model.optimum();
        let mut fit = if setup.estimator() == Estimator::Mle {
            let mle = mle.as_ref().map_err(Clone::clone)?;
            optimised(
                gaussian_terms(&data.terms, &mle.law, critical_value(settings.level)),
                mle,
                None,
            )
        } else {
            posterior(&model, setup, data, settings, monitor, mle.as_ref().err())?
        };
        if let Some(mle) = mle.ok().filter(|mle| mle.converged) {
            sandwich::report(&mut fit, &model, &mle.law, setup);
        }
        let (zero, one) = classes(data)?;
        if (zero, one) != (0.0, 1.0) {
            let (name, zero, one) = (&data.response_name, shortest(zero), shortest(one));
            fit.notes
                .push(format!("'{name}' is 1 for {one} and 0 for {zero}"));
        }
        Ok(fit)
    }

    fn row_model<'a>(
        &'a self,
        setup: &Setup,
        data: &'a Dataset,
    ) -> Result<Box<dyn RowModel + 'a>, InputError> {
        Ok(Box::new(LogisticRows::new(setup, data)?))
    }
}

/// `obstacle` is why there is no MLE, if there is none.
fn posterior(
    model: &LogisticRows,
    setup: &Setup,
    data: &Dataset,
    settings: FitSettings,
    monitor: Monitor,
    obstacle: Option<&InputError>,
) -> Result<TableFit, InputError> {
    let sample = Sample::of_table(data, setup.alpha())?;
    let prior = &model.prior;
    let target = sample.target(&prior.precisions, monitor.cancel);
    let guide = inference::optimise(&target, family_of(setup.estimator()));
    let terms = gaussian_terms(&data.terms, &guide.law, critical_value(settings.level));
    let mut fit = optimised(
        terms,
        &guide,
        Some("natural-gradient descent, by quadrature"),
    );
    if setup.estimator() == Estimator::Tempered {
        let random = &mut Streams::of_table(settings.seed, Purpose::Posterior, 0).posterior;
        let posterior = inference::sample(&target, &guide, settings.draws, random);
        monitor.check()?;
        fit = sampled(fit, &posterior, settings.level);
        let (draws, weights) = (posterior.draws.as_ref(), &posterior.weights);
        leave_one_out::report_from_draws(&mut fit, model, setup.alpha(), draws, weights, monitor);
    }
    fit.warnings.extend(obstacle.map(InputError::to_string));
    let correlated = Gaussian::new(guide.law.mean.clone(), target.hessian_root(&guide.law));
    if setup.estimator() == Estimator::MeanField {
        fit.warnings
            .extend(mean_field_warning(&data.terms, &guide.law, &correlated));
    }
    prior.report(&mut fit, &data.terms, &correlated);
    Ok(fit)
}

/// The terms of `guide`, with the values of the posterior that was sampled around it.
fn sampled(guide: TableFit, posterior: &Weighted, level: f64) -> TableFit {
    let mut terms = guide.terms;
    for (j, term) in terms.iter_mut().enumerate() {
        term.mean = posterior.summary.mean[j];
        term.sd = posterior.summary.covariance[(j, j)].sqrt();
        term.interval =
            inference::interval(posterior.draws.col_as_slice(j), &posterior.weights, level);
        term.se = Some(posterior.mean_error(j));
    }
    let draws = posterior.weights.len();
    let mut diagnostics = vec![
        ("log_evidence", posterior.log_evidence),
        ("log_evidence_se", posterior.log_evidence_error),
        ("draws", draws as f64),
    ];
    let algorithm = match posterior.method {
        Method::IMPORTANCE => {
            diagnostics.push(("effective_draws", posterior.effective_size().round()));
            "importance sampling around the full-rank fit".into()
        }
        Method { name, stages } => {
            format!(
                "{name}, {} particles in {stages} stages",
                grouped(draws as u64)
            )
        }
    };
    let warning = (!posterior.converged).then(|| "the sampler did not converge".into());
    TableFit {
        terms,
        algorithm,
        diagnostics,
        warnings: warning.into_iter().collect(),
        has_failed: !posterior.converged,
        draws: Some(PosteriorDraws {
            columns: crate::language::columns_of(posterior.draws.as_ref()),
            weights: posterior.weights.clone(),
            chains: None,
            effective: posterior.effective_size(),
        }),
        ..TableFit::default()
    }
}
