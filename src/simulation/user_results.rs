//! The curves and claims that a user adds to a scenario.

use super::Scenario;
use crate::contract::{InputError, ModelRef, Quantity};
use crate::theory::{UserClaim, UserCurve, names_in_formulas};
use std::path::Path;

/// The keys of the curves' series, in order. Each has a colour and a dash of its own.
pub const USER_SERIES: [&str; 6] = [
    "curve_1", "curve_2", "curve_3", "curve_4", "curve_5", "curve_6",
];
const MOST_USER_CURVES: usize = USER_SERIES.len();
const MOST_USER_CLAIMS: usize = 50;

/// The columns of `run --wide` that are neither a parameter nor a quantity.
const COLUMNS: [&str; 5] = ["model", "estimator", "n", "note", "seed"];

impl Scenario {
    /// Adds a curve, in the place of one that has its name. A relative path starts from `folder`.
    /// It returns the curve's place.
    pub(crate) fn add_curve(&mut self, text: &str, folder: &Path) -> Result<usize, InputError> {
        let curve = UserCurve::parse(text, &names_in_formulas(&*self.model), folder)?;
        self.keep_curve(curve)
    }

    /// The same for one of several that are given together, of which none may replace another.
    /// `given` has the places of those before it.
    pub(crate) fn add_distinct_curve(
        &mut self,
        text: &str,
        folder: &Path,
        given: &mut Vec<usize>,
    ) -> Result<(), InputError> {
        let place = self.add_curve(text, folder)?;
        if given.contains(&place) {
            let name = &self.curves[place].name;
            return Err(InputError::new(format!("two curves are called '{name}'")));
        }
        given.push(place);
        Ok(())
    }

    fn keep_curve(&mut self, curve: UserCurve) -> Result<usize, InputError> {
        let name = &curve.name;
        let quantities = Quantity::ALL.iter().map(|quantity| quantity.name());
        let parameters = self
            .model
            .parameters()
            .iter()
            .map(|parameter| parameter.name);
        let stem = name.trim_end_matches("_se").trim_end_matches("_simulated");
        if quantities
            .chain(parameters)
            .chain(COLUMNS)
            .any(|taken| taken == stem)
        {
            return Err(InputError::new(format!(
                "'{name}' already names a row or a column: give the curve a name of its own, as in 'mine = …'"
            )));
        }
        match self.curves.iter().position(|known| known.name == *name) {
            Some(place) => {
                self.curves[place] = curve;
                Ok(place)
            }
            None if self.curves.len() == MOST_USER_CURVES => Err(InputError::new(format!(
                "the limit is {MOST_USER_CURVES} curves of your own"
            ))),
            None => {
                self.curves.push(curve);
                Ok(self.curves.len() - 1)
            }
        }
    }

    /// Adds a claim, unless it is there. It returns the claim's place.
    pub(crate) fn add_claim(&mut self, text: &str) -> Result<usize, InputError> {
        let claim = UserClaim::parse(text, &names_in_formulas(&*self.model))?;
        match self.claims.iter().position(|known| *known == claim) {
            Some(place) => Ok(place),
            None if self.claims.len() == MOST_USER_CLAIMS => Err(InputError::new(format!(
                "the limit is {MOST_USER_CLAIMS} claims"
            ))),
            None => {
                self.claims.push(claim);
                Ok(self.claims.len() - 1)
            }
        }
    }

    /// Takes the curves and claims of `other`, apart from those that name a constant of its file.
    pub(crate) fn adopt_user_results(&mut self, other: &Self) {
        let known = names_in_formulas(&*self.model);
        for curve in &other.curves {
            let mut names = curve
                .formula()
                .into_iter()
                .flat_map(|formula| formula.names());
            if names.all(|name| known.contains(name)) {
                _ = self.keep_curve(curve.clone());
            }
        }
        for claim in &other.claims {
            _ = self.add_claim(claim.text());
        }
    }

    /// Another model with every parameter that is set here, if it takes them all.
    pub(crate) fn with_parameters_in(&self, model: ModelRef) -> Option<Self> {
        let mut other = Self::of(model);
        other.seed = self.seed;
        for (name, text) in self.stated_values() {
            if self.setup.explicit(name).is_some() {
                other.set(name, &text).ok()?;
            }
        }
        other.adopt_user_results(self);
        Some(other)
    }

    /// A sentence on the curves and claims of `earlier` that this one lacks, if there are any.
    pub(crate) fn user_results_lost_from(&self, earlier: &Self) -> Option<String> {
        let curves = earlier
            .curves
            .iter()
            .filter(|curve| !self.curves.contains(curve));
        let claims = earlier
            .claims
            .iter()
            .filter(|claim| !self.claims.contains(claim));
        let lost = curves
            .map(|curve| &curve.name[..])
            .chain(claims.map(UserClaim::text));
        let lost = Vec::from_iter(lost).join("', '");
        (!lost.is_empty()).then(|| {
            format!(
                "'{lost}' does not fit {}, and is left out",
                self.model.name()
            )
        })
    }

    /// The quantities in its curves.
    pub(crate) fn curve_quantities(&self) -> impl Iterator<Item = Quantity> {
        let formulas = self.curves.iter().filter_map(UserCurve::formula);
        formulas.flat_map(|formula| formula.quantities())
    }

    /// Those, and the quantities in its claims.
    pub(crate) fn user_quantities(&self) -> impl Iterator<Item = Quantity> {
        let claimed = self.claims.iter().flat_map(UserClaim::quantities);
        self.curve_quantities().chain(claimed)
    }
}
