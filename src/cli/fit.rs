//! `mib-tui fit`: each term of a model of the user's table.

use super::output::note;
use super::progress::Progress;
use super::table_fit::{self, warn};
use crate::contract::fitting::Monitor;
use crate::fit::fit;
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;
use crate::numerics::text::shortest;
use crate::report::{FitReport, Format};
use std::process::ExitCode;

/// The rows whose lines a warning lists.
const LISTED_ROWS: usize = 8;

#[derive(Debug, clap::Args)]
#[group(id = "fit")]
pub struct Args {
    /// Exits with 1 if the sampler or the optimiser did not converge
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    shared: table_fit::Args,
}

/// It listens for no signal, so Ctrl-C ends it at once.
pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    let output = args.shared.output.open()?;
    let request = args.shared.request(models)?;
    let (model, setup) = (&*request.scenario.model, &request.scenario.setup);
    let progress = Progress::new(1);
    let monitor = Monitor {
        cancel: &Cancel::default(),
        progress: &|task, share| progress.update_task(task, share),
    };
    progress.update_task("fitting", 0.0);
    let fit = fit(model, setup, &request.data, request.settings, monitor);
    drop(progress);
    let mut fit = fit.inspect_err(|_| warn(&request.warnings))?;
    fit.warnings.splice(..0, request.warnings.iter().cloned());
    let unreliable = fit
        .leave_one_out
        .as_ref()
        .map(|score| &score.unreliable_rows[..]);
    fit.warnings
        .extend(unreliable.and_then(|rows| unreliable_rows_warning(rows, &request.data.lines)));

    let mut title = format!("{}; {}", request.title(), setup.estimator().name());
    if setup.estimator().has_prior() {
        title += &format!(", alpha = {}", shortest(setup.alpha()));
    }
    let report = FitReport {
        fit: &fit,
        title: &title,
        level: request.settings.level,
    };
    output.write(|out| report.write(out, output.format))?;
    if output.format != Format::Table {
        fit.notes.iter().for_each(note);
    }
    warn(&fit.warnings);
    Ok(ExitCode::from(u8::from(args.strict && fit.has_failed)))
}

fn unreliable_rows_warning(rows: &[usize], lines: &[usize]) -> Option<String> {
    let listed = Vec::from_iter(
        rows.iter()
            .take(LISTED_ROWS)
            .map(|&row| lines[row].to_string()),
    )
    .join(", ");
    let which = match rows.len() {
        0 => return None,
        1 => format!("line {listed}"),
        2..=LISTED_ROWS => format!("lines {listed}"),
        count => format!("lines {listed} and {} more", count - LISTED_ROWS),
    };
    Some(format!(
        "elpd_loo is unreliable: the fit depends too much on {which} (Pareto k is too high)"
    ))
}
