//! Models with Gaussian noise and a Gaussian prior, where everything has a closed form.

mod boxed;
mod draws;
mod estimator;
mod experiment;
mod forms;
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
