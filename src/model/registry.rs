//! The list of models.

use super::Model;

/// The built-in models, in the order of the model pane.
pub const MODELS: &[&dyn Model] = &[
    // Linear-Gaussian models.
    &super::linear_gaussian::Gaussian,
    &super::linear_gaussian::Correlated,
    &super::linear_gaussian::Sequence,
    // Conjugate models.
    &super::one_parameter::BERNOULLI,
    &super::one_parameter::POISSON,
    &super::one_parameter::EXPONENTIAL,
    &super::categorical::Categorical,
    &super::uniform::Uniform,
    // Regression.
    &super::regression::linear::LinearModel,
    &super::regression::logistic::LogisticModel,
    // Bounded loss.
    &super::bounded::Finite,
    &super::bounded::Histogram,
];
