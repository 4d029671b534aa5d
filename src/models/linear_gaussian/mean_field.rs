//! The quantities that mix the modes when the posterior is diagonal in another basis than A's.

use super::forms::Shrinkage;
use super::spectrum::Rotation;
use faer::linalg::solvers::{Llt, Solve};
use faer::{Mat, MatRef, Side};

/// `constant` + vᵀ·`matrix`·v with v = `offset` + `scale`∘z.
pub struct DenseForm {
    constant: f64,
    offset: Vec<f64>,
    scale: Vec<f64>,
    matrix: Mat<f64>,
}

impl DenseForm {
    /// Evaluates it on each row of `noise`.
    pub fn evaluate(&self, noise: MatRef<f64>, values: &mut [f64]) {
        let shifted = |i, j| self.offset[j] + self.scale[j] * noise[(i, j)];
        let vectors = Mat::from_fn(noise.nrows(), noise.ncols(), shifted);
        let images = &vectors * &self.matrix;
        for (i, value) in values.iter_mut().enumerate() {
            *value = self.constant + vectors.row(i) * images.row(i).transpose();
        }
    }
}

/// The mean-field posterior at one n. Matrices are in A's eigenbasis.
pub struct MeanField<'a> {
    pub rotation: &'a Rotation,
    /// By eigenvector.
    pub centres: &'a [Shrinkage],
    /// By original coordinate: their variances are Q.
    pub widths: &'a [Shrinkage],
}

impl MeanField<'_> {
    /// ½ log det(I + Q⁻¹C).
    pub fn information(&self) -> Option<f64> {
        Some(PlusIdentity::new(self.signal_to_noise().as_ref())?.half_log_det)
    }

    /// ½ log det(I + H) − ½ log det(I + (1 − 1/n)·H), as a single determinant that is near 1.
    pub fn one_observations_information(&self, n: f64) -> Option<f64> {
        let ratio = self.signal_to_noise();
        let others = PlusIdentity::new((&ratio * (1.0 - 1.0 / n)).as_ref())?.cholesky;
        let mut share = ratio / n;
        others.L().solve_lower_triangular_in_place(share.as_mut());
        others
            .L()
            .solve_lower_triangular_in_place(share.transpose_mut());
        Some(PlusIdentity::new(share.as_ref())?.half_log_det)
    }

    /// KL(ρ̂‖ρ̄) = I + ½(zᵀBz − tr B), with B = (I+H)⁻¹H.
    pub fn information_form(&self) -> Option<DenseForm> {
        let ratio = self.signal_to_noise();
        let factor = PlusIdentity::new(ratio.as_ref())?;
        let matrix = factor.cholesky.solve(&ratio) * 0.5;
        let constant = factor.half_log_det - matrix.diagonal().column_vector().sum();
        let d = self.centres.len();
        Some(DenseForm {
            constant,
            offset: vec![0.0; d],
            scale: vec![1.0; d],
            matrix,
        })
    }

    /// −log(1 − E H²) = ½ log det G + bᵀA·G⁻¹b/8, with G = I + TA/4.
    pub fn hellinger_exponent(&self) -> Option<f64> {
        let mut total = self.quarter_covariance();
        let spreads = self.whitened(Shrinkage::spread);
        spreads
            .iter()
            .enumerate()
            .for_each(|(j, s)| total[(j, j)] += s * s / 4.0);
        let factor = PlusIdentity::new(total.as_ref())?;
        let bias = faer::Col::from_iter(self.whitened(Shrinkage::bias));
        Some(factor.half_log_det + bias.transpose() * factor.cholesky.solve(&bias) / 8.0)
    }

    /// The same for one dataset: Q for T, and that dataset's error for b.
    pub fn hellinger_form(&self) -> Option<DenseForm> {
        let factor = PlusIdentity::new(self.quarter_covariance().as_ref())?;
        let d = self.centres.len();
        Some(DenseForm {
            constant: factor.half_log_det,
            offset: self.whitened(Shrinkage::bias),
            scale: self.whitened(Shrinkage::spread),
            matrix: factor.cholesky.solve(Mat::<f64>::identity(d, d)) / 8.0,
        })
    }

    /// H = C^½·Q⁻¹·C^½.
    fn signal_to_noise(&self) -> Mat<f64> {
        let spreads: Vec<f64> = self.centres.iter().map(Shrinkage::spread).collect();
        self.rotation
            .sandwich(&spreads, |j| self.widths[j].variance.recip())
    }

    /// A^½·Q·A^½/4.
    fn quarter_covariance(&self) -> Mat<f64> {
        self.rotation
            .sandwich(&self.whitened(|_| 0.5), |j| self.widths[j].variance)
    }

    fn whitened(&self, length: impl Fn(&Shrinkage) -> f64) -> Vec<f64> {
        self.centres
            .iter()
            .map(|centre| length(centre) * centre.hellinger_precision.sqrt())
            .collect()
    }
}

impl Rotation {
    /// diag(`outer`)·Uᵀ·diag(`inner`)·U·diag(`outer`).
    fn sandwich(&self, outer: &[f64], inner: impl Fn(usize) -> f64) -> Mat<f64> {
        let d = outer.len();
        let root = Mat::from_fn(d, d, |i, j| {
            inner(i).sqrt() * self.vectors[(i, j)] * outer[j]
        });
        root.transpose() * &root
    }

    /// ½ log det(I + α·diag(A)·A⁻¹), from A's eigenvalues.
    pub fn information_limit(
        &self,
        precisions: impl Iterator<Item = f64>,
        alpha: f64,
    ) -> Option<f64> {
        let outer: Vec<f64> = precisions
            .map(|precision| (alpha / precision).sqrt())
            .collect();
        Some(PlusIdentity::new(self.sandwich(&outer, |j| self.diagonal[j]).as_ref())?.half_log_det)
    }
}

/// The factorisation of I + M for a positive semi-definite M.
struct PlusIdentity {
    cholesky: Llt<f64>,
    half_log_det: f64,
}

impl PlusIdentity {
    fn new(matrix: MatRef<f64>) -> Option<Self> {
        let d = matrix.nrows();
        let cholesky = (matrix + Mat::<f64>::identity(d, d))
            .llt(Side::Lower)
            .ok()?;
        // Lᵢᵢ² − 1 is formed without the 1, so that a tiny M keeps its digits.
        let excess = |i| matrix[(i, i)] - cholesky.L().row(i).subcols(0, i).squared_norm_l2();
        let half_log_det = (0..d).map(|i| 0.5 * excess(i).ln_1p()).sum();
        Some(Self {
            cholesky,
            half_log_det,
        })
    }
}
