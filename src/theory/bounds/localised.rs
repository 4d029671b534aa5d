//! Rates for tempered and variational posteriors, with the sample averaged out.
//!
//! For `bound_rate`, use the PAC-Bayes bound with the prior π_t ∝ exp(−t·K)·π, and let c be `c_alpha`.
//! The posterior does at least as well on its own objective as any fixed ρ in its family, which gives
//! (n(1−α)/c − t)·`kl` ≤ (nα−t)·ρ(K) + KL(ρ‖π_t). Now take t = n(1−α)/(2c), and the ρ that defines the
//! constant of Assumption 2 or 2′.

use super::record::{Bound, BoundSide, BoundStyle, Placement, Recipe, Scope, Worksheet};
use crate::contract::Quantity::*;
use crate::contract::Value;
use crate::theory::assumptions::Assumption::*;
use crate::theory::claims::Claim;
use crate::theory::localisation::{LocalisedBound, assumed_dimension};
use crate::theory::terms::Context;

pub const BOUNDS: &[Bound] = &[
    Bound {
        quantity: BoundLocalised,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::Localised,
        placement: Placement::SupportingUnless(BoundGaussian),
        formula: "({ψ(nα)} − {ψ_D(nβ)})/({n}·{(1−α−β)})",
        slack_note: "nothing: it wins the log n back",
        source: None,
        scope: Scope::Posterior,
        assumptions: &[WellSpecified, Tempering],
        recipe: Recipe::Exact(localised),
        missing_reason: "the model cannot work out its prior's mass near θ₀ in the Rényi divergence here",
        claims: &[
            Claim::new(
                "localised bound",
                "bound_mi ≤ bound_localised",
                BoundMi,
                BoundLocalised,
            )
            .when(|s| s.has_mi),
            Claim::new(
                "localised bound",
                "renyi ≤ bound_localised",
                Renyi,
                BoundLocalised,
            )
            .when(|s| !s.has_mi),
        ],
    },
    Bound {
        quantity: BoundOracle,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::Classical,
        placement: Placement::Baseline,
        formula: "{ψ(nα)}/({n}·{(1−a)})",
        slack_note: "fitting each sample",
        source: None,
        scope: Scope::Posterior,
        assumptions: &[WellSpecified, Tempering],
        recipe: Recipe::Exact(oracle),
        missing_reason: "the model cannot work out its prior's mass near θ₀",
        claims: &[Claim::new(
            "oracle bound",
            "bound_pac_bayes ≤ bound_oracle",
            BoundPacBayes,
            BoundOracle,
        )],
    },
    Bound {
        quantity: BoundRate,
        loss: Kl,
        side: BoundSide::Upper,
        style: BoundStyle::Explicit,
        placement: Placement::Supporting,
        formula: "{α}·(2·{c_alpha}/{(1−a)})²·{d_prior}/{n}",
        slack_note: "worst-case constants",
        source: None,
        scope: Scope::Posterior,
        assumptions: &[WellSpecified, Tempering, Comparable, PriorMass],
        recipe: Recipe::Exact(rate),
        missing_reason: "the model has no formula for the constants of Assumptions 1 and 2",
        claims: &[Claim::new("d/n rate", "kl ≤ bound_rate", Kl, BoundRate)],
    },
    Bound {
        quantity: BoundGaussian,
        loss: SqError,
        side: BoundSide::Upper,
        style: BoundStyle::Explicit,
        placement: Placement::Supporting,
        formula: "{v(4d + ‖θ₀‖²/2σ²)/(α(1−α)²)}/{n}",
        slack_note: "round constants",
        source: None,
        scope: Scope::GaussianMean,
        assumptions: &[WellSpecified],
        recipe: Recipe::Exact(gaussian),
        missing_reason: "it is for the Gaussian mean",
        claims: &[Claim::new(
            "Gaussian bound",
            "sq_error ≤ bound_gaussian",
            SqError,
            BoundGaussian,
        )],
    },
];

/// Gives `prior_dimension`, which needs no tempering.
pub fn describe(sheet: &mut Worksheet) {
    let Context { n, premises } = sheet.context;
    if premises.estimator.is_posterior()
        && !premises.is_wrong()
        && (sheet.is_wanted)(PriorDimension)
        && let Some(mass) = sheet.experiment.prior_mass()
    {
        let dimension = mass.local_dimension(n * premises.alpha);
        sheet.given.values.set(PriorDimension, dimension);
    }
}

fn against_beta<'a>(sheet: &Worksheet<'a>) -> Option<LocalisedBound<'a>> {
    let is_wanted = sheet.wants_any(&[BoundOracle, BoundLocalised, BestBeta]);
    let mass = is_wanted.then(|| sheet.experiment.prior_mass())??;
    let Context { n, premises } = sheet.context;
    Some(LocalisedBound::new(mass, n as u64, premises.alpha))
}

fn oracle(sheet: &mut Worksheet) -> Option<Value> {
    let bound = against_beta(sheet)?;
    sheet.name("ψ(nα)", bound.fit);
    bound.at(0.0).map(Value::from)
}

fn localised(sheet: &mut Worksheet) -> Option<Value> {
    let bound = against_beta(sheet).filter(|_| sheet.wants_any(&[BoundLocalised, BestBeta]))?;
    let (beta, least) = bound.best()?;
    sheet.given.values.set(BestBeta, beta);
    sheet.name("ψ_D(nβ)", bound.refund(beta)?);
    sheet.name("(1−α−β)", 1.0 - sheet.context.premises.alpha - beta);
    Some(least.into())
}

/// It also gives the constants of its assumptions.
fn rate(sheet: &mut Worksheet) -> Option<Value> {
    let (premises, n) = (sheet.context.premises, sheet.context.n);
    let (name, alpha) = (premises.dimension_quantity(), premises.alpha);
    let work_out = || {
        Some(assumed_dimension(
            sheet.experiment.prior_mass()?,
            premises.estimator.is_variational(),
        ))
    };
    let is_wanted = sheet.wants_any(&[name, BoundRate]);
    let dimension = is_wanted
        .then(|| *sheet.assumed_dimension.get_or_init(work_out))
        .flatten();
    if let Some(dimension) = dimension {
        sheet.given.values.set(name, dimension);
    }
    let c_alpha = premises.facts.c_alpha?;
    sheet.given.values.set(CAlpha, c_alpha);
    match (c_alpha, dimension) {
        (Value::Finite(c), Some(Value::Finite(d))) => {
            Some((alpha * (2.0 * c / (1.0 - alpha)).powi(2) * d / n).into())
        }
        (Value::Finite(_), _) | (Value::Unknown(_), Some(Value::Infinite(_))) => dimension,
        _ => Some(c_alpha),
    }
}

fn gaussian(sheet: &mut Worksheet) -> Option<Value> {
    let constant = sheet.context.premises.facts.explicit_bound?;
    sheet.name("v(4d + ‖θ₀‖²/2σ²)/(α(1−α)²)", constant);
    Some((constant / sheet.context.n).into())
}
