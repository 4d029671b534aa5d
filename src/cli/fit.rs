//! `mib-tui fit`: each term of a regression on the user's table.

use super::flags::ModelFlags;
use super::output::{OutputFlags, note};
use crate::fit::fit;
use crate::model::fitting::FitSettings;
use crate::model::{InputError, Parameter};
use crate::models::Catalogue;
use crate::numerics::text::{grouped, shortest};
use crate::report::{FitReport, Format};
use crate::study::Scenario;
use crate::table::{self, Loaded, TableOptions};
use std::path::PathBuf;
use std::sync::Arc;

const LEVEL: Parameter = Parameter::real("--level", 0.95, 0.01, 0.999);
const DRAWS: Parameter = Parameter::count("--draws", 20_000, 100, 10_000_000);

#[derive(Debug, clap::Args)]
#[command(mut_arg("model", |model| model.help("linear or logistic")))]
pub struct Args {
    /// A delimited text file with a header row, - for standard input, or builtin:anes96
    #[arg(value_name = "DATA.csv")]
    data: PathBuf,

    #[command(flatten)]
    common: ModelFlags,

    /// The probability of each interval [default: 0.95]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    level: Option<String>,

    /// The number of draws from a tempered logistic posterior; --reps is the same [default: 20000]
    #[arg(
        long,
        alias = "reps",
        value_name = "COUNT",
        allow_negative_numbers = true
    )]
    draws: Option<String>,

    #[command(flatten, next_help_heading = "Your table")]
    table: TableOptions,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<()> {
    args.common.start_threads()?;
    let model = args
        .common
        .model(models)?
        .filter(|model| model.fitting().is_some());
    let mut scenario = Scenario::of(model.ok_or_else(crate::fit::no_such_model)?);
    scenario.set("alpha", "1")?;
    args.common.apply(&mut scenario)?;
    let (level, draws) = (
        value(&LEVEL, &args.level)?,
        value(&DRAWS, &args.draws)? as usize,
    );
    let output = args.output.open()?;

    let Loaded { dataset, remarks } = table::load(&args.data, &args.table)?;
    remarks.notes.iter().for_each(note);
    let data = Arc::new(dataset);
    scenario.setup.data = Some(Arc::clone(&data));
    super::note_surprises([&scenario], &args.common.set);
    let (model, setup) = (&*scenario.model, &scenario.setup);
    let warn = |warning: &String| note(format_args!("warning: {warning}"));
    let mut fit = fit(
        model,
        setup,
        &data,
        FitSettings {
            level,
            draws,
            seed: scenario.seed,
        },
    )
    .inspect_err(|_| remarks.warnings.iter().for_each(warn))?;
    fit.warnings.splice(..0, remarks.warnings);

    let mut title = format!(
        "{} regression of '{}' on {} rows; {}",
        model.name(),
        data.response_name,
        grouped(data.response.len() as u64),
        setup.estimator().name()
    );
    if setup.estimator().is_posterior() {
        title += &format!(", alpha = {}", shortest(setup.alpha()));
    }
    output.write(|out| {
        FitReport {
            fit: &fit,
            title: &title,
            level,
        }
        .write(out, output.format)
    })?;
    if output.format != Format::Table {
        fit.notes.iter().for_each(note);
    }
    fit.warnings.iter().for_each(warn);
    Ok(())
}

fn value(flag: &Parameter, text: &Option<String>) -> Result<f64, InputError> {
    Ok(text
        .as_deref()
        .map_or(Ok(None), |text| flag.parse(text))?
        .unwrap_or(flag.default))
}
