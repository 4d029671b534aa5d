//! Reads a user's table into a design matrix and a response.

mod cells;
mod column;
mod design;
mod number;
mod options;
mod source;
#[cfg(test)]
mod tests;

pub use options::TableOptions;

use crate::model::{Dataset, InputError};
use std::path::Path;

/// The path of the embedded sample table.
pub const ANES96: &str = "builtin:anes96";

const MAX_BYTES: u64 = 1 << 30;
const MAX_ROWS: usize = 2_000_000;
/// Columns of the design, with the indicators and the intercept.
const MAX_TERMS: usize = 1_000;
/// Rows × terms.
const MAX_CELLS: usize = 50_000_000;

/// A table that is ready for regression.
#[derive(Debug, PartialEq)]
pub struct Loaded {
    pub dataset: Dataset,
    /// What was skipped, dropped or recoded on the way. Each is safe to print on a terminal.
    pub notes: Vec<String>,
}

/// Reads the delimited text file at `path`, or the embedded table if `path` is [`ANES96`].
pub fn load(path: &Path, options: &TableOptions) -> Result<Loaded, InputError> {
    let loaded = if path == Path::new(ANES96) {
        let mut options = options.clone();
        options.response.get_or_insert_with(|| "vote".into());
        parse(
            include_str!("../../assets/data/anes96.csv").into(),
            &options,
        )
    } else {
        source::read(path, options.encoding.as_deref()).and_then(|text| parse(text, options))
    };
    loaded.map_err(|error| error.at(path.display()))
}

fn parse(text: String, options: &TableOptions) -> Result<Loaded, InputError> {
    let mut notes = Vec::new();
    let cells = cells::read(&text, options, &mut notes)?;
    drop(text);
    let dataset = design::build(cells, options, &mut notes)?;
    let notes = notes
        .iter()
        .map(|note| crate::model::printable(note))
        .collect();
    Ok(Loaded { dataset, notes })
}

/// Refuses a design beyond the limits.
fn check_size(rows: usize, terms: usize) -> Result<(), InputError> {
    let limits = [
        (rows, MAX_ROWS, "rows"),
        (terms, MAX_TERMS, "terms; choose some with --predictors"),
        (rows * terms, MAX_CELLS, "rows × terms"),
    ];
    limits
        .into_iter()
        .find(|(size, limit, _)| size > limit)
        .map_or(Ok(()), |(_, limit, unit)| {
            let limit = crate::numerics::text::grouped(limit as u64);
            Err(InputError::new(format!(
                "the table is over the limit of {limit} {unit}"
            )))
        })
}
