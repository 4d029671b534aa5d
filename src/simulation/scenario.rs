//! A model, an estimator, their settings and a seed: all that fixes a result.

use super::{Effort, Sizes};
use crate::contract::{
    Estimator, InputError, Model, ModelRef, Parameter, Quantity, Setup, choose, printable,
};
use crate::language::UserFormula;
use crate::models::regression::linear::LinearModel;
use crate::models::regression::logistic::{LogisticModel, classes};

use crate::numerics::text::{parse_count, rounded, shortest};
use crate::table::{self, Loaded, TableOptions};
use crate::theory::{Analysis, UserClaim, UserCurve};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A model with an estimator, parameter values, a simulation effort and a seed.
///
/// A scenario fixes its results bit for bit on one build and kind of CPU, whatever the threads.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) model: ModelRef,
    pub(crate) setup: Setup,
    pub(crate) sizes: Sizes,
    pub(crate) effort: Effort,
    pub(crate) seed: u64,
    /// The loss that is plotted, and that the precision is about.
    pub(crate) loss: Quantity,
    pub(crate) source: Option<DataSource>,
    /// The parameters that follow a formula. Their numbers in `setup` mean nothing.
    pub(crate) moving: BTreeMap<&'static str, UserFormula>,
    pub(crate) curves: Vec<UserCurve>,
    pub(crate) claims: Vec<UserClaim>,
}

/// Where a scenario's table came from.
#[derive(Clone, Debug, PartialEq)]
pub struct DataSource {
    pub path: PathBuf,
    pub options: TableOptions,
    /// What reading it skipped, dropped or recoded.
    pub notes: Vec<String>,
}

/// The setting of that name, among those that have a flag of their own.
pub(super) fn setting_named(name: &str) -> Option<&'static str> {
    let keys = [
        "model",
        "estimator",
        "loss",
        "truth",
        "n",
        "reps",
        "precision",
        "seed",
    ];
    keys.into_iter()
        .find(|key| key.eq_ignore_ascii_case(name.trim()))
}

impl Scenario {
    /// The model's defaults, with seed 1.
    pub fn new(model: &'static dyn Model) -> Self {
        Self::of(ModelRef::Static(model))
    }

    pub(crate) fn of(model: ModelRef) -> Self {
        let estimator = model.estimators()[0];
        let (low, high) = model.starting_sizes();
        Self {
            setup: Setup::new(model.parameters(), estimator),
            sizes: Sizes::Range(low, high),
            effort: Effort::Precision(model.starting_precision()),
            seed: 1,
            loss: model.losses(estimator)[0],
            source: None,
            moving: BTreeMap::new(),
            curves: Vec::new(),
            claims: Vec::new(),
            model,
        }
    }

    /// Chooses an estimator. It fails if the model lacks it.
    pub fn set_estimator(&mut self, estimator: Estimator) -> Result<(), InputError> {
        self.set_estimator_named(estimator.name())
    }

