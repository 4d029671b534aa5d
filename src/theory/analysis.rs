//! An experiment together with what the theory says of it.

use super::bounds::{Given, Worksheet};
use super::localisation::LocalisedBound;
use super::point::Point;
use super::premises::Premises;
use super::sample::Sample;
use super::terms::Context;
use crate::model::Quantity::{self, *};
use crate::model::{Experiment, InputError, Model, Setup, Value};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

pub struct Analysis {
    pub experiment: Box<dyn Experiment>,
    pub premises: Arc<Premises>,
    prior_dimension: OnceLock<Option<Value>>,
    /// The points that have every exact value, since several charts ask for the same ones.
    complete: Mutex<BTreeMap<u64, Point>>,
}

impl Analysis {
    pub fn new(model: &dyn Model, setup: &Setup) -> Result<Self, InputError> {
        model.validate(setup)?;
        let experiment = model.build(setup)?;
        Ok(Self {
            premises: Arc::new(Premises::new(experiment.facts(), setup)),
            experiment,
            prior_dimension: OnceLock::new(),
            complete: Mutex::default(),
        })
    }

    /// B(β) at `n`, where it applies.
    pub fn localised_bound(&self, n: u64) -> Option<LocalisedBound<'_>> {
        let mass = self
            .experiment
            .prior_mass()
            .filter(|_| self.premises.rates_obstacle().is_none());
        Some(LocalisedBound::new(mass?, n, self.premises.alpha))
    }

    /// Every exact value at `n`.
    pub fn complete(&self, n: u64) -> Point {
        let cache = || self.complete.lock().expect("no holder panics");
        let known = cache().get(&n).cloned();
        known.unwrap_or_else(|| {
            let point = self.exact(n, |_| true);
            cache().insert(n, point.clone());
            point
        })
    }

    /// The exact values at `n`. It skips the slow ones for which `wanted` is false.
    pub fn exact(&self, n: u64, wanted: impl Fn(Quantity) -> bool) -> Point {
        let mut values = self.experiment.exact(n);
        let premises = &*self.premises;
        let context = Context {
            n: n as f64,
            premises,
        };
        if let Some(limit) = premises.facts.mi_limit {
            values.set(MiLimit, limit);
        }
        if premises.has_likelihood() {
            let rate = premises.facts.dimension as f64 / context.n;
            values.set(RateDN, rate);
            values.set(RateDLogN, rate * context.n.ln());
        }
        let mut sheet = Worksheet {
            experiment: &*self.experiment,
            context,
            is_wanted: &wanted,
            prior_dimension: &self.prior_dimension,
            given: Given {
                values,
                named: Vec::new(),
            },
        };
        sheet.fill();
        Point::new(
            Arc::clone(&self.premises),
            n,
            sheet.given,
            Sample::default(),
        )
    }
}
