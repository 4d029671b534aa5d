//! The output of `run` and `merge`.

use super::text::{Format, Number, write_aligned, write_cells};
use crate::contract::{Quantity, Value};
use crate::numerics::text::{grouped, rounded, shortest, with_error};
use crate::simulation::{Effort, LARGEST_N, Needed, Scenario};
use crate::theory::{Bound, BoundSide, Point, Simulated};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::io::{self, Write};

/// One point of a sweep. Shards store these, so the fields are part of the shard format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub index: usize,
    pub estimator: String,
    /// In the order of the model's parameters.
    pub values: Vec<Option<f64>>,
    /// The scenario in a line.
    pub summary: String,
    pub n: u64,
    pub rows: Vec<Row>,
    /// What has no row although it applies, and why.
    pub warnings: Vec<String>,
}

/// A value of one quantity: exact if it has no `se`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub quantity: String,
    pub value: Number,
    pub se: Option<Number>,
    pub reps: Option<u64>,
    pub note: String,
}

impl Record {
    pub fn new(index: usize, scenario: &Scenario, point: &Point, quantities: &[Quantity]) -> Self {
        let (mut rows, mut warnings) = (Vec::new(), Vec::new());
        for &quantity in quantities {
            let mut add = |value, se: Option<f64>, reps, note: String| {
                let quantity = quantity.name().into();
                rows.push(Row {
                    quantity,
                    value: Number(value),
                    se: se.map(Number),
                    reps,
                    note,
                });
            };
            let mut notes = Vec::new();
            if matches!(quantity, Quantity::ConjectureLhs | Quantity::ConjectureRhs) {
                notes.push("the conjecture is false".into());
            }
            if quantity == Quantity::BoundExcess && point.is_excess_bound_empty() {
                notes.push("true but empty, since excess_renyi is not positive".into());
            }
            if point.rests_on_mi_upper(quantity) {
                notes.push("with mi_upper for mi, so above the formula's own value".into());
            }
            match point.exact(quantity) {
                Some(Value::Finite(value)) => add(value, None, None, notes.join("; ")),
                Some(Value::Infinite(why)) => add(f64::INFINITY, None, None, why.into()),
                Some(Value::NegativeInfinite(why)) => {
                    add(f64::NEG_INFINITY, None, None, why.into())
                }
                _ if quantities == Quantity::ALL => warnings.extend(point.why_missing(quantity)),
                _ => warnings.extend(
                    point
                        .absence(quantity)
                        .map(|absence| absence.of(quantity.name())),
                ),
            }
            if let Some(simulated) = point.simulated(quantity) {
                notes.extend(simulated.caveat.map(String::from));
                notes.extend(simulation_notes(scenario, point, quantity));
                add(
                    simulated.value,
                    Some(simulated.se),
                    Some(simulated.replicates),
                    notes.join("; "),
                );
            }
        }
        let resolved = &point.premises.facts.resolved;
        Self {
            index,
            estimator: scenario.setup.estimator().name().into(),
            values: scenario
                .listed_parameters()
                .map(|p| scenario.value(p, resolved))
                .collect(),
            summary: scenario.summary(resolved),
            n: point.n(),
            rows,
            warnings,
        }
    }
}

impl Record {
    /// For a sweep of seeds, where the seed is the last of the values.
    pub fn add_seed(&mut self, seed: u64) {
        self.values.push(Some(seed as f64));
        self.summary += &format!(", seed = {seed}");
    }

    /// In this record's scenario, the n from which `quantity` stays below the `target` loss.
    pub fn for_target(
        &self,
        is_bound: bool,
        quantity: Quantity,
        target: f64,
        needed: Needed,
    ) -> Self {
        let (n, ending, is_exact) = match needed {
            Needed::Exactly(n) => (n, "", true),
            Needed::About(n) => (n.ceil() as u64, "", false),
            Needed::AtMost(n) => (n, "_at_most", false),
            Needed::MoreThan(n) => (n, "_more_than", n == LARGEST_N),
        };
        let row = Row {
            quantity: format!(
                "n_needed{}{ending}",
                if is_bound { "_by_bound" } else { "" }
            ),
            value: Number(n as f64),
            se: (!is_exact).then_some(Number(f64::INFINITY)),
            reps: None,
            note: format!("for a loss of {}, by {}", shortest(target), quantity.name()),
        };
        Self {
            n,
            rows: vec![row],
            warnings: Vec::new(),
            ..self.clone()
        }
    }
}

