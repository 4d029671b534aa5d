//! Chooses α from a table, in four ways that serve different purposes.
//!
//! - `coverage` bisects, on the same resamples of the rows throughout. A resample's posterior is
//!   Gaussian, from its MLE and the prior's curvature, or Student's for `linear` with unknown
//!   noise. The Monte Carlo error of α is 5 to 10%.
//! - `safebayes` searches a grid, refined near the best. It takes 4 to 32 orders of the rows, and
//!   refits whenever they have grown by 30%. The posterior is Gaussian at the mode, with unknown
//!   noise fixed at its estimate.
//! - `loo` searches the same grid. It is exact for `linear`, and otherwise takes weighted draws
//!   around a Gaussian fit: 1,000, or as few as 120 on a long table.

mod bootstrap;
mod choice;
mod expansion;
mod local_posterior;
mod prediction;
mod search;
mod study;
#[cfg(test)]
mod tests;

pub use choice::{Answer, Choice, Method, for_intervals};
pub use study::Tempering;
