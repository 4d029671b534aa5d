//! The results of `run` with a column for each quantity, and as a table for a paper.

use super::booktabs::{self, write_tabular};
use super::results::{Record, Row, setting_cells};
use super::shard::Header;
use super::text::{Format, write_aligned, write_cells};
use crate::contract::{Quantity, printable};
use crate::models::MODELS;
use crate::numerics::text::{rounded, shortest, with_error};
use crate::render::latex_text;
use serde_json::{Value, json};
use std::io::{self, Write};

/// A quantity by one method.
#[derive(Clone, Copy, PartialEq)]
struct ValueColumn<'a> {
    quantity: &'a str,
    is_simulated: bool,
}

impl<'a> ValueColumn<'a> {
    fn of(row: &'a Row) -> Self {
        Self {
            quantity: &row.quantity,
            is_simulated: row.se.is_some(),
        }
    }

    /// Those that any record has, with a quantity's exact values before its simulated ones.
    fn all(records: &'a [Record]) -> Vec<Self> {
        let mut columns = Vec::new();
        for column in records.iter().flat_map(|record| &record.rows).map(Self::of) {
            if !columns.contains(&column) {
                let twin = columns
                    .iter()
                    .position(|other: &Self| other.quantity == column.quantity);
                let at = twin.map_or(columns.len(), |twin| {
                    twin + usize::from(column.is_simulated)
                });
                columns.insert(at, column);
            }
        }
        columns
    }

    fn within(self, record: &'a Record) -> Option<&'a Row> {
        record.rows.iter().find(|row| Self::of(row) == self)
    }

    fn method(self) -> &'static str {
        if self.is_simulated {
            "simulated"
        } else {
            "exact"
        }
    }
}

/// One row for each point. `Q` is exact where `Q_se` is empty.
pub fn write_wide_cells(
    out: &mut dyn Write,
    format: Format,
    header: &Header,
    records: &[Record],
) -> io::Result<()> {
    let columns = ValueColumn::all(records);
    let quantities = || columns.chunk_by(|a, b| a.quantity == b.quantity);
    let mut names = vec!["model".into(), "estimator".into()];
    names.extend(header.parameters.iter().cloned().chain(["n".into()]));
    for methods in quantities() {
        let endings = &["", "_se", "_simulated", "_simulated_se"][..2 * methods.len()];
        names.extend(
            endings
                .iter()
                .map(|ending| format!("{}{ending}", methods[0].quantity)),
        );
    }
    names.push("note".into());
    let cells = |record: &Record| {
        let mut cells = vec![json!(header.model), json!(record.estimator)];
        cells.extend(setting_cells(&header.parameters, record).chain([json!(record.n)]));
        for methods in quantities() {
            let best = methods.iter().find_map(|column| column.within(record));
            let simulated = methods.get(1).map(|column| column.within(record));
            for row in [best].into_iter().chain(simulated) {
                cells.extend([
                    json!(row.map(|row| row.value)),
                    json!(row.and_then(|row| row.se)),
                ]);
            }
        }
        let noted = record.rows.iter().filter(|row| !row.note.is_empty());
        let mut notes = Vec::from_iter(noted.map(|row| format!("{}: {}", row.quantity, row.note)));
        notes.dedup();
        cells.push(json!(notes.join("; ")));
        cells
    };
    let names = Vec::from_iter(names.iter().map(String::as_str));
    write_cells(out, format, &names, records.iter().map(cells))
}

/// A table for people, as text or LaTeX. Only the settings that vary have a column.
pub fn write_for_reading(
    out: &mut dyn Write,
    format: Format,
    is_wide: bool,
    header: &Header,
    records: &[Record],
) -> io::Result<()> {
    let mut typesetter = Typesetter {
        is_latex: format == Format::Latex,
        notes: Vec::new(),
    };
    let (names, settings) = varying_settings(header, records, &typesetter);
    let (mut head, mut body) = (vec![names.clone()], Vec::new());
    if is_wide {
        let columns = ValueColumn::all(records);
        head[0].extend(
            columns
                .iter()
                .map(|column| typesetter.quantity(column.quantity)),
        );
        let blanks = names.iter().map(|_| String::new());
        head.push(
            blanks
                .chain(columns.iter().map(|column| column.method().into()))
                .collect(),
        );
        for (record, mut line) in records.iter().zip(settings) {
            line.extend(
                columns
                    .iter()
                    .map(|column| typesetter.value(column.within(record))),
            );
            body.push(line);
        }
    } else {
        head[0].extend(["quantity", "exact", "simulated"].map(String::from));
        for (record, mut start) in records.iter().zip(settings) {
            for rows in record.rows.chunk_by(|a, b| a.quantity == b.quantity) {
                let mut line = std::mem::replace(&mut start, vec![String::new(); names.len()]);
                line.push(typesetter.quantity(&rows[0].quantity));
                let by = |is_simulated| rows.iter().find(|row| row.se.is_some() == is_simulated);
                line.extend([false, true].map(|is_simulated| typesetter.value(by(is_simulated))));
                body.push(line);
            }
        }
    }
    let (summary, mut notes) = (printable(&common_summary(records)), typesetter.footnotes());
    if !typesetter.is_latex {
        writeln!(out, "{summary}")?;
        write_aligned(out, "", &[head, body].concat())?;
        return notes.iter().try_for_each(|note| writeln!(out, "{note}"));
    }
    if records
        .iter()
        .flat_map(|record| &record.rows)
        .any(|row| row.se.is_some())
    {
        notes.insert(0, "Standard errors are in brackets.".into());
    }
    writeln!(out, "% {summary}")?;
    write_tabular(
        out,
        names.len() + usize::from(!is_wide),
        &head,
        &body,
        &notes,
    )
}

