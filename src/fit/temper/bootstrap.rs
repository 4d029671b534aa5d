//! The two choices of α for intervals, from refits of the table's rows drawn with replacement.

use super::choice::{Answer, CurvePoint, LEVEL};
use super::expansion::{Expansion, agree};
use super::local_posterior::{LocalPosterior, LocalPrior};
use super::search::Work;
use crate::fit::sandwich::Sandwich;
use crate::inference::Gaussian;
use crate::numerics::log_grid;
use crate::numerics::moments::mean_and_sd;
use crate::numerics::optimise::bisection;
use crate::numerics::random::{Purpose, Streams};
use crate::numerics::text::grouped;
use rand::RngExt;
use rayon::prelude::*;

const RESAMPLES: usize = 1_000;
/// A shortcut is taken only if it matches the refits of this many.
const CHECKED_RESAMPLES: usize = 16;
/// Past this share of resamples with no MLE, the others would give a biased answer.
const MOST_FAILED_SHARE: f64 = 0.2;
/// Where a likelihood has no maximum, an optimiser stops with a spread this many times the table's.
const UNBOUNDED_SPREAD: f64 = 100.0;
const SEARCHED: (f64, f64) = (0.001, 100.0);

pub struct Bootstrap<'a> {
    work: &'a Work<'a>,
    /// The resamples that have an MLE.
    resamples: Vec<Resample>,
}

struct Resample {
    sandwich_alpha: f64,
    posterior: LocalPosterior,
}

impl<'a> Bootstrap<'a> {
    pub fn new(work: &'a Work) -> Self {
        let Work { model, mle, .. } = *work;
        let (prior, steps) = (LocalPrior::new(model, mle), work.steps(RESAMPLES));
        let copies = |index: usize| {
            let mut random = Streams::of_table(work.seed, Purpose::Bootstrap, index as u64).data;
            let (count, mut copies) = (model.rows() as u32, vec![0; model.rows()]);
            (0..count).for_each(|_| copies[random.random_range(0..count) as usize] += 1);
            copies
        };
        let refit = |copies: &[usize]| {
            let repeated = |(row, &count): (usize, &usize)| std::iter::repeat_n(row, count);
            let rows = Vec::from_iter(copies.iter().enumerate().flat_map(repeated));
            let refit = model.refit(&rows, None, mle, work.cancel);
            let law = Some(refit.law).filter(|law| refit.converged && is_bounded(law, mle))?;
            let alpha = Sandwich::new(model, &rows, &law).alpha();
            Some((law, alpha))
        };
        let expansion = Expansion::new(model, mle).filter(|expansion| {
            (0..CHECKED_RESAMPLES)
                .into_par_iter()
                .map(copies)
                .all(|copies| {
                    let both = expansion.refit(&copies).zip(refit(&copies));
                    both.is_some_and(|(quick, exact)| agree(&quick, &exact))
                })
        });
        let resample = |index: usize| {
            let copies = copies(index);
            let quick = expansion
                .as_ref()
                .and_then(|expansion| expansion.refit(&copies));
            let found = quick.or_else(|| refit(&copies));
            steps.advance();
            let (estimate, sandwich_alpha) = found?;
            Some(Resample {
                sandwich_alpha,
                posterior: prior.update(&estimate)?,
            })
        };
        let indices = (0..RESAMPLES)
            .into_par_iter()
            .filter(|_| !work.cancel.is_raised());
        Self {
            work,
            resamples: indices.filter_map(resample).collect(),
        }
    }

    /// A remark on the resamples that were used, or why too few could be.
    fn account(&self) -> Result<String, String> {
        let (failed, all) = (RESAMPLES - self.resamples.len(), grouped(RESAMPLES as u64));
        match failed {
            0 => Ok(format!("{all} resamples")),
            _ if (failed as f64) <= MOST_FAILED_SHARE * RESAMPLES as f64 => {
                Ok(format!("{all} resamples, less {failed} that have no MLE"))
            }
            _ => Err(format!(
                "{failed} of {all} resamples have no MLE: a few rows alone determine a term, as \
                 with a rare label or nearly separated classes"
            )),
        }
    }

