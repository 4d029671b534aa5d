//! Fits a model to a user's table.

mod design;
mod leave_one_out;
mod linear;
mod linear_posterior;
mod linear_rows;
mod logistic;
mod logistic_rows;
mod prior;
mod psis;
mod sandwich;
mod student;
pub mod temper;
mod terms;

use crate::model::fitting::{FitSettings, RowModel, TableFit};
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

pub fn row_model<'a>(
    model: &'a dyn Model,
    setup: &Setup,
    data: &'a Dataset,
) -> Result<Box<dyn RowModel + 'a>, InputError> {
    model
        .fitting()
        .ok_or_else(no_such_model)?
        .row_model(setup, data)
}

pub fn no_such_model() -> InputError {
    InputError::new("a table needs --model linear or --model logistic")
}
