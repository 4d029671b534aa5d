//! What all reports share: their formats, aligned tables and safe cells.

use crate::numerics::text::{shortest, spreadsheet_text};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
    #[value(alias = "tex")]
    Latex,
}

/// Writes rows in left-aligned columns, each line starting with `indent`.
pub fn write_aligned(out: &mut dyn Write, indent: &str, rows: &[Vec<String>]) -> io::Result<()> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.width())
            .max()
    };
    let widths: Vec<usize> = (0..columns).filter_map(width).collect();
    for row in rows {
        let pad = |(cell, width): (&String, &usize)| {
            format!("{cell}{}", " ".repeat(width - cell.width() + 2))
        };
        let line: String = row.iter().zip(&widths).map(pad).collect();
        writeln!(out, "{indent}{}", line.trim_end())?;
    }
    Ok(())
}

/// A number that survives CSV and JSON. Infinity is the text "inf" in both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "serde_json::Value", try_from = "serde_json::Value")]
pub struct Number(pub f64);

impl From<Number> for serde_json::Value {
    fn from(Number(value): Number) -> Self {
        if value.is_finite() {
            value.into()
        } else {
            shortest(value).into()
        }
    }
}

impl TryFrom<serde_json::Value> for Number {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        value
            .as_f64()
            .or_else(|| value.as_str()?.parse().ok())
            .map(Self)
            .ok_or("not a number")
    }
}

/// Writes rows of cells under `columns`, as CSV, LaTeX, or a JSON array with an object for each row.
pub fn write_cells(
    out: &mut dyn Write,
    format: Format,
    columns: &[&str],
    rows: impl Iterator<Item = Vec<serde_json::Value>>,
) -> io::Result<()> {
    use serde_json::Value;
    if format == Format::Latex {
        return super::booktabs::write_cells(out, columns, rows.collect(), &[]);
    }
    if format == Format::Json {
        write!(out, "[")?;
        for (index, row) in rows.enumerate() {
            let object = Value::Object(columns.iter().map(|&name| name.into()).zip(row).collect());
            write!(out, "{}\n  {object}", if index == 0 { "" } else { "," })?;
        }
        return writeln!(out, "\n]");
    }
    let text = |cell: Value| match cell {
        Value::Null => String::new(),
        Value::String(text) if text == "-inf" => text,
        Value::String(text) => spreadsheet_text(&text).into(),
        Value::Number(number) if number.is_f64() => shortest(number.as_f64().unwrap_or_default()),
        other => other.to_string(),
    };
    let mut writer = csv::Writer::from_writer(out);
    let unwrapped = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    writer.write_record(columns).map_err(unwrapped)?;
    for row in rows {
        writer
            .write_record(row.into_iter().map(text))
            .map_err(unwrapped)?;
    }
    writer.flush()
}
