//! `mib-tui run --per-replicate`: one row for each simulated dataset.

use super::interrupt::Interrupt;
use super::output::Output;
use super::progress::Progress;
use crate::contract::{InputError, Quantity};
use crate::report::write_replicates;
use crate::simulation::{Effort, Scenario, Study};
use std::io;
use std::process::ExitCode;

/// The progress is updated once in this many rows.
const ROWS_PER_UPDATE: u64 = 256;

/// `wanted` is None for every quantity that the model records.
pub fn run(
    scenario: &Scenario,
    wanted: Option<&[Quantity]>,
    output: &Output,
) -> color_eyre::Result<ExitCode> {
    if scenario.effort == Effort::Replicates(0) {
        return Err(
            InputError::new("--per-replicate needs datasets, and reps = 0 simulates none").into(),
        );
    }
    let (analysis, sizes, interrupt) = (
        scenario.analysis()?,
        scenario.sizes.values(),
        Interrupt::listen()?,
    );
    let study = Study::new(scenario, &analysis, &interrupt.cancel);
    // A quantity that is infinite at small n may be recorded at the largest.
    let recorded = study.recorded(scenario.sizes.ends().1);
    let quantities = wanted.unwrap_or(&recorded);
    if let Some(absent) = quantities
        .iter()
        .find(|quantity| !recorded.contains(quantity))
    {
        let names = Vec::from_iter(recorded.iter().map(|quantity| quantity.name()));
        let (name, names) = (absent.name(), names.join(", "));
        return Err(InputError::new(format!(
            "a single dataset has no {name} here; it has {names}"
        ))
        .into());
    }
    let at_size = |(place, &n): (usize, &u64)| {
        let count = match scenario.effort {
            Effort::Replicates(count) => count,
            Effort::Precision(_) => study.only(Some(&[])).point(n, |_| {}).replicates(),
        };
        let numbered = (1..).zip(study.replicates(n, count, quantities));
        numbered.map(move |(number, replicate)| {
            (
                place as f64 + number as f64 / count as f64,
                (n, number, replicate),
            )
        })
    };
    let progress = Progress::new(sizes.len());
    let rows = sizes
        .iter()
        .enumerate()
        .flat_map(at_size)
        .map(move |(done, row)| {
            if row.1 % ROWS_PER_UPDATE == 0 {
                progress.update(done);
            }
            row
        });
    let written = output.write(|out| {
        write_replicates(out, output.format, scenario, quantities, rows)?;
        // A file is written whole or not at all.
        if interrupt.cancel.is_raised() {
            Err(io::Error::other("interrupted"))
        } else {
            Ok(())
        }
    });
    interrupt
        .finish()
        .map_or_else(|| written.map(|()| ExitCode::SUCCESS), Ok)
}
