//! Each estimator of a model file, on a table.

use super::rows::{FileRows, values_of};
use super::search::{all_modes, moved, obstacle, report_search};
use crate::contract::fitting::{
    FitSettings, FittedTerm, Fitting, Monitor, PosteriorDraws, RowModel, TableFit, Variables,
};
use crate::contract::{Dataset, Estimator, InputError, Setup};
use crate::fit::sampled::{self, drawn_term};
use crate::fit::terms::{
    check_draws, critical_value, gaussian_draws, gaussian_terms, mean_field_warning, optimised,
};
use crate::fit::{leave_one_out, sandwich};
use crate::inference::{
    Budget, Gaussian, LogDensity, Modes, Optimum, paired_error, sample, variational_from,
};
use crate::language::{Choices, columns_of};
use crate::models::family_of;
use crate::models::model_file::FileModel;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::{Purpose, Streams};
use rand::RngExt;

/// Optima whose objectives are this close are tied.
const TIED: f64 = 1e-3;

impl Fitting for FileModel {
    fn variables(&self) -> Option<Variables> {
        let inputs = self
            .program()
            .inputs()
            .map(|(name, is_vector)| (name.into(), is_vector));
        let scalars = self.program().inputs().filter(|input| !input.1).count();
        let declared = self.program().instance(Choices::default()).ok()?;
        Some(Variables {
            declared_length: declared.inputs.len() - scalars,
            response: self.program().response()?.into(),
            inputs: inputs.collect(),
        })
    }

    fn has_flat_prior(&self, setup: &Setup) -> bool {
        self.instance(setup)
            .is_ok_and(|instance| (0..instance.terms.len()).any(|j| instance.prior.is_flat(j)))
    }

    fn fit(
        &self,
        setup: &Setup,
        data: &Dataset,
        settings: FitSettings,
        monitor: Monitor,
    ) -> Result<TableFit, InputError> {
        let model = FileRows::new(self.instance(setup)?, data, monitor.cancel)?;
        check_draws(settings.draws, model.terms().len())?;
        let (mut fit, start) = match setup.estimator() {
            Estimator::Mle => maximum_likelihood(&model, settings, monitor)?,
            _ => with_prior(&model, setup, settings, monitor)?,
        };
        if let Some(mle) = start.and_then(|start| model.mle_near(&start)) {
            sandwich::report(&mut fit, &model, &mle, setup);
        }
        for (term, input) in fit.terms.iter_mut().zip(model.multiplied_inputs()) {
            term.column = input.map(|input| data.terms[input].clone());
        }
        let [notes, warnings] = model.remarks();
        fit.notes.extend(notes);
        fit.warnings.extend(warnings);
        Ok(fit)
    }

    fn row_model<'a>(
        &'a self,
        setup: &Setup,
        data: &'a Dataset,
        cancel: &Cancel,
    ) -> Result<Box<dyn RowModel + 'a>, InputError> {
        Ok(Box::new(FileRows::new(
            self.instance(setup)?,
            data,
            cancel,
        )?))
    }
}

/// A fit, and the Gaussian at its mode if it has one.
type Located = (TableFit, Option<Gaussian>);

/// The intervals are Wald's on the unconstrained scale, so they stay inside each term's range.
fn maximum_likelihood(
    model: &FileRows,
    settings: FitSettings,
    monitor: Monitor,
) -> Result<Located, InputError> {
    (monitor.progress)("looking for maxima", 0.0);
    let modes = model.maxima(settings.seed)?;
    let (best, warning) = best_of(modes.found.clone(), settings.seed);
    let prior = &model.instance.prior;
    let reach = critical_value(settings.level);
    let [lower, upper] =
        [-reach, reach].map(|reach| prior.naturals(&columns_of(moved(&best.law, reach).as_ref())));
    let (estimate, slopes) = (
        prior.natural(&values_of(best.law.mean.as_ref())),
        model.natural_slopes(&best.law),
    );
    let term = |(j, name): (usize, &String)| FittedTerm {
        name: name.clone(),
        mean: estimate[j],
        sd: slopes.col(j).norm_l2(),
        interval: (lower[j][j].min(upper[j][j]), lower[j][j].max(upper[j][j])),
        ..FittedTerm::default()
    };
    let mut fit = optimised(
        model.terms().iter().enumerate().map(term).collect(),
        &best,
        None,
    );
    fit.warnings.extend(warning);
    let target = model
        .instance
        .likelihood(&model.observations, monitor.cancel);
    report_search(&mut fit, &model.instance, &target, &modes);
    if model.instance.support_moves {
        let random = &mut Streams::of_table(settings.seed, Purpose::Posterior, 0).posterior;
        let spread = sample(
            &target,
            &modes.found,
            Budget::of_fit(settings.draws, &|_| {}),
            random,
        );
        for (term, values) in fit.terms.iter_mut().zip(prior.naturals(&spread.columns())) {
            let drawn = drawn_term(&term.name, &values, &spread.weights(), settings.level);
            (term.sd, term.interval) = (drawn.sd, drawn.interval);
        }
        fit.warnings.push("the maximum may lie at an edge, so sd and the intervals are those of the normalised likelihood, from draws".into());
    } else if !model.instance.is_smooth {
        fit.warnings.push(
            "the model has kinks, so sd and the intervals are rough: prefer --estimator tempered"
                .into(),
        );
    }
    Ok((fit, Some(best.law)))
}

