//! The output of `fit`.

use super::booktabs;
use super::text::{Format, Number, write_aligned, write_cells};
use crate::contract::fitting::{FittedTerm, LeaveOneOut, TableFit};
use crate::contract::{InputError, choose};
use crate::numerics::text::rounded;
use serde_json::{Value, json};
use std::io::{self, Write};

pub struct FitReport<'a> {
    pub fit: &'a TableFit,
    /// The model, the data and the estimator.
    pub title: &'a str,
    /// The probability of each interval.
    pub level: f64,
    /// The only ones to write; empty for all.
    pub columns: &'a [&'static str],
}

const NUMBER_COLUMNS: [&str; 6] = ["mean", "sd", "lower", "upper", "se", "prior_sd"];
const CHECK_COLUMNS: [&str; 3] = ["robust_sd", "elpd_loo", "p_loo"];

const LAST_COLUMNS: [&str; 3] = ["converged", "column", "elpd_loo_se"];
/// The columns that are the same in every row. Which of the diagnostics a fit has depends on its algorithm.
const SHARED_COLUMNS: [&str; 4] = ["level", "method", "algorithm", "warnings"];
const DIAGNOSTICS: &str = "log_evidence log_evidence_se draws effective_draws r_hat divergences \
    noise_var residual_df elbo log_likelihood steps";

fn numbers(term: &FittedTerm) -> [Option<f64>; 6] {
    let (lower, upper) = term.interval;
    [
        Some(term.mean),
        Some(term.sd),
        Some(lower),
        Some(upper),
        term.se,
        term.prior_sd,
    ]
}

