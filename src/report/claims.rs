//! The output of `check --claim`.

use super::audit::{Audited, write_audit};
use super::text::{Format, write_aligned};
use crate::numerics::text::{grouped, rounded, shortest};
use crate::scene::Scene;
use crate::simulation::{Case, Outcome};
use crate::theory::{Finding, Reading, Verdict};
use std::collections::BTreeSet;
use std::io::{self, Write};

/// A table for each claim, with a row for each scenario, n and method. For programs, the audit's.
pub fn write_claims(out: &mut dyn Write, format: Format, audits: &[Audited]) -> io::Result<()> {
    if format != Format::Table {
        return write_audit(out, format, audits);
    }
    let rows = audits
        .iter()
        .flat_map(|audit| audit.findings.iter().map(move |finding| (audit, finding)));
    let identity = |finding: &Finding| (finding.name, finding.statement);
    let mut written = BTreeSet::new();
    for (_, first) in rows.clone() {
        if written.insert(identity(first)) {
            let own = rows
                .clone()
                .filter(|row| identity(row.1) == identity(first));
            write!(out, "{}", if written.len() > 1 { "\n" } else { "" })?;
            write_claim(out, &Vec::from_iter(own))?;
        }
    }
    Ok(())
}

fn heading(finding: &Finding) -> String {
    if finding.name == finding.statement {
        finding.statement.into()
    } else {
        format!("{}: {}", finding.name, finding.statement)
    }
}

fn write_claim(out: &mut dyn Write, rows: &[(&Audited, &Finding)]) -> io::Result<()> {
    let (first, claim) = rows[0];
    let is_single = rows.iter().all(|row| row.0.scenario == first.scenario);
    writeln!(out, "{}", heading(claim))?;
    if is_single {
        let moving = first
            .scenario
            .is_moving()
            .then(|| first.scenario.summary(&[]));
        writeln!(out, "{}", moving.as_ref().unwrap_or(&first.summary))?;
    }
    let header = [
        "model",
        "estimator",
        "n",
        "method",
        "left",
        "right",
        "ratio",
        "verdict",
        "notes",
    ];
    let line = |&(audit, finding): &(&Audited, &Finding)| {
        let side = |at: usize| finding.sides.map_or("–".into(), |sides| sides[at].text(4));
        vec![
            audit.scenario.model.name().into(),
            audit.scenario.setup.estimator().name().into(),
            shortest(audit.n as f64),
            finding.sides.map_or("–", |_| finding.method()).into(),
            side(0),
            side(1),
            finding
                .ratio()
                .map_or("–".into(), |ratio| rounded(ratio, 4)),
            finding.verdict_text().into(),
            finding.note.clone(),
        ]
    };
    let mut lines = vec![header.map(String::from).to_vec()];
    lines.extend(rows.iter().map(line));
    for line in lines.iter_mut().filter(|_| is_single) {
        line.drain(..2);
    }
    write_aligned(out, "  ", &lines)?;
    let count = |verdict| rows.iter().filter(|row| row.1.verdict == verdict).count();
    let [refuted, unresolved, absent] = [
        Verdict::Violated,
        Verdict::Unresolved,
        Verdict::NotApplicable,
    ]
    .map(count);
    let total = rows.len();
    let others = [(unresolved, "unresolved"), (absent, "not applicable")];
    let others = others.iter().filter(|pair| pair.0 > 0);
    let others = String::from_iter(others.map(|(count, verdict)| format!(", {count} {verdict}")));
    match refuted {
        _ if absent == total => writeln!(out, "Not applicable: no row could test it."),
        0 => writeln!(
            out,
            "Not refuted, which is no proof: {total} rows{others}. --search tries other settings."
        ),
        _ => writeln!(out, "Refuted in {refuted} of {total} rows{others}."),
    }
}

/// What a search found, in a few lines.
pub fn search_lines(outcome: &Outcome, claim_text: &str) -> Vec<String> {
    let shown = |lead: &str, case: &Case| {
        let mut command = Scene::from(case.scenario.clone()).command(Some("check"));
        command.add_joined("claim", claim_text);
        [
            format!("{lead} {}; n = {}", case.summary, shortest(case.n() as f64)),
            format!("  {}", sides_of(case)),
            format!("  {command}"),
        ]
    };
    if let Some(case) = &outcome.counterexample {
        return [&[heading(&case.finding)][..], &shown("Refuted by", case)].concat();
    }
    let mut lines = vec![claim_text.into(), outcome.tally()];
    lines.extend(
        outcome
            .closest
            .iter()
            .flat_map(|case| shown("It came closest for", case)),
    );
    lines
}

/// "0.00749 against 0.005 (exact)".
pub fn sides_of(case: &Case) -> String {
    let finding = &case.finding;
    let sides = finding.sides.unwrap_or(
        [Reading {
            value: f64::NAN,
            se: None,
        }; 2],
    );
    // As many digits as tell the sides apart.
    let digits = (3..8).find(|&digits| sides[0].text(digits) != sides[1].text(digits));
    let [left, right] = sides.map(|side| side.text(digits.unwrap_or(7)));
    let method = match finding.margin {
        None => "exact".into(),
        Some(margin) if finding.verdict == Verdict::Violated => {
            format!(
                "simulated again on a fresh seed: right − left is {}",
                margin.text(3)
            )
        }
        Some(margin) => format!("simulated: right − left is {}", margin.text(3)),
    };
    let note = Some(&finding.note).filter(|note| !note.is_empty());
    let note = note.map_or(String::new(), |note| format!("; {note}"));
    format!("{left} against {right} ({method}{note})")
}

impl Outcome {
    /// What a search that found nothing has tried.
    pub(crate) fn tally(&self) -> String {
        let cut = if self.is_out_of_time {
            " before its time ran out"
        } else {
            ""
        };
        match (self.exact + self.simulated, &self.inapplicable) {
            (0, Some(case)) => format!(
                "Not applicable in any setting that the search tried{cut}: {}.",
                case.finding.note
            ),
            (0, None) => format!("The search found no setting to try{cut}."),
            (total, _) => {
                let unresolved = Some(self.unresolved).filter(|&count| count > 0);
                format!(
                    "Not refuted, which is no proof. The search tried {} settings{cut}: {} exact, {} simulated{}.",
                    grouped(total),
                    grouped(self.exact),
                    grouped(self.simulated),
                    unresolved.map_or(String::new(), |count| format!(
                        ", of which {count} unresolved"
                    )),
                )
            }
        }
    }
}
