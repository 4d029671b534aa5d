//! The list of models.

use super::Model;

/// The built-in models, in the order of the model pane.
pub const MODELS: &[&dyn Model] = &[
    // Linear-Gaussian models.

    // Conjugate models.

    // Regression.

    // Bounded loss.
    &super::bounded::Finite,
    &super::bounded::Histogram,
];
