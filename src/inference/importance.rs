//! Weighted draws from the posterior, with its normalising constant.
//!
//! The proposal is a Student law around the best Gaussian g. The same draws also estimate g's own
//! integrals, which are known, so subtracting those errors leaves only the part that is due to
//! the posterior's distance from g.

use super::gaussian::{Gaussian, Summary, mirrored_normals, squared_lengths};
use super::optimiser::Optimum;
use super::smc;
use super::target::Target;
use crate::numerics::moments::dot;
use crate::numerics::random::Generator;
use crate::numerics::special::log_sum_exp;
use faer::{Col, ColRef, Mat, MatRef};
use rand::RngExt;
use rand_distr::Distribution;

/// Importance sampling is trusted if this share of its draws is effective, or this number.
const TRUSTED_SHARE: f64 = 0.7;
const TRUSTED_COUNT: f64 = 8_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Importance,
    /// Sequential Monte Carlo, in this many stages.
    Sequential(usize),
}

/// A posterior ρ̂ ∝ exp(−h)·π, from random draws.
#[derive(Clone, Debug)]
pub struct Weighted {
    /// One in each row.
    pub draws: Mat<f64>,
    /// They add up to 1.
    pub weights: Vec<f64>,
    /// The weights that the same draws have for g; zeros if g is not used as a control.
    pub(super) controls: Vec<f64>,
    pub summary: Summary,
    /// ρ̂(h).
    pub loss: f64,
    /// log π(exp(−h)).
    pub log_evidence: f64,
    /// Its Monte Carlo standard error.
    pub log_evidence_error: f64,
    pub method: Method,
    pub converged: bool,
}

/// Importance sampling around the variational fit `guide`, or SMC where its weights are uneven.
pub fn sample(target: Target, guide: &Optimum, count: usize, random: &mut Generator) -> Weighted {
    let weighted = importance(target, guide, count, random);
    if effective_size(&weighted.weights) >= (TRUSTED_SHARE * count as f64).min(TRUSTED_COUNT) {
        weighted
    } else {
        smc::sample(target, &guide.law, count, random)
    }
}

fn importance(target: Target, guide: &Optimum, count: usize, random: &mut Generator) -> Weighted {
    let (law, dimension) = (&guide.law, target.dimension() as f64);
    let freedom = 3.0 * dimension + 6.0;
    let points = student_points(count, target.dimension(), freedom, random);
    let squares = squared_lengths(points.as_ref());
    let draws = law.transform(points.as_ref());
    let (losses, penalties) = (
        target.losses(draws.as_ref()),
        target.penalties(draws.as_ref()),
    );

    let proposal = |square: f64| -0.5 * (freedom + dimension) * (square / freedom).ln_1p();
    let minus_proposal: Vec<f64> = squares.iter().map(|&square| -proposal(square)).collect();
    let (weights, log_total) = normalised(
        (0..count)
            .map(|s| minus_proposal[s] - losses[s] - penalties[s])
            .collect(),
    );
    let (controls, log_control) = normalised(
        (0..count)
            .map(|s| minus_proposal[s] - 0.5 * squares[s])
            .collect(),
    );
    let log_evidence = log_total - log_control + target.prior_log_scale() - law.log_scale();

    let corrections = Col::from_fn(count, |s| weights[s] - controls[s]);
    let loss_shift: f64 = (0..count)
        .map(|s| corrections[s] * (losses[s] - guide.loss))
        .sum();
    let (shift, second) = moments(points.as_ref(), corrections.as_ref());
    let second = second + Mat::<f64>::identity(shift.nrows(), shift.nrows());
    let loss = guide.loss + loss_shift;
    let summary = summarise(target, law, (shift, second), loss + log_evidence);
    Weighted {
        log_evidence_error: paired_error(count, |s| corrections[s]),
        draws,
        weights,
        controls,
        summary,
        loss,
        log_evidence,
        method: Method::Importance,
        converged: true,
    }
}

/// The standard error of a sum of centred terms, whose antithetic pairs are independent.
fn paired_error(count: usize, term: impl Fn(usize) -> f64) -> f64 {
    let pair = |first: usize| (first..count.min(first + 2)).map(&term).sum::<f64>();
    (0..count)
        .step_by(2)
        .map(|first| pair(first).powi(2))
        .sum::<f64>()
        .sqrt()
}

