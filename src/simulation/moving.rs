//! Settings that move with n, such as d = sqrt(n).
//!
//! A model only ever sees numbers. At each n the formulas are worked out, and what is left is the
//! scenario that has those numbers typed.

use super::Scenario;
use crate::contract::{InputError, Parameter, Role, printable};
use crate::language::UserFormula;
use crate::numerics::text::shortest;
use crate::theory::{Analysis, parameter_names};
use rayon::prelude::*;
use std::sync::Arc;

impl Scenario {
    /// Sets a parameter to a number, to `auto`, or to a formula in n and the other parameters.
    pub(super) fn set_number_or_formula(
        &mut self,
        name: &str,
        text: &str,
    ) -> Result<(), InputError> {
        let parameter = self.setup.parameter(name)?;
        let line = printable(text.trim());
        let formula = match parameter.parse(text) {
            Ok(_) => None,
            Err(error) if line.replace('−', "-").parse::<f64>().is_ok() => return Err(error),
            Err(error) => match UserFormula::parse(&line, 0..line.len(), &self.names_in_settings())
            {
                Ok(formula) => Some(formula),
                Err(_) if !line.contains(['(', ')', '+', '*', '/', '^']) => return Err(error),
                Err(mistake) => return Err(mistake.at(parameter.name)),
            },
        };
        match &formula {
            None => self.setup.set(name, text)?,
            Some(formula) if formula.names().is_empty() => {
                self.put(parameter, formula.value(&[]))?
            }
            // It counts as set. The number is never used.
            Some(_) => self.setup.set(name, &shortest(parameter.default))?,
        }
        self.moving.remove(parameter.name);
        let moving = formula.filter(|formula| !formula.names().is_empty());
        self.moving
            .extend(moving.map(|formula| (parameter.name, formula)));
        Ok(())
    }

    /// Sets what a formula gave, rounded if it must be whole.
    fn put(&mut self, parameter: &Parameter, value: f64) -> Result<(), InputError> {
        let value = if parameter.is_whole() {
            value.round()
        } else {
            value
        };
        self.setup.set(parameter.name, &shortest(value))
    }

    /// The number of coordinates is known only once a model is built, so `d` is a built-in model's
    /// parameter, and a file's constant is `model.d` as in any formula.
    fn names_in_settings(&self) -> Vec<&'static str> {
        let mut names = parameter_names(&*self.model);
        names.retain(|&name| name != "d" || self.model.file().is_none());
        names.push("n");
        names
    }

    pub(crate) fn is_moving(&self) -> bool {
        !self.moving.is_empty()
    }

    /// The formula that a parameter follows, if it moves.
    pub(crate) fn formula_of(&self, parameter: &Parameter) -> Option<&str> {
        let formula = self.moving.get(self.leader_of(parameter).name);
        formula.map(UserFormula::text)
    }

    /// The parameter itself, or α for an order that follows it.
    fn leader_of<'a>(&self, parameter: &'a Parameter) -> &'a Parameter {
        let follows =
            parameter.role == Some(Role::Order) && self.setup.explicit(parameter.name).is_none();
        let alpha = self.setup.parameter_with(Role::Alpha);
        alpha.filter(|_| follows).unwrap_or(parameter)
    }

    /// The scenario with the number that each formula gives at `n`.
    pub(crate) fn at(&self, n: u64) -> Result<Self, InputError> {
        let mut fixed = self.clone();
        while let Some((&first, _)) = fixed.moving.first_key_value() {
            let is_known = |name: &&str| {
                let parameter = fixed.setup.exact_parameter(name);
                parameter.is_none_or(|parameter| fixed.formula_of(parameter).is_none())
            };
            let mut formulas = fixed.moving.iter();
            let (&name, formula) = formulas
                .find(|(_, formula)| formula.names().iter().all(is_known))
                .ok_or_else(|| {
                    InputError::new(format!(
                        "the formula for {first} leads back to a setting that it needs"
                    ))
                })?;
            let place = format!(
                "at n = {}, {name} = {:.60}",
                shortest(n as f64),
                formula.text()
            );
            let value = fixed
                .value_of_formula(formula, n)
                .map_err(|error| error.at(&place))?;
            fixed
                .put(fixed.setup.parameter(name)?, value)
                .map_err(|error| error.at(&place))?;
            fixed.moving.remove(name);
        }
        Ok(fixed)
    }

    /// The same for a table, whose n is its number of rows.
    pub(crate) fn for_own_rows(&self) -> Result<Self, InputError> {
        let rows = self
            .setup
            .data
            .as_ref()
            .map_or(1, |data| data.response.len());
        self.at(rows as u64)
    }

    fn value_of_formula(&self, formula: &UserFormula, n: u64) -> Result<f64, InputError> {
        let input = |&name: &&str| match self.setup.exact_parameter(name) {
            None => Ok(n as f64),
            Some(parameter) => self
                .value(parameter, &[])
                .ok_or_else(|| InputError::new(format!("{name} is not set"))),
        };
        let inputs = formula
            .names()
            .iter()
            .map(input)
            .collect::<Result<Vec<_>, _>>()?;
        Ok(formula.value(&inputs))
    }

    /// Checks the parameters together at each size, and names the first at which they do not fit.
    pub(super) fn validate_moving(&self) -> Result<(), InputError> {
        self.sizes.values().into_iter().try_for_each(|n| {
            let fixed = self.at(n)?;
            self.model
                .validate(&fixed.setup)
                .map_err(|error| at_size(error, n))
        })
    }

    /// An analysis for each size of a curve. Neighbours with equal numbers share one.
    pub(super) fn moving_analysis(&self) -> Result<Analysis, InputError> {
        let fixed = |n| Ok((n, self.at(n)?));
        let fixed = self.sizes.fine_values().into_iter().map(fixed);
        let fixed = fixed.collect::<Result<Vec<_>, InputError>>()?;
        let runs = Vec::from_iter(fixed.chunk_by(|a, b| a.1.setup == b.1.setup));
        let build = |run: &&[(u64, Self)]| {
            run[0]
                .1
                .analysis()
                .map_err(|error| at_size(error, run[0].0))
        };
        let built: Vec<_> = runs.par_iter().map(build).collect();
        let mut built = built.into_iter().collect::<Result<Vec<_>, _>>()?;
        let last = built.pop().expect("there is a size");
        let earlier = runs.iter().zip(built).flat_map(|(run, analysis)| {
            let analysis = Arc::new(analysis);
            run.iter().map(move |(n, _)| (*n, Arc::clone(&analysis)))
        });
        Ok(last.preceded_by(earlier.collect()))
    }

    /// Whether one [`analysis`](Self::analysis) serves both.
    pub(crate) fn shares_analysis_with(&self, other: &Self) -> bool {
        (&self.model, &self.setup, &self.moving) == (&other.model, &other.setup, &other.moving)
            && (!self.is_moving() || self.sizes == other.sizes)
    }
}

fn at_size(error: InputError, n: u64) -> InputError {
    error.at(format_args!("at n = {}", shortest(n as f64)))
}
