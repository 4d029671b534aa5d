//! Where the nodes of a lattice lie in Θ.

use crate::inference::{LogDensity, Optimum, width};
use faer::{Col, Mat, Side};

/// Nodes are evenly spaced up to this many standard deviations past the outermost mode.
const MARGIN: f64 = 12.0;
/// Beyond that their spacing grows by e over this many, so that a long tail takes few nodes.
const STRETCH: f64 = 3.0;

/// θ = origin + axes·warp(t), in one or two dimensions. The first coordinate depends on t₀ alone.
pub struct Frame {
    origin: Vec<f64>,
    /// Lower triangular, with columns about one standard deviation long.
    axes: Mat<f64>,
    /// For each axis, the t between which the warp is nearly the identity.
    cores: Vec<[f64; 2]>,
}

impl Frame {
    /// A frame through `origin` that is fine enough for the narrowest of the `modes` of `target`.
    pub fn new(
        origin: &[f64],
        modes: &[Optimum],
        target: &dyn LogDensity,
        has_edges: bool,
    ) -> Self {
        let narrowest = modes
            .iter()
            .max_by(|a, b| a.law.log_scale().total_cmp(&b.law.log_scale()))
            .unwrap_or(&modes[0]);
        let is_trusted = narrowest.converged && target.is_smooth();
        let factor = narrowest
            .law
            .summary()
            .covariance
            .llt(Side::Lower)
            .ok()
            .filter(|_| narrowest.converged && !has_edges);
        let mut axes = factor.map_or_else(
            || Mat::identity(origin.len(), origin.len()),
            |factor| factor.L().to_owned(),
        );
        for axis in (0..origin.len()).filter(|_| !is_trusted) {
            let scale = width(target, &narrowest.law.mean, &axes.col(axis).to_owned(), 0.5);
            axes.col_mut(axis).iter_mut().for_each(|x| *x *= scale);
        }
        let mut frame = Self {
            origin: origin.to_vec(),
            axes,
            cores: vec![],
        };
        let places: Vec<Col<f64>> = modes
            .iter()
            .map(|mode| frame.unwarped(&mode.law.mean))
            .collect();
        let core = |axis: usize| {
            places.iter().fold([-MARGIN, MARGIN], |[low, high], place| {
                [
                    low.min(place[axis] - MARGIN),
                    high.max(place[axis] + MARGIN),
                ]
            })
        };
        frame.cores = (0..origin.len()).map(core).collect();
        frame
    }

    /// For a posterior whose ridges follow the axes through `origin`, and thin out along them: nodes
    /// that are even in asinh of each coordinate. None if it has no such ridge.
    pub fn along_ridges(origin: &[f64], target: &dyn LogDensity) -> Option<Self> {
        /// Two widths out along one axis, a ridge is at most this share as wide as at the origin.
        const THINNING: f64 = 0.1;
        let centre = Col::from_iter(origin.iter().copied());
        let axes = [0, 1].map(|axis| Col::from_fn(2, |j| f64::from(j == axis)));
        let widths = [0, 1].map(|axis| width(target, &centre, &axes[axis], 0.5));
        let thinnest = [0, 1].map(|axis| {
            let out = &centre + 2.0 * widths[1 - axis] * &axes[1 - axis];
            width(target, &out, &axes[axis], 0.5).min(widths[axis])
        });
        let has_ridge = (0..2).any(|axis| thinnest[axis] < THINNING * widths[axis]);
        // The warp's slope is 3 at the origin, and the ridges go on thinning.
        has_ridge.then(|| Self {
            origin: origin.to_vec(),
            axes: Mat::from_fn(2, 2, |i, j| f64::from(i == j) * thinnest[j] / 6.0),
            cores: vec![[0.0; 2]; 2],
        })
    }

    pub fn dimension(&self) -> usize {
        self.origin.len()
    }

    fn unwarped(&self, theta: &Col<f64>) -> Col<f64> {
        let mut place = Col::from_fn(self.dimension(), |j| theta[j] - self.origin[j]);
        self.axes.solve_lower_triangular_in_place(place.as_mut());
        place
    }

    /// The warp and its slope. It is 0 at 0.
    fn warp(&self, axis: usize, t: f64) -> (f64, f64) {
        let [low, high] = self.cores[axis];
        let growths = |t: f64| [(low - t) / STRETCH, (t - high) / STRETCH].map(f64::exp);
        let ([left, right], [left_at_0, right_at_0]) = (growths(t), growths(0.0));
        (
            t + STRETCH * ((right - right_at_0) - (left - left_at_0)),
            1.0 + left + right,
        )
    }

    /// θ at `t`, and the logarithm of the volume of Θ per unit of t there. What is unused is 0.
    pub fn theta(&self, t: [f64; 2]) -> ([f64; 2], f64) {
        let (mut theta, mut volume) = ([0.0; 2], 1.0);
        for axis in 0..self.dimension() {
            let (place, slope) = self.warp(axis, t[axis]);
            theta[axis] += self.origin[axis];
            (axis..self.dimension()).for_each(|j| theta[j] += self.axes[(j, axis)] * place);
            volume *= self.axes[(axis, axis)] * slope;
        }
        (theta, volume.ln())
    }

    /// The first coordinate at `t`, and its slope.
    pub fn first(&self, t: f64) -> (f64, f64) {
        let (place, slope) = self.warp(0, t);
        (
            self.origin[0] + self.axes[(0, 0)] * place,
            self.axes[(0, 0)] * slope,
        )
    }

    /// The t of `theta` along one axis, by Newton's method.
    pub fn t_of(&self, theta: &Col<f64>, axis: usize) -> f64 {
        let (place, [low, high]) = (self.unwarped(theta)[axis], self.cores[axis]);
        let beyond = place - place.clamp(low, high);
        let guess = place - beyond + (STRETCH * (beyond.abs() / STRETCH).ln_1p()).copysign(beyond);
        (0..8).fold(guess, |t, _| {
            let (found, slope) = self.warp(axis, t);
            t - (found - place) / slope
        })
    }
}
