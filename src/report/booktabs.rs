//! Tables for LaTeX, with the rules of the booktabs package.

use crate::numerics::text::rounded;
use crate::render::latex_text;
use serde_json::Value;
use std::io::{self, Write};

/// A `tabular` whose cells are LaTeX already. The first `left` columns are set flush left.
pub(super) fn write_tabular(
    out: &mut dyn Write,
    left: usize,
    head: &[Vec<String>],
    body: &[Vec<String>],
    notes: &[String],
) -> io::Result<()> {
    let columns = head[0].len();
    let alignment = "l".repeat(left) + &"r".repeat(columns - left);
    writeln!(out, "% This table needs \\usepackage{{booktabs}}.")?;
    writeln!(out, "\\begin{{tabular}}{{{alignment}}}\n\\toprule")?;
    for (rows, rule) in [(head, "midrule"), (body, "bottomrule")] {
        for row in rows {
            // The line before would take a bracket or a star for its own option.
            let row = row.join(" & ");
            let guard = if row.starts_with(['[', '*']) {
                "{}"
            } else {
                ""
            };
            writeln!(out, "{guard}{row} \\\\")?;
        }
        writeln!(out, "\\{rule}")?;
    }
    for note in notes {
        writeln!(
            out,
            "\\multicolumn{{{columns}}}{{p{{6.5cm}}}}{{\\footnotesize {note}}} \\\\"
        )?;
    }
    writeln!(out, "\\end{{tabular}}")
}

/// The cells of CSV and JSON, without the columns that are empty throughout.
pub(super) fn write_cells(
    out: &mut dyn Write,
    columns: &[&str],
    rows: Vec<Vec<Value>>,
    footnotes: &[String],
) -> io::Result<()> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => match &text[..] {
            "inf" => exact(f64::INFINITY),
            "-inf" => exact(f64::NEG_INFINITY),
            _ => latex_text(text),
        },
        Value::Number(number) if number.is_f64() => exact(number.as_f64().unwrap_or_default()),
        other => other.to_string(),
    };
    let is_used = |&at: &usize| at == 0 || rows.iter().any(|row| !cell(&row[at]).is_empty());
    let used = Vec::from_iter((0..columns.len()).filter(is_used));
    let head = used.iter().map(|&at| latex_text(columns[at])).collect();
    let body = rows
        .iter()
        .map(|row| used.iter().map(|&at| cell(&row[at])).collect());
    let footnotes = Vec::from_iter(footnotes.iter().map(|text| latex_text(text)));
    write_tabular(out, 1, &[head], &Vec::from_iter(body), &footnotes)
}

/// The power of ten that is taken out of a very small or large number.
fn exponent(size: f64) -> i32 {
    match size.log10().floor() as i32 {
        power @ (..-3 | 5..) if size > 0.0 => power,
        _ => 0,
    }
}

fn times_ten_to(power: i32) -> String {
    match power {
        0 => String::new(),
        _ => format!(r"\times10^{{{power}}}"),
    }
}

/// To four significant digits.
pub(super) fn exact(value: f64) -> String {
    to_digits(value, 4)
}

fn to_digits(value: f64, digits: i32) -> String {
    if !value.is_finite() {
        return if value < 0.0 {
            r"$-\infty$"
        } else {
            r"$\infty$"
        }
        .into();
    }
    let scientific = format!("{value:.*e}", digits as usize - 1);
    let (mantissa, power) = scientific.split_once('e').unwrap_or_default();
    match power.parse().unwrap_or(0) {
        power @ -3..5 if value != 0.0 => {
            format!("${value:.*}$", (digits - 1 - power).max(0) as usize)
        }
        0 => "$0$".into(),
        power => format!("${mantissa}{}$", times_ten_to(power)),
    }
}

/// The standard error in brackets, to two digits, and the value to the same place.
pub(super) fn simulated(value: f64, se: f64) -> String {
    let size = value.abs().max(se);
    if !(size.is_finite() && se > 1e-6 * size && size > 1e-300) {
        return format!("{}\\,({})", exact(value), to_digits(se, 2));
    }
    let power = exponent(size);
    let [value, se] = [value, se].map(|x| x / 10f64.powi(power));
    let leading = rounded(se, 2).parse().unwrap_or(se).log10().floor();
    let decimals = (1.0 - leading).max(0.0) as usize;
    format!(
        "${value:.decimals$}\\,({se:.decimals$}){}$",
        times_ten_to(power)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_the_digits_that_they_deserve() {
        assert_eq!(exact(0.015), "$0.01500$");
        assert_eq!(exact(9.99996), "$10.00$");
        assert_eq!(exact(-1.23456e-6), r"$-1.235\times10^{-6}$");
        assert_eq!(exact(0.0), "$0$");
        assert_eq!(simulated(0.0149721, 0.0000314), r"$0.014972\,(0.000031)$");
        assert_eq!(
            simulated(1.4972e-6, 9.96e-9),
            r"$1.497\,(0.010)\times10^{-6}$"
        );
        assert_eq!(simulated(2.0, f64::INFINITY), r"$2.000$\,($\infty$)");
    }
}
