//! One scale for both the ticks and the data.

use crate::numerics::text::rounded;

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    /// Finite, below `max`, and positive on a log scale.
    pub min: f64,
    pub max: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Linear,
    Log,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub value: f64,
    /// Such as "0.5", "1000" or "1e-4".
    pub label: String,
}

impl Default for Axis {
    fn default() -> Self {
        Self::spanning("", Scale::Linear, [])
    }
}

impl Scale {
    /// The value as a coordinate in which this scale is even, if it has one.
    pub fn forward(self, value: f64) -> Option<f64> {
        let even = if self == Self::Log {
            value.log10()
        } else {
            value
        };
        even.is_finite().then_some(even)
    }

    pub fn backward(self, even: f64) -> f64 {
        if self == Self::Log {
            10f64.powf(even).clamp(f64::MIN_POSITIVE, f64::MAX)
        } else {
            even
        }
    }
}

impl Axis {
    /// The tightest axis that holds every value that the scale can place.
    pub fn spanning(label: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let placeable = values
            .into_iter()
            .filter(|&value| scale.forward(value).is_some());
        let ends = placeable
            .map(|v| (v, v))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (min, max) = match (ends, scale) {
            (Some((min, max)), _) if max - min > 1e-12 * max.abs() + 1e-300 => (min, max),
            (Some((only, _)), Scale::Log) => (only.max(1e-300) / 2.0, only.max(1e-300) * 2.0),
            (Some((only, _)), Scale::Linear) if only.abs() > 1e-300 => {
                (only - only.abs() / 2.0, only + only.abs() / 2.0)
            }
            (_, Scale::Log) => (1.0, 10.0),
            (_, Scale::Linear) => (0.0, 1.0),
        };
        Self {
            label: label.into(),
            scale,
            min,
            max,
        }
    }

    /// The same axis with this share of its length added at each end, except at an end that is 0.
    pub fn padded(mut self, share: f64) -> Self {
        let (low, high) = (self.value_at(-share), self.value_at(1.0 + share));
        self.min = if self.min == 0.0 { 0.0 } else { low };
        self.max = if self.max == 0.0 { 0.0 } else { high };
        self
    }

    /// 0 at `min` and 1 at `max`. None for an infinite value, or one ≤ 0 on a log scale.
    pub fn position(&self, value: f64) -> Option<f64> {
        let (low, high) = self.even_ends();
        Some((self.scale.forward(value)? - low) / (high - low))
    }

    pub fn value_at(&self, position: f64) -> f64 {
        let (low, high) = self.even_ends();
        self.scale.backward(low + position * (high - low))
    }

    /// Round values inside the axis: as many as fit in `most`.
    pub fn ticks(&self, most: usize) -> Vec<Tick> {
        let most = most.max(2);
        let log_ticks = (self.scale == Scale::Log).then(|| self.log_ticks(most));
        let values = log_ticks.filter(|ticks| ticks.len() >= 2);
        let values = values.unwrap_or_else(|| self.linear_ticks(most));
        let tick = |value: f64| Tick {
            value,
            label: rounded(value, 13),
        };
        values.into_iter().map(tick).collect()
    }

    fn log_ticks(&self, most: usize) -> Vec<f64> {
        let (low, high) = self.even_ends();
        let multiples = |digits: &[f64], stride: i32| -> Vec<f64> {
            (low.floor() as i32..=high.ceil() as i32)
                .filter(|power| power % stride == 0)
                .flat_map(|power| digits.iter().map(move |digit| digit * 10f64.powi(power)))
                .filter(|&value| self.holds(value))
                .collect()
        };
        let within_decades = [multiples(&[1.0, 2.0, 5.0], 1), multiples(&[1.0, 3.0], 1)];
        let within_decades = within_decades.into_iter().filter(|_| high - low < 2.9);
        let decades = (1..).map(|stride| multiples(&[1.0], stride));
        within_decades
            .chain(decades)
            .find(|ticks| ticks.len() <= most)
            .unwrap_or_default()
    }

    fn linear_ticks(&self, most: usize) -> Vec<f64> {
        let finest = ((self.max - self.min) / most as f64).log10().floor() as i32;
        let multiples = |step: f64| -> Vec<f64> {
            ((self.min / step).floor() as i64..=(self.max / step).ceil() as i64)
                .map(|i| i as f64 * step)
                .filter(|&value| self.holds(value))
                .collect()
        };
        (finest..finest + 3)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)))
            .map(multiples)
            .find(|ticks| ticks.len() <= most)
            .unwrap_or_default()
    }

    pub fn holds(&self, value: f64) -> bool {
        self.position(value)
            .is_some_and(|at| (-1e-9..=1.0 + 1e-9).contains(&at))
    }

    fn even_ends(&self) -> (f64, f64) {
        let even = |value| self.scale.forward(value).unwrap_or_default();
        (even(self.min), even(self.max))
    }
}

/// The values of an axis's ticks as they are printed: all as powers of ten, if they are that and
/// some would be long.
pub fn tick_labels(values: &[f64]) -> Vec<String> {
    let is_power = |value: &f64| format!("{value:.12e}").starts_with("1.000000000000e");
    let as_powers = values.iter().all(is_power)
        && values
            .iter()
            .any(|value| !(0.0099..=1000.1).contains(value));
    let label = |&value: &f64| match value.log10().round() as i32 {
        power @ (..0 | 2..) if as_powers => typeset(&format!("1e{power}")),
        _ => typeset(&rounded(value, 13)),
    };
    values.iter().map(label).collect()
}

/// "-2e-5" as "−2×10⁻⁵".
fn typeset(label: &str) -> String {
    let Some((mantissa, exponent)) = label.split_once('e') else {
        return label.replace('-', "−");
    };
    let raise = |c: char| {
        c.to_digit(10)
            .and_then(|d| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(d as usize))
    };
    let exponent: String = exponent.chars().map(|c| raise(c).unwrap_or('⁻')).collect();
    match mantissa {
        "1" => format!("10{exponent}"),
        _ => format!("{}×10{exponent}", typeset(mantissa)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, ends: [f64; 2], most: usize) -> String {
        let ticks = Axis::spanning("", scale, ends).ticks(most);
        ticks
            .into_iter()
            .map(|tick| tick.label)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn ticks_are_round_and_no_more_than_asked() {
        assert_eq!(labels(Scale::Log, [10.0, 1e5], 6), "10 100 1000 10000 1e5");
        assert_eq!(labels(Scale::Log, [3e-7, 20.0], 5), "1e-6 1e-4 0.01 1");
        assert_eq!(labels(Scale::Log, [8.0, 120.0], 5), "10 20 50 100");
        assert_eq!(labels(Scale::Log, [1.1, 1.45], 5), "1.1 1.2 1.3 1.4");
        assert_eq!(labels(Scale::Linear, [-0.1, 0.65], 5), "0 0.2 0.4 0.6");
    }

    #[test]
    fn values_with_no_place_are_left_out_of_the_span() {
        let axis = Axis::spanning(
            "",
            Scale::Log,
            [0.0, -1.0, f64::INFINITY, f64::NAN, 1.0, 100.0],
        );
        assert_eq!((axis.min, axis.max), (1.0, 100.0));
        assert_eq!(axis.position(10.0), Some(0.5));
        assert_eq!(axis.position(0.0), None);
    }
}
