//! A curve that was computed elsewhere: the columns `n`, `value` and perhaps `se`.

use super::layout::Layout;
use super::names::position;
use super::{Remarks, TableOptions, cells, source};
use crate::contract::InputError;
use std::path::Path;

const MOST_ROWS: usize = 10_000;
const MOST_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurveRow {
    pub n: u64,
    pub value: f64,
    pub se: Option<f64>,
}

/// Its rows, by increasing n.
pub fn read_curve(path: &Path) -> Result<Vec<CurveRow>, InputError> {
    if path
        .metadata()
        .is_ok_and(|file| !file.is_file() || file.len() > MOST_BYTES)
    {
        return Err(InputError::new("a curve is a plain file of at most 8 MiB").at(path.display()));
    }
    source::read(path, None)
        .and_then(parse)
        .map_err(|error| error.at(path.display()))
}

fn parse(text: String) -> Result<Vec<CurveRow>, InputError> {
    let mut options = TableOptions {
        response: Some("value".into()),
        ..TableOptions::default()
    };
    let names = Layout::of(text.clone(), &options)?.0.names;
    let has = |name: &&str| position(&names, name).is_ok();
    if !["n", "value"].iter().all(has) {
        return Err(InputError::new(format!(
            "a curve needs one column n and one column value, and may have se; this has {:.200}",
            names.join(", ")
        )));
    }
    options.predictors = ["n", "se"]
        .into_iter()
        .filter(has)
        .map(String::from)
        .collect();
    let table = cells::read(text, &options, None, &mut Remarks::default())?;
    if table.lines.len() > MOST_ROWS {
        return Err(InputError::new("a curve has at most 10,000 rows"));
    }
    let mark = table.decimal_mark()?;
    let mut rows = Vec::new();
    for (row, line) in table.lines.iter().enumerate() {
        let number = |column: usize, what: &str, is_valid: fn(f64) -> bool| {
            let column = &table.columns[column];
            let cell = column.cells[row].trim();
            let value = mark.parse(cell).or(cell.parse().ok());
            value.filter(|&value| is_valid(value)).ok_or_else(|| {
                InputError::new(format!(
                    "line {line}: {} must be {what}, not '{cell:.40}'",
                    column.name
                ))
            })
        };
        let last = table.columns.len() - 1;
        let has_se =
            last == 2 && !["", "NA", "NaN", "nan"].contains(&table.columns[1].cells[row].trim());
        let is_size = |n: f64| n.fract() == 0.0 && (1.0..=1e9).contains(&n);
        let read = CurveRow {
            n: number(0, "a whole number from 1 to 1e9", is_size)? as u64,
            value: number(last, "a number", |value| !value.is_nan())?,
            se: has_se
                .then(|| number(1, "0 or more", |se| se >= 0.0))
                .transpose()?,
        };
        rows.push((read, line));
    }
    rows.sort_by_key(|(row, _)| row.n);
    match rows.windows(2).find(|pair| pair[0].0.n == pair[1].0.n) {
        Some([(row, first), (_, second)]) => Err(InputError::new(format!(
            "lines {first} and {second} both have n = {}: a curve has one value at each n",
            row.n
        ))),
        _ => Ok(rows.into_iter().map(|(row, _)| row).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_reads_the_same_however_it_was_saved() {
        let expected = [(10, 0.5, Some(0.01)), (100, 0.25, None)].map(|(n, value, se)| CurveRow {
            n,
            value,
            se,
        });
        for text in [
            "n,value,se\n10,0.5,0.01\n100,0.25,\n",
            "\"\",\"value\",\"N\",\"SE\",\"method\"\r\n\"1\",0.25,1e2,NA,\"nuts\"\r\n\"2\",0.5,10,0.01,\"nuts\"\r\n",
            "n;value;se\n10;0,5;0,01\n100;0,25;\n",
            "n\tse\tvalue\n10.0\t0.01\t5e-1\n100.0\tnan\t.25\n\n",
        ] {
            assert_eq!(parse(text.into()).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_bad_row_is_refused_with_its_line() {
        for (text, cause) in [
            ("n,loss\n10,1\n", "this has n, loss"),
            ("n,value\n10,1\n2.5,1\n", "line 3: n must be a whole number"),
            ("n,value\n10,1\n20,NA\n", "line 3: value must be a number"),
            ("n,value,se\n10,1,-1\n", "line 2: se must be 0 or more"),
            ("n,value\n10,1\n20,2\n10,3\n", "lines 2 and 4"),
            ("n,value\n", "no rows"),
        ] {
            let error = parse(text.into()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
