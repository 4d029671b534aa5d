//! The output of `check`.

use super::text::{Format, Number, write_aligned, write_cells};
use crate::numerics::text::{rounded, shortest};
use crate::simulation::Scenario;
use crate::theory::{Finding, Verdict};
use serde_json::json;
use std::io::{self, Write};

/// The findings of one scenario at one n.
pub struct Audited<'a> {
    pub scenario: &'a Scenario,
    pub summary: String,
    pub n: u64,
    pub findings: Vec<Finding>,
}

impl Finding {
    pub(crate) fn method(&self) -> &'static str {
        if self.is_simulated() {
            "simulated"
        } else {
            "exact"
        }
    }

    /// Whether it breaks a theorem, or a claim of the user's.
    pub(crate) fn is_unexpected(&self) -> bool {
        (self.is_theorem || self.is_users) && self.verdict == Verdict::Violated
    }

    /// The left side, the right side and their ratio, or dashes.
    pub(crate) fn side_texts(&self, digits: usize) -> [String; 3] {
        let side = |at: usize| self.sides.map(|sides| sides[at].value);
        [side(0), side(1), self.ratio()]
            .map(|value| value.map_or("–".into(), |v| rounded(v, digits)))
    }

    pub(crate) fn assumption_text(&self) -> String {
        self.assumptions
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join("; ")
    }

    /// Its note, or for a violated conjecture that this is no surprise.
    pub(crate) fn remark(&self) -> &str {
        match self.verdict {
            Verdict::Violated if !self.is_unexpected() => "expected: the conjecture is false",
            Verdict::Holds if self.is_users && self.note.is_empty() => {
                "not refuted, which is no proof"
            }
            _ => &self.note,
        }
    }
}

pub fn write_audit(out: &mut dyn Write, format: Format, audits: &[Audited]) -> io::Result<()> {
    if format == Format::Table {
        return write_tables(out, audits);
    }
    let columns = [
        "model",
        "estimator",
        "n",
        "result",
        "statement",
        "method",
        "lhs",
        "rhs",
        "ratio",
        "margin_se",
        "assumptions",
        "verdict",
        "theorem",
        "note",
    ];
    let cells = |audit: &Audited, finding: &Finding| {
        let side = |at: usize| json!(finding.sides.map(|sides| Number(sides[at].value)));
        vec![
            json!(audit.scenario.model.name()),
            json!(audit.scenario.setup.estimator().name()),
            json!(audit.n),
            json!(finding.name),
            json!(finding.statement),
            json!(finding.method()),
            side(0),
            side(1),
            json!(finding.ratio().map(Number)),
            json!(finding.margin.and_then(|margin| margin.se).map(Number)),
            json!(finding.assumption_text()),
            json!(finding.verdict.name()),
            json!(finding.is_theorem),
            json!(finding.remark()),
        ]
    };
    let rows = audits
        .iter()
        .flat_map(|audit| audit.findings.iter().map(|finding| cells(audit, finding)));
    write_cells(out, format, &columns, rows)
}

fn write_tables(out: &mut dyn Write, audits: &[Audited]) -> io::Result<()> {
    for audit in audits {
        writeln!(out, "{}; n = {}", audit.summary, shortest(audit.n as f64))?;
        let header = [
            "result",
            "statement",
            "method",
            "left",
            "right",
            "ratio",
            "verdict",
            "notes",
        ];
        let line = |finding: &Finding| {
            let notes = match finding.remark() {
                "" => finding.assumption_text(),
                remark => remark.into(),
            };
            let names = [finding.title(), finding.statement, finding.method()].map(String::from);
            let verdict = [finding.verdict_text().into(), notes];
            names
                .into_iter()
                .chain(finding.side_texts(4))
                .chain(verdict)
                .collect()
        };
        let mut lines = vec![header.map(String::from).into()];
        lines.extend(audit.findings.iter().map(line));
        write_aligned(out, "  ", &lines)?;
        writeln!(out)?;
    }
    let findings = || audits.iter().flat_map(|audit| &audit.findings);
    let count = |is_theorem, verdict| {
        findings()
            .filter(|f| !f.is_users && (f.is_theorem, f.verdict) == (is_theorem, verdict))
            .count()
    };
    writeln!(
        out,
        "Theorems: {} hold, {} violated, {} unresolved, {} not applicable. The false conjecture is refuted in {} rows.",
        count(true, Verdict::Holds),
        count(true, Verdict::Violated),
        count(true, Verdict::Unresolved),
        count(true, Verdict::NotApplicable),
        count(false, Verdict::Violated),
    )?;
    let own = Vec::from_iter(findings().filter(|finding| finding.is_users));
    let refuted = own.iter().filter(|finding| finding.is_unexpected()).count();
    match own.len() {
        0 => Ok(()),
        rows => writeln!(out, "Your claims are refuted in {refuted} of {rows} rows."),
    }
}
