//! The results that are not about a bound: relations between a model's own quantities.

use super::assumptions::Assumption::{self, *};
use super::claims::{Claim, Kind, Setting, Side};
use crate::contract::Estimator;
use crate::contract::Identity::{DonskerVaradhan, PriorMismatch as Mismatch};
use crate::contract::Quantity::*;

/// Each with its assumptions.
pub const RELATIONS: &[(Claim, &[Assumption])] = &[
    (
        Claim::weighted("KL and Rényi", "kl ≤ c_alpha·renyi", |s| {
            [
                vec![(1.0, Kl)],
                vec![(s.c_alpha.unwrap_or_default(), Renyi)],
            ]
        })
        .when(|s| s.c_alpha.is_some()),
        &[Tempering, Comparable],
    ),
    (
        Claim::weighted("overfitting bound", "mi ≤ nα(kl − llr)", overfitting)
            .when(|s| s.premises.estimator == Estimator::Tempered),
        &[],
    ),
    (
        Claim::new("I = min E KL", "mi ≤ kl_prior", Mi, KlPrior)
            .titled("the prior costs more")
            .when(|s| s.has_mi)
            .following_from(Mismatch),
        &[],
    ),
    (
        Claim::new("I = min E KL", "mi_lower ≤ mi_upper", MiLower, MiUpper)
            .titled("information bracket")
            .when(|s| !s.has_mi),
        &[],
    ),
    (
        donsker_varadhan("free_energy = nα·llr + kl_prior")
            .of_kind(Kind::Identity)
            .when(|s| s.premises.estimator == Estimator::Tempered && !s.premises.is_wrong()),
        &[],
    ),
    (
        donsker_varadhan("free_energy = nα·excess_llr + kl_prior")
            .of_kind(Kind::Identity)
            .when(|s| s.premises.estimator == Estimator::Tempered && s.premises.is_wrong()),
        &[],
    ),
    (
        donsker_varadhan("free_energy = nλ·train_risk + kl_prior")
            .of_kind(Kind::Identity)
            .when(|s| s.premises.estimator == Estimator::Gibbs),
        &[],
    ),
    (
        donsker_varadhan("free_energy ≤ nα·llr + kl_prior")
            .when(|s| s.premises.estimator.is_variational() && !s.premises.is_wrong()),
        &[],
    ),
    (
        donsker_varadhan("free_energy ≤ nα·excess_llr + kl_prior")
            .when(|s| s.premises.estimator.is_variational() && s.premises.is_wrong()),
        &[],
    ),
    (
        Claim::new(
            "false conjecture",
            "|kl − llr| ≤ √(mi/2n)",
            ConjectureLhs,
            ConjectureRhs,
        )
        .of_kind(Kind::Conjecture),
        &[],
    ),
];

fn overfitting(s: &Setting) -> [Side; 2] {
    let (strength, information) = (s.n * s.premises.alpha, if s.has_mi { Mi } else { MiLower });
    let [kl, llr] = [Kl, Llr].map(|quantity| s.premises.excess_if_misspecified(quantity));
    [
        vec![(1.0, information)],
        vec![(strength, kl), (-strength, llr)],
    ]
}

/// ρ(h) + KL(ρ‖π) is least at the Gibbs law, where it equals the free energy.
const fn donsker_varadhan(statement: &'static str) -> Claim {
    let claim = Claim::weighted("Donsker–Varadhan", statement, |s| {
        let fit = if s.premises.estimator == Estimator::Gibbs {
            TrainRisk
        } else {
            s.premises.excess_if_misspecified(Llr)
        };
        [
            vec![(1.0, FreeEnergy)],
            vec![(s.n * s.premises.alpha, fit), (1.0, KlPrior)],
        ]
    });
    claim.following_from(DonskerVaradhan)
}
