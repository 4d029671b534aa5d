//! Minimisation in many dimensions, by limited-memory BFGS.

use super::cancel::Cancel;
use super::moments::dot;
use std::collections::VecDeque;

const MOST_STEPS: usize = 500;
const MOST_HALVINGS: i32 = 30;
const REMEMBERED: usize = 12;
/// Where no step lowers the value, a squared gradient below this still counts as a minimum.
const STALLED: f64 = 1e-2;

pub struct Minimum {
    pub at: Vec<f64>,
    pub value: f64,
    pub steps: usize,
    pub converged: bool,
}

/// Descends until the squared gradient is below `tolerance`. `f` gives a value and its gradient,
/// and should be scaled so that its Hessian is of the order of the identity.
pub fn minimise(
    f: impl Fn(&[f64]) -> (f64, Vec<f64>),
    mut at: Vec<f64>,
    tolerance: f64,
    cancel: &Cancel,
) -> Minimum {
    let (mut value, mut gradient) = f(&at);
    let mut history: VecDeque<(Vec<f64>, Vec<f64>)> = VecDeque::new();
    let (mut steps, mut enough) = (0, tolerance);
    while dot(&gradient, &gradient) >= tolerance && steps < MOST_STEPS && !cancel.is_raised() {
        steps += 1;
        let direction = inverse_hessian_times(&history, gradient.clone());
        let (rate, first) = (
            dot(&direction, &gradient),
            (3.0 / dot(&direction, &direction).sqrt()).min(1.0),
        );
        let lower = (0..MOST_HALVINGS)
            .map(|k| first * 0.5_f64.powi(k))
            .find_map(|length| {
                let next = plus(&at, -length, &direction);
                let (next_value, next_gradient) = f(&next);
                (next_value < value - 1e-4 * length * rate).then_some((
                    next,
                    next_value,
                    next_gradient,
                ))
            });
        let Some((next, next_value, next_gradient)) = lower else {
            enough = STALLED;
            break;
        };
        let (step, change) = (
            plus(&next, -1.0, &at),
            plus(&next_gradient, -1.0, &gradient),
        );
        if dot(&step, &change) > 0.0 {
            history.truncate(REMEMBERED - 1);
            history.push_front((step, change));
        }
        (at, value, gradient) = (next, next_value, next_gradient);
    }
    let converged = value.is_finite() && dot(&gradient, &gradient) < enough;
    Minimum {
        at,
        value,
        steps,
        converged,
    }
}

/// The two-loop recursion, over steps and their changes of gradient from the newest on.
fn inverse_hessian_times(
    history: &VecDeque<(Vec<f64>, Vec<f64>)>,
    mut vector: Vec<f64>,
) -> Vec<f64> {
    let mut shares = Vec::new();
    for (step, change) in history {
        let share = dot(step, &vector) / dot(step, change);
        vector = plus(&vector, -share, change);
        shares.push(share);
    }
    for ((step, change), share) in history.iter().zip(shares).rev() {
        vector = plus(
            &vector,
            share - dot(change, &vector) / dot(step, change),
            step,
        );
    }
    vector
}

fn plus(base: &[f64], factor: f64, other: &[f64]) -> Vec<f64> {
    base.iter()
        .zip(other)
        .map(|(x, y)| x + factor * y)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_rosenbrocks_valley() {
        let valley = |x: &[f64]| {
            let (along, across) = (1.0 - x[0], x[1] - x[0] * x[0]);
            let gradient = vec![-2.0 * along - 40.0 * x[0] * across, 20.0 * across];
            (along * along + 10.0 * across * across, gradient)
        };
        let least = minimise(valley, vec![-1.2, 1.0], 1e-16, &Cancel::default());
        assert!(least.converged && least.at.iter().all(|x| (x - 1.0).abs() < 1e-6));
    }
}
