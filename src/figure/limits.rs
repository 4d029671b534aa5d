//! The ends and the scale that a user asks of an axis.

use super::{Axis, Scale};
use crate::numerics::text::shortest;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    ends: [Option<f64>; 2],
    scale: Option<Scale>,
}

impl Limits {
    pub fn of(axis: &Axis) -> Self {
        Self {
            ends: [Some(axis.min), Some(axis.max)],
            scale: Some(axis.scale),
        }
    }

    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const FORM: &str = "write LOW..HIGH, such as 0..20, 100.. or 1e-4..1:log";
        let (range, scale) = match text.rsplit_once(':') {
            Some((range, "log")) => (range, Some(Scale::Log)),
            Some((range, "linear")) => (range, Some(Scale::Linear)),
            _ => (text, None),
        };
        let (low, high) = range
            .split_once("..")
            .or(range.split_once(','))
            .ok_or(FORM)?;
        let end = |text: &str| match text.trim() {
            "" => Ok(None),
            text => text
                .parse()
                .ok()
                .filter(|x: &f64| x.abs() < 1e300)
                .map(Some)
                .ok_or(FORM),
        };
        match [end(low)?, end(high)?] {
            [Some(low), Some(high)] if low >= high => Err("LOW must be below HIGH"),
            ends => Ok(Self { ends, scale }),
        }
    }

    pub fn on(&self, axis: &Axis) -> Result<Axis, String> {
        let (min, max) = (
            self.ends[0].unwrap_or(axis.min),
            self.ends[1].unwrap_or(axis.max),
        );
        let scale = self.scale.unwrap_or(axis.scale);
        let limited = Axis::spanning(&axis.label, scale, [min, max]);
        let cause = match scale {
            _ if (limited.min, limited.max) == (min, max) => return Ok(limited),
            Scale::Log if min <= 0.0 => "a log axis must start above 0; add :linear for another",
            _ => "that leaves it no length",
        };
        let (min, max) = (shortest(min), shortest(max));
        Err(format!(
            "the axis would run from {min} to {max}, and {cause}"
        ))
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [low, high] = self.ends.map(|end| end.map(shortest).unwrap_or_default());
        let scale = match self.scale {
            Some(Scale::Log) => ":log",
            Some(Scale::Linear) => ":linear",
            None => "",
        };
        write!(f, "{low}..{high}{scale}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const END: &str = "|-?([0-9]{1,3}|1\\.0{8,15}1|[1-9]e-?[0-9]{1,3}|nan|inf)|\\PC";

    proptest! {
        #![proptest_config(crate::numerics::seeded_cases(3000))]

        #[test]
        fn limits_are_refused_or_read_back_and_give_an_axis_with_ticks(
            low in END,
            high in END,
            scale in "|:log|:linear|:\\PC",
        ) {
            let Ok(limits) = Limits::parse(&format!("{low}..{high}{scale}")) else {
                return Ok(());
            };
            prop_assert_eq!(Limits::parse(&limits.to_string()), Ok(limits.clone()));
            if let Ok(axis) = limits.on(&Axis::spanning("n", Scale::Log, [1.0, 1e3])) {
                let ticks = axis.ticks(6);
                prop_assert!(!ticks.is_empty() && ticks.iter().all(|tick| axis.holds(tick.value)), "{axis:?}");
            }
        }
    }
}
