//! The bounds, their assumptions and the verdicts on them, written once for all models.

mod analysis;
mod assumptions;
mod audit;
mod bounds;
mod claims;
mod datasets;
mod derived;
mod estimate;
mod explain;
mod identities;
mod localisation;
mod lower;
mod point;
mod premises;
mod rate;
mod regret;
mod sample;
mod terms;
mod user;

pub use analysis::Analysis;
pub use assumptions::Status;
pub use audit::{Finding, Verdict, judge_together};
pub use bounds::{BOUNDS, Bound, BoundSide, BoundStyle, Placement};
pub use datasets::{DatasetBounds, NO_DATASET_TERMS};
pub use derived::{inputs_of, needs};
pub use explain::{Absence, AbsenceKind};
pub use localisation::LocalisedBound;
pub use point::{Point, Reading};
pub use premises::Premises;
pub use rate::{Observation, Rate, RateFit};
pub use sample::{Sample, Simulated, Tally};
pub use user::{CurveSource, UserClaim, UserCurve, names_in_formulas, parameter_names};
