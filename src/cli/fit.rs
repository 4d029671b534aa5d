//! `mib-tui fit`: each term of a model of the user's table.

use super::output::note;
use super::progress::Progress;
use super::table_fit::{self, warn};
use crate::contract::InputError;
use crate::contract::fitting::Monitor;
use crate::fit::fit;
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;
use crate::numerics::text::{grouped, shortest};
use crate::report::{FitReport, Format, SavedDraws};
use std::path::PathBuf;
use std::process::ExitCode;

/// The rows whose lines a warning lists.
const LISTED_ROWS: usize = 8;

#[derive(Debug, clap::Args)]
#[group(id = "fit")]
pub struct Args {
    /// Exits with 1 if the sampler or the optimiser did not converge
    #[arg(long)]
    strict: bool,

    /// Also writes equally weighted draws of the posterior: .chain, .iteration, .draw and a column for each term
    #[arg(long, value_name = "FILE.csv")]
    save_draws: Option<PathBuf>,

    /// Writes only these columns, such as term,mean,sd. In LaTeX the warnings then become footnotes
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,

    #[command(flatten)]
    shared: table_fit::Args,
}

/// It listens for no signal, so Ctrl-C ends it at once.
pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    let output = args.shared.output.open()?;
    let columns = args
        .columns
        .iter()
        .map(|name| FitReport::column_named(name));
    let columns = columns
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| error.at("--columns"))?;
    if let Some(at) = (0..columns.len()).find(|&at| columns[..at].contains(&columns[at])) {
        return Err(InputError::new(format!("--columns names {} twice", columns[at])).into());
    }
    let draws_file = args
        .save_draws
        .as_deref()
        .map(|path| args.shared.output.open_another(path));
    let draws_file = draws_file
        .transpose()
        .map_err(|error| error.at("--save-draws"))?;
    let mut request = args.shared.request(models)?;
    request.settings.wants_draws = draws_file.is_some();
    let (model, setup) = (&*request.scenario.model, &request.scenario.setup);
    if draws_file.is_some() && !setup.estimator().has_prior() {
        return Err(InputError::new(
            "--save-draws needs a posterior, and mle is a point: use --estimator tempered",
        )
        .into());
    }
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
        columns: &columns,
    };
    output.write(|out| report.write(out, output.format))?;
    if output.format != Format::Table {
        fit.notes.iter().for_each(note);
    }
    if let Some((file, draws)) = draws_file.zip(fit.draws.as_ref()) {
        let saved = SavedDraws::new(draws, request.settings.draws, request.settings.seed);
        file.write(|out| saved.write(out, &fit.terms))?;
        let [count, effective] =
            [saved.count() as u64, saved.effective.round() as u64].map(grouped);
        note(format_args!(
            "saved {count} draws, of which {effective} are effective"
        ));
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
