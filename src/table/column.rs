//! Whether a column holds numbers or labels, and which of its cells are missing.

use super::Remarks;
use super::names::quoted;
use super::number::{DecimalMark, LARGEST, without_sign};
use crate::contract::InputError;
use crate::numerics::text::shortest;
use csv::StringRecord;
use std::collections::BTreeSet;

const USUAL_CODES: &[&str] = &["na", "n/a", "nan", "null", "#n/a", ".", "-", "?"];

pub struct RawColumn {
    pub name: String,
    /// Whether the user declared its values to be labels.
    pub categorical: bool,
    /// The label that the user chose for the others to be compared with.
    pub baseline: Option<String>,
    /// Whether the user asked for an indicator for every label.
    pub keeps_every_label: bool,
    pub cells: StringRecord,
}

/// How a table writes its numbers and its missing values.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub mark: DecimalMark,
    /// The codes for a missing value. If there are none, the usual ones apply.
    pub missing: &'a [String],
}

impl Spelling<'_> {
    fn is_missing(self, cell: &str) -> bool {
        let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
        let is_usual = || {
            USUAL_CODES
                .iter()
                .any(|code| code.eq_ignore_ascii_case(cell))
        };
        let is_code = |code: &String| {
            let number = self.mark.parse(code.trim());
            code.trim().eq_ignore_ascii_case(cell)
                || (number.is_some() && number == self.mark.parse(cell))
        };
        cell.is_empty()
            || self.missing.iter().any(is_code)
            || (self.missing.is_empty() && (is_spreadsheet_error || is_usual()))
    }
}

pub struct Column<'a> {
    pub raw: RawColumn,
    spelling: Spelling<'a>,
    /// None for a column of labels. NaN stands for a cell that holds no number.
    numbers: Option<Vec<f64>>,
    /// The sign, such as %, that its numbers carry.
    sign: Option<char>,
}

impl<'a> Column<'a> {
    pub fn new(
        raw: RawColumn,
        spelling: Spelling<'a>,
        is_response: bool,
    ) -> Result<Self, InputError> {
        let name = &raw.name;
        let present = || raw.cells.iter().filter(|cell| !spelling.is_missing(cell));
        let filled = present().count();
        if filled == 0 {
            return Err(InputError::new(format!(
                "column '{name}' has no values: fill it, or leave it out with --exclude"
            )));
        }
        let signs = || present().filter_map(|cell| without_sign(cell).0);
        let sign = signs().next().filter(|_| 2 * signs().count() > filled);
        let number = |cell: &str| {
            let (own_sign, bare) = without_sign(cell);
            let is_readable = own_sign == sign && !spelling.is_missing(cell);
            spelling.mark.parse(&bare).filter(|_| is_readable)
        };
        let numbers = Vec::from_iter(
            raw.cells
                .iter()
                .map(|cell| number(cell).unwrap_or(f64::NAN)),
        );
        let count = numbers.iter().filter(|x| !x.is_nan()).count();
        let is_numeric = !raw.categorical && count > 0;
        if is_numeric && 2 * count < filled {
            let example = present()
                .find(|cell| number(cell).is_none())
                .unwrap_or_default();
            let distinct = BTreeSet::from_iter(present());
            return Err(if is_response && distinct.len() > 2 {
                neither_numbers_nor_two_labels(name, distinct)
            } else {
                InputError::new(format!(
                    "column '{name}' mixes numbers with text such as '{example:.40}': pass \
                     --categorical if they are all labels, or check --decimal and --missing"
                ))
            });
        }
        Ok(Self {
            raw,
            spelling,
            numbers: is_numeric.then_some(numbers),
            sign,
        })
    }

    pub fn numbers(&self) -> Option<&[f64]> {
        self.numbers.as_deref()
    }

    /// Its numbers in these rows, with remarks on whatever may not be meant as one.
    pub fn numbers_in(&self, rows: &[usize], remarks: &mut Remarks) -> Option<Vec<f64>> {
        let (name, numbers) = (&self.raw.name, self.numbers()?);
        let kept = Vec::from_iter(rows.iter().map(|&row| numbers[row]));
        if let Some(sign) = self.sign {
            remarks
                .notes
                .push(format!("read the numbers of '{name}' without their {sign}"));
        }
        if let Some(code) = likely_missing_code(&kept).map(shortest) {
            remarks.warnings.push(format!(
                "'{name}' has {code}, far from its other numbers: if that means missing, pass --missing {code}"
            ));
        }
        Some(kept)
    }

    pub fn is_readable(&self, row: usize) -> bool {
        match &self.numbers {
            Some(numbers) => !numbers[row].is_nan(),
            None => !self.spelling.is_missing(&self.raw.cells[row]),
        }
    }

    /// What is wrong with a cell that is not readable.
    pub fn fault(&self, row: usize) -> String {
        let cell = &self.raw.cells[row];
        let (sign, bare) = without_sign(cell);
        let is_number = [DecimalMark::Point, DecimalMark::Comma]
            .iter()
            .any(|mark| mark.parse(&bare).is_some());
        let is_huge = bare
            .parse::<f64>()
            .is_ok_and(|x| x.is_finite() && x.abs() > LARGEST);
        let fault = if cell.is_empty() {
            return "the cell is empty".into();
        } else if self.numbers.is_none() && self.spelling.missing.is_empty() {
            "is a missing value (if it is a label, pass --missing '')"
        } else if self.spelling.is_missing(cell) {
            "is a missing value"
        } else if is_huge {
            &format!("is over the limit of {LARGEST:e}")
        } else if is_number && sign != self.sign {
            "is not in the unit of the column's other cells"
        } else if is_number {
            "is not a number with this table's --decimal mark"
        } else {
            "is not a number"
        };
        format!("'{cell:.40}' {fault}")
    }
}

pub fn neither_numbers_nor_two_labels<'a>(
    name: &str,
    labels: impl IntoIterator<Item = &'a str>,
) -> InputError {
    let labels = Vec::from_iter(labels);
    InputError::new(format!(
        "the response '{name}' must hold numbers or two labels, but it has {}: {}",
        labels.len(),
        quoted(labels)
    ))
}

/// A number such as 99 or −999 that lies further from the others than they do from each other.
fn likely_missing_code(numbers: &[f64]) -> Option<f64> {
    let ends = |numbers: &mut dyn Iterator<Item = &f64>| {
        numbers.fold((f64::MAX, f64::MIN), |(low, high), &x| {
            (low.min(x), high.max(x))
        })
    };
    let (least, greatest) = ends(&mut numbers.iter());
    let is_nines = |x: &f64| (2..=7).any(|digits| x.abs() + 1.0 == f64::from(10_u32.pow(digits)));
    [least, greatest]
        .into_iter()
        .filter(is_nines)
        .find(|&code| {
            let (low, high) = ends(&mut numbers.iter().filter(|&&x| x != code));
            low < high && (low - code).max(code - high) > high - low
        })
}
