//! An equal mixture of Student laws: Gaussians with heavier tails.

use super::density::InitialLaw;
use super::gaussian::{Gaussian, normals, scaled_rows, squared_lengths};
use crate::numerics::random::Generator;
use crate::numerics::special::log_sum_exp;
use crate::numerics::triangular::times_lower_transposed;
use faer::{Col, Mat, MatRef};
use rand_distr::{ChiSquared, Distribution};
use std::f64::consts::PI;

pub struct Students {
    /// Their locations and scales.
    pub laws: Vec<Gaussian>,
    pub freedom: f64,
}

/// The degrees of freedom that cost a Gaussian posterior a few percent of its effective draws.
pub fn usual_freedom(dimension: usize) -> f64 {
    3.0 * dimension as f64 + 6.0
}

/// The factors that turn rows of standard normals into those of a Student law.
pub fn radii(count: usize, freedom: f64, random: &mut Generator) -> Vec<f64> {
    let chi_squared = ChiSquared::new(freedom).expect("the freedom is positive");
    Vec::from_iter((0..count).map(|_| (freedom / chi_squared.sample(random)).sqrt()))
}

/// Independent rows from the standard law.
pub fn standard_draws(
    count: usize,
    dimension: usize,
    freedom: f64,
    random: &mut Generator,
) -> Mat<f64> {
    let radii = Col::from_iter(radii(count, freedom, random));
    scaled_rows(normals(count, dimension, random).as_ref(), radii.as_ref())
}

/// The standard law's log density, as a function of the squared distance from its centre.
pub fn log_density(dimension: usize, freedom: f64) -> impl Fn(f64) -> f64 {
    let size = dimension as f64;
    let peak = libm::lgamma(0.5 * (freedom + size))
        - libm::lgamma(0.5 * freedom)
        - 0.5 * size * (PI * freedom).ln();
    move |square| peak - 0.5 * (freedom + size) * (square / freedom).ln_1p()
}

/// Some draws as one law of the mixture sees them.
struct Part {
    /// In its standard coordinates.
    standard: Mat<f64>,
    squares: Vec<f64>,
    /// Its weighted log density.
    logs: Vec<f64>,
}

impl Students {
    fn parts(&self, draws: MatRef<f64>) -> Vec<Part> {
        let standard_log = log_density(draws.ncols(), self.freedom);
        let part = |law: &Gaussian| {
            let standard = law.standardised(draws);
            let squares = squared_lengths(standard.as_ref());
            let log_factor = law.log_scale() - (self.laws.len() as f64).ln();
            let log = |&square: &f64| log_factor + standard_log(square);
            Part {
                logs: squares.iter().map(log).collect(),
                standard,
                squares,
            }
        };
        self.laws.iter().map(part).collect()
    }
}

fn energies_of(parts: &[Part]) -> Vec<f64> {
    let mut row = vec![0.0; parts.len()];
    let energy = |s: usize| {
        (row.iter_mut().zip(parts)).for_each(|(x, part)| *x = part.logs[s]);
        -log_sum_exp(&row)
    };
    (0..parts[0].logs.len()).map(energy).collect()
}

impl InitialLaw for Students {
    /// The laws take turns.
    fn draws(&self, count: usize, random: &mut Generator) -> Mat<f64> {
        let size = self.laws[0].mean.nrows();
        let each = count.div_ceil(self.laws.len());
        let of_law = |law: &Gaussian| {
            law.transform(standard_draws(each, size, self.freedom, random).as_ref())
        };
        let parts = Vec::from_iter(self.laws.iter().map(of_law));
        Mat::from_fn(count, size, |s, j| {
            parts[s % parts.len()][(s / parts.len(), j)]
        })
    }

    fn energies(&self, draws: MatRef<f64>) -> Vec<f64> {
        energies_of(&self.parts(draws))
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Vec<f64>, Mat<f64>) {
        let parts = self.parts(draws);
        let energies = energies_of(&parts);
        let gradient = |(law, part): (&Gaussian, &Part)| {
            let pulls = Col::from_fn(draws.nrows(), |s| {
                (part.logs[s] + energies[s]).exp() * (self.freedom + draws.ncols() as f64)
                    / (self.freedom + part.squares[s])
            });
            let pulled = scaled_rows(part.standard.as_ref(), pulls.as_ref());
            times_lower_transposed(pulled.as_ref(), law.root.as_ref())
        };
        let each = self.laws.iter().zip(&parts).map(gradient);
        let gradients = each.reduce(|sum, more| sum + more);
        (energies, gradients.expect("a mixture has a law"))
    }

    fn axes(&self) -> Option<Mat<f64>> {
        Some(self.laws[0].spread.clone())
    }
}
