//! What the bounds assume, and whether it is so.

use super::premises::Premises;
use super::terms::{Term, Terms};
use crate::contract::{Estimator, Quantity};
use crate::numerics::text::rounded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// The data come from the model. It is mentioned only where it fails.
    WellSpecified,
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

impl Assumption {
    /// Why a bound that assumes this is not even computed, if it is not.
    pub fn obstacle(self, premises: &Premises) -> Option<&'static str> {
        match self {
            Self::WellSpecified => premises.wrongness(),
            Self::Tempering => premises.tempering_obstacle(),
            _ => None,
        }
    }

    /// The status of each that is worth a mention.
    pub fn assess_all(all: &[Self], premises: &Premises, exact: &Terms) -> Vec<Assessed> {
        let mentioned = all
            .iter()
            .filter(|&&one| one != Self::WellSpecified || premises.is_wrong());
        mentioned.map(|one| one.assess(premises, exact)).collect()
    }

    fn assess(self, premises: &Premises, exact: &Terms) -> Assessed {
        let constant = |quantity: Quantity| match (exact.get(&quantity), premises.rates_obstacle())
        {
            (Some(Term::Finite(constant)), _) => (
                Status::Holds,
                format!("{} = {}", quantity.name(), rounded(constant.value, 4)),
            ),
            (Some(&Term::Infinite(why)), _) => (Status::Fails, why.into()),
            (Some(&Term::Unknown(why)), _) | (_, Some(why)) => (Status::Unknown, why.into()),
            _ => (
                Status::Unknown,
                format!("this model has no formula for {}", quantity.name()),
            ),
        };
        let unless_hindered = |because: String| match self.obstacle(premises) {
            Some(why) => (Status::Fails, why.into()),
            None => (Status::Holds, because),
        };
        let (name, (status, why)) = match self {
            Self::Tempering => (
                "a = α < 1",
                unless_hindered(format!("both are {}", rounded(premises.alpha, 15))),
            ),
            Self::WellSpecified => (
                "A right model",
                (Status::Fails, "the data do not come from it".into()),
            ),
            Self::Comparable => ("Assumption 1", constant(Quantity::CAlpha)),
            Self::PriorMass if premises.estimator.is_variational() => {
                ("Assumption 2′", constant(Quantity::DVariational))
            }
            Self::PriorMass if premises.facts.is_singular => match constant(Quantity::DPrior) {
                (Status::Holds, why) => ("Assumption 2", (Status::Holds, why + ", up to t = 1e10")),
                other => ("Assumption 2", other),
            },
            Self::PriorMass => ("Assumption 2", constant(Quantity::DPrior)),
            Self::BoundedTheta => (
                "A finite cover",
                match exact.get(&Quantity::Epsilon) {
                    Some(Term::Finite(epsilon)) => {
                        (Status::Holds, format!("ε = {}", rounded(epsilon.value, 3)))
                    }
                    _ => (Status::Fails, "Θ has none here".into()),
                },
            ),
            Self::BoundedLoss => ("A bounded loss", (Status::Holds, "it is 0 or 1".into())),
        };
        Assessed { name, status, why }
    }

    /// Those that matter to an estimator.
    pub fn relevant(premises: &Premises) -> &'static [Self] {
        match premises.estimator.is_posterior() {
            _ if !premises.has_likelihood() => &[Self::BoundedLoss],
            _ if premises.is_wrong() => &[Self::WellSpecified],
            true if premises.rates_obstacle().is_some() => &[Self::Tempering],
            true => &[Self::Tempering, Self::Comparable, Self::PriorMass],
            false if matches!(premises.estimator, Estimator::Mle | Estimator::NetMle) => {
                &[Self::BoundedTheta]
            }
            false => &[],
        }
    }
}
