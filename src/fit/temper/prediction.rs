//! The two choices of α for prediction.

use super::choice::Answer;
use super::search::{Work, best_score, within_one_error};
use crate::contract::fitting::RowScore;
use crate::fit::leave_one_out::row_scores;
use crate::inference::{Cubature, Gaussian};
use crate::numerics::random::{Purpose, Streams};
use faer::{Col, MatRef};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

const LEAVE_ONE_OUT_DRAWS: usize = 1_000;
/// Draws × rows. A table too long for that gets fewer draws, whose first moments are made exact.
const LEAVE_ONE_OUT_WORK: usize = 2_500_000;
/// The proposal's variance over that of the Gaussian approximation, less 1, times √d.
const PROPOSAL_MARGIN: f64 = 0.6;
/// The rows that one thread sums at a time.
const SUMMED_ROWS: usize = 1_024;
/// SafeBayes refits whenever the rows so far have grown by this share.
const GROWTH: f64 = 0.3;
const SAFE_BAYES_DRAWS: usize = 32;
/// The least and the most later rows that a refit is scored on. In a random order, any are as good.
const SCORED_ROWS: (usize, usize) = (64, 512);
/// Orders × rows, for between 4 and 32 orders.
const ORDERED_ROWS: usize = 8_000;

pub fn leave_one_out(work: &Work) -> Result<Answer, String> {
    let (unreliable, is_exact) = (RefCell::new(Vec::new()), RefCell::new(true));
    let score = |alpha: f64| {
        let scores = work.model.exact_row_scores(alpha).unwrap_or_else(|| {
            is_exact.replace(false);
            sampled_row_scores(work, alpha)
        });
        let count = scores.iter().filter(|score| !score.is_reliable).count();
        unreliable.borrow_mut().push((alpha, count));
        scores.iter().map(|score| score.left_out).collect()
    };
    let mut answer = best_score(work, score)
        .ok_or("some row cannot be predicted from the others at any alpha")?;
    answer.range = Some(within_one_error(&answer));
    answer
        .remarks
        .push("its range scores within one standard error of the best".into());
    answer.remarks.push(
        "it is not for intervals: for overdispersed data it can be as small as terms/rows".into(),
    );
    if !is_exact.into_inner() {
        answer
            .remarks
            .push("by importance sampling around a Gaussian approximation".into());
    }
    if let Some((_, count @ 1..)) = unreliable
        .into_inner()
        .into_iter()
        .find(|pair| pair.0 == answer.alpha)
    {
        answer.remarks.push(format!(
            "the score is unreliable for {count} of the rows, whose Pareto k is too high"
        ));
    }
    Ok(answer)
}

/// Every α draws the same standard normals, so that the scores' differences have little noise.
fn sampled_row_scores(work: &Work, alpha: f64) -> Vec<RowScore> {
    let Work {
        model, mle, cancel, ..
    } = *work;
    let rows = Vec::from_iter(0..model.rows());
    let margin = PROPOSAL_MARGIN / (mle.mean.nrows() as f64).sqrt();
    let proposal = model.proposal(alpha, mle, cancel).widened(1.0 + margin);
    let random = &mut Streams::of_table(work.seed, Purpose::LeaveOneOut, 0).posterior;
    let size = mle.mean.nrows();
    let count = (LEAVE_ONE_OUT_WORK / rows.len())
        .max(116 + 4 * size)
        .next_multiple_of(2);
    let draws = match count < LEAVE_ONE_OUT_DRAWS {
        true => proposal.transform(Cubature::drawn(count, size, random).points.as_ref()),
        false => proposal.draws(LEAVE_ONE_OUT_DRAWS, random),
    };
    let log_likelihoods = summed_log_likelihoods(work, &rows, draws.as_ref());
    let (priors, densities) = (
        model.log_priors(draws.as_ref()),
        proposal.log_densities(draws.as_ref()),
    );
    let log_weight = |s: usize| alpha * log_likelihoods[s] + priors[s] - densities[s];
    let largest = (0..draws.nrows()).map(log_weight).fold(f64::MIN, f64::max);
    // A draw that the posterior rules out has a weight that leaving a row out could not restore
    // without rounding errors.
    let kept = Vec::from_iter((0..draws.nrows()).filter(|&s| log_weight(s) > largest - 1e3));
    let draws = faer::Mat::from_fn(kept.len(), draws.ncols(), |s, j| draws[(kept[s], j)]);
    let log_weights = Vec::from_iter(kept.into_iter().map(log_weight));
    row_scores(model, &rows, alpha, draws.as_ref(), &log_weights, cancel)
}

