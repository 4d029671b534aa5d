//! A posterior as weighted draws, whichever sampler made them.

use super::density::LogDensity;
use super::gaussian::{Gaussian, Summary, scaled_rows};
use crate::numerics::moments::dot;
use crate::numerics::random::Generator;
use crate::numerics::special::{normal_cdf, normal_density};
use faer::{Col, ColRef, Mat, MatRef};
use rand::RngExt;

/// The algorithm that made the draws, as it describes itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    pub name: &'static str,
    pub stages: usize,
}

impl Method {
    /// The one whose draws are independent, and whose proposal has known moments.
    pub const IMPORTANCE: Self = Self {
        name: "importance sampling",
        stages: 1,
    };
}

/// A posterior ρ̂ ∝ exp(−h)·π, from random draws.
#[derive(Clone, Debug)]
pub struct Weighted {
    /// One in each row.
    pub draws: Mat<f64>,
    /// They add up to 1.
    pub weights: Vec<f64>,
    /// The weights that the same draws have for the Gaussian guide; zeros if it is no control.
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

/// The standard error of a sum of centred terms, whose antithetic pairs are independent.
pub fn paired_error(count: usize, term: impl Fn(usize) -> f64) -> f64 {
    let pair = |first: usize| (first..count.min(first + 2)).map(&term).sum::<f64>();
    (0..count)
        .step_by(2)
        .map(|first| pair(first).powi(2))
        .sum::<f64>()
        .sqrt()
}

/// Σ wₛ·zₛ and Σ wₛ·zₛzₛᵀ over the rows zₛ of `points`.
pub fn moments(points: MatRef<f64>, weights: ColRef<f64>) -> (Col<f64>, Mat<f64>) {
    (
        points.transpose() * weights,
        points.transpose() * scaled_rows(points, weights),
    )
}

/// A posterior's summary, from its first two moments in the standard coordinates of `law`.
///
/// `penalty` is the posterior's average penalty, which a Gaussian prior takes from the moments.
/// `log_ratio` is ρ̂(h) + log π(exp(−h)), which is −KL(ρ̂‖π).
pub fn summarise(
    target: &dyn LogDensity,
    law: &Gaussian,
    (first, second): (Col<f64>, Mat<f64>),
    penalty: f64,
    log_ratio: f64,
) -> Summary {
    let mut summary = Summary {
        mean: &law.mean + law.spread.transpose() * &first,
        covariance: law.spread.transpose() * (second - &first * first.transpose()) * &law.spread,
        entropy: 0.0,
    };
    let cross_entropy = match target.row_wise() {
        Some(rows) => summary.cross_entropy(&rows.prior()),
        None => penalty - target.prior_log_scale(),
    };
    summary.entropy = cross_entropy + log_ratio;
    summary
}

/// Weights that add up to 1, from their logarithms; and the logarithm of their former total.
pub fn normalised(mut logs: Vec<f64>) -> (Vec<f64>, f64) {
    let largest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    logs.iter_mut().for_each(|x| *x = (*x - largest).exp());
    let total: f64 = logs.iter().sum();
    logs.iter_mut().for_each(|x| *x /= total);
    let log_total = match largest.is_infinite() {
        true => largest,
        false => largest + total.ln(),
    };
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

    /// The mass whose first coordinate is below `bound`. `guide` is the Gaussian that was sampled around.
    pub fn first_below(&self, bound: f64, guide: &Gaussian) -> f64 {
        let below = (0..self.weights.len()).filter(|&s| self.draws[(s, 0)] < bound);
        let known = if self.method == Method::IMPORTANCE {
            normal_cdf((bound - guide.mean[0]) / guide.sd(0))
        } else {
            0.0
        };
        known
            + below
                .map(|s| self.weights[s] - self.controls[s])
                .sum::<f64>()
    }

    /// The first coordinate's density, by kernels that are pulled in so that it keeps its variance.
    pub fn first_density(&self, at: f64) -> f64 {
        const KERNEL_SHARE: f64 = 0.1;
        let (mean, pull) = (self.summary.mean[0], (1.0 - KERNEL_SHARE).sqrt());
        let variance = KERNEL_SHARE * self.summary.covariance[(0, 0)];
        let kernel = |(draw, weight): (&f64, &f64)| {
            weight * normal_density(at, mean + pull * (draw - mean), variance)
        };
        self.draws
            .col(0)
            .iter()
            .zip(&self.weights)
            .map(kernel)
            .sum()
    }

    /// `count` equally weighted draws.
    pub fn resampled(&self, count: usize, random: &mut Generator) -> Mat<f64> {
        resample(self.draws.as_ref(), &self.weights, count, random)
    }
}

/// The equal-tailed interval of this probability for weighted `values`.
pub fn interval(values: &[f64], weights: &[f64], level: f64) -> (f64, f64) {
    let mut sorted: Vec<(f64, f64)> = values
        .iter()
        .copied()
        .zip(weights.iter().copied())
        .collect();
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
