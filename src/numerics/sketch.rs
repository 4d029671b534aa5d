//! Quantiles that can be merged, so that memory does not grow with the replicates.

use std::collections::BTreeMap;

/// The values in a bucket agree in their sign, their exponent and this many leading bits, and so
/// to within 0.4%.
const BITS: u32 = 8;

/// A histogram on a logarithmic scale. Neither the order of the values nor that of the merges
/// changes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    buckets: BTreeMap<i64, Bucket>,
    count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bucket {
    count: u64,
    least: f64,
    greatest: f64,
}

impl Sketch {
    pub fn add(&mut self, value: f64) {
        let size = (value.abs().to_bits() >> (f64::MANTISSA_DIGITS - 1 - BITS)) as i64;
        let (least, greatest) = (value + 0.0, value + 0.0);
        self.add_bucket(
            if value < 0.0 { -size } else { size },
            Bucket {
                count: 1,
                least,
                greatest,
            },
        );
    }

    pub fn merge(&mut self, other: &Self) {
        other
            .buckets
            .iter()
            .for_each(|(&key, &bucket)| self.add_bucket(key, bucket));
    }

    fn add_bucket(&mut self, key: i64, bucket: Bucket) {
        let own = self
            .buckets
            .entry(key)
            .or_insert(Bucket { count: 0, ..bucket });
        own.count += bucket.count;
        own.least = own.least.min(bucket.least);
        own.greatest = own.greatest.max(bucket.greatest);
        self.count += bucket.count;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The value with this share of the others below it. A bucket's values are taken as evenly
    /// spaced between its own ends, so a value that recurs is found exactly.
    pub fn quantile(&self, level: f64) -> Option<f64> {
        let mut rank = (level * self.count as f64)
            .ceil()
            .max(1.0)
            .min(self.count as f64) as u64;
        for &Bucket {
            count,
            least,
            greatest,
        } in self.buckets.values()
        {
            if rank <= count && least == greatest {
                return Some(least);
            } else if rank <= count {
                return Some(least + (greatest - least) * (rank - 1) as f64 / (count - 1) as f64);
            }
            rank -= count;
        }
        None
    }

    /// The standard error of a quantile: a quarter of the distance between the quantiles that lie
    /// two binomial standard errors to either side.
    pub fn standard_error(&self, level: f64) -> Option<f64> {
        let reach = 2.0 * (level * (1.0 - level) / self.count as f64).sqrt();
        let (low, high) = (self.quantile(level - reach)?, self.quantile(level + reach)?);
        Some(if low == high {
            0.0
        } else {
            0.25 * (high - low)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;

    fn of(values: impl Iterator<Item = f64>) -> Sketch {
        let mut sketch = Sketch::default();
        values.for_each(|value| sketch.add(value));
        sketch
    }

    #[test]
    fn merged_parts_give_the_quantiles_of_the_whole() {
        let value = |i: i32| f64::from(i - 20_000) * 1e-9;
        let mut merged = of((60_001..=100_000).map(value));
        merged.merge(&of((1..=60_000).rev().map(value)));
        assert_eq!(merged, of((1..=100_000).map(value)));
        assert_close(merged.quantile(0.05).unwrap(), -15e-6, 1e-9);
        assert_close(merged.quantile(0.95).unwrap(), 75e-6, 1e-9);
        // √(p(1−p)/R) over the density.
        assert_close(
            merged.standard_error(0.5).unwrap(),
            1e-4 * 0.5 / 1e5f64.sqrt(),
            0.01,
        );
    }

    #[test]
    fn a_value_that_recurs_is_found_exactly() {
        let sketch = of([0.0, 0.3, 0.3, f64::INFINITY].into_iter().cycle().take(400));
        assert_eq!(
            [0.05, 0.5, 0.95].map(|p| sketch.quantile(p).unwrap()),
            [0.0, 0.3, f64::INFINITY]
        );
        assert_eq!(Sketch::default().quantile(0.5), None);
    }
}
