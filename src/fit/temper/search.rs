//! What the methods work with, and the search for the α with the best score.

use super::choice::{Answer, CurvePoint};
use crate::contract::fitting::RowModel;
use crate::inference::Gaussian;
use crate::numerics::cancel::Cancel;
use crate::numerics::log_grid;
use crate::numerics::moments::mean_and_sd;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The times that the grid's step is halved beside the best α.
const REFINEMENTS: usize = 3;

#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub model: &'a dyn RowModel,
    pub mle: &'a Gaussian,
    pub seed: u64,
    pub cancel: &'a Cancel,
    /// Takes the share of this method's work that is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Work<'_> {
    pub fn steps(&self, total: usize) -> Steps<'_> {
        Steps {
            done: AtomicUsize::new(0),
            total,
            progress: self.progress,
        }
    }
}

/// Counts equal steps from any thread, and reports their share.
pub struct Steps<'a> {
    done: AtomicUsize,
    total: usize,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl Steps<'_> {
    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        (self.progress)(done as f64 / self.total as f64);
    }
}

/// The α in [1/(10n), 1] at which the parts of `score` have the largest sum. The parts are
/// independent, and paired between values of α. None if no sum is finite, or the work is cancelled.
pub fn best_score(work: &Work, score: impl Fn(f64) -> Vec<f64>) -> Option<Answer> {
    let lowest = 0.1 / work.model.rows() as f64;
    let grid = log_grid(lowest, 1.0, 1 + (-2.0 * lowest.log10()).ceil() as usize);
    let steps = work.steps(grid.len() + 2 * REFINEMENTS);
    let (mut scored, mut pending, mut best) = (Vec::<(f64, Vec<f64>)>::new(), grid, 0);
    let total = |parts: &[f64]| {
        Some(parts.iter().sum())
            .filter(|sum: &f64| sum.is_finite())
            .unwrap_or(f64::MIN)
    };
    for _ in 0..=REFINEMENTS {
        for &alpha in pending.iter().take_while(|_| !work.cancel.is_raised()) {
            scored.push((alpha, score(alpha)));
            steps.advance();
        }
        scored.sort_by(|a, b| a.0.total_cmp(&b.0));
        best = (0..scored.len())
            .max_by(|&a, &b| total(&scored[a].1).total_cmp(&total(&scored[b].1)))?;
        let neighbours = [best.wrapping_sub(1), best + 1]
            .into_iter()
            .filter_map(|at| scored.get(at));
        pending = neighbours
            .map(|other| (other.0 * scored[best].0).sqrt())
            .collect();
    }
    let (alpha, best_parts) = &scored[best];
    if work.cancel.is_raised() || total(best_parts) == f64::MIN {
        return None;
    }
    let point = |(alpha, parts): &(f64, Vec<f64>)| {
        let (mean, sd) = mean_and_sd(
            parts
                .iter()
                .zip(best_parts)
                .map(|(own, best)| own - best)
                .collect(),
        );
        let count = parts.len() as f64;
        CurvePoint {
            alpha: *alpha,
            value: count * mean,
            error: count.sqrt() * sd,
        }
    };
    let curve = scored
        .iter()
        .map(point)
        .filter(|point| point.error.is_finite())
        .collect();
    let mut answer = Answer {
        alpha: *alpha,
        curve,
        ..Answer::default()
    };
    answer.remark_on_ends(lowest, 1.0);
    Some(answer)
}

/// The α on each side of the best at which the score has fallen by its standard error.
pub fn within_one_error(answer: &Answer) -> (f64, f64) {
    let fall = |point: &CurvePoint| {
        if point.value < 0.0 {
            -point.value / point.error
        } else {
            0.0
        }
    };
    let end = |outwards: &mut dyn Iterator<Item = &CurvePoint>| {
        let (mut alpha, mut fallen) = (answer.alpha, 0.0);
        for point in outwards {
            if fall(point) > 1.0 {
                return alpha * (point.alpha / alpha).powf((1.0 - fallen) / (fall(point) - fallen));
            }
            (alpha, fallen) = (point.alpha, fall(point));
        }
        alpha
    };
    let (below, above) = answer.curve.split_at(
        answer
            .curve
            .partition_point(|point| point.alpha < answer.alpha),
    );
    (end(&mut below.iter().rev()), end(&mut above.iter()))
}
