//! A model file as a [`Model`].

use super::experiment::FileExperiment;
use super::problem::Problem;
use super::sliders::{self, interned, name_in_file};
use crate::contract::fitting::Fitting;
use crate::contract::{
    Estimator, Experiment, InputError, Model, ModelFile, ModelRef, Parameter, Setup, printable,
};
use crate::language::{Choices, Instance, Program};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

/// The most coordinates that are simulated. `fit` takes more.
const MOST_TERMS: usize = 100;
const TITLE_WIDTH: usize = 18;

pub(crate) struct FileModel {
    name: &'static str,
    title: &'static str,
    about: &'static str,
    program: Program,
    file: ModelFile,
    parameters: &'static [Parameter],
    support_moves: bool,
    /// Whether a posterior is a quadrature, with one coordinate or with sufficient statistics.
    is_quick: bool,
    largest_n: u64,
}

impl FileModel {
    /// The model in the file at `path`.
    pub fn read(path: &Path) -> Result<ModelRef, InputError> {
        Self::of_text(path, &Self::text_at(path)?, None)
    }

    /// The model that a scenario saved as `text`. It says so if the file at `path` no longer holds it.
    pub fn saved(path: &Path, text: &str) -> Result<ModelRef, InputError> {
        let shown = path.display();
        let is_same = |found: &str| {
            Program::parse("", found)
                .ok()
                .zip(Program::parse("", text).ok())
                .is_some_and(|(a, b)| a.text() == b.text())
        };
        let notice = match Self::text_at(path) {
            Ok(found) if is_same(&found) => None,
            Ok(_) => Some(format!(
                "{shown} has changed since the scenario was saved, so the scenario's own copy is used; --model takes the file"
            )),
            Err(_) if !path.exists() => Some(format!(
                "{shown} is missing, so the scenario's own copy is used"
            )),
            Err(error) => Some(format!("{error}, so the scenario's own copy is used")),
        };
        Self::of_text(path, text, notice.as_deref().map(printable))
    }

    pub(super) fn example(
        name: &'static str,
        title: &'static str,
        text: &str,
    ) -> Result<ModelRef, InputError> {
        Ok(Self {
            title,
            ..Self::new(name, Program::parse(name, text)?)?
        }
        .into_ref())
    }

    fn text_at(path: &Path) -> Result<String, InputError> {
        let (name, mut bytes) = (path.display(), Vec::new());
        std::fs::File::open(path)
            .and_then(|file| {
                file.take(Program::MOST_BYTES as u64 + 1)
                    .read_to_end(&mut bytes)
            })
            .map_err(|error| InputError::new(format!("cannot read {name}: {error}")))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        match is_malformed && bytes.len() <= Program::MOST_BYTES {
            true => Err(InputError::new("it is not UTF-8 text").at(name)),
            false => Ok(text.into()),
        }
    }

    pub(super) fn of_text(
        path: &Path,
        text: &str,
        notice: Option<String>,
    ) -> Result<ModelRef, InputError> {
        let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut model = Self::new(
            interned(&name),
            Program::parse(&path.display().to_string(), text)?,
        )?;
        (model.file.path, model.file.notice) = (Some(path.into()), notice);
        Ok(model.into_ref())
    }

    fn new(name: &'static str, program: Program) -> Result<Self, InputError> {
        let instance = program.instance(Choices::default())?;
        let size = instance.terms.len();
        let heading = program.title().map_or(String::new(), |title| {
            format!("{}. ", title.trim_end_matches('.'))
        });
        let title = program
            .title()
            .filter(|title| title.chars().count() <= TITLE_WIDTH);
        let title = title.as_deref().unwrap_or(name.trim_end_matches(".model"));
        let method = match size {
            ..=2 => "Each posterior is integrated on a grid.",
            _ => "Each posterior is sampled, and the information is bracketed.",
        };
        Ok(Self {
            name,
            title: interned(&String::from_iter(
                printable(title).chars().take(TITLE_WIDTH),
            )),
            about: interned(&format!("{heading}It is typed in a model file. {method}")),
            file: ModelFile {
                text: program.text().into(),
                path: None,
                notice: None,
            },
            parameters: sliders::parameters(&instance.settings),
            support_moves: instance.support_moves,
            is_quick: size == 1 || (size == 2 && instance.has_sufficient_statistics()),
            largest_n: Problem::largest_n(&instance),
            program,
        })
    }

