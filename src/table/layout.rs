//! Finds a table's delimiter and its header, from its opening rows.

use super::TableOptions;
use super::names::key;
use super::rows::{Row, SPACES, rows, single_spaced};
use crate::contract::{InputError, printable};
use std::cmp::Reverse;

const OPENING_ROWS: usize = 50;
/// Where several fit equally well, the first is taken. Spaces come after them all.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// These come last, and must split most rows, since they also occur in names, dates and comments.
const RARE_DELIMITERS: [u8; 5] = *b"^~#&/";

pub struct Layout {
    pub delimiter: u8,
    pub header_line: usize,
    pub names: Vec<String>,
    /// Whether each row starts with a name of its own, which the header has no cell for.
    pub has_row_names: bool,
    pub notes: Vec<String>,
    fitness: Fitness,
}

/// How well a delimiter explains the opening rows. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    /// The header names the response, and most rows are about as wide as it is.
    is_convincing: bool,
    splits_off_response: bool,
    names_response: bool,
    is_regular: bool,
    /// Where no row names the response, a wrong delimiter passes over the header.
    unnamed_header_line: Reverse<Option<usize>>,
}

impl Layout {
    /// The layout, and the text that it describes.
    pub fn of(text: String, options: &TableOptions) -> Result<(Self, String), InputError> {
        if text.trim().is_empty() {
            return Err(InputError::new("the file is empty"));
        }
        let delimiters = match options.delimiter.as_deref().map(str::as_bytes) {
            Some(b"tab" | b"\\t") => vec![b'\t'],
            Some(b"space") => vec![SPACES],
            Some(&[byte]) => vec![byte],
            Some(_) => {
                let advice = "--delimiter takes one ASCII character, 'tab' or 'space'";
                return Err(InputError::new(advice));
            }
            None => [&DELIMITERS[..], &[SPACES], &RARE_DELIMITERS].concat(),
        };
        let (mut best, mut spaced) = (None::<Self>, String::new());
        for delimiter in delimiters {
            let to_beat = best.as_ref().map(|best| best.fitness);
            if to_beat.is_some_and(|fitness| fitness.is_convincing) {
                break;
            }
            if delimiter == SPACES {
                spaced = single_spaced(&text);
            }
            let text = if delimiter == SPACES { &spaced } else { &text };
            let layout = Self::with(text, delimiter, options);
            let is_guess = options.delimiter.is_none() && RARE_DELIMITERS.contains(&delimiter);
            let is_better =
                |new: &Self| Some(new.fitness) > to_beat && (new.fitness.is_regular || !is_guess);
            best = layout.filter(is_better).or(best);
        }
        let best = best.ok_or_else(|| InputError::new("there is no header row"))?;
        let text = if best.delimiter == SPACES {
            spaced
        } else {
            text
        };
        Ok((best, text))
    }

    /// The header is the first row that spans the table and names the response.
    fn with(text: &str, delimiter: u8, options: &TableOptions) -> Option<Self> {
        let opening: Vec<Row> = rows(text, delimiter)
            .skip_while(|row| row.line <= options.skip_rows.unwrap_or(0))
            .take(OPENING_ROWS)
            .collect();
        let widest = opening.iter().map(Row::filled).max()?;
        let last = opening.last()?.width();
        // Between spaces, a title has as many cells as words.
        let spans = |row: &Row| match delimiter {
            SPACES => row.width().abs_diff(last) <= 1,
            _ => 2 * row.filled() > widest,
        };
        let response = options.response.as_deref().map(key);
        let names_response = |row: &Row| row.cells().any(|cell| Some(key(cell)) == response);
        let at = match options.skip_rows {
            Some(_) => 0,
            None => (opening
                .iter()
                .position(|row| spans(row) && names_response(row)))
            .or_else(|| opening.iter().position(spans))?,
        };
        let (header, body) = (&opening[at], &opening[at + 1..]);
        let names = column_names(header, body);
        let is_like_header = |row: &&Row| row.width() > 1 && row.filled() <= names.len() + 1;
        let is_split = names.len() > 1;
        let is_regular = is_split && 2 * body.iter().filter(is_like_header).count() > body.len();
        let names_response = names_response(header);
        let mut layout = Self {
            delimiter,
            header_line: header.line,
            names,
            has_row_names: false,
            notes: Vec::new(),
            fitness: Fitness {
                is_convincing: names_response && is_regular,
                splits_off_response: names_response && is_split,
                names_response,
                is_regular,
                unnamed_header_line: Reverse((!names_response).then_some(header.line)),
            },
        };
        if at > 0 {
            let note = format!("skipped the text above the header in line {}", header.line);
            layout.notes.push(note);
        }
        layout.explain_short_header(body);
        Some(layout)
    }

    /// A header that is one cell short of every row lacks either the first or the last.
    fn explain_short_header(&mut self, body: &[Row]) {
        let width = self.names.len();
        if body.is_empty() || body.iter().any(|row| row.width() != width + 1) {
            return;
        }
        let ends_empty = body.iter().all(|row| row.cell(width).is_empty());
        let is_numbered = body.iter().all(|row| row.cell(0).parse::<u64>().is_ok());
        let is_quoted = body.iter().all(Row::starts_quoted);
        let counts =
            |first: usize| (body.iter().zip(first..)).all(|(row, k)| row.cell(0).parse() == Ok(k));
        // R quotes its row names, and no other number. Between commas, an unquoted extra cell
        // could come from a decimal comma.
        self.has_row_names = if ends_empty {
            is_quoted && is_numbered && !body.iter().all(Row::is_all_quoted)
        } else {
            is_quoted || (self.delimiter != b',' && (counts(0) || counts(1)))
        };
        if self.has_row_names {
            self.notes
                .push("the header is one cell short: took each row's first for its name".into());
        } else if ends_empty {
            self.notes.push(
                "the header is one cell short: left out each row's last, which is empty".into(),
            );
        }
    }

    /// Refuses a row whose cells cannot be matched with the header's.
    pub fn check(&self, row: &Row) -> Result<(), InputError> {
        row.check_quotes(self.delimiter)?;
        let width = self.names.len() + usize::from(self.has_row_names);
        let is_long = row.cells().skip(width).any(|cell| !cell.is_empty());
        let is_short = row.width() < width && (self.delimiter == SPACES || self.has_row_names);
        let advice = match (is_long, is_short) {
            (true, _) => "name every column in the header, quote cells that hold the delimiter",
            (_, true) => "write NA for a missing cell, quote names that hold a space",
            _ => return Ok(()),
        };
        Err(InputError::new(format!(
            "line {} has {} cells, but the header in line {} has {}: {advice}, or check \
             --delimiter and --skip-rows",
            row.line,
            row.width(),
            self.header_line,
            self.names.len()
        )))
    }
}

/// The header's cells, without the # that makes it a comment for NumPy and gnuplot.
fn column_names(header: &Row, body: &[Row]) -> Vec<String> {
    let mut names: Vec<String> = header.cells().map(printable).collect();
    match names[0].strip_prefix('#').map(str::trim_start) {
        Some("") if body.iter().all(|row| row.width() < names.len()) => drop(names.remove(0)),
        Some(name) if !name.is_empty() && !name.starts_with("of ") => names[0] = name.into(),
        _ => {}
    }
    names
}
