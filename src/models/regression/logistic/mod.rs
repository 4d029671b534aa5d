//! Logistic regression on a finite design, whose posterior has no closed form.
//!
//! The method of each estimator:
//!
//! - `full-rank`, `mean-field`: Minimise nα·ρ(LRₙ) + KL(ρ‖π) by natural-gradient steps from the
//!   Laplace approximation. Each row's expectation is a quadrature good to 1e-9, so the fit draws
//!   nothing.
//! - `tempered`: Importance sampling from a Student law around a rough `full-rank` fit, whose known
//!   integrals serve as control variates. A replicate takes 256 draws (128 past d = 40), or as few
//!   as 32 from a lighter-tailed law where a bound shows the posterior to be nearly Gaussian. If
//!   under 70% of them are effective, sequential Monte Carlo with Hamiltonian moves takes over.
//!   Both give the normalising constant.
//! - `posterior-mean`: The mean of those weighted draws.
//! - `mle`: An exact test for separation, then Newton's method.
//!
//! The work is bounded: an optimiser takes at most 2,000 steps, and sequential Monte Carlo at most
//! 300 stages of about 60 moves.

mod growth;
mod mle;
mod pictures;
mod population;
mod posterior;
mod sample;
mod separation;
mod smoothing;
mod table;
#[cfg(test)]
mod tests;

pub use sample::{Counts, Sample};
pub use table::classes;

use super::resampled::{Regression, Resampled};
use super::{CORR, PRIOR_VAR, correlation_root, what_if_prior_var};
use crate::contract::fitting::Fitting;
use crate::contract::pictures::Pictures;
use crate::contract::{
    Estimator, Experiment, Facts, InputError, Model, Parameter, Quantity, Sampler, Sampling, Setup,
    Value, Values,
};
use crate::inference::{Gaussian, normals};
use crate::models::family::posterior_mi_limit;
use crate::numerics::random::Streams;
use crate::numerics::triangular::TriangularFactor;
use faer::{Mat, Side};
use population::Population;

/// The most coefficients that are simulated. `fit` takes more.
const MOST_TERMS: u32 = 100;
const ROWS_PER_TERM: usize = 20;

const PARAMETERS: &[Parameter] = &[
    Parameter::ALPHA,
    Parameter::ORDER,
    super::predictors(MOST_TERMS).scaling(1.0, 30.0),
    CORR,
    super::THETA0,
    PRIOR_VAR,
    Parameter::count("rows", 100, 1, 10_000)
        .described(
            "rows",
            "The rows of the design, from which each observation draws one.",
        )
        .scaling(30.0, 1000.0)
        .optional("20 for each predictor")
        .synthetic_only(),
    Parameter::DELTA,
];

pub struct LogisticModel;

struct Logistic {
    population: Population,
    fisher: Mat<f64>,
    /// The name of each coefficient.
    axes: Vec<String>,
    estimator: Estimator,
    alpha: f64,
    order: f64,
    prior_precisions: Vec<f64>,
    resolved: Vec<(&'static str, f64)>,
}

impl Model for LogisticModel {
    fn name(&self) -> &'static str {
        "logistic"
    }

    fn title(&self) -> &'static str {
        "Logistic"
    }

    fn about(&self) -> &'static str {
        "Logistic regression: an observation is a row of a fixed design, with a yes or no. The \
         posterior has no closed form, so every value is simulated and the information is bracketed."
    }

    fn statement(&self) -> [Vec<String>; 2] {
        ["logit P(y=1) = θ·x", "prior θ ~ N(0, σ²)"].map(|line| vec![line.into()])
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[
            Estimator::Tempered,
            Estimator::MeanField,
            Estimator::FullRank,
            Estimator::Mle,
            Estimator::PosteriorMean,
        ]
    }

    fn parameters(&self) -> &'static [Parameter] {
        PARAMETERS
    }

    fn validate(&self, setup: &Setup) -> Result<(), InputError> {
        let (rows, d) = (rows(setup), setup.count("d"));
        match &setup.data {
            Some(data) if data.terms.len() > MOST_TERMS as usize => Err(InputError::new(format!(
                "logistic simulates up to {MOST_TERMS} terms, and the table has {}: choose some \
                 with --predictors",
                data.terms.len()
            ))),
            Some(data) => classes(data).map(drop),
            None if rows < d => Err(InputError::new(format!(
                "rows ({rows}) must be at least d ({d})"
            ))),
            None => Ok(()),
        }
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let model = Logistic::new(setup)?;
        let Some(data) = setup.data.as_ref().filter(|_| setup.resamples_rows) else {
            return Ok(Box::new(model));
        };
        let (zero, _) = classes(data)?;
        let counts = move |(y, weight): (f64, f64)| sample::Counts {
            ones: f64::from(y != zero) * weight,
            zeros: f64::from(y == zero) * weight,
        };
        let regression = Regression {
            loss: Box::new(move |rows| Box::new(Vec::from_iter(rows.into_iter().map(counts)))),
            is_gaussian: false,
            mle: model.population.truth,
            prior_var: model.prior_precisions[0].recip(),
            resolved: model.resolved,
        };
        Ok(Box::new(Resampled::new(setup, data, regression)))
    }

    fn losses(&self, estimator: Estimator) -> &'static [Quantity] {
        use Quantity::*;
        match estimator {
            Estimator::Mle => &[
                RenyiUnseparated,
                KlUnseparated,
                SqErrorUnseparated,
                SeparatedShare,
            ],
            _ => &[Renyi, Kl, Hellinger2, SqError],
        }
    }

    fn batch_size(&self) -> usize {
        8
    }

    fn takes_data(&self) -> bool {
        true
    }

    fn fitting(&self) -> Option<&dyn Fitting> {
        Some(self)
    }
}

