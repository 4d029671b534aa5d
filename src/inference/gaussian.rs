//! Gaussian laws, and what is kept of any posterior.

use crate::numerics::random::Generator;
use crate::numerics::triangular::{inverse_of_lower, times_lower};
use faer::{Col, ColMut, ColRef, Mat, MatMut, MatRef, Side, unzip, zip};
use rand_distr::{Distribution, StandardNormal};

/// N(mean, (LLᵀ)⁻¹). Densities and entropies here all leave out the constant (d/2)·log 2π.
#[derive(Clone, Debug)]
pub struct Gaussian {
    pub mean: Col<f64>,
    /// L, lower triangular.
    pub root: Mat<f64>,
    /// L⁻¹, which takes a row of standard normals to a centred draw.
    pub spread: Mat<f64>,
}

/// The moments and entropy of a law, which give its divergence from any Gaussian.
#[derive(Clone, Debug)]
pub struct Summary {
    pub mean: Col<f64>,
    pub covariance: Mat<f64>,
    pub entropy: f64,
}

impl Gaussian {
    pub fn new(mean: Col<f64>, root: Mat<f64>) -> Self {
        Self {
            mean,
            spread: inverse_of_lower(root.as_ref()),
            root,
        }
    }

    /// The centred law with independent coordinates of these precisions.
    pub fn independent(precisions: &[f64]) -> Self {
        let size = precisions.len();
        let (mut root, mut spread) = (Mat::zeros(size, size), Mat::zeros(size, size));
        for (j, precision) in precisions.iter().enumerate() {
            (root[(j, j)], spread[(j, j)]) = (precision.sqrt(), precision.sqrt().recip());
        }
        Self {
            mean: Col::zeros(size),
            root,
            spread,
        }
    }

    /// None unless `covariance` is positive definite.
    pub fn with_covariance(mean: Col<f64>, covariance: MatRef<f64>) -> Option<Self> {
        // Reversing the coordinates turns the Cholesky factor CCᵀ into SᵀS with S lower.
        let factor = covariance.reverse_rows_and_cols().llt(Side::Lower).ok()?;
        let spread = factor.L().reverse_rows_and_cols().transpose().to_owned();
        Some(Self::with_spread(mean, spread))
    }

    pub fn with_spread(mean: Col<f64>, spread: Mat<f64>) -> Self {
        Self {
            mean,
            root: inverse_of_lower(spread.as_ref()),
            spread,
        }
    }

    /// The law with the moments of the weighted rows of `points`, unless they are degenerate.
    pub fn matching(points: MatRef<f64>, weights: &[f64]) -> Option<Self> {
        let weights = ColRef::from_slice(weights);
        let mean = points.transpose() * weights;
        let centred = Mat::from_fn(points.nrows(), points.ncols(), |s, j| {
            points[(s, j)] - mean[j]
        });
        let covariance = centred.transpose() * scaled_rows(centred.as_ref(), weights);
        Self::with_covariance(mean, covariance.as_ref()).filter(|law| law.root.is_all_finite())
    }

    /// From its mean, in standard deviations.
    pub fn squared_distance(&self, point: &Col<f64>) -> f64 {
        (self.root.transpose() * (point - &self.mean)).squared_norm_l2()
    }

    /// The law with its covariance multiplied by `factor`.
    pub fn widened(&self, factor: f64) -> Self {
        let (root, spread) = (&self.root / factor.sqrt(), &self.spread * factor.sqrt());
        Self {
            mean: self.mean.clone(),
            root,
            spread,
        }
    }

    pub fn sd(&self, coordinate: usize) -> f64 {
        self.spread.col(coordinate).norm_l2()
    }

    /// log det L.
    pub fn log_scale(&self) -> f64 {
        self.root
            .diagonal()
            .column_vector()
            .iter()
            .map(|x| x.ln())
            .sum()
    }

    pub fn summary(&self) -> Summary {
        Summary {
            mean: self.mean.clone(),
            covariance: self.spread.transpose() * &self.spread,
            entropy: 0.5 * self.mean.nrows() as f64 - self.log_scale(),
        }
    }

    /// The draws that rows of standard normals stand for.
    pub fn transform(&self, normals: MatRef<f64>) -> Mat<f64> {
        shifted_rows(times_lower(normals, self.spread.as_ref()), &self.mean, 1.0)
    }

