//! `mib-tui temper`: which α to fit the user's table with.

use super::interrupt::Interrupt;
use super::output::note;
use super::progress::Progress;
use super::table_fit::{Args, warn};
use crate::contract::Estimator;
use crate::fit::row_model;
use crate::fit::temper::{Tempering, for_intervals};
use crate::models::Catalogue;
use crate::numerics::text::rounded;
use crate::report::{Format, TemperReport};
use std::process::ExitCode;
use std::sync::Mutex;

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    let output = args.output.open()?;
    let request = args.request(models)?;
    warn(&request.warnings);
    let scenario = &request.scenario;
    if scenario.setup.estimator() != Estimator::Tempered {
        note("alpha is chosen for the tempered posterior, whatever the estimator");
    }
    let model = row_model(
        &*scenario.model,
        &scenario.setup,
        &request.data,
        &Default::default(),
    )?;
    let [notes, warnings] = model.remarks();
    notes.iter().for_each(note);
    warn(&warnings);
    let tempering = Tempering::new(&*model)?;

    let interrupt = Interrupt::listen()?;
    let first = rounded(tempering.sandwich_alpha, 3);
    note(format_args!(
        "sandwich gives alpha = {first}; the other methods refit the table"
    ));
    let progress = Mutex::new(Progress::new(1));
    let advance = |share: f64| {
        progress
            .try_lock()
            .iter_mut()
            .for_each(|progress| progress.update(share))
    };
    let choices = tempering.choices(scenario.seed, &interrupt.cancel, &advance);
    drop(progress);
    let stopped = interrupt.finish();

    let (method, alpha) = for_intervals(&choices).expect("sandwich always has an answer");
    let alpha = rounded(alpha, 3);
    let advice = match alpha.as_str() {
        "1" => format!(
            "For intervals, the ordinary posterior will do, by {}:",
            method.name()
        ),
        _ => format!("For intervals, use alpha = {alpha}, by {}:", method.name()),
    };
    let report = TemperReport {
        choices: &choices,
        title: &request.title(),
        advice: &advice,
        command: &args.fit_command(&alpha).to_string(),
    };
    // A file is written whole or not at all.
    if stopped.is_none() || args.output.file(&output).is_none() {
        output.write(|out| report.write(out, output.format))?;
        if output.format != Format::Table {
            note(format_args!("{advice} {}", report.command));
        }
    }
    if stopped.is_some() {
        note(format_args!(
            "interrupted after {} of the four methods",
            choices.len()
        ));
    }
    Ok(stopped.unwrap_or(ExitCode::SUCCESS))
}
