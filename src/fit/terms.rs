//! What every fit shares: Gaussian terms, and the report of an optimiser.

use crate::contract::InputError;
use crate::contract::fitting::{FitSettings, FittedTerm, TableFit};
use crate::inference::{Gaussian, Optimum, normals};
use crate::language::{Columns, columns_of};
use crate::numerics::random::{Purpose, Streams};
use crate::numerics::special::two_sided_normal_quantile;
use crate::numerics::text::rounded;
use crate::numerics::triangular::listed;

/// Draws × terms is kept below this, which bounds a sampler's memory.
const MOST_DRAWN_VALUES: usize = 50_000_000;
/// Mean-field is called too narrow below this share of the posterior's standard deviation.
const NARROW_SHARE: f64 = 0.5;

pub fn check_draws(draws: usize, terms: usize) -> Result<(), InputError> {
    let most = MOST_DRAWN_VALUES / terms;
    if draws > most {
        return Err(InputError::new(format!(
            "--draws is at most {most} for {terms} terms"
        )));
    }
    Ok(())
}

/// The fit that is the MLE, or that the named `variational` algorithm found.
pub fn optimised(terms: Vec<FittedTerm>, optimum: &Optimum, variational: Option<&str>) -> TableFit {
    let score = match variational {
        Some(_) => ("elbo", -optimum.objective),
        None => ("log_likelihood", -optimum.loss),
    };
    let warning = (!optimum.converged).then(|| "the optimiser did not converge".into());
    TableFit {
        terms,
        algorithm: variational.unwrap_or("Newton's method").into(),
        diagnostics: vec![score, ("steps", optimum.steps as f64)],
        warnings: warning.into_iter().collect(),
        has_failed: !optimum.converged,
        ..TableFit::default()
    }
}

/// The terms of a Gaussian law, whose intervals reach this many standard deviations.
pub fn gaussian_terms(names: &[String], law: &Gaussian, reach: f64) -> Vec<FittedTerm> {
    let term = |(j, name): (usize, &String)| {
        let (mean, sd) = (law.mean[j], law.sd(j));
        FittedTerm {
            name: name.clone(),
            mean,
            sd,
            interval: (mean - reach * sd, mean + reach * sd),
            ..FittedTerm::default()
        }
    };
    names.iter().enumerate().map(term).collect()
}

/// Independent draws from `law`, a column for each coordinate, if the `settings` ask for any.
pub fn gaussian_draws(law: &Gaussian, settings: FitSettings) -> Option<Columns> {
    settings.wants_draws.then(|| {
        let random = &mut Streams::of_table(settings.seed, Purpose::SavedDraws, 0).posterior;
        let standard = normals(settings.draws, law.mean.nrows(), random);
        columns_of(law.transform(standard.as_ref()).as_ref())
    })
}

/// In a regression every term but the last, which is the intercept, is named after its column.
pub fn name_columns(fit: &mut TableFit) {
    for term in fit.terms.iter_mut().rev().skip(1) {
        term.column = Some(term.name.clone());
    }
}

pub fn critical_value(level: f64) -> f64 {
    two_sided_normal_quantile(1.0 - level)
}

/// A warning on the terms for which `mean_field` is far narrower than `posterior`.
pub fn mean_field_warning(
    names: &[String],
    mean_field: &Gaussian,
    posterior: &Gaussian,
) -> Option<String> {
    let share = |j: usize| mean_field.sd(j) / posterior.sd(j);
    let narrow = Vec::from_iter((0..names.len()).filter(|&j| share(j) < NARROW_SHARE));
    let least = narrow.iter().map(|&j| share(j)).reduce(f64::min)?;
    Some(format!(
        "mean-field's intervals for {} are up to {} times narrower than the posterior's, because \
         it ignores correlations: --standardize removes those with the intercept, and \
         --estimator tempered keeps them all",
        listed(names, narrow),
        rounded(least.recip(), 2)
    ))
}