    /// Sets a parameter from text, as `--set` does: a number, or a formula such as `sqrt(n)`. It
    /// fails if a number is outside its range.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), InputError> {
        if let Some(key) = setting_named(name).filter(|_| {
            self.setup.exact_parameter(name).is_none()
                && (self.setup.parameter(name).is_err() || self.model.file().is_some())
        }) {
            return Err(InputError::new(format!(
                "{key} is not a parameter: give it as --{key}, or above [set] in a scenario file"
            )));
        }
        self.set_number_or_formula(name, value)
    }

    /// Simulates exactly this many datasets: at least 2, or 0 for exact values only.
    pub fn set_replicates(&mut self, replicates: u64) -> Result<(), InputError> {
        self.effort = Effort::replicates(&replicates.to_string())?;
        Ok(())
    }

    /// Chooses the seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    pub(crate) fn analysis(&self) -> Result<Analysis, InputError> {
        match self.is_moving() {
            true => self.moving_analysis(),
            false => Analysis::new(&*self.model, &self.setup),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), InputError> {
        let sizes = self.sizes.values();
        self.check_size(sizes.into_iter().max().unwrap_or(0))?;
        if self.setup.resamples_rows && self.setup.data.is_none() {
            return Err(InputError::new(
                "--truth rows draws from a table's rows, so it needs --data DATA.csv",
            ));
        }
        match self.is_moving() {
            true => self.validate_moving(),
            false => self.model.validate(&self.setup),
        }
    }

    pub(super) fn check_size(&self, n: u64) -> Result<(), InputError> {
        self.model
            .largest_n_with(&self.setup)
            .filter(|&largest| n > largest)
            .map_or(Ok(()), |largest| {
                let [n, largest] = [n, largest].map(|size| shortest(size as f64));
                let cause = match self.model.file() {
                    Some(_) => " (the limits are 1e6 for n, and 2e7 for n × (inputs + 1))",
                    None => "",
                };
                Err(InputError::new(format!(
                    "{} draws every observation, so n can be up to {largest}, not {n}{cause}",
                    self.model.name()
                )))
            })
    }

    /// What θ̂ is, after the law of an observation and whatever prior the estimator uses.
    pub(crate) fn statement(&self) -> Vec<String> {
        let ([law, mut prior], estimator) = (self.model.statement(), self.setup.estimator);
        prior.retain(|_| estimator.has_prior() || estimator == Estimator::Gibbs);
        [law, prior, vec![estimator.definition()]].concat()
    }

    pub(crate) fn losses(&self) -> &'static [Quantity] {
        self.model.losses(self.setup.estimator)
    }

    pub(crate) fn set_estimator_named(&mut self, name: &str) -> Result<(), InputError> {
        let kind = format!("{} estimator", self.model.name());
        let was_default = self.loss == self.losses()[0];
        if self.model.support_moves()
            && choose(
                "",
                name,
                &[Estimator::MeanField, Estimator::FullRank],
                Estimator::name,
            )
            .is_ok()
        {
            let others = Vec::from_iter(self.model.estimators().iter().map(|other| other.name()));
            return Err(InputError::new(format!(
                "there is no {kind} '{}': its support depends on θ, so every Gaussian has mass where the data are impossible. The choices are {}",
                name.trim(),
                others.join(", ")
            )));
        }
        self.setup.estimator = choose(&kind, name, self.model.estimators(), Estimator::name)?;
        if was_default || !self.losses().contains(&self.loss) {
            self.loss = self.losses()[0];
        }
        Ok(())
    }

    /// Sets whatever flags and scenario files call `key`: a setting of the run, or a parameter.
    pub(crate) fn assign(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        match key {
            "estimator" => self.set_estimator_named(text)?,
            "loss" => self.loss = choose("loss", text, self.losses(), Quantity::name)?,
            "truth" => self.set_truth(text)?,
            "n" => self.sizes = Sizes::parse(text)?,
            "reps" => self.effort = Effort::replicates(text)?,
            "precision" => self.effort = Effort::precision(text)?,
            "seed" => {
                self.seed = parse_count(text).ok_or_else(|| {
                    InputError::new(format!(
                        "seed must be a whole number from 0 to 1.8e19, not '{text:.40}'"
                    ))
                })?;
            }
            _ => self.set(key, text)?,
        }
        Ok(())
    }

    /// Drawing rows is far slower than a closed form, so it coarsens a precision that is still the default.
    fn set_truth(&mut self, text: &str) -> Result<(), InputError> {
        const ROWS_PRECISION: f64 = 0.02;
        self.setup.resamples_rows =
            choose("truth", text, &["model", "rows"], |name| name)? == "rows";
        let usual = self.model.starting_precision();
        if self.setup.resamples_rows && self.effort == Effort::Precision(usual) {
            self.effort = Effort::Precision(usual.max(ROWS_PRECISION));
        }
        Ok(())
    }

    /// The truth as [`assign`](Self::assign) reads it, unless it is the usual one.
    pub(crate) fn truth_setting(&self) -> Option<(&'static str, String)> {
        self.setup.resamples_rows.then(|| ("truth", "rows".into()))
    }

    /// The same scenario with another value of one parameter, if the model accepts it.
    pub(crate) fn varied(&self, parameter: &Parameter, value: f64) -> Result<Self, InputError> {
        let mut varied = self.clone();
        varied.set(parameter.name, &shortest(value))?;
        varied.validate()?;
        Ok(varied)
    }

    /// The same scenario with each of the model's estimators.
    pub(crate) fn with_each_estimator(&self) -> impl Iterator<Item = Self> {
        self.model.estimators().iter().filter_map(|&estimator| {
            let mut other = self.clone();
            other.set_estimator(estimator).ok().map(|()| other)
        })
    }

    /// The settings of the run, as [`assign`](Self::assign) reads them.
    pub(crate) fn run_settings(&self) -> [(&'static str, String); 5] {
        [
            ("estimator", self.setup.estimator.name().into()),
            ("loss", self.loss.name().into()),
            ("n", self.sizes.to_string()),
            match self.effort {
                Effort::Replicates(count) => ("reps", count.to_string()),
                Effort::Precision(precision) => ("precision", shortest(precision)),
            },
            ("seed", self.seed.to_string()),
        ]
    }

    /// The value that a parameter takes; None if it has none, or moves with n. `resolved` holds those
    /// that the experiment worked out.
    pub(crate) fn value(&self, parameter: &Parameter, resolved: &[(&str, f64)]) -> Option<f64> {
        let value = self.setup.value(parameter, resolved);
        value.filter(|_| self.formula_of(parameter).is_none())
    }

    /// Each parameter that has a value of its own, as text. Defaults are included, so that a saved
    /// scenario does not depend on them.
    pub(crate) fn stated_values(&self) -> Vec<(&'static str, String)> {
        let stated = |parameter: &Parameter| {
            let has_default = parameter.automatic.is_none() && self.source.is_none();
            let value = self
                .setup
                .explicit(parameter.name)
                .or(has_default.then_some(parameter.default));
            let formula = self.moving.get(parameter.name).map(|own| own.text().into());
            Some((parameter.name, formula.or(value.map(shortest))?))
        };
        self.listed_parameters().filter_map(stated).collect()
    }

    /// The settings of the run, then the stated values.
    pub(crate) fn settings(&self) -> Vec<(&'static str, String)> {
        self.truth_setting()
            .into_iter()
            .chain(self.run_settings())
            .chain(self.stated_values())
            .collect()
    }

    /// The settings that differ from the model's defaults.
    pub(crate) fn changes(&self) -> Vec<(&'static str, String)> {
        let defaults = Self::of(self.model.clone()).settings();
        self.settings()
            .into_iter()
            .filter(|pair| !defaults.contains(pair))
            .collect()
    }

    /// Takes the design, and θ₀, from the table at `path`.
    pub(crate) fn load_table(
        &mut self,
        path: PathBuf,
        options: TableOptions,
    ) -> Result<(), InputError> {
        if !self.model.takes_data() {
            let name = self.model.name();
            return Err(InputError::new(format!(
                "{name} takes no table: choose linear, logistic or a model file"
            )));
        }
        let loaded = table::load_for(&*self.model, &path, &options)?;
        self.setup.data = Some(Arc::new(loaded.dataset));
        self.source = Some(DataSource {
            path,
            options,
            notes: loaded.remarks.into_lines(),
        });
        Ok(())
    }

    /// The what-if for a table: logistic if its response has two values, and linear otherwise.
    pub(crate) fn for_table(path: PathBuf, options: TableOptions) -> Result<Self, InputError> {
        let Loaded {
            dataset, remarks, ..
        } = table::load(&path, &options)?;
        let mut notes = remarks.into_lines();
        let (model, count): (&'static dyn Model, _) = match classes(&dataset) {
            Ok(_) => (&LogisticModel, "two"),
            Err(_) => (&LinearModel, "more than two"),
        };
        let (response, name) = (&dataset.response_name, model.name());
        notes.push(printable(&format!(
            "the model is {name}, since '{response}' has {count} values; --model chooses another"
        )));
        let mut scenario = Self::new(model);
        scenario.setup.data = Some(Arc::new(dataset));
        scenario.source = Some(DataSource {
            path,
            options,
            notes,
        });
        Ok(scenario)
    }

    /// Another model, with the seed and whatever was changed from the defaults, as far as it fits.
    /// Only the parameters for which `is_carried` is true come along.
    pub(crate) fn switched(&self, model: ModelRef, is_carried: impl Fn(&str) -> bool) -> Self {
        let mut next = Self::of(model);
        let comes_along = |key| setting_named(key).is_some() || is_carried(key);
        for (key, text) in self
            .changes()
            .into_iter()
            .filter(|pair| comes_along(pair.0))
        {
            let mut changed = next.clone();
            if changed
                .assign(key, &text)
                .and_then(|()| changed.validate())
                .is_ok()
            {
                next = changed;
            }
        }
        next.adopt_user_results(self);
        next
    }

    /// The model, the estimator and the parameters in a line.
    pub(crate) fn summary(&self, resolved: &[(&str, f64)]) -> String {
        self.summary_without(&[], resolved)
    }

    /// The same without the `varied` parameters, among which "estimator" may be.
    pub(crate) fn summary_without(&self, varied: &[&str], resolved: &[(&str, f64)]) -> String {
        let what_if = self.source.as_ref().map(|source| {
            let name = source
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            let name = name.trim_start_matches("builtin:");
            printable(&match self.setup.resamples_rows {
                true => format!("what if the rows of {name} were the population"),
                false => format!("what if the fit to {name} were the truth"),
            })
        });
        let fixed = self
            .parameters()
            .filter(|parameter| !varied.contains(&parameter.name) && self.setup.lists(parameter));
        // What one n worked out need not hold at another.
        let resolved = if self.is_moving() { &[] } else { resolved };
        let values = fixed.filter_map(|parameter| {
            let number = self.value(parameter, resolved).map(|x| rounded(x, 6));
            // A comma and a space would end the clause.
            let formula = self
                .formula_of(parameter)
                .map(|text| text.replace(", ", ","));
            Some(format!("{} = {}", parameter.symbol, number.or(formula)?))
        });
        let estimator = (!varied.contains(&"estimator")).then(|| self.setup.estimator.name());
        let names = [self.model.name()]
            .into_iter()
            .chain(estimator)
            .map(String::from);
        names
            .chain(what_if)
            .chain(values)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The parameters that reports state. Those that are stated only when set come last.
    pub(crate) fn listed_parameters(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        let mut listed = Vec::from_iter(
            self.model
                .parameters()
                .iter()
                .filter(|p| self.setup.lists(p)),
        );
        listed.sort_by_key(|parameter| parameter.is_unlisted);
        listed.into_iter()
    }

    /// The parameters that have an effect.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = &'static Parameter> + '_ {
        self.model
            .parameters()
            .iter()
            .filter(|parameter| self.setup.uses(parameter))
    }
}

impl PartialEq for Scenario {
    fn eq(&self, other: &Self) -> bool {
        self.model == other.model
            && (&self.sizes, self.effort, self.seed, self.loss)
                == (&other.sizes, other.effort, other.seed, other.loss)
            && (&self.setup, &self.moving) == (&other.setup, &other.moving)
            && (&self.curves, &self.claims) == (&other.curves, &other.claims)
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let values = self.parameters().map(|p| (p.name, self.value(p, &[])));
        f.debug_map()
            .entry(&"model", &self.model.name())
            .entries(self.run_settings())
            .entries(values)
            .entries(&self.moving)
            .finish()
    }
}
