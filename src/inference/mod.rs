//! Posteriors with no closed form, for any loss that is convex in each row's linear predictor.

mod gaussian;
mod importance;
mod optimiser;
mod smc;
mod target;
#[cfg(test)]
mod tests;

pub use gaussian::{Gaussian, Summary, normals};
pub use importance::{Method, Weighted, sample};
pub use optimiser::{Family, Optimum, optimise};
pub use target::{RowLoss, Smoothed, Target};
