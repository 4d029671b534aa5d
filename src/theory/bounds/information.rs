//! The main theorem and its two corollaries, which hold for every estimator.

use super::record::{Bound, BoundSide, BoundStyle, Placement, Recipe, Scope};
use crate::contract::Quantity::*;
use crate::theory::claims::Claim;
use crate::theory::terms::Formula;

const NO_INFORMATION: &str = "the model gives no information for this estimator";

pub const BOUNDS: &[Bound] = &[
    Bound {
        quantity: BoundMi,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::Information,
        placement: Placement::Main,
        formula: "({a}·{llr} + {mi}/{n})/{(1−a)}",
        slack_note: "one change of measure",
        source: None,
        scope: Scope::Likelihood,
        assumptions: &[],
        recipe: Recipe::Formula(Formula([Llr, Mi], |c, llr, mi| c.renyi_bound(llr, mi))),
        missing_reason: NO_INFORMATION,
        claims: &[Claim::new(
            "main theorem",
            "renyi ≤ bound_mi",
            Renyi,
            BoundMi,
        )],
    },
    Bound {
        quantity: BoundHellinger,
        loss: Hellinger2,
        side: BoundSide::Upper,
        style: BoundStyle::Information,
        placement: Placement::Main,
        formula: "{llr} + 2·{mi}/{n}",
        slack_note: "one change of measure",
        source: None,
        scope: Scope::Likelihood,
        assumptions: &[],
        recipe: Recipe::Formula(Formula([Llr, Mi], |c, llr, mi| llr + mi * (2.0 / c.n))),
        missing_reason: NO_INFORMATION,
        claims: &[
            Claim::new(
                "Hellinger corollary",
                "hellinger2 ≤ bound_hellinger",
                Hellinger2,
                BoundHellinger,
            ),
            Claim::new(
                "Hellinger and Rényi",
                "hellinger2 ≤ renyi",
                Hellinger2,
                Renyi,
            )
            .when(|s| s.premises.order >= 0.5),
        ],
    },
    Bound {
        quantity: BoundPacBayes,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::PacBayes,
        placement: Placement::Main,
        formula: "({a}·{llr} + {kl_prior}/{n})/{(1−a)}",
        slack_note: "the prior's mismatch: the log n",
        source: None,
        scope: Scope::Likelihood,
        assumptions: &[],
        recipe: Recipe::Formula(Formula([Llr, KlPrior], |c, llr, kl| c.renyi_bound(llr, kl))),
        missing_reason: "it needs the estimator's divergence from a prior",
        claims: &[Claim::new(
            "PAC-Bayes",
            "renyi ≤ bound_pac_bayes",
            Renyi,
            BoundPacBayes,
        )],
    },
];
