//! `mib-tui run`: numbers for a scenario or a sweep.

use super::flags::ScenarioFlags;
use super::interrupt::Interrupt;
use super::journal::Journal;
use super::output::{OutputFlags, note};
use super::progress::Progress;
use crate::contract::{InputError, Quantity, UNCONVERGED};
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;
use crate::report::{
    Format, Header, Record, shard_line, write_for_reading, write_results, write_wide_cells,
};
use crate::simulation::{Scenario, Shard, Study, Sweep, TARGET};
use crate::theory::Analysis;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Reports only these, and skips the work for the rest
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    quantities: Vec<String>,

    /// Runs each value of a parameter, estimator or seed: 0.1,0.5 or 0.1..0.9:5 or 1..100:log3. May be repeated
    #[arg(long, value_name = "NAME=VALUES")]
    sweep: Vec<String>,

    /// Runs every K-th point, starting with point I, and writes a file for `merge`, whatever --format
    #[arg(long, value_name = "I/K")]
    shard: Option<String>,

    /// Asks how many observations bring the loss, and its bound, below this
    #[arg(long, value_name = "LOSS", conflicts_with_all = ["sweep", "shard"], allow_negative_numbers = true)]
    target: Option<String>,

    /// Writes one row for each simulated dataset in place of their averages, as CSV unless --format says JSON
    #[arg(long, conflicts_with_all = ["sweep", "shard", "target", "wide", "curve"])]
    per_replicate: bool,

    /// Exits with 1 if over 1% of some point's replicates did not converge
    #[arg(long, conflicts_with = "per_replicate")]
    strict: bool,

    #[command(flatten)]
    scenario: ScenarioFlags,

    #[command(flatten)]
    output: OutputFlags,

    /// Gives each quantity a column, and each point one row
    #[arg(long, help_heading = "Output")]
    wide: bool,
}

