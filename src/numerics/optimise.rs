//! One-dimensional minimisation and search.

/// The minimiser and minimum of `f`, which must have one valley on [`low`, `high`].
///
/// Golden-section search; each of the `steps` shrinks the interval by 0.618. The ends themselves
/// are never evaluated.
pub fn golden_minimum(f: impl Fn(f64) -> f64, low: f64, high: f64, steps: usize) -> (f64, f64) {
    const SHRINK: f64 = 0.618_033_988_749_894_9;
    let probe = |x: f64| (x, f(x));
    let (mut low, mut high) = (low, high);
    let mut left = probe(high - SHRINK * (high - low));
    let mut right = probe(low + SHRINK * (high - low));
    for _ in 0..steps {
        if left.1 <= right.1 {
            (high, right) = (right.0, left);
            left = probe(high - SHRINK * (high - low));
        } else {
            (low, left) = (left.0, right);
            right = probe(low + SHRINK * (high - low));
        }
    }
    if left.1 <= right.1 { left } else { right }
}

/// The best point of an increasing `grid`, refined between its two neighbours.
pub fn grid_minimum(f: impl Fn(f64) -> f64, grid: &[f64], steps: usize) -> (f64, f64) {
    let values = grid.iter().map(|&x| f(x)).enumerate();
    let (at, best) = values.fold((0, f64::INFINITY), |a, b| if b.1 < a.1 { b } else { a });
    let (low, high) = (
        grid[at.saturating_sub(1)],
        grid[(at + 1).min(grid.len() - 1)],
    );
    let refined = golden_minimum(f, low, high, steps);
    if refined.1 < best {
        refined
    } else {
        (grid[at], best)
    }
}

/// Three points (x, f(x)) in order, of which the middle one is the lowest.
#[derive(Clone, Copy, Debug)]
pub struct Valley {
    pub left: (f64, f64),
    pub lowest: (f64, f64),
    pub right: (f64, f64),
}

/// Walks downhill from `start`, doubling its `step`, for at most 512 steps' length. If `f` is still
/// falling there, the valley is that last point alone.
pub fn bracket(f: impl Fn(f64) -> f64, start: (f64, f64), step: f64) -> Valley {
    let probe = |x: f64| (x, f(x));
    let (mut behind, mut lowest) = (probe(start.0 + step), start);
    if behind.1 < lowest.1 {
        std::mem::swap(&mut behind, &mut lowest);
    }
    let mut stride = lowest.0 - behind.0;
    for _ in 0..9 {
        let ahead = probe(lowest.0 + stride);
        if ahead.1 >= lowest.1 {
            let [left, right] = if stride > 0.0 {
                [behind, ahead]
            } else {
                [ahead, behind]
            };
            return Valley {
                left,
                lowest,
                right,
            };
        }
        (behind, lowest) = (lowest, ahead);
        stride *= 2.0;
    }
    Valley {
        left: lowest,
        lowest,
        right: lowest,
    }
}

impl Valley {
    /// Narrows it until both sides are within `rise`(the lowest value) of the lowest, or lie
    /// within `resolution` of it. As in Brent's method, a parabola gives the next point while that
    /// makes progress, and the golden section otherwise. `f` may be infinite.
    pub fn narrowed(
        mut self,
        mut f: impl FnMut(f64) -> f64,
        rise: impl Fn(f64) -> f64,
        resolution: f64,
    ) -> Self {
        let mut earlier_widths = [f64::INFINITY; 2];
        loop {
            let Self {
                left,
                lowest,
                right,
            } = self;
            let (width, allowed) = (right.0 - left.0, rise(lowest.1));
            let open = [left, right].map(|side| {
                let distance = side.0 - lowest.0;
                let is_open = side.1 - lowest.1 > allowed && distance.abs() > resolution;
                if is_open { distance } else { 0.0 }
            });
            let farther = if -open[0] > open[1] { open[0] } else { open[1] };
            if farther == 0.0 {
                return self;
            }
            let [down, up] = [left, right].map(|side| (side.1 - lowest.1) / (side.0 - lowest.0));
            let curvature = (up - down) / width;
            let to_vertex = 0.5 * (right.0 - lowest.0 - up / curvature);
            // Once at the vertex, a short step closes a side.
            let short = (0.5 * allowed / curvature).sqrt().max(0.5 * resolution);
            let step = if !(to_vertex.is_finite() && width < 0.5 * earlier_widths[0]) {
                0.382 * farther
            } else if to_vertex.abs() > short {
                to_vertex
            } else {
                short.min(0.5 * farther.abs()).copysign(farther)
            };
            earlier_widths = [earlier_widths[1], width];
            let probe = (lowest.0 + step, f(lowest.0 + step));
            match (probe.1 < lowest.1, step > 0.0) {
                (true, true) => (self.left, self.lowest) = (lowest, probe),
                (true, false) => (self.lowest, self.right) = (probe, lowest),
                (false, true) => self.right = probe,
                (false, false) => self.left = probe,
            }
        }
    }
}

/// The place in [`low`, `high`] where `is_below` turns from true to false.
pub fn bisection(is_below: impl Fn(f64) -> bool, mut low: f64, mut high: f64, steps: usize) -> f64 {
    for _ in 0..steps {
        let middle = 0.5 * (low + high);
        *(if is_below(middle) {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    0.5 * (low + high)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::{assert_close, linear_grid};

    #[test]
    fn finds_the_deeper_of_two_valleys_and_a_minimum_at_an_end() {
        let grid = linear_grid(-3.0, 3.0, 20);
        let two_valleys = |x: f64| ((x + 2.0).powi(2) + 1.0).min((x - 1.3).powi(2));
        assert_close(grid_minimum(two_valleys, &grid, 40).0, 1.3, 1e-7);
        assert_eq!(grid_minimum(|x| x, &grid, 40), (-3.0, -3.0));
    }
}
