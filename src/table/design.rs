//! From cells to a design matrix and a response.

use super::cells::Cells;
use super::column::{Column, Spelling, neither_numbers_nor_two_labels};
use super::labels::Labels;
use super::names::key;
use super::number::{DecimalMark, LARGEST};
use super::{Remarks, TableOptions, check_size};
use crate::contract::fitting::Variables;
use crate::contract::{Dataset, InputError};
use crate::numerics::moments::mean_and_sd;
use crate::numerics::text::shortest;
use faer::Mat;

/// The keys of the names under which programs save a row's number.
const INDEX_NAMES: [&str; 7] = ["", "index", "level0", "id", "row", "rownames", "obs"];

/// A column of the design, with its name.
type Term = (String, Vec<f64>);

pub fn build(
    table: Cells,
    options: &TableOptions,
    variables: Option<&Variables>,
    remarks: &mut Remarks,
) -> Result<Dataset, InputError> {
    let mark = options.decimal.map_or_else(|| table.decimal_mark(), Ok)?;
    if mark == DecimalMark::Comma && options.decimal.is_none() {
        remarks
            .notes
            .push("read the numbers with a decimal comma".into());
    }
    let spelling = Spelling {
        mark,
        missing: &options.missing,
    };
    let last = table.columns.len() - 1;
    let columns = (table.columns.into_iter().enumerate())
        .map(|(at, raw)| Column::new(raw, spelling, at == last));
    let mut columns = columns.collect::<Result<Vec<_>, _>>()?;
    let rows = table
        .summary_labels
        .observations(&columns, &table.lines, remarks);
    let rows = complete_rows(
        &columns,
        &rows,
        &table.lines,
        options.drop_missing,
        &mut remarks.notes,
    )?;
    let last = columns.remove(last);
    let response = response(&last, &rows, options, remarks)?;

    let mut terms = match variables {
        Some(variables) => input_terms(columns, variables, &rows, options, remarks)?,
        None if varies(&response) => regression_terms(columns, &rows, options, remarks)?,
        None => return Err(constant_response(&last, options)),
    };
    for (_, values) in terms
        .iter_mut()
        .filter(|term| options.standardize && varies(&term.1))
    {
        standardize(values);
    }
    check_size(rows.len(), terms.len())?;
    let design = Mat::from_fn(rows.len(), terms.len(), |row, term| terms[term].1[row]);
    let terms = terms.into_iter().map(|(name, _)| name).collect();
    Ok(Dataset {
        terms,
        design,
        response,
        response_name: last.raw.name,
        lines: rows.iter().map(|&row| table.lines[row]).collect(),
    })
}

/// The terms that vary, and then the intercept.
fn regression_terms(
    columns: Vec<Column>,
    rows: &[usize],
    options: &TableOptions,
    remarks: &mut Remarks,
) -> Result<Vec<Term>, InputError> {
    let mut terms = Vec::new();
    for column in columns {
        let (name, earlier) = (&column.raw.name, terms.len());
        add_terms(&mut terms, &column, rows, options, remarks)?;
        if terms.get(earlier).is_some_and(|term| varies(&term.1)) {
            continue;
        }
        if !options.predictors.is_empty() {
            return Err(InputError::new(format!(
                "column '{name}' is constant, like the intercept: take it out of --predictors{}",
                case_advice(&column, options)
            )));
        }
        terms.truncate(earlier);
        remarks
            .notes
            .push(format!("left out column '{name}', which is constant"));
    }
    terms.push(("intercept".into(), vec![1.0; rows.len()]));
    Ok(terms)
}

/// A term for each of a model file's scalar inputs, and for each element of its vector.
fn input_terms(
    columns: Vec<Column>,
    variables: &Variables,
    rows: &[usize],
    options: &TableOptions,
    remarks: &mut Remarks,
) -> Result<Vec<Term>, InputError> {
    let vector_columns = columns.len() + 1 - variables.inputs.len();
    let (mut terms, mut columns) = (Vec::new(), columns.into_iter());
    for (name, is_vector) in &variables.inputs {
        let (earlier, mut reduced) = (terms.len(), Vec::new());
        for column in columns
            .by_ref()
            .take(if *is_vector { vector_columns } else { 1 })
        {
            add_terms(&mut terms, &column, rows, options, remarks)?;
            if column.numbers().is_none() && !column.raw.keeps_every_label {
                reduced.push(column.raw.name);
            }
        }
        let own = &terms[earlier..];
        if own.is_empty() || (own.len() > 1 && !is_vector) {
            return Err(InputError::new(format!(
                "the input '{name}' needs numbers or two labels; only a vector takes more"
            )));
        }
        if *is_vector {
            let elements = (1..)
                .zip(own)
                .map(|(k, term)| format!("{name}[{k}] is '{}'", term.0));
            remarks.notes.push(Vec::from_iter(elements).join(", "));
            let declared = variables.declared_length;
            if (own.len() + 1..=own.len() + reduced.len()).contains(&declared) {
                remarks.warnings.push(format!(
                    "'{name}' is declared with {declared} elements but gets {}, since a baseline has no indicator: its effect is pinned at 0. For group effects, pass --no-baseline {}",
                    own.len(),
                    reduced.join(",")
                ));
            }
        }
    }
    Ok(terms)
}