/// A sweep with the quantities to report.
struct SweepJob {
    sweep: Sweep,
    /// None for all.
    quantities: Option<Vec<Quantity>>,
    header: Header,
}

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    args.scenario.common.start_threads()?;
    let mut scenario = args.scenario.scene(models)?.scenario;
    // They are for `check`, and would add rows for what they name.
    scenario.claims.clear();
    let target = args
        .target
        .as_ref()
        .map(|text| TARGET.parse(text))
        .transpose()?
        .flatten();
    let job = SweepJob::new(args, &scenario)?;
    let output = args.output.open()?;
    let pairs = [&args.scenario.common.set[..], &args.sweep].concat();
    super::note_surprises(&job.sweep.each_estimator(), &pairs);

    if args.per_replicate {
        return super::per_replicate::run(&scenario, job.quantities.as_deref(), &output);
    }

    let (mut journal, mut records) =
        Journal::open(args.output.file(&output), args.output.force, &job.header)?;
    if let Some(path) = journal.path().filter(|_| !records.is_empty()) {
        let (count, path) = (records.len(), path.display());
        note(format_args!(
            "resuming with {count} finished points from {path}"
        ));
    }
    let interrupt = Interrupt::listen()?;
    job.compute(&mut records, &mut journal, &interrupt.cancel)?;
    if let Some(exit_code) = interrupt.finish() {
        let fate = if journal.save() {
            "the same command resumes from them"
        } else {
            "they could not be kept"
        };
        note(format_args!(
            "interrupted after {} finished points; {fate}",
            records.len()
        ));
        return Ok(exit_code);
    }

    let mut records: Vec<Record> = records.into_values().collect();
    let answer = target
        .map(|target| answer_target(&scenario, target, &records[0]))
        .transpose()?;
    let (answer, answer_records) = answer.unzip();
    if matches!(output.format, Format::Csv | Format::Json) {
        records.extend(answer_records.into_iter().flatten());
    }
    let (in_table, aside) = if output.format == Format::Table {
        (answer, None)
    } else {
        (None, answer)
    };
    let written = output.write(|out| {
        if args.shard.is_some() {
            out.write_all(shard_line(&job.header).as_bytes())?;
            return records
                .iter()
                .try_for_each(|record| out.write_all(shard_line(record).as_bytes()));
        }
        write_records(out, output.format, args.wide, &job.header, &records)?;
        in_table.map_or(Ok(()), |answer| writeln!(out, "\n{answer}"))
    });
    written.inspect_err(|_| _ = journal.save())?;
    journal.discard();
    job.note_gaps(&records);
    aside.into_iter().for_each(note);
    let mut rows = records.iter().flat_map(|record| &record.rows);
    if args.strict && rows.any(|row| row.note.contains(UNCONVERGED)) {
        note(UNCONVERGED);
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

pub fn write_records(
    out: &mut dyn Write,
    format: Format,
    is_wide: bool,
    header: &Header,
    records: &[Record],
) -> io::Result<()> {
    match (format, is_wide) {
        (Format::Latex, _) | (Format::Table, true) => {
            write_for_reading(out, format, is_wide, header, records)
        }
        (_, true) => write_wide_cells(out, format, header, records),
        (_, false) => write_results(out, format, &header.model, header.columns(), records),
    }
}

/// The answer as a sentence, and as records with the settings of `any` other.
fn answer_target(
    scenario: &Scenario,
    target: f64,
    any: &Record,
) -> Result<(String, Vec<Record>), InputError> {
    let (analysis, never) = (scenario.analysis()?, Cancel::default());
    let study = Study::new(scenario, &analysis, &never);
    let curve = study.curve();
    let needed = study.sizes_needed(target, &curve).into_iter().enumerate();
    let records =
        needed.map(|(at, (quantity, needed))| any.for_target(at > 0, quantity, target, needed));
    Ok((study.answer_target(target, &curve), records.collect()))
}

impl SweepJob {
    fn new(args: &Args, scenario: &Scenario) -> Result<Self, InputError> {
        let mut quantities = Vec::new();
        for name in &args.quantities {
            let quantity: Quantity = name.parse()?;
            quantities.extend((!quantities.contains(&quantity)).then_some(quantity));
        }
        let shard = args
            .shard
            .as_deref()
            .map_or(Ok(Shard::WHOLE), Shard::parse)?;
        let sweep = Sweep::new(scenario.clone(), &args.sweep)?;
        let names: Vec<_> = quantities.iter().map(|quantity| quantity.name()).collect();
        let version = env!("CARGO_PKG_VERSION");
        let run = format!(
            "{} quantities={} version={version}",
            sweep.identity(),
            names.join(",")
        );
        let mut header = Header::new(run, &sweep.scenario(0)?, sweep.points(), shard);
        if sweep.varies_seed() {
            header.add_seed();
        }
        Ok(Self {
            sweep,
            quantities: Some(quantities).filter(|list| !list.is_empty()),
            header,
        })
    }

    /// Adds the points that `records` lacks, until all are there or `interrupt` is raised.
    fn compute(
        &self,
        records: &mut BTreeMap<usize, Record>,
        journal: &mut Journal,
        interrupt: &Cancel,
    ) -> Result<(), InputError> {
        let indices = self.header.shard.indices(self.header.points);
        let progress = Progress::resuming(records.len(), indices.len());
        let mut built: Option<(Scenario, Analysis)> = None;
        for index in indices {
            if records.contains_key(&index) {
                continue;
            }
            let scenario = self.sweep.scenario(index)?.at(self.sweep.size(index))?;
            let (scenario, analysis) = match built.take().filter(|built| built.0 == scenario) {
                Some(same) => built.insert(same),
                None => built.insert((scenario.clone(), scenario.analysis()?)),
            };
            let typed = Vec::from_iter(scenario.curve_quantities());
            let study = Study::new(scenario, analysis, interrupt)
                .only(self.quantities.as_deref())
                .also(&typed);
            let point = study.point(self.sweep.size(index), |simulation| {
                progress.update(records.len() as f64 + simulation.progress());
                journal.save_if_slow();
            });
            if interrupt.is_raised() {
                break;
            }
            let mut record = Record::new(
                index,
                scenario,
                &point,
                self.quantities.as_deref().unwrap_or(Quantity::ALL),
            );
            record.add_curves(&scenario.curves, &point);
            if self.sweep.varies_seed() {
                record.add_seed(scenario.seed);
            }
            journal.add(&record);
            records.insert(index, record);
            progress.update(records.len() as f64);
        }
        Ok(())
    }

    /// Says what has no row although it was asked for, or applies.
    fn note_gaps(&self, records: &[Record]) {
        note_warnings(records);
        let has_row = |name| {
            records
                .iter()
                .flat_map(|record| &record.rows)
                .any(|row| row.quantity == name)
        };
        let is_explained = |name: &str| {
            let mut warnings = records.iter().flat_map(|record| &record.warnings);
            warnings.any(|warning| warning.split(' ').next() == Some(name))
        };
        for quantity in self
            .quantities
            .iter()
            .flatten()
            .filter(|q| !records.is_empty() && !has_row(q.name()) && !is_explained(q.name()))
        {
            note(format_args!(
                "{} has no value in this scenario",
                quantity.name()
            ));
        }
    }
}

pub fn note_warnings(records: &[Record]) {
    records
        .iter()
        .flat_map(|record| &record.warnings)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .for_each(note);
}
