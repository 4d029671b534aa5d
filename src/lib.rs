//! The library under `mib-tui`, an explorer for the mutual information bound.

mod figure;
mod model;
mod numerics;
mod study;
mod table;
mod theory;

pub use model::{
    Batch, Estimator, Experiment, Facts, InputError, MODELS, Model, Parameter, PriorMass, Quantity,
    Sampler, Sampling, Setup, Value, Values,
};
pub use numerics::random::{Generator, Streams};
pub use study::Scenario;
pub use theory::{Finding, Point, Simulated, Verdict};
