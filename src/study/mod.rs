//! Scenario in, results out: batches, threads and cancellation.

mod effort;
mod engine;
mod scenario;
mod sizes;

pub use effort::{Effort, PRECISION};
pub use engine::{Simulation, Study};
pub use scenario::Scenario;
pub use sizes::{LARGEST_N, Sizes, parse_size};
