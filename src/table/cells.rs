//! From text to the cells of the chosen columns.

use super::{TableOptions, check_size};
use crate::model::{InputError, printable};
use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

/// The header is looked for among this many rows, which also decide the delimiter.
const OPENING_ROWS: usize = 50;
/// The detection of the delimiter reads no further line once it has this many bytes.
const OPENING_BYTES: usize = 1 << 22;

/// The cells of the predictors, followed by those of the response.
pub struct Cells {
    pub columns: Vec<RawColumn>,
    /// The line of the file on which each row starts, from 1.
    pub lines: Vec<usize>,
    pub delimiter: u8,
}

pub struct RawColumn {
    pub name: String,
    /// Whether the user declared its values to be labels.
    pub categorical: bool,
    pub cells: StringRecord,
}

struct Row {
    line: usize,
    record: StringRecord,
}

impl Row {
    fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(tidy)
    }

    fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

pub fn read(
    text: &str,
    options: &TableOptions,
    notes: &mut Vec<String>,
) -> Result<Cells, InputError> {
    let delimiter = delimiter(text, options)?;
    let header = header(text, delimiter, options, notes)?;
    let names: Vec<String> = header.cells().map(printable).collect();
    let chosen = choose_columns(&names, options)?;
    let categorical = positions(&names, &options.categorical)?;
    let column = |at: &usize| RawColumn {
        name: names[*at].clone(),
        categorical: categorical.contains(at),
        cells: StringRecord::new(),
    };
    let mut table = Cells {
        columns: chosen.iter().map(column).collect(),
        lines: Vec::new(),
        delimiter,
    };
    let mut unnamed: Vec<usize> = (0..names.len())
        .filter(|&at| names[at].is_empty())
        .collect();
    for row in rows(text, delimiter).skip_while(|row| row.line <= header.line) {
        check_size(table.lines.len() + 1, chosen.len())?;
        if row.cells().skip(names.len()).any(|cell| !cell.is_empty()) {
            return Err(InputError::new(format!(
                "row {} has {} cells, but the header in row {} has {}: quote cells that hold the \
                 delimiter, or check --delimiter and --skip-rows",
                row.line,
                row.record.len(),
                header.line,
                names.len()
            )));
        }
        let cell = |at: usize| row.record.get(at).map_or("", tidy);
        for at in unnamed.extract_if(.., |at| !cell(*at).is_empty()) {
            notes.push(format!("left out column {}, which has no name", at + 1));
        }
        for (column, &at) in table.columns.iter_mut().zip(&chosen) {
            column.cells.push_field(cell(at));
        }
        table.lines.push(row.line);
    }
    if table.lines.is_empty() {
        return Err(InputError::new("there are no rows below the header"));
    }
    Ok(table)
}

fn delimiter(text: &str, options: &TableOptions) -> Result<u8, InputError> {
    match options.delimiter.as_deref().map(str::as_bytes) {
        Some(b"tab" | b"\\t") => Ok(b'\t'),
        Some(&[byte]) => Ok(byte),
        Some(_) => Err(InputError::new(
            "--delimiter takes one ASCII character, or 'tab'",
        )),
        None if text.trim().is_empty() => Err(InputError::new("the file is empty")),
        None => {
            let opening = opening_lines(text, options).join("\n");
            let sniffed = csv_nose::Sniffer::new().sniff_bytes(opening.as_bytes());
            let delimiter = sniffed
                .ok()
                .map(|found| found.dialect.delimiter)
                .filter(u8::is_ascii);
            delimiter.ok_or_else(|| InputError::new("name the delimiter with --delimiter"))
        }
    }
}

/// The first lines of the table, without a title above the response's name, which would count
/// against the right delimiter.
fn opening_lines<'a>(text: &'a str, options: &TableOptions) -> Vec<&'a str> {
    let lines = text
        .lines()
        .flat_map(|line| line.split('\r'))
        .skip(options.skip_rows.unwrap_or(0));
    let lines = lines.map(|line| &line[..line.floor_char_boundary(OPENING_BYTES)]);
    // A wide table gives fewer lines, since cut ones would differ in their number of cells.
    let within_budget = |bytes: &mut usize, line: &'a str| {
        (std::mem::replace(bytes, *bytes + line.len()) < OPENING_BYTES).then_some(line)
    };
    let lines = lines
        .filter(|line| !line.trim().is_empty())
        .take(OPENING_ROWS);
    let mut lines: Vec<_> = lines.scan(0, within_budget).collect();
    let words = |text: &str| {
        let cells: Vec<String> = text.split('\t').map(key).collect();
        format!(
            " {} ",
            cells.join(" ").replace(|c: char| !c.is_alphanumeric(), " ")
        )
    };
    let response = words(options.response.as_deref().unwrap_or_default());
    lines.split_off(
        lines
            .iter()
            .position(|line| words(line).contains(&response))
            .unwrap_or(0),
    )
}

