//! A user's curves as rows of `run`.

use super::results::{Record, Row};
use super::text::Number;
use crate::theory::{CurveSource, Point, UserCurve};

impl Record {
    pub fn add_curves(&mut self, curves: &[UserCurve], point: &Point) {
        for UserCurve { name, source } in curves {
            let row = |value, se: Option<f64>, reps, note: &str| Row {
                quantity: name.clone(),
                value: Number(value),
                se: se.map(Number),
                reps,
                note: note.into(),
            };
            match source {
                CurveSource::Formula(formula) => {
                    let exact = point.exact_formula(formula);
                    self.rows.extend(
                        exact.map(|(value, why)| row(value, None, None, why.unwrap_or_default())),
                    );
                    if let Some(simulated) = point.simulated_formula(formula) {
                        let notes = [simulated.caveat.map(String::from), point.unconverged_note()];
                        let notes = Vec::from_iter(notes.into_iter().flatten()).join("; ");
                        self.rows.push(row(
                            simulated.value,
                            Some(simulated.se),
                            Some(simulated.replicates),
                            &notes,
                        ));
                    }
                    let absence = point.formula_reading(formula).err();
                    self.warnings
                        .extend(absence.map(|why| format!("'{name}' has no row where {why}")));
                }
                CurveSource::File { rows, .. } => {
                    match rows.iter().find(|own| own.n == point.n()) {
                        // With no `se` of its own, it would pass for exact.
                        Some(own) => self.rows.push(row(
                            own.value,
                            own.se.or(Some(f64::INFINITY)),
                            None,
                            "read from a file",
                        )),
                        None => self.warnings.push(format!(
                            "'{name}' has a row only at the n that its file has"
                        )),
                    }
                }
            }
        }
    }
}