    /// The table's own `alpha`, with the central 95% of the resamples'.
    pub fn sandwich(&self, alpha: f64) -> Answer {
        let mut answer = sandwich_alone(alpha);
        match self.account() {
            Ok(account) => {
                let mut alphas =
                    Vec::from_iter(self.resamples.iter().map(|one| one.sandwich_alpha));
                alphas.sort_by(f64::total_cmp);
                let tail = (0.5 * (1.0 - LEVEL) * alphas.len() as f64) as usize;
                answer.range = Some((alphas[tail], alphas[alphas.len() - 1 - tail]));
                answer
                    .remarks
                    .push(format!("its range holds 95% of {account}"));
            }
            Err(cause) => answer
                .remarks
                .push(format!("it has no range, since {cause}")),
        }
        answer
    }

    /// The largest α at which the resamples' intervals hold the table's MLE often enough.
    pub fn coverage(&self) -> Result<Answer, String> {
        let (account, (lowest, highest)) = (self.account()?, SEARCHED);
        let grid = log_grid(lowest, highest, 41);
        let curve = Vec::from_iter(grid.iter().map(|&alpha| self.coverage_at(alpha)));
        // The largest α whose coverage, moved by this many standard errors, is enough.
        let crossing = |errors: f64| {
            let is_enough = |point: &CurvePoint| point.value + errors * point.error >= LEVEL;
            let last = curve.iter().rposition(is_enough)?;
            let covers = |alpha: f64| is_enough(&self.coverage_at(alpha));
            let next = grid.get(last + 1);
            Some(next.map_or(highest, |&next| bisection(covers, grid[last], next, 12)))
        };
        let alpha = crossing(0.0)
            .ok_or("no alpha gives 95% coverage, because the prior is far from the table's MLE")?;
        let [low, high] = [-1.96, 1.96].map(|errors| crossing(errors).unwrap_or(lowest));
        let mut answer = Answer {
            alpha,
            range: Some((low, high)),
            curve,
            remarks: vec!["it counts how often a resample's interval holds the table's own MLE, not the truth".into()],
        };
        answer.remark_if_above_one();
        answer.remark_on_ends(lowest, highest);
        let ordinary = 100.0 * self.coverage_at(1.0).value;
        answer
            .remarks
            .push(format!("at alpha = 1 they cover {ordinary:.0}%"));
        answer
            .remarks
            .push("its range is a 95% Monte Carlo interval".into());
        answer.remarks.push(format!(
            "by Gaussian approximations to the posteriors of {account}"
        ));
        Ok(answer)
    }

    /// The share of the intervals that hold the table's MLE, over the terms and the resamples.
    fn coverage_at(&self, alpha: f64) -> CurvePoint {
        let (truth, reach) = (
            &self.work.mle.mean,
            self.work.model.critical_value(alpha, LEVEL),
        );
        let share = |resample: &Resample| {
            let covers = |&j: &usize| {
                let (mean, sd) = resample.posterior.marginal(j, alpha);
                (mean - truth[j]).abs() <= reach * sd
            };
            (0..truth.nrows()).filter(covers).count() as f64 / truth.nrows() as f64
        };
        let (value, sd) = mean_and_sd(self.resamples.par_iter().map(share).collect());
        CurvePoint {
            alpha,
            value,
            error: sd / (self.resamples.len() as f64).sqrt(),
        }
    }
}

/// What `Sandwich` finds with no resampling.
pub fn sandwich_alone(best: f64) -> Answer {
    let point = |alpha: f64| CurvePoint {
        alpha,
        value: best / alpha,
        error: 0.0,
    };
    let curve = log_grid(SEARCHED.0, SEARCHED.1, 41)
        .into_iter()
        .map(point)
        .collect();
    let mut answer = Answer {
        alpha: best,
        curve,
        ..Answer::default()
    };
    answer.remark_if_above_one();
    answer
}

fn is_bounded(refit: &Gaussian, table: &Gaussian) -> bool {
    let turn = &refit.spread * &table.root;
    turn.is_all_finite() && turn.norm_max() < UNBOUNDED_SPREAD
}
