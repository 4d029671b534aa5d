//! Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry, 2024).

use crate::numerics::special::log_sum_exp;

/// Above this shape, an average under this many smoothed weights is not to be trusted.
pub fn trusted_shape(count: usize) -> f64 {
    (1.0 - 1.0 / (count as f64).log10()).min(0.7)
}

/// Replaces the largest of these log weights by quantiles of a generalised Pareto law that is
/// fitted to them, and returns that law's shape k. The weights' moments of order 1/k are infinite.
pub fn smooth_tail(log_weights: &mut [f64]) -> f64 {
    let count = log_weights.len();
    let size = count
        .div_ceil(5)
        .min((3.0 * (count as f64).sqrt()).ceil() as usize);
    if size < 5 {
        return f64::INFINITY;
    }
    let mut order = Vec::from_iter(0..count);
    let by_weight = |a: &usize, b: &usize| log_weights[*a].total_cmp(&log_weights[*b]);
    let (_, &mut threshold, tail) = order.select_nth_unstable_by(count - size - 1, by_weight);
    tail.sort_unstable_by(by_weight);
    let largest = log_weights[tail[size - 1]];
    let weight = |at: usize| (log_weights[at] - largest).exp();
    let threshold = weight(threshold);
    let excesses = Vec::from_iter(tail.iter().map(|&at| weight(at) - threshold));
    let (shape, scale) = fit_pareto(&excesses);
    if !(shape.is_finite() && scale > 0.0) {
        return f64::INFINITY;
    }
    for (rank, &at) in tail.iter().enumerate() {
        let beyond = 1.0 - (rank as f64 + 0.5) / size as f64;
        let quantile = threshold + scale * (-shape * beyond.ln()).exp_m1() / shape;
        log_weights[at] = largest + quantile.ln().min(0.0);
    }
    shape
}

/// The shape and scale for increasing `excesses`, by Zhang and Stephens's (2009) average over a
/// grid of −shape/scale. The shape is drawn towards ½ with the weight of ten observations.
fn fit_pareto(excesses: &[f64]) -> (f64, f64) {
    let (size, points) = (excesses.len() as f64, 30 + excesses.len().isqrt());
    let (quartile, largest) = (
        excesses[(excesses.len() + 2) / 4 - 1],
        excesses[excesses.len() - 1],
    );
    let grid_point = |j: usize| {
        1.0 / largest + (1.0 - (points as f64 / (j as f64 + 0.5)).sqrt()) / (3.0 * quartile)
    };
    let shape_at = |ratio: f64| excesses.iter().map(|x| (-ratio * x).ln_1p()).sum::<f64>() / size;
    let profile = |&ratio: &f64| {
        let shape = shape_at(ratio);
        size * ((-ratio / shape).ln() - shape - 1.0)
    };
    let grid = Vec::from_iter((0..points).map(grid_point));
    let profiles = Vec::from_iter(grid.iter().map(profile));
    let total = log_sum_exp(&profiles);
    let ratio: f64 = grid
        .iter()
        .zip(profiles)
        .map(|(ratio, profile)| ratio * (profile - total).exp())
        .sum();
    let shape = shape_at(ratio);
    ((size * shape + 5.0) / (size + 10.0), -shape / ratio)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shape_of_pareto_weights_is_recovered_and_their_tail_kept() {
        for shape in [0.2, 0.5, 0.9] {
            let quantile = |s: u32| -shape * ((f64::from(s * 7 % 4_000) + 0.5) / 4_000.0).ln();
            let raw = Vec::from_iter((0..4_000).map(quantile));
            let mut smoothed = raw.clone();
            assert!((smooth_tail(&mut smoothed) - shape).abs() < 0.04);
            assert!(raw.iter().zip(smoothed).all(|(x, y)| (x - y).abs() < 0.15));
        }
    }
}
