//! An experiment together with what the theory says of it.

use super::localisation::{LocalisedBound, prior_dimension, rate_bound};
use super::rules::Context;
use super::{Estimate, Point, Sample};
use crate::model::Quantity::{self, *};
use crate::model::{Estimator, Experiment, Facts, InputError, Model, Role, Setup, Value, Values};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

/// Which results apply to an experiment. It does not depend on n.
#[derive(Clone, Debug)]
pub struct Premises {
    pub facts: Facts,
    pub estimator: Estimator,
    /// α; for a bounded loss, the inverse temperature.
    pub alpha: f64,
    pub order: f64,
}

impl Premises {
    pub fn has_likelihood(&self) -> bool {
        self.facts.bounded_loss.is_none()
    }

    /// Why the oracle, localised and rate bounds do not apply, if they do not.
    pub fn rates_obstacle(&self) -> Option<&'static str> {
        if !self.estimator.is_posterior() {
            Some("the estimator is not a posterior")
        } else if self.alpha == 1.0 {
            Some("α = 1")
        } else {
            (self.order != self.alpha).then_some("the order differs from α")
        }
    }

    pub fn context(&self, n: u64) -> Context {
        Context {
            n: n as f64,
            order: self.order,
            bounded_loss: self.facts.bounded_loss,
        }
    }

    /// The constant of Assumption 2, or of 2′.
    pub fn dimension_quantity(&self) -> Quantity {
        if self.estimator.is_variational() {
            DVariational
        } else {
            DPrior
        }
    }
}

pub struct Analysis {
    pub experiment: Box<dyn Experiment>,
    pub premises: Arc<Premises>,
    cells: Option<f64>,
    prior_dimension: OnceLock<Option<Value>>,
    /// The points that have every exact value, since several charts ask for the same ones.
    complete: Mutex<BTreeMap<u64, Point>>,
}

impl Analysis {
    pub fn new(model: &dyn Model, setup: &Setup) -> Result<Self, InputError> {
        model.validate(setup)?;
        let experiment = model.build(setup)?;
        let (facts, estimator) = (experiment.facts(), setup.estimator());
        let (alpha, order) = match setup.value_of(Role::Alpha) {
            Some(alpha) => (alpha, setup.order()),
            None => (setup.value_of(Role::InverseTemperature).unwrap_or(1.0), 0.5),
        };
        let cells = setup
            .value_of(Role::Cells)
            .filter(|_| matches!(estimator, Estimator::Mle | Estimator::NetMle));
        let premises = Arc::new(Premises {
            facts,
            estimator,
            alpha,
            order,
        });
        Ok(Self {
            experiment,
            premises,
            cells,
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
        let (facts, context) = (&self.premises.facts, self.premises.context(n));
        if let Some(limit) = facts.mi_limit {
            values.set(MiLimit, limit);
        }
        if let Some(loss) = facts.bounded_loss {
            let bound = context
                .root_bound(Estimate::constant(loss.log_predictors))
                .value;
            values.set(BoundGenFinite, bound);
            if self.premises.estimator == Estimator::Erm {
                values.set(BoundErm, loss.least_risk + bound);
            }
        } else {
            let rate = facts.dimension as f64 / context.n;
            values.set(RateDN, rate);
            values.set(RateDLogN, rate * context.n.ln());
            self.add_rates(n, &wanted, &mut values);
            self.add_cover(&context, &mut values);
        }
        Point::new(Arc::clone(&self.premises), n, values, Sample::default())
    }

    fn add_rates(&self, n: u64, wanted: impl Fn(Quantity) -> bool, values: &mut Values) {
        let premises = &self.premises;
        if premises.rates_obstacle().is_some() {
            return;
        }
        if [BoundOracle, BoundLocalised, BestBeta]
            .into_iter()
            .any(&wanted)
            && let Some(bound) = self.localised_bound(n)
        {
            if let Some(oracle) = bound.at(0.0) {
                values.set(BoundOracle, oracle);
            }
            if let Some((beta, least)) = (wanted(BoundLocalised) || wanted(BestBeta))
                .then(|| bound.best())
                .flatten()
            {
                values.set(BoundLocalised, least);
                values.set(BestBeta, beta);
            }
        }
        let name = premises.dimension_quantity();
        let dimension = (wanted(name) || wanted(BoundRate))
            .then(|| self.prior_dimension())
            .flatten();
        if let Some(dimension) = dimension {
            values.set(name, dimension);
        }
        let Some(c_alpha) = premises.facts.c_alpha else {
            return;
        };
        values.set(CAlpha, c_alpha);
        if let Some(dimension) = dimension.or(c_alpha.finite().is_none().then_some(c_alpha)) {
            values.set(
                BoundRate,
                rate_bound(c_alpha, dimension, premises.alpha, n as f64),
            );
        }
    }

    fn prior_dimension(&self) -> Option<Value> {
        *self.prior_dimension.get_or_init(|| {
            let is_variational = self.premises.estimator.is_variational();
            Some(prior_dimension(
                self.experiment.prior_mass()?,
                is_variational,
            ))
        })
    }

    fn add_cover(&self, context: &Context, values: &mut Values) {
        let Some(cover) = self.cells.and_then(|cells| self.experiment.cover(cells)) else {
            return;
        };
        let is_net = self.premises.estimator == Estimator::NetMle;
        values.set(LogCover, cover.log_size);
        values.set(Epsilon, cover.epsilon);
        match is_net {
            true => values.set(BoundCover, context.cover_bound(&cover)),
            false if cover.mle_slack.is_infinite() => {
                values.set(
                    BoundMle,
                    Value::Infinite("the divergence is infinitely steep at an edge of Θ"),
                );
            }
            false => values.set(BoundMle, context.mle_bound(&cover)),
        }
        if let Some((cells, best)) = context.best_cover(self.experiment.as_ref()) {
            values.set(BestCells, cells);
            values.set(BestEpsilon, best.epsilon);
            if !is_net {
                values.set(BoundMleBest, context.mle_bound(&best));
            }
        }
    }
}
