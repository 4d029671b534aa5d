//! Minimises ρ(h) + KL(ρ‖π) over Gaussians ρ for a regression, with no random numbers.
//!
//! At the minimum, ρ's precision is Λ⁻¹ + Xᵀ·diag(w)·X, or its diagonal, where wᵢ is the average
//! curvature of row i's loss under ρ. Each step moves w towards those curvatures, which is a
//! natural-gradient step, and the mean by Newton's method, backtracking on the objective.

use super::gaussian::Gaussian;
use super::optimum::{Family, Optimum};
use super::row_wise::RowWise;
use crate::numerics::triangular::{times_lower, times_lower_transposed};
use faer::{Col, Mat};

const MOST_STEPS: usize = 2_000;
const MOST_HALVINGS: usize = 60;
/// The squared length of the last step, in standard deviations.
const TOLERANCE: f64 = 1e-10;
/// The same for a law that only guides a sampler, whose weights make good the rest.
const ROUGH_TOLERANCE: f64 = 1e-2;
/// A guide that has taken a whole step this short, in each coordinate, needs no Hessian to confirm it.
const LAST_ROUGH_STEP: f64 = 0.02;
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
    widest_variance: f64,
}

/// The best law of `family`. A variational search starts from the Laplace approximation.
pub fn optimise(target: RowWise, family: Family) -> Optimum {
    optimise_from(target, family, &Col::zeros(target.design.ncols()))
}

/// The same law, which is found sooner if its mean is near `start`.
pub fn optimise_from(target: RowWise, family: Family, start: &Col<f64>) -> Optimum {
    let mut best = Optimum::from(descend(target, family, start, TOLERANCE));
    if family == Family::Mode {
        best.law = Gaussian::new(best.law.mean, best.law.root);
    }
    best
}

/// A regression's full-rank Gaussian, with what a sampler needs to know of it.
pub struct Guide {
    pub optimum: Optimum,
    /// The w that gave it its precision.
    pub(super) row_weights: Col<f64>,
    /// The largest variance that it gives a row's linear predictor.
    pub widest_variance: f64,
}

impl Guide {
    pub fn best(target: RowWise) -> Self {
        Self::within(TOLERANCE, target, &Col::zeros(target.design.ncols()))
    }

    /// One near enough to the best to guide a sampler.
    pub fn rough(target: RowWise, start: &Col<f64>) -> Self {
        Self::within(ROUGH_TOLERANCE, target, start)
    }

    fn within(tolerance: f64, target: RowWise, start: &Col<f64>) -> Self {
        let best = descend(target, Family::FullRank, start, tolerance);
        Self {
            row_weights: best.weights.clone(),
            widest_variance: best.widest_variance,
            optimum: best.into(),
        }
    }
}

impl From<Iterate> for Optimum {
    fn from(best: Iterate) -> Self {
        Self {
            law: best.law,
            loss: best.loss,
            objective: best.objective,
            steps: best.steps,
            converged: best.converged,
        }
    }
}

fn descend(target: RowWise, family: Family, start: &Col<f64>, tolerance: f64) -> Iterate {
    let mut best = if family == Family::Mode {
        assess(
            target,
            family,
            start.clone(),
            Col::zeros(target.design.nrows()),
            None,
        )
    } else {
        // The best mean is about this far from the mode, so coming nearer would be wasted.
        let near = ROUGH_TOLERANCE * start.nrows() as f64;
        let mode = descend(target, Family::Mode, start, near);
        let root = mode.converged.then_some(&mode.law.root);
        assess(target, family, mode.law.mean, mode.curvatures, root)
    };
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
        // One Newton step leaves an error that shrinks as the posterior nears a Gaussian. A start that
        // is only lucky does not, so it is held to the full tolerance.
        let is_start = steps == 0 && family == Family::Mode;
        let tolerance = if is_start { TOLERANCE } else { tolerance };
        (best.steps, best.converged) = (steps, decrement + mismatch < tolerance);
        if family == Family::Mode {
            best.law.root = hessian_root.clone();
        }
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
                (length == 1.0).then_some(&hessian_root),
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
        let is_guide = family == Family::FullRank && tolerance == ROUGH_TOLERANCE;
        if is_guide && length == 1.0 && rate < LAST_ROUGH_STEP * start.nrows() as f64 {
            best.converged = true;
            break;
        }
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
    let ratio = times_lower(law.spread.as_ref(), root.as_ref());
    let square = times_lower_transposed(ratio.as_ref(), ratio.as_ref());
    (square - Mat::<f64>::identity(root.nrows(), root.nrows())).squared_norm_l2()
}

/// `root` is that of the full precision at these `weights`, if it is at hand.
fn assess(
    target: RowWise,
    family: Family,
    mean: Col<f64>,
    weights: Col<f64>,
    root: Option<&Mat<f64>>,
) -> Iterate {
    let (law, variances) = match family {
        Family::Mode => {
            let (root, spread) = (Mat::new(), Mat::new());
            (Gaussian { mean, root, spread }, vec![0.0; weights.nrows()])
        }
        Family::MeanField => {
            let law = Gaussian::new(mean, target.diagonal_precision_root(&weights));
            let variances = target.independent_variances(&law);
            (law, variances)
        }
        Family::FullRank => {
            let root = root
                .cloned()
                .unwrap_or_else(|| target.precision_root(&weights));
            let law = Gaussian::new(mean, root);
            let variances = target.variances(&law);
            (law, variances)
        }
    };
    let penalty = match family {
        Family::Mode => target.penalties(law.mean.transpose().as_mat())[0],
        _ => target.divergence_from_prior(&law),
    };
    let rows = target.smoothed(&law.mean, &variances);
    let loss = rows.iter().map(|row| row.value).sum();
    let slopes = Col::from_fn(rows.len(), |row| rows[row].slope);
    let curvatures = Col::from_fn(rows.len(), |row| rows[row].curvature);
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
        widest_variance: variances.into_iter().fold(0.0, f64::max),
    }
}
