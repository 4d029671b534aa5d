//! Chooses α from a table, in four ways that serve different purposes.

mod bootstrap;
mod choice;
mod local_posterior;
mod prediction;
mod search;
mod study;
#[cfg(test)]
mod tests;

pub use choice::{Answer, Choice, Method, for_intervals};
pub use study::Tempering;
