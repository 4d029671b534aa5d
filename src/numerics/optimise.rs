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
