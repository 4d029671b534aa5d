//! What the bounds assume, and whether it is so.

use super::Point;
use crate::model::{Quantity, Value};
use crate::numerics::text::rounded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// The Rényi order is α, and α < 1.
    Tempering,
    /// KL is at most `c_alpha` times the Rényi divergence.
    Comparable,
    /// The prior has finite dimension at θ₀.
    PriorMass,
    BoundedTheta,
    BoundedLoss,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Holds,
    Fails,
    Unknown,
}

/// An assumption's status in one scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessed {
    pub name: &'static str,
    pub status: Status,
    pub why: String,
}

impl std::fmt::Display for Assessed {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let status = match self.status {
            Status::Holds => "holds",
            Status::Fails => "fails",
            Status::Unknown => "is unknown",
        };
        write!(f, "{} {status}: {}", self.name, self.why)
    }
}

impl Point {
    pub(crate) fn assess(&self, assumption: Assumption) -> Assessed {
        let premises = &self.premises;
        let constant = |quantity: Quantity| match (self.exact(quantity), premises.rates_obstacle())
        {
            (Some(Value::Finite(value)), _) => (
                Status::Holds,
                format!("{} = {}", quantity.name(), rounded(value, 4)),
            ),
            (Some(Value::Infinite(why)), _) => (Status::Fails, why.into()),
            (Some(Value::Unknown(why)), _) | (None, Some(why)) => (Status::Unknown, why.into()),
            (None, None) => (
                Status::Unknown,
                format!("this model has no formula for {}", quantity.name()),
            ),
        };
        let (name, (status, why)) = match assumption {
            Assumption::Tempering => (
                "a = α < 1",
                match premises.rates_obstacle() {
                    Some(why) => (Status::Fails, why.into()),
                    None => (
                        Status::Holds,
                        format!("both are {}", rounded(premises.alpha, 15)),
                    ),
                },
            ),
            Assumption::Comparable => ("Assumption 1", constant(Quantity::CAlpha)),
            Assumption::PriorMass => (
                if premises.estimator.is_variational() {
                    "Assumption 2′"
                } else {
                    "Assumption 2"
                },
                constant(premises.dimension_quantity()),
            ),
            Assumption::BoundedTheta => (
                "A finite cover",
                match self.reading(Quantity::Epsilon) {
                    Some(epsilon) => (Status::Holds, format!("ε = {}", rounded(epsilon.value, 3))),
                    None => (Status::Fails, "Θ has none here".into()),
                },
            ),
            Assumption::BoundedLoss => ("A bounded loss", (Status::Holds, "it is 0 or 1".into())),
        };
        Assessed { name, status, why }
    }

    /// The assumptions that matter to this estimator.
    pub(crate) fn assumptions(&self) -> Vec<Assessed> {
        use Assumption::*;
        let premises = &self.premises;
        let relevant: &[Assumption] = match premises.estimator.is_posterior() {
            _ if !premises.has_likelihood() => &[BoundedLoss],
            true if premises.rates_obstacle().is_some() => &[Tempering],
            true => &[Tempering, Comparable, PriorMass],
            false => &[BoundedTheta],
        };
        relevant
            .iter()
            .map(|&assumption| self.assess(assumption))
            .collect()
    }
}
