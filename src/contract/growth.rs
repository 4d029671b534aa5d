//! What a model offers the Watch view: datasets that grow, and their posteriors.

use super::{Quantity, Sampling};
use crate::numerics::linear_grid;
use crate::numerics::random::Generator;

/// The points of one hump of a density.
const DENSITY_POINTS: usize = 65;

/// Fits one dataset, given as its summary. The generator is for draws from the posterior.
pub type Fit<'a> = Box<dyn Fn(&[f64], &mut Generator) -> Snapshot + Sync + 'a>;

/// A model whose datasets can take more rows.
///
/// A dataset is held as a *summary*: whatever numbers its posterior depends on, such as sums, counts
/// or the rows themselves. An empty summary is a dataset with no rows.
pub trait Growth: Sync {
    fn watched(&self) -> Watched;

    /// The prior's density along the watched coordinate, or its probabilities.
    fn prior(&self, grid: &[f64]) -> Vec<f64>;

    /// Adds `rows` observations to a dataset. Where that is one, it returns the observation's value.
    fn grow(&self, summary: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64;

    /// Does the work that all datasets of one size share.
    fn fit(&self, sampling: Sampling) -> Fit<'_>;
}

/// The coordinate of θ that is watched, and how an observation is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Watched {
    pub axis: String,
    pub truth: Option<f64>,
    /// What [`Snapshot::loss`] is.
    pub loss: Quantity,
    /// Whether a law is the probabilities of some fixed points.
    pub is_discrete: bool,
    /// The name of an observation, if it is not on the coordinate's own scale and so has no place on its axis.
    pub observation: Option<String>,
    /// The r for which the posterior's width falls like n⁻ʳ, if the facts' rate does not give it.
    pub exponent: Option<f64>,
}

impl Watched {
    /// A continuous coordinate on the scale of the observations, judged by the squared error.
    pub fn new(axis: impl Into<String>, truth: f64) -> Self {
        Self {
            axis: axis.into(),
            truth: Some(truth),
            loss: Quantity::SqError,
            is_discrete: false,
            observation: None,
            exponent: None,
        }
    }

    /// Lists the observations under this name, and keeps them off the axis.
    pub fn listing(self, name: impl Into<String>) -> Self {
        Self {
            observation: Some(name.into()),
            ..self
        }
    }
}

/// One dataset's posterior.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// The watched coordinate's values in increasing order, each with its height.
    pub density: Vec<(f64, f64)>,
    /// Averaged over the posterior, in all coordinates.
    pub loss: f64,
    pub converged: bool,
}

impl Snapshot {
    /// A posterior that is computed exactly.
    pub fn exact(density: Vec<(f64, f64)>, loss: f64) -> Self {
        Self {
            density,
            loss,
            converged: true,
        }
    }
}

/// `density` at evenly spaced points from `low` to `high`.
pub fn hump(low: f64, high: f64, density: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let grid = linear_grid(low, high, DENSITY_POINTS).into_iter();
    grid.map(|x| (x, density(x))).collect()
}

/// The same for a law that is nearly Gaussian.
pub fn bell(mean: f64, sd: f64, density: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    hump(mean - 4.0 * sd, mean + 4.0 * sd, density)
}
