//! What `fit` and `temper` share: their arguments, and the model and table that those name.

use super::flags::ModelFlags;
use super::output::{OutputFlags, note};
use crate::contract::fitting::FitSettings;
use crate::contract::{Dataset, InputError, Parameter};
use crate::models::Catalogue;
use crate::numerics::text::grouped;
use crate::scene::CommandLine;
use crate::simulation::Scenario;
use crate::table::{self, Loaded, TableOptions};
use std::path::PathBuf;
use std::sync::Arc;

const LEVEL: Parameter = Parameter::real("--level", 0.95, 0.01, 0.999);
const DRAWS: Parameter = Parameter::count("--draws", 20_000, 100, 10_000_000);

#[derive(Debug, clap::Args)]
#[command(mut_arg("model", |model| model.help("linear, logistic, or a model file")))]
pub struct Args {
    /// A delimited text file with a header row, - for standard input, or builtin:anes96
    #[arg(value_name = "DATA.csv")]
    data: PathBuf,

    #[command(flatten)]
    common: ModelFlags,

    /// The probability of each of the fit's intervals [default: 0.95]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    level: Option<String>,

    /// The fit's number of draws, where it samples its posterior; --reps is the same [default: 20000]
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
    pub output: OutputFlags,
}

/// A model, and the table to fit it to.
pub struct Request {
    pub scenario: Scenario,
    pub settings: FitSettings,
    pub data: Arc<Dataset>,
    /// About the reading of the table. Its notes have been shown.
    pub warnings: Vec<String>,
}

impl Args {
    pub fn request(&self, models: &Catalogue) -> color_eyre::Result<Request> {
        self.common.start_threads()?;
        let model = self
            .common
            .model(models)
            .map_err(|error| table::knowing_columns(error, &self.data, &self.table))?
            .filter(|model| model.fitting().is_some());
        let mut scenario = Scenario::of(model.ok_or_else(crate::fit::no_such_model)?);
        scenario.set("alpha", "1")?;
        self.common.apply(&mut scenario)?;
        let settings = FitSettings {
            level: value(&LEVEL, &self.level)?,
            draws: value(&DRAWS, &self.draws)? as usize,
            seed: scenario.seed,
            wants_draws: false,
        };
        let Loaded { dataset, remarks } =
            table::load_for(&*scenario.model, &self.data, &self.table)?;
        remarks.notes.iter().for_each(note);
        let data = Arc::new(dataset);
        scenario.setup.data = Some(Arc::clone(&data));
        let scenario = scenario.for_own_rows()?;
        super::note_surprises([&scenario], &self.common.set);
        Ok(Request {
            scenario,
            settings,
            data,
            warnings: remarks.warnings,
        })
    }

    /// The `fit` command with these arguments, for the tempered posterior at `alpha`.
    pub fn fit_command(&self, alpha: &str) -> CommandLine {
        let mut line = CommandLine::default();
        let is_like_flag =
            self.data.to_string_lossy().starts_with('-') && table::is_file(&self.data);
        line.add(["fit"]);
        line.add([PathBuf::from(if is_like_flag { "." } else { "" }).join(&self.data)]);
        line.add(
            self.common
                .model
                .iter()
                .flat_map(|model| ["--model", model]),
        );
        line.add(self.table.to_flags());
        for (flag, value) in [
            ("--level", &self.level),
            ("--draws", &self.draws),
            ("--seed", &self.common.seed),
        ] {
            line.add(value.iter().flat_map(|value| [flag, value]));
        }
        let is_alpha = |pair: &str| {
            pair.split('=')
                .next()
                .is_some_and(|name| name.trim().eq_ignore_ascii_case("alpha"))
        };
        let others = self.common.set.iter().filter(|pair| !is_alpha(pair));
        line.add(others.flat_map(|pair| ["--set", pair]));
        line.add(["--set", &format!("alpha={alpha}")]);
        line
    }
}

impl Request {
    /// The model and the data, in a line.
    pub fn title(&self) -> String {
        let model = &self.scenario.model;
        format!(
            "{} {} '{}' on {} rows",
            model.name(),
            if model.file().is_some() {
                "for"
            } else {
                "regression of"
            },
            self.data.response_name,
            grouped(self.data.lines.len() as u64)
        )
    }
}

pub fn warn(warnings: &[String]) {
    warnings
        .iter()
        .for_each(|warning| note(format_args!("warning: {warning}")));
}

fn value(flag: &Parameter, text: &Option<String>) -> Result<f64, InputError> {
    Ok(text
        .as_deref()
        .map_or(Ok(None), |text| flag.parse(text))?
        .unwrap_or(flag.default))
}
