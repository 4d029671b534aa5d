//! The bounds, their assumptions and the verdicts on them, written once for all models.

mod analysis;
mod assumptions;
mod audit;
mod claims;
mod cover;
mod estimate;
mod localisation;
mod point;
mod rate;
mod rules;
mod transfer;

pub use analysis::{Analysis, Premises};
pub use assumptions::Status;
pub use audit::{Finding, Verdict, judge_together};
use estimate::Estimate;
pub use estimate::{Sample, Simulated, Tally};
pub use point::{Point, Reading};
pub use rate::{Observation, Rate, RateFit};
pub use rules::needs;
