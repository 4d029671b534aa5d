//! What a model offers the Posterior and Divergences views.

use super::growth::Growth;
use super::joint::Joint;
use super::{Estimator, Sampling};
use crate::numerics::random::Streams;

/// Optional pictures of an experiment. Each is computed in the background.
pub trait Pictures: Sync {
    /// The estimator's law along one coordinate, for the Posterior view. The localised prior is
    /// ∝ exp(−t·D_α)·π, with t = `localisation`.
    fn marginal(&self, _sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        None
    }

    /// For one dataset, the first two coordinates of each posterior that the model offers.
    fn plane(&self, _sampling: Sampling, _streams: &mut Streams) -> Option<Plane> {
        None
    }

    /// For one dataset, the estimator's density over θ. It is asked only of a θ of two coordinates.
    #[doc(hidden)]
    fn joint(&self, _sampling: Sampling, _streams: &mut Streams) -> Option<Joint> {
        None
    }

    /// For one dataset, the Donsker–Varadhan objective over Gaussian laws on one coordinate.
    fn objective(&self, _n: u64, _streams: &mut Streams) -> Option<Objective> {
        None
    }

    /// The divergences from P₀ as one coordinate moves and the others stay at θ₀, for the
    /// Divergences view.
    fn section(&self) -> Option<Section<'_>> {
        None
    }

    /// Datasets that grow row by row, for the Watch view. It is asked only of a posterior.
    #[doc(hidden)]
    fn growth(&self) -> Option<&dyn Growth> {
        None
    }

    /// Whether the section's divergences are averages over a random sample, and not exact.
    fn is_section_simulated(&self) -> bool {
        false
    }
}

/// Laws on one coordinate, as their heights on a common grid.
pub struct Marginal<'a> {
    pub(crate) axis: String,
    pub(crate) grid: Vec<f64>,
    pub(crate) discrete: bool,
    pub(crate) truth: Option<f64>,
    pub(crate) prior: Option<Vec<f64>>,
    pub(crate) localised_prior: Option<Vec<f64>>,
    pub(crate) average: Option<Vec<f64>>,
    pub(crate) draw: Box<dyn Fn(&mut Streams) -> Fitted + Sync + 'a>,
}

impl<'a> Marginal<'a> {
    /// Densities along the coordinate called `axis`, on an increasing `grid` that holds nearly all
    /// of the average posterior. `draw` draws one dataset, the same for every estimator, and fits it.
    pub fn new(
        axis: impl Into<String>,
        grid: Vec<f64>,
        draw: impl Fn(&mut Streams) -> Fitted + Sync + 'a,
    ) -> Self {
        Self {
            axis: axis.into(),
            grid,
            discrete: false,
            truth: None,
            prior: None,
            localised_prior: None,
            average: None,
            draw: Box::new(draw),
        }
    }

    /// Says that the heights are the probabilities of the grid's points, and not densities.
    #[must_use]
    pub fn discrete(self) -> Self {
        Self {
            discrete: true,
            ..self
        }
    }

    /// Marks the coordinate's true value.
    #[must_use]
    pub fn with_truth(self, truth: f64) -> Self {
        Self {
            truth: Some(truth),
            ..self
        }
    }

    /// Adds the prior's heights.
    #[must_use]
    pub fn with_prior(self, heights: Vec<f64>) -> Self {
        Self {
            prior: Some(heights),
            ..self
        }
    }

    /// Adds the localised prior's heights.
    #[must_use]
    pub fn with_localised_prior(self, heights: Vec<f64>) -> Self {
        Self {
            localised_prior: Some(heights),
            ..self
        }
    }

    /// Adds the heights of the average posterior ρ̄, where it is known exactly.
    #[must_use]
    pub fn with_average(self, heights: Vec<f64>) -> Self {
        Self {
            average: Some(heights),
            ..self
        }
    }
}

/// The estimator's law for one dataset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fitted {
    /// Its heights on the grid.
    Law(Vec<f64>),
    /// A point estimate.
    Point(f64),
    /// This dataset has no estimate, and why.
    Missing(&'static str),
}