fn summed_log_likelihoods(work: &Work, rows: &[usize], draws: MatRef<f64>) -> Col<f64> {
    let zeros = || Col::zeros(draws.nrows());
    let parts = rows
        .par_chunks(SUMMED_ROWS)
        .filter(|_| !work.cancel.is_raised());
    let parts: Vec<Col<f64>> = parts
        .map(|part| work.model.total_log_likelihoods(part, draws))
        .collect();
    parts.into_iter().fold(zeros(), |sum, part| sum + part)
}

pub fn safe_bayes(work: &Work) -> Result<Answer, String> {
    if !work.model.has_proper_prior() {
        return Err("it needs a proper prior, and this model has a flat one".into());
    }
    let (orders, converged) = (
        (ORDERED_ROWS / work.model.rows()).clamp(4, 32),
        AtomicBool::new(true),
    );
    let score = |alpha: f64| {
        let order =
            |index: usize| sequential_score(work, alpha, index as u64, &converged) / orders as f64;
        (0..orders).into_par_iter().map(order).collect()
    };
    let mut answer = best_score(work, score)
        .ok_or("the prior is so wide that the first rows' expected loss is infinite")?;
    answer.remarks.push(
        "it usually gives 1, even for overdispersed data, and does not repair coverage".into(),
    );
    answer.remarks.push(format!(
        "by Gaussian approximations, over {orders} random orders of the rows"
    ));
    if !converged.into_inner() {
        answer.remarks.push(
            "some posteriors of the first few rows have no clear mode, so it is rough".into(),
        );
    }
    Ok(answer)
}

/// Σᵢ E log p(yᵢ∣θ) under the posterior of the rows before i, in one random order. The first row's
/// term is left out, since it is the same for every α.
fn sequential_score(work: &Work, alpha: f64, order: u64, converged: &AtomicBool) -> f64 {
    let (mut streams, count) = (
        Streams::of_table(work.seed, Purpose::RowOrder, order),
        work.model.rows(),
    );
    let mut rows = Vec::from_iter(0..count);
    rows.shuffle(&mut streams.data);
    let grown = |&seen: &usize| Some(seen + (GROWTH * seen as f64).ceil() as usize);
    let mut ends =
        Vec::from_iter(std::iter::successors(Some(1), grown).take_while(|&seen| seen < count));
    ends.push(count);
    // From the most rows to the fewest, each fit is a good start for the next.
    let (mut start, mut total): (Gaussian, f64) = (work.mle.clone(), 0.0);
    for pair in ends
        .windows(2)
        .rev()
        .take_while(|_| !work.cancel.is_raised())
    {
        let (seen, block) = (pair[0], pair[1] - pair[0]);
        let refit = work
            .model
            .refit(&rows[..seen], Some(alpha), &start, work.cancel);
        converged.fetch_and(refit.converged, Ordering::Relaxed);
        let draws = refit.law.draws(SAFE_BAYES_DRAWS, &mut streams.posterior);
        let scored = &rows[seen..count.min(seen + block.clamp(SCORED_ROWS.0, SCORED_ROWS.1))];
        let sum = work
            .model
            .total_log_likelihoods(scored, draws.as_ref())
            .sum();
        total += block as f64 * sum / (scored.len() * SAFE_BAYES_DRAWS) as f64;
        if refit.converged {
            start = refit.law;
        }
    }
    total
}
