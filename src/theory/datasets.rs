//! A single dataset against its own bounds.
//!
//! With h(θ, x) = a·log(p_θ(x)/p₀(x)) + (1−a)·Dₐ(P_θ‖P₀), the mean of π(exp Σᵢ h(θ, Xᵢ)) is at most 1. So
//! by Markov's inequality it exceeds 1/δ with probability at most δ, and Donsker–Varadhan does the rest.

use super::estimate::Estimate;
use super::premises::Premises;
use super::terms::Context;
use crate::contract::{Batch, Quantity};

pub const NO_DATASET_TERMS: &str = "the model does not give each dataset's own ρ̂(Dₐ) and ρ̂(LRₙ)";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DatasetBounds {
    /// ρ̂(Dₐ).
    pub renyi: f64,
    /// (a·ρ̂(LRₙ) + KL(ρ̂‖ρ̄)/n)/(1−a), whose mean is `bound_mi`. None where ρ̄ is unknown.
    pub bound_mi: Option<f64>,
    /// The same with KL(ρ̂‖π) + log(1/δ), whose mean is `bound_probable`.
    pub bound_probable: f64,
}

impl DatasetBounds {
    /// Those of a replicate, if the sampler has recorded their terms.
    pub fn of(premises: &Premises, n: u64, batch: &Batch, replicate: usize) -> Option<Self> {
        let context = Context {
            n: n as f64,
            premises,
        };
        let (renyi, information) = (*batch.datasets.get(replicate)?)?;
        let term = |quantity| Some(Estimate::constant(batch.recorded(quantity)?[replicate]));
        let llr = term(Quantity::Llr)?;
        Some(Self {
            renyi,
            bound_mi: information.map(|kl| {
                context
                    .renyi_bound(llr.clone(), Estimate::constant(kl))
                    .value
            }),
            bound_probable: context.probable_bound(llr, term(Quantity::KlPrior)?).value,
        })
    }

    /// Records whether it breaks each.
    pub fn record_exceedances(self, batch: &mut Batch, replicate: usize) {
        let mut record =
            |quantity, bound: f64| batch.record(replicate, quantity, f64::from(self.renyi > bound));
        record(Quantity::Exceedance, self.bound_probable);
        if let Some(bound) = self.bound_mi {
            record(Quantity::ExceedanceMi, bound);
        }
    }
}
