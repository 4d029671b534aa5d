//! The values of a sweep, as lists and ranges.

use crate::contract::InputError;
use crate::numerics::text::{grouped, parse_count, rounded};

/// A point with every quantity takes about 9 kB until the results are written.
pub const MOST_POINTS: usize = 100_000;

pub fn too_many_points() -> InputError {
    let limit = grouped(MOST_POINTS as u64);
    InputError::new(format!("the sweep is over the limit of {limit} points"))
}

/// Each value of a list such as "0,0.1..0.9:5,1..1000:log4". For a setting that `is_whole`, a
/// range may leave out its count, and its values are rounded to whole numbers.
pub fn swept_values(text: &str, is_whole: bool) -> Result<Vec<String>, InputError> {
    let mut values = Vec::new();
    let mut depth = 0;
    // A comma within a formula's brackets is its own.
    let ends_item = |mark: char| {
        depth += i32::from(mark == '(') - i32::from(mark == ')');
        mark == ',' && depth <= 0
    };
    for item in text.split(ends_item).map(str::trim) {
        match item.split_once("..") {
            Some((first, rest)) => values.extend(
                range(first, rest, is_whole)
                    .map_err(|error| error.at(format_args!("'{item:.40}'")))?,
            ),
            None => values.push(item.into()),
        }
        if values.len() > MOST_POINTS {
            return Err(too_many_points());
        }
    }
    Ok(values)
}

fn range(first: &str, rest: &str, is_whole: bool) -> Result<Vec<String>, InputError> {
    let malformed = || {
        InputError::new(
            "a range is FIRST..LAST:COUNT, or FIRST..LAST:logCOUNT, with a count of 2 or more",
        )
    };
    let (last, count) = rest.split_once(':').unwrap_or((rest, ""));
    let end = |text: &str| text.trim().parse().ok().filter(|x: &f64| x.abs() < 1e300);
    let (first, last) = end(first).zip(end(last)).ok_or_else(malformed)?;
    if is_whole
        && [first, last]
            .iter()
            .any(|end| end.fract() != 0.0 || end.abs() > 9e15)
    {
        return Err(InputError::new(
            "its ends must be whole numbers, up to 9e15",
        ));
    }
    let (count, is_log) = match count.trim().strip_prefix("log") {
        Some(count) => (parse_count(count), true),
        None if count.is_empty() && is_whole => (Some((last - first).abs() as u64 + 1), false),
        None => (parse_count(count), false),
    };
    let count = count.filter(|&count| count >= 2).ok_or_else(malformed)?;
    if count > MOST_POINTS as u64 {
        return Err(too_many_points());
    }
    if is_log && first.min(last) <= 0.0 {
        return Err(InputError::new("the ends of a log range must be above 0"));
    }
    let value = |step: u64| {
        let share = step as f64 / (count - 1) as f64;
        let value = match is_log {
            true => first.powf(1.0 - share) * last.powf(share),
            false => first * (1.0 - share) + last * share,
        };
        // Rounding would leave 1e-17 where the range crosses 0.
        let is_zero = first * last < 0.0 && value.abs() < 1e-12 * (last * share).abs();
        match is_whole {
            true => (value.round() as i64).to_string(),
            false => rounded(if is_zero { 0.0 } else { value }, 12),
        }
    };
    let values = Vec::from_iter((0..count).map(value));
    if values.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(InputError::new("it would repeat a value: ask for fewer"));
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    const END: &str = "-?([0-9]{1,3}|[0-9]\\.[0-9]{1,3}|[1-9]e-?[0-9]{1,3}|nan|inf)";

    #[test]
    fn ranges_give_the_values_that_one_would_type() {
        for (text, is_whole, expected) in [
            ("0.1..0.9:5", false, "0.1 0.3 0.5 0.7 0.9"),
            ("0.01..100:log5", false, "0.01 0.1 1 10 100"),
            ("-0.3..0.6:4, auto", false, "-0.3 0 0.3 0.6 auto"),
            ("1..4,10", true, "1 2 3 4 10"),
            ("100..1:log5", true, "100 32 10 3 1"),
        ] {
            assert_eq!(swept_values(text, is_whole).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn a_bad_range_is_refused_with_its_cause() {
        for (text, is_whole, cause) in [
            ("0.1..0.9", false, "FIRST..LAST:COUNT"),
            ("0.1..0.9:1", false, "2 or more"),
            ("nan..1:3", false, "FIRST..LAST"),
            ("0..1:log3", false, "above 0"),
            ("1..3:9", true, "repeat"),
            ("1.5..3", true, "whole"),
            ("1..1e12", true, "100,000"),
        ] {
            let error = swept_values(text, is_whole).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::numerics::seeded_cases(3000))]
        #[test]
        fn a_range_is_refused_or_runs_in_order_from_end_to_end(
            first in END,
            last in END,
            count in "|:(log)?([0-9]{1,2}|1e[6-9]|-1|0\\.5|\\PC)",
            is_whole: bool,
        ) {
            if let Ok(values) = swept_values(&format!("{first}..{last}{count}"), is_whole) {
                let values = Vec::from_iter(values.iter().map(|value| value.parse::<f64>().unwrap()));
                let [first, last] = [first, last].map(|end| end.parse::<f64>().unwrap());
                crate::numerics::assert_close(values[0], first, 1e-11);
                crate::numerics::assert_close(values[values.len() - 1], last, 1e-11);
                assert!(values.is_sorted_by(|a, b| (a < b) == (first < last) && a != b), "{values:?}");
            }
        }
    }
}
