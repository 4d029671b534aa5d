//! The mutual information of a posterior or a variational fit.
//!
//! With one or two coordinates it is E KL(ρ̂‖ρ̄), with ρ̄ the average over m other datasets. That is
//! too high by about d/(4m), so m grows like the root of the replicates, which keeps the excess to a
//! fraction of the standard error. With more coordinates it is bracketed.

use super::estimate::{Estimate, Law};
use super::fitter::Fitter;
use super::lattice::average;
use super::quadrature::Integrated;
use crate::contract::{Estimator, Quantity, Sampling};
use crate::inference::{Bracket, Cubature, EstimatedLaw, Gaussian, Mixture, Optimum};
use crate::language::{Observations, columns_of};
use crate::models::family_of;
use crate::numerics::random::{Generator, Streams};
use std::sync::OnceLock;

const BRACKET_PILOTS: usize = 32;
const MIXTURE_PILOTS: usize = 128;
/// A flat law of this many datasets' weight keeps ρ̄ positive at every node.
const SAFETY: f64 = 0.1;
const DRAWS: usize = 32;

pub struct Information {
    seed: u64,
    /// The datasets behind ρ̄.
    others: usize,
    method: Method,
}

enum Method {
    /// ρ̄ is kept with each lattice.
    OnLattice,
    /// ρ̄ is the mixture of other datasets' Gaussian fits.
    OfGaussians(OnceLock<Mixture>),
    /// A mixture that is only near ρ̄, for posteriors with several modes. It gives an upper bound.
    Above(Mixture),
    Bracketed(Box<Bracket>),
}

impl Information {
    pub fn new(fitter: &Fitter, sampling: Sampling) -> Self {
        let (problem, mut streams) = (fitter.problem(), sampling.pilot());
        let size = problem.dimension();
        let pilots = |count: usize| (0..count).take_while(|_| !sampling.cancel.is_raised());
        let method = if size <= 2 && problem.estimator.is_variational() {
            Method::OfGaussians(OnceLock::new())
        } else if fitter.quadrature.is_some() {
            Method::OnLattice
        } else if let Some(draws) = fitter
            .plan
            .draws
            .as_ref()
            .filter(|_| !problem.estimator.is_variational())
        {
            Method::Above(Mixture::around_draws(draws.as_ref()))
        } else if fitter.modes.len() > 1 || !fitter.modes[0].converged {
            let fits = |_| {
                fitter
                    .laplace(&fitter.draw(&mut streams.data))
                    .into_iter()
                    .map(|mode| (mode.objective + mode.law.log_scale(), mode.law))
            };
            Method::Above(Mixture::of_datasets(pilots(MIXTURE_PILOTS).map(fits)))
        } else {
            let mut fit = |_| {
                EstimatedLaw::variational(
                    guide(
                        fitter,
                        &fitter.draw(&mut streams.data),
                        &mut streams.posterior,
                    ),
                    &mut streams.data_detail,
                )
            };
            let pilot: Vec<EstimatedLaw> = pilots(BRACKET_PILOTS).map(&mut fit).collect();
            let usual = usual_average(fitter, &pilot).filter(|_| pilot.len() == BRACKET_PILOTS);
            Method::Bracketed(Box::new(usual.map_or_else(
                || Bracket::around(fitter.modes[0].law.clone()),
                |usual| Bracket::new(usual, None, &pilot),
            )))
        };
        let others = (6.0 * (size as f64 * sampling.replicates as f64).sqrt()).max(64.0) as usize;
        Self {
            seed: sampling.seed,
            others,
            method,
        }
    }

    /// `mi` itself or `mi_upper`.
    pub fn quantity(&self) -> Quantity {
        match self.method {
            Method::OnLattice | Method::OfGaussians(_) => Quantity::Mi,
            Method::Above(_) | Method::Bracketed(_) => Quantity::MiUpper,
        }
    }

    pub fn has_lower(&self) -> bool {
        matches!(self.method, Method::Bracketed(_))
    }

    /// One replicate's term of [`quantity`](Self::quantity).
    pub fn term(&self, fitter: &Fitter, estimate: &Estimate, random: &mut Generator) -> f64 {
        let from_mixture = |mixture: &Mixture, random: &mut Generator| {
            let rule = match &estimate.law {
                Law::Gaussian(_, rule) if fitter.problem().dimension() <= 2 => rule.clone(),
                law => Cubature {
                    points: law.draws(DRAWS, random),
                    weights: vec![1.0 / DRAWS as f64; DRAWS],
                },
            };
            // KL(ρ̂‖mixture) = KL(ρ̂‖π) + ρ̂(log π − log mixture).
            let penalties = fitter
                .problem()
                .instance()
                .prior
                .penalties(&columns_of(rule.points.as_ref()));
            let logs = average(&rule.weights, &penalties)
                + average(&rule.weights, &mixture.log_densities(rule.points.as_ref()));
            estimate.kl_prior.unwrap_or(f64::NAN) - logs
        };
        match (&self.method, &estimate.law) {
            (Method::OnLattice, Law::Integrated(posterior)) => {
                let log_average = posterior
                    .rung
                    .log_average
                    .get_or_init(|| self.log_average(fitter, posterior));
                average(&posterior.masses.weights, &posterior.masses.logs)
                    - average(&posterior.masses.weights, log_average)
            }
            (Method::OfGaussians(mixture), _) => {
                from_mixture(mixture.get_or_init(|| self.mixture(fitter)), random)
            }
            (Method::Above(mixture), _) => from_mixture(mixture, random),
            (Method::Bracketed(bracket), _) => {
                summarised(estimate, random).map_or(f64::NAN, |law| bracket.upper(&law))
            }
            (Method::OnLattice, _) => f64::NAN,
        }
    }

