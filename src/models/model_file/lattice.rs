//! The nodes of an even grid where posteriors have mass, and one posterior on them.
//!
//! The trapezoid rule is good to about 1e-8 for a Gaussian whose sd is one step. Each posterior is
//! checked: its logarithm must bend little between nodes, it must have no mass at the border,
//! and no ridge that is narrower than a step may carry its mass or its squared error.

use super::frame::Frame;
use super::problem::Problem;
use crate::language::Columns;
use crate::numerics::branchless::exp;
use crate::numerics::moments::dot;
use std::collections::BTreeSet;
use std::f64::consts::{PI, TAU};

pub type Index = [i64; 2];

const BORDER_MASS: f64 = 1e-5;
/// The border's share of the squared error, which a heavy tail can carry with little mass.
const BORDER_ERROR: f64 = 1e-3;

/// The share of the mass, or of the squared error, by which narrow ridges may put a sum off.
const ALIASED: f64 = 1e-3;

pub struct Lattice {
    /// In increasing order.
    pub indices: Vec<Index>,
    pub step: f64,
    pub thetas: Columns,
    pub naturals: Columns,
    pub squared_errors: Vec<f64>,
    /// The logarithm of the prior's mass at each node.
    pub log_priors: Vec<f64>,
    /// For each axis, the places of each node's two neighbours, if it has both.
    neighbours: Vec<Vec<Option<[usize; 2]>>>,
    border: Vec<usize>,
}

/// A posterior as a mass on each node.
pub struct Masses {
    pub weights: Vec<f64>,
    /// Their logarithms.
    pub logs: Vec<f64>,
    /// ρ̂(h).
    pub loss: f64,
    pub log_evidence: f64,
    pub is_resolved: bool,
    pub is_contained: bool,
}

impl Lattice {
    /// θ at each index, and the logarithm of the prior's mass in its cell.
    fn place(
        problem: &Problem,
        frame: &Frame,
        step: f64,
        indices: &[Index],
    ) -> (Columns, Vec<f64>) {
        let size = frame.dimension();
        let (points, volumes): (Vec<[f64; 2]>, Vec<f64>) = indices
            .iter()
            .map(|index| frame.theta(index.map(|k| k as f64 * step)))
            .unzip();
        let thetas: Columns = (0..size)
            .map(|j| points.iter().map(|point| point[j]).collect())
            .collect();
        let log_prior = |(penalty, volume): (f64, f64)| {
            Some(volume + size as f64 * step.ln() - penalty)
                .filter(|log| log.is_finite())
                .unwrap_or(f64::NEG_INFINITY)
        };
        let log_priors = problem
            .instance()
            .prior
            .penalties(&thetas)
            .into_iter()
            .zip(volumes)
            .map(log_prior)
            .collect();
        (thetas, log_priors)
    }

    /// Spreads from `seeds` as long as one of some log-likelihoods, with the prior, is within `depth`
    /// of its highest. `scores` gives them at a set of θ. None if that takes over `most` nodes.
    pub fn flooded(
        problem: &Problem,
        frame: &Frame,
        (step, depth, most): (f64, f64, usize),
        seeds: &[Index],
        scores: impl Fn(&Columns) -> Columns,
    ) -> Option<Self> {
        let (mut seen, mut highest) = (BTreeSet::from_iter(seeds.iter().copied()), Vec::new());
        let mut wave = Vec::from_iter(seen.iter().copied());
        while !wave.is_empty() {
            let (thetas, log_priors) = Self::place(problem, frame, step, &wave);
            let mut is_high = vec![false; wave.len()];
            for (k, column) in scores(&thetas).into_iter().enumerate() {
                let logs = Vec::from_iter(
                    column
                        .iter()
                        .zip(&log_priors)
                        .map(|(score, prior)| score + prior),
                );
                highest.resize(highest.len().max(k + 1), f64::NEG_INFINITY);
                highest[k] = logs.iter().copied().fold(highest[k], f64::max);
                is_high
                    .iter_mut()
                    .zip(logs)
                    .for_each(|(is_high, log)| *is_high |= log > highest[k] - depth);
            }
            // Past a pilot's edge its posterior is 0 at any depth, but another dataset's edge may lie there.
            let is_near_edge = |index: &Index| {
                problem.instance().support_moves
                    && index.iter().all(|&k| k.abs() as f64 * step < depth / 4.0)
            };
            let high = wave
                .iter()
                .zip(is_high)
                .filter(|(index, is_high)| *is_high || is_near_edge(index));
            let around = high.flat_map(|(&index, _)| {
                (0..frame.dimension()).flat_map(move |axis| beside(index, axis))
            });
            wave = around.filter(|&index| seen.insert(index)).collect();
            if seen.len() > most {
                return None;
            }
        }
        Some(Self::new(problem, frame, step, seen.into_iter().collect()))
    }

    fn new(problem: &Problem, frame: &Frame, step: f64, indices: Vec<Index>) -> Self {
        let (thetas, log_priors) = Self::place(problem, frame, step, &indices);
        let both = |index: Index, axis: usize| {
            let [before, after] =
                beside(index, axis).map(|other| indices.binary_search(&other).ok());
            Some([before?, after?])
        };
        let neighbours: Vec<Vec<_>> = (0..frame.dimension())
            .map(|axis| indices.iter().map(|&index| both(index, axis)).collect())
            .collect();
        let naturals = problem.instance().prior.naturals(&thetas);
        Self {
            border: (0..indices.len())
                .filter(|&node| neighbours.iter().any(|axis| axis[node].is_none()))
                .collect(),
            squared_errors: problem.squared_errors(&naturals),
            indices,
            step,
            thetas,
            naturals,
            log_priors,
            neighbours,
        }
    }

