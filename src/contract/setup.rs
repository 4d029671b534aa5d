//! The choices from which a model builds an experiment.

use super::{Estimator, InputError, Parameter, Role, error::choose};
use std::sync::Arc;

/// An estimator, and a value for each of a model's parameters.
#[derive(Clone, Debug)]
pub struct Setup {
    pub(crate) estimator: Estimator,
    pub(crate) parameters: &'static [Parameter],
    /// None where the user has not set one.
    values: Vec<Option<f64>>,
    pub(crate) data: Option<Arc<Dataset>>,
    /// Whether observations are drawn from the table's own rows, response included.
    pub(crate) resamples_rows: bool,
}

/// A user's table, ready for regression.
#[derive(Debug, PartialEq)]
pub struct Dataset {
    /// The name of each column of `design`. The last is the intercept.
    pub terms: Vec<String>,
    pub design: faer::Mat<f64>,
    pub response: Vec<f64>,
    pub response_name: String,
    /// The line of the file on which each row starts.
    pub lines: Vec<usize>,
}

impl PartialEq for Setup {
    /// Tables are compared by identity, so that this is instant.
    fn eq(&self, other: &Self) -> bool {
        let table = |setup: &Self| setup.data.as_ref().map(Arc::as_ptr);
        (
            self.estimator,
            &self.values,
            table(self),
            self.resamples_rows,
        ) == (
            other.estimator,
            &other.values,
            table(other),
            other.resamples_rows,
        )
    }
}

impl Setup {
    pub(crate) fn new(parameters: &'static [Parameter], estimator: Estimator) -> Self {
        let values = vec![None; parameters.len()];
        Self {
            estimator,
            parameters,
            values,
            data: None,
            resamples_rows: false,
        }
    }

    /// The chosen estimator.
    pub fn estimator(&self) -> Estimator {
        self.estimator
    }

    /// The value of a parameter, or its default.
    ///
    /// # Panics
    /// If the model does not list a parameter of this name.
    pub fn get(&self, name: &str) -> f64 {
        let at = self
            .position(name)
            .unwrap_or_else(|| panic!("no parameter is called {name}"));
        self.values[at].unwrap_or(self.parameters[at].default)
    }

    /// α, the power of the likelihood.
    pub fn alpha(&self) -> f64 {
        self.get("alpha")
    }

    /// The Rényi order a: α unless it was set, and ½ when α = 1.
    pub fn order(&self) -> f64 {
        let following = if self.alpha() < 1.0 {
            self.alpha()
        } else {
            0.5
        };
        self.explicit("order").unwrap_or(following)
    }

    /// φ, which is 1 in a right model.
    pub(crate) fn dispersion(&self) -> f64 {
        self.value_of(Role::Dispersion).unwrap_or(1.0)
    }

    pub(crate) fn count(&self, name: &str) -> usize {
        self.get(name) as usize
    }

    /// The value that the user gave a parameter, if any.
    pub fn explicit(&self, name: &str) -> Option<f64> {
        self.values[self.position(name)?]
    }

    /// The model's parameter that has this role, if it has one.
    pub(crate) fn parameter_with(&self, role: Role) -> Option<&'static Parameter> {
        self.parameters
            .iter()
            .find(|parameter| parameter.role == Some(role))
    }

    /// That parameter's value, or its default.
    pub(crate) fn value_of(&self, role: Role) -> Option<f64> {
        self.parameter_with(role)
            .map(|parameter| self.get(parameter.name))
    }

    pub(crate) fn parameter(&self, name: &str) -> Result<&'static Parameter, InputError> {
        let all: Vec<_> = self.parameters.iter().collect();
        self.exact_parameter(name)
            .map_or_else(|| choose("parameter", name, &all, Parameter::name), Ok)
    }

    /// The parameter of this very name. `model.NAME` is the model's own NAME, and so is the bare
    /// name unless it belongs to the run.
    pub(crate) fn exact_parameter(&self, name: &str) -> Option<&'static Parameter> {
        let named = |name: &str| {
            self.parameters
                .iter()
                .find(|parameter| parameter.name == name)
        };
        let name = name.trim();
        named(name).or_else(|| match name.strip_prefix("model.") {
            Some(bare) => named(bare).filter(|parameter| parameter.role.is_none()),
            None if matches!(name, "n" | "seed" | "estimator") => None,
            None => named(&format!("model.{name}")),
        })
    }

    /// Sets a parameter from text, checking its own range. The model checks them together.
    pub(crate) fn set(&mut self, name: &str, text: &str) -> Result<(), InputError> {
        let parameter = self.parameter(name)?;
        if let Some(at) = self.position(parameter.name) {
            self.values[at] = parameter.parse(text)?;
        }
        Ok(())
    }

    /// The value that a parameter takes; None if it is unset and has none. `resolved` holds those
    /// that the experiment worked out.
    pub(crate) fn value(&self, parameter: &Parameter, resolved: &[(&str, f64)]) -> Option<f64> {
        let is_replaced = parameter.synthetic_only && self.data.is_some();
        let worked_out = resolved
            .iter()
            .find(|(name, _)| *name == parameter.name)
            .map(|pair| pair.1);
        match parameter.role {
            Some(Role::Order) => Some(self.order()),
            _ => worked_out
                .or(self.explicit(parameter.name).filter(|_| !is_replaced))
                .or_else(|| {
                    (parameter.automatic.is_none() && !is_replaced).then_some(parameter.default)
                }),
        }
    }

    /// Whether reports and saved scenarios state a parameter.
    pub(crate) fn lists(&self, parameter: &Parameter) -> bool {
        !parameter.is_unlisted || self.explicit(parameter.name).is_some()
    }

    /// Whether a parameter has any effect with this estimator and data.
    pub(crate) fn uses(&self, parameter: &Parameter) -> bool {
        parameter.affects(self.estimator) && !(parameter.synthetic_only && self.data.is_some())
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.parameters
            .iter()
            .position(|parameter| parameter.name == name)
    }
}