/// Antithetic rows from the standard Student law with this many degrees of freedom.
fn student_points(count: usize, columns: usize, freedom: f64, random: &mut Generator) -> Mat<f64> {
    let points = mirrored_normals(count, columns, random);
    let chi_squared = rand_distr::ChiSquared::new(freedom).expect("the freedom is positive");
    let scales: Vec<f64> = (0..count.div_ceil(2))
        .map(|_| (freedom / chi_squared.sample(random)).sqrt())
        .collect();
    Mat::from_fn(count, columns, |s, j| points[(s, j)] * scales[s / 2])
}

/// Σ wₛ·zₛ and Σ wₛ·zₛzₛᵀ over the rows zₛ of `points`.
pub fn moments(points: MatRef<f64>, weights: ColRef<f64>) -> (Col<f64>, Mat<f64>) {
    (
        points.transpose() * weights,
        points.transpose() * (weights.as_diagonal() * points),
    )
}

/// A posterior's summary, from its first two moments in the standard coordinates of `law`.
///
/// `log_ratio` is ρ̂(h) + log π(exp(−h)), which is −KL(ρ̂‖π).
pub fn summarise(
    target: Target,
    law: &Gaussian,
    (first, second): (Col<f64>, Mat<f64>),
    log_ratio: f64,
) -> Summary {
    let mut summary = Summary {
        mean: &law.mean + law.spread.transpose() * &first,
        covariance: law.spread.transpose() * (second - &first * first.transpose()) * &law.spread,
        entropy: 0.0,
    };
    let prior = Gaussian::independent(target.prior_precisions);
    summary.entropy = summary.cross_entropy(&prior) + log_ratio;
    summary
}

/// Weights that add up to 1, from their logarithms; and the logarithm of their former total.
pub fn normalised(mut logs: Vec<f64>) -> (Vec<f64>, f64) {
    let log_total = log_sum_exp(&logs);
    logs.iter_mut().for_each(|x| *x = (*x - log_total).exp());
    (logs, log_total)
}

/// Kish's effective sample size of normalised weights.
pub fn effective_size(weights: &[f64]) -> f64 {
    1.0 / weights.iter().map(|w| w * w).sum::<f64>()
}

/// `count` rows of `points`, chosen in proportion to `weights` by systematic resampling.
pub fn resample(
    points: MatRef<f64>,
    weights: &[f64],
    count: usize,
    random: &mut Generator,
) -> Mat<f64> {
    let offset: f64 = random.random();
    let (mut at, mut passed) = (0, weights[0]);
    let mut choose = |s: usize| {
        while passed * (count as f64) < s as f64 + offset && at + 1 < weights.len() {
            at += 1;
            passed += weights[at];
        }
        at
    };
    let chosen: Vec<usize> = (0..count).map(&mut choose).collect();
    Mat::from_fn(count, points.ncols(), |s, j| points[(chosen[s], j)])
}

impl Weighted {
    pub fn effective_size(&self) -> f64 {
        effective_size(&self.weights)
    }

    /// The Monte Carlo standard error of one coordinate's mean.
    pub fn mean_error(&self, coordinate: usize) -> f64 {
        let values = self.draws.col_as_slice(coordinate);
        let (mean, control_mean) = (dot(values, &self.weights), dot(values, &self.controls));
        paired_error(values.len(), |s| {
            self.weights[s] * (values[s] - mean) - self.controls[s] * (values[s] - control_mean)
        })
    }

    /// `count` equally weighted draws.
    pub fn resampled(&self, count: usize, random: &mut Generator) -> Mat<f64> {
        resample(self.draws.as_ref(), &self.weights, count, random)
    }

    /// The equal-tailed interval of this probability for one coordinate.
    pub fn interval(&self, coordinate: usize, level: f64) -> (f64, f64) {
        let values = self.draws.col(coordinate).iter().copied();
        let mut sorted: Vec<(f64, f64)> = values.zip(self.weights.iter().copied()).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let past_tail = |pairs: &mut dyn Iterator<Item = &(f64, f64)>| {
            let mut passed = 0.0;
            let mut beyond = pairs.skip_while(|(_, weight)| {
                passed += weight;
                passed < 0.5 * (1.0 - level)
            });
            beyond.next().map_or(f64::NAN, |pair| pair.0)
        };
        (
            past_tail(&mut sorted.iter()),
            past_tail(&mut sorted.iter().rev()),
        )
    }
}
