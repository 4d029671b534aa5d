//! Fits any estimator to datasets of one size.

use super::estimate::{Estimate, Law};
use super::modes::{all_modes, distinct, point_of, start_at};
use super::plan::Plan;
use super::population::Averaged;
use super::problem::Problem;
use super::quadrature::{Integrated, Pilots, Quadrature};
use crate::contract::{Estimator, Sampling};
use crate::inference::{
    Family, Gaussian, LogDensity, NEGLIGIBLE, Optimum, mode_from, sample, variational_from,
};
use crate::language::{Observations, Posterior, columns_of, matrix_of};
use crate::models::family_of;
use crate::numerics::random::Generator;

use faer::Col;
use rand::seq::IndexedRandom;

const PILOTS: u64 = 12;
/// Pilots × n is kept below this, down to three pilots.
const PILOT_ROWS: u64 = 600_000;
/// Past this n, the modes are placed by a dataset, which is then finer than the population's sketch.
const SKETCHED_N: u64 = 500;

/// Optima whose objectives differ by less are tied.
const TIED: f64 = 1e-6;
const MOST_PEAKS: usize = 32;

pub struct Fitter<'a> {
    pub pilots: Pilots<'a>,
    /// The modes that a dataset's posterior may have. There is at least one.
    pub modes: Vec<Optimum>,
    /// None for more than two coordinates, or for posteriors that would take too many nodes.
    pub quadrature: Option<Quadrature>,
    /// For each posterior that is sampled.
    pub plan: Plan,
}

impl<'a> Fitter<'a> {
    pub fn new(problem: &'a Problem, sampling: Sampling) -> Self {
        let (n, cancel, truth, instance) = (
            sampling.n,
            sampling.cancel,
            &problem.truth,
            problem.instance(),
        );
        let random = &mut sampling.pilot().data_detail;
        let datasets = (0..(PILOT_ROWS / n).clamp(3, PILOTS))
            .map(|_| instance.observe(&truth.draw(n as usize, random)));
        let pilots = Pilots {
            problem,
            n,
            datasets: datasets.collect(),
            cancel: cancel.clone(),
        };

        let averaged = Averaged {
            truth,
            population: Some(&problem.sketch),
            power: n as f64 * problem.alpha,
            has_prior: true,
            cancel,
        };
        let first = instance.posterior(&pilots.datasets[0], problem.alpha, cancel);
        let mut modes = all_modes(&averaged, &problem.reference.theta);
        let is_sketched = n <= SKETCHED_N && !instance.support_moves;
        let target: &dyn LogDensity = if is_sketched { &averaged } else { &first };
        if !is_sketched {
            let starts = modes
                .into_iter()
                .map(|mode| mode.law)
                .chain([start_at(&problem.reference.theta)]);
            modes = distinct(starts.map(|start| mode_from(target, &start)).collect());
        }
        let mut modes = relevant(&pilots, modes);
        if modes.is_empty() {
            modes.push(Optimum::unsearched(start_at(&problem.reference.theta)));
        }
        let quadrature = (problem.dimension() <= if instance.support_moves { 1 } else { 2 })
            .then(|| Quadrature::new(&pilots, &modes, target))
            .flatten();
        let mut fitter = Self {
            pilots,
            modes,
            quadrature,
            plan: Plan::untried(sampling),
        };
        if fitter.quadrature.is_none() && problem.estimator != Estimator::Mle {
            fitter.plan = Plan::new(&fitter.pilots, sampling, fitter.modes.len(), &|data| {
                fitter.laplace(data)
            });
        }
        fitter
    }

