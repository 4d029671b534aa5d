//! Noisy comparisons, judged together so that the threshold follows from their number.

use crate::subject::finite;
use mib_tui::{Point, Quantity};
use statrs::function::erf::erfc_inv;
use std::f64::consts::SQRT_2;

/// The chance that noise alone fails one test of the battery.
pub const FALSE_ALARM: f64 = 1e-3;

/// The standard errors that any of this many comparisons exceeds with chance [`FALSE_ALARM`].
pub fn threshold(comparisons: usize) -> f64 {
    SQRT_2 * erfc_inv(FALSE_ALARM / comparisons.max(1) as f64)
}

#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    pub value: f64,
    pub se: f64,
}

impl Measurement {
    pub fn exact(value: f64) -> Self {
        Self { value, se: 0.0 }
    }

    pub fn mean_of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|x| (x - value).powi(2)).sum();
        Self {
            value,
            se: (squares / (count * (count - 1.0))).sqrt(),
        }
    }

    /// The simulated value, unless the product itself distrusts its error. One that only
    /// blames a rare sample counts, since a mistake would look the same.
    pub fn simulated(point: &Point, quantity: Quantity) -> Option<Self> {
        let simulated = point.simulated(quantity);
        let simulated =
            simulated.filter(|s| s.caveat.is_none_or(|why| why.contains("rare sample")))?;
        Some(Self {
            value: simulated.value,
            se: simulated.se,
        })
    }

    /// The exact and the simulated value, where each exists.
    pub fn each(point: &Point, quantity: Quantity) -> impl Iterator<Item = Self> + use<> {
        finite(point, quantity)
            .map(Self::exact)
            .into_iter()
            .chain(Self::simulated(point, quantity))
    }

    pub fn times(self, factor: f64) -> Self {
        Self {
            value: factor * self.value,
            se: factor.abs() * self.se,
        }
    }

    /// The difference from an independent measurement.
    pub fn minus(self, other: Self) -> Self {
        Self {
            value: self.value - other.value,
            se: self.se.hypot(other.se),
        }
    }
}

/// How far a claim is from true, beyond what its error of method allows.
struct Excess {
    claim: String,
    size: Measurement,
}

#[derive(Default)]
pub struct Evidence(Vec<Excess>);

impl Evidence {
    /// Two independent measurements should agree, to within noise and `slack`.
    pub fn equal(&mut self, what: String, left: Measurement, right: Measurement, slack: f64) {
        let gap = left.minus(right);
        let size = Measurement {
            value: gap.value.abs() - slack,
            ..gap
        };
        self.0.push(Excess {
            claim: format!("{what}: {left:?} should equal {right:?}"),
            size,
        });
    }

    pub fn at_most(&mut self, what: String, left: Measurement, right: Measurement, slack: f64) {
        let size = left.minus(right).minus(Measurement::exact(slack));
        self.0.push(Excess {
            claim: format!("{what}: {left:?} should be at most {right:?}"),
            size,
        });
    }

    /// Something that is wrong whatever the noise.
    pub fn fault(&mut self, claim: String) {
        self.0.push(Excess {
            claim,
            size: Measurement::exact(f64::INFINITY),
        });
    }

    pub fn faults(self) -> Vec<String> {
        assert!(!self.0.is_empty(), "nothing was compared");
        let threshold = threshold(self.0.len());
        let fails = |Excess { size, .. }: &Excess| {
            size.value.is_nan() || size.se.is_nan() || size.value > threshold * size.se
        };
        self.0
            .into_iter()
            .filter(fails)
            .map(|excess| excess.claim)
            .collect()
    }
}

#[track_caller]
pub fn assert_none(faults: Vec<String>) {
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
}