/// The rows that hold anything.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true);
    // The reader's own line numbers pass over blank lines and lone carriage returns.
    let (mut counted, mut line) = (0, 1);
    // Valid text in memory, in rows of any length, leaves the reader no way to fail.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let numbered = records.map(move |record| {
        let end_of_previous = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let start = text.len()
            - text[end_of_previous..]
                .trim_start_matches(['\r', '\n'])
                .len();
        let passed = &text[counted..start];
        line += passed
            .matches('\n')
            .count()
            .max(passed.matches('\r').count());
        counted = start;
        Row { line, record }
    });
    numbered.filter(|row| row.cells().any(|cell| !cell.is_empty()))
}

/// A cell without its padding, or the quotes that padding hid from the reader.
fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(cell, str::trim)
}

/// The first row that spans the table and names the response.
fn header(
    text: &str,
    delimiter: u8,
    options: &TableOptions,
    notes: &mut Vec<String>,
) -> Result<Row, InputError> {
    let skipped = options.skip_rows.unwrap_or(0);
    let candidates = if options.skip_rows.is_some() {
        1
    } else {
        OPENING_ROWS
    };
    let mut opening: Vec<Row> = rows(text, delimiter)
        .skip_while(|row| row.line <= skipped)
        .take(candidates)
        .collect();
    let width = opening.iter().map(Row::filled).max().unwrap_or(0);
    let spans = |row: &Row| 2 * row.filled() > width;
    let response = options.response.as_deref().map(key);
    let names_response = |row: &Row| row.cells().any(|cell| Some(key(cell)) == response);
    let at = (opening
        .iter()
        .position(|row| spans(row) && names_response(row)))
    .or_else(|| opening.iter().position(spans))
    .ok_or_else(|| InputError::new("there is no header row"))?;
    if at > 0 {
        notes.push(format!(
            "skipped the text above the header in row {}",
            opening[at].line
        ));
    }
    Ok(opening.swap_remove(at))
}

/// The positions of the predictors and then the response.
fn choose_columns(names: &[String], options: &TableOptions) -> Result<Vec<usize>, InputError> {
    let named = || (0..names.len()).filter(|&at| !names[at].is_empty());
    let Some(response) = &options.response else {
        let listed: Vec<&str> = named().map(|at| names[at].as_str()).collect();
        return Err(InputError::new(format!(
            "name the column to predict with --response; the columns are {:.300}",
            listed.join(", ")
        )));
    };
    let response = position(names, response)?;
    let mut chosen = positions(names, &options.predictors)?;
    if chosen.contains(&response) {
        let name = &names[response];
        return Err(InputError::new(format!(
            "the response '{name}' cannot also be a predictor"
        )));
    }
    if chosen.is_empty() {
        chosen.extend(named().filter(|&at| at != response));
    }
    let excluded = positions(names, &options.exclude)?;
    chosen.retain(|at| !excluded.contains(at));
    chosen.push(response);
    check_size(1, chosen.len())?;
    let repeats = |&(i, &at): &(usize, &usize)| chosen[..i].iter().any(|&j| names[j] == names[at]);
    match chosen.iter().enumerate().find(repeats) {
        Some((_, &at)) => Err(InputError::new(format!(
            "column '{}' appears twice",
            names[at]
        ))),
        None => Ok(chosen),
    }
}

fn positions(names: &[String], wanted: &[String]) -> Result<Vec<usize>, InputError> {
    wanted.iter().map(|name| position(names, name)).collect()
}

/// The column with exactly this name, or else the only one whose name has the same [`key`].
fn position(names: &[String], wanted: &str) -> Result<usize, InputError> {
    let named = || {
        names
            .iter()
            .enumerate()
            .filter(|(_, name)| !name.is_empty())
    };
    let mut found: Vec<_> = named().filter(|(_, name)| *name == wanted.trim()).collect();
    if found.is_empty() {
        found.extend(named().filter(|(_, name)| key(name) == key(wanted)));
    }
    match found[..] {
        [(at, _)] => Ok(at),
        [] if named().count() == 1 => Err(InputError::new(format!(
            "no column is called '{wanted}', and the header reads as the one column '{:.60}': \
             check --delimiter and --skip-rows",
            names.concat()
        ))),
        [] => Err(InputError::unknown(
            "column",
            wanted,
            named().map(|(_, name)| name.as_str()),
        )),
        _ => Err(InputError::new(format!(
            "more than one column is called '{wanted}'"
        ))),
    }
}

/// A name, [`folded`] and without its word breaks.
fn key(name: &str) -> String {
    folded(name).replace([' ', '_'], "")
}

/// Text without the differences that people do not mean: letter case, kinds and runs of spaces,
/// and Unicode's several encodings of one letter.
pub fn folded(text: &str) -> String {
    let normal: String = printable(text).nfkc().collect();
    normal
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
}
