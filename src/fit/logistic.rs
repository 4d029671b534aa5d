//! The MLE and the posteriors of a table with a two-valued response.

use super::logistic_rows::LogisticRows;
use super::terms::{
    check_draws, critical_value, gaussian_draws, gaussian_terms, mean_field_warning, optimised,
};
use super::{leave_one_out, sampled, sandwich};
use crate::contract::fitting::{FitSettings, Fitting, Monitor, PosteriorDraws, RowModel, TableFit};
use crate::contract::{Dataset, Estimator, InputError, Setup};
use crate::inference::{self, Gaussian};
use crate::models::family_of;
use crate::models::regression::logistic::{LogisticModel, Sample, classes};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::{Purpose, Streams};
use crate::numerics::text::shortest;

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
        _cancel: &Cancel,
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
        (monitor.progress)("sampling around the mode", 0.0);
        let random = &mut Streams::of_table(settings.seed, Purpose::Posterior, 0).posterior;
        let posterior = inference::sample_log_concave(&target, &guide, settings.draws, random);
        monitor.check()?;
        let posterior = posterior.into();
        fit = sampled::report(model, &posterior, None, settings.level);
        leave_one_out::report_from_draws(&mut fit, model, &posterior, setup.alpha(), monitor);
    } else {
        fit.draws = gaussian_draws(&guide.law, settings).map(PosteriorDraws::independent);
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