fn with_prior(
    model: &FileRows,
    setup: &Setup,
    settings: FitSettings,
    monitor: Monitor,
) -> Result<Located, InputError> {
    let instance = &model.instance;
    (monitor.progress)("looking for modes", 0.0);
    let target = instance.posterior(&model.observations, setup.alpha(), monitor.cancel);
    let modes = all_modes(instance, &target, &model.columns, settings.seed);
    monitor.check()?;
    let end = modes
        .beyond(TIED)
        .or(modes.found.first())
        .ok_or_else(|| model.impossibility())?;
    let flat = Vec::from_iter((0..model.terms().len()).filter(|&j| instance.prior.is_flat(j)));
    if let Some(cause) = obstacle(instance, &model.columns, &target, end, &flat) {
        return Err(InputError::new(format!(
            "with a flat prior there is no posterior, since {cause}: use a proper one, such as normal(0, 10)"
        )));
    }
    let mode = modes.found.first().map(|mode| mode.law.clone());
    if let Some(mode) = &mode {
        model.check_at(mode.mean.as_ref())?;
    }
    if setup.estimator().is_variational() {
        let mut fit = variational(model, &target, &modes, setup.estimator(), settings);
        report_search(&mut fit, instance, &target, &modes);
        return Ok((fit, mode));
    }
    let random = &mut Streams::of_table(settings.seed, Purpose::Posterior, 0).posterior;
    let progress = |task| (monitor.progress)(task, 0.0);
    let posterior = sample(
        &target,
        &modes.ends(),
        Budget::of_fit(settings.draws, &progress),
        random,
    );
    monitor.check()?;
    let naturals = instance.prior.naturals(&posterior.columns());
    let mut fit = sampled::report(model, &posterior, Some(naturals), settings.level);
    // Without a row, a moving support reaches where the whole posterior has no draws.
    if !instance.support_moves {
        leave_one_out::report_from_draws(&mut fit, model, &posterior, setup.alpha(), monitor);
    }
    report_search(&mut fit, instance, &target, &modes);
    Ok((fit, mode))
}

/// The law is Gaussian on the unconstrained scale. A term with a bound is summarised by draws.
fn variational(
    model: &FileRows,
    target: &dyn LogDensity,
    modes: &Modes,
    estimator: Estimator,
    settings: FitSettings,
) -> TableFit {
    let mut starts = Vec::from_iter(modes.found.iter().map(|mode| mode.law.clone()));
    if starts.is_empty() {
        starts.push(target.start());
    }
    let optima = starts
        .iter()
        .map(|start| variational_from(target, family_of(estimator), start));
    let (best, warning) = best_of(optima.collect(), settings.seed);
    let mut terms = gaussian_terms(model.terms(), &best.law, critical_value(settings.level));
    let count = settings.draws.next_multiple_of(2);
    let draws = columns_of(
        best.law
            .draws(
                count,
                &mut Streams::of_table(settings.seed, Purpose::Posterior, 0).posterior,
            )
            .as_ref(),
    );
    let (naturals, weights) = (
        model.instance.prior.naturals(&draws),
        vec![1.0 / count as f64; count],
    );
    for (j, term) in terms.iter_mut().enumerate().filter(|_| naturals != draws) {
        if naturals[j] != draws[j] {
            *term = drawn_term(&term.name, &naturals[j], &weights, settings.level);
        }
        let error = paired_error(count, |s| weights[s] * (naturals[j][s] - term.mean));
        term.se = Some(if naturals[j] == draws[j] { 0.0 } else { error });
    }
    let mut fit = optimised(terms, &best, Some("quasi-Newton descent, by cubature"));
    fit.warnings.extend(warning);
    fit.draws = gaussian_draws(&best.law, settings)
        .map(|draws| PosteriorDraws::independent(model.instance.prior.naturals(&draws)));
    if let Some(mode) = modes
        .found
        .first()
        .filter(|_| estimator == Estimator::MeanField)
    {
        fit.warnings
            .extend(mean_field_warning(model.terms(), &best.law, &mode.law));
    }
    fit
}

/// The optimum of least objective, chosen at random among ties, with a warning if there are any.
fn best_of(mut optima: Vec<Optimum>, seed: u64) -> (Optimum, Option<String>) {
    optima.sort_by(|a, b| a.objective.total_cmp(&b.objective));
    let tied = optima
        .partition_point(|optimum| optimum.objective < optima[0].objective + TIED)
        .max(1);
    let chosen = Streams::of_table(seed, Purpose::Ties, 0)
        .posterior
        .random_range(0..tied);
    let is_elsewhere = |other: &Optimum| optima[chosen].law.squared_distance(&other.law.mean) > 1.0;
    let warning = optima[..tied].iter().any(is_elsewhere).then(|| {
        "several optima fit equally well, so the parameters are not identified: this one was chosen at random".into()
    });
    (optima.swap_remove(chosen), warning)
}
