//! The prior's mass near θ₀, for one or two coordinates, from one table of divergences.
//!
//! exp(−t·K)·π narrows without end as t grows. So the nodes lie on rays from each zero of K, evenly
//! spaced in the logarithm of their distance, which serves every t alike. Rays from the prior's
//! centre serve a small t. Each centre takes the share of Θ that is nearest to it.

use super::problem::Problem;
use crate::contract::{PriorMass, Value};
use crate::inference::Gaussian;
use crate::language::Columns;
use crate::numerics::branchless::exp;
use crate::numerics::log_grid;
use crate::numerics::random::Streams;
use faer::{Col, Side};
use std::f64::consts::TAU;

/// The logarithms of the least and the greatest distance, in units of J^(−½).
const REACH: [f64; 2] = [-18.0, 11.0];
const FIRST_STEPS: [f64; 2] = [0.04, 0.2];
const FIRST_RAYS: usize = 48;
/// The steps that are tried, each half the last, in one and in two dimensions.
const TRIES: [i32; 2] = [4, 2];
/// ψ on every other node must be this near to ψ on all. The error on all is far smaller.
const AGREEMENT: f64 = 2e-3;
/// Where the prior is this many nats below its height at θ₀, no t up to 1e12 gives it any mass.
const DEPTH: f64 = 70.0;

#[derive(Default)]
pub struct MassTable {
    dimension: usize,
    log_masses: Vec<f64>,
    kl: Vec<f64>,
    renyi: Vec<f64>,
    /// The log masses of a rule with twice the step, on the same nodes.
    coarse: Vec<f64>,
}

impl MassTable {
    /// None unless the model is right and regular, has no inputs, and the quadrature converges.
    pub fn new(problem: &Problem) -> Option<Self> {
        let size = problem.dimension();
        let is_plain = size <= 2 && !problem.truth.is_wrong() && !problem.truth.has_rows();
        let fisher = &problem
            .reference
            .curvature
            .as_ref()
            .filter(|_| is_plain)?
            .hessian;
        let frame = Gaussian::new(
            Col::zeros(size),
            fisher.llt(Side::Lower).ok()?.L().to_owned(),
        );
        (0..TRIES[size - 1])
            .map(|halvings| Self::with_step(problem, &frame, halvings))
            .find(Self::has_converged)
    }

