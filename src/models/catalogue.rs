//! The list of models.

use super::model_file::{FileModel, examples};
use crate::contract::{InputError, Model, ModelRef, choose};
use std::path::Path;

/// The built-in models, in the order of the model pane.
pub const MODELS: &[&dyn Model] = &[
    // Linear-Gaussian models.
    &super::linear_gaussian::Gaussian,
    &super::linear_gaussian::Correlated,
    &super::linear_gaussian::Sequence,
    // Conjugate models.
    &super::conjugate::BERNOULLI,
    &super::conjugate::POISSON,
    &super::conjugate::EXPONENTIAL,
    &super::categorical::Categorical,
    &super::uniform::Uniform,
    // Regression.
    &super::regression::linear::LinearModel,
    &super::regression::logistic::LogisticModel,
    // Bounded loss.
    &super::bounded::Finite,
    &super::bounded::Histogram,
];

/// The models that can be chosen by name.
#[derive(Clone)]
pub(crate) struct Catalogue(Vec<ModelRef>);

impl Default for Catalogue {
    fn default() -> Self {
        Self::with(&[])
    }
}

impl Catalogue {
    /// The built-in models, a program's own, and the example files whose names are still free.
    pub fn with(extra_models: &[&'static dyn Model]) -> Self {
        let mut models: Vec<ModelRef> = MODELS
            .iter()
            .chain(extra_models)
            .map(|&model| ModelRef::Static(model))
            .collect();
        let is_free = |example: &&ModelRef| {
            extra_models
                .iter()
                .all(|model| model.name() != example.name())
        };
        models.extend(examples().iter().filter(is_free).cloned());
        Self(models)
    }

    /// The model that opens when none is named.
    pub fn first(&self) -> ModelRef {
        self.0[0].clone()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, ModelRef> {
        self.0.iter()
    }

    /// The model of this name, or in the model file at this path.
    pub fn find(&self, name: &str) -> Result<ModelRef, InputError> {
        let listed = choose("model", name, &Vec::from_iter(&self.0), |model| {
            model.name()
        })
        .cloned();
        if !Self::is_path(name) || matches!(listed, Ok(ModelRef::Static(_))) {
            return listed;
        }
        let path = Path::new(name);
        let example = name
            .strip_suffix(".model")
            .filter(|&stem| !path.exists() && examples().iter().any(|model| model.name() == stem));
        FileModel::read(path).map_err(|error| match example {
            Some(stem) => InputError::new(format!(
                "{error}; the example of that name is --model {stem}"
            )),
            None => error,
        })
    }

    /// Whether `name` has a folder or an extension.
    pub fn is_path(name: &str) -> bool {
        name.contains(['.', '/', std::path::MAIN_SEPARATOR])
    }

    /// Lists a model file, in the place of an earlier version of it.
    pub fn admit(&mut self, model: &ModelRef) {
        let path_of = |model: &ModelRef| model.file().and_then(|file| file.path.clone());
        let Some(path) = path_of(model) else {
            return;
        };
        match self
            .0
            .iter_mut()
            .find(|listed| path_of(listed).as_ref() == Some(&path))
        {
            Some(listed) => *listed = model.clone(),
            None => self.0.push(model.clone()),
        }
    }
}
