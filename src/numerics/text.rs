//! Numbers as people read and type them.

/// `value` to `digits` significant digits without trailing zeros: 0.015, 8.97, 1.5e-6, inf.
pub fn rounded(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits.max(1) - 1);
    shortest(scientific.parse().unwrap_or(value))
}

/// The shortest text that reads back as `value`, with an exponent outside 0.001 to 99999.
pub fn shortest(value: f64) -> String {
    let (plain, scientific) = (format!("{value}"), format!("{value:e}"));
    match value.abs() {
        0.0 => "0".into(),
        1e-3..1e5 => plain,
        1e5.. if plain.len() <= scientific.len() => plain,
        _ => scientific,
    }
}

/// "0.01497 ± 0.00003": the value to the first or second digit of its standard error.
pub fn with_error(value: f64, error: f64) -> String {
    if !(error > 0.0 && error.is_finite() && value.is_finite()) {
        return format!("{} ± {}", rounded(value, 4), rounded(error, 1));
    }
    let decimals = -error.log10().floor();
    if (1.0..=6.0).contains(&decimals) && value.abs() >= 1e-3 {
        return format!("{value:.0$} ± {error:.0$}", decimals as usize);
    }
    let spare = (value.abs().max(error).log10().floor() - error.log10().floor()) as usize;
    format!(
        "{} ± {}",
        rounded(value, (spare + 1).clamp(2, 7)),
        rounded(error, 1)
    )
}

/// 48000 as "48,000".
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// A whole number written as 1000, 1_000 or 1e3.
pub fn parse_count(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "");
    text.parse().ok().or_else(|| {
        let value: f64 = text.parse().ok()?;
        (value.fract() == 0.0 && (0.0..9e15).contains(&value)).then_some(value as u64)
    })
}

/// Users' text for a CSV cell. An apostrophe keeps a spreadsheet from reading it as a formula.
pub fn spreadsheet_text(text: &str) -> std::borrow::Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        assert_eq!(rounded(0.014975, 3), "0.015");
        assert_eq!(rounded(8.9712, 3), "8.97");
        assert_eq!(rounded(-1.5e-6, 3), "-1.5e-6");
        assert_eq!(rounded(f64::INFINITY, 3), "inf");
        assert_eq!(shortest(1e6), "1e6");
        assert_eq!(shortest(123456.0), "123456");
        assert_eq!(with_error(0.014972, 0.000031), "0.01497 ± 0.00003");
        assert_eq!(with_error(1.4972e-6, 3.1e-9), "1.497e-6 ± 3e-9");
    }

    #[test]
    fn counts_are_whole() {
        assert_eq!(parse_count(" 1e3"), Some(1000));
        assert_eq!(parse_count("18446744073709551615"), Some(u64::MAX));
        for text in ["1.5", "-1", "nan", "inf", ""] {
            assert_eq!(parse_count(text), None);
        }
    }
}
