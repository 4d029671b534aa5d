//! Bounds that are not in the talk: for one observation, a wrong model and a single dataset.
//!
//! For `renyi` ≤ `bound_individual` ≤ `bound_mi`, put h(θ, x) = a·log(p_θ(x)/p₀(x)) + (1−a)·Dₐ(P_θ‖P₀).
//!
//! 1. By the definition of Dₐ, the mean of exp h(θ, X) over X ~ P₀ is at most 1 for every θ. So it is
//!    when θ ~ ρ̄ is drawn independently of X.
//! 2. The law of (θ̂, X₁) lies at the divergence I(θ̂; X₁) from that independent pair. So
//!    Donsker–Varadhan gives E h(θ̂, X₁) ≤ `mi_one` + log 1.
//! 3. Every (θ̂, Xᵢ) has the same law, so E log(p₀(X₁)/p_θ̂(X₁)) = `llr`, and the left side is
//!    (1−a)·`renyi` − a·`llr`. That is the first inequality.
//! 4. The observations are independent, so I(θ̂; Xᵢ ∣ X₁…Xᵢ₋₁) ≥ I(θ̂; Xᵢ). By the chain rule these add
//!    up to `mi`, so n·`mi_one` ≤ `mi`. That is the second.

use super::record::{Bound, BoundSide, BoundStyle, Placement, Recipe, Scope};
use crate::contract::Quantity::*;
use crate::theory::claims::Claim;
use crate::theory::terms::Formula;

pub const BOUNDS: &[Bound] = &[
    Bound {
        quantity: BoundIndividual,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::Individual,
        placement: Placement::Refinement,
        formula: "({a}·{llr} + {mi_one})/{(1−a)}",
        slack_note: "one change of measure, for one observation",
        source: Some("the device of Bu, Zou and Veeravalli (2020), in the main theorem's proof"),
        scope: Scope::Likelihood,
        assumptions: &[],
        recipe: Recipe::Formula(Formula([Llr, MiOne], |c, llr, mi_one| {
            c.renyi_bound(llr, mi_one * c.n)
        })),
        missing_reason: "I(θ̂;X₁) has no closed form or quadrature for this model and estimator",
        claims: &[
            Claim::new(
                "one-point bound",
                "renyi ≤ bound_individual",
                Renyi,
                BoundIndividual,
            ),
            Claim::weighted("one observation's share", "n·mi_one ≤ mi", |s| {
                [
                    vec![(s.n, MiOne)],
                    vec![(1.0, if s.has_mi { Mi } else { MiUpper })],
                ]
            }),
        ],
    },
    Bound {
        quantity: BoundExcess,
        loss: ExcessRenyi,
        side: BoundSide::Upper,
        style: BoundStyle::Information,
        placement: Placement::Main,
        formula: "({a}·{excess_llr} + {mi}/{n})/{(1−a)}",
        slack_note: "one change of measure",
        source: Some("the main theorem's proof, with θ* in place of the truth"),
        scope: Scope::WrongModel,
        assumptions: &[],
        recipe: Recipe::Formula(Formula([ExcessLlr, Mi], |c, llr, mi| {
            c.renyi_bound(llr, mi)
        })),
        missing_reason: "the model gives no information for this estimator",
        claims: &[Claim::new(
            "excess bound",
            "excess_renyi ≤ bound_excess",
            ExcessRenyi,
            BoundExcess,
        )],
    },
    Bound {
        quantity: BoundProbable,
        loss: Renyi,
        side: BoundSide::Upper,
        style: BoundStyle::Explicit,
        placement: Placement::Main,
        formula: "({a}·{llr} + ({kl_prior} + {log(1/δ)})/{n})/{(1−a)}",
        slack_note: "log(1/δ), to hold on nearly every dataset",
        source: Some("PAC-Bayes with Markov's inequality in place of the average"),
        scope: Scope::Posterior,
        assumptions: &[],
        recipe: Recipe::Formula(Formula([Llr, KlPrior], |c, llr, kl| {
            c.probable_bound(llr, kl)
        })),
        missing_reason: "it needs the estimator's divergence from a prior",
        claims: &[Claim::weighted("single datasets", "exceedance ≤ δ", |_| {
            [vec![(1.0, Exceedance)], vec![]]
        })
        .allowing(|s| s.premises.delta)],
    },
];
