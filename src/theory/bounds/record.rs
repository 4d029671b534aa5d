//! What there is to say of a bound.

use crate::contract::{Estimator, Experiment, Quantity, Value, Values};
use crate::theory::assumptions::Assumption;
use crate::theory::claims::Claim;
use crate::theory::premises::Premises;
use crate::theory::terms::{Context, Formula};
use std::sync::OnceLock;

pub struct Bound {
    pub quantity: Quantity,
    /// What it bounds.
    pub loss: Quantity,
    pub side: BoundSide,
    pub style: BoundStyle,
    pub placement: Placement,
    /// In braces stand quantities, a, α, n, (1−a), and the terms that its recipe [names](Worksheet::name).
    pub formula: &'static str,
    /// What it gives away over the bound that it comes from.
    pub slack_note: &'static str,
    /// Where it comes from, if it is not in the talk.
    pub source: Option<&'static str>,
    pub scope: Scope,
    pub assumptions: &'static [Assumption],
    pub recipe: Recipe,
    /// Why it has no value although it applies, where nothing says more.
    pub missing_reason: &'static str,
    /// What the audit checks, under its assumptions.
    pub claims: &'static [Claim],
}

/// The side of its loss on which a bound lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundSide {
    Upper,
    Lower,
}

/// Which charts draw a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Wherever its loss is drawn with bounds.
    Main,
    /// The same, but so far above its family's best that ratios to the loss open without it.
    Loose,
    /// Beside the loss only when all curves are asked for.
    Supporting,
    /// The same, but against n it gives way to this bound, on the loss that this one is about.
    SupportingUnless(Quantity),
    /// A supporting bound that would only crowd its neighbours beside the loss against n.
    Baseline,
    /// It sharpens the main theorem. It leads the comparisons of bounds, and is kept from the loss.
    Refinement,
}

impl Placement {
    pub fn is_supporting(self) -> bool {
        matches!(
            self,
            Self::Supporting | Self::SupportingUnless(_) | Self::Baseline
        )
    }
}

/// The part that a bound plays, which gives it its colour in every chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundStyle {
    Information,
    PacBayes,
    Localised,
    Classical,
    Explicit,
    Individual,
    Lower,
}

/// The experiments that a bound speaks of. It is not mentioned for any other.
#[derive(Clone, Copy)]
pub enum Scope {
    Likelihood,
    Posterior,
    Only(Estimator),
    GaussianMean,
    WrongModel,
    BoundedLoss,
}

#[derive(Clone, Copy)]
pub enum Recipe {
    Formula(Formula),
    /// From the experiment's prior, cover or facts.
    Exact(fn(&mut Worksheet) -> Option<Value>),
}

impl Recipe {
    pub fn formula(self) -> Option<Formula> {
        match self {
            Self::Formula(formula) => Some(formula),
            Self::Exact(_) => None,
        }
    }
}

impl Bound {
    pub fn is_in_scope(&self, premises: &Premises) -> bool {
        match self.scope {
            Scope::Likelihood => premises.has_likelihood(),
            Scope::Posterior => premises.has_likelihood() && premises.estimator.is_posterior(),
            Scope::Only(estimator) => premises.estimator == estimator,
            Scope::GaussianMean => premises.facts.explicit_bound.is_some(),
            Scope::WrongModel => premises.is_wrong(),
            Scope::BoundedLoss => !premises.has_likelihood(),
        }
    }

    /// Why it does not apply, if it does not.
    pub fn obstacle(&self, premises: &Premises) -> Option<&'static str> {
        if !self.is_in_scope(premises) {
            return Some("it is about another model or estimator");
        }
        self.assumptions
            .iter()
            .find_map(|assumption| assumption.obstacle(premises))
    }
}

/// The exact values at one n from which the formulas start.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub values: Values,
    /// The terms of the bounds that are not quantities of their own.
    pub named: Vec<(&'static str, f64)>,
    /// Whether `mi_one` was asked for, and the model had none.
    pub lacks_mi_one: bool,
}

/// Where the exact bounds at one n are worked out.
pub struct Worksheet<'a> {
    pub experiment: &'a dyn Experiment,
    pub context: Context<'a>,
    /// False for what may be skipped if it is slow.
    pub is_wanted: &'a dyn Fn(Quantity) -> bool,
    /// The constant of Assumption 2 or 2′, which every n shares.
    pub assumed_dimension: &'a OnceLock<Option<Value>>,
    pub given: Given,
}

impl Worksheet<'_> {
    pub fn wants_any(&self, quantities: &[Quantity]) -> bool {
        quantities
            .iter()
            .any(|&quantity| (self.is_wanted)(quantity))
    }

    /// Keeps a term of a bound's formula, for showing it with its numbers.
    pub fn name(&mut self, symbol: &'static str, value: f64) {
        self.given.named.push((symbol, value));
    }
}
