//! From text to the cells of the chosen columns.

use super::column::RawColumn;
use super::layout::Layout;
use super::names::{choose_columns, is_unnamed, position, positions};
use super::number::{DecimalMark, without_sign};
use super::rows::rows;
use super::summaries::SummaryLabels;
use super::{Remarks, TableOptions, check_size};
use crate::contract::InputError;
use crate::contract::fitting::Variables;
use csv::StringRecord;

/// The cells of the predictors, followed by those of the response.
pub struct Cells {
    pub columns: Vec<RawColumn>,
    /// The line of the file on which each row starts, from 1.
    pub lines: Vec<usize>,
    pub delimiter: u8,
    pub summary_labels: SummaryLabels,
}

pub fn read(
    text: String,
    options: &TableOptions,
    variables: Option<&Variables>,
    remarks: &mut Remarks,
) -> Result<Cells, InputError> {
    let (mut layout, text) = Layout::of(text, options)?;
    remarks.notes.append(&mut layout.notes);
    let names = &layout.names;
    let mut rows = rows(&text, layout.delimiter).skip_while(|row| row.line < layout.header_line);
    if let Some(header) = rows.next() {
        header.check_quotes(layout.delimiter)?;
    }
    let chosen = choose_columns(names, options, variables)?;
    let mut table = Cells {
        columns: empty_columns(names, &chosen, options)?,
        lines: Vec::new(),
        delimiter: layout.delimiter,
        summary_labels: SummaryLabels::default(),
    };
    let is_left_out = |at: &usize| is_unnamed(&names[*at]) && !chosen.contains(at);
    let mut unnamed = Vec::from_iter((0..names.len()).filter(is_left_out));
    let mut long_rows = Vec::new();
    for row in rows {
        check_size(table.lines.len() + 1, chosen.len())?;
        layout.check(&row)?;
        let cell = |at: usize| row.cell(at + usize::from(layout.has_row_names));
        for at in unnamed.extract_if(.., |at| !cell(*at).is_empty()) {
            remarks.notes.push(match names[at].as_str() {
                "" => format!("left out column {}, which has no name", at + 1),
                name => format!("left out column '{name}', which had no name when it was saved"),
            });
        }
        for (column, &at) in table.columns.iter_mut().zip(&chosen) {
            column.cells.push_field(cell(at));
        }
        long_rows.extend(row.spans_lines().then_some(row.line));
        table.summary_labels.inspect(table.lines.len(), &row);
        table.lines.push(row.line);
    }
    if table.lines.is_empty() {
        return Err(InputError::new("there are no rows below the header"));
    }
    if let Some((first, others)) = long_rows.split_first() {
        let others = match others.len() {
            0 => String::new(),
            count => format!(" (as do {count} more)"),
        };
        remarks.warnings.push(format!(
            "a quoted cell in line {first} runs over several lines{others}: check that no rows are inside it"
        ));
    }
    Ok(table)
}

fn empty_columns(
    names: &[String],
    chosen: &[usize],
    options: &TableOptions,
) -> Result<Vec<RawColumn>, InputError> {
    let categorical = positions(names, &options.categorical)?;
    let unreduced = positions(names, &options.no_baseline)?;
    let predictors = &chosen[..chosen.len() - 1];
    if let Some(&at) = unreduced.iter().find(|at| !predictors.contains(at)) {
        return Err(InputError::new(format!(
            "--no-baseline names '{}', which is not a predictor",
            names[at]
        )));
    }
    let column = |at: &usize| RawColumn {
        name: names[*at].clone(),
        categorical: categorical.contains(at) || unreduced.contains(at),
        keeps_every_label: unreduced.contains(at),
        baseline: None,
        cells: StringRecord::new(),
    };
    let mut columns = Vec::from_iter(chosen.iter().map(column));
    for pair in &options.baseline {
        // The name and the label may each hold an = of their own.
        let splits = pair
            .match_indices('=')
            .map(|(at, _)| Ok((position(names, &pair[..at])?, &pair[at + 1..])));
        let misspelt =
            || InputError::new(format!("--baseline takes COLUMN=LABEL, not '{pair:.40}'"));
        let (at, label) = splits
            .reduce(Result::or)
            .unwrap_or_else(|| Err(misspelt()))?;
        let Some(predictor) = predictors.iter().position(|&chosen| chosen == at) else {
            return Err(InputError::new(format!(
                "--baseline names '{}', which is not a predictor; for the response, use --event",
                names[at]
            )));
        };
        if unreduced.contains(&at) {
            return Err(InputError::new(format!(
                "--baseline and --no-baseline both name '{}'",
                names[at]
            )));
        }
        columns[predictor].baseline = Some(label.into());
    }
    Ok(columns)
}

impl Cells {
    /// The mark that the table's numbers show. Where they leave it open, as 1,234 does, the user
    /// must say.
    pub fn decimal_mark(&self) -> Result<DecimalMark, InputError> {
        let mut ambiguous = None;
        for column in self.columns.iter().filter(|column| !column.categorical) {
            let cells = column.cells.iter().zip(&self.lines);
            for (cell, line) in cells.filter(|(cell, _)| cell.contains(['.', ','])) {
                let bare = without_sign(cell).1;
                match (
                    DecimalMark::Point.parse(&bare),
                    DecimalMark::Comma.parse(&bare),
                ) {
                    (Some(_), None) => return Ok(DecimalMark::Point),
                    (None, Some(_)) => return Ok(DecimalMark::Comma),
                    // Between commas, 1.234 is the standard spelling of a fraction.
                    (Some(_), Some(_)) if self.delimiter != b',' || cell.contains(',') => {
                        ambiguous.get_or_insert((line, &column.name, cell));
                    }
                    _ => {}
                }
            }
        }
        ambiguous.map_or(Ok(DecimalMark::Point), |(line, name, cell)| {
            Err(InputError::new(format!(
                "line {line}, column '{name}': '{cell}' may be a fraction or thousands; pass \
                 --decimal point or --decimal comma"
            )))
        })
    }
}