fn column_names(diagnostics: &[&'static str]) -> Vec<&'static str> {
    [
        &["term"],
        &NUMBER_COLUMNS[..],
        &SHARED_COLUMNS,
        diagnostics,
        &CHECK_COLUMNS,
        &LAST_COLUMNS,
    ]
    .concat()
}

impl FitReport<'_> {
    /// The column that `--columns` means by `name`.
    pub fn column_named(name: &str) -> Result<&'static str, InputError> {
        let diagnostics = Vec::from_iter(DIAGNOSTICS.split(' '));
        choose("column", name, &column_names(&diagnostics), |name| name)
    }

    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        if format == Format::Table && self.columns.is_empty() {
            return self.write_table(out);
        }
        let (names, rows) = self.cells();
        if self.columns.is_empty() {
            return write_cells(out, format, &names, rows.into_iter());
        }
        let place = |name| names.iter().position(|known| known == name);
        let chosen = |row: &Vec<Value>| {
            Vec::from_iter(
                self.columns
                    .iter()
                    .map(|name| place(name).map_or(Value::Null, |at| row[at].clone())),
            )
        };
        let rows = rows.iter().map(chosen);
        match format {
            Format::Latex => {
                let is_unsaid = |_: &&String| !self.columns.contains(&"warnings");
                let footnotes = self
                    .fit
                    .warnings
                    .iter()
                    .filter(is_unsaid)
                    .map(|text| format!("Warning: {text}."));
                booktabs::write_cells(
                    out,
                    self.columns,
                    rows.collect(),
                    &Vec::from_iter(footnotes),
                )
            }
            Format::Table => {
                let text = |cell: Value| match cell {
                    Value::Null => String::new(),
                    Value::String(text) => text,
                    Value::Number(number) if number.is_f64() => {
                        signed(number.as_f64().unwrap_or_default(), 6)
                    }
                    other => other.to_string(),
                };
                let mut lines = vec![Vec::from_iter(self.columns.iter().map(|&name| name.into()))];
                lines.extend(rows.map(|row| row.into_iter().map(text).collect()));
                writeln!(out, "{}\n", self.title)?;
                write_aligned(out, "  ", &lines)?;
                self.fit
                    .notes
                    .iter()
                    .try_for_each(|note| writeln!(out, "{note}"))
            }
            _ => write_cells(out, format, self.columns, rows),
        }
    }

    /// Every column's name, and a row for each term.
    fn cells(&self) -> (Vec<&'static str>, Vec<Vec<Value>>) {
        let fit = self.fit;
        let shared = [
            json!(self.level),
            json!(self.method()),
            json!(fit.algorithm),
            json!(fit.warnings.join("; ")),
        ];
        let (names, diagnostics): (Vec<_>, Vec<_>) = (fit.diagnostics.iter())
            .map(|&(name, value)| (name, json!(Number(value))))
            .unzip();
        debug_assert!(names.iter().all(|name| Self::column_named(name).is_ok()));
        let score = |read: fn(&LeaveOneOut) -> f64| fit.leave_one_out.as_ref().map(read);
        let cell = |number: Option<f64>| json!(number.map(Number));
        let row = |term: &FittedTerm| {
            let checks = [
                term.robust_sd,
                score(|all| all.elpd),
                score(|all| all.effective_terms),
            ];
            [
                &[json!(term.name)],
                &numbers(term).map(cell)[..],
                &shared,
                &diagnostics,
                &checks.map(cell),
                &[
                    json!(!fit.has_failed),
                    json!(term.column),
                    cell(score(|all| all.elpd_se)),
                ],
            ]
            .concat()
        };
        (column_names(&names), fit.terms.iter().map(row).collect())
    }

    fn method(&self) -> &'static str {
        if self.fit.terms[0].se.is_some() {
            "simulated"
        } else {
            "exact"
        }
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let fit = self.fit;
        let percent = |share: f64| format!("{}%", rounded(100.0 * share, 6));
        let mut header = NUMBER_COLUMNS.map(String::from);
        (header[2], header[3]) = (
            percent(0.5 - 0.5 * self.level),
            percent(0.5 + 0.5 * self.level),
        );
        let shown = header
            .into_iter()
            .zip(numbers(&fit.terms[0]))
            .filter(|pair| pair.1.is_some());
        let robust = fit.terms[0].robust_sd.map(|_| CHECK_COLUMNS[0].into());
        let shown = shown
            .map(|pair| pair.0)
            .chain(robust)
            .map(|name| format!(" {name}"));
        let mut lines = vec![["term".into()].into_iter().chain(shown).collect()];
        lines.extend(fit.terms.iter().map(|term| {
            // The mean and the interval get the digits that it takes to tell them apart.
            let located = 3 + (term.mean.abs() / term.sd).log10().clamp(1.0, 12.0) as usize;
            let columns = numbers(term)
                .into_iter()
                .chain([term.robust_sd])
                .zip([located, 4, located, located, 1, 3, 4]);
            let texts = columns.filter_map(|(number, digits)| Some(signed(number?, digits)));
            [term.title()].into_iter().chain(texts).collect()
        }));
        writeln!(out, "{}\n", self.title)?;
        write_aligned(out, "  ", &lines)?;
        writeln!(out, "\n{}: {}", self.method(), fit.algorithm)?;
        let diagnostic = |&(name, value): &(&str, f64)| {
            vec![
                name.into(),
                signed(value, if name.ends_with("_se") { 2 } else { 7 }),
            ]
        };
        let mut lines = Vec::from_iter(fit.diagnostics.iter().map(diagnostic));
        if let Some(score) = &fit.leave_one_out {
            let whole_digits = score.elpd.abs().log10().clamp(0.0, 15.0) as usize + 1;
            lines.push(vec![
                CHECK_COLUMNS[1].into(),
                signed(score.elpd, whole_digits + 1),
            ]);
            lines.push(vec![LAST_COLUMNS[2].into(), signed(score.elpd_se, 2)]);
            lines.push(vec![
                CHECK_COLUMNS[2].into(),
                signed(score.effective_terms, 3),
            ]);
        }
        write_aligned(out, "  ", &lines)?;
        fit.notes
            .iter()
            .try_for_each(|note| writeln!(out, "{note}"))
    }
}

/// A number with room for a sign, so that first digits line up.
fn signed(value: f64, digits: usize) -> String {
    format!(
        "{}{}",
        if value < 0.0 { "" } else { " " },
        rounded(value, digits)
    )
}
