//! `mib-tui fit`: each term of a model of the user's table.

use super::output::note;
use super::table_fit::{Args, warn};
use crate::fit::fit;
use crate::models::Catalogue;
use crate::numerics::text::shortest;
use crate::report::{FitReport, Format};

/// The rows whose lines a warning lists.
const LISTED_ROWS: usize = 8;

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<()> {
    let output = args.output.open()?;
    let request = args.request(models)?;
    let (model, setup) = (&*request.scenario.model, &request.scenario.setup);
    let mut fit = fit(model, setup, &request.data, request.settings)
        .inspect_err(|_| warn(&request.warnings))?;
    fit.warnings.splice(..0, request.warnings.iter().cloned());
    let unreliable = fit
        .leave_one_out
        .as_ref()
        .map(|score| &score.unreliable_rows[..]);
    fit.warnings
        .extend(unreliable.and_then(|rows| unreliable_rows_warning(rows, &request.lines)));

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
    Ok(())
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
        "elpd_loo is unreliable: the fit depends too much on {which} (Pareto k over 0.7)"
    ))
}
