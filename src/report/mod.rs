//! Results as tables, CSV, JSON and figure files.

mod audit;
mod claim;
mod export;
mod file;
mod fit;
mod results;
mod shard;
mod temper;
mod text;

pub use audit::{Audited, write_audit};
pub use claim::cache_path;
pub use export::{Cancelled, Export};
pub use file::{Destination, as_private_as};
pub use fit::FitReport;
pub use results::{Record, write_results};
pub use shard::{Header, ShardFile, merge, shard_line};
pub use temper::TemperReport;
pub use text::{Format, write_aligned};
