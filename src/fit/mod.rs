//! Fits a model to a user's table.

mod design;
mod leave_one_out;
mod linear;
mod linear_posterior;
mod linear_rows;
mod logistic;
mod logistic_rows;
mod model_file;
mod prior;
mod sampled;
mod sandwich;
mod student;
pub mod temper;
mod terms;

use crate::contract::fitting::{FitSettings, Monitor, RowModel, TableFit};
use crate::contract::{Dataset, Estimator, InputError, Model, Setup};
use crate::numerics::cancel::Cancel;

pub fn fit(
    model: &dyn Model,
    setup: &Setup,
    data: &Dataset,
    settings: FitSettings,
    monitor: Monitor,
) -> Result<TableFit, InputError> {
    let fitting = model.fitting().ok_or_else(no_such_model)?;
    let fit = |setup: &Setup| -> Result<TableFit, InputError> {
        let fit = fitting.fit(setup, data, settings, monitor);
        let mut fit = monitor.check().and(fit)?;
        if model.file().is_none() {
            terms::name_columns(&mut fit);
        }
        Ok(fit)
    };
    if setup.estimator() != Estimator::PosteriorMean {
        return fit(setup);
    }
    let mut tempered = setup.clone();
    tempered.estimator = Estimator::Tempered;
    let mut fit = fit(&tempered)?;
    // That score is the whole posterior's, and not the point's.
    fit.leave_one_out = None;
    fit.notes
        .push("the estimate is the mean; sd and the interval are the tempered posterior's".into());
    Ok(fit)
}

pub fn row_model<'a>(
    model: &'a dyn Model,
    setup: &Setup,
    data: &'a Dataset,
    cancel: &Cancel,
) -> Result<Box<dyn RowModel + 'a>, InputError> {
    model
        .fitting()
        .ok_or_else(no_such_model)?
        .row_model(setup, data, cancel)
}

pub fn no_such_model() -> InputError {
    InputError::new("a table needs --model linear or --model logistic, or a model file")
}
