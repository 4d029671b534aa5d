//! Results as tables, CSV, JSON and figure files.

mod animation;
mod audit;
mod booktabs;
mod claims;
mod curve_rows;
mod draws;
mod export;
mod file;
mod fit;
mod handout;
mod labels;
mod name_lock;
mod paper;
mod recipe;
mod replicates;
mod results;
mod shard;
mod temper;
mod text;
mod wide;

pub use audit::{Audited, write_audit};
pub use claims::{search_lines, sides_of, write_claims};
pub use draws::SavedDraws;
pub use export::{Cancelled, Export};
pub use file::{Destination, as_private_as};
pub use fit::FitReport;
pub use handout::Handout;
pub use name_lock::cache_path;
pub use paper::PaperOptions;
pub use recipe::Recipe;
pub use replicates::write_replicates;
pub use results::{Record, write_results};
pub use shard::{Header, ShardFile, merge, shard_line};
pub use temper::TemperReport;
pub use text::{Format, write_aligned};
pub use wide::{write_for_reading, write_wide_cells};
