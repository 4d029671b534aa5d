//! Rows that sum up the others, and are no observations.

use super::Remarks;
use super::column::Column;
use super::rows::Row;

const TOTALS: [&str; 4] = ["total", "totals", "subtotal", "sum"];
const AVERAGES: [&str; 5] = ["mean", "average", "avg", "median", "stdev"];
/// A sum of rounded numbers is within this share of their rounded sum.
const ROUNDING: f64 = 2e-3;
/// Among fewer rows, one may well be the sum of the others by chance.
const LEAST_SUMMANDS: usize = 5;

/// The rows whose first filled cell starts or ends with a word such as "total".
#[derive(Default)]
pub struct SummaryLabels(Vec<Labelled>);

struct Labelled {
    row: usize,
    label: String,
    is_total: bool,
}

impl SummaryLabels {
    pub fn inspect(&mut self, index: usize, row: &Row) {
        let label = row
            .cells()
            .find(|cell| !cell.is_empty())
            .unwrap_or_default();
        let words = || {
            label
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
        };
        let is_among = |known: &[&str], word: Option<&str>| {
            word.is_some_and(|word| known.iter().any(|known| known.eq_ignore_ascii_case(word)))
        };
        let is_total = is_among(&TOTALS, words().next()) || is_among(&TOTALS, words().next_back());
        if is_total || (is_among(&AVERAGES, words().next()) && words().count() == 1) {
            self.0.push(Labelled {
                row: index,
                label: label.into(),
                is_total,
            });
        }
    }

    /// The rows that are observations. Summaries at the foot are left out, with a warning. They
    /// are known by a label that no other row has, or by holding the sums of the rows above.
    pub fn observations(
        &self,
        columns: &[Column],
        lines: &[usize],
        remarks: &mut Remarks,
    ) -> Vec<usize> {
        let (mut end, mut labelled) = (lines.len(), &self.0[..]);
        let mut leave_out = |row: usize, reason: &str| {
            remarks
                .warnings
                .push(format!("left out line {}, which {reason}", lines[row]));
        };
        while let [others @ .., last] = labelled
            && last.row + 1 == end
            && end > LEAST_SUMMANDS
            && others.iter().all(|other| other.label != last.label)
        {
            leave_out(last.row, &format!("is labelled '{:.40}'", last.label));
            (end, labelled) = (last.row, others);
        }
        let sums = [end - 1, 0]
            .into_iter()
            .find(|&row| holds_sums(columns, row, end));
        if let Some(row) = sums {
            leave_out(row, "holds the totals of the other rows");
        }
        if let Some(other) = labelled
            .iter()
            .find(|other| other.is_total && Some(other.row) != sums)
        {
            remarks.warnings.push(format!(
                "line {} is labelled '{:.40}', and counts as an observation: delete any rows that sum up others",
                lines[other.row], other.label
            ));
        }
        (0..end).filter(|&row| Some(row) != sums).collect()
    }
}

/// Whether `row` is the sum of the other rows before `end`, in two columns or in the only one.
fn holds_sums(columns: &[Column], row: usize, end: usize) -> bool {
    let numeric = || {
        columns
            .iter()
            .filter_map(Column::numbers)
            .filter(|numbers| numbers[row].is_finite())
    };
    let is_sum = |numbers: &&[f64]| {
        let others = || {
            (0..end)
                .filter(|&other| other != row)
                .map(|other| numbers[other])
                .filter(|x| x.abs() > 0.0)
        };
        let miss = (others().sum::<f64>() - numbers[row]).abs();
        others().count() >= LEAST_SUMMANDS && miss < ROUNDING * numbers[row].abs()
    };
    numeric().filter(is_sum).count() >= numeric().count().clamp(1, 2)
}
