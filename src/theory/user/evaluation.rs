//! A user's formula at a point. Its error follows from its inputs' covariance, by the delta method.

use crate::contract::{Model, Quantity};
use crate::language::UserFormula;
use crate::models::MODELS;
use crate::models::model_file::interned;
use crate::theory::estimate::{Estimate, ROUNDING};
use crate::theory::point::Point;
use crate::theory::sample::Simulated;
use crate::theory::terms::Term;

/// Which values of the quantities go into a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    Exact,
    /// Exact only where nothing is simulated, so that errors stay paired.
    Simulated,
}

/// The value of a formula, or of one of its names.
#[derive(Clone, Debug)]
pub struct Evaluated {
    /// It may be infinite.
    pub estimate: Estimate,
    pub why_infinite: Option<&'static str>,
    /// The error that comes from quantiles. Their covariance with the means is unknown, so it is
    /// added in full, which is the most that it can be.
    pub unpaired: Option<Simulated>,
}

/// The names of a model's parameters, and `model.NAME` for each that is its own.
pub fn parameter_names(model: &dyn Model) -> Vec<&'static str> {
    let parameters = model.parameters().iter();
    let own = parameters
        .clone()
        .filter(|parameter| parameter.role.is_none() && !parameter.name.starts_with("model."))
        .map(|parameter| interned(&format!("model.{}", parameter.name)));
    parameters
        .map(|parameter| parameter.name)
        .chain(own)
        .collect()
}

/// What a curve or a claim may name. A parameter of another built-in model is only absent.
pub fn names_in_formulas(model: &dyn Model) -> Vec<&'static str> {
    let others = MODELS.iter().flat_map(|&other| parameter_names(other));
    let quantities = Quantity::ALL.iter().map(|quantity| quantity.name());
    // A mistake suggests the later of two names that are equally near.
    others
        .chain(parameter_names(model))
        .chain(quantities)
        .chain(["d", "n"])
        .collect()
}

fn quantity_named(name: &str) -> Option<Quantity> {
    Quantity::ALL.iter().copied().find(|q| q.name() == name)
}

impl UserFormula {
    pub fn quantities(&self) -> impl Iterator<Item = Quantity> {
        self.names().iter().filter_map(|name| quantity_named(name))
    }
}

impl Evaluated {
    fn finite(estimate: Estimate) -> Self {
        Self {
            estimate,
            why_infinite: None,
            unpaired: None,
        }
    }

    fn infinite(value: f64, why: &'static str) -> Self {
        Self {
            why_infinite: Some(why),
            ..Self::finite(Estimate::constant(value))
        }
    }

    pub fn is_simulated(&self) -> bool {
        self.estimate.is_simulated() || self.unpaired.is_some()
    }

    pub fn term(&self) -> Term {
        match self.why_infinite {
            None => Term::Finite(self.estimate.clone()),
            Some(why) if self.estimate.value > 0.0 => Term::Infinite(why),
            Some(why) => Term::NegativeInfinite(why),
        }
    }
}

impl Point {
    /// The value of `formula`, or why it has none.
    pub(super) fn evaluate(&self, formula: &UserFormula, by: Inputs) -> Result<Evaluated, String> {
        let inputs = formula.names().iter().map(|name| self.input(name, by));
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let values = Vec::from_iter(inputs.iter().map(|input| input.estimate.value));
        let value = formula.value(&values);
        let why_infinite = inputs.iter().find_map(|input| input.why_infinite);
        if value.is_nan() {
            let cause = why_infinite.map_or(
                "as with 0/0, or a root or logarithm below 0".into(),
                |why| format!("since an input is infinite: {why}"),
            );
            return Err(format!("{:.60} is undefined, {cause}", formula.text()));
        }
        if value.is_infinite() {
            // A simulated 0 in a divisor may only be a rare event that has not been met.
            if why_infinite.is_none() && inputs.iter().any(Evaluated::is_simulated) {
                return Err(format!(
                    "{:.60} is not finite at the simulated values",
                    formula.text()
                ));
            }
            let why = why_infinite.unwrap_or("the formula divides by 0 or overflows");
            return Ok(Evaluated::infinite(value, why));
        }
        let mut result = Evaluated::finite(Estimate::constant(0.0));
        for (at, (input, slope)) in inputs.iter().zip(formula.slopes(&values)).enumerate() {
            let is_rounded = quantity_named(formula.names()[at]).is_some();
            if input.why_infinite.is_some() || !is_rounded {
                continue;
            }
            // A root at 0 has no slope, and a chord over the input's rounding stands in.
            let slope = Some(slope)
                .filter(|slope| slope.is_finite())
                .unwrap_or_else(|| {
                    let step = (ROUNDING * input.estimate.magnitude).max(f64::MIN_POSITIVE);
                    let mut moved = values.clone();
                    moved[at] += step;
                    (formula.value(&moved) - value) / step
                });
            if !slope.is_finite() {
                return Err(format!(
                    "{:.60} is at the edge of its domain",
                    formula.text()
                ));
            }
            result.estimate = result.estimate + input.estimate.clone() * slope;
            if let Some(quantile) = &input.unpaired {
                let earlier = result.unpaired.take();
                result.unpaired = Some(Simulated {
                    se: slope.abs() * quantile.se + earlier.as_ref().map_or(0.0, |own| own.se),
                    caveat: quantile.caveat.or(earlier.and_then(|own| own.caveat)),
                    ..quantile.clone()
                });
            }
        }
        result.estimate.value = value;
        result.estimate.magnitude = result.estimate.magnitude.max(value.abs());
        Ok(result)
    }

