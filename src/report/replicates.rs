//! The output of `run --per-replicate`.

use super::text::{Format, Number, write_cells};
use crate::contract::Quantity;
use crate::simulation::{Replicate, Scenario};
use serde_json::json;
use std::io::{self, Write};

/// Writes a row for each (n, number, replicate) as it comes. A table cannot be aligned before its
/// end, so any format but JSON is written as CSV.
pub fn write_replicates(
    out: &mut dyn Write,
    format: Format,
    scenario: &Scenario,
    quantities: &[Quantity],
    replicates: impl Iterator<Item = (u64, u64, Replicate)>,
) -> io::Result<()> {
    let head = ["model", "estimator", "n", "replicate"];
    let tail = [
        "drawn_loss",
        "dataset_renyi",
        "dataset_bound_mi",
        "dataset_bound_probable",
    ];
    let names = quantities.iter().map(|quantity| quantity.name());
    let columns = Vec::from_iter(head.into_iter().chain(names).chain(tail));
    let (model, estimator) = (scenario.model.name(), scenario.setup.estimator().name());
    let row = |(
        n,
        number,
        Replicate {
            values,
            drawn_loss,
            bounds,
        },
    ): (u64, u64, Replicate)| {
        let own = bounds.map_or([None; 3], |own| {
            [Some(own.renyi), own.bound_mi, Some(own.bound_probable)]
        });
        let numbers = values.into_iter().chain([drawn_loss]).chain(own);
        let head = [json!(model), json!(estimator), json!(n), json!(number)];
        head.into_iter()
            .chain(numbers.map(|value| json!(value.map(Number))))
            .collect()
    };
    let format = if format == Format::Json {
        format
    } else {
        Format::Csv
    };
    write_cells(out, format, &columns, replicates.map(row))
}
