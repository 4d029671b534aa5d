//! `mib-tui temper`: which α to fit the user's table with.

use super::interrupt::Interrupt;
use super::output::note;
use super::progress::Progress;
use super::table_fit::{self, warn};
use crate::contract::{Estimator, choose};
use crate::fit::row_model;
use crate::fit::temper::{Method, Tempering, for_intervals};
use crate::models::Catalogue;
use crate::numerics::text::rounded;
use crate::report::{Format, TemperReport};
use std::process::ExitCode;

/// Below this many rows, or this many for each term, resampling overstates coverage.
const FEW_ROWS: usize = 100;
const FEW_ROWS_PER_TERM: usize = 20;

#[derive(Debug, clap::Args)]
#[group(id = "temper")]
pub struct Args {
    /// Runs only these of sandwich, coverage, safebayes and loo
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    methods: Vec<String>,

    #[command(flatten)]
    shared: table_fit::Args,
}

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    let named = args
        .methods
        .iter()
        .map(|name| choose("method", name, &Method::ALL, Method::name));
    let named = named.collect::<Result<Vec<_>, _>>()?;
    let is_wanted = |method: &Method| named.is_empty() || named.contains(method);
    let methods = Vec::from_iter(Method::ALL.into_iter().filter(is_wanted));
    let args = &args.shared;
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
    if is_wanted(&Method::Sandwich) {
        let first = rounded(tempering.sandwich_alpha, 3);
        note(format_args!(
            "sandwich gives alpha = {first}; the other methods refit the table"
        ));
    }
    let progress = Progress::new(1);
    let advance = |share: f64| progress.update(share);
    let choices = tempering.choices(&methods, scenario.seed, &interrupt.cancel, &advance);
    drop(progress);
    let stopped = interrupt.finish();

    let advice = for_intervals(&choices).map(|(method, alpha)| {
        let (alpha, method) = (rounded(alpha, 3), method.name());
        let sentence = match alpha.as_str() {
            "1" => format!("For intervals, the ordinary posterior will do, by {method}:"),
            _ => format!("For intervals, use alpha = {alpha}, by {method}:"),
        };
        [sentence, args.fit_command(&alpha).to_string()]
    });
    let report = TemperReport {
        choices: &choices,
        title: &request.title(),
        advice: advice.as_ref(),
    };
    // A file is written whole or not at all.
    if stopped.is_none() || args.output.file(&output).is_none() {
        output.write(|out| report.write(out, output.format))?;
        if let Some(advice) = advice.as_ref().filter(|_| output.format != Format::Table) {
            note(advice.join(" "));
        }
    }
    let rows = model.rows();
    if advice.is_some() && rows < FEW_ROWS.max(FEW_ROWS_PER_TERM * model.terms().len()) {
        warn(&[format!(
            "with only {rows} rows, resampled tables vary less than new ones would, so the intervals \
             at this alpha are likely to cover less than 95%"
        )]);
    }
    if stopped.is_some() {
        note(format_args!(
            "interrupted after {} of the {} methods",
            choices.len(),
            ["one", "two", "three", "four"][methods.len() - 1]
        ));
    }
    Ok(stopped.unwrap_or(ExitCode::SUCCESS))
}
