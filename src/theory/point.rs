//! Everything known of one scenario at one sample size.

use super::bounds::Given;
use super::derived::derive;
use super::estimate::Estimate;
use super::premises::Premises;
use super::sample::{Sample, Simulated};
use super::terms::{Context, Term, Terms, information, refuse_impossible};
use crate::contract::{Quantity, Value};
use std::sync::Arc;

/// The exact and simulated values of a scenario at one sample size.
#[derive(Clone, Debug)]
pub struct Point {
    pub(crate) premises: Arc<Premises>,
    n: u64,
    pub(super) given: Given,
    pub(super) exact: Terms,
    /// Simulated where there are replicates, and exact otherwise.
    pub(super) mixed: Terms,
    pub(super) sample: Sample,
}

/// One value of a quantity, by whichever method.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// May be infinite.
    pub value: f64,
    /// None if it is exact.
    pub se: Option<f64>,
}

impl Reading {
    pub fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            se: self.se.map(|se| se * factor),
        }
    }
}

impl Point {
    pub(super) fn new(premises: Arc<Premises>, n: u64, given: Given, mut sample: Sample) -> Self {
        let mut exact: Terms = given
            .values
            .iter()
            .map(|(quantity, value)| (quantity, Term::exact(quantity, value)))
            .collect();
        let mut mixed = exact.clone();
        for term in mixed.values_mut() {
            if let Term::Finite(estimate) = term {
                estimate.partly_exact = true;
            }
        }
        if sample.tally.moments.count() >= 2 {
            sample.compare_with(&given.values);
            for ((quantity, estimate), is_written) in sample.estimates().zip(&sample.tally.written)
            {
                let term = match (given.values.get(quantity), is_written) {
                    (Some(exact), _) if exact.is_infinite() || !is_written => continue,
                    (_, false) if quantity.is_exceedance() => continue,
                    (_, false) => Term::Unknown("the model's sampler never recorded it"),
                    (None, true) if estimate.value.is_nan() => Term::Unknown(
                        "in some replicate it overflowed or was undefined, so it may be infinite",
                    ),
                    (_, true) => Term::Finite(estimate),
                };
                mixed.insert(quantity, term);
            }
        }
        refuse_impossible(&mut exact);
        refuse_impossible(&mut mixed);
        let context = Context {
            n: n as f64,
            premises: &premises,
        };
        derive(&context, &mut exact);
        derive(&context, &mut mixed);
        Self {
            premises,
            n,
            given,
            exact,
            mixed,
            sample,
        }
    }

    /// The same exact values, with these replicates.
    pub(crate) fn with_sample(&self, sample: Sample) -> Self {
        Self::new(
            Arc::clone(&self.premises),
            self.n,
            self.given.clone(),
            sample,
        )
    }

    /// The sample size.
    pub fn n(&self) -> u64 {
        self.n
    }

    /// The exact value of `quantity`; None if it does not apply, or can only be simulated.
    pub fn exact(&self, quantity: Quantity) -> Option<Value> {
        Some(match self.exact.get(&quantity)? {
            Term::Finite(estimate) => estimate.value.into(),
            Term::Infinite(why) => Value::Infinite(why),
            Term::NegativeInfinite(why) => Value::NegativeInfinite(why),
            Term::Unknown(why) => Value::Unknown(why),
        })
    }

    /// The value of `quantity` from random draws; None if it is not simulated.
    pub fn simulated(&self, quantity: Quantity) -> Option<Simulated> {
        if let Some(level) = quantity.quantile_level() {
            return self.sample.quantile(level);
        }
        self.estimate(quantity)
            .map(|estimate| self.sample.summarise(estimate))
    }

    fn estimate(&self, quantity: Quantity) -> Option<&Estimate> {
        match self.mixed.get(&quantity)? {
            Term::Finite(estimate) => estimate.is_simulated().then_some(estimate),
            _ => None,
        }
    }

    /// Whether the simulated `quantity` rests on an exact value too.
    pub(crate) fn is_partly_exact(&self, quantity: Quantity) -> bool {
        self.estimate(quantity)
            .is_some_and(|estimate| estimate.partly_exact)
    }

    /// The exact value if there is one, and otherwise the simulated one.
    pub(crate) fn reading(&self, quantity: Quantity) -> Option<Reading> {
        match self.exact(quantity) {
            Some(Value::Finite(value)) => Some(Reading { value, se: None }),
            Some(Value::Infinite(_)) => Some(Reading {
                value: f64::INFINITY,
                se: None,
            }),
            Some(Value::NegativeInfinite(_)) => Some(Reading {
                value: f64::NEG_INFINITY,
                se: None,
            }),
            _ => self.simulated(quantity).map(|s| Reading {
                value: s.value,
                se: Some(s.se),
            }),
        }
    }

    /// The factor that turns `bound` into a bound on `loss` here, if there is one.
    pub(crate) fn factor(&self, bound: Quantity, loss: Quantity) -> Option<f64> {
        let mut bounds = self.premises.bounds_on(loss).into_iter();
        bounds.find(|pair| pair.0 == bound).map(|pair| pair.1)
    }

    /// `bound`, as a bound on `loss`.
    pub(crate) fn bound_on(&self, bound: Quantity, loss: Quantity) -> Option<Reading> {
        Some(self.reading(bound)?.times(self.factor(bound, loss)?))
    }

    /// `numerator` ÷ `denominator`, with a paired error unless both are exact.
    pub(crate) fn ratio(&self, numerator: Quantity, denominator: Quantity) -> Option<Reading> {
        let term = |quantity| match (self.exact.get(&quantity), self.mixed.get(&quantity)) {
            (Some(Term::Finite(estimate)), _) | (_, Some(Term::Finite(estimate))) => {
                Some(estimate.clone())
            }
            _ => None,
        };
        let ratio = term(numerator)?.ratio(term(denominator)?);
        let se = ratio
            .is_simulated()
            .then(|| self.sample.summarise(&ratio).se);
        ratio.value.is_finite().then_some(Reading {
            value: ratio.value,
            se,
        })
    }

    /// The quantity that stands for the information in the bounds.
    pub(crate) fn information(&self) -> Quantity {
        information(&self.mixed)
    }

    pub(crate) fn replicates(&self) -> u64 {
        self.sample.tally.moments.count()
    }

    /// How many replicates failed their diagnostic.
    pub(crate) fn unconverged(&self) -> u64 {
        let share = self.simulated(Quantity::UnconvergedShare);
        share.map_or(0, |share| {
            (share.value * share.replicates as f64).round() as u64
        })
    }

    pub(crate) fn unconverged_note(&self) -> Option<String> {
        let count = self.unconverged();
        (count > 0).then(|| format!("{count} replicates did not converge"))
    }
}
