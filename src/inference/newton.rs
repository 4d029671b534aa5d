//! The mode of any density, by Newton's method with differences of its gradient.
//!
//! The differences are taken along axes that the last Hessian whitened, so each step sees a
//! problem of unit scale, however the coordinates themselves are scaled or correlated.

use super::density::LogDensity;
use super::gaussian::{Gaussian, normals};
use super::optimum::Optimum;
use crate::numerics::random::Streams;
use crate::numerics::triangular::TriangularFactor;
use faer::{Col, Mat, MatRef, Side};

const MOST_STEPS: usize = 200;
/// The squared length of the last step, in standard deviations.
const TOLERANCE: f64 = 1e-10;
/// The change of energy that ends a search where the density is not smooth.
const ROUGH_TOLERANCE: f64 = 1e-4;
/// The step of the differences in standard deviations, where the density is smooth.
const FINE_STEP: f64 = 1e-3;
/// One step stretches an axis by at most the inverse root of this.
const LEAST_CURVATURE: f64 = 1e-4;
/// The line search tries this many halvings at once, this many times.
const HALVINGS: usize = 4;
const ROUNDS: usize = 16;

/// The gradient and Hessian of the energy at a point, along some axes.
struct Derivatives {
    gradient: Col<f64>,
    hessian: Mat<f64>,
}

/// The mode that is reached from `start`, with its Laplace approximation.
pub fn mode_from(target: &dyn LogDensity, start: &Gaussian) -> Optimum {
    let (mut point, mut axes) = (start.mean.clone(), start.spread.clone());
    let first = target.energies(point.transpose().as_mat());
    let (mut loss, mut energy) = (first.losses[0], first.total(0));
    let (mut steps, mut converged) = (0, false);
    // Between kinks a density may have no curvature at all.
    let least_curvature = if target.is_smooth() {
        LEAST_CURVATURE
    } else {
        0.25
    };
    while steps < MOST_STEPS && energy.is_finite() && !target.cancel().is_raised() {
        steps += 1;
        let Some(local) = derivatives(target, &point, &mut axes) else {
            continue;
        };
        let Ok(eigen) = local.hessian.self_adjoint_eigen(Side::Lower) else {
            break;
        };
        let curvatures = eigen.S().column_vector();
        let floor = least_curvature.max(1e-10 * curvatures.norm_max());
        let scales = Col::from_fn(point.nrows(), |k| curvatures[k].abs().max(floor).powf(-0.5));
        let turn = scales.as_diagonal() * eigen.U().transpose();
        let mut step = -(&turn * &local.gradient);
        let decrement = step.squared_norm_l2();
        axes = turn * axes;
        let is_whitened = curvatures.iter().all(|c| (0.5..2.0).contains(c));
        if is_whitened && decrement < TOLERANCE {
            converged = true;
            break;
        }
        // At a saddle the gradient gives no direction, but the curvature does.
        if curvatures[0] < 0.0 && step[0].abs() < 0.1 {
            step[0] = 0.1_f64.copysign(step[0]);
        }
        match lower_point(target, &point, &(axes.transpose() * step), energy) {
            Some((.., lower)) if !target.is_smooth() && lower > energy - ROUGH_TOLERANCE => {
                converged = true;
                break;
            }
            Some(lower) => (point, loss, energy) = lower,
            // Rounding hides any further fall, or the mode is at a kink or an edge.
            None if is_whitened || !target.is_smooth() => {
                converged = decrement < 1e-4 || !target.is_smooth();
                break;
            }
            None if axes.norm_max() > 1e30 => break,
            None => {}
        }
    }
    let found = Optimum {
        law: with_axes(point, axes.as_ref()),
        loss,
        objective: energy,
        steps,
        converged,
    };
    if converged && !target.is_smooth() {
        compass_search(target, found)
    } else {
        found
    }
}

/// The Laplace approximation of a smooth, nearly Gaussian density that is close to `start`, to a
/// hundredth of a standard deviation, in about a tenth of the work. None if it is not so close.
pub fn nearby_mode(target: &dyn LogDensity, start: &Gaussian) -> Option<Gaussian> {
    /// The squared length of a step after which the next would be negligible.
    const SHORT: f64 = 0.01;
    let size = target.dimension();
    let probes = Mat::from_fn(size + 1, size, |s, j| FINE_STEP * f64::from(s == j));
    let mut law = start.clone();
    for _ in 0..3 {
        let gradients = target
            .energies_and_gradients(law.transform(probes.as_ref()).as_ref())
            .1;
        let slopes = Some(gradients * law.spread.transpose()).filter(|all| all.is_all_finite())?;
        let change = |i, j| (slopes[(i, j)] - slopes[(size, j)]) / FINE_STEP;
        let hessian = Mat::from_fn(size, size, |i, j| 0.5 * (change(i, j) + change(j, i)));
        if (&hessian - Mat::<f64>::identity(size, size)).norm_max() > 0.5 {
            return None;
        }
        let factor = hessian.llt(Side::Lower).ok()?;
        let (mut axes, mut step) = (law.spread, slopes.row(size).transpose().to_owned());
        factor.L().solve_lower_triangular_in_place(axes.as_mut());
        factor
            .L()
            .solve_lower_triangular_in_place(step.as_mat_mut());
        law = with_axes(law.mean - axes.transpose() * &step, axes.as_ref());
        if step.squared_norm_l2() < SHORT {
            return Some(law);
        }
    }
    None
}

