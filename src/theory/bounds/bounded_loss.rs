//! Bounds on the generalisation gap of a loss in [0, 1].

use super::record::{Bound, BoundSide, BoundStyle, Placement, Recipe, Scope, Worksheet};
use crate::contract::Quantity::*;
use crate::contract::{Estimator, Value};
use crate::theory::assumptions::Assumption::BoundedLoss;
use crate::theory::claims::Claim;
use crate::theory::estimate::Estimate;
use crate::theory::terms::Formula;

const NOT_GIVEN: &str = "the model does not give its terms";

pub const BOUNDS: &[Bound] = &[
    Bound {
        quantity: BoundGen,
        loss: GenGap,
        side: BoundSide::Upper,
        style: BoundStyle::Information,
        placement: Placement::Main,
        formula: "√({mi}/(2·{n}))",
        slack_note: "Hoeffding's inequality",
        source: None,
        scope: Scope::BoundedLoss,
        assumptions: &[BoundedLoss],
        recipe: Recipe::Formula(Formula([Mi, Mi], |c, mi, _| c.root_bound(mi))),
        missing_reason: NOT_GIVEN,
        claims: &[Claim::new(
            "information bound",
            "|gen_gap| ≤ bound_gen",
            GenGap,
            BoundGen,
        )],
    },
    Bound {
        quantity: BoundGenPacBayes,
        loss: GenGap,
        side: BoundSide::Upper,
        style: BoundStyle::PacBayes,
        placement: Placement::Main,
        formula: "√({kl_prior}/(2·{n}))",
        slack_note: "the prior's mismatch",
        source: None,
        scope: Scope::BoundedLoss,
        assumptions: &[BoundedLoss],
        recipe: Recipe::Formula(Formula([KlPrior, KlPrior], |c, kl, _| c.root_bound(kl))),
        missing_reason: NOT_GIVEN,
        claims: &[Claim::new(
            "PAC-Bayes",
            "|gen_gap| ≤ bound_gen_pac_bayes",
            GenGap,
            BoundGenPacBayes,
        )],
    },
    Bound {
        quantity: BoundGenFinite,
        loss: GenGap,
        side: BoundSide::Upper,
        style: BoundStyle::Classical,
        placement: Placement::Main,
        formula: "√({log M}/(2·{n}))",
        slack_note: "every predictor as if equally likely",
        source: None,
        scope: Scope::BoundedLoss,
        assumptions: &[BoundedLoss],
        recipe: Recipe::Exact(finite_class),
        missing_reason: NOT_GIVEN,
        claims: &[Claim::new(
            "finite class",
            "|gen_gap| ≤ bound_gen_finite",
            GenGap,
            BoundGenFinite,
        )],
    },
    Bound {
        quantity: BoundErm,
        loss: Risk,
        side: BoundSide::Upper,
        style: BoundStyle::Classical,
        placement: Placement::Main,
        formula: "{min R} + √({log M}/(2·{n}))",
        slack_note: "the best predictor's own luck",
        source: None,
        scope: Scope::Only(Estimator::Erm),
        assumptions: &[BoundedLoss],
        recipe: Recipe::Exact(erm),
        missing_reason: NOT_GIVEN,
        claims: &[Claim::new("ERM bound", "risk ≤ bound_erm", Risk, BoundErm)],
    },
];

fn finite_class(sheet: &mut Worksheet) -> Option<Value> {
    let log_size = sheet.context.premises.facts.bounded_loss?.log_predictors;
    sheet.name("log M", log_size);
    Some(
        sheet
            .context
            .root_bound(Estimate::constant(log_size))
            .value
            .into(),
    )
}

fn erm(sheet: &mut Worksheet) -> Option<Value> {
    let least_risk = sheet.context.premises.facts.bounded_loss?.least_risk;
    sheet.name("min R", least_risk);
    Some((least_risk + finite_class(sheet)?.finite()?).into())
}
