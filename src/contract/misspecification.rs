//! How a model differs from the law that the data really come from.

use faer::{Mat, MatRef, Side};

/// What an experiment says of itself when the truth P₀ is not in its model.
///
/// θ* minimises KL(P₀‖P_θ), and takes the place of θ₀: `sq_error` and `coverage` are about it, and
/// pictures mark it. Such an experiment gives `excess_kl`, `excess_llr` and `excess_renyi`, which
/// are measured against θ*, and measures `free_energy` against θ* too. If it knows its
/// [floor](Self::with_kl_floor), `kl` and `llr` follow, and it gives `renyi` and `hellinger2`
/// against P₀.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Misspecification {
    /// The eigenvalues of J⁻¹V, each with its multiplicity. Empty if they are unknown.
    ratios: Vec<(f64, usize)>,
    /// tr J⁻¹VJ⁻¹.
    pub(crate) sandwich_trace: Option<f64>,
    pub(crate) kl_floor: Option<f64>,
}

impl Misspecification {
    /// From two symmetric matrices at θ*, each with its `dimension`² entries in a row: J, the
    /// expected Hessian of −log p_θ, and V, the variance of its gradient. If J is singular, or
    /// they are unknown as in the default, there is no `safe_alpha` and the guides are scaled.
    ///
    /// # Panics
    /// If a matrix has another number of entries.
    pub fn new(dimension: usize, hessian: &[f64], gradient_variance: &[f64]) -> Self {
        let [hessian, variance] = [hessian, gradient_variance]
            .map(|entries| MatRef::from_column_major_slice(entries, dimension, dimension));
        let Ok(factor) = hessian.llt(Side::Lower) else {
            return Self::default();
        };
        // With J = LLᵀ, first L⁻¹VL⁻ᵀ, and then L⁻ᵀ times that times L⁻¹.
        let mut matrix = variance.to_owned();
        factor.L().solve_lower_triangular_in_place(matrix.as_mut());
        factor
            .L()
            .solve_lower_triangular_in_place(matrix.transpose_mut());
        let ratios = matrix
            .self_adjoint_eigenvalues(Side::Lower)
            .unwrap_or_default();
        let upper = factor.L().transpose();
        upper.solve_upper_triangular_in_place(matrix.as_mut());
        upper.solve_upper_triangular_in_place(matrix.transpose_mut());
        Self {
            ratios: ratios.into_iter().map(|ratio| (ratio, 1)).collect(),
            sandwich_trace: Some(matrix.diagonal().column_vector().sum()),
            kl_floor: None,
        }
    }

    pub(crate) fn of_matrices(hessian: &Mat<f64>, gradient_variance: &Mat<f64>) -> Self {
        let entries = |matrix: &Mat<f64>| {
            Vec::from_iter(matrix.col_iter().flat_map(|column| column.iter().copied()))
        };
        Self::new(
            hessian.nrows(),
            &entries(hessian),
            &entries(gradient_variance),
        )
    }

    /// For V = `dispersion` × J, with tr J⁻¹.
    pub fn dispersed(dispersion: f64, dimension: usize, inverse_fisher_trace: f64) -> Self {
        Self {
            ratios: vec![(dispersion, dimension)],
            sandwich_trace: Some(dispersion * inverse_fisher_trace),
            kl_floor: None,
        }
    }

    /// Gives KL(P₀‖P_θ*). A truth with no density, such as the rows of a table, has none.
    #[must_use]
    pub fn with_kl_floor(self, floor: f64) -> Self {
        Self {
            kl_floor: Some(floor),
            ..self
        }
    }

    /// ½ log det(I + α·J⁻¹V), the limit of a tempered posterior's information.
    pub fn mi_limit(&self, alpha: f64) -> Option<f64> {
        self.trace_of(|ratio| 0.5 * (alpha * ratio).ln_1p())
    }

    /// The sum of `f` over the eigenvalues of J⁻¹V.
    pub(crate) fn trace_of(&self, f: impl Fn(f64) -> f64) -> Option<f64> {
        let terms = self
            .ratios
            .iter()
            .map(|&(ratio, count)| count as f64 * f(ratio));
        terms.reduce(|sum, term| sum + term)
    }

    /// The least eigenvalue of V⁻¹J.
    pub(crate) fn safe_alpha(&self) -> Option<f64> {
        let ratios = self.ratios.iter().map(|pair| pair.0);
        ratios.reduce(f64::max).map(f64::recip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;

    #[test]
    fn two_matrices_give_the_sandwich_and_the_safe_alpha() {
        // J⁻¹ = [[1, −1], [−1, 2]], so J⁻¹V = [[3, −1], [−3, 2]], with eigenvalues (5 ± √13)/2.
        let wrong = Misspecification::new(2, &[2.0, 1.0, 1.0, 1.0], &[3.0, 0.0, 0.0, 1.0]);
        assert_close(
            wrong.safe_alpha().unwrap(),
            2.0 / (5.0 + 13f64.sqrt()),
            1e-12,
        );
        assert_close(wrong.sandwich_trace.unwrap(), 11.0, 1e-12);
        assert_close(wrong.mi_limit(1.0).unwrap(), 3f64.ln(), 1e-12);
        assert_eq!(Misspecification::new(1, &[0.0], &[1.0]).safe_alpha(), None);
    }
}