    fn with_step(problem: &Problem, frame: &Gaussian, halvings: i32) -> Self {
        let (size, prior) = (problem.dimension(), &problem.instance().prior);
        let (step, rays) = (
            FIRST_STEPS[size - 1] * 0.5_f64.powi(halvings),
            if size == 1 { 2 } else { FIRST_RAYS << halvings },
        );
        let whitened = |theta: &Vec<f64>| {
            [0, 1].map(|k| {
                (k..size)
                    .map(|j| frame.root[(j, k)] * theta[j])
                    .sum::<f64>()
            })
        };
        let squared_distance =
            |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2);
        let mut centres = vec![whitened(&problem.reference.theta)];
        for other in problem
            .reference
            .twins
            .iter()
            .chain([&prior.centre()])
            .map(whitened)
        {
            if centres
                .iter()
                .all(|&centre| squared_distance(centre, other) > 1e-6)
            {
                centres.push(other);
            }
        }
        let log_sphere = if size == 1 {
            0.0
        } else {
            (TAU / rays as f64).ln()
        };
        let (mut thetas, mut log_volumes) = (vec![Vec::new(); size], Vec::new());
        for (centre, ray) in centres
            .iter()
            .flat_map(|centre| (0..rays).map(move |ray| (centre, ray)))
        {
            let (sin, cos) = (TAU * ray as f64 / rays as f64).sin_cos();
            for k in 0..((REACH[1] - REACH[0]) / step) as usize {
                let log_distance = REACH[0] + k as f64 * step;
                let place = [
                    centre[0] + cos * log_distance.exp(),
                    centre[1] + (size - 1) as f64 * sin * log_distance.exp(),
                ];
                let rivals: f64 = centres
                    .iter()
                    .map(|&other| {
                        (squared_distance(place, *centre) / squared_distance(place, other)).powi(2)
                    })
                    .sum();
                // The innermost node stands for all that lies inside it too.
                let log_width = |step: f64| {
                    step.ln()
                        - if k == 0 {
                            (-(-(size as f64) * step).exp_m1()).ln()
                        } else {
                            0.0
                        }
                };
                let rest =
                    size as f64 * log_distance + log_sphere - frame.log_scale() - rivals.ln();
                let is_kept = k % 2 == 0 && (size == 1 || ray % 2 == 0);
                log_volumes.push([
                    log_width(step) + rest,
                    if is_kept {
                        log_width(2.0 * step) + (size as f64).ln() + rest
                    } else {
                        f64::NEG_INFINITY
                    },
                ]);
                (0..size).for_each(|j| {
                    thetas[j].push((j..size).map(|i| place[i] * frame.spread[(i, j)]).sum())
                });
            }
        }
        Self::at_nodes(problem, &thetas, &log_volumes)
    }

    /// The first node is at θ₀, but for rounding.
    fn at_nodes(problem: &Problem, thetas: &Columns, log_volumes: &[[f64; 2]]) -> Self {
        let penalties = problem.instance().prior.penalties(thetas);
        let kept = Vec::from_iter((0..penalties.len()).filter(|&node| {
            penalties[node] < penalties[0] + DEPTH && log_volumes[node][0].is_finite()
        }));
        let points = Vec::from_iter(
            kept.iter()
                .map(|&node| thetas.iter().map(|column| column[node]).collect()),
        );
        let mut table = Self {
            dimension: thetas.len(),
            ..Self::default()
        };
        for (node, [kl, renyi, ..]) in
            kept.into_iter()
                .zip(problem.losses(&points, 1, &mut Streams::new(0, 0, 0).data))
        {
            // A divergence that overflows is as good as infinite.
            table.kl.push(kl.min(1e200));
            table.renyi.push(renyi.min(1e200));
            table
                .log_masses
                .push(log_volumes[node][0] - penalties[node]);
            table.coarse.push(log_volumes[node][1] - penalties[node]);
        }
        table
    }

    fn has_converged(&self) -> bool {
        let agrees = |t: f64| {
            [&self.kl, &self.renyi].iter().all(|losses| {
                (tilted(&self.log_masses, losses, t) - tilted(&self.coarse, losses, t)).abs()
                    < AGREEMENT
            })
        };
        tilted(&self.log_masses, &self.kl, 0.0).abs() < 1e-5
            && log_grid(1e-3, 1e12, 46).into_iter().all(agrees)
    }

    /// The rule's own error in the prior's whole mass is taken out, so that ψ(0) = 0.
    fn psi_of(&self, losses: &[f64], t: f64) -> f64 {
        tilted(&self.log_masses, losses, t) - tilted(&self.log_masses, losses, 0.0)
    }
}

/// −log Σ mass·exp(−t·loss).
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn tilted(log_masses: &[f64], losses: &[f64], t: f64) -> f64 {
    let mut logs: Vec<f64> = log_masses
        .iter()
        .zip(losses)
        .map(|(log, loss)| log - t * loss)
        .collect();
    let highest = logs
        .iter()
        .copied()
        .fold(f64::NEG_INFINITY, |a, b| if b > a { b } else { a });
    for log in &mut logs {
        *log = exp(*log - highest);
    }
    -highest - logs.iter().sum::<f64>().ln()
}

impl PriorMass for MassTable {
    fn psi(&self, t: f64) -> f64 {
        self.psi_of(&self.kl, t)
    }

    fn psi_renyi(&self, t: f64) -> Option<f64> {
        Some(self.psi_of(&self.renyi, t))
    }

    fn dimension_limit(&self) -> Value {
        Value::Finite(0.5 * self.dimension as f64)
    }
}
