//! Numbers as they are written in tables.

use super::cells::Cells;
use crate::model::InputError;
use std::borrow::Cow;

/// Larger magnitudes would overflow in products of four.
pub const LARGEST: f64 = 1e50;

/// The signs of units that a spreadsheet writes beside its numbers.
const SIGNS: [char; 7] = ['%', '‰', '$', '€', '£', '¥', '°'];

/// The sign of a unit in `cell`, and the rest of it.
pub fn without_sign(cell: &str) -> (Option<char>, Cow<'_, str>) {
    match cell.chars().find(|c| SIGNS.contains(c)) {
        Some(sign) => {
            let parts = Vec::from_iter(cell.splitn(2, sign).map(str::trim));
            (Some(sign), parts.concat().into())
        }
        None => (None, cell.into()),
    }
}

/// What separates the whole part of a number from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl DecimalMark {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }

    /// The number in `cell`. The other mark, a space or an apostrophe may group its thousands.
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        let plain = if self == Self::Point {
            cell.parse().ok()
        } else {
            None
        };
        plain
            .or_else(|| self.respell(cell)?.parse().ok())
            .filter(|x: &f64| x.abs() <= LARGEST)
    }

    /// `cell` in Rust's spelling of numbers, unless its thousands are wrongly grouped.
    fn respell(self, cell: &str) -> Option<String> {
        let (mark, other) = if self == Self::Point {
            ('.', ',')
        } else {
            (',', '.')
        };
        let cell = cell.replace('−', "-");
        let unsigned = cell.trim_start_matches(['-', '+']);
        let whole = unsigned.split(mark).next()?;
        let groups_thousands = |c: char| c == other || c.is_whitespace() || c == '\'';
        if unsigned[whole.len()..].contains(groups_thousands) {
            return None;
        }
        let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let mut groups = whole.split(groups_thousands);
        let first = groups.next()?;
        let leads = (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0');
        let grouped = groups.all(|group| leads && group.len() == 3 && digits(group));
        grouped.then(|| cell.replace(groups_thousands, "").replace(mark, "."))
    }

    /// The mark that the table's numbers show. Where they leave it open, as 1,234 does, the user
    /// must say.
    pub(super) fn of(table: &Cells) -> Result<Self, InputError> {
        let mut ambiguous = None;
        for column in table.columns.iter().filter(|column| !column.categorical) {
            let cells = column.cells.iter().zip(&table.lines);
            for (cell, line) in cells.filter(|(cell, _)| cell.contains(['.', ','])) {
                let bare = without_sign(cell).1;
                match (Self::Point.parse(&bare), Self::Comma.parse(&bare)) {
                    (Some(_), None) => return Ok(Self::Point),
                    (None, Some(_)) => return Ok(Self::Comma),
                    // Between commas, 1.234 is the standard spelling of a fraction.
                    (Some(_), Some(_)) if table.delimiter != b',' || cell.contains(',') => {
                        ambiguous.get_or_insert((line, &column.name, cell));
                    }
                    _ => {}
                }
            }
        }
        ambiguous.map_or(Ok(Self::Point), |(line, name, cell)| {
            Err(InputError::new(format!(
                "line {line}, column '{name}': '{cell}' may be a fraction or thousands; pass \
                 --decimal point or --decimal comma"
            )))
        })
    }
}
