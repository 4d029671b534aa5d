//! How well each row is predicted from the others, found from draws of the whole posterior.
//!
//! Leaving row i out of a tempered posterior reweights its draws by p(yᵢ∣θ)^(−α).

use crate::contract::fitting::{LeaveOneOut, Monitor, RowModel, RowScore, TableFit};
use crate::inference::{
    Cubature, EVEN_WEIGHTS, Gaussian, Method, PosteriorSample, Summary, smooth_tail, trusted_shape,
};
use crate::language::matrix_of;
use crate::numerics::branchless::exp;
use crate::numerics::cancel::Cancel;
use crate::numerics::moments::{fold_lanes, mean_and_sd};
use crate::numerics::random::Streams;
use faer::{Mat, MatRef};
use rayon::prelude::*;

/// Rows are evaluated this many at a time, which keeps their values in the cache.
const BLOCK_ROWS: usize = 16;

/// A fit scores its rows on one draw in this many, but on no fewer than a tail's fit needs.
const THINNING: usize = 8;
const LEAST_DRAWS: usize = 2_500;
const LONG_TABLE: usize = 5_000;
/// A row whose log-likelihood has less posterior variance than this is scored by two moments of θ.
const SLIGHT_VARIANCE: f64 = 0.005;

/// Each row's score, from `draws` of the posterior with these log weights, all finite.
pub fn row_scores(
    model: &dyn RowModel,
    rows: &[usize],
    alpha: f64,
    draws: MatRef<f64>,
    log_weights: &[f64],
    cancel: &Cancel,
) -> Vec<RowScore> {
    let log_total = log_sum_and_largest(log_weights, 0.0, log_weights).0;
    let score = |log_likelihoods: &[f64]| {
        let sum = |logs: &[f64], power: f64| log_sum_and_largest(logs, power, log_likelihoods);
        let (log_sum, largest) = sum(log_weights, -alpha);
        let mut score = RowScore {
            left_out: sum(log_weights, 1.0 - alpha).0 - log_sum,
            included: sum(log_weights, 1.0).0 - log_total,
            is_reliable: (largest - log_sum).exp() * (log_weights.len() as f64) < EVEN_WEIGHTS,
        };
        if !score.is_reliable {
            let pairs = log_weights.iter().zip(log_likelihoods);
            let mut without = Vec::from_iter(pairs.map(|(log, own)| log - alpha * own));
            score.is_reliable = smooth_tail(&mut without) <= trusted_shape(draws.nrows());
            score.left_out = sum(&without, 1.0).0 - sum(&without, 0.0).0;
        }
        score
    };
    let blocks = rows.par_chunks(BLOCK_ROWS).filter(|_| !cancel.is_raised());
    let scores = blocks.flat_map_iter(|block| {
        let values = model.log_likelihoods(block, draws);
        Vec::from_iter((0..block.len()).map(|i| score(values.col_as_slice(i))))
    });
    scores.collect()
}

/// Adds the leave-one-out score to a fit, from an evenly spaced part of its weighted draws. If the
/// posterior of a long table is nearly Gaussian, only the rows that sway it need so many.
pub fn report_from_draws(
    fit: &mut TableFit,
    model: &dyn RowModel,
    posterior: &PosteriorSample,
    alpha: f64,
    monitor: Monitor,
) {
    (monitor.progress)("leaving out each row", 0.0);
    let (draws, weights) = (matrix_of(&posterior.columns()), posterior.weights());
    let mut rows = Vec::from_iter(0..model.rows());
    let is_gaussian = posterior.parts.len() == 1
        && posterior.method() == Method::Importance
        && posterior.effective_draws() > 0.8 * weights.len() as f64;
    let Summary {
        mean, covariance, ..
    } = posterior.summary();
    let law = Gaussian::with_covariance(mean, covariance.as_ref());
    let mut scores = Vec::new();
    if let Some(law) = law.filter(|_| is_gaussian && rows.len() >= LONG_TABLE) {
        let size = draws.ncols();
        let rule = Cubature::drawn(64 + 4 * size, size, &mut Streams::new(0, 0, 0).posterior);
        let (points, logs) = (
            law.transform(rule.points.as_ref()),
            vec![0.0; rule.weights.len()],
        );
        scores = row_scores(model, &rows, alpha, points.as_ref(), &logs, monitor.cancel);
        let is_slight = |score: &RowScore| {
            score.is_reliable && score.included - score.left_out < SLIGHT_VARIANCE * alpha
        };
        rows.retain(|&row| scores.get(row).is_some_and(|score| !is_slight(score)));
    }
    let stride = (weights.len() / LEAST_DRAWS).clamp(1, THINNING);
    let kept = Vec::from_iter(
        (0..weights.len())
            .step_by(stride)
            .filter(|&s| weights[s] > 0.0),
    );
    let draws = Mat::from_fn(kept.len(), draws.ncols(), |s, j| draws[(kept[s], j)]);
    let log_weights = Vec::from_iter(kept.iter().map(|&s| weights[s].ln()));
    let full = row_scores(
        model,
        &rows,
        alpha,
        draws.as_ref(),
        &log_weights,
        monitor.cancel,
    );
    match scores.is_empty() {
        true => scores = full,
        false => rows
            .iter()
            .zip(full)
            .for_each(|(&row, score)| scores[row] = score),
    }
    report(fit, &scores);
}

pub fn report(fit: &mut TableFit, scores: &[RowScore]) {
    let (_, sd) = mean_and_sd(scores.iter().map(|score| score.left_out).collect());
    let count = scores.len() as f64;
    fit.leave_one_out = Some(LeaveOneOut {
        // √(n × the sample variance).
        elpd_se: count * sd / (count - 1.0).max(1.0).sqrt(),
        elpd: scores.iter().map(|score| score.left_out).sum(),
        effective_terms: scores
            .iter()
            .map(|score| score.included - score.left_out)
            .sum(),
        unreliable_rows: (0..scores.len())
            .filter(|&row| !scores[row].is_reliable)
            .collect(),
    });
}

/// log Σ exp(xᵢ) in a form that vectorises, and the largest xᵢ, for x = `logs` + `power` × `others`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn log_sum_and_largest(logs: &[f64], power: f64, others: &[f64]) -> (f64, f64) {
    let mut terms = logs.to_vec();
    for (term, other) in terms.iter_mut().zip(others) {
        *term += power * other;
    }
    let larger = |high: f64, x: f64| if x > high { x } else { high };
    let largest = fold_lanes(&terms, f64::MIN, larger)
        .into_iter()
        .fold(f64::MIN, larger);
    for term in &mut terms {
        *term = exp(*term - largest);
    }
    let sum: f64 = fold_lanes(&terms, 0.0, |sum, x| sum + x).iter().sum();
    (largest + sum.ln(), largest)
}
