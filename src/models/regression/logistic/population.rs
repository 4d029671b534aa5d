//! The true law: a row drawn uniformly from a design, with a response of log-odds xᵀθ₀.

use super::sample::{Counts, Sample};
use super::smoothing;
use crate::numerics::branchless::{exp, exp_m1, positive_part, softplus_excess};
use crate::numerics::random::Generator;
use faer::{Col, Mat, MatRef};
use rand::RngExt;
use rand_distr::{Binomial, Distribution};

/// Up to this many observations a row, drawing each is quicker than drawing the counts.
const FEW: u64 = 8;
const BLOCK_ROWS: usize = 256;

pub struct Population {
    pub design: Mat<f64>,
    pub truth: Col<f64>,
    true_etas: Col<f64>,
    /// P₀(Y = 1) at each row.
    chances: Vec<f64>,
}

/// Divergences between P_θ and P₀, averaged over some values of θ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub kl: f64,
    pub renyi: f64,
    pub hellinger2: f64,
}

/// For each θ, sums over the rows of KL and of two affinities Σ p^a·p₀^(1−a) − 1.
struct Sums {
    kl: Vec<f64>,
    at_order: Vec<f64>,
    at_half: Vec<f64>,
}

impl Population {
    pub fn new(design: Mat<f64>, truth: Col<f64>) -> Self {
        let true_etas = &design * &truth;
        let chances = true_etas
            .iter()
            .map(|&eta| smoothing::at(eta).slope)
            .collect();
        Self {
            design,
            truth,
            true_etas,
            chances,
        }
    }

    /// `n` observations, each counted `power` times. Only the rows that occur are kept.
    pub fn draw(&self, n: u64, power: f64, random: &mut Generator) -> Sample {
        let rows = self.chances.len();
        let mut tallies = vec![[0_u64; 2]; rows];
        if n <= FEW * rows as u64 {
            for _ in 0..n {
                let row = random.random_range(0..rows);
                tallies[row][usize::from(random.random::<f64>() < self.chances[row])] += 1;
            }
        } else {
            let mut binomial = |trials: u64, chance: f64| {
                Binomial::new(trials, chance)
                    .expect("a chance is in [0, 1]")
                    .sample(random)
            };
            let mut left = n;
            for (row, tally) in tallies.iter_mut().enumerate() {
                let count = binomial(left, 1.0 / (rows - row) as f64);
                let ones = binomial(count, self.chances[row]);
                (*tally, left) = ([count - ones, ones], left - count);
            }
        }
        let seen: Vec<usize> = (0..rows).filter(|&row| tallies[row] != [0, 0]).collect();
        let counts = seen
            .iter()
            .map(|&row| tallies[row].map(|tally| power * tally as f64));
        Sample {
            design: Mat::from_fn(seen.len(), self.truth.nrows(), |i, j| {
                self.design[(seen[i], j)]
            }),
            counts: counts.map(|[zeros, ones]| Counts { ones, zeros }).collect(),
        }
    }

    /// The average sample of this total count.
    pub fn expected(&self, total: f64) -> Sample {
        let each = total / self.chances.len() as f64;
        let counts = |&eta: &f64| Counts {
            ones: each * smoothing::at(eta).slope,
            zeros: each * smoothing::at(-eta).slope,
        };
        Sample {
            design: self.design.clone(),
            counts: self.true_etas.iter().map(counts).collect(),
        }
    }

    /// The Fisher information of one observation.
    pub fn fisher(&self) -> Mat<f64> {
        let rows = self.chances.len();
        let weight = |row: usize| smoothing::at(self.true_etas[row]).curvature / rows as f64;
        self.design.transpose() * (Col::from_fn(rows, weight).as_diagonal() * &self.design)
    }

    /// The divergences of Rényi order `order`, averaged over the rows of `draws`.
    pub fn losses(&self, draws: MatRef<f64>, order: f64) -> Losses {
        let (count, rows) = (draws.nrows(), self.chances.len());
        let zeros = vec![0.0; count];
        let mut sums = Sums {
            kl: zeros.clone(),
            at_order: zeros.clone(),
            at_half: zeros,
        };
        for first in (0..rows).step_by(BLOCK_ROWS) {
            let etas = draws
                * self
                    .design
                    .subrows(first, BLOCK_ROWS.min(rows - first))
                    .transpose();
            for i in 0..etas.ncols() {
                add_row(
                    self.true_etas[first + i],
                    etas.col_as_slice(i),
                    order,
                    &mut sums,
                );
            }
        }
        let average = |sums: &[f64], of: &dyn Fn(f64) -> f64| {
            sums.iter().map(|sum| of(sum / rows as f64)).sum::<f64>() / count as f64
        };
        Losses {
            kl: average(&sums.kl, &|kl| kl),
            renyi: average(&sums.at_order, &|affinity| affinity.ln_1p() / (order - 1.0)),
            hellinger2: average(&sums.at_half, &|affinity| -affinity),
        }
    }
}

/// log P(Y = 0) and log P(Y = 1).
#[inline(always)]
fn log_chances(eta: f64) -> [f64; 2] {
    let excess = softplus_excess(eta);
    [-positive_part(eta) - excess, -positive_part(-eta) - excess]
}

/// Σ q·((r/q)^power − 1) over both responses, from q and log(r/q). It keeps its digits as the
/// power tends to 0, so the smaller of a and 1−a is the one to pass.
#[inline(always)]
fn affinity(chances: [f64; 2], log_ratios: [f64; 2], power: f64) -> f64 {
    // A larger exponent means q < e⁻⁷⁰⁰, past the range of `exp`, and a term below e⁻³⁵⁰.
    let term = |y: usize| chances[y] * exp_m1((power * log_ratios[y]).min(350.0));
    term(0) + term(1)
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_row(true_eta: f64, etas: &[f64], order: f64, sums: &mut Sums) {
    let true_logs = log_chances(true_eta);
    let truth = true_logs.map(exp);
    let each = sums
        .kl
        .iter_mut()
        .zip(&mut sums.at_order)
        .zip(&mut sums.at_half)
        .zip(etas);
    for (((kl, at_order), at_half), &eta) in each {
        let logs = log_chances(eta);
        let ratios = [logs[0] - true_logs[0], logs[1] - true_logs[1]];
        let half = affinity(truth, ratios, 0.5);
        *kl -= truth[0] * ratios[0] + truth[1] * ratios[1];
        *at_half += half;
        *at_order += if order == 0.5 {
            half
        } else if order < 0.5 {
            affinity(truth, ratios, order)
        } else {
            affinity([exp(logs[0]), exp(logs[1])], ratios, order - 1.0)
        };
    }
}
