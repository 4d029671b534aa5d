//! The replicates of a point, and how far their standard errors can be trusted.
//!
//! | Cause of doubt, with R replicates | Standard error |
//! |---|---|
//! | The model knows that the variance is infinite, or lies in datasets too rare to draw | infinite |
//! | Fewer than 30 count towards it | as computed; infinite for one |
//! | All are equal, or differ only by rounding | about 0, though an outcome with a chance up to about 3/R could have been missed |
//! | One carries over a fifth of the variance, and over 100/R of it | as computed |
//! | The mean is over 5 standard errors from its exact value. Quantities with none share the note | as computed, and too small |
//! | Some did not converge | as computed, without their bias |

use super::estimate::{self, Estimate};
use crate::contract::{Details, Quantity, UNCONVERGED, Value, Values};
use crate::numerics::moments::Moments;
use crate::numerics::sketch::Sketch;

/// The replicates of one point so far.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub quantities: Vec<Quantity>,
    /// For each quantity, why no standard error can be claimed, if none can.
    pub unreliable_error: Vec<Option<&'static str>>,
    pub details: Details,
    pub tally: Tally,
    /// For each quantity, whether the exact values show that a rare sample is missing.
    misses_rare_samples: Vec<bool>,
}

/// What some batches add up to, for each quantity of a [`Sample`].
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub moments: Moments,
    /// Whether any replicate recorded it.
    pub written: Vec<bool>,
    pub drawn_losses: Sketch,
}

impl Tally {
    pub fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        self.drawn_losses.merge(&other.drawn_losses);
        self.written.resize(other.written.len(), false);
        self.written
            .iter_mut()
            .zip(&other.written)
            .for_each(|(own, other)| *own |= other);
    }
}

/// A value from random draws.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Simulated {
    /// The estimate.
    pub value: f64,
    /// Its standard error; infinite if none can be claimed.
    pub se: f64,
    /// The number of datasets behind it.
    pub replicates: u64,
    /// Why the standard error cannot be trusted, if it cannot.
    pub caveat: Option<&'static str>,
}

impl Sample {
    /// With fewer replicates, a mean is too far from normal for its error bar.
    const FEWEST: u64 = 30;
    /// One replicate in a thousand rarely carries this share of a light-tailed variance.
    const HEAVY_SHARE: f64 = 0.2;
    /// Replicates with this relative spread differ only by rounding.
    const ROUNDING: f64 = 1e-14;

    /// Noise alone puts a mean this many standard errors out less than once in a million times.
    const FARTHEST: f64 = 5.0;

    /// A mean far from its exact value lacks samples that are rare and weigh much. The means that
    /// have no exact value come from the same datasets, and so lack them too.
    pub(super) fn compare_with(&mut self, exact: &Values) {
        let is_far = |(column, (quantity, mean)): (usize, (Quantity, Estimate))| {
            let exact = exact.get(quantity).and_then(Value::finite)?;
            let se = self
                .tally
                .moments
                .covariance_of_means(column, column)
                .sqrt();
            let allowed = Self::FARTHEST * se + estimate::ROUNDING * mean.magnitude;
            Some(self.tally.written[column] && (mean.value - exact).abs() > allowed)
        };
        let known: Vec<Option<bool>> = self.estimates().enumerate().map(is_far).collect();
        // A rare miss of an interval weighs on nothing else.
        let mut pairs = known.iter().zip(&self.quantities);
        let any = pairs.any(|(is_far, &q)| *is_far == Some(true) && q != Quantity::Coverage);
        self.misses_rare_samples = known.iter().map(|is_far| is_far.unwrap_or(any)).collect();
    }

    pub(super) fn estimates(&self) -> impl Iterator<Item = (Quantity, Estimate)> {
        self.quantities
            .iter()
            .enumerate()
            .map(|(column, &quantity)| {
                let mut gradient = vec![0.0; column + 1];
                gradient[column] = 1.0;
                (
                    quantity,
                    Estimate {
                        gradient,
                        ..Estimate::of(quantity, self.tally.moments.mean(column))
                    },
                )
            })
    }

    pub(super) fn summarise(&self, estimate: &Estimate) -> Simulated {
        let (moments, replicates) = (&self.tally.moments, self.tally.moments.count());
        let used = || {
            estimate
                .gradient
                .iter()
                .copied()
                .enumerate()
                .filter(|slope| slope.1 != 0.0)
        };
        let covariance = |(i, a): (usize, f64)| {
            used().map(move |(j, b)| a * moments.covariance_of_means(i, j) * b)
        };
        // Terms that cancel exactly can leave a variance that is negative by rounding.
        let variance = used().flat_map(covariance).sum::<f64>().abs();
        let is_conditional = used().any(|(column, _)| self.quantities[column].is_conditional());
        let counted = if is_conditional {
            self.unseparated()
        } else {
            replicates
        };
        let infinite = used()
            .find_map(|(column, _)| self.unreliable_error[column])
            .or(self.has_failed().then_some(UNCONVERGED))
            .or((counted < 2).then_some("only one sample had an MLE"));
        let heavy_share = Self::HEAVY_SHARE.max(100.0 / replicates as f64);
        let is_heavy = used().any(|(column, _)| moments.largest_share(column) > heavy_share);
        let spread = |i: usize| (replicates as f64 * moments.covariance_of_means(i, i)).sqrt();
        let is_constant = used().all(|(i, _)| spread(i) <= Self::ROUNDING * moments.mean(i).abs());
        let misses = used().any(|(column, _)| self.misses_rare_samples[column]);
        let caveat = infinite
            .or((counted < Self::FEWEST).then_some("too few replicates to trust the error"))
            .or(is_constant.then_some("all replicates are equal, which a rare sample may not be"))
            .or(is_heavy.then_some("heavy tail: one replicate carries much of the variance"))
            .or(misses
                .then_some("too far from an exact value, as when a rare sample has not been met"));
        // The share that failed is known however large it is.
        let is_count =
            used().all(|(column, _)| self.quantities[column] == Quantity::UnconvergedShare);
        let se = if infinite.is_some() && !is_count {
            f64::INFINITY
        } else {
            variance.sqrt()
        };
        Simulated {
            value: estimate.value,
            se,
            replicates,
            caveat,
        }
    }

    /// A quantile of the drawn loss.
    pub(super) fn quantile(&self, level: f64) -> Option<Simulated> {
        let sketch = &self.tally.drawn_losses;
        let beyond = sketch.count() as f64 * level.min(1.0 - level);
        Some(Simulated {
            value: sketch.quantile(level)?,
            se: if self.has_failed() {
                f64::INFINITY
            } else {
                sketch.standard_error(level)?
            },
            replicates: sketch.count(),
            caveat: (self.has_failed().then_some(UNCONVERGED))
                .or((beyond < 10.0).then_some("too few replicates to trust the error")),
        })
    }

    /// The mean of a quantity that is a share of the replicates; 0 if it is not recorded.
    fn share(&self, quantity: Quantity) -> f64 {
        let column = self.quantities.iter().position(|&q| q == quantity);
        column.map_or(0.0, |column| self.tally.moments.mean(column))
    }

    /// Whether so many fits failed that their errors could outweigh the standard error.
    fn has_failed(&self) -> bool {
        let count = self.tally.moments.count() as f64;
        100.0 * (count * self.share(Quantity::UnconvergedShare)).round() > count
    }

    /// The replicates that have an MLE.
    fn unseparated(&self) -> u64 {
        let share = self.share(Quantity::SeparatedShare);
        (self.tally.moments.count() as f64 * (1.0 - share)).round() as u64
    }
}
