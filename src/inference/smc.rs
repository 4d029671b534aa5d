//! Sequential Monte Carlo from a Gaussian g to the posterior, with Hamiltonian moves.
//!
//! In g's standard coordinates z, the stage at β has energy ½‖z‖² + β·excess(z), where the excess
//! is h − log π − ½‖z‖². The stages' mean weights multiply to the normalising constant.

use super::density::{Energies, LogDensity};
use super::gaussian::{Gaussian, normals, squared_lengths};
use super::weighted::{Method, Weighted, effective_size, moments, normalised, resample, summarise};
use crate::numerics::moments::Moments;
use crate::numerics::random::Generator;
use faer::{Col, Mat};
use rand::RngExt;

/// The share of particles that stays effective over one stage.
const KEPT_SHARE: f64 = 0.7;
const MOST_STAGES: usize = 50;
const LEAPFROGS: usize = 5;
/// A stage moves its particles until their correlation with where they began is below this.
const MIXED: f64 = 0.25;
const MOST_MOVES: usize = 60;
/// Particles × rows is kept below this, down to the least number of particles.
const MOST_WORK: usize = 20_000_000;
const LEAST_PARTICLES: usize = 256;

struct Particles {
    points: Mat<f64>,
    losses: Vec<f64>,
    penalties: Vec<f64>,
    excesses: Vec<f64>,
    excess_gradients: Mat<f64>,
}

struct Path<'a> {
    target: &'a dyn LogDensity,
    start: &'a Gaussian,
    beta: f64,
    step: f64,
}

pub fn sample(
    target: &dyn LogDensity,
    start: &Gaussian,
    count: usize,
    random: &mut Generator,
) -> Weighted {
    let count = count.min((MOST_WORK / target.rows().max(1)).max(LEAST_PARTICLES));
    let mut path = Path {
        target,
        start,
        beta: 0.0,
        step: 0.4,
    };
    let mut particles = path.at(normals(count, target.dimension(), random));
    let mut log_evidence = target.prior_log_scale() - start.log_scale();
    let (mut stages, mut converged, mut variance) = (0, true, 0.0);
    while path.beta < 1.0 && !target.cancel().is_raised() {
        stages += 1;
        converged &= stages < MOST_STAGES;
        let beta = if stages < MOST_STAGES {
            path.next_beta(&particles)
        } else {
            1.0
        };
        let (weights, log_total) = particles.weights(beta - path.beta);
        log_evidence += log_total - (count as f64).ln();
        variance += weights
            .iter()
            .map(|w| (w - 1.0 / count as f64).powi(2))
            .sum::<f64>();
        path.beta = beta;
        particles = path.at(resample(particles.points.as_ref(), &weights, count, random));
        converged &= path.mix(&mut particles, random);
    }
    let share = 1.0 / count as f64;
    let loss = share * particles.losses.iter().sum::<f64>();
    let draws = start.transform(particles.points.as_ref());
    let penalty = share * particles.penalties.iter().sum::<f64>();
    let moments = moments(particles.points.as_ref(), Col::full(count, share).as_ref());
    Weighted {
        draws,
        weights: vec![share; count],
        summary: summarise(target, start, moments, penalty, loss + log_evidence),
        loss,
        log_evidence,
        log_evidence_error: variance.sqrt(),
        controls: vec![0.0; count],
        method: Method {
            name: "sequential Monte Carlo",
            stages,
        },
        converged: converged && log_evidence.is_finite(),
    }
}

impl Particles {
    fn weights(&self, rise: f64) -> (Vec<f64>, f64) {
        normalised(self.excesses.iter().map(|excess| -rise * excess).collect())
    }
}