/// Posteriors of one dataset in two coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    pub(crate) axes: [String; 2],
    pub(crate) truth: [f64; 2],
    pub(crate) ellipses: Vec<Ellipse>,
}

impl Plane {
    /// The two coordinates' names and true values, and an ellipse for each estimator.
    pub fn new(axes: [&str; 2], truth: [f64; 2], ellipses: Vec<Ellipse>) -> Self {
        Self {
            axes: axes.map(String::from),
            truth,
            ellipses,
        }
    }
}

/// The mean and covariance of one posterior in two coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Ellipse {
    pub(crate) estimator: Estimator,
    pub(crate) mean: [f64; 2],
    pub(crate) variances: [f64; 2],
    pub(crate) covariance: f64,
    pub(crate) simulated: bool,
}

impl Ellipse {
    /// The exact moments of an estimator's law.
    pub fn new(estimator: Estimator, mean: [f64; 2], variances: [f64; 2], covariance: f64) -> Self {
        Self {
            estimator,
            mean,
            variances,
            covariance,
            simulated: false,
        }
    }

    /// Says that they were estimated from random draws.
    #[must_use]
    pub fn simulated(self) -> Self {
        Self {
            simulated: true,
            ..self
        }
    }
}

/// ρ(h) + KL(ρ‖π) with h = nα·LRₙ, for ρ = N(mean, sd²).
pub struct Objective {
    pub(crate) posterior_mean: f64,
    pub(crate) posterior_sd: f64,
    pub(crate) free_energy: f64,
    pub(crate) terms: Box<dyn Fn(f64, f64) -> (f64, f64)>,
}

impl Objective {
    /// For a dataset whose posterior is Gaussian. `free_energy` is −log π(exp(−h)), from the
    /// marginal likelihood, and `terms` gives ρ(h) and KL(ρ‖π) for a mean and a standard deviation.
    pub fn new(
        posterior_mean: f64,
        posterior_sd: f64,
        free_energy: f64,
        terms: impl Fn(f64, f64) -> (f64, f64) + 'static,
    ) -> Self {
        Self {
            posterior_mean,
            posterior_sd,
            free_energy,
            terms: Box::new(terms),
        }
    }
}

/// A line through θ₀.
pub struct Section<'a> {
    pub(crate) axis: String,
    pub(crate) truth: f64,
    pub(crate) range: (f64, f64),
    pub(crate) fisher: Option<f64>,
    pub(crate) at: Box<dyn Fn(f64, f64) -> Divergences + 'a>,
}

impl<'a> Section<'a> {
    /// The stretch `range` of the coordinate called `axis`, inside Θ. `at` takes a point of it and
    /// a Rényi order in (0, 1).
    pub fn new(
        axis: impl Into<String>,
        truth: f64,
        range: (f64, f64),
        at: impl Fn(f64, f64) -> Divergences + 'a,
    ) -> Self {
        Self {
            axis: axis.into(),
            truth,
            range,
            fisher: None,
            at: Box::new(at),
        }
    }

    /// Gives the Fisher information along the line, if the model is regular.
    #[must_use]
    pub fn with_fisher(self, information: f64) -> Self {
        Self {
            fisher: Some(information),
            ..self
        }
    }

    /// KL ÷ Dₐ at a point. None at θ₀ and so near it that both are little but rounding.
    pub(crate) fn ratio(&self, at: f64, order: f64) -> Option<f64> {
        let is_apart = (at - self.truth).abs() > 1e-4 * (self.range.1 - self.range.0);
        let Divergences { kl, renyi, .. } = (self.at)(at, order);
        Some(kl / renyi).filter(|ratio| is_apart && !ratio.is_nan())
    }
}

/// Divergences between P_θ and P₀. Each may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Divergences {
    pub(crate) kl: f64,
    pub(crate) reverse_kl: f64,
    pub(crate) renyi: f64,
}

impl Divergences {
    /// KL(P₀‖P_θ); KL(P_θ‖P₀), the limit of the next as its order tends to 1; and Dₐ(P_θ‖P₀).
    pub fn new(kl: f64, reverse_kl: f64, renyi: f64) -> Self {
        Self {
            kl,
            reverse_kl,
            renyi,
        }
    }
}
