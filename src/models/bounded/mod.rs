//! Learning among finitely many predictors under a loss in [0, 1], with no likelihood.

mod finite;
mod histogram;
mod race;
mod vote;

pub(super) use finite::Finite;
pub(super) use histogram::Histogram;

use crate::contract::{Estimator, Facts, Parameter, Quantity, Setup};
use crate::numerics::counts::Count;
use crate::numerics::divergence::deviance;
use std::f64::consts::LN_2;

const ESTIMATORS: &[Estimator] = &[Estimator::Erm, Estimator::Gibbs];

const LOSSES: &[Quantity] = &[Quantity::GenGap, Quantity::ExcessRisk, Quantity::Risk];

/// At this λ one more mistake costs a factor 2e-22, so `gibbs` equals `erm` to rounding.
const ERM_INVERSE_TEMP: f64 = 50.0;

const INVERSE_TEMP: Parameter = Parameter::real("inverse_temp", 1.0, 1e-3, ERM_INVERSE_TEMP)
    .described(
        "λ",
        "Each mistake on the sample divides a predictor's weight by exp(λ).",
    )
    .scaling(1e-3, 10.0)
    .only_for(&[Estimator::Gibbs]);

/// How an estimator weighs predictors by their mistakes on the sample.
#[derive(Clone, Copy, Debug)]
enum Rule {
    Erm,
    Gibbs { inverse_temp: f64 },
}

impl Rule {
    fn of(setup: &Setup) -> Self {
        match setup.estimator() {
            Estimator::Gibbs => Self::Gibbs {
                inverse_temp: setup.get(INVERSE_TEMP.name),
            },
            _ => Self::Erm,
        }
    }

    /// The weight of a predictor with this many more mistakes than one of weight 1.
    fn weight(self, extra_mistakes: u64) -> f64 {
        match self {
            Self::Erm => f64::from(extra_mistakes == 0),
            Self::Gibbs { inverse_temp } => (-inverse_temp * extra_mistakes as f64).exp(),
        }
    }

    /// λ, if the rule has a free energy.
    fn inverse_temp(self) -> Option<f64> {
        match self {
            Self::Erm => None,
            Self::Gibbs { inverse_temp } => Some(inverse_temp),
        }
    }

    /// What a sampler records, given its measures of `information`.
    fn quantities(self, information: &[Quantity]) -> Vec<Quantity> {
        let always = [Quantity::Risk, Quantity::TrainRisk, Quantity::KlPrior];
        let free_energy = self.inverse_temp().map(|_| Quantity::FreeEnergy);
        always
            .into_iter()
            .chain(information.iter().copied())
            .chain(free_energy)
            .collect()
    }
}

/// The facts of a class of 2^`bits` predictors. Its dimension is the bits that name one of them.
fn facts(bits: f64, least_risk: f64) -> Facts {
    Facts::new(bits.ceil() as usize)
        .with_rate(0.5, 0.5)
        .with_bounded_loss(bits * LN_2, least_risk)
}

/// KL(`law`‖`reference`) on a finite set, as a sum of terms that are never negative.
///
/// An average posterior leaves out samples too rare to matter, so a zero in `reference` stands
/// for the least positive number.
fn divergence(law: &[f64], reference: &[f64]) -> f64 {
    let term = |(&p, &q): (&f64, &f64)| {
        if p > 0.0 {
            deviance(p, q.max(f64::MIN_POSITIVE))
        } else {
            q
        }
    };
    law.iter().zip(reference).map(term).sum()
}

/// One of the [`LOSSES`] of a predictor.
fn loss_of(loss: Quantity, risk: f64, train_risk: f64, least_risk: f64) -> f64 {
    match loss {
        Quantity::GenGap => risk - train_risk,
        Quantity::ExcessRisk => risk - least_risk,
        _ => risk,
    }
}

fn binomial(trials: u64, chance: f64) -> Count {
    Count::Binomial {
        trials: trials as f64,
        chance,
    }
}

#[cfg(test)]
mod tests;
