//! Numbers as they are written in tables.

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
}
