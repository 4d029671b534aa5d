//! The divergences' laws under the prior in a regular model, from one table of them.
//!
//! exp(−t·K)·π narrows without end as t grows. So the nodes lie on rays from each zero of K, evenly
//! spaced in the logarithm of their distance, which serves every t alike. Rays from the prior's
//! centre serve a small t. Each centre takes the share of Θ that is nearest to it.

use super::loss_law::{AGREEMENT, HUGE, LossLaw, tilted};
use super::problem::Problem;
use crate::inference::Gaussian;
use crate::language::Columns;
use crate::numerics::log_grid;
use faer::{Col, Side};
use std::f64::consts::TAU;

/// The logarithms of the least and the greatest distance, in units of J^(−½).
const REACH: [f64; 2] = [-18.0, 11.0];
const FIRST_STEPS: [f64; 2] = [0.04, 0.2];
const FIRST_RAYS: usize = 48;
/// The steps that are tried, each half the last, in one and in two dimensions.
const TRIES: [i32; 2] = [4, 2];
/// Where the prior is this many nats below its height at θ₀, no t up to 1e12 gives it any mass.
const DEPTH: f64 = 70.0;

#[derive(Default)]
struct Rays {
    log_masses: Vec<f64>,
    kl: Vec<f64>,
    renyi: Vec<f64>,
    /// The log masses of a rule with twice the step, on the same nodes.
    coarse: Vec<f64>,
}

/// The laws of K and D_α. None unless the model is regular, and the quadrature converges.
pub fn laws(problem: &Problem) -> Option<[LossLaw; 2]> {
    let size = problem.dimension();
    let fisher = &problem.reference.curvature.as_ref()?.hessian;
    let frame = Gaussian::new(
        Col::zeros(size),
        fisher.llt(Side::Lower).ok()?.L().to_owned(),
    );
    let table = (0..TRIES[size - 1])
        .map(|halvings| Rays::with_step(problem, &frame, halvings))
        .find(Rays::has_converged)?;
    let law = |losses| LossLaw::new(table.log_masses.clone(), losses, f64::INFINITY);
    Some([table.kl, table.renyi].map(law))
}

impl Rays {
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
        let column = |column: &Vec<f64>| kept.iter().map(|&node| column[node]).collect();
        let divergences = problem.divergences(&thetas.iter().map(column).collect());
        let mut table = Self::default();
        for (node, [kl, renyi]) in kept.into_iter().zip(divergences) {
            table.kl.push(kl.min(HUGE));
            table.renyi.push(renyi.min(HUGE));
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
}
