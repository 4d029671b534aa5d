//! A table and a model, from which α is chosen.

use super::bootstrap::{Bootstrap, sandwich_alone};
use super::choice::{Choice, Method};
use super::prediction::{leave_one_out, safe_bayes};
use super::search::Work;
use crate::contract::InputError;
use crate::contract::fitting::RowModel;
use crate::fit::sandwich::Sandwich;
use crate::inference::Gaussian;
use crate::numerics::cancel::Cancel;

const LEAST_ROWS: usize = 10;
const LEAST_ROWS_PER_TERM: usize = 3;
/// Each resample keeps a matrix of terms².
const MOST_TERMS: usize = 100;

pub struct Tempering<'a> {
    model: &'a dyn RowModel,
    mle: Gaussian,
    /// The one choice that needs no more work.
    pub sandwich_alpha: f64,
}

impl<'a> Tempering<'a> {
    /// It costs one fit. A table that is too small, or has no MLE, is refused.
    pub fn new(model: &'a dyn RowModel) -> Result<Self, InputError> {
        let (rows, terms) = (model.rows(), model.terms().len());
        let least = LEAST_ROWS.max(LEAST_ROWS_PER_TERM * terms);
        if terms > MOST_TERMS {
            return Err(InputError::new(format!(
                "alpha can be chosen for up to {MOST_TERMS} terms, not {terms}: choose some with --predictors"
            )));
        }
        if rows < least {
            return Err(InputError::new(format!(
                "the table is too small to choose alpha: it has {rows} rows, and {terms} terms need at least {least}"
            )));
        }
        let mle = model
            .mle()
            .map_err(|cause| cause.at("choosing alpha needs the table's MLE"))?;
        let sandwich_alpha = Sandwich::new(model, &Vec::from_iter(0..rows), &mle).alpha();
        Ok(Self {
            model,
            mle,
            sandwich_alpha,
        })
    }

    /// The choice of each of `methods`, or if `cancel` is raised, those that had finished. `progress` takes
    /// the share of the work that is done.
    pub fn choices(
        &self,
        methods: &[Method],
        seed: u64,
        cancel: &Cancel,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Vec<Choice> {
        let is_wanted = |method| methods.contains(&method);
        let resamples = is_wanted(Method::Sandwich) || is_wanted(Method::Coverage);
        let lengths = [
            3.0 * f64::from(resamples),
            f64::from(is_wanted(Method::SafeBayes)),
            f64::from(is_wanted(Method::LeaveOneOut)),
        ];
        let whole: f64 = lengths.iter().sum();
        let parts = [0, 1, 2].map(|at| {
            let first: f64 = lengths[..at].iter().sum();
            move |share: f64| progress((first + lengths[at] * share) / whole)
        });
        let [resampling, ordering, leaving_out] = parts.each_ref().map(|progress| Work {
            model: self.model,
            mle: &self.mle,
            seed,
            cancel,
            progress,
        });
        let bootstrap = resamples.then(|| Bootstrap::new(&resampling));
        let bootstrap = bootstrap.filter(|_| !cancel.is_raised());
        let choice = |&method: &Method| {
            let answer = match (method, &bootstrap) {
                (Method::Sandwich, Some(bootstrap)) => Ok(bootstrap.sandwich(self.sandwich_alpha)),
                (Method::Sandwich, None) => Ok(sandwich_alone(self.sandwich_alpha)),
                (Method::Coverage, _) => bootstrap.as_ref()?.coverage(),
                (Method::SafeBayes, _) => {
                    Some(safe_bayes(&ordering)).filter(|_| !cancel.is_raised())?
                }
                (Method::LeaveOneOut, _) => {
                    Some(leave_one_out(&leaving_out)).filter(|_| !cancel.is_raised())?
                }
            };
            Some(Choice { method, answer })
        };
        methods.iter().filter_map(choice).collect()
    }
}
