//! Fits a user's table once, under any estimator of `linear` or `logistic`.

mod linear;
mod logistic;
mod prior;
mod student;

use crate::inference::Gaussian;
use crate::model::{Dataset, InputError, Model, Setup};
use crate::models::regression::linear::LinearModel;
use crate::models::regression::logistic::LogisticModel;
use crate::numerics::special::two_sided_normal_quantile;

/// Draws × terms is kept below this, which bounds the sampler's memory.
const MOST_DRAWN_VALUES: usize = 50_000_000;

/// What a fit needs besides the table and the model's setup.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The probability of each interval.
    pub level: f64,
    /// For a posterior that has to be sampled.
    pub draws: usize,
    pub seed: u64,
}

#[derive(Debug, Default)]
pub struct Fit {
    pub terms: Vec<Term>,
    /// How the numbers were obtained.
    pub algorithm: String,
    pub diagnostics: Vec<(&'static str, f64)>,
    pub notes: Vec<String>,
    /// Reasons to distrust the numbers.
    pub warnings: Vec<String>,
}

/// One coefficient. For `mle`, `mean` is the estimate and `sd` its standard error.
#[derive(Debug)]
pub struct Term {
    pub name: String,
    pub mean: f64,
    pub sd: f64,
    pub interval: (f64, f64),
    /// The Monte Carlo standard error of a simulated mean.
    pub se: Option<f64>,
    pub prior_sd: Option<f64>,
}

pub fn fit(
    model: &dyn Model,
    setup: &Setup,
    data: &Dataset,
    settings: Settings,
) -> Result<Fit, InputError> {
    let most_draws = MOST_DRAWN_VALUES / data.terms.len();
    if settings.draws > most_draws {
        let terms = data.terms.len();
        return Err(InputError::new(format!(
            "--draws is at most {most_draws} for {terms} terms"
        )));
    }
    match model.name() {
        name if name == LinearModel.name() => linear::fit(setup, data, settings.level),
        name if name == LogisticModel.name() => logistic::fit(setup, data, settings),
        _ => Err(no_such_model()),
    }
}

pub fn no_such_model() -> InputError {
    InputError::new("fit needs --model linear or --model logistic")
}

/// The terms of a Gaussian law, whose intervals reach this many standard deviations.
fn gaussian_terms(data: &Dataset, law: &Gaussian, reach: f64) -> Vec<Term> {
    let term = |(j, name): (usize, &String)| {
        let (mean, sd) = (law.mean[j], law.sd(j));
        let interval = (mean - reach * sd, mean + reach * sd);
        Term {
            name: name.clone(),
            mean,
            sd,
            interval,
            se: None,
            prior_sd: None,
        }
    };
    data.terms.iter().enumerate().map(term).collect()
}

fn normal_reach(level: f64) -> f64 {
    two_sided_normal_quantile(1.0 - level)
}