/// Newton's method stalls at a kink or an edge. This goes on along the coordinates and the law's
/// axes, with ever shorter steps, until none changes the energy much.
fn compass_search(target: &dyn LogDensity, mut best: Optimum) -> Optimum {
    let size = target.dimension();
    let straight = Mat::from_fn(4 * size, size, |s, j| {
        let along = if s / 2 < size {
            best.law.spread[(s / 2, j)]
        } else {
            f64::from(s / 2 - size == j) * best.law.sd(j)
        };
        [along, -along][s % 2]
    });
    // The way down may run along an edge that is askew to all of those.
    let count = 4 * size
        + if target.has_edges() && size > 1 {
            64 * size
        } else {
            0
        };
    let random = &mut Streams::new(0, 0, 0).posterior;
    let mut length = 1.0;
    for _ in (0..MOST_STEPS).take_while(|_| !target.cancel().is_raised()) {
        let askew = normals(count - 4 * size, size, random);
        let scale = (0..size)
            .map(|j| best.law.sd(j))
            .fold(f64::INFINITY, f64::min);
        let trials = Mat::from_fn(count, size, |s, j| {
            let along = s
                .checked_sub(4 * size)
                .map_or_else(|| straight[(s, j)], |s| scale * askew[(s, j)]);
            best.law.mean[j] + length * along
        });
        let found = target.energies(trials.as_ref());
        let changes = (0..count).map(|s| found.total(s) - best.objective);
        let mut finite = changes.filter(|change| change.is_finite()).peekable();
        if finite.peek().is_some() && finite.all(|change| change.abs() < ROUGH_TOLERANCE) {
            break;
        }
        match found
            .least()
            .filter(|&s| found.total(s) < best.objective - 0.01 * ROUGH_TOLERANCE)
        {
            Some(s) => {
                (best.law.mean, best.loss, best.objective) = (
                    trials.row(s).transpose().to_owned(),
                    found.losses[s],
                    found.total(s),
                )
            }
            None => length /= 3.0,
        }
    }
    best
}

/// None if they overflow along some axes, which it then shortens.
fn derivatives(
    target: &dyn LogDensity,
    point: &Col<f64>,
    axes: &mut Mat<f64>,
) -> Option<Derivatives> {
    let size = point.nrows();
    let step = if target.is_smooth() { FINE_STEP } else { 1.0 };
    let probes = Mat::from_fn(2 * size + 1, size, |s, j| match s / size {
        0 => point[j] + step * axes[(s, j)],
        1 => point[j] - step * axes[(s - size, j)],
        _ => point[j],
    });
    let gradients = target.energies_and_gradients(probes.as_ref()).1 * axes.transpose();
    let change = (gradients.subrows(0, size) - gradients.subrows(size, size)) / (2.0 * step);
    // A long axis may have stepped far past where the energy is quadratic.
    let overlong: Vec<usize> = (0..size)
        .filter(|&k| !change.row(k).is_all_finite() || change[(k, k)].abs() > 1e8)
        .collect();
    for &k in &overlong {
        axes.row_mut(k).iter_mut().for_each(|x| *x *= 1e-2);
    }
    let gradient = gradients.row(2 * size).transpose().to_owned();
    (overlong.is_empty() && gradient.is_all_finite()).then(|| Derivatives {
        gradient,
        hessian: 0.5 * (&change + change.transpose()),
    })
}

/// A point along `step` whose energy is below `energy`, with its loss and energy.
fn lower_point(
    target: &dyn LogDensity,
    point: &Col<f64>,
    step: &Col<f64>,
    energy: f64,
) -> Option<(Col<f64>, f64, f64)> {
    (0..ROUNDS).find_map(|round| {
        let length = |s: usize| 0.5_f64.powi((round * HALVINGS + s) as i32);
        let trials = Mat::from_fn(HALVINGS, point.nrows(), |s, j| {
            point[j] + length(s) * step[j]
        });
        let found = target.energies(trials.as_ref());
        let best = found.least()?;
        (found.total(best) < energy).then(|| {
            (
                trials.row(best).transpose().to_owned(),
                found.losses[best],
                found.total(best),
            )
        })
    })
}

/// The Gaussian whose covariance is AᵀA, for the rows A of `axes`.
fn with_axes(mean: Col<f64>, axes: MatRef<f64>) -> Gaussian {
    let factor = TriangularFactor::of(axes.reverse_cols()).0;
    Gaussian::with_spread(mean, factor.reverse_rows_and_cols().transpose().to_owned())
}
