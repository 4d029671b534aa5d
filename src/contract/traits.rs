//! What it takes to be a model.

use super::facts::Cover;
use super::file::ModelFile;
use super::fitting::Fitting;
use super::pictures::Pictures;
use super::{
    Estimator, Facts, InputError, Parameter, PriorMass, Quantity, Sampler, Sampling, Setup, Value,
    Values,
};

/// A statistical model: its name, its settings, and how to build an [`Experiment`] from them.
pub trait Model: Sync {
    /// The name that `--model` takes.
    fn name(&self) -> &'static str;

    /// Up to 18 characters for the model pane.
    fn title(&self) -> &'static str;

    /// A sentence or two for the help.
    fn about(&self) -> &'static str;

    /// Its estimators, the default first.
    fn estimators(&self) -> &'static [Estimator];

    /// Its parameters, starting with [`Parameter::ALPHA`] and [`Parameter::ORDER`].
    fn parameters(&self) -> &'static [Parameter];

    /// Checks what the parameters' own ranges cannot, such as θ₀ lying in Θ. It must be instant.
    fn validate(&self, _setup: &Setup) -> Result<(), InputError> {
        Ok(())
    }

    /// Does the work that all sample sizes share, such as a factorisation. It may be slow.
    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError>;

    /// The losses that can be plotted for an estimator, the default first.
    fn losses(&self, _estimator: Estimator) -> &'static [Quantity] {
        &[
            Quantity::Renyi,
            Quantity::Kl,
            Quantity::Hellinger2,
            Quantity::SqError,
        ]
    }

    /// The replicates in one batch: enough to outweigh a microsecond of set-up.
    fn batch_size(&self) -> usize {
        1024
    }

    /// The range of n that it opens on.
    fn starting_sizes(&self) -> (u64, u64) {
        (10, 100_000)
    }

    /// The relative standard error of the loss at which its simulations stop by default.
    fn starting_precision(&self) -> f64 {
        0.01
    }

    /// The largest n that it simulates, if that is below 1e9.
    fn largest_n(&self) -> Option<u64> {
        None
    }

    /// The largest n with these settings.
    #[doc(hidden)]
    fn largest_n_with(&self, _setup: &Setup) -> Option<u64> {
        self.largest_n()
    }

    /// The law of an observation and the prior, each in a short line.
    #[doc(hidden)]
    fn statement(&self) -> [Vec<String>; 2] {
        [vec![self.about().into()], Vec::new()]
    }

    /// Whether the values that an observation can take depend on θ.
    #[doc(hidden)]
    fn support_moves(&self) -> bool {
        false
    }

    /// The text of a model that is typed.
    #[doc(hidden)]
    fn file(&self) -> Option<&ModelFile> {
        None
    }

    /// Whether it can take its design from a table.
    #[doc(hidden)]
    fn takes_data(&self) -> bool {
        false
    }

    /// How `fit` estimates it from a table.
    #[doc(hidden)]
    fn fitting(&self) -> Option<&dyn Fitting> {
        None
    }
}

/// A model with its estimator and parameters fixed. Only the sample size n, 1 to 1e9, is free.
///
/// It reports the losses, `llr`, the information and `kl_prior`; the bounds follow from those.
pub trait Experiment: Send + Sync {
    /// Its properties that do not depend on n.
    fn facts(&self) -> Facts;

    /// Whatever is known without simulation, including every quantity that is infinite.
    fn exact(&self, _n: u64) -> Values {
        Values::default()
    }

    /// The exact `mi_one` or `coverage`, if it is too slow for [`exact`](Self::exact). It is asked for
    /// only where it will be shown.
    fn exact_on_request(&self, _n: u64, _quantity: Quantity) -> Option<Value> {
        None
    }

    /// A sampler for one sample size.
    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_>;

    /// The prior's mass near θ₀, if it can be computed.
    fn prior_mass(&self) -> Option<&dyn PriorMass> {
        None
    }

    /// The tiling of Θ with `cells` (a whole number up to 1e12) along each coordinate, for `mle`
    /// and `net-mle` on a bounded Θ. The model needs a parameter with [`Role::Cells`](super::Role).
    fn cover(&self, _cells: f64) -> Option<Cover> {
        None
    }

    /// What the Posterior and Divergences views draw.
    fn pictures(&self) -> Option<&dyn Pictures> {
        None
    }
}

/// The setup of `model` with these `name=value` pairs, separated by spaces.
#[cfg(test)]
pub(crate) fn setup_of(model: &dyn Model, estimator: Estimator, pairs: &str) -> Setup {
    let mut setup = Setup::new(model.parameters(), estimator);
    for (name, value) in pairs
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
    {
        setup.set(name, value).unwrap();
    }
    model.validate(&setup).unwrap();
    setup
}