    /// `count` draws, in antithetic pairs.
    pub fn draws(&self, count: usize, random: &mut Generator) -> Mat<f64> {
        self.transform(mirrored_normals(count, self.mean.nrows(), random).as_ref())
    }

    /// The rows of standard normals that draws stand for.
    pub fn standardised(&self, draws: MatRef<f64>) -> Mat<f64> {
        let centred = shifted_rows(draws.to_owned(), &self.mean, -1.0);
        times_lower(centred.as_ref(), self.root.as_ref())
    }

    pub fn log_densities(&self, draws: MatRef<f64>) -> Vec<f64> {
        let log_scale = self.log_scale();
        let squares = squared_lengths(self.standardised(draws).as_ref());
        squares
            .into_iter()
            .map(|square| log_scale - 0.5 * square)
            .collect()
    }
}

impl Summary {
    /// KL(this law ‖ `other`).
    pub fn divergence_from(&self, other: &Gaussian) -> f64 {
        self.cross_entropy(other) - self.entropy
    }

    /// −E log `other`(θ) under this law.
    pub fn cross_entropy(&self, other: &Gaussian) -> f64 {
        let shift = (other.root.transpose() * (&self.mean - &other.mean)).squared_norm_l2();
        let product = &self.covariance * &other.root;
        let columns = product.col_iter().zip(other.root.col_iter());
        let trace: f64 = columns.map(|(left, right)| left.transpose() * right).sum();
        0.5 * (shift + trace) - other.log_scale()
    }

    /// E‖θ − `point`‖².
    pub fn squared_error(&self, point: &Col<f64>) -> f64 {
        (&self.mean - point).squared_norm_l2() + self.covariance.diagonal().column_vector().sum()
    }
}

pub fn normals(rows: usize, columns: usize, random: &mut Generator) -> Mat<f64> {
    Mat::from_fn(rows, columns, |_, _| StandardNormal.sample(random))
}

/// Standard normal rows, of which each odd one is the negative of the one before.
pub fn mirrored_normals(rows: usize, columns: usize, random: &mut Generator) -> Mat<f64> {
    let half = normals(rows.div_ceil(2), columns, random);
    Mat::from_fn(rows, columns, |s, j| {
        if s % 2 == 0 {
            half[(s / 2, j)]
        } else {
            -half[(s / 2, j)]
        }
    })
}

/// Each row plus `sign` × `shift`.
pub fn shifted_rows(mut rows: Mat<f64>, shift: &Col<f64>, sign: f64) -> Mat<f64> {
    for (j, shift) in shift.iter().enumerate() {
        (rows.col_as_slice_mut(j).iter_mut()).for_each(|x| *x += sign * shift);
    }
    rows
}

/// The squared length of each row.
pub fn squared_lengths(rows: MatRef<f64>) -> Vec<f64> {
    let mut squares = vec![0.0; rows.nrows()];
    add_squares(&mut squares, rows, &|_| 1.0);
    squares
}

/// Adds each row's squares to its sum, times the `weight` of their column.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn add_squares(sums: &mut [f64], rows: MatRef<f64>, weight: &dyn Fn(usize) -> f64) {
    for (j, column) in rows.col_iter().enumerate() {
        let weight = weight(j);
        zip!(ColMut::from_slice_mut(sums), column)
            .for_each(|unzip!(sum, x)| *sum += weight * *x * *x);
    }
}

/// diag(`factors`)·`rows`. Unlike faer's product with a diagonal, it vectorises.
pub fn scaled_rows(rows: MatRef<f64>, factors: ColRef<f64>) -> Mat<f64> {
    let mut scaled = Mat::zeros(rows.nrows(), rows.ncols());
    scale_rows(scaled.as_mut(), rows, factors);
    scaled
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn scale_rows(scaled: MatMut<f64>, rows: MatRef<f64>, factors: ColRef<f64>) {
    for (to, from) in scaled.col_iter_mut().zip(rows.col_iter()) {
        zip!(to, from, factors).for_each(|unzip!(to, x, factor)| *to = *factor * *x);
    }
}

/// Adds diag(`factors`)·`rows` to `sums`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn add_scaled_rows(sums: &mut Mat<f64>, rows: &Mat<f64>, factors: &[f64]) {
    for j in 0..rows.ncols() {
        let terms = rows.col_as_slice(j).iter().zip(factors);
        for (sum, (x, factor)) in sums.col_as_slice_mut(j).iter_mut().zip(terms) {
            *sum += factor * x;
        }
    }
}
