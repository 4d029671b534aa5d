//! Numbers that remember which simulated means they came from, so that errors are paired.

use crate::contract::Quantity::{self, FreeEnergy, KlPrior, Mi, MiLower, MiUpper};
use std::ops::{Add, Div, Mul, Sub};

/// Exact values are good to this, relative to the terms that they are made of.
pub const ROUNDING: f64 = 1e-6;
/// Information is a difference of logarithms, so it also has this absolute error.
const NATS_ROUNDING: f64 = 1e-11;

/// A value with its gradient in the simulated means (the delta method). Exact values have none.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The size of the terms that it is made of, which sets its rounding error.
    pub magnitude: f64,
    pub gradient: Vec<f64>,
    /// Whether an exact value of something that varies between datasets went into it.
    pub partly_exact: bool,
}

impl Estimate {
    pub fn constant(value: f64) -> Self {
        Self {
            value,
            magnitude: value.abs(),
            gradient: Vec::new(),
            partly_exact: false,
        }
    }

    /// A model's value of `quantity`.
    pub fn of(quantity: Quantity, value: f64) -> Self {
        let mut estimate = Self::constant(value);
        if matches!(quantity, Mi | MiUpper | MiLower | KlPrior | FreeEnergy) {
            estimate.magnitude += NATS_ROUNDING / ROUNDING;
        }
        estimate
    }

    pub fn is_simulated(&self) -> bool {
        !self.gradient.is_empty()
    }

    pub fn abs(self) -> Self {
        let sign = self.value.signum();
        self * sign
    }

    /// Of a value that cannot be negative, though its estimate can: that counts as 0.
    pub fn sqrt(self) -> Self {
        let root = self.value.max(0.0).sqrt();
        let slope = if root > 0.0 { 0.5 / root } else { 0.0 };
        // A root's rounding error is far above its square's where both are near 0.
        let widest = (root * root + ROUNDING * self.magnitude).sqrt();
        Self {
            value: root,
            magnitude: root.max((widest - root) / ROUNDING),
            ..self * slope
        }
    }

    pub fn ratio(self, denominator: Self) -> Self {
        let (value, scale) = (self.value / denominator.value, denominator.value);
        Self {
            value,
            ..(self - denominator * value) / scale
        }
    }
}

impl Add for Estimate {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.gradient
            .resize(self.gradient.len().max(other.gradient.len()), 0.0);
        self.gradient
            .iter_mut()
            .zip(&other.gradient)
            .for_each(|(own, other)| *own += other);
        self.value += other.value;
        self.magnitude += other.magnitude;
        self.partly_exact |= other.partly_exact;
        self
    }
}

impl Sub for Estimate {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.mul(-1.0))
    }
}

impl Mul<f64> for Estimate {
    type Output = Self;

    fn mul(mut self, factor: f64) -> Self {
        self.gradient.iter_mut().for_each(|slope| *slope *= factor);
        self.value *= factor;
        self.magnitude *= factor.abs();
        self
    }
}

impl Div<f64> for Estimate {
    type Output = Self;

    fn div(self, divisor: f64) -> Self {
        self.mul(divisor.recip())
    }
}
