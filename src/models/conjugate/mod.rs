//! Models with d independent coordinates, each with one parameter and a conjugate prior.
//!
//! A [`Family`] says what is particular to a model. Everything else is written once, in terms of
//! the offset x of a parameter from θ₀ on a log or logit [`scale`], where posteriors are log-concave.
//!
//! Every quantity is exact, `mi` included. Each coordinate has a scalar sufficient statistic, so ρ̄
//! is a one-dimensional mixture. The method of each step:
//!
//! - Over θ: Gauss–Legendre panels on a log or logit scale, halved until they follow the prior,
//!   every posterior and 1 − H², each down to 1e-20 of its peak.
//! - Over a count: A sum of at most about 200 terms, or else an integral. Where Θ or a cell cuts
//!   the sum, the integral has the Euler–Maclaurin correction, and a sum with a variance under 1e4
//!   stays a sum.
//! - `mi_one`: The mean over X₁ of the divergence from θ̂'s law given X₁ to its law in all. Given
//!   X₁ the statistic is X₁ plus that of the others; where the estimate is fixed, as at an end of
//!   Θ, it has an atom.
//! - `coverage`: The posterior moves one way with the statistic, so bisection finds the statistics
//!   whose interval holds θ₀.
//! - Drawing a count: Inversion in a table of up to 4096 counts, which leaves out a probability
//!   below 2⁻⁶⁴. Wider laws use `rand_distr`.
//! - Averaging over a posterior: Closed forms in Stirling remainders, or a quadrature where Θ cuts
//!   it. `renyi` and `hellinger2` are taken at one draw.
//! - Drawing from a cut posterior: Rejection under an envelope for log-concave laws, whose cost is
//!   the same however far out Θ lies.

mod bernoulli;
mod coordinate;
mod coverage;
mod dispersed;
mod exponential;
mod family;
mod growth;
mod law;
mod mixture;
mod net;
mod one_observation;
mod pictures;
mod point;
mod poisson;
mod prior_mass;
mod sampler;
mod scale;
mod statistic;
mod tempered;
#[cfg(test)]
mod tests;

pub(super) use bernoulli::{BERNOULLI, one_class};
pub(super) use exponential::EXPONENTIAL;
pub(super) use poisson::POISSON;
pub(super) use sampler::rarely_varies;

use crate::contract::{Estimator, Experiment, InputError, Model, Parameter, Role, Setup};
use crate::numerics::text::shortest;
use coordinate::Coordinate;
use family::Family;
use point::PointEstimator;
use tempered::Tempered;

const COORDINATES: Parameter = Parameter::count("d", 1, 1, 1000)
    .described(
        "d",
        "The number of independent coordinates, each equal to θ₀.",
    )
    .scaling(1.0, 100.0);

const CELLS: Parameter = Parameter::count("cells", 16, 1, 10_000)
    .described(
        "cells",
        "The number of equal cells that tile each coordinate's range.",
    )
    .scaling(1.0, 1000.0)
    .with_role(Role::Cells)
    .only_for(&[Estimator::Mle, Estimator::NetMle]);

/// The least `lower` other than 0.
const LEAST_LOWER: f64 = 1e-12;

/// The least (`upper` − `lower`)/`upper`.
const LEAST_WIDTH: f64 = 1e-6;

/// A shape of a Beta, Gamma, Dirichlet or Pareto prior.
pub(super) const fn prior_shape(name: &'static str, default: f64) -> Parameter {
    Parameter::real(name, default, 1e-4, 1e4)
        .scaling(0.01, 100.0)
        .only_for(Estimator::WITH_PRIOR)
}

/// A true value that may be any positive number.
pub(super) const fn positive_truth(default: f64, about: &'static str) -> Parameter {
    Parameter::real("theta0", default, 1e-6, 1e6)
        .described("θ₀", about)
        .scaling(0.01, 100.0)
}

const fn lower(start: f64, max: f64) -> Parameter {
    Parameter::real("lower", start, 0.0, max)
        .described(
            "lower",
            "The least parameter in Θ. The prior and the MLE are restricted to Θ.",
        )
        .optional("no limit; net-mle takes θ₀/4")
}

const fn upper(start: f64, max: f64, unset: &'static str) -> Parameter {
    Parameter::real("upper", start, 0.0, max)
        .described(
            "upper",
            "The greatest parameter in Θ. The prior and the MLE are restricted to Θ.",
        )
        .optional(unset)
}

