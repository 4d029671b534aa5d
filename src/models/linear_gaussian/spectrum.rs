//! A linear-Gaussian model in the basis where its precision A and prior covariance Λ are diagonal.

use crate::contract::InputError;
use crate::numerics::random::Streams;
use crate::numerics::strips::Strips;
use faer::{Mat, MatRef};
use std::sync::OnceLock;

/// Directions that share an eigenvalue of A and of Λ.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub precision: f64,
    pub prior_var: f64,
    pub multiplicity: usize,
    /// The signed length of θ₀ within these directions.
    pub truth: f64,
}

pub struct Spectrum {
    pub(super) modes: Vec<Mode>,
    /// None where A is diagonal already.
    pub(super) rotation: Option<Rotation>,
    /// The law of the noise's length across θ₀, where one mode has several directions.
    across: Option<OnceLock<Strips>>,
}

/// The law of the z in a dataset X̄ = θ₀ + z/√(n·precision), as far as a posterior depends on it.
/// Each mode takes a draw `along` θ₀, then one `across` it, so alike directions cost O(1).
#[derive(Clone, Copy)]
pub(super) struct Noise<'a> {
    pub along: &'static Strips,
    pub across: Option<&'a Strips>,
}

pub(super) struct Rotation {
    /// The eigenvectors of A, as columns.
    pub vectors: Mat<f64>,
    /// The diagonal of A in the original coordinates.
    pub diagonal: Vec<f64>,
}

impl Spectrum {
    /// `d` coordinates that are alike, each with θ₀ = `truth`.
    pub fn isotropic(d: usize, precision: f64, prior_var: f64, truth: f64) -> Self {
        let mode = Mode {
            precision,
            prior_var,
            multiplicity: d,
            truth: truth * (d as f64).sqrt(),
        };
        Self {
            modes: vec![mode],
            rotation: None,
            across: (d > 1).then(OnceLock::new),
        }
    }

    /// One coordinate for each mode, whose multiplicity must be 1.
    pub fn diagonal(modes: Vec<Mode>) -> Self {
        Self {
            modes,
            rotation: None,
            across: None,
        }
    }

    /// A = `root`ᵀ·`root`, for a `root` with at least as many rows as columns, and Λ = `prior_var`·I.
    /// Working from the root keeps the small eigenvalues of an ill-conditioned A.
    pub fn from_root(root: MatRef<f64>, truth: &[f64], prior_var: f64) -> Result<Self, InputError> {
        let singular = || InputError::new("the precision matrix is singular");
        let svd = root.thin_svd().map_err(|_| singular())?;
        let mode = |(value, vector): (&f64, faer::ColRef<f64>)| Mode {
            precision: value * value,
            prior_var,
            multiplicity: 1,
            truth: vector.iter().zip(truth).map(|(v, t)| v * t).sum(),
        };
        let modes: Vec<_> = svd
            .S()
            .column_vector()
            .iter()
            .zip(svd.V().col_iter())
            .map(mode)
            .collect();
        if modes.len() < truth.len() || !modes.iter().all(|mode| mode.precision.is_normal()) {
            return Err(singular());
        }
        let diagonal = root
            .col_iter()
            .map(|column| column.squared_norm_l2())
            .collect();
        let rotation = Some(Rotation {
            vectors: svd.V().to_owned(),
            diagonal,
        });
        Ok(Self {
            modes,
            rotation,
            across: None,
        })
    }

    pub(super) fn dimension(&self) -> usize {
        self.modes.iter().map(|mode| mode.multiplicity).sum()
    }

    pub(super) fn noise(&self) -> Noise<'_> {
        let chi = || Strips::chi(self.dimension() - 1);
        Noise {
            along: Strips::normal(),
            across: self.across.as_ref().map(|law| law.get_or_init(chi)),
        }
    }

    /// All of z, for the dataset that the [`Noise`] would give.
    pub(super) fn draw_noise(&self, streams: &mut Streams, noise: &mut [f64]) {
        let law = self.noise();
        let Some(across) = law.across else {
            return noise.fill_with(|| law.along.draw(&mut streams.data));
        };
        // Across (1, …, 1), z points in a uniform direction, independently of its length.
        let [along, length] = [law.along, across].map(|law| law.draw(&mut streams.data));
        noise.fill_with(|| law.along.draw(&mut streams.data_detail));
        let d = noise.len() as f64;
        let mean = noise.iter().sum::<f64>() / d;
        let spread: f64 = noise.iter().map(|z| (z - mean).powi(2)).sum();
        let stretch = length / spread.sqrt();
        let shift = along / d.sqrt();
        noise
            .iter_mut()
            .for_each(|z| *z = shift + stretch * (*z - mean));
    }

    /// The `j`-th of the d directions, as a mode of its own.
    pub(super) fn direction(&self, j: usize) -> Mode {
        let mode = self.modes[j.min(self.modes.len() - 1)];
        Mode {
            multiplicity: 1,
            truth: mode.truth / (mode.multiplicity as f64).sqrt(),
            ..mode
        }
    }

    /// The directions that make up an original coordinate, each with its weight.
    pub(super) fn loadings(&self, coordinate: usize) -> Vec<(usize, f64)> {
        match &self.rotation {
            Some(rotation) => rotation
                .vectors
                .row(coordinate)
                .iter()
                .copied()
                .enumerate()
                .collect(),
            None => vec![(coordinate, 1.0)],
        }
    }

    /// Aⱼⱼ in the original coordinates.
    pub(super) fn coordinate_precision(&self, j: usize) -> f64 {
        self.rotation
            .as_ref()
            .map_or(self.direction(j).precision, |r| r.diagonal[j])
    }
}
