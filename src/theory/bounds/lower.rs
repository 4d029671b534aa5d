//! Lower bounds at the true θ₀ and at every n. They are about this posterior, not about every estimator.

use super::record::{Bound, BoundSide, BoundStyle, Placement, Recipe, Scope, Worksheet};
use crate::contract::Quantity::{self, *};
use crate::contract::{PriorMass, Value};
use crate::theory::assumptions::Assumption::*;
use crate::theory::claims::Claim;
use crate::theory::localisation::LocalisedBound;
use crate::theory::lower::{highest, surplus};
use std::f64::consts::E;

const SOURCE: Option<&str> =
    Some("Donsker–Varadhan with the main theorem; Zhang (2006) has bounds of this kind");

pub const BOUNDS: &[Bound] = &[
    Bound {
        quantity: LowerBoundRenyi,
        loss: Renyi,
        side: BoundSide::Lower,
        style: BoundStyle::Lower,
        placement: Placement::Supporting,
        formula: "({ψ_D(nβ′)} − {ψ(nα)})/({n}·{(α+β′−1)})",
        slack_note: "B(β) past its pole",
        source: SOURCE,
        scope: Scope::Posterior,
        assumptions: &[WellSpecified, Tempering],
        recipe: Recipe::Exact(on_renyi),
        missing_reason: "the model cannot work out its prior's mass near θ₀ in the Rényi divergence here",
        claims: &[Claim::new(
            "lower bound",
            "lower_bound_renyi ≤ renyi",
            LowerBoundRenyi,
            Renyi,
        )],
    },
    Bound {
        quantity: LowerBoundKl,
        loss: Kl,
        side: BoundSide::Lower,
        style: BoundStyle::Lower,
        placement: Placement::Supporting,
        formula: "({ψ(t)} − {ψ(nα)})/{t}",
        slack_note: "the main theorem's own loss",
        source: SOURCE,
        scope: Scope::Posterior,
        assumptions: &[WellSpecified],
        recipe: Recipe::Exact(on_kl),
        missing_reason: "it needs a finite E KL, and the prior's mass near θ₀",
        claims: &[Claim::new(
            "lower bound on KL",
            "lower_bound_kl ≤ kl",
            LowerBoundKl,
            Kl,
        )],
    },
    Bound {
        quantity: LowerBoundSqError,
        loss: SqError,
        side: BoundSide::Lower,
        style: BoundStyle::Lower,
        placement: Placement::Supporting,
        formula: "({ψ_sq(s)} − {ψ(nα)})/{s}",
        slack_note: "the main theorem's own loss",
        source: SOURCE,
        scope: Scope::Posterior,
        assumptions: &[WellSpecified],
        recipe: Recipe::Exact(on_sq_error),
        missing_reason: "the model cannot work out its prior's mass near θ₀ in the squared error",
        claims: &[Claim::new(
            "lower bound on error",
            "lower_bound_sq_error ≤ sq_error",
            LowerBoundSqError,
            SqError,
        )],
    },
];

fn mass_for<'a>(sheet: &Worksheet<'a>, bound: Quantity) -> Option<&'a dyn PriorMass> {
    (sheet.is_wanted)(bound).then(|| sheet.experiment.prior_mass())?
}

fn on_renyi(sheet: &mut Worksheet) -> Option<Value> {
    let (n, alpha) = (sheet.context.n, sheet.context.premises.alpha);
    let bound = LocalisedBound::new(mass_for(sheet, LowerBoundRenyi)?, n as u64, alpha);
    let (beta, value) = bound.best_past_pole()?;
    if value > 0.0 {
        sheet.name("ψ(nα)", bound.fit);
        sheet.name("ψ_D(nβ′)", bound.refund(beta)?);
        sheet.name("(α+β′−1)", alpha + beta - 1.0);
    }
    Some(value.max(0.0).into())
}

fn on_kl(sheet: &mut Worksheet) -> Option<Value> {
    if sheet.given.values.get(Kl).is_some_and(Value::is_infinite) {
        return None;
    }
    let mass = mass_for(sheet, LowerBoundKl)?;
    through(sheet, mass, |t| Some(mass.psi(t)), 1.0, ["ψ(t)", "t"])
}

fn on_sq_error(sheet: &mut Worksheet) -> Option<Value> {
    let mass = mass_for(sheet, LowerBoundSqError)?;
    let facts = &sheet.context.premises.facts;
    let kl_per_error = facts
        .inverse_fisher_trace
        .map_or(1.0, |trace| 0.5 * facts.dimension as f64 / trace);
    let psi = |t| mass.psi_sq_error(t);
    through(sheet, mass, psi, kl_per_error, ["ψ_sq(s)", "s"])
}

/// The supremum over t of (`psi`(t) − ψ_F(nα))/t, or 0. In a regular model the best t is near
/// e·nα × `kl_per_loss`. `symbols` name `psi` and t.
fn through(
    sheet: &mut Worksheet,
    mass: &dyn PriorMass,
    psi: impl Fn(f64) -> Option<f64>,
    kl_per_loss: f64,
    symbols: [&'static str; 2],
) -> Option<Value> {
    let strength = sheet.context.n * sheet.context.premises.alpha;
    let fit = mass.psi_family(strength);
    let bound = |t: f64| Some(surplus(psi(t)?, fit) / t);
    let (t, value) = highest(bound, E * strength * kl_per_loss)?;
    if value > 0.0 {
        sheet.name("ψ(nα)", fit);
        sheet.name(symbols[0], psi(t)?);
        sheet.name(symbols[1], t);
    }
    Some(value.max(0.0).into())
}
