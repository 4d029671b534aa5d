//! The size of a whole figure, in the units that journals use.

use crate::contract::InputError;
use std::str::FromStr;

/// Each unit in points.
const UNITS: [(&str, f64); 5] = [
    ("mm", 72.0 / 25.4),
    ("cm", 72.0 / 2.54),
    ("in", 72.0),
    ("pc", 12.0),
    ("pt", 1.0),
];

/// 2 cm and 60 cm. The largest PNG takes 300 MB to draw.
const LENGTHS: std::ops::RangeInclusive<f64> = 56.6..=1700.8;

/// In points, 72 to the inch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PageSize {
    pub width: f64,
    /// None for whatever suits the width.
    pub height: Option<f64>,
}

impl FromStr for PageSize {
    type Err = InputError;

    /// "8.6cm", "86x60mm" or "3.3inx60mm".
    fn from_str(text: &str) -> Result<Self, InputError> {
        let lower = text.to_lowercase();
        let (width, height) = match lower.split_once(['x', '×']) {
            Some((width, height)) => (width, Some(height)),
            None => (&lower[..], None),
        };
        let unit_of = |part: &str| UNITS.into_iter().find(|unit| part.trim().ends_with(unit.0));
        let length = |part: &str| {
            let (unit, points) = unit_of(part).or(unit_of(&lower))?;
            let number = part.trim().strip_suffix(unit).unwrap_or(part);
            Some(number.trim().parse::<f64>().ok()? * points).filter(|x| LENGTHS.contains(x))
        };
        let mistake = || {
            InputError::new(format!(
                "--size takes a width, or WIDTHxHEIGHT, from 2 to 60 cm in mm, cm, in, pc or pt, \
                 such as 8.6cm or 86x60mm; not '{text:.40}'"
            ))
        };
        Ok(Self {
            width: length(width).ok_or_else(mistake)?,
            height: height.map(|h| length(h).ok_or_else(mistake)).transpose()?,
        })
    }
}