    /// One replicate's term of `mi_lower`. It draws an unrelated dataset from `detail`.
    pub fn lower_term(
        &self,
        fitter: &Fitter,
        (estimate, data): (&Estimate, &Observations),
        detail: &mut Generator,
        random: &mut Generator,
    ) -> f64 {
        let (Method::Bracketed(bracket), Some(mut law)) =
            (&self.method, summarised(estimate, random))
        else {
            return f64::NAN;
        };
        // T must be the same function of this dataset as of the other.
        if let Law::Sampled(_) = &estimate.law {
            law.guide = estimate
                .mode
                .clone()
                .unwrap_or_else(|| guide(fitter, data, random).law);
        }
        bracket.lower(&law, &guide(fitter, &fitter.draw(detail), random).law)
    }

    fn log_average(&self, fitter: &Fitter, like: &Integrated) -> Vec<f64> {
        // Few replicates need another lattice than the first, so their excess counts for less.
        let (lattice, count) = (
            &like.rung.lattice,
            if like.rung.is_first {
                self.others
            } else {
                self.others / 2
            },
        );
        let (mut sums, random) = (
            vec![SAFETY / lattice.indices.len() as f64; lattice.indices.len()],
            &mut Streams::pilot(self.seed, fitter.pilots.n).data,
        );
        for _ in (0..count).take_while(|_| !fitter.pilots.cancel.is_raised()) {
            let masses =
                lattice.masses(&fitter.pilots.losses(&fitter.draw(random), &lattice.thetas));
            if masses.log_evidence.is_finite() {
                sums.iter_mut()
                    .zip(masses.weights)
                    .for_each(|(sum, weight)| *sum += weight);
            }
        }
        let total: f64 = sums.iter().sum();
        sums.into_iter().map(|sum| (sum / total).ln()).collect()
    }

    fn mixture(&self, fitter: &Fitter) -> Mixture {
        let mut streams = Streams::pilot(self.seed, fitter.pilots.n);
        let fit = |_| {
            [(
                0.0,
                guide(
                    fitter,
                    &fitter.draw(&mut streams.data),
                    &mut streams.posterior,
                )
                .law,
            )]
        };
        Mixture::of_datasets(
            (0..self.others)
                .take_while(|_| !fitter.pilots.cancel.is_raised())
                .map(fit),
        )
    }
}

/// ρ̄ in a right model and for large n: the typical law, whose centre varies by α times the
/// posterior's covariance. Unlike the pilots' own scatter, that is well known in many dimensions.
fn usual_average(fitter: &Fitter, pilot: &[EstimatedLaw]) -> Option<Gaussian> {
    let share = 1.0 / pilot.len() as f64;
    let mean = pilot
        .iter()
        .map(|law| share * &law.summary.mean)
        .reduce(|sum, term| sum + term)?;
    let own = pilot
        .iter()
        .map(|law| share * &law.summary.covariance)
        .reduce(|sum, term| sum + term)?;
    let posterior = if fitter.problem().estimator == Estimator::MeanField {
        fitter.modes[0].law.summary().covariance
    } else {
        own.clone()
    };
    Gaussian::with_covariance(mean, (own + fitter.problem().alpha * posterior).as_ref())
}

/// The Gaussian that is the estimator's law for `data`, or approximates it.
fn guide(fitter: &Fitter, data: &Observations, random: &mut Generator) -> Optimum {
    match fitter.problem().estimator {
        estimator if estimator.is_variational() => {
            fitter.variational(family_of(estimator), data, random)
        }
        _ => fitter.laplace(data).swap_remove(0),
    }
}

/// A law as the bracket takes it. A sampled one has no guide yet.
fn summarised(estimate: &Estimate, random: &mut Generator) -> Option<EstimatedLaw> {
    let (summary, guide) = match &estimate.law {
        Law::Sampled(posterior) => (posterior.summary(), Gaussian::independent(&[])),
        Law::Gaussian(law, _) => (law.summary(), law.clone()),
        _ => return None,
    };
    Some(EstimatedLaw {
        summary,
        guide,
        draws: estimate.law.draws(DRAWS, random),
        loss: estimate.loss,
        log_evidence: None,
        weighted: None,
        converged: estimate.converged,
    })
}