    pub fn theta(&self, node: usize) -> Vec<f64> {
        self.thetas.iter().map(|column| column[node]).collect()
    }

    /// The posterior whose h at the nodes is `losses`.
    pub fn masses(&self, losses: &[f64]) -> Masses {
        let mut logs = Vec::from_iter(
            self.log_priors
                .iter()
                .zip(losses)
                .map(|(prior, loss)| prior - loss),
        );
        let highest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let mut weights = heights(&logs, highest);
        let total: f64 = weights.iter().sum();
        let log_evidence = highest + total.ln();
        weights.iter_mut().for_each(|weight| *weight /= total);
        logs.iter_mut().for_each(|log| *log -= log_evidence);
        // A jump counts as a bend of this size, so an edge's nodes hold under 3% of the mass, or 25% in a plane.
        let jump = if self.neighbours.len() == 1 { 6.0 } else { 2.0 };
        let roughness = |axis: &Vec<Option<[usize; 2]>>| {
            let bend = |(node, pair): (usize, &Option<[usize; 2]>)| {
                pair.map_or(0.0, |[before, after]| {
                    weights[node]
                        * (logs[before] + logs[after] - 2.0 * logs[node])
                            .abs()
                            .min(jump)
                            .powi(2)
                })
            };
            axis.iter().enumerate().map(bend).sum::<f64>()
        };
        let at_border = |values: &dyn Fn(usize) -> f64| {
            self.border
                .iter()
                .filter(|&&node| weights[node] > 0.0)
                .map(|&node| weights[node] * values(node))
                .sum::<f64>()
        };
        Masses {
            loss: average(&weights, losses),
            is_resolved: self
                .neighbours
                .iter()
                .all(|axis| roughness(axis) <= 1.0 && self.is_unaliased(axis, &weights, &logs)),
            is_contained: at_border(&|_| 1.0) <= BORDER_MASS
                && at_border(&|node| self.squared_errors[node])
                    <= BORDER_ERROR * average(&weights, &self.squared_errors),
            weights,
            logs,
            log_evidence,
        }
    }

    /// Whether the lines along `axis` that cross a narrow peak hold little of the mass and of the
    /// squared error. By Poisson's summation, a line whose logarithm bends by b at its peak has its
    /// sum off by a share 2·exp(−2π²/b) of itself, and its loss by 2π²/b times that.
    fn is_unaliased(&self, axis: &[Option<[usize; 2]>], weights: &[f64], logs: &[f64]) -> bool {
        let (mut mass, mut error) = (0.0, 0.0);
        for (node, pair) in axis.iter().enumerate().filter(|pair| weights[pair.0] > 0.0) {
            let Some([before, after]) = pair.map(|pair| pair.map(|other| logs[node] - logs[other]))
            else {
                continue;
            };
            let bend = before + after;
            if before >= 0.0 && after >= 0.0 && bend > 1.2 && bend.is_finite() {
                // The peak of the parabola through the three may lie between the nodes.
                let peak = ((after - before).powi(2) / (8.0 * bend)).min(12.0).exp();
                let frequency = 2.0 * PI * PI / bend;
                let share = (2.0 * (1.0 + frequency) * (-frequency).exp()).min(1.0);
                let aliased = share * weights[node] * (peak * (TAU / bend).sqrt()).max(1.0);
                mass += aliased;
                error += aliased * self.squared_errors[node];
            }
        }
        mass <= ALIASED
            && (error <= ALIASED * average(weights, &self.squared_errors) || !error.is_finite())
    }

    /// The nodes where a posterior has a peak that is not negligible, the highest first.
    pub fn peaks(&self, masses: &Masses) -> Vec<usize> {
        const DEPTH: f64 = 8.0;
        let logs = &masses.logs;
        let floor = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max) - DEPTH;
        let is_peak = |&node: &usize| {
            logs[node] > floor
                && self
                    .neighbours
                    .iter()
                    .flat_map(|axis| axis[node])
                    .flatten()
                    .all(|other| logs[other] <= logs[node])
        };
        let mut peaks: Vec<usize> = (0..logs.len()).filter(is_peak).collect();
        peaks.sort_by(|&a, &b| logs[b].total_cmp(&logs[a]));
        peaks
    }

    /// A posterior's mass on the nodes whose first index is `first`.
    pub fn slice_mass(&self, masses: &Masses, first: std::ops::Range<i64>) -> f64 {
        let [start, end] = [first.start, first.end]
            .map(|bound| self.indices.partition_point(|index| index[0] < bound));
        masses.weights[start..end].iter().sum()
    }
}

fn beside(index: Index, axis: usize) -> [Index; 2] {
    [-1, 1].map(|shift| {
        let mut other = index;
        other[axis] += shift;
        other
    })
}

/// Σ weight × value, in which a value of no weight may be infinite.
pub fn average(weights: &[f64], values: &[f64]) -> f64 {
    match dot(weights, values) {
        sum if sum.is_nan() => weights
            .iter()
            .zip(values)
            .filter(|pair| *pair.0 != 0.0)
            .map(|(weight, value)| weight * value)
            .sum(),
        sum => sum,
    }
}

/// exp(log − `highest`), and 0 where that is below 1e-20.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn heights(logs: &[f64], highest: f64) -> Vec<f64> {
    let mut heights = logs.to_vec();
    for height in &mut heights {
        *height = if *height > highest - 46.0 {
            exp(*height - highest)
        } else {
            0.0
        };
    }
    heights
}
