//! An estimator's law for one dataset, whichever method gave it.

use super::lattice::average;
use super::problem::Problem;
use super::quadrature::Integrated;
use crate::inference::{Cubature, Gaussian, Optimum, PosteriorSample, resample};
use crate::language::{Columns, columns_of, matrix_of};
use crate::numerics::random::Generator;
use crate::numerics::special::{normal_cdf, normal_density};
use faer::Mat;
use std::borrow::Cow;

/// Draws that stand for a Gaussian law of more than two coordinates.
const GAUSSIAN_DRAWS: usize = 128;

pub struct Estimate<'a> {
    pub law: Law<'a>,
    /// ρ̂(h), where h is minus the tempered log-likelihood.
    pub loss: f64,
    /// KL(ρ̂‖π); None for a point.
    pub kl_prior: Option<f64>,
    pub converged: bool,
    /// The Laplace approximation at the highest mode, if a sampler began there.
    pub mode: Option<Gaussian>,
}

pub enum Law<'a> {
    Integrated(Integrated<'a>),
    Sampled(PosteriorSample),
    /// With the points that stand for it.
    Gaussian(Gaussian, Cubature),
    Point(Vec<f64>),
}

/// A law as weighted points on the natural scale.
pub struct Points<'a> {
    pub naturals: Cow<'a, Columns>,
    pub weights: Cow<'a, [f64]>,
}

impl Points<'_> {
    pub fn mean(&self) -> Vec<f64> {
        self.naturals
            .iter()
            .map(|column| average(&self.weights, column))
            .collect()
    }
}

impl<'a> Estimate<'a> {
    pub fn integrated(posterior: Integrated<'a>) -> Self {
        let (loss, log_evidence) = (posterior.masses.loss, posterior.masses.log_evidence);
        Self {
            loss,
            kl_prior: Some(-loss - log_evidence),
            converged: posterior.has_converged(),
            law: Law::Integrated(posterior),
            mode: None,
        }
    }

    pub fn sampled(posterior: PosteriorSample, mode: Option<Gaussian>) -> Self {
        let loss = posterior.loss();
        Self {
            loss,
            kl_prior: Some(-loss - posterior.log_evidence),
            converged: posterior.converged,
            law: Law::Sampled(posterior),
            mode,
        }
    }

    /// A variational fit. The search's own points flatter it slightly, so where they are no exact
    /// rule, fresh ones measure its loss: `loss_at` gives h at each row.
    pub fn variational(
        fit: Optimum,
        loss_at: impl Fn(&Mat<f64>) -> Vec<f64>,
        random: &mut Generator,
    ) -> Self {
        let size = fit.law.mean.nrows();
        let rule = if size <= 2 {
            Cubature::new(size)
        } else {
            Cubature::drawn(GAUSSIAN_DRAWS + 2 * size, size, random)
        };
        let points = fit.law.transform(rule.points.as_ref());
        let loss = if size <= 2 {
            fit.loss
        } else {
            average(&rule.weights, &loss_at(&points))
        };
        let points = Cubature { points, ..rule };
        Self {
            loss,
            kl_prior: Some(fit.objective - fit.loss),
            converged: fit.converged,
            law: Law::Gaussian(fit.law, points),
            mode: None,
        }
    }

    /// log π(exp(−h)), if this is the tempered posterior.
    pub fn log_evidence(&self) -> f64 {
        -self.loss - self.kl_prior.unwrap_or(f64::NAN)
    }
}

impl Law<'_> {
    /// The law as weighted points, with a column for each coordinate.
    pub fn weighted(&self) -> (Cow<'_, Columns>, Cow<'_, [f64]>) {
        match self {
            Self::Integrated(posterior) => (
                Cow::Borrowed(&posterior.rung.lattice.thetas),
                Cow::Borrowed(&posterior.masses.weights),
            ),
            Self::Sampled(posterior) => (
                Cow::Owned(posterior.columns()),
                Cow::Owned(posterior.weights()),
            ),
            Self::Gaussian(_, rule) => (
                Cow::Owned(columns_of(rule.points.as_ref())),
                Cow::Borrowed(&rule.weights),
            ),
            Self::Point(theta) => (
                Cow::Owned(theta.iter().map(|&x| vec![x]).collect()),
                Cow::Borrowed(&[1.0]),
            ),
        }
    }

    pub fn points(&self, problem: &Problem) -> Points<'_> {
        let (thetas, weights) = self.weighted();
        let naturals = match self {
            Self::Integrated(posterior) => Cow::Borrowed(&posterior.rung.lattice.naturals),
            _ => Cow::Owned(problem.instance().prior.naturals(&thetas)),
        };
        Points { naturals, weights }
    }

    pub fn squared_error(&self, problem: &Problem) -> f64 {
        if let Self::Integrated(posterior) = self {
            return average(
                &posterior.masses.weights,
                &posterior.rung.lattice.squared_errors,
            );
        }
        let points = self.points(problem);
        average(&points.weights, &problem.squared_errors(&points.naturals))
    }

    /// `count` equally weighted draws, one in each row; or the point itself.
    pub fn draws(&self, count: usize, random: &mut Generator) -> Mat<f64> {
        match self {
            Self::Gaussian(law, _) => law.draws(count, random),
            _ => {
                let (thetas, weights) = self.weighted();
                resample(
                    matrix_of(&thetas).as_ref(),
                    &weights,
                    count.min(weights.len()),
                    random,
                )
            }
        }
    }

    /// The density of the first unconstrained coordinate. A point has none.
    pub fn first_density(&self, first: f64) -> f64 {
        match self {
            Self::Integrated(posterior) => posterior.first_density(first),
            Self::Sampled(posterior) => posterior
                .parts
                .iter()
                .map(|part| part.share * part.draws.first_density(first))
                .sum(),
            Self::Gaussian(law, _) => normal_density(first, law.mean[0], law.sd(0).powi(2)),
            Self::Point(_) => f64::NAN,
        }
    }

    /// The mass whose first coordinate is below the reference's.
    pub fn mass_below(&self, problem: &Problem) -> f64 {
        let first = problem.reference.theta[0];
        match self {
            Self::Integrated(posterior) => posterior.mass_below(),
            Self::Sampled(posterior) => posterior
                .parts
                .iter()
                .map(|part| part.share * part.draws.first_below(first, part.guide.as_ref()))
                .sum(),
            Self::Gaussian(law, _) => normal_cdf((first - law.mean[0]) / law.sd(0)),
            Self::Point(theta) => f64::from(theta[0] < first),
        }
    }
}