    /// With its standard error, if anything in it is simulated.
    pub(super) fn summarise(&self, evaluated: &Evaluated) -> Option<Simulated> {
        let paired = evaluated
            .is_simulated()
            .then(|| self.sample.summarise(&evaluated.estimate))?;
        let Some(unpaired) = &evaluated.unpaired else {
            return Some(paired);
        };
        let own_caveat = paired.caveat.filter(|_| evaluated.estimate.is_simulated());
        Some(Simulated {
            se: paired.se + unpaired.se,
            caveat: unpaired.caveat.or(own_caveat),
            ..paired
        })
    }

    fn input(&self, name: &str, by: Inputs) -> Result<Evaluated, String> {
        let (setup, facts) = (&self.premises.setup, &self.premises.facts);
        let number = match (name, quantity_named(name)) {
            (_, Some(quantity)) => return self.quantity_input(quantity, by),
            ("n", _) => self.n() as f64,
            ("d", _) if self.premises.has_likelihood() => facts.dimension as f64,
            ("d", _) => return Err("a finite set of predictors has no d".into()),
            _ => {
                let parameter = setup
                    .exact_parameter(name)
                    .ok_or_else(|| format!("the model has no parameter {name}"))?;
                setup
                    .value(parameter, &facts.resolved)
                    .ok_or_else(|| format!("{name} is not set"))?
            }
        };
        Ok(Evaluated::finite(Estimate::constant(number)))
    }

    pub(super) fn quantity_input(
        &self,
        quantity: Quantity,
        by: Inputs,
    ) -> Result<Evaluated, String> {
        let terms = match by {
            Inputs::Exact => &self.exact,
            Inputs::Simulated => &self.mixed,
        };
        let quantile = quantity
            .quantile_level()
            .filter(|_| by == Inputs::Simulated)
            .and_then(|level| self.sample.quantile(level));
        match (terms.get(&quantity), quantile) {
            (Some(Term::Finite(estimate)), _) => Ok(Evaluated::finite(estimate.clone())),
            (Some(Term::Infinite(why)), _) => Ok(Evaluated::infinite(f64::INFINITY, why)),
            (Some(Term::NegativeInfinite(why)), _) => {
                Ok(Evaluated::infinite(f64::NEG_INFINITY, why))
            }
            (_, Some(quantile)) => Ok(Evaluated {
                unpaired: Some(quantile.clone()),
                ..Evaluated::finite(Estimate::constant(quantile.value))
            }),
            _ => Err(self.why_absent(quantity)),
        }
    }

    fn why_absent(&self, quantity: Quantity) -> String {
        let name = quantity.name();
        match self.absence(quantity) {
            _ if quantity == Quantity::Mi && self.information() == Quantity::MiUpper => {
                "mi is only bracketed here: use mi_upper or mi_lower".into()
            }
            Some(absence) => absence.of(name),
            None if self.replicates() == 0 => {
                format!("{name} has no exact value here, and no simulated one")
            }
            None => format!("{name} has no value for this model and estimator"),
        }
    }
}
