//! The neighbourhood of a mode, which importance sampling can weigh better than particles do.
//!
//! Particles from the prior can miss a peak that is narrow enough. If it is known, the posterior is
//! cut in two: importance sampling integrates an ellipsoid around the peak, and the particles the rest.

use super::density::{Energies, LogDensity};
use super::gaussian::{Gaussian, squared_lengths};
use crate::numerics::cancel::Cancel;
use faer::{Mat, MatRef};

/// The posterior inside the ellipsoid of `law`, and outside those that are `taken`.
pub struct Region<'a> {
    pub target: &'a dyn LogDensity,
    pub law: &'a Gaussian,
    pub taken: &'a [Gaussian],
}

impl Region<'_> {
    /// An ellipsoid holds all but about 1e-4 of its Gaussian.
    pub fn holds(&self, draws: MatRef<f64>) -> Vec<bool> {
        let size = draws.ncols() as f64;
        let limit = size + 4.0 * (2.0 * size).sqrt() + 9.0;
        let squares = |law: &Gaussian| squared_lengths(law.standardised(draws).as_ref());
        let mut is_held = Vec::from_iter(squares(self.law).iter().map(|&square| square < limit));
        for law in self.taken {
            (is_held.iter_mut().zip(squares(law)))
                .for_each(|(is_held, square)| *is_held &= square >= limit);
        }
        is_held
    }

    fn cut(&self, mut energies: Energies, draws: MatRef<f64>) -> Energies {
        let outside = energies
            .penalties
            .iter_mut()
            .zip(self.holds(draws))
            .filter(|pair| !pair.1);
        outside.for_each(|(penalty, _)| *penalty = f64::INFINITY);
        energies
    }
}

impl LogDensity for Region<'_> {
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
        self.cut(self.target.energies(draws), draws)
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Energies, Mat<f64>) {
        let (energies, gradients) = self.target.energies_and_gradients(draws);
        (self.cut(energies, draws), gradients)
    }
}
