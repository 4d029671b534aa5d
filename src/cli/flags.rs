//! The flags that describe a scenario, and how it is looked at.

use super::output::note;
use crate::contract::{InputError, ModelRef};
use crate::models::Catalogue;
use crate::numerics::text::parse_count;
use crate::scene::{self, Scene};
use crate::simulation::{Scenario, split_pair};
use crate::table::{self, TableOptions};
use color_eyre::eyre::eyre;
use std::path::{Path, PathBuf};

const MOST_THREADS: u64 = 1024;

/// The flags that every command shares. Values stay text here: the scenario checks them.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Scenario")]
pub struct ModelFlags {
    /// A model that `mib-tui models` lists, or your own FILE.model [default: gaussian; with --data, linear or logistic]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,

    /// The estimator [default: the model's first]
    #[arg(long, value_name = "NAME")]
    pub estimator: Option<String>,

    /// Sets a parameter, such as alpha=0.9 or 'd=sqrt(n)'. May be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,

    /// Fixes every random draw [default: 1]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub seed: Option<String>,

    /// The number of threads, which never changes a result [default: one for each core]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    threads: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct ScenarioFlags {
    /// A scenario file, or a preset's name. Flags override it
    #[arg(value_name = "SCENARIO")]
    pub file: Option<PathBuf>,

    #[command(flatten)]
    pub common: ModelFlags,

    /// Sample sizes from 1 to 1e9: a list such as 10,100,1e3, or a range such as 10..1e6
    #[arg(long, value_name = "SIZES", allow_negative_numbers = true)]
    pub n: Option<String>,

    /// The loss that is plotted, and that --precision is about [default: the model's first]
    #[arg(long, value_name = "NAME")]
    pub loss: Option<String>,

    /// Simulates exactly this many datasets at each point; 0 for exact values only
    #[arg(
        long,
        value_name = "R",
        conflicts_with = "precision",
        allow_negative_numbers = true
    )]
    pub reps: Option<String>,

    /// Simulates until the loss has this relative standard error [default: 0.002 to 0.02, by model]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pub precision: Option<String>,

    /// Adds your own curve, such as 'Theorem 2 = 4*d/(alpha*n)', or a FILE.csv with columns n, value and se. May be repeated
    #[arg(long, value_name = "NAME=FORMULA", allow_hyphen_values = true)]
    pub curve: Vec<String>,

    /// Takes the design from this table, and θ₀ from its fit: a what-if for linear, logistic or a model file
    #[arg(long, value_name = "DATA.csv", help_heading = "Your table")]
    pub data: Option<PathBuf>,

    /// With rows, draws observations from the table's own rows, response included [default: model]
    #[arg(long, value_name = "model|rows", help_heading = "Your table")]
    truth: Option<String>,

    #[command(flatten, next_help_heading = "Your table")]
    table: TableOptions,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "View")]
pub struct ViewFlags {
    /// The view or chart; `mib-tui models` lists them [default: rates]
    #[arg(long, value_name = "NAME")]
    pub view: Option<String>,

    /// Sets a view setting, such as times_n=true, cursor=100 or beta=0.2. May be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    show: Vec<String>,

    /// Asks how many observations bring the loss, and its bound, below this
    #[arg(long, value_name = "LOSS", allow_negative_numbers = true)]
    target: Option<String>,
}

impl ModelFlags {
    /// Sizes the pool of threads. Call it once, before any computation.
    pub fn start_threads(&self) -> color_eyre::Result<()> {
        let Some(text) = &self.threads else {
            return Ok(());
        };
        let count = parse_count(text).filter(|count| (1..=MOST_THREADS).contains(count));
        let count = count.ok_or_else(|| {
            InputError::new(format!(
                "threads must be a whole number from 1 to {MOST_THREADS}, not '{text:.40}'"
            ))
        })?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count as usize);
        pool.build_global()
            .map_err(|error| eyre!("cannot start {count} threads: {error}"))
    }

    pub fn model(&self, models: &Catalogue) -> Result<Option<ModelRef>, InputError> {
        self.model
            .as_ref()
            .map(|name| models.find(name))
            .transpose()
    }

    /// Applies the estimator, the parameters and the seed.
    pub fn apply(&self, scenario: &mut Scenario) -> Result<(), InputError> {
        assign_given(
            scenario,
            [("estimator", &self.estimator), ("seed", &self.seed)],
        )?;
        for pair in &self.set {
            let (name, value) = split_pair("--set", pair)?;
            scenario.set(name, value)?;
        }
        Ok(())
    }
}

