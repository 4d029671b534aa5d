//! The terms of a Gaussian fit.

use crate::inference::Gaussian;
use crate::model::fitting::FittedTerm;
use crate::numerics::special::two_sided_normal_quantile;
use crate::numerics::text::rounded;
use crate::numerics::triangle::listed;

/// Mean-field is called too narrow below this share of the posterior's standard deviation.
const NARROW_SHARE: f64 = 0.5;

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

pub fn normal_reach(level: f64) -> f64 {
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
