//! The library under `mib-tui`, an explorer for the mutual information bound.
//!
//! To compute bounds, put one of [`MODELS`] in a [`Scenario`] and evaluate it:
//!
//! ```
//! use mib_tui::{MODELS, Quantity, Scenario};
//!
//! let poisson = MODELS.iter().find(|model| model.name() == "poisson").unwrap();
//! let mut scenario = Scenario::new(*poisson);
//! scenario.set("alpha", "0.3")?;
//! let point = scenario.evaluate(1000)?;
//! let [risk, bound] = [Quantity::Renyi, Quantity::BoundMi].map(|q| point.simulated(q).unwrap());
//! assert!(risk.value < bound.value);
//! # Ok::<(), mib_tui::InputError>(())
//! ```
//!
//! To add a model, implement [`Model`], [`Experiment`] and [`Sampler`], and pass it to
//! [`run_command_line`]. [`Pictures`] adds the Posterior and Divergences views.
//! `docs/examples/log_normal.rs` is a whole one.

#![warn(missing_docs)]

mod charts;
mod cli;
mod contract;
mod figure;
mod fit;
mod inference;
mod language;
mod models;
mod numerics;
mod render;
mod report;
mod scene;
mod simulation;
mod table;
mod theory;
mod tui;

pub use cli::run_command_line;
pub use contract::{
    Batch, Cover, Divergences, Ellipse, Estimator, Experiment, Facts, Fitted, Identity, InputError,
    Marginal, Misspecification, Model, Objective, Parameter, Pictures, Plane, PriorMass, Quantity,
    Role, Sampler, Sampling, Section, Setup, Value, Values,
};
pub use models::MODELS;
pub use numerics::random::{Generator, Streams};
pub use simulation::Scenario;
pub use theory::{Finding, Point, Simulated, Verdict};