fn assign_given<const N: usize>(
    scenario: &mut Scenario,
    flags: [(&str, &Option<String>); N],
) -> Result<(), InputError> {
    flags.into_iter().try_for_each(|(key, text)| {
        text.as_ref()
            .map_or(Ok(()), |text| scenario.assign(key, text))
    })
}

impl ScenarioFlags {
    /// The file's scene, or the default one, with the flags on top. It is not yet validated.
    pub fn scene(&self, models: &Catalogue) -> Result<Scene, InputError> {
        if let (None, None, Some(path)) = (&self.file, &self.common.model, &self.data) {
            let mut scenario = Scenario::for_table(path.clone(), self.table.clone())?;
            self.apply(&mut scenario)?;
            return Ok(scenario.into());
        }
        let mut scene = match &self.file {
            Some(path) => scene::open(path, models)?,
            None => Scenario::of(models.first()).into(),
        };
        let source = scene.scenario.source.clone();
        let model = self
            .common
            .model(models)
            .map_err(|error| match &self.data {
                Some(path) => table::knowing_columns(error, path, &self.table),
                None => error,
            })?
            .filter(|model| *model != scene.scenario.model);
        if let Some(model) = &model {
            let next = scene.scenario.switched(model.clone(), |_| true);
            let kept = next.settings();
            for (key, text) in scene
                .scenario
                .changes()
                .iter()
                .filter(|pair| !kept.contains(pair))
            {
                note(format_args!(
                    "{key} = {text} does not fit {}, and is left out",
                    model.name()
                ));
            }
            next.user_results_lost_from(&scene.scenario)
                .into_iter()
                .for_each(note);
            scene.scenario = next;
        }
        let has_options = self.has_table_options();
        let stored = source.filter(|_| scene.scenario.model.takes_data());
        let path = self
            .data
            .clone()
            .or(stored.as_ref().map(|source| source.path.clone()));
        match path {
            Some(path) if self.data.is_some() || has_options || model.is_some() => {
                let options =
                    self.table_over(stored.map(|source| source.options).unwrap_or_default());
                scene.scenario.load_table(path, options)?;
            }
            None if has_options => {
                return Err(InputError::new(
                    "the flags for reading a table need --data DATA.csv",
                ));
            }
            _ => {}
        }
        self.apply(&mut scene.scenario)?;
        Ok(scene)
    }

    pub fn apply(&self, scenario: &mut Scenario) -> Result<(), InputError> {
        self.common.apply(scenario)?;
        let mut given = Vec::new();
        for text in &self.curve {
            let added = scenario.add_distinct_curve(text, Path::new(""), &mut given);
            added.map_err(|error| error.at("--curve"))?;
        }
        assign_given(
            scenario,
            [
                ("truth", &self.truth),
                ("loss", &self.loss),
                ("n", &self.n),
                ("reps", &self.reps),
                ("precision", &self.precision),
            ],
        )
    }

    /// Whether any flag would change the file's scenario.
    pub fn has_settings(&self) -> bool {
        let mut bare = Self {
            file: self.file.clone(),
            ..Self::default()
        };
        bare.common.threads.clone_from(&self.common.threads);
        *self != bare
    }

    pub fn has_table_options(&self) -> bool {
        self.table != TableOptions::default()
    }

    /// `stored`, with each table flag that was given in place of its key.
    fn table_over(&self, stored: TableOptions) -> TableOptions {
        let [stored, given] = [&stored, &self.table]
            .map(|options| toml::Table::try_from(options).unwrap_or_default());
        stored
            .into_iter()
            .chain(given)
            .collect::<toml::Table>()
            .try_into()
            .unwrap_or_else(|_| self.table.clone())
    }
}

impl ViewFlags {
    pub fn apply(&self, scene: &mut Scene) -> Result<(), InputError> {
        let named = [("chart", &self.view), ("target", &self.target)];
        let named = named
            .into_iter()
            .filter_map(|(key, text)| Some(Ok((key, text.as_deref()?))));
        for pair in named.chain(self.show.iter().map(|pair| split_pair("--show", pair))) {
            let (key, text) = pair?;
            scene.view.assign(key, text, &scene.scenario)?;
        }
        Ok(())
    }
}
