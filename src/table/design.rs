//! From cells to a design matrix and a response.

use super::cells::Cells;
use super::column::{Column, Values};
use super::number::{DecimalMark, LARGEST};
use super::{TableOptions, check_size};
use crate::model::{Dataset, InputError};
use crate::numerics::moments::mean_and_sd;
use faer::Mat;

pub fn build(
    table: Cells,
    options: &TableOptions,
    notes: &mut Vec<String>,
) -> Result<Dataset, InputError> {
    let mark = options
        .decimal
        .map_or_else(|| DecimalMark::of(&table), Ok)?;
    if mark == DecimalMark::Comma && options.decimal.is_none() {
        notes.push("read the numbers with a decimal comma".into());
    }
    let columns = table.columns.into_iter().map(|raw| Column::new(raw, mark));
    let mut columns = columns.collect::<Result<Vec<_>, _>>()?;
    let rows = complete_rows(&columns, &table.lines, options.drop_missing, notes)?;
    let last = columns.remove(columns.len() - 1);
    let response = response(&last, &rows, notes)?;

    let mut terms = Vec::new();
    for column in columns {
        let name = &column.raw.name;
        match column.values(&rows)? {
            Values::Numbers(numbers) if varies(&numbers) => terms.push((name.clone(), numbers)),
            Values::Labels(labels, codes) if labels.len() > 1 => {
                check_size(rows.len(), terms.len() + labels.len())?;
                notes.push(format!(
                    "the indicators of '{name}' compare with '{}'",
                    labels[0]
                ));
                notes.extend(lone_label(name, &labels, &codes));
                for (code, label) in labels.iter().enumerate().skip(1) {
                    let indicator = codes.iter().map(|&c| f64::from(c == code)).collect();
                    terms.push((format!("{name}={label}"), indicator));
                }
            }
            _ if options.predictors.is_empty() => {
                notes.push(format!("left out column '{name}', which is constant"));
            }
            _ => {
                return Err(InputError::new(format!(
                    "column '{name}' is constant, like the intercept: take it out of --predictors"
                )));
            }
        }
    }
    if options.standardize {
        terms.iter_mut().for_each(|(_, values)| standardize(values));
    }
    terms.push(("intercept".into(), vec![1.0; rows.len()]));
    check_size(rows.len(), terms.len())?;
    let design = Mat::from_fn(rows.len(), terms.len(), |row, term| terms[term].1[row]);
    let terms = terms.into_iter().map(|(name, _)| name).collect();
    Ok(Dataset {
        terms,
        design,
        response,
        response_name: last.raw.name,
    })
}

/// The rows in which every cell is readable. Any other is an error, unless it may be dropped.
fn complete_rows(
    columns: &[Column],
    lines: &[usize],
    may_drop: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, InputError> {
    let faulty = |row: usize| columns.iter().find(|column| !column.is_readable(row));
    let total = lines.len();
    let kept: Vec<usize> = (0..total).filter(|&row| faulty(row).is_none()).collect();
    let Some((row, column)) = (0..total).find_map(|row| Some((row, faulty(row)?))) else {
        return Ok(kept);
    };
    let first = format!(
        "row {}, column '{}': {}",
        lines[row],
        column.raw.name,
        column.fault(row)
    );
    let share = format!("{} of {total} rows", total - kept.len());
    if kept.is_empty() {
        Err(InputError::new(format!(
            "no row is complete; the first fault is in {first}"
        )))
    } else if may_drop {
        notes.push(format!("dropped {share}; the first is {first}"));
        Ok(kept)
    } else {
        Err(InputError::new(format!(
            "{first}; --drop-missing would drop {share}"
        )))
    }
}

fn response(
    column: &Column,
    rows: &[usize],
    notes: &mut Vec<String>,
) -> Result<Vec<f64>, InputError> {
    let name = &column.raw.name;
    match column.values(rows)? {
        Values::Numbers(numbers) if varies(&numbers) => Ok(numbers),
        Values::Labels(labels, codes) if labels.len() == 2 => {
            notes.push(format!(
                "'{name}' is 1 for '{}' and 0 for '{}'",
                labels[1], labels[0]
            ));
            Ok(codes.into_iter().map(|code| code as f64).collect())
        }
        Values::Labels(labels, _) if labels.len() > 2 => Err(InputError::new(format!(
            "the response '{name}' must hold numbers or two labels, but it has {}: {:.120}",
            labels.len(),
            labels.join(", ")
        ))),
        _ => Err(InputError::new(format!(
            "the response '{name}' is the same in every row"
        ))),
    }
}

/// A note on the first label that occurs once, which is how a misspelling looks.
fn lone_label(name: &str, labels: &[String], codes: &[usize]) -> Option<String> {
    let mut counts = vec![0; labels.len()];
    codes.iter().for_each(|&code| counts[code] += 1);
    let label = &labels[counts.iter().position(|&count| count == 1)?];
    Some(format!(
        "only one row of '{name}' is '{label}': check its spelling"
    ))
}

fn varies(values: &[f64]) -> bool {
    values
        .iter()
        .any(|x| (x - values[0]).abs() >= 1.0 / LARGEST)
}

fn standardize(values: &mut [f64]) {
    let (mean, sd) = mean_and_sd(values.to_vec());
    values.iter_mut().for_each(|x| *x = (*x - mean) / sd);
}
