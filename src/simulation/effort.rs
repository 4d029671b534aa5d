//! How many replicates a point gets.
//!
//! A precision P is first judged after 4 batches, and then at fixed counts, so threads cannot change
//! the result.
//!
//! | The loss | The simulation stops |
//! |---|---|
//! | has a trusted error | once that is at most P times the loss |
//! | has too few replicates or a heavy tail | likewise, but not before 64 batches |
//! | has an infinite error, or no value | after 64 batches |
//! | is the same in every replicate | after 3/P replicates |
//! | is within three standard errors of 0 | after a sixteenth of the cap |
//! | in any case | at the cap: 400/P² replicates, or 256 × the batch size² if that is less, but at least 4 batches |
//!
//! A chart of many points stops after 128 replicates if those reach its precision.

use crate::contract::{InputError, Model, Parameter};
use crate::numerics::text::parse_count;
use crate::theory::Simulated;

const MOST_REPLICATES: u64 = 1_000_000_000_000;
/// Precision is first judged after this many batches.
pub const FEWEST_BATCHES: u64 = 4;
/// A loss whose standard error is infinite, or in doubt, gets this many batches.
const BATCHES_WITHOUT_PRECISION: u64 = 64;

pub const PRECISION: Parameter = Parameter::real("precision", 0.01, 1e-4, 0.5)
    .described(
        "precision",
        "The relative standard error of the loss at which simulation stops.",
    )
    .scaling(1e-4, 0.1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    /// Exactly this many; 0 for exact values only.
    Replicates(u64),
    /// Until the loss has this relative standard error.
    Precision(f64),
}

impl Effort {
    pub fn replicates(text: &str) -> Result<Self, InputError> {
        // One replicate has no standard error.
        let count = parse_count(text).filter(|&count| count != 1 && count <= MOST_REPLICATES);
        count.map(Self::Replicates).ok_or_else(|| {
            InputError::new(format!(
                "reps must be 0 (exact values only) or a whole number from 2 to 1e12, not '{text:.40}'"
            ))
        })
    }

    pub fn precision(text: &str) -> Result<Self, InputError> {
        Ok(Self::Precision(
            PRECISION.parse(text)?.unwrap_or(PRECISION.default),
        ))
    }

    /// Enough for an audit of `model`.
    pub fn quick(model: &dyn Model) -> Self {
        Self::Replicates((32 * model.batch_size() as u64).min(4096))
    }

    /// No finer than 3%, for charts with many points.
    pub fn coarse(self) -> Self {
        match self {
            Self::Precision(precision) => Self::Precision(precision.max(0.03)),
            fixed => fixed,
        }
    }

    /// The replicates that a loss takes whose standard deviation equals its mean.
    pub fn expected_replicates(self) -> u64 {
        match self {
            Self::Replicates(count) => count,
            Self::Precision(precision) => precision.powi(-2) as u64,
        }
    }

    /// The most replicates that a point may get. A model with small batches is a slow one.
    pub fn cap(self, batch_size: u64) -> u64 {
        match self {
            Self::Replicates(count) => count,
            // 400/precision² is enough for a loss whose standard deviation is 20 times its mean.
            Self::Precision(precision) => {
                let batches = (400.0 / (precision * precision)) as u64 / batch_size;
                batch_size * batches.min(256 * batch_size).max(FEWEST_BATCHES)
            }
        }
    }

    /// Whether to stop, when this many `replicates` have given this value of the `loss`.
    pub fn is_spent(self, loss: Option<Simulated>, replicates: u64, batch_size: u64) -> bool {
        let cap = self.cap(batch_size);
        let goal = match self {
            Self::Precision(goal) if replicates < cap => goal,
            _ => return replicates >= cap,
        };
        let has_waited = replicates >= BATCHES_WITHOUT_PRECISION * batch_size;
        match loss.filter(|loss| loss.se.is_finite()) {
            None => has_waited,
            // After R equal replicates, any other outcome has a chance below 3/R, at 95% confidence.
            Some(Simulated { se: 0.0, .. }) => replicates as f64 * goal >= 3.0,
            Some(loss) if loss.se <= goal * loss.value.abs() => loss.caveat.is_none() || has_waited,
            // A loss that is still lost in its noise would not be precise at the cap either.
            Some(loss) => loss.value.abs() < 3.0 * loss.se && replicates >= cap / 16,
        }
    }
}
