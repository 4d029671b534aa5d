//! A posterior as weighted draws, whichever sampler made them.

use super::chains::{ChainDiagnostics, effective_draws};
use super::density::{Energies, LogDensity};
use super::gaussian::{Gaussian, Summary, scaled_rows};
use crate::numerics::moments::dot;
use crate::numerics::random::Generator;
use crate::numerics::special::{normal_cdf, normal_density};
use faer::{Col, ColRef, Mat, MatRef};
use rand::RngExt;

/// The algorithm that made the draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Its draws are independent antithetic pairs, and its proposal has known moments.
    Importance,
    Sequential {
        stages: usize,
    },
    /// Of one length, end to end.
    Chains {
        count: usize,
        diagnostics: ChainDiagnostics,
        divergences: usize,
    },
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
    /// After sequential Monte Carlo, the family of each draw.
    pub(super) families: Vec<usize>,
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

/// The sum of `values` over each family.
pub fn family_shares(families: &[usize], values: &[f64]) -> Vec<f64> {
    let mut shares = vec![0.0; families.last().map_or(0, |last| last + 1)];
    families
        .iter()
        .zip(values)
        .for_each(|(&family, value)| shares[family] += value);
    shares
}

/// `count` rows of `points`, chosen in proportion to `weights`.
pub fn resample(
    points: MatRef<f64>,
    weights: &[f64],
    count: usize,
    random: &mut Generator,
) -> Mat<f64> {
    let chosen = systematic(weights, count, random);
    Mat::from_fn(count, points.ncols(), |s, j| points[(chosen[s], j)])
}

/// `count` increasing indices, by systematic resampling.
pub fn systematic(weights: &[f64], count: usize, random: &mut Generator) -> Vec<usize> {
    let offset: f64 = random.random();
    let (mut at, mut passed) = (0, weights[0]);
    let mut choose = |s: usize| {
        while passed * (count as f64) < s as f64 + offset && at + 1 < weights.len() {
            at += 1;
            passed += weights[at];
        }
        at
    };
    (0..count).map(&mut choose).collect()
}

impl Weighted {
    /// From draws with these `energies` that have no guide.
    pub(super) fn of_draws(
        target: &dyn LogDensity,
        draws: Mat<f64>,
        energies: &Energies,
        weights: Vec<f64>,
        log_evidence: f64,
        method: Method,
    ) -> Self {
        let shares = ColRef::from_slice(&weights);
        let frame = Gaussian {
            mean: draws.transpose() * shares,
            ..Gaussian::independent(&vec![1.0; draws.ncols()])
        };
        let moments = moments(frame.standardised(draws.as_ref()).as_ref(), shares);
        let [loss, penalty] =
            [&energies.losses, &energies.penalties].map(|values| dot(values, &weights));
        Self {
            summary: summarise(target, &frame, moments, penalty, loss + log_evidence),
            controls: vec![0.0; weights.len()],
            families: Vec::new(),
            draws,
            weights,
            loss,
            log_evidence,
            log_evidence_error: 0.0,
            method,
            converged: true,
        }
    }

    /// The Monte Carlo standard error of the mean of `values`, one for each draw.
    pub fn error_of(&self, values: &[f64]) -> f64 {
        let mean = dot(values, &self.weights);
        let terms = Vec::from_iter(
            values
                .iter()
                .zip(&self.weights)
                .map(|(x, weight)| weight * (x - mean)),
        );
        match self.method {
            Method::Importance => paired_error(terms.len(), |s| terms[s]),
            Method::Sequential { .. } => {
                let [sums, shares] =
                    [&terms, &self.weights].map(|each| family_shares(&self.families, each));
                // One family alone says nothing of the error, which is then at most the sd.
                let variance = dot(&sums, &sums) / (1.0 - dot(&shares, &shares));
                let most = dot(&terms, values) - mean * terms.iter().sum::<f64>();
                (if shares.iter().any(|&share| share > 0.99) {
                    most.abs()
                } else {
                    variance
                })
                .sqrt()
            }
            Method::Chains { count, .. } => {
                (dot(&terms, &terms) * values.len() as f64 / effective_draws(values, count)).sqrt()
            }
        }
    }

    pub fn effective_size(&self) -> f64 {
        effective_size(&self.weights)
    }

    /// The Monte Carlo standard error of one coordinate's mean.
    pub fn mean_error(&self, coordinate: usize) -> f64 {
        let values = self.draws.col_as_slice(coordinate);
        if self.method != Method::Importance {
            return self.error_of(values);
        }
        let (mean, control_mean) = (dot(values, &self.weights), dot(values, &self.controls));
        paired_error(values.len(), |s| {
            self.weights[s] * (values[s] - mean) - self.controls[s] * (values[s] - control_mean)
        })
    }

    /// The mass whose first coordinate is below `bound`. `guide` is the Gaussian that was sampled around.
    pub fn first_below(&self, bound: f64, guide: Option<&Gaussian>) -> f64 {
        let below = (0..self.weights.len()).filter(|&s| self.draws[(s, 0)] < bound);
        let guide = guide.filter(|_| self.method == Method::Importance);
        let known = guide.map_or(0.0, |guide| {
            normal_cdf((bound - guide.mean[0]) / guide.sd(0))
        });
        known
            + below
                .map(|s| self.weights[s] - self.controls[s])
                .sum::<f64>()
    }

    /// The first coordinate's density, by kernels that are pulled in so that it keeps its variance.
    pub fn first_density(&self, at: f64) -> f64 {
        // Particles may have several modes, which wide kernels would blur.
        let kernel_share: f64 = if self.method == Method::Importance || self.weights.len() < 1_000 {
            0.1
        } else {
            0.02
        };
        let (mean, pull) = (self.summary.mean[0], (1.0 - kernel_share).sqrt());
        let variance = kernel_share * self.summary.covariance[(0, 0)];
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
