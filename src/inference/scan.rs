//! A look at a density all over its prior and far beyond, for the places to climb from.
//!
//! The points are a Kronecker sequence, so along any one coordinate they are as close as all of
//! them together allow. That finds the narrow peaks of a frequency.

use super::density::{InitialLaw, LogDensity};
use crate::numerics::random::Streams;
use faer::{Col, Mat};

/// The share of each axis that follows the prior's quantiles, and that of each of its tails. The
/// rest follows the landmarks.
const BULK: f64 = 0.7;
const TAIL: f64 = 0.1;
const KNOTS: usize = 32;
const DRAWS_PER_KNOT: usize = 16;
/// Each axis is cut into at most this many slices, whose best points are the candidates.
const MOST_SLICES: usize = 512;

pub struct Scan {
    /// For each coordinate, quantiles of its prior from the least draw to the greatest.
    quantiles: Vec<Vec<f64>>,
    /// Increasing values that the data suggest for it, however unlikely the prior finds them.
    landmarks: Vec<Vec<f64>>,
}

impl Scan {
    pub fn new(prior: &dyn InitialLaw, mut landmarks: Vec<Vec<f64>>) -> Self {
        let draws = prior.draws(
            KNOTS * DRAWS_PER_KNOT + 1,
            &mut Streams::new(0, 0, 0).posterior,
        );
        let quantiles = |j: usize| {
            let mut sorted = draws.col_as_slice(j).to_vec();
            sorted.sort_by(f64::total_cmp);
            sorted.into_iter().step_by(DRAWS_PER_KNOT).collect()
        };
        landmarks.resize(draws.ncols(), Vec::new());
        landmarks
            .iter_mut()
            .for_each(|values| values.sort_by(f64::total_cmp));
        Self {
            quantiles: (0..draws.ncols()).map(quantiles).collect(),
            landmarks,
        }
    }

    /// The points that lie between the prior's quartiles along one axis, out of `count` on it.
    pub fn points_between_quartiles(count: f64) -> f64 {
        0.5 * BULK * count
    }

    /// θ at the prior's lower and upper quartiles.
    pub fn quartiles(&self) -> [Vec<f64>; 2] {
        [KNOTS / 4, 3 * KNOTS / 4]
            .map(|knot| self.quantiles.iter().map(|knots| knots[knot]).collect())
    }

    /// The coordinate at a place between 0 and 1. The tails are Cauchy's, from near the prior's ends on.
    fn coordinate(&self, j: usize, place: f64) -> f64 {
        let along = |knots: &[f64], share: f64| {
            let at = share * (knots.len() - 1) as f64;
            let low = (at as usize).min(knots.len() - 2);
            knots[low] + (at - low as f64) * (knots[low + 1] - knots[low])
        };
        let knots = &self.quantiles[j];
        let width = knots[KNOTS - 1] - knots[1];
        let beyond = |share: f64| 0.5 * width * (1.0 / share.max(1e-9) - 1.0);
        let rest = (place - BULK - 2.0 * TAIL) / (1.0 - BULK - 2.0 * TAIL);
        if place < TAIL {
            knots[1] - beyond(place / TAIL)
        } else if place < TAIL + BULK {
            along(knots, (place - TAIL) / BULK)
        } else if rest < 0.0 {
            knots[KNOTS - 1] + beyond(2.0 - (place - BULK) / TAIL)
        } else if self.landmarks[j].len() > 1 {
            along(&self.landmarks[j], rest)
        } else {
            along(knots, rest)
        }
    }

    /// The best of `count` points in each slice of each axis, with their energies, the lowest first.
    /// With an `anchor`, each point keeps about half of its coordinates: a mode's twin often shares
    /// the very ones in which it is narrow.
    pub fn candidates(
        &self,
        target: &dyn LogDensity,
        count: usize,
        anchor: Option<&Col<f64>>,
    ) -> Vec<(f64, Col<f64>)> {
        let size = target.dimension();
        // Roberts's generalised golden ratio, the root of xᵈ⁺¹ = x + 1.
        let ratio = (0..40).fold(2.0_f64, |x, _| (1.0 + x).powf(1.0 / (size + 1) as f64));
        let strides = Vec::from_iter((1..=size).map(|j| ratio.powi(-(j as i32))));
        let place = |s: usize, j: usize| (0.5 + s as f64 * strides[j]).fract();
        let kept = |s: usize, j: usize| anchor.filter(|_| (s % ((1 << size) - 1)) >> j & 1 == 1);
        let points = Mat::from_fn(count, size, |s, j| {
            kept(s, j).map_or_else(|| self.coordinate(j, place(s, j)), |anchor| anchor[j])
        });
        let energies = target.energies(points.as_ref());
        let slices = (count / (8 * size)).clamp(1, MOST_SLICES);
        let mut best = vec![None; slices * size];
        for s in (0..count).filter(|&s| energies.total(s).is_finite()) {
            for j in (0..size).filter(|&j| kept(s, j).is_none()) {
                let slot = &mut best[j * slices + (place(s, j) * slices as f64) as usize];
                if slot.is_none_or(|other| energies.total(s) < energies.total(other)) {
                    *slot = Some(s);
                }
            }
        }
        let mut best = Vec::from_iter(best.into_iter().flatten());
        best.sort_by(|&a, &b| {
            energies
                .total(a)
                .total_cmp(&energies.total(b))
                .then(a.cmp(&b))
        });
        best.dedup();
        let candidate = |s: usize| (energies.total(s), points.row(s).transpose().to_owned());
        best.into_iter().map(candidate).collect()
    }
}