    pub fn problem(&self) -> &'a Problem {
        self.pilots.problem
    }

    pub fn draw(&self, random: &mut Generator) -> Observations {
        self.problem()
            .instance()
            .observe(&self.problem().truth.draw(self.pilots.n as usize, random))
    }

    pub fn posterior<'d>(&'d self, data: &'d Observations) -> Posterior<'d> {
        self.problem()
            .instance()
            .posterior(data, self.problem().alpha, &self.pilots.cancel)
    }

    /// The posterior on a lattice of at least this `level`, if there are lattices.
    pub fn integrate(&self, data: &Observations, level: usize) -> Option<Integrated<'_>> {
        Some(
            self.quadrature
                .as_ref()?
                .integrate(&self.pilots, data, level),
        )
    }

    /// The estimate on a finer lattice, if it is on one: for what depends on more than its moments.
    pub fn refined(&self, estimate: &Estimate, data: &Observations) -> Option<Law<'_>> {
        let Law::Integrated(posterior) = &estimate.law else {
            return None;
        };
        self.integrate(data, posterior.rung.level + self.problem().dimension())
            .filter(|finer| finer.has_converged())
            .map(Law::Integrated)
    }

    pub fn estimate(
        &self,
        estimator: Estimator,
        data: &Observations,
        random: &mut Generator,
    ) -> Estimate<'_> {
        let point = |theta: Vec<f64>, converged| {
            let loss = self
                .posterior(data)
                .losses(&Vec::from_iter(theta.iter().map(|&x| vec![x])))[0];
            Estimate {
                law: Law::Point(theta),
                loss,
                kl_prior: None,
                mode: None,
                converged,
            }
        };
        match estimator {
            Estimator::MeanField | Estimator::FullRank => {
                let loss_at = |points: &faer::Mat<f64>| {
                    self.posterior(data).losses(&columns_of(points.as_ref()))
                };
                Estimate::variational(
                    self.variational(family_of(estimator), data, random),
                    loss_at,
                    random,
                )
            }
            Estimator::Mle => {
                let mle = self.mle(data, random);
                point(point_of(&mle.law), mle.converged)
            }
            Estimator::PosteriorMean => {
                let posterior = self.tempered(data, random);
                let mean = self
                    .problem()
                    .instance()
                    .prior
                    .unconstrained(&posterior.law.points(self.problem()).mean());
                match mean.len() == self.problem().dimension() {
                    true => point(mean, posterior.converged),
                    false => point(point_of(&self.modes[0].law), false),
                }
            }
            _ => self.tempered(data, random),
        }
    }

    /// On a lattice if one passes its checks, and otherwise sampled.
    fn tempered(&self, data: &Observations, random: &mut Generator) -> Estimate<'_> {
        if let Some(posterior) = self.integrate(data, 0).filter(Integrated::has_converged) {
            return Estimate::integrated(posterior);
        }
        let modes = if self.plan.needs_modes {
            self.laplace(data)
        } else {
            Vec::new()
        };
        let posterior = sample(&self.posterior(data), &modes, self.plan.budget, random);
        Estimate::sampled(posterior, modes.into_iter().next().map(|mode| mode.law))
    }

    /// The distinct optima of `target` that are reached from `starts`, or a failed one.
    fn climbed(&self, target: &Posterior, starts: impl Iterator<Item = Gaussian>) -> Vec<Optimum> {
        let mut found = distinct(starts.map(|start| mode_from(target, &start)).collect());
        if found.is_empty() {
            found.push(mode_from(
                target,
                &start_at(&self.problem().reference.theta),
            ));
        }
        let least = found[0].objective;
        found.retain(|optimum| optimum.objective <= least + NEGLIGIBLE);
        found
    }

    /// The Laplace approximation at each mode of a dataset's posterior, the highest first.
    pub fn laplace(&self, data: &Observations) -> Vec<Optimum> {
        self.climbed(
            &self.posterior(data),
            self.modes.iter().map(|mode| mode.law.clone()),
        )
    }

    /// A start at each peak of a posterior.
    fn peaks(&self, posterior: &Integrated) -> Vec<Gaussian> {
        let lattice = &posterior.rung.lattice;
        let start = |node: usize| Gaussian {
            mean: Col::from_iter(lattice.theta(node)),
            ..self.modes[0].law.clone()
        };
        lattice
            .peaks(&posterior.masses)
            .into_iter()
            .take(MOST_PEAKS)
            .map(start)
            .collect()
    }

    fn mle(&self, data: &Observations, random: &mut Generator) -> Optimum {
        let peaks = self
            .integrate(data, 0)
            .map_or(vec![], |posterior| self.peaks(&posterior));
        // A narrow prior can hide a peak of the likelihood, so the search begins at θ₀ too.
        let reference = start_at(&self.problem().reference.theta);
        let is_hidden = self
            .modes
            .iter()
            .all(|mode| mode.law.squared_distance(&reference.mean) > 9.0);
        let modes = self
            .modes
            .iter()
            .map(|mode| mode.law.clone())
            .filter(|_| peaks.is_empty());
        let starts = modes
            .chain(peaks.iter().cloned())
            .chain(is_hidden.then_some(reference));
        let found = self.climbed(
            &self
                .problem()
                .instance()
                .likelihood(data, &self.pilots.cancel),
            starts,
        );
        let tied = found
            .partition_point(|optimum| optimum.objective < found[0].objective + TIED)
            .max(1);
        found[..tied].choose(random).unwrap_or(&found[0]).clone()
    }

    /// The best fit from each mode, and from one law that spans them all.
    pub fn variational(
        &self,
        family: Family,
        data: &Observations,
        random: &mut Generator,
    ) -> Optimum {
        let (target, posterior) = (self.posterior(data), self.integrate(data, 0));
        let modes = posterior.as_ref().map_or_else(
            || self.laplace(data),
            |posterior| self.climbed(&target, self.peaks(posterior).into_iter()),
        );
        let is_plain = modes.len() == 1 && modes[0].converged && target.is_smooth();
        let spanning = posterior.filter(|_| !is_plain).and_then(|posterior| {
            Gaussian::matching(
                matrix_of(&posterior.rung.lattice.thetas).as_ref(),
                &posterior.masses.weights,
            )
        });
        let starts = modes
            .iter()
            .map(|mode| (mode.objective, &mode.law))
            .chain(spanning.iter().map(|law| (f64::NAN, law)));
        let mut fits: Vec<(f64, Optimum)> = starts
            .map(|(height, start)| (height, variational_from(&target, family, start)))
            .collect();
        fits.sort_by(|a, b| a.1.objective.total_cmp(&b.1.objective));
        // Fixed points can break the tie between mirrored modes, whose own heights still show it.
        let (best_height, least) = (fits[0].0, fits[0].1.objective);
        let mirrors_best =
            |height: f64| self.problem().dimension() > 2 && (height - best_height).abs() < TIED;
        let tied = fits
            .iter()
            .filter(|(height, fit)| fit.objective < least + TIED || mirrors_best(*height));
        let tied = distinct(tied.map(|fit| fit.1.clone()).collect());
        tied.choose(random).unwrap_or(&fits[0].1).clone()
    }
}

/// The `modes` that have mass in some pilot's posterior.
fn relevant(pilots: &Pilots, modes: Vec<Optimum>) -> Vec<Optimum> {
    if modes.len() < 2 {
        return modes;
    }
    let thetas = Vec::from_iter(
        (0..pilots.problem.dimension())
            .map(|j| modes.iter().map(|mode| mode.law.mean[j]).collect()),
    );
    let penalties = pilots.problem.instance().prior.penalties(&thetas);
    let mut is_kept = vec![false; modes.len()];
    for scores in pilots.scores(&thetas) {
        let logs = Vec::from_iter(
            scores
                .iter()
                .zip(&penalties)
                .map(|(score, penalty)| score - penalty),
        );
        let floor = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max) - NEGLIGIBLE;
        is_kept
            .iter_mut()
            .zip(logs)
            .for_each(|(is_kept, log)| *is_kept |= log > floor);
    }
    modes
        .into_iter()
        .zip(is_kept)
        .filter_map(|(mode, is_kept)| is_kept.then_some(mode))
        .collect()
}