fn simulation_notes(
    scenario: &Scenario,
    point: &Point,
    quantity: Quantity,
) -> impl Iterator<Item = String> {
    let is_imprecise = |loss: Simulated| match scenario.effort {
        Effort::Precision(goal) => loss.se > goal * loss.value.abs(),
        Effort::Replicates(_) => false,
    };
    let unidentified = point
        .premises
        .facts
        .unidentified
        .filter(|_| quantity == Quantity::SqError);
    let missed = quantity == scenario.loss && point.simulated(quantity).is_some_and(is_imprecise);
    [
        point
            .is_partly_exact(quantity)
            .then(|| "some of its inputs are exact".into()),
        missed.then(|| "stopped short of the precision asked for".into()),
        quantity.quantile_level().map(|_| {
            format!(
                "of {}",
                point.premises.excess_if_misspecified(scenario.loss).name()
            )
        }),
        point.unconverged_note(),
        unidentified.map(|_| "θ is not identified".into()),
        scenario.source.as_ref().map(|_| "what-if".into()),
    ]
    .into_iter()
    .flatten()
}

/// The record's values, which have these `names`.
pub(super) fn setting_cells(
    names: &[String],
    record: &Record,
) -> impl Iterator<Item = serde_json::Value> {
    let cell = |(name, value): (&String, &Option<f64>)| match value {
        Some(seed) if name == "seed" && *seed == *seed as u64 as f64 => json!(*seed as u64),
        _ => json!(value),
    };
    names.iter().zip(&record.values).map(cell)
}

/// Writes the records of one model, whose parameters have these names.
pub fn write_results(
    out: &mut dyn Write,
    format: Format,
    model: &str,
    (parameters, trailing): (&[String], &[String]),
    records: &[Record],
) -> io::Result<()> {
    if format == Format::Table {
        return write_tables(out, records);
    }
    let names = [parameters, trailing].concat();
    let tail = ["n", "quantity", "method", "value", "se", "reps", "note"];
    let columns = ["model", "estimator"]
        .into_iter()
        .chain(parameters.iter().map(String::as_str));
    let cells = |record: &Record, row: &Row| {
        let method = if row.se.is_some() {
            "simulated"
        } else {
            "exact"
        };
        let mut cells = vec![json!(model), json!(record.estimator)];
        let mut values = setting_cells(&names, record);
        cells.extend(values.by_ref().take(parameters.len()));
        cells.extend([
            json!(record.n),
            json!(row.quantity),
            json!(method),
            json!(row.value),
        ]);
        cells.extend([json!(row.se), json!(row.reps), json!(row.note)]);
        cells.extend(values);
        cells
    };
    let rows = records
        .iter()
        .flat_map(|record| record.rows.iter().map(|row| cells(record, row)));
    let columns = columns
        .chain(tail)
        .chain(trailing.iter().map(String::as_str));
    write_cells(out, format, &columns.collect::<Vec<_>>(), rows)
}

fn write_tables(out: &mut dyn Write, records: &[Record]) -> io::Result<()> {
    for (index, group) in records.chunk_by(|a, b| a.summary == b.summary).enumerate() {
        writeln!(
            out,
            "{}{}",
            if index == 0 { "" } else { "\n" },
            group[0].summary
        )?;
        let mut lines = vec![
            ["n", "quantity", "exact", "simulated", "replicates", "note"]
                .map(String::from)
                .into(),
        ];
        for record in group {
            if record.rows.len() > 4 && lines.len() > 1 {
                lines.push(Vec::new());
            }
            let quantities = record.rows.chunk_by(|a, b| a.quantity == b.quantity);
            lines.extend(quantities.map(|rows| table_line(record.n, rows)));
        }
        write_aligned(out, "", &lines)?;
    }
    Ok(())
}

/// The exact and simulated rows of one quantity, side by side.
fn table_line(n: u64, rows: &[Row]) -> Vec<String> {
    let mut line = vec![String::new(); 6];
    (line[0], line[1]) = (shortest(n as f64), rows[0].quantity.clone());
    for row in rows {
        match row.se {
            None => line[2] = rounded(row.value.0, 6),
            Some(se) => {
                (line[3], line[4]) = (
                    with_error(row.value.0, se.0),
                    row.reps.map(grouped).unwrap_or_default(),
                )
            }
        }
        line[5].clone_from(&row.note);
    }
    if let Some(bound) = rows[0].quantity.parse().ok().and_then(Bound::of) {
        let separator = if line[5].is_empty() { "" } else { "; " };
        let side = match bound.side {
            BoundSide::Upper => "",
            BoundSide::Lower => " from below",
        };
        line[5] = format!("bounds {}{side}{separator}{}", bound.loss.name(), line[5]);
    }
    line
}
