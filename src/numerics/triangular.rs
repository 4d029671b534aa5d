//! Triangular matrices: their products, and the factor of a tall matrix that least squares needs.

use faer::linalg::matmul::matmul;
use faer::{Accum, Col, Mat, MatRef, Par};
use std::ops::Range;

/// A column is dependent if earlier ones explain all but this share of its length.
const DEPENDENT: f64 = 1e-11;

/// A lower-triangular L with LLᵀ = XᵀX, found without squaring the condition number of X.
///
/// Rows of X are rotated in one at a time. Unlike faer's QR, which passes over nearly dependent
/// columns, this always leaves column j's unexplained length at Lⱼⱼ.
#[derive(Clone, Debug)]
pub struct TriangularFactor(pub Mat<f64>);

impl TriangularFactor {
    pub fn of(matrix: MatRef<f64>) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)])
    }

    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let (mut lower, mut row) = (Mat::zeros(columns, columns), vec![0.0; columns]);
        for i in 0..rows {
            row.iter_mut()
                .enumerate()
                .for_each(|(j, x)| *x = entry(i, j));
            rotate_in(&mut lower, &mut row);
        }
        Self(lower)
    }

    /// The factor of X with the rows of diag(`diagonal`) appended.
    pub fn with_ridge(mut self, diagonal: impl Iterator<Item = f64>) -> Self {
        for (j, value) in diagonal.enumerate() {
            let mut row = vec![0.0; self.0.nrows()];
            row[j] = value;
            rotate_in(&mut self.0, &mut row);
        }
        self
    }

    /// The factor of X without one column.
    pub fn without(&self, column: usize) -> Self {
        let size = self.0.nrows();
        Self::from_fn(size, size - 1, |i, j| {
            self.0[(j + usize::from(j >= column), i)]
        })
    }

    /// The first of the leading `columns` that is a combination of earlier ones.
    pub fn first_dependent(&self, columns: usize) -> Option<usize> {
        (0..columns).find(|&j| self.0[(j, j)] <= DEPENDENT * self.length(j))
    }

    /// The least-squares coefficients of `column` on the columns before it.
    pub fn regress(&self, column: usize) -> Col<f64> {
        let mut coefficients = self.0.row(column).get(..column).transpose().to_owned();
        let upper = self.0.get(..column, ..column).transpose();
        upper.solve_upper_triangular_in_place(coefficients.as_mut());
        coefficients
    }

    /// A sentence on why these `rows` do not determine the leading columns, if they do not.
    pub fn collinearity(&self, terms: &[String], rows: usize) -> Option<String> {
        if rows < terms.len() {
            return Some(format!(
                "{rows} rows cannot determine {} terms: choose fewer with --predictors",
                terms.len()
            ));
        }
        let dependent = self.collinear(terms.len())?;
        Some(format!(
            "the columns {} are collinear",
            listed(terms, dependent)
        ))
    }

    /// The first of the leading `columns` that is a combination of earlier ones, after those.
    pub fn collinear(&self, columns: usize) -> Option<Vec<usize>> {
        let last = self.first_dependent(columns)?;
        let coefficients = self.regress(last);
        let matters = |j: &usize| {
            *j == last || coefficients[*j].abs() * self.length(*j) > 1e-6 * self.length(last)
        };
        Some((0..=last).filter(matters).collect())
    }

    /// The Euclidean length of a column of X.
    pub fn length(&self, column: usize) -> f64 {
        self.0.row(column).norm_l2()
    }
}

/// The quoted names of some terms, or of the first few.
pub fn listed(terms: &[String], chosen: impl IntoIterator<Item = usize>) -> String {
    const SHOWN: usize = 8;
    let names: Vec<String> = chosen
        .into_iter()
        .map(|j| format!("'{}'", terms[j]))
        .collect();
    match names.len().checked_sub(SHOWN) {
        Some(more @ 1..) => format!("{} and {more} more", names[..SHOWN].join(", ")),
        _ => names.join(", "),
    }
}

/// The inverse of a lower-triangular matrix.
pub fn inverse_of_lower(lower: MatRef<f64>) -> Mat<f64> {
    let mut inverse = Mat::identity(lower.nrows(), lower.ncols());
    lower.solve_lower_triangular_in_place(inverse.as_mut());
    inverse
}

/// Givens rotations that add `row`·`row`ᵀ to `lower`·`lower`ᵀ.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn rotate_in(lower: &mut Mat<f64>, row: &mut [f64]) {
    for j in 0..row.len() {
        let (column, rest) = (&mut lower.col_as_slice_mut(j)[j..], &mut row[j..]);
        let length = (column[0] * column[0] + rest[0] * rest[0]).sqrt();
        if rest[0] != 0.0 && length > 0.0 {
            let (cos, sin) = (column[0] / length, rest[0] / length);
            for (kept, new) in column.iter_mut().zip(rest) {
                (*kept, *new) = (cos * *kept + sin * *new, cos * *new - sin * *kept);
            }
        }
    }
}

/// Products with a triangular matrix take its columns this many at a time, and skip the zeros.
const PANEL: usize = 20;

/// `rows`·L, for a lower-triangular L.
pub fn times_lower(rows: MatRef<f64>, lower: MatRef<f64>) -> Mat<f64> {
    by_panels(rows, lower, |panel| panel.start..lower.nrows())
}

/// `rows`·Lᵀ.
pub fn times_lower_transposed(rows: MatRef<f64>, lower: MatRef<f64>) -> Mat<f64> {
    by_panels(rows, lower.transpose(), |panel| 0..panel.end)
}

/// `filled` gives the rows of `right` that are not zero in some of its columns.
fn by_panels(
    left: MatRef<f64>,
    right: MatRef<f64>,
    filled: impl Fn(&Range<usize>) -> Range<usize>,
) -> Mat<f64> {
    let mut product = Mat::zeros(left.nrows(), right.ncols());
    for first in (0..right.ncols()).step_by(PANEL) {
        let panel = first..right.ncols().min(first + PANEL);
        let inner = filled(&panel);
        matmul(
            product.get_mut(.., panel.clone()),
            Accum::Replace,
            left.get(.., inner.clone()),
            right.get(inner, panel),
            1.0,
            Par::Seq,
        );
    }
    product
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_that_skip_the_zeros_are_the_whole_products() {
        for size in [1, PANEL, 2 * PANEL + 3] {
            let entry = |i: usize, j: usize| ((3 * i + 7 * j) % 11) as f64 - 5.0;
            let rows = Mat::from_fn(5, size, entry);
            let lower = Mat::from_fn(size, size, |i, j| if j <= i { entry(i, j) } else { 0.0 });
            assert_eq!(times_lower(rows.as_ref(), lower.as_ref()), &rows * &lower);
            let transposed = times_lower_transposed(rows.as_ref(), lower.as_ref());
            assert_eq!(transposed, &rows * lower.transpose());
        }
    }
}
