//! Whether a column holds numbers or labels, and the terms that it becomes.

use super::cells::{RawColumn, folded};
use super::number::{DecimalMark, LARGEST};
use crate::model::{InputError, printable};
use std::collections::{BTreeMap, HashMap};

const MISSING: &[&str] = &["", "na", "n/a", "nan", "null", "#n/a", ".", "-", "?"];

/// A column with more labels than this is taken for an identifier, unless declared categorical.
const MOST_LABELS: usize = 50;

pub struct Column {
    pub raw: RawColumn,
    /// None for a column of labels. NaN stands for a cell that holds no number.
    numbers: Option<Vec<f64>>,
}

/// The values of a column in the rows that are kept.
pub enum Values {
    Numbers(Vec<f64>),
    /// The distinct labels in alphabetical order, and each row's position among them.
    Labels(Vec<String>, Vec<usize>),
}

impl Column {
    pub fn new(raw: RawColumn, mark: DecimalMark) -> Result<Self, InputError> {
        let name = &raw.name;
        let present = || raw.cells.iter().filter(|cell| !is_missing(cell));
        if present().next().is_none() {
            return Err(InputError::new(format!(
                "column '{name}' has no values: fill it, or leave it out with --exclude"
            )));
        }
        let numbers: Vec<f64> = raw
            .cells
            .iter()
            .map(|cell| mark.parse(cell).unwrap_or(f64::NAN))
            .collect();
        let count = numbers.iter().filter(|x| !x.is_nan()).count();
        if raw.categorical || count == 0 {
            return Ok(Self { raw, numbers: None });
        }
        if 2 * count < numbers.len() && 2 * count < present().count() {
            let example = present()
                .find(|cell| mark.parse(cell).is_none())
                .unwrap_or_default();
            return Err(InputError::new(format!(
                "column '{name}' mixes numbers with text such as '{example:.40}': pass \
                 --categorical if they are all labels, or check --decimal"
            )));
        }
        Ok(Self {
            raw,
            numbers: Some(numbers),
        })
    }

    pub fn is_readable(&self, row: usize) -> bool {
        match &self.numbers {
            Some(numbers) => !numbers[row].is_nan(),
            None => !is_missing(&self.raw.cells[row]),
        }
    }

    /// What is wrong with a cell that is not readable.
    pub fn fault(&self, row: usize) -> String {
        match &self.raw.cells[row] {
            "" => "the cell is empty".into(),
            cell if is_missing(cell) => format!("'{cell}' is a missing value"),
            cell if cell
                .parse::<f64>()
                .is_ok_and(|x| x.is_finite() && x.abs() > LARGEST) =>
            {
                format!("'{cell:.40}' is over the limit of {LARGEST:e}")
            }
            cell if DecimalMark::Point
                .parse(cell)
                .or(DecimalMark::Comma.parse(cell))
                .is_some() =>
            {
                format!("'{cell:.40}' is not a number with this table's --decimal mark")
            }
            cell => format!("'{cell:.40}' is not a number"),
        }
    }

    /// Labels that are the same once [`folded`] are one label.
    pub fn values(&self, rows: &[usize]) -> Result<Values, InputError> {
        if let Some(numbers) = &self.numbers {
            return Ok(Values::Numbers(
                rows.iter().map(|&row| numbers[row]).collect(),
            ));
        }
        let cells = || rows.iter().map(|&row| &self.raw.cells[row]);
        // Each spelling is folded once, and the first that occurs names its label.
        let (mut keys, mut spellings) = (HashMap::new(), BTreeMap::new());
        for cell in cells() {
            keys.entry(cell).or_insert_with(|| {
                spellings.entry(folded(cell)).or_insert(cell);
                folded(cell)
            });
        }
        let count = spellings.len();
        if !self.raw.categorical && count > MOST_LABELS.min(rows.len() / 2).max(2) {
            return Err(InputError::new(format!(
                "column '{}' holds {count} different texts, such as '{:.40}': leave it out with \
                 --exclude, or pass --categorical to give each an indicator",
                self.raw.name, &self.raw.cells[rows[0]]
            )));
        }
        let sorted: Vec<&String> = spellings.keys().collect();
        let codes = cells().map(|cell| sorted.partition_point(|key| **key < keys[cell]));
        Ok(Values::Labels(
            spellings.values().copied().map(printable).collect(),
            codes.collect(),
        ))
    }
}

/// Whether `cell` is blank, a usual word for "missing", or a spreadsheet error such as #DIV/0!.
fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
        || (cell.starts_with('#') && cell.ends_with(['!', '?']))
}
