//! A model file with its truth, its estimator and its settings: what all sample sizes share.

use super::population::Population;
use super::reference::Reference;
use super::truth::Truth;
use crate::contract::{Estimator, InputError, Setup};
use crate::language::Instance;

const LARGEST_N: u64 = 1_000_000;
/// Observations × (inputs + 1) of one dataset.
const MOST_CELLS: u64 = 20_000_000;

pub struct Problem {
    pub truth: Truth,
    pub sketch: Population,
    pub reference: Reference,
    pub estimator: Estimator,
    /// The power of the likelihood: 1 for the MLE.
    pub alpha: f64,
    pub order: f64,
}

impl Problem {
    pub fn new(instance: Instance, setup: &Setup) -> Result<Self, InputError> {
        let (truth, estimator) = (Truth::new(instance, setup)?, setup.estimator());
        let sketch = Population::sketch(&truth);
        Ok(Self {
            reference: Reference::new(&truth, &sketch)?,
            alpha: if estimator == Estimator::Mle {
                1.0
            } else {
                setup.alpha()
            },
            order: setup.order(),
            truth,
            sketch,
            estimator,
        })
    }

    /// Every observation is drawn and kept, so n is limited.
    pub fn largest_n(instance: &Instance) -> u64 {
        LARGEST_N.min(MOST_CELLS / (instance.inputs.len() as u64 + 1))
    }

    pub fn instance(&self) -> &Instance {
        &self.truth.instance
    }

    pub fn dimension(&self) -> usize {
        self.truth.theta.len()
    }

    /// The squared distance from the reference to each of some natural θ.
    pub fn squared_errors(&self, naturals: &[Vec<f64>]) -> Vec<f64> {
        let mut errors = vec![0.0; naturals[0].len()];
        for (column, centre) in naturals.iter().zip(&self.reference.natural) {
            errors
                .iter_mut()
                .zip(column)
                .for_each(|(error, x)| *error += (x - centre).powi(2));
        }
        errors
    }
}
