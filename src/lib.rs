//! The library under `mib-tui`, an explorer for the mutual information bound.

mod cli;
mod figure;
mod fit;
mod model;
mod numerics;
mod report;
mod scene;
mod study;
mod table;
mod theory;
mod tui;

pub use cli::run_command_line;
pub use model::{
    Batch, Estimator, Experiment, Facts, InputError, MODELS, Model, Parameter, PriorMass, Quantity,
    Sampler, Sampling, Setup, Value, Values,
};
pub use numerics::random::{Generator, Streams};
pub use study::Scenario;
pub use theory::{Finding, Point, Simulated, Verdict};
