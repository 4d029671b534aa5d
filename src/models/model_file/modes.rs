//! The search for every mode of the average dataset's posterior.
//!
//! With one or two coordinates it scans the prior, and climbs from each point that is higher than
//! its neighbours. With more it climbs from draws of the prior, fewer as they grow costly.

use super::population::Averaged;
use crate::inference::{Gaussian, LogDensity, Optimum, mode_from};
use crate::numerics::moments::mean_and_sd;
use crate::numerics::random::Streams;
use faer::{Col, Mat};

const SCANNED: usize = 400;
const MOST_CLIMBS: usize = 32;
/// Modes closer than this many standard deviations are one.
const SAME: f64 = 0.25;

/// A start at `theta`, with unit scales.
pub fn start_at(theta: &[f64]) -> Gaussian {
    Gaussian {
        mean: Col::from_fn(theta.len(), |j| theta[j]),
        ..Gaussian::independent(&vec![1.0; theta.len()])
    }
}

pub fn point_of(law: &Gaussian) -> Vec<f64> {
    law.mean.iter().copied().collect()
}

/// The modes, the highest first. One search begins at `known`.
pub fn all_modes(target: &Averaged, known: &[f64]) -> Vec<Optimum> {
    let (prior, size, random) = (
        &target.truth.instance.prior,
        known.len(),
        &mut Streams::new(0, 0, 0).posterior,
    );
    let (centre, count) = (
        prior.centre(),
        if size <= 2 {
            SCANNED
        } else {
            (2_000 / (size * size)).min(24)
        },
    );
    // Half reach past the prior's bulk, where enough data can still pull a posterior.
    let stretched = |s: usize| {
        let stretch = [1.0, 1.0, 2.0, 4.0][s % 4];
        Vec::from_iter(
            prior
                .draw(random)
                .iter()
                .zip(&centre)
                .map(|(x, centre)| centre + stretch * (x - centre)),
        )
    };
    let mut starts: Vec<Vec<f64>> = (0..count).map(stretched).collect();
    if size <= 2 {
        starts = peaks(target, starts);
    }
    let starts = [known].into_iter().chain(starts.iter().map(Vec::as_slice));
    distinct(
        starts
            .map(|start| mode_from(target, &start_at(start)))
            .collect(),
    )
}

/// The highest of those `points` that are higher than their nearest neighbours.
fn peaks(target: &Averaged, points: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let size = target.dimension();
    let energies = target.energies(Mat::from_fn(points.len(), size, |s, j| points[s][j]).as_ref());
    let scales: Vec<f64> = (0..size)
        .map(|j| {
            mean_and_sd(points.iter().map(|point| point[j]).collect())
                .1
                .recip()
        })
        .collect();
    let distance = |s: usize, t: usize| {
        (0..size)
            .map(|j| ((points[s][j] - points[t][j]) * scales[j]).powi(2))
            .sum::<f64>()
    };
    let mut order: Vec<usize> = (0..points.len())
        .filter(|&s| energies.total(s).is_finite())
        .collect();
    order.sort_by(|&s, &t| energies.total(s).total_cmp(&energies.total(t)));
    let is_peak = |&rank: &usize| {
        let to_higher = order[..rank]
            .iter()
            .map(|&t| distance(order[rank], t))
            .fold(f64::INFINITY, f64::min);
        let nearer = order[rank + 1..]
            .iter()
            .filter(|&&t| distance(order[rank], t) < to_higher);
        rank == 0 || nearer.take(3 * size).count() == 3 * size
    };
    (0..order.len())
        .filter(is_peak)
        .take(MOST_CLIMBS)
        .map(|rank| points[order[rank]].clone())
        .collect()
}

/// The finite optima, each once, and the best first. One that did not converge yields to those that did.
pub fn distinct(mut found: Vec<Optimum>) -> Vec<Optimum> {
    found.retain(|optimum| optimum.objective.is_finite());
    found.sort_by(|a, b| a.objective.total_cmp(&b.objective));
    let mut kept: Vec<Optimum> = Vec::new();
    for optimum in found {
        let is_apart =
            |other: &Optimum| other.law.squared_distance(&optimum.law.mean) >= SAME * SAME;
        if kept.is_empty() || (optimum.converged && kept.iter().all(is_apart)) {
            kept.push(optimum);
        }
    }
    kept
}
