//! The user's own results: curves and claims, typed as formulas.

mod claim;
mod curve;
mod evaluation;

pub use claim::UserClaim;
pub use curve::{CurveSource, UserCurve};
pub use evaluation::{names_in_formulas, parameter_names};

use crate::contract::InputError;

const LONGEST_NAME: usize = 60;

/// A name for a legend or a row.
fn checked_name(name: &str) -> Result<String, InputError> {
    match name.trim().chars().count() {
        0 => Err(InputError::new("the name is empty")),
        1..=LONGEST_NAME => Ok(name.trim().into()),
        _ => Err(InputError::new(format!(
            "'{name:.20}…' needs a name of at most {LONGEST_NAME} characters"
        ))),
    }
}