/// The headings of the settings that differ between records and of n, and each record's cells.
fn varying_settings(
    header: &Header,
    records: &[Record],
    typesetter: &Typesetter,
) -> (Vec<String>, Vec<Vec<String>>) {
    let text = |cell: Value| match cell {
        Value::Number(number) if number.is_f64() => rounded(number.as_f64().unwrap_or_default(), 6),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let cells = |record: &Record| {
        let values = setting_cells(&header.parameters, record).map(text);
        Vec::from_iter(
            [record.estimator.clone()]
                .into_iter()
                .chain(values)
                .chain([shortest(record.n as f64)]),
        )
    };
    let rows = Vec::from_iter(records.iter().map(cells));
    let parameters = header.parameters.iter().map(String::as_str);
    let names = Vec::from_iter(["estimator"].into_iter().chain(parameters).chain(["n"]));
    let varies = |at: usize| rows.iter().any(|row| row[at] != rows[0][at]);
    let repeats = |at: usize| {
        names[at] == "order"
            && (0..at).any(|before| {
                names[before] == "alpha" && rows.iter().all(|row| row[before] == row[at])
            })
    };
    let kept = Vec::from_iter(
        (0..names.len()).filter(|&at| at + 1 == names.len() || varies(at) && !repeats(at)),
    );
    let headings = kept
        .iter()
        .map(|&at| typesetter.parameter(&header.model, names[at]));
    let kept_cells = |row: &Vec<String>| {
        kept.iter()
            .map(|&at| typesetter.setting(&row[at]))
            .collect()
    };
    (headings.collect(), rows.iter().map(kept_cells).collect())
}

fn common_summary(records: &[Record]) -> String {
    crate::charts::common_clauses(records.iter().map(|record| &record.summary[..]))
}

/// Writes cells as text or as LaTeX, and gathers their footnotes.
struct Typesetter {
    is_latex: bool,
    notes: Vec<String>,
}

impl Typesetter {
    fn quantity(&self, name: &str) -> String {
        match self.is_latex {
            true => latex_text(name.parse().map_or(name, |known: Quantity| known.label())),
            false => name.into(),
        }
    }

    fn parameter(&self, model: &str, name: &str) -> String {
        let built_in = MODELS.iter().filter(|known| known.name() == model);
        let known = built_in
            .flat_map(|model| model.parameters())
            .find(|known| known.name == name);
        match (self.is_latex, known.map_or(name, |known| known.symbol)) {
            (false, _) => name.into(),
            (true, symbol) => latex_text(symbol),
        }
    }

    fn setting(&self, text: &str) -> String {
        match (self.is_latex, text.parse::<f64>(), text.split_once('e')) {
            (false, ..) => text.into(),
            (_, Ok(_), Some(("1", power))) => format!("$10^{{{power}}}$"),
            (_, Ok(_), Some((digits, power))) => format!(r"${digits}\times10^{{{power}}}$"),
            (_, Ok(_), None) => format!("${text}$"),
            (_, Err(_), _) => latex_text(text),
        }
    }

    fn value(&mut self, row: Option<&Row>) -> String {
        let Some(Row {
            value, se, note, ..
        }) = row
        else {
            return String::new();
        };
        let number = match (self.is_latex, se) {
            (true, None) => booktabs::exact(value.0),
            (true, Some(se)) => booktabs::simulated(value.0, se.0),
            (false, None) => rounded(value.0, 6),
            (false, Some(se)) => with_error(value.0, se.0),
        };
        if note.is_empty() {
            return number;
        }
        let known = self.notes.iter().position(|known| known == note);
        self.notes.extend(known.is_none().then(|| note.clone()));
        number + &self.mark(known.unwrap_or(self.notes.len() - 1))
    }

    /// Letters, which cannot be taken for powers.
    fn mark(&self, at: usize) -> String {
        let letters = char::from(b'a' + (at % 26) as u8)
            .to_string()
            .repeat(1 + at / 26);
        match self.is_latex {
            true => format!(r"\textsuperscript{{{letters}}}"),
            false => format!(" ({letters})"),
        }
    }

    fn footnotes(&self) -> Vec<String> {
        let text = |note: &str| {
            if self.is_latex {
                latex_text(note)
            } else {
                note.into()
            }
        };
        let line =
            |(at, note): (usize, &String)| format!("{} {}", self.mark(at).trim_start(), text(note));
        self.notes.iter().enumerate().map(line).collect()
    }
}
