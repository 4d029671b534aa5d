//! Numerical building blocks that know nothing of models.

pub mod branchless;
pub mod cancel;
pub mod cells;
pub mod counts;
pub mod descent;
pub mod divergence;
pub mod draws;
pub mod graded;
pub mod moments;
pub mod optimise;
pub mod quadrature;
pub mod random;
pub mod sketch;
pub mod special;
pub mod stirling;
pub mod strips;
pub mod text;
pub mod triangular;

/// `count` ≥ 2 evenly spaced values from `low` to `high`, both included.
pub fn linear_grid(low: f64, high: f64, count: usize) -> Vec<f64> {
    let last = (count - 1) as f64;
    let at = |share: f64| low * (1.0 - share) + high * share;
    (0..count).map(|i| at(i as f64 / last)).collect()
}

/// `count` ≥ 2 values from `low` > 0 to `high`, evenly spaced in their logarithm.
pub fn log_grid(low: f64, high: f64, count: usize) -> Vec<f64> {
    let mut grid = linear_grid(low.ln(), high.ln(), count);
    grid.iter_mut().for_each(|x| *x = x.exp());
    (grid[0], grid[count - 1]) = (low, high);
    grid
}

/// Fails unless `actual` is within the relative `tolerance` of `expected`.
#[cfg(test)]
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        actual == expected || (actual - expected).abs() <= tolerance * expected.abs(),
        "{actual:e} is not within {tolerance:e} of {expected:e}"
    );
}

/// Settings for a property test that makes the same draws every time.
#[cfg(test)]
pub fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
