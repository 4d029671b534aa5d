//! Minimises ρ(h) + KL(ρ‖π) over Gaussians ρ for any density, with averages on fixed points.
//!
//! The search is in the standard coordinates of a law near the optimum, where the objective's
//! Hessian is close to the identity.

use super::density::LogDensity;
use super::gaussian::{Gaussian, mirrored_normals};
use super::optimum::{Family, Optimum};
use crate::numerics::descent::minimise;
use crate::numerics::moments::dot;
use crate::numerics::quadrature::hermite;
use crate::numerics::random::{Generator, Streams};
use crate::numerics::triangular::TriangularFactor;
use faer::{Col, Mat};
use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::LazyLock;

/// Points and weights that stand for a standard normal law.
#[derive(Clone)]
pub struct Cubature {
    pub points: Mat<f64>,
    pub weights: Vec<f64>,
}

impl Cubature {
    /// A Gauss–Hermite rule up to two dimensions. Beyond them, fixed draws.
    pub fn new(dimension: usize) -> Self {
        static PRODUCTS: LazyLock<[Cubature; 2]> =
            LazyLock::new(|| [Cubature::product(16, 1), Cubature::product(7, 2)]);
        if let Some(product) = PRODUCTS.get(dimension - 1) {
            return product.clone();
        }
        Self::drawn(
            64 + 4 * dimension,
            dimension,
            &mut Streams::new(0, 0, 0).posterior,
        )
    }

    /// An even `count` of normal draws, with their moments made exact to the third order.
    pub fn drawn(count: usize, dimension: usize, random: &mut Generator) -> Self {
        let mut points = mirrored_normals(count, dimension, random);
        let root = TriangularFactor::of(points.as_ref()).0;
        root.solve_lower_triangular_in_place(points.transpose_mut());
        Self {
            points: (count as f64).sqrt() * points,
            weights: vec![1.0 / count as f64; count],
        }
    }

    fn product(nodes: usize, dimension: usize) -> Self {
        let (rule, count) = (hermite(nodes), nodes.pow(dimension as u32));
        let node = |s: usize, j: usize| rule[s / nodes.pow(j as u32) % nodes];
        Self {
            points: Mat::from_fn(count, dimension, |s, j| node(s, j).at),
            weights: (0..count)
                .map(|s| (0..dimension).map(|j| node(s, j).weight).product())
                .collect(),
        }
    }
}

/// The best law of a variational `family` that is reached from `start`.
pub fn variational_from(target: &dyn LogDensity, family: Family, start: &Gaussian) -> Optimum {
    let (size, rule) = (target.dimension(), Cubature::new(target.dimension()));
    let is_diagonal = family == Family::MeanField;
    let own_sd = |i, j| {
        if i == j {
            start.root.row(j).norm_l2().recip()
        } else {
            0.0
        }
    };
    let first_spread = if is_diagonal {
        Mat::from_fn(size, size, own_sd)
    } else {
        start.spread.clone()
    };
    // The variables are the mean's shift, then these entries of the factor that turns the spread.
    let entries: Vec<(usize, usize)> = (0..size)
        .flat_map(|i| (if is_diagonal { i } else { 0 }..=i).map(move |j| (i, j)))
        .collect();
    let stretch = |x: f64| (FRAC_1_SQRT_2 * x).exp();
    let law_at = |x: &[f64]| {
        let mut factor = Mat::<f64>::zeros(size, size);
        for (&(i, j), &x) in entries.iter().zip(&x[size..]) {
            factor[(i, j)] = if i == j { stretch(x) } else { x };
        }
        let mean = &start.mean + start.spread.transpose() * Col::from_fn(size, |j| x[j]);
        Gaussian::with_spread(mean, factor * &first_spread)
    };
    let weights = Col::from_fn(rule.weights.len(), |s| rule.weights[s]);
    let objective = |x: &[f64]| {
        let law = law_at(x);
        let (energies, gradients) =
            target.energies_and_gradients(law.transform(rule.points.as_ref()).as_ref());
        let gradients = weights.as_diagonal() * gradients;
        let shift = &start.spread * Col::from_fn(size, |j| gradients.col(j).sum());
        let turn = rule.points.transpose() * gradients * first_spread.transpose();
        let slopes = entries
            .iter()
            .zip(&x[size..])
            .map(|(&(i, j), &x)| match i == j {
                true => FRAC_1_SQRT_2 * (turn[(i, i)] * stretch(x) - 1.0),
                false => turn[(i, j)],
            });
        let energy = dot(&energies.losses, &rule.weights) + dot(&energies.penalties, &rule.weights);
        let entropy = 0.5 * size as f64 - law.log_scale();
        (
            energy - target.prior_log_scale() - entropy,
            shift.iter().copied().chain(slopes).collect(),
        )
    };
    let tolerance = if target.is_smooth() { 1e-9 } else { 1e-4 };
    let least = minimise(
        objective,
        vec![0.0; size + entries.len()],
        tolerance,
        target.cancel(),
    );
    let law = law_at(&least.at);
    let losses = target
        .energies(law.transform(rule.points.as_ref()).as_ref())
        .losses;
    Optimum {
        law,
        loss: dot(&losses, &rule.weights),
        objective: least.value,
        steps: least.steps,
        converged: least.converged,
    }
}

/// The best Gaussian near a mode, or failing that its Laplace approximation.
pub fn best_gaussian(target: &dyn LogDensity, mode: &Optimum) -> Optimum {
    let fitted = variational_from(target, Family::FullRank, &mode.law);
    if fitted.converged && fitted.objective.is_finite() {
        fitted
    } else {
        mode.clone()
    }
}
