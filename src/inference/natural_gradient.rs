//! Minimises ρ(h) + KL(ρ‖π) over Gaussians ρ for a regression, with no random numbers.
//!
//! At the minimum, ρ's precision is Λ⁻¹ + Xᵀ·diag(w)·X, or its diagonal, where wᵢ is the average
//! curvature of row i's loss under ρ. Each step moves w towards those curvatures, which is a
//! natural-gradient step, and the mean by Newton's method, backtracking on the objective.

use super::gaussian::Gaussian;
use super::optimum::{Family, Optimum};
use super::row_wise::RowWise;
use faer::{Col, Mat};

const MOST_STEPS: usize = 2_000;
const MOST_HALVINGS: usize = 60;
/// The squared length of the last step, in standard deviations.
const TOLERANCE: f64 = 1e-10;
/// The relative rounding error that the objective may carry.
const ROUNDING: f64 = 1e-13;

struct Iterate {
    law: Gaussian,
    loss: f64,
    objective: f64,
    steps: usize,
    converged: bool,
    /// The w that gave the law its precision.
    weights: Col<f64>,
    /// The averages of each row's derivatives under the law.
    slopes: Col<f64>,
    curvatures: Col<f64>,
}

/// The best law of `family`. A variational search starts from the Laplace approximation.
pub fn optimise(target: RowWise, family: Family) -> Optimum {
    let best = descend(target, family);
    Optimum {
        law: best.law,
        loss: best.loss,
        objective: best.objective,
        steps: best.steps,
        converged: best.converged,
    }
}

fn descend(target: RowWise, family: Family) -> Iterate {
    let (mean, weights) = if family == Family::Mode {
        (
            Col::zeros(target.design.ncols()),
            Col::zeros(target.design.nrows()),
        )
    } else {
        let mode = descend(target, Family::Mode);
        (mode.law.mean, mode.curvatures)
    };
    let mut best = assess(target, family, mean, weights);
    let mut length = 1.0_f64;
    for steps in 0..MOST_STEPS {
        let hessian_root = target.precision_root(&best.curvatures);
        let (direction, decrement) = newton_step(target, &best, &hessian_root);
        let mismatch = match family {
            Family::Mode => 0.0,
            Family::MeanField => {
                mismatch(&best.law, &target.diagonal_precision_root(&best.curvatures))
            }
            Family::FullRank => mismatch(&best.law, &hessian_root),
        };
        if family == Family::Mode {
            best.law = Gaussian::new(best.law.mean, hessian_root);
        }
        (best.steps, best.converged) = (steps, decrement + mismatch < TOLERANCE);
        if best.converged || target.cancel.is_raised() {
            break;
        }
        // The objective falls at about this rate as the step starts.
        let rate = decrement + 0.5 * mismatch;
        let attempt = |length: f64| {
            let weights = &best.weights + length * (&best.curvatures - &best.weights);
            let next = assess(
                target,
                family,
                &best.law.mean - length * &direction,
                weights,
            );
            let wanted = 0.25 * length * rate.min(1.0) - ROUNDING * (1.0 + best.objective.abs());
            (best.objective - next.objective >= wanted).then_some((length, next))
        };
        let lengths = std::iter::successors(Some((2.0 * length).min(1.0)), |l| Some(0.5 * l));
        let mut lengths = lengths
            .take(MOST_HALVINGS)
            .take_while(|_| !target.cancel.is_raised());
        let Some(accepted) = lengths.find_map(attempt) else {
            break;
        };
        (length, best) = accepted;
        best.steps = steps + 1;
    }
    best
}

/// H⁻¹g and gᵀH⁻¹g, for the objective's gradient g and Hessian H in the mean.
fn newton_step(target: RowWise, at: &Iterate, hessian_root: &Mat<f64>) -> (Col<f64>, f64) {
    let mut step = target.design.transpose() * &at.slopes;
    for (j, precision) in target.prior_precisions.iter().enumerate() {
        step[j] += precision * at.law.mean[j];
    }
    hessian_root.solve_lower_triangular_in_place(step.as_mut());
    let decrement = step.squared_norm_l2();
    hessian_root
        .transpose()
        .solve_upper_triangular_in_place(step.as_mut());
    (step, decrement)
}

/// ‖L⁻¹·P·L⁻ᵀ − I‖², for the law's precision LLᵀ and a precision P with this root.
fn mismatch(law: &Gaussian, root: &Mat<f64>) -> f64 {
    let ratio = &law.spread * root;
    (&ratio * ratio.transpose() - Mat::<f64>::identity(root.nrows(), root.nrows()))
        .squared_norm_l2()
}

fn assess(target: RowWise, family: Family, mean: Col<f64>, weights: Col<f64>) -> Iterate {
    let rows = target.design.nrows();
    let law = match family {
        Family::Mode => Gaussian {
            mean,
            root: Mat::new(),
            spread: Mat::new(),
        },
        Family::MeanField => Gaussian::new(mean, target.diagonal_precision_root(&weights)),
        Family::FullRank => Gaussian::new(mean, target.precision_root(&weights)),
    };
    let (variances, penalty) = if family == Family::Mode {
        (
            vec![0.0; rows],
            target.penalties(law.mean.transpose().as_mat())[0],
        )
    } else {
        (
            target.variances(&law),
            law.summary().divergence_from(&target.prior()),
        )
    };
    let means = target.design * &law.mean;
    let (mut loss, mut slopes, mut curvatures) = (0.0, Col::zeros(rows), Col::zeros(rows));
    for row in 0..rows {
        let smoothed = target.loss.smoothed(row, means[row], variances[row]);
        loss += smoothed.value;
        (slopes[row], curvatures[row]) = (smoothed.slope, smoothed.curvature);
    }
    let objective = loss + penalty;
    Iterate {
        law,
        loss,
        objective,
        steps: 0,
        converged: false,
        weights,
        slopes,
        curvatures,
    }
}
