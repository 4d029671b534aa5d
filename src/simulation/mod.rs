//! Scenario in, results out: batches, threads and cancellation.

mod animation;
mod counterexample;
mod curve;
mod effort;
mod engine;
mod moving;
mod ranges;
mod replicates;
mod scenario;
mod search;
mod single_datasets;
mod sizes;
mod sweep;
mod table;
mod target;
mod user_results;
mod variants;

pub use animation::{Animation, Averages, Footage, Framing, GROWING_DATASETS, Moment};
pub use counterexample::find_counterexample;
pub use curve::{Curve, CurvePoint};
pub use effort::{Effort, PRECISION};
pub use engine::{Simulation, Study};
pub use ranges::swept_values;
pub use replicates::Replicate;
pub use scenario::Scenario;
pub use search::{Case, Outcome, SEARCH_TIME, Search};
pub use sizes::{LARGEST_N, Sizes, parse_size};
pub use sweep::{Shard, Sweep, split_pair};
pub use table::TableStudy;
pub use target::{Needed, TARGET};
pub use user_results::USER_SERIES;
pub use variants::Variant;