fn rows(setup: &Setup) -> usize {
    setup
        .explicit("rows")
        .map_or(ROWS_PER_TERM * setup.count("d"), |rows| rows as usize)
}

/// Gaussian rows from a fixed stream, adjusted so that XᵀX/rows is exactly the correlation matrix.
fn synthetic_design(rows: usize, d: usize, corr: f64) -> Mat<f64> {
    let mut columns = normals(d, rows, &mut Streams::new(0, 0, 0).data);
    TriangularFactor::of(columns.transpose())
        .0
        .solve_lower_triangular_in_place(columns.as_mut());
    (rows as f64).sqrt() * (columns.transpose() * correlation_root(d, corr))
}

impl Logistic {
    fn new(setup: &Setup) -> Result<Self, InputError> {
        let (population, axes, usual_prior_var, mut resolved) = if let Some(data) = &setup.data {
            let sample = Sample::of_table(data, 1.0)?;
            let mle = sample.named_mle(&data.terms).map_err(super::no_truth)?;
            if !mle.converged {
                let cause = "Newton's method did not converge; try --standardize";
                return Err(super::no_truth(InputError::new(cause)));
            }
            let fit = mle.law;
            let prior_var = what_if_prior_var(&fit);
            (
                Population::new(sample.design, fit.mean),
                data.terms.clone(),
                prior_var,
                vec![],
            )
        } else {
            let (rows, d) = (rows(setup), setup.count("d"));
            let truth = super::theta0(setup);
            let population = Population::new(synthetic_design(rows, d, setup.get("corr")), truth);
            let axes = ["θ₁", "θ₂"].into_iter().take(d).map(String::from).collect();
            (
                population,
                axes,
                PRIOR_VAR.default,
                vec![("rows", rows as f64)],
            )
        };
        let prior_var = setup.explicit("prior_var").unwrap_or(usual_prior_var);
        resolved.push(("prior_var", prior_var));
        Ok(Self {
            fisher: population.fisher(),
            prior_precisions: vec![1.0 / prior_var; population.truth.nrows()],
            population,
            axes,
            estimator: setup.estimator(),
            alpha: setup.alpha(),
            order: setup.order(),
            resolved,
        })
    }

    fn prior(&self) -> Gaussian {
        Gaussian::independent(&self.prior_precisions)
    }
}

impl Experiment for Logistic {
    fn facts(&self) -> Facts {
        let mut facts = Facts::new(self.fisher.nrows());
        facts.resolved.clone_from(&self.resolved);
        let eigenvalues = self.fisher.self_adjoint_eigenvalues(Side::Lower).ok();
        facts.inverse_fisher_trace = eigenvalues.map(|all| all.iter().map(|x| x.recip()).sum());
        facts.inverse_fisher_diagonal = Some(crate::models::family::inverse_diagonal(&self.fisher));
        if self.estimator == Estimator::Tempered {
            facts = facts.with_simulated_through(crate::contract::Identity::DonskerVaradhan);
        }
        if self.estimator.is_posterior() {
            facts.mi_limit = posterior_mi_limit(self.estimator, self.alpha, &self.fisher);
            facts.c_alpha = (self.alpha < 1.0).then_some(Value::Infinite(
                "as θ grows, KL grows without limit but the Rényi divergence stays bounded",
            ));
        }
        facts
    }

    fn exact(&self, _n: u64) -> Values {
        if self.estimator == Estimator::Mle {
            mle::exact()
        } else {
            super::simulated_information(self.estimator)
        }
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        if self.estimator == Estimator::Mle {
            Box::new(mle::MleSampler {
                model: self,
                n: sampling.n,
                cancel: sampling.cancel.clone(),
            })
        } else {
            Box::new(posterior::PosteriorSampler::new(self, sampling))
        }
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}