/// Adds a predictor's numbers, or an indicator for each of its labels but any baseline.
fn add_terms(
    terms: &mut Vec<Term>,
    column: &Column,
    rows: &[usize],
    options: &TableOptions,
    remarks: &mut Remarks,
) -> Result<(), InputError> {
    let (name, baseline) = (&column.raw.name, column.raw.baseline.as_deref());
    if let Some(numbers) = column.numbers_in(rows, remarks) {
        if baseline.is_some() {
            return Err(InputError::new(format!(
                "--baseline needs labels, but '{name}' holds numbers: add it to --categorical"
            )));
        }
        let is_index = name == "X" || INDEX_NAMES.contains(&key(name).as_str());
        if is_index && options.predictors.is_empty() && numbers.is_sorted_by(|a, b| b - a >= 1.0) {
            remarks.warnings.push(format!(
                "'{name}' seems to number the rows, but is fitted as a predictor: --exclude leaves it out"
            ));
        }
        terms.push((name.clone(), numbers));
        return Ok(());
    }
    let labels = Labels::of(&column.raw, rows, options.keep_case, remarks)?;
    let baseline = baseline
        .map_or(Ok(0), |label| labels.find(label))
        .map_err(|error| error.at("--baseline"))?;
    let baseline = Some(baseline).filter(|_| !column.raw.keeps_every_label);
    if labels.names.len() > 1 {
        check_size(rows.len(), terms.len() + labels.names.len())?;
        let compared = |code: usize| {
            format!(
                "the indicators of '{name}' compare with '{}'",
                labels.names[code]
            )
        };
        remarks.notes.extend(baseline.map(compared));
        let lone = |label| format!("only one row of '{name}' is '{label}': check its spelling");
        remarks.notes.extend(labels.lone().map(lone));
    }
    for (code, label) in labels
        .names
        .iter()
        .enumerate()
        .filter(|pair| Some(pair.0) != baseline)
    {
        terms.push((format!("{name}={label}"), labels.indicator(code)));
    }
    Ok(())
}

/// The rows in which every cell is readable. Any other is an error, unless it may be dropped.
fn complete_rows(
    columns: &[Column],
    rows: &[usize],
    lines: &[usize],
    may_drop: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, InputError> {
    let faulty = |row: usize| columns.iter().find(|column| !column.is_readable(row));
    let total = rows.len();
    let kept: Vec<usize> = rows
        .iter()
        .copied()
        .filter(|&row| faulty(row).is_none())
        .collect();
    let Some((row, column)) = rows
        .iter()
        .copied()
        .find_map(|row| Some((row, faulty(row)?)))
    else {
        return Ok(kept);
    };
    let first = format!(
        "line {}, column '{}': {}",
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
    options: &TableOptions,
    remarks: &mut Remarks,
) -> Result<Vec<f64>, InputError> {
    let name = &column.raw.name;
    if let Some(numbers) = column.numbers_in(rows, remarks) {
        return match &options.event {
            Some(event) => numeric_event(name, &numbers, event, remarks),
            None => Ok(numbers),
        };
    }
    let labels = Labels::of(&column.raw, rows, options.keep_case, remarks)?;
    match &labels.names[..] {
        [_] => Err(constant_response(column, options)),
        [_, _] => {
            let event = options
                .event
                .as_ref()
                .map_or(Ok(1), |event| labels.find(event));
            let event = event.map_err(|error| error.at("--event"))?;
            let (one, zero) = (&labels.names[event], &labels.names[1 - event]);
            remarks
                .notes
                .push(format!("'{name}' is 1 for '{one}' and 0 for '{zero}'"));
            Ok(labels.indicator(event))
        }
        more => Err(neither_numbers_nor_two_labels(
            name,
            more.iter().map(String::as_str),
        )),
    }
}

/// 1 where a response of two numbers is `event`, and 0 where it is the other.
fn numeric_event(
    name: &str,
    numbers: &[f64],
    event: &str,
    remarks: &mut Remarks,
) -> Result<Vec<f64>, InputError> {
    let event = event.trim().parse().unwrap_or(f64::NAN);
    let mut others = numbers.iter().filter(|&&y| y != event);
    let other = others.next().copied().unwrap_or(f64::NAN);
    if others.any(|&y| y != other) {
        return Err(InputError::new(format!(
            "--event must be one of the two values of the response '{name}', which may have no third"
        )));
    }
    remarks.notes.push(format!(
        "'{name}' is 1 for {} and 0 for {}",
        shortest(event),
        shortest(other)
    ));
    Ok(numbers.iter().map(|&y| f64::from(y == event)).collect())
}

fn constant_response(column: &Column, options: &TableOptions) -> InputError {
    let (name, advice) = (&column.raw.name, case_advice(column, options));
    InputError::new(format!(
        "the response '{name}' is the same in every row{advice}"
    ))
}

/// What to add when a column is called constant, in case its labels were merged.
fn case_advice(column: &Column, options: &TableOptions) -> &'static str {
    if column.numbers().is_none() && !options.keep_case {
        "; labels that differ only in letter case need --keep-case"
    } else {
        ""
    }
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
