//! Fits a model to a user's table.

mod linear;
mod linear_posterior;
mod logistic;
mod prior;
mod student;
mod terms;

use crate::model::fitting::{FitSettings, TableFit};
use crate::model::{Dataset, InputError, Model, Setup};

/// Draws × terms is kept below this, which bounds the sampler's memory.
const MOST_DRAWN_VALUES: usize = 50_000_000;

pub fn fit(
    model: &dyn Model,
    setup: &Setup,
    data: &Dataset,
    settings: FitSettings,
) -> Result<TableFit, InputError> {
    let most_draws = MOST_DRAWN_VALUES / data.terms.len();
    if settings.draws > most_draws {
        let terms = data.terms.len();
        return Err(InputError::new(format!(
            "--draws is at most {most_draws} for {terms} terms"
        )));
    }
    model
        .fitting()
        .ok_or_else(no_such_model)?
        .fit(setup, data, settings)
}

pub fn no_such_model() -> InputError {
    InputError::new("fit needs --model linear or --model logistic")
}
