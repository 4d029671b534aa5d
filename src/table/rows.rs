//! From text to rows of cells.

use crate::contract::InputError;
use csv::StringRecord;

/// As a delimiter, it stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';

pub struct Row<'a> {
    /// The line of the file on which it starts, from 1.
    pub line: usize,
    record: StringRecord,
    /// The row as it is written, with its quotes.
    written: &'a str,
}

impl Row<'_> {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(tidy)
    }

    /// A cell past the row's end is empty.
    pub fn cell(&self, at: usize) -> &str {
        self.record.get(at).map_or("", tidy)
    }

    pub fn width(&self) -> usize {
        self.record.len()
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn starts_quoted(&self) -> bool {
        self.written.starts_with('"')
    }

    pub fn is_all_quoted(&self) -> bool {
        self.written.matches('"').count() >= 2 * self.filled()
    }

    pub fn spans_lines(&self) -> bool {
        self.record.as_slice().contains(['\n', '\r'])
    }

    /// Refuses a stray quote that has swallowed other cells or rows.
    pub fn check_quotes(&self, delimiter: u8) -> Result<(), InputError> {
        let (delimiter, mut rest) = (char::from(delimiter), self.written);
        let breaks = [delimiter, '\n', '\r'];
        for cell in self.record.iter().filter(|cell| cell.contains(breaks)) {
            let end_of = |cell: &str| {
                let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
                Some(rest.find(&quoted)? + quoted.len())
            };
            // Two ditto marks are a well-formed cell, which holds the rows between them.
            let is_ditto = cell.starts_with(breaks)
                && cell.contains(['\n', '\r'])
                && cell.matches(delimiter).count() + 1 >= self.width();
            let end = end_of(cell).or_else(|| end_of(cell.trim_end_matches([' ', '\t'])));
            let Some(end) = end.filter(|_| !is_ditto) else {
                return Err(InputError::new(format!(
                    "line {} opens a quote that does not close with its cell, and would swallow \
                     what follows: close it or remove it, and write a quote inside quotes as \"\"",
                    self.line
                )));
            };
            rest = &rest[end..];
        }
        Ok(())
    }
}

/// The rows that hold anything. For [`SPACES`], `text` must be [`single_spaced`].
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // The reader's own line numbers pass over blank lines and lone carriage returns.
    let (mut counted, mut line) = (0, 1);
    let next = move || {
        let (from, mut record) = (reader.position().byte() as usize, StringRecord::new());
        // Valid text in memory, in rows of any length, leaves the reader no way to fail.
        reader.read_record(&mut record).ok().filter(|&any| any)?;
        let end = reader.position().byte() as usize;
        let written = text[from..end].trim_start_matches(['\r', '\n']);
        let passed = &text[counted..end - written.len()];
        line += (passed.matches('\n').count()).max(passed.matches('\r').count());
        counted += passed.len();
        Some(Row {
            line,
            record,
            written,
        })
    };
    std::iter::from_fn(next).filter(|row| row.cells().any(|cell| !cell.is_empty()))
}

/// The same lines, with one space between their words and none around them.
pub fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        spaced += &Vec::from_iter(line.split_ascii_whitespace()).join(" ");
        spaced.extend(line.chars().last().filter(|end| ['\n', '\r'].contains(end)));
    }
    spaced
}

/// A cell without its padding, or the quotes that padding hid from the reader.
fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(cell, str::trim)
}