    fn into_ref(self) -> ModelRef {
        let text = self.file.text.as_bytes();
        let source_hash = (text.len() as u64) << 32 | u64::from(crc32fast::hash(text));
        ModelRef::Loaded {
            model: Arc::new(self),
            source_hash,
        }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The file with the values of `setup`. A table's columns set the vector input's length.
    pub fn instance(&self, setup: &Setup) -> Result<Instance, InputError> {
        let chosen =
            |parameter: &Parameter| name_in_file(parameter).zip(setup.explicit(parameter.name));
        let values: Vec<(&str, f64)> = self.parameters.iter().filter_map(chosen).collect();
        let scalars = self.program().inputs().filter(|input| !input.1).count();
        let predictors = setup
            .data
            .as_ref()
            .map(|data| data.terms.len().saturating_sub(scalars));
        self.program.instance(Choices {
            values: &values,
            predictors,
        })
    }

    fn simulated_instance(&self, setup: &Setup) -> Result<Instance, InputError> {
        let instance = self.instance(setup)?;
        if instance.terms.len() > MOST_TERMS {
            let (name, size) = (self.name, instance.terms.len());
            return Err(InputError::new(format!(
                "{name} has {size} parameters, and up to {MOST_TERMS} are simulated"
            )));
        }
        instance.check_proper("a simulation")?;
        Ok(instance)
    }
}

impl Model for FileModel {
    fn name(&self) -> &'static str {
        self.name
    }

    fn title(&self) -> &'static str {
        self.title
    }

    fn about(&self) -> &'static str {
        self.about
    }

    fn statement(&self) -> [Vec<String>; 2] {
        let stated = |keyword: &'static str| {
            self.file.text.lines().filter_map(move |line| {
                let code = line.split('#').next()?.split("//").next()?.trim();
                let (first, rest) = code.split_once(char::is_whitespace)?;
                // Without their spaces, most laws fit the sidebar on one line.
                (first == keyword).then(|| {
                    printable(rest.trim())
                        .replace(", ", ",")
                        .replace(" * ", "*")
                })
            })
        };
        // The true value follows the first = outside brackets.
        let prior = |line: String| {
            let mut depth = 0;
            let is_in_prior = |c: &char| {
                depth += i32::from(*c == '(') - i32::from(*c == ')');
                *c != '=' || depth > 0
            };
            String::from_iter(line.chars().take_while(is_in_prior))
                .trim()
                .to_owned()
        };
        let truth = stated("truth").map(|line| format!("in truth {line}"));
        let law = stated("model").chain(stated("let")).chain(truth);
        let priors = ["prior:".into()]
            .into_iter()
            .chain(stated("param").map(prior));
        [law.collect(), priors.collect()]
    }

    /// Every Gaussian has mass where a moving support rules the data out, so none can be fitted.
    fn estimators(&self) -> &'static [Estimator] {
        use Estimator::*;
        match self.support_moves {
            true => &[Tempered, Mle, PosteriorMean],
            false => &[Tempered, MeanField, FullRank, Mle, PosteriorMean],
        }
    }

    fn parameters(&self) -> &'static [Parameter] {
        self.parameters
    }

    fn validate(&self, setup: &Setup) -> Result<(), InputError> {
        let instance = self.simulated_instance(setup)?;
        if setup.data.is_none() {
            instance.check_input_laws()?;
            instance.true_theta()?;
        }
        Ok(())
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let problem = Problem::new(self.simulated_instance(setup)?, setup)?;
        Ok(Box::new(FileExperiment::new(problem, self.parameters)))
    }

    fn batch_size(&self) -> usize {
        if self.is_quick { 32 } else { 16 }
    }

    fn starting_sizes(&self) -> (u64, u64) {
        (10, if self.is_quick { 10_000 } else { 1_000 })
    }

    fn starting_precision(&self) -> f64 {
        0.02
    }

    fn largest_n(&self) -> Option<u64> {
        Some(self.largest_n)
    }

    fn largest_n_with(&self, setup: &Setup) -> Option<u64> {
        let instance = self.instance(setup).ok()?;
        Some(Problem::largest_n(&instance))
    }

    fn support_moves(&self) -> bool {
        self.support_moves
    }

    fn takes_data(&self) -> bool {
        true
    }

    fn fitting(&self) -> Option<&dyn Fitting> {
        Some(self)
    }

    fn file(&self) -> Option<&ModelFile> {
        Some(&self.file)
    }
}
