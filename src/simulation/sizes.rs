//! The sample sizes of a scenario.

use crate::contract::InputError;
use crate::numerics::text::{parse_count, shortest};

pub const LARGEST_N: u64 = 1_000_000_000;
const MOST_SIZES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sizes {
    /// Both ends, and round numbers between them.
    Range(u64, u64),
    /// Increasing, and not empty.
    List(Vec<u64>),
}

/// One sample size, from text.
pub fn parse_size(text: &str) -> Result<u64, InputError> {
    parse_count(text)
        .filter(|n| (1..=LARGEST_N).contains(n))
        .ok_or_else(|| size_error(text))
}

pub fn size_error(text: &str) -> InputError {
    InputError::new(format!(
        "n must be a whole number from 1 to 1e9, not '{:.40}'",
        text.trim()
    ))
}

impl Sizes {
    /// "10,100,1e3" or "10..1e6".
    pub fn parse(text: &str) -> Result<Self, InputError> {
        if let Some((low, high)) = text.split_once("..") {
            return Self::range(parse_size(low)?, parse_size(high)?);
        }
        let mut list = text
            .split(',')
            .map(parse_size)
            .collect::<Result<Vec<_>, _>>()?;
        list.sort_unstable();
        list.dedup();
        if list.len() > MOST_SIZES {
            return Err(InputError::new(format!(
                "n takes at most {MOST_SIZES} values"
            )));
        }
        Ok(Self::List(list))
    }

    pub fn range(low: u64, high: u64) -> Result<Self, InputError> {
        if low > high {
            return Err(InputError::new(format!(
                "the range of n must rise, but {low} is above {high}"
            )));
        }
        Ok(Self::Range(low, high))
    }

    pub fn ends(&self) -> (u64, u64) {
        match self {
            Self::Range(low, high) => (*low, *high),
            Self::List(list) => (list[0], list[list.len() - 1]),
        }
    }

    /// The sizes to simulate: 1 and 3 in each decade, or more in a range under a hundredfold.
    pub fn values(&self) -> Vec<u64> {
        match *self {
            Self::Range(low, high) if high >= 100 * low => round_sizes(low, high, &[10, 30]),
            Self::Range(low, high) => round_sizes(low, high, &[10, 20, 30, 50, 70]),
            Self::List(ref list) => list.clone(),
        }
    }

    /// More sizes, for a smooth exact curve. They include [`values`](Self::values).
    pub fn fine_values(&self) -> Vec<u64> {
        let (low, high) = self.ends();
        let mut sizes = round_sizes(low, high, &[10, 15, 20, 30, 50, 70]);
        sizes.extend(self.values());
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }
}

/// `low`, `high`, and the whole numbers between them that are `tenths`/10 times a power of ten.
fn round_sizes(low: u64, high: u64, tenths: &[u64]) -> Vec<u64> {
    let round = (0..=9).flat_map(|power| tenths.iter().map(move |t| t * 10u64.pow(power) / 10));
    let between = round.filter(|&n| low < n && n < high);
    let mut sizes: Vec<u64> = [low].into_iter().chain(between).chain([high]).collect();
    sizes.dedup();
    sizes
}

impl std::fmt::Display for Sizes {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let text = |n: &u64| shortest(*n as f64);
        match self {
            Self::Range(low, high) => write!(f, "{}..{}", text(low), text(high)),
            Self::List(list) => f.write_str(&list.iter().map(text).collect::<Vec<_>>().join(",")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_range_has_round_sizes_and_its_own_ends() {
        assert_eq!(
            Sizes::parse("7..1e3").unwrap().values(),
            [7, 10, 30, 100, 300, 1000]
        );
        assert_eq!(Sizes::parse("1..5").unwrap().fine_values(), [1, 2, 3, 5]);
        assert_eq!(Sizes::parse("100, 1e1,10").unwrap().values(), [10, 100]);
    }

    proptest! {
        #![proptest_config(crate::numerics::seeded_cases(3000))]
        #[test]
        fn any_text_is_refused_or_reads_back(text in "[0-9e.,_ +-]{0,12}|[0-9]{1,10}(\\.\\.|,)[0-9]{1,10}|\\PC{0,8}") {
            if let Ok(sizes) = Sizes::parse(&text) {
                prop_assert!(sizes.fine_values().iter().all(|n| (1..=LARGEST_N).contains(n)));
                prop_assert_eq!(Sizes::parse(&sizes.to_string()), Ok(sizes));
            }
        }
    }
}
