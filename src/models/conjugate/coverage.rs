//! Which samples give a central 95% posterior interval that holds θ₀.

use super::coordinate::Coordinate;
use super::statistic::Statistic;

/// The interval holds θ₀ when the statistic is above the first value and at most the second. The
/// posterior moves one way with the statistic, so each is found by bisection.
pub(super) fn covering(
    coordinate: &Coordinate,
    prior: (f64, f64),
    alpha: f64,
    n: f64,
) -> (f64, f64) {
    let statistic = coordinate.statistic(n);
    let (low, high) = statistic.span();
    // The mass on the side of θ₀ that small statistics favour.
    let behind = |s: f64| {
        let below = coordinate
            .posterior(prior, alpha, n, s)
            .mass_below_truth(coordinate.scale);
        if coordinate.mle_rises() {
            below
        } else {
            1.0 - below
        }
    };
    let last_with = |mass: f64| {
        let is_count = matches!(statistic, Statistic::Count(_));
        let (mut low, mut high) = if is_count {
            (low - 1.0, high + 1.0)
        } else {
            (low, high)
        };
        let is_open =
            |low: f64, high: f64| high - low > if is_count { 1.0 } else { 1e-8 * low / n.sqrt() };
        while is_open(low, high) {
            let middle = if is_count {
                low.midpoint(high).floor()
            } else {
                low.sqrt() * high.sqrt()
            };
            *(if behind(middle) > mass {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        low
    };
    (last_with(0.975), last_with(0.025))
}
