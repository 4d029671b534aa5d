//! A polynomial that stands in for a costly density near its mode.
//!
//! On a table of n rows, the term of degree k in standard coordinates is of size n^(1 − k/2). So a
//! quartic through a few hundred points gives the energy at many thousands. It is used only if it
//! matches fresh points, and only inside the ball that those came from.

use super::density::{Energies, LogDensity};
use super::gaussian::{Gaussian, normals, scaled_rows, squared_lengths};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;
use faer::linalg::solvers::SolveLstsq;
use faer::{Col, Mat, MatRef};

const DEGREE: usize = 4;
/// The largest error, in nats, at any of the fresh points.
const TOLERANCE: f64 = 5e-4;
const FRESH_POINTS: usize = 64;
const POINTS_PER_TERM: usize = 3;
/// With fewer rows it would seldom pass, and would save little.
const LEAST_ROWS: usize = 2_000;
const MOST_COORDINATES: usize = 9;

pub struct Interpolant<'a> {
    target: &'a dyn LogDensity,
    law: &'a Gaussian,
    radius: f64,
    /// Each monomial but the constant, as an earlier one times a coordinate.
    monomials: Vec<(usize, usize)>,
    /// A column for the loss, and one for the penalty.
    coefficients: Mat<f64>,
}

impl<'a> Interpolant<'a> {
    /// None unless it is accurate, and cheaper than this many `uses` of the density itself.
    pub fn new(target: &'a dyn LogDensity, law: &'a Gaussian, uses: usize) -> Option<Self> {
        let size = target.dimension();
        if target.rows() < LEAST_ROWS || size > MOST_COORDINATES || !target.is_smooth() {
            return None;
        }
        let mut found = Self {
            target,
            law,
            radius: (size as f64).sqrt() + 3.5,
            monomials: monomials(size),
            coefficients: Mat::new(),
        };
        let fitted = POINTS_PER_TERM * (found.monomials.len() + 1);
        let count = fitted + FRESH_POINTS;
        if 4 * count > uses {
            return None;
        }
        let directions = normals(count, size, &mut Streams::new(0, 0, 0).posterior);
        let squares = squared_lengths(directions.as_ref());
        let length = |s: usize| found.radius * ((s % 16 + 1) as f64 / 16.0 / squares[s]).sqrt();
        let points = scaled_rows(directions.as_ref(), Col::from_fn(count, length).as_ref());
        let exact = target.energies(law.transform(points.as_ref()).as_ref());
        let values = Mat::from_fn(count, 2, |s, k| [exact.losses[s], exact.penalties[s]][k]);
        let basis = found.basis(points.as_ref());
        found.coefficients = (basis.subrows(0, fitted).qr()).solve_lstsq(values.subrows(0, fitted));
        let errors = basis * &found.coefficients - values;
        (errors.is_all_finite() && errors.norm_max() < TOLERANCE).then_some(found)
    }

    /// Each monomial, at each of these standard `points`.
    fn basis(&self, points: MatRef<f64>) -> Mat<f64> {
        let mut basis = Mat::ones(points.nrows(), self.monomials.len() + 1);
        for (k, &(earlier, j)) in self.monomials.iter().enumerate() {
            for s in 0..points.nrows() {
                basis[(s, k + 1)] = basis[(s, earlier)] * points[(s, j)] / self.radius;
            }
        }
        basis
    }
}

/// The coordinates of a monomial never decrease, so each is listed once.
fn monomials(size: usize) -> Vec<(usize, usize)> {
    let (mut all, mut last_degree) = (vec![(0, 0)], 0..1);
    for _ in 0..DEGREE {
        for earlier in last_degree.clone() {
            all.extend((all[earlier].1..size).map(|j| (earlier, j)));
        }
        last_degree = last_degree.end..all.len();
    }
    all.split_off(1)
}

impl LogDensity for Interpolant<'_> {
    fn dimension(&self) -> usize {
        self.target.dimension()
    }

    fn rows(&self) -> usize {
        self.target.rows()
    }

    fn cancel(&self) -> &Cancel {
        self.target.cancel()
    }

    fn energies(&self, draws: MatRef<f64>) -> Energies {
        const BLOCK: usize = 256;
        let points = self.law.standardised(draws);
        let (mut losses, mut penalties) = (Vec::new(), Vec::new());
        for first in (0..draws.nrows()).step_by(BLOCK) {
            let block = points.subrows(first, BLOCK.min(draws.nrows() - first));
            let values = self.basis(block) * &self.coefficients;
            losses.extend(values.col_as_slice(0));
            penalties.extend(values.col_as_slice(1));
        }
        let squares = squared_lengths(points.as_ref());
        let far = Vec::from_iter((0..draws.nrows()).filter(|&s| squares[s].sqrt() > self.radius));
        let outside = Mat::from_fn(far.len(), draws.ncols(), |k, j| draws[(far[k], j)]);
        if !far.is_empty() {
            let exact = self.target.energies(outside.as_ref());
            for (k, s) in far.into_iter().enumerate() {
                (losses[s], penalties[s]) = (exact.losses[k], exact.penalties[k]);
            }
        }
        Energies { losses, penalties }
    }

    /// By central differences, which cost next to nothing inside the ball.
    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Energies, Mat<f64>) {
        const STEP: f64 = 1e-2;
        let squares = squared_lengths(self.law.standardised(draws).as_ref());
        if squares
            .iter()
            .any(|square| square.sqrt() + STEP > self.radius)
        {
            return self.target.energies_and_gradients(draws);
        }
        let (count, size) = draws.shape();
        let moved = |k: usize, step: f64| {
            let shifted = |s, j| draws[(s, j)] + step * self.law.spread[(k, j)];
            self.energies(Mat::from_fn(count, size, shifted).as_ref())
        };
        let ends = Vec::from_iter((0..size).map(|k| [moved(k, STEP), moved(k, -STEP)]));
        let slope = |s, k: usize| (ends[k][0].total(s) - ends[k][1].total(s)) / (2.0 * STEP);
        let gradients = Mat::from_fn(count, size, slope) * self.law.root.transpose();
        (self.energies(draws), gradients)
    }

    fn prior_log_scale(&self) -> f64 {
        self.target.prior_log_scale()
    }
}
