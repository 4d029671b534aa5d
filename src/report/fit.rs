//! The output of `fit`.

use super::text::{Format, Number, write_aligned, write_cells};
use crate::contract::fitting::{FittedTerm, TableFit};
use crate::numerics::text::rounded;
use serde_json::json;
use std::io::{self, Write};

pub struct FitReport<'a> {
    pub fit: &'a TableFit,
    /// The model, the data and the estimator.
    pub title: &'a str,
    /// The probability of each interval.
    pub level: f64,
}

const NUMBER_COLUMNS: [&str; 6] = ["mean", "sd", "lower", "upper", "se", "prior_sd"];
const CHECK_COLUMNS: [&str; 3] = ["robust_sd", "elpd_loo", "p_loo"];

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

impl FitReport<'_> {
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        if format == Format::Table {
            return self.write_table(out);
        }
        let fit = self.fit;
        let shared = [
            ("level", json!(self.level)),
            ("method", json!(self.method())),
            ("algorithm", json!(fit.algorithm)),
            ("warnings", json!(fit.warnings.join("; "))),
        ];
        let diagnostics = fit
            .diagnostics
            .iter()
            .map(|&(name, value)| (name, json!(Number(value))));
        let (names, shared): (Vec<_>, Vec<_>) = shared.into_iter().chain(diagnostics).unzip();
        let (elpd, effective_terms) = (fit.leave_one_out.as_ref())
            .map(|score| (score.elpd, score.effective_terms))
            .unzip();
        let cells = |term: &FittedTerm| {
            let numbers = numbers(term).map(|number| json!(number.map(Number)));
            let checks =
                [term.robust_sd, elpd, effective_terms].map(|number| json!(number.map(Number)));
            [
                &[json!(term.name)],
                &numbers[..],
                &shared,
                &checks,
                &[json!(!fit.has_failed)],
            ]
            .concat()
        };
        let columns = [
            &["term"],
            &NUMBER_COLUMNS[..],
            &names,
            &CHECK_COLUMNS,
            &["converged"],
        ]
        .concat();
        write_cells(out, format, &columns, fit.terms.iter().map(cells))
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
            [term.name.clone()].into_iter().chain(texts).collect()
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
