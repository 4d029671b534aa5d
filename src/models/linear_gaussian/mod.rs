//! Models with Gaussian noise and a Gaussian prior, where everything has a closed form.
//!
//! The method of each step:
//!
//! - Set-up: One singular value decomposition of a root of A, for `correlated` and `linear`. A and
//!   Λ are then both diagonal.
//! - An exact value: A sum over the distinct eigenvalues: one for `gaussian`, d otherwise. The `mi`
//!   and `hellinger2` of `mean-field` take a Cholesky factorisation for each n.
//! - A replicate: Draws the noise in X̄, and averages over ρ̂ in closed form. For the `gaussian`
//!   posterior only the noise's length and its component along θ₀ matter, so the cost does not grow
//!   with d.
//! - The MLEs in a box: One coordinate's law, by Simpson's rule for `mle` and by a sum over the
//!   cells within 39 standard deviations of θ₀ for `net-mle`. The cover is never enumerated. For
//!   `mi_one` each edge or cell is an atom, whose chance given X₁ is averaged by the trapezoid
//!   rule.

mod boxed;
mod draws;
mod estimator;
mod experiment;
mod forms;
mod growth;
mod mean_field;
mod models;
mod one_observation;
mod pictures;
mod prior_mass;
mod sampler;
mod spectrum;
mod truth;

use crate::contract::Quantity;
pub use estimator::LinearGaussian;
pub use models::{Correlated, Gaussian, Sequence};
pub use spectrum::Spectrum;

pub const LOSSES: &[Quantity] = &[
    Quantity::SqError,
    Quantity::Kl,
    Quantity::Renyi,
    Quantity::Hellinger2,
];