impl Path<'_> {
    fn at(&self, points: Mat<f64>) -> Particles {
        let draws = self.start.transform(points.as_ref());
        let (Energies { losses, penalties }, gradients) =
            self.target.energies_and_gradients(draws.as_ref());
        let squares = squared_lengths(points.as_ref());
        Particles {
            excesses: (0..losses.len())
                .map(|s| losses[s] + penalties[s] - 0.5 * squares[s])
                .collect(),
            excess_gradients: gradients * self.start.spread.transpose() - &points,
            points,
            losses,
            penalties,
        }
    }

    /// Tails that g lacks open only as β nears 1, where the weights cannot foresee them, so the
    /// early stages at most halve what is left.
    fn next_beta(&self, particles: &Particles) -> f64 {
        let left = 1.0 - self.beta;
        let mut rise = if left > 0.2 { 0.5 * left } else { left };
        // Particles outside the posterior's support are lost at any rise.
        let inside = particles
            .excesses
            .iter()
            .filter(|excess| excess.is_finite());
        let wanted = KEPT_SHARE * inside.count() as f64;
        while effective_size(&particles.weights(rise).0) < wanted {
            rise *= 0.7;
        }
        if rise == left { 1.0 } else { self.beta + rise }
    }

    /// Moves the particles until they forget where they began, and says whether they did.
    fn mix(&mut self, particles: &mut Particles, random: &mut Generator) -> bool {
        let (began, excesses) = (particles.points.clone(), particles.excesses.clone());
        (0..MOST_MOVES).any(|_| {
            let accepted = self.hamiltonian_move(particles, random);
            self.step *= (accepted - 0.7).exp();
            let memory = |j| correlation(began.col_as_slice(j), particles.points.col_as_slice(j));
            let positions = (0..began.ncols()).map(memory).sum::<f64>() / began.ncols() as f64;
            let energies = correlation(&excesses, &particles.excesses);
            (positions < MIXED && energies < MIXED) || self.target.cancel().is_raised()
        })
    }

    /// One Metropolis-corrected trajectory for each particle. Returns the share accepted.
    fn hamiltonian_move(&self, particles: &mut Particles, random: &mut Generator) -> f64 {
        let (count, dimension) = particles.points.shape();
        // Varied steps keep trajectories from coming full circle, and let some near steep walls.
        let steps = Col::from_fn(count, |_| self.step * random.random_range(0.2..1.8));
        let kick = |momenta: &mut Mat<f64>, at: &Particles, share: f64| {
            let gradients = &at.points + self.beta * &at.excess_gradients;
            *momenta -= share * (steps.as_diagonal() * gradients);
        };
        let mut momenta = normals(count, dimension, random);
        let before = self.energies(particles, &momenta);
        kick(&mut momenta, particles, 0.5);
        let mut moved = self.at(&particles.points + steps.as_diagonal() * &momenta);
        for _ in 1..LEAPFROGS {
            kick(&mut momenta, &moved, 1.0);
            moved = self.at(&moved.points + steps.as_diagonal() * &momenta);
        }
        kick(&mut momenta, &moved, 0.5);
        let after = self.energies(&moved, &momenta);
        let mut accepted = 0.0;
        for s in (0..count).filter(|&s| random.random::<f64>().ln() < before[s] - after[s]) {
            particles.points.row_mut(s).copy_from(moved.points.row(s));
            particles
                .excess_gradients
                .row_mut(s)
                .copy_from(moved.excess_gradients.row(s));
            (particles.losses[s], particles.excesses[s]) = (moved.losses[s], moved.excesses[s]);
            particles.penalties[s] = moved.penalties[s];
            accepted += 1.0;
        }
        accepted / count as f64
    }

    fn energies(&self, particles: &Particles, momenta: &Mat<f64>) -> Vec<f64> {
        let squares = squared_lengths(particles.points.as_ref());
        let terms = squares
            .iter()
            .zip(squared_lengths(momenta.as_ref()))
            .zip(&particles.excesses);
        terms
            .map(|((z2, p2), excess)| 0.5 * (z2 + p2) + self.beta * excess)
            .collect()
    }
}

/// Pearson's correlation; 0 if either variable is constant.
fn correlation(x: &[f64], y: &[f64]) -> f64 {
    let moments = Moments::of_columns(&mut [x, y].concat(), x.len());
    let scale = (moments.covariance_of_means(0, 0) * moments.covariance_of_means(1, 1)).sqrt();
    if scale > 0.0 {
        moments.covariance_of_means(0, 1) / scale
    } else {
        0.0
    }
}
