//! A user's table as a logistic sample.

use super::mle::NO_MLE;
use super::sample::{Counts, Sample};
use crate::contract::{Dataset, InputError};
use crate::inference::{Family, Optimum, optimise};
use crate::numerics::cancel::Cancel;
use crate::numerics::text::shortest;
use crate::numerics::triangular::{TriangularFactor, listed};
use faer::Mat;

/// The two values of the response: those that stand for 0 and for 1.
pub fn classes(data: &Dataset) -> Result<(f64, f64), InputError> {
    let values = || data.response.iter().copied();
    let (low, high) = (
        values().fold(f64::MAX, f64::min),
        values().fold(f64::MIN, f64::max),
    );
    values().find(|&y| y != low && y != high).map_or(Ok((low, high)), |third| {
        let [low, third, high] = [low, third, high].map(shortest);
        let advice = if values().all(|y| y >= 0.0 && y.fract() == 0.0) {
            "counts of successes need a row for each trial; for an amount, try --model linear"
        } else {
            "try --model linear"
        };
        Err(InputError::new(format!(
            "logistic needs a response with two values, but '{}' has {low}, {third} and {high}: \
             {advice}",
            data.response_name
        )))
    })
}

impl Sample {
    /// The table's rows, each counted `power` times.
    pub fn of_table(data: &Dataset, power: f64) -> Result<Self, InputError> {
        let (zero, _) = classes(data)?;
        let counts = |&y: &f64| {
            let ones = if y == zero { 0.0 } else { power };
            Counts {
                ones,
                zeros: power - ones,
            }
        };
        Ok(Self {
            design: data.design.clone(),
            counts: data.response.iter().map(counts).collect(),
        })
    }

    /// The MLE, or an error that names the columns which rule it out.
    pub fn named_mle(&self, terms: &[String]) -> Result<Optimum, InputError> {
        if let Some(obstacle) = self.obstacle(terms) {
            return Err(InputError::new(obstacle));
        }
        Ok(optimise(
            &self.target(&vec![0.0; terms.len()], &Cancel::default()),
            Family::Mode,
        ))
    }

    /// Why there is no MLE, if there is none. The last term is the intercept.
    pub fn obstacle(&self, terms: &[String]) -> Option<String> {
        let never = &Cancel::default();
        let direction = self.separating_direction(never)?;
        let triangle = TriangularFactor::of(self.design.as_ref());
        if let Some(collinearity) = triangle.collinearity(terms, self.counts.len()) {
            return Some(format!("no MLE: {collinearity}"));
        }
        let predictors = || 0..terms.len() - 1;
        let separates_alone = |&j: &usize| {
            let entry = |i: usize, k: usize| if k == 0 { self.design[(i, j)] } else { 1.0 };
            let design = Mat::from_fn(self.counts.len(), 2, entry);
            Self {
                design,
                counts: self.counts.clone(),
            }
            .separating_direction(never)
            .is_some()
        };
        let alone: Vec<usize> = predictors().filter(separates_alone).collect();
        if !alone.is_empty() {
            return Some(format!("{NO_MLE} by {}", listed(terms, alone)));
        }
        let part = |j: usize| direction[j].abs() * triangle.length(j);
        let largest = predictors().map(part).fold(0.0, f64::max);
        let involved = predictors().filter(|&j| part(j) > 1e-6 * largest);
        Some(format!(
            "{NO_MLE} by a combination of {}",
            listed(terms, involved)
        ))
    }
}
