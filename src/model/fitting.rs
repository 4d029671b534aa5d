//! What a model offers `fit`, and what a fit consists of.

use super::{Dataset, InputError, Setup};

/// A model that can be fitted to a user's table.
pub trait Fitting: Sync {
    fn fit(
        &self,
        setup: &Setup,
        data: &Dataset,
        settings: FitSettings,
    ) -> Result<TableFit, InputError>;
}

/// What a fit needs besides the table and the model's setup.
#[derive(Clone, Copy, Debug)]
pub struct FitSettings {
    /// The probability of each interval.
    pub level: f64,
    /// For a posterior that has to be sampled.
    pub draws: usize,
    pub seed: u64,
}

#[derive(Debug, Default)]
pub struct TableFit {
    pub terms: Vec<FittedTerm>,
    /// How the numbers were obtained.
    pub algorithm: String,
    pub diagnostics: Vec<(&'static str, f64)>,
    pub notes: Vec<String>,
    /// Reasons to distrust the numbers.
    pub warnings: Vec<String>,
}

/// One coefficient. For `mle`, `mean` is the estimate and `sd` its standard error.
#[derive(Debug, Default)]
pub struct FittedTerm {
    pub name: String,
    pub mean: f64,
    pub sd: f64,
    pub interval: (f64, f64),
    /// The Monte Carlo standard error of a simulated mean.
    pub se: Option<f64>,
    pub prior_sd: Option<f64>,
}
