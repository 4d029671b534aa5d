//! Equal cells that tile Θ, and the choice of the most likely centre.
//!
//! For `bound_mle`, with w a cell's width and L₁ the supremum of |∂Dₐ/∂θ| over one coordinate: a
//! coordinate's likelihood has one peak, so the best centre is one of the MLE's two neighbours, at
//! most w away. Dₐ is a sum over coordinates, so the MLE's exceeds that of `net-mle` by at most
//! d·L₁·w = 2Lε.

use super::coordinate::Coordinate;
use crate::contract::Cover;

/// Cells are numbered from 0, as floats because a cover may have 1e12 of them.
#[derive(Clone, Copy)]
pub(super) struct Net<'a> {
    pub coordinate: &'a Coordinate,
    pub cells: f64,
}

/// How far a statistic may be from a threshold and still count as on it, despite rounding.
pub(super) fn tie_margin(threshold: f64) -> f64 {
    1e-11 * threshold.min(1e6)
}

impl Net<'_> {
    fn width(self) -> f64 {
        (self.coordinate.range.1 - self.coordinate.range.0) / self.cells
    }

    pub fn centre(self, cell: f64) -> f64 {
        self.coordinate.range.0 + (cell + 0.5) * self.width()
    }

    fn offset(self, cell: f64) -> f64 {
        self.coordinate.scale.offset(self.centre(cell))
    }

    /// The cells whose centres are next below and above `theta`; the same one past an outer centre.
    pub fn neighbours(self, theta: f64) -> (f64, f64) {
        let below = ((theta - self.coordinate.range.0) / self.width() - 0.5).floor();
        (
            below.clamp(0.0, self.cells - 1.0),
            (below + 1.0).clamp(0.0, self.cells - 1.0),
        )
    }

    /// The statistic at which the centres of `cell` and of the next are equally likely.
    /// A tie goes with the smaller statistics.
    pub fn threshold(self, cell: f64, n: f64) -> f64 {
        let (family, x, next) = (
            &self.coordinate.family,
            self.offset(cell),
            self.offset(cell + 1.0),
        );
        let slope = (family.kl(next) - family.kl(x)) / (family.natural(next) - family.natural(x));
        let threshold = self.coordinate.mean_statistic(n) + n * slope;
        threshold + tie_margin(threshold)
    }

    /// The most likely centre. The likelihood has one peak, so it is a neighbour of the MLE.
    pub fn best_centre(self, n: f64, s: f64) -> f64 {
        let (below, above) = self.neighbours(self.coordinate.family.mle(n, s));
        let is_above =
            below < above && (s > self.threshold(below, n)) == self.coordinate.mle_rises();
        self.centre(if is_above { above } else { below })
    }

    /// The cover of all d coordinates.
    ///
    /// Both estimators work coordinate by coordinate, and in each the best centre is within one
    /// width w of the MLE. Dₐ adds over coordinates, so the MLE's exceeds the net's by at most
    /// d·L·w, with L one coordinate's Lipschitz constant. That is 2·(√d·L)·ε for ε = √d·w/2.
    pub fn cover(self) -> Cover {
        let Coordinate {
            family,
            scale,
            domain,
            copies,
            order,
            ..
        } = self.coordinate;
        let (d, (below, above)) = (*copies as f64, self.neighbours(scale.truth()));
        let least_kl = d * family
            .kl(self.offset(below))
            .min(family.kl(self.offset(above)));
        let epsilon = 0.5 * d.sqrt() * self.width();
        let slack = d * family.lipschitz(*domain, *order) * self.width();
        Cover::new(d * self.cells.ln(), epsilon, least_kl, slack)
    }
}
