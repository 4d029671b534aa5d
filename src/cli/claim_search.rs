//! `mib-tui check --search`: a hunt for a counterexample to each claim.

use super::output::{Output, note};
use super::progress::Progress;
use crate::contract::{InputError, Parameter};
use crate::numerics::cancel::Cancel;
use crate::report::{Audited, Format, search_lines, write_audit};
use crate::simulation::{Effort, SEARCH_TIME, Scenario, Search};
use std::process::ExitCode;
use std::time::Duration;

const SECONDS: Parameter = Parameter::real("--seconds", SEARCH_TIME.as_secs_f64(), 1.0, 3600.0);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Your conjecture")]
pub struct ClaimFlags {
    /// Audits only this, such as 'kl <= d/n', and exits 1 if it is refuted. May be repeated
    #[arg(long, value_name = "LEFT<=RIGHT", allow_hyphen_values = true)]
    pub claim: Vec<String>,

    /// Hunts for a counterexample over the models, estimators, parameters and n that you left unset
    #[arg(long)]
    pub search: bool,

    /// Lets the search make models wrong, so that the data do not come from them
    #[arg(long, requires = "search")]
    wrong_models: bool,

    /// The time that the search may take [default: 45]
    #[arg(
        long,
        value_name = "S",
        requires = "search",
        allow_negative_numbers = true
    )]
    seconds: Option<String>,
}

/// What the user has set, besides the parameters that the scenarios hold.
pub struct Fixed {
    pub sizes: Option<Vec<u64>>,
    pub effort: Option<Effort>,
}

impl ClaimFlags {
    /// Attacks each claim of the `starts`, which all have the same.
    pub fn run_search(
        &self,
        mut starts: Vec<Scenario>,
        fixed: &Fixed,
        output: &Output,
    ) -> color_eyre::Result<ExitCode> {
        let claims = starts[0].claims.clone();
        if claims.is_empty() {
            return Err(InputError::new(
                "--search needs a claim to attack, such as --claim 'kl <= d/n'",
            )
            .into());
        }
        starts.iter_mut().for_each(|start| start.curves.clear());
        let seconds = self
            .seconds
            .as_deref()
            .map_or(Ok(None), |text| SECONDS.parse(text))?;
        let time =
            Duration::from_secs_f64(seconds.unwrap_or(SECONDS.default) / claims.len() as f64);
        let progress = Progress::new(1);
        let mut outcomes = Vec::new();
        for claim in &claims {
            let search = Search {
                claim,
                starts: starts.clone(),
                sizes: fixed.sizes.clone(),
                effort: fixed.effort,
                may_be_wrong: self.wrong_models,
                time,
            };
            let done = outcomes.len() as f64;
            let advance = |share: f64| {
                progress.update((done + share) / claims.len() as f64);
            };
            outcomes.push(search.run(&Cancel::default(), &advance));
        }
        drop(progress);

        let reports = outcomes
            .iter()
            .zip(&claims)
            .map(|(outcome, claim)| search_lines(outcome, claim.text()));
        let reports = Vec::from_iter(reports.map(|lines| lines.join("\n")));
        if output.format == Format::Table {
            output.write(|out| writeln!(out, "{}", reports.join("\n\n")))?;
        } else {
            let cases = outcomes.iter().filter_map(|outcome| {
                let found = outcome.counterexample.as_ref().or(outcome.closest.as_ref());
                found.or(outcome.inapplicable.as_ref())
            });
            let audits = Vec::from_iter(cases.map(|case| Audited {
                scenario: &case.scenario,
                summary: case.summary.clone(),
                n: case.n(),
                findings: vec![case.finding.clone()],
            }));
            output.write(|out| write_audit(out, output.format, &audits))?;
            reports
                .iter()
                .flat_map(|report| report.lines())
                .for_each(note);
        }
        let is_refuted = outcomes
            .iter()
            .any(|outcome| outcome.counterexample.is_some());
        Ok(ExitCode::from(u8::from(is_refuted)))
    }
}
