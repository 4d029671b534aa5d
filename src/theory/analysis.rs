//! An experiment together with what the theory says of it.

use super::bounds::{Bound, BoundSide, Given, Worksheet};
use super::localisation::LocalisedBound;
use super::point::Point;
use super::premises::Premises;
use super::regret;
use super::sample::Sample;
use super::terms::Context;
use crate::contract::Quantity::{self, *};
use crate::contract::{Experiment, InputError, Model, Setup, Value};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

/// Whether `quantity` is too slow for the many points that make an exact curve smooth.
fn is_on_request(quantity: Quantity) -> bool {
    matches!(
        quantity,
        MiOne | BoundIndividual | Coverage | FreeEnergyStep | PriorDimension
    ) || Bound::of(quantity).is_some_and(|bound| bound.side == BoundSide::Lower)
}

pub struct Analysis {
    pub experiment: Box<dyn Experiment>,
    pub premises: Arc<Premises>,
    assumed_dimension: OnceLock<Option<Value>>,
    /// The points that have every exact value, since several charts ask for the same ones.
    complete: Mutex<BTreeMap<(u64, bool), Point>>,
    /// Where settings move with n, the analyses of the sizes that have other numbers than this one.
    earlier: BTreeMap<u64, Arc<Self>>,
}

impl Analysis {
    pub fn new(model: &dyn Model, setup: &Setup) -> Result<Self, InputError> {
        model.validate(setup)?;
        let experiment = model.build(setup)?;
        Ok(Self {
            premises: Arc::new(Premises::new(experiment.facts(), setup)),
            experiment,
            assumed_dimension: OnceLock::new(),
            complete: Mutex::default(),
            earlier: BTreeMap::new(),
        })
    }

    pub fn preceded_by(self, earlier: BTreeMap<u64, Arc<Self>>) -> Self {
        Self { earlier, ..self }
    }

    /// The analysis for `n`. Where settings move, `n` must be one of the scenario's sizes.
    pub fn at(&self, n: u64) -> &Self {
        self.earlier.get(&n).map_or(self, |own| own)
    }

    /// B(β) at `n`, where it applies.
    pub fn localised_bound(&self, n: u64) -> Option<LocalisedBound<'_>> {
        let mass = self
            .experiment
            .prior_mass()
            .filter(|_| self.premises.rates_obstacle().is_none());
        Some(LocalisedBound::new(mass?, n, self.premises.alpha))
    }

    /// Every exact value at `n`, apart from those that the model gives only on request.
    pub fn complete(&self, n: u64) -> Point {
        self.cached(n, false)
    }

    /// Those too.
    pub fn thorough(&self, n: u64) -> Point {
        self.cached(n, true)
    }

    fn cached(&self, n: u64, is_thorough: bool) -> Point {
        let cache = || self.complete.lock().expect("no holder panics");
        let known = cache().get(&(n, is_thorough)).cloned();
        known.unwrap_or_else(|| {
            let point = self.exact(n, |quantity| is_thorough || !is_on_request(quantity));
            cache().insert((n, is_thorough), point.clone());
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
        let wants_mi_one = wanted(MiOne) || wanted(BoundIndividual);
        for (quantity, is_wanted) in [(MiOne, wants_mi_one), (Coverage, wanted(Coverage))] {
            if is_wanted
                && values.get(quantity).is_none()
                && let Some(value) = self.experiment.exact_on_request(n, quantity)
            {
                values.set(quantity, value);
            }
        }
        if wanted(FreeEnergyStep)
            && values.get(FreeEnergyStep).is_none()
            && premises.tempered_obstacle().is_none()
            && let Some(step) = regret::step(&*self.experiment, n, &values)
        {
            values.set(FreeEnergyStep, step);
        }
        if let Some(wrong) = &premises.facts.misspecification {
            for (quantity, value) in [(KlFloor, wrong.kl_floor), (SafeAlpha, wrong.safe_alpha())] {
                value
                    .into_iter()
                    .for_each(|value| values.set(quantity, value));
            }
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
            assumed_dimension: &self.assumed_dimension,
            given: Given {
                lacks_mi_one: wants_mi_one && values.get(MiOne).is_none(),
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
