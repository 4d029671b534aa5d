//! The library under `mib-tui`, an explorer for the mutual information bound.

mod figure;
mod model;
mod numerics;
mod table;

pub use model::{
    Batch, Estimator, Experiment, Facts, InputError, MODELS, Model, Parameter, PriorMass, Quantity,
    Sampler, Sampling, Setup, Value, Values,
};
pub use numerics::random::{Generator, Streams};
