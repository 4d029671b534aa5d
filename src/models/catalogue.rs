//! The list of models.

use crate::model::{InputError, Model, ModelRef, choose};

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
    /// The built-in models, and then a program's own.
    pub fn with(extra_models: &[&'static dyn Model]) -> Self {
        Self(
            MODELS
                .iter()
                .chain(extra_models)
                .map(|&model| ModelRef::Static(model))
                .collect(),
        )
    }

    /// The model that opens when none is named.
    pub fn first(&self) -> ModelRef {
        self.0[0].clone()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, ModelRef> {
        self.0.iter()
    }

    pub fn find(&self, name: &str) -> Result<ModelRef, InputError> {
        choose("model", name, &Vec::from_iter(&self.0), |model| {
            model.name()
        })
        .cloned()
    }
}
