//! Reads a user's table into a design matrix and a response.

mod cells;
mod column;
mod curve;
mod design;
mod header;
mod labels;
mod layout;
mod names;
mod number;
mod options;
mod rows;
mod source;
mod summaries;
#[cfg(test)]
mod tests;

pub use curve::{CurveRow, read_curve};
pub use header::{column_names, knowing_columns};
pub use options::TableOptions;

use crate::contract::fitting::{Fitting, Variables};
use crate::contract::{Dataset, InputError, Model};
use std::path::Path;

/// The path of the embedded sample table.
pub const ANES96: &str = "builtin:anes96";

/// The path that stands for standard input.
const STANDARD_INPUT: &str = "-";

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
    pub remarks: Remarks,
}

/// What the user should know of the reading. Each is safe to print on a terminal.
#[derive(Debug, Default, PartialEq)]
pub struct Remarks {
    /// What was skipped, dropped or recoded on the way.
    pub notes: Vec<String>,
    /// Where the reading may not be what was meant.
    pub warnings: Vec<String>,
}

impl Remarks {
    /// The notes, and then the warnings marked as such.
    pub fn into_lines(self) -> Vec<String> {
        let warnings = self.warnings.iter().map(|text| format!("warning: {text}"));
        self.notes.into_iter().chain(warnings).collect()
    }
}

/// Whether `path` names a file, and not the embedded table or standard input.
pub fn is_file(path: &Path) -> bool {
    path != Path::new(ANES96) && path != Path::new(STANDARD_INPUT)
}

/// Reads the delimited text file at `path`, the embedded table [`ANES96`], or standard input.
/// Its columns are those of a regression.
pub fn load(path: &Path, options: &TableOptions) -> Result<Loaded, InputError> {
    load_variables(path, options, None)
}

/// The same with the columns that `model` reads. For a model file the design is its inputs, in order.
pub fn load_for(
    model: &dyn Model,
    path: &Path,
    options: &TableOptions,
) -> Result<Loaded, InputError> {
    load_variables(
        path,
        options,
        model.fitting().and_then(Fitting::variables).as_ref(),
    )
}

fn load_variables(
    path: &Path,
    options: &TableOptions,
    variables: Option<&Variables>,
) -> Result<Loaded, InputError> {
    let (mut options, is_embedded) = (options.clone(), path == Path::new(ANES96));
    let usual = variables.map(|variables| variables.response.clone());
    options.response = options
        .response
        .or(usual)
        .or(is_embedded.then(|| "vote".into()));
    let loaded = text_at(path, &options).and_then(|text| parse(text, &options, variables));
    loaded.map_err(|error| match path.to_str() {
        Some(STANDARD_INPUT) => error.at("standard input"),
        _ => error.at(path.display()),
    })
}

fn text_at(path: &Path, options: &TableOptions) -> Result<String, InputError> {
    match path == Path::new(ANES96) {
        true => Ok(include_str!("../../assets/data/anes96.csv").into()),
        false => source::read(path, options.encoding.as_deref()),
    }
}

fn parse(
    text: String,
    options: &TableOptions,
    variables: Option<&Variables>,
) -> Result<Loaded, InputError> {
    let mut remarks = Remarks::default();
    let cells = cells::read(text, options, variables, &mut remarks)?;
    let dataset = design::build(cells, options, variables, &mut remarks)?;
    for text in remarks.notes.iter_mut().chain(&mut remarks.warnings) {
        *text = crate::contract::printable(text);
    }
    Ok(Loaded { dataset, remarks })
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
