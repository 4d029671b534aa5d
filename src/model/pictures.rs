//! What a model offers the Posterior and Divergences views.

use super::{Estimator, Sampling};
use crate::numerics::random::Streams;

/// Optional pictures of an experiment. Each is computed in the background.
pub trait Pictures: Sync {
    /// The estimator's law along one coordinate. The localised prior is ∝ exp(−t·D_α)·π, with
    /// t = `localisation`.
    fn marginal(&self, _sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        None
    }

    /// For one dataset, the first two coordinates of each posterior that the model offers.
    fn plane(&self, _sampling: Sampling, _streams: &mut Streams) -> Option<Plane> {
        None
    }

    /// For one dataset, the Donsker–Varadhan objective over Gaussian laws on one coordinate.
    fn objective(&self, _n: u64, _streams: &mut Streams) -> Option<Objective> {
        None
    }

    /// The divergences from P₀ as one coordinate moves and the others stay at θ₀.
    fn section(&self) -> Option<Section<'_>> {
        None
    }
}

/// Laws on one coordinate, as their heights on a common grid.
pub struct Marginal<'a> {
    pub axis: String,
    /// Increasing, and wide enough to show nearly all of the average posterior.
    pub grid: Vec<f64>,
    /// Whether heights are probabilities of the grid's points, and not densities.
    pub discrete: bool,
    pub truth: Option<f64>,
    pub prior: Option<Vec<f64>>,
    pub localised_prior: Option<Vec<f64>>,
    /// ρ̄, where it is known exactly.
    pub average: Option<Vec<f64>>,
    /// Draws one dataset, the same for every estimator, and fits it.
    pub draw: Box<dyn Fn(&mut Streams) -> Fitted + Sync + 'a>,
}

/// The estimator's law for one dataset.
#[derive(Clone, Debug, PartialEq)]
pub enum Fitted {
    /// Its heights on the grid.
    Law(Vec<f64>),
    Point(f64),
    /// This dataset has no estimate, and why.
    Missing(&'static str),
}

/// Posteriors of one dataset in two coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    pub axes: [String; 2],
    pub truth: [f64; 2],
    pub ellipses: Vec<Ellipse>,
}

/// The mean and covariance of one posterior in two coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Ellipse {
    pub estimator: Estimator,
    pub mean: [f64; 2],
    pub variances: [f64; 2],
    pub covariance: f64,
    /// Whether they were estimated from random draws.
    pub simulated: bool,
}

/// ρ(h) + KL(ρ‖π) with h = nα·LRₙ, for ρ = N(mean, sd²).
pub struct Objective {
    pub posterior_mean: f64,
    pub posterior_sd: f64,
    /// −log π(exp(−h)), from the marginal likelihood.
    pub free_energy: f64,
    /// ρ(h) and KL(ρ‖π) for a mean and a standard deviation.
    pub terms: Box<dyn Fn(f64, f64) -> (f64, f64)>,
}

/// A line through θ₀.
pub struct Section<'a> {
    pub axis: String,
    pub truth: f64,
    /// The stretch to show, inside Θ.
    pub range: (f64, f64),
    /// The Fisher information along the line; None if the model is not regular.
    pub fisher: Option<f64>,
    /// The divergences at a point of the line, for a Rényi order in (0, 1).
    pub at: Box<dyn Fn(f64, f64) -> Divergences + 'a>,
}

/// Divergences between P_θ and P₀. Each may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Divergences {
    /// KL(P₀‖P_θ).
    pub kl: f64,
    /// KL(P_θ‖P₀), the limit of `renyi` as its order tends to 1.
    pub reverse_kl: f64,
    /// Dₐ(P_θ‖P₀).
    pub renyi: f64,
}
