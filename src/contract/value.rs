//! Exact values, among which infinity is an answer.

use super::Quantity;
use std::collections::BTreeMap;

/// A value known from the model, without simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// From a closed form or a converged quadrature.
    Finite(f64),
    /// +∞, and why.
    Infinite(&'static str),
    /// Not computed, and why.
    Unknown(&'static str),
    /// −∞, and why.
    NegativeInfinite(&'static str),
}

impl From<f64> for Value {
    /// Infinity needs a reason from the model, so a bare non-finite number counts as unknown.
    fn from(value: f64) -> Self {
        if value.is_finite() {
            Self::Finite(value)
        } else {
            Self::Unknown("it is beyond the range of floating-point numbers")
        }
    }
}

impl Value {
    pub(crate) fn is_infinite(self) -> bool {
        matches!(self, Self::Infinite(_) | Self::NegativeInfinite(_))
    }

    pub(crate) fn finite(self) -> Option<f64> {
        match self {
            Self::Finite(value) => Some(value),
            _ => None,
        }
    }
}

/// The exact values at one sample size. A quantity with no exact value is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(BTreeMap<Quantity, Value>);

impl Values {
    /// These values and one more.
    #[must_use]
    pub fn with(mut self, quantity: Quantity, value: impl Into<Value>) -> Self {
        self.set(quantity, value);
        self
    }

    pub(crate) fn set(&mut self, quantity: Quantity, value: impl Into<Value>) {
        self.0.insert(quantity, value.into());
    }

    /// The value of `quantity`, if it has one.
    pub fn get(&self, quantity: Quantity) -> Option<Value> {
        self.0.get(&quantity).copied()
    }

    #[cfg(test)]
    pub(crate) fn finite(&self, quantity: Quantity) -> Option<f64> {
        self.get(quantity)?.finite()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Quantity, Value)> + '_ {
        self.0.iter().map(|(&quantity, &value)| (quantity, value))
    }
}