/// The parameters of a model on θ > 0 with a Gamma prior.
const fn gamma_parameters(
    truth: Parameter,
    shape: Parameter,
    dispersion: Parameter,
) -> [Parameter; 11] {
    [
        Parameter::ALPHA,
        Parameter::ORDER,
        COORDINATES,
        truth,
        shape.described("shape", "The shape of the Gamma prior."),
        Parameter::real("prior_b", 1.0, 1e-6, 1e4)
            .described(
                "rate",
                "The rate of the Gamma prior, whose mean is shape ÷ rate.",
            )
            .scaling(0.01, 100.0)
            .only_for(Estimator::WITH_PRIOR),
        lower(0.5, 1e6).scaling(0.01, 100.0),
        upper(5.0, 1e9, "no limit; net-mle takes 3·θ₀").scaling(0.01, 1000.0),
        CELLS,
        dispersion,
        Parameter::DELTA,
    ]
}

/// A model built on a [`Family`].
pub(super) struct Conjugate {
    name: &'static str,
    title: &'static str,
    about: &'static str,
    statement: [&'static str; 2],
    parameters: &'static [Parameter],
    /// The family with a given θ₀.
    family: fn(f64) -> Box<dyn Family>,
}

impl Conjugate {
    fn coordinate(&self, setup: &Setup) -> Result<Coordinate, InputError> {
        let truth = setup.get("theta0");
        let family = (self.family)(truth);
        let unset = match setup.estimator() {
            Estimator::NetMle => family.scale().neighbourhood(),
            _ => family.scale().full_range(),
        };
        let lower = setup.explicit("lower").unwrap_or(unset.0);
        let upper = setup.explicit("upper").unwrap_or(unset.1);
        let [low, high, theta0] = [lower, upper, truth].map(shortest);
        let is_given = |name| setup.explicit(name).is_some();
        let fault = if lower >= upper && is_given("lower") && is_given("upper") {
            format!("lower ({low}) must be less than upper ({high})")
        } else if !(lower..=upper).contains(&truth) {
            format!("theta0 ({theta0}) must lie between lower ({low}) and upper ({high})")
        } else if lower > upper * (1.0 - LEAST_WIDTH) {
            format!(
                "lower ({low}) and upper ({high}) must differ by at least one part in a million"
            )
        } else if lower > 0.0 && lower < LEAST_LOWER {
            format!(
                "lower must be 0 or at least {}, not {low}",
                shortest(LEAST_LOWER)
            )
        } else {
            return Ok(Coordinate::new(
                family,
                (lower, upper),
                setup.count("d"),
                setup,
            ));
        };
        Err(InputError::new(fault))
    }
}

impl Model for Conjugate {
    fn name(&self) -> &'static str {
        self.name
    }

    fn title(&self) -> &'static str {
        self.title
    }

    fn about(&self) -> &'static str {
        self.about
    }

    fn statement(&self) -> [Vec<String>; 2] {
        self.statement.map(|line| vec![line.into()])
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[
            Estimator::Tempered,
            Estimator::Mle,
            Estimator::NetMle,
            Estimator::PosteriorMean,
        ]
    }

    fn parameters(&self) -> &'static [Parameter] {
        self.parameters
    }

    fn validate(&self, setup: &Setup) -> Result<(), InputError> {
        self.coordinate(setup).map(drop)
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let coordinate = self.coordinate(setup)?;
        let prior = (setup.get("prior_a"), setup.get("prior_b"));
        Ok(match setup.estimator() {
            Estimator::Mle => Box::new(PointEstimator::mle(coordinate)),
            Estimator::NetMle => {
                let ends = [("lower", coordinate.range.0), ("upper", coordinate.range.1)];
                let chosen = ends
                    .into_iter()
                    .filter(|(name, _)| setup.explicit(name).is_none());
                Box::new(PointEstimator::on_net(
                    coordinate,
                    setup.get("cells"),
                    chosen.collect(),
                ))
            }
            Estimator::PosteriorMean => Box::new(PointEstimator::posterior_mean(
                coordinate,
                setup.alpha(),
                prior,
            )),
            _ => Box::new(Tempered::new(coordinate, setup.alpha(), prior)),
        })
    }
}
