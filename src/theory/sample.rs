//! The replicates of a point, and how far their standard errors can be trusted.

use super::estimate::Estimate;
use crate::model::Quantity;
use crate::numerics::moments::Moments;

/// The replicates of one point so far.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub quantities: Vec<Quantity>,
    /// For each quantity, why no standard error can be claimed, if none can.
    pub unreliable_error: Vec<Option<&'static str>>,
    pub tally: Tally,
}

/// What some batches add up to, for each quantity of a [`Sample`].
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub moments: Moments,
    /// Whether any replicate recorded it.
    pub written: Vec<bool>,
}

impl Tally {
    pub fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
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
                        ..Estimate::constant(self.tally.moments.mean(column))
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
            .or((counted < 2).then_some("only one sample had an MLE"));
        let heavy_share = Self::HEAVY_SHARE.max(100.0 / replicates as f64);
        let is_heavy = used().any(|(column, _)| moments.largest_share(column) > heavy_share);
        let spread = |i: usize| (replicates as f64 * moments.covariance_of_means(i, i)).sqrt();
        let is_constant = used().all(|(i, _)| spread(i) <= Self::ROUNDING * moments.mean(i).abs());
        let caveat = infinite
            .or((counted < Self::FEWEST).then_some("too few replicates to trust the error"))
            .or(is_constant.then_some("all replicates are equal, which a rare sample may not be"))
            .or(is_heavy.then_some("heavy tail: one replicate carries much of the variance"));
        let se = if infinite.is_some() {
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

    /// The replicates that have an MLE.
    fn unseparated(&self) -> u64 {
        let column = self
            .quantities
            .iter()
            .position(|&q| q == Quantity::SeparatedShare);
        let share = column.map_or(0.0, |column| self.tally.moments.mean(column));
        (self.tally.moments.count() as f64 * (1.0 - share)).round() as u64
    }
}
