//! The true law: a row drawn uniformly from a design, with a response of log-odds xᵀθ₀.

use super::sample::{Counts, Sample};
use super::smoothing;
use crate::numerics::branchless::{exp, exp_m1, positive_part, softplus_excess, unit_ln_1p};
use crate::numerics::moments::dot;
use crate::numerics::random::Generator;
use faer::{Col, Mat, MatRef};
use rand::Rng;
use rand_distr::{Distribution, Poisson};

/// Up to this many observations a row, drawing each is quicker than drawing the counts.
const FEW: u64 = 32;
const BLOCK_ROWS: usize = 256;

pub struct Population {
    pub design: Mat<f64>,
    pub truth: Col<f64>,
    /// P₀(Y = 0) and P₀(Y = 1) at each row, and their logarithms.
    chances: Vec<[f64; 2]>,
    log_chances: Vec<[f64; 2]>,
}

/// Divergences between P_θ and P₀, averaged over some values of θ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub kl: f64,
    pub renyi: f64,
    pub hellinger2: f64,
}

/// For one θ, sums over the rows of KL and of two affinities Σ p^a·p₀^(1−a) − 1.
#[derive(Clone, Copy, Default)]
struct Sums {
    kl: f64,
    at_order: f64,
    at_half: f64,
}

impl Population {
    pub fn new(design: Mat<f64>, truth: Col<f64>) -> Self {
        let true_etas = &design * &truth;
        let chances = true_etas
            .iter()
            .map(|&eta| chances(eta, exp(-eta.abs())))
            .collect();
        let log_chances = true_etas
            .iter()
            .map(|&eta| log_chances(eta, softplus_excess(eta)))
            .collect();
        Self {
            design,
            truth,
            chances,
            log_chances,
        }
    }

    /// How many of `n` observations fall on each row with each response.
    ///
    /// Independent Poisson counts are multinomial given their total. So rounds of them, each a little
    /// short of what is left, are exact if one that overshoots is drawn again.
    pub fn tallies(&self, n: u64, random: &mut Generator) -> Vec<[u64; 2]> {
        let rows = self.chances.len();
        let (mut tallies, mut left) = (vec![[0; 2]; rows], n);
        while left > FEW * rows as u64 {
            let each = (left as f64 - 2.0 * (left as f64).sqrt()) / rows as f64;
            let mut count = |chance: f64| {
                let law = Poisson::new(each * chance).expect("no chance is 0");
                law.sample(random) as u64
            };
            let round = Vec::from_iter(
                self.chances
                    .as_flattened()
                    .iter()
                    .map(|&chance| count(chance)),
            );
            if let Some(rest) = left.checked_sub(round.iter().sum()) {
                let cells = tallies.as_flattened_mut().iter_mut().zip(round);
                cells.for_each(|(tally, count)| *tally += count);
                left = rest;
            }
        }
        for _ in 0..left {
            // The whole part of a uniform number times the rows is a row, and the fraction is uniform again.
            let product = u128::from(random.next_u64()) * rows as u128;
            let (row, fraction) = (
                (product >> 64) as usize,
                (product as u64 >> 11) as f64 / (1_u64 << 53) as f64,
            );
            tallies[row][usize::from(fraction < self.chances[row][1])] += 1;
        }
        tallies
    }

    /// `n` observations, each counted `power` times. Only the rows that occur are kept.
    pub fn draw(&self, n: u64, power: f64, random: &mut Generator) -> Sample {
        let tallies = self.tallies(n, random);
        let seen: Vec<usize> = (0..tallies.len())
            .filter(|&row| tallies[row] != [0, 0])
            .collect();
        let counts = seen
            .iter()
            .map(|&row| tallies[row].map(|tally| power * tally as f64));
        let mut design = Mat::zeros(seen.len(), self.design.ncols());
        for j in 0..design.ncols() {
            let column = self.design.col_as_slice(j);
            let entries = design.col_as_slice_mut(j).iter_mut().zip(&seen);
            entries.for_each(|(entry, &row)| *entry = column[row]);
        }
        Sample {
            design,
            counts: counts.map(|[zeros, ones]| Counts { ones, zeros }).collect(),
        }
    }

    /// The average sample of this total count.
    pub fn expected(&self, total: f64) -> Sample {
        let each = total / self.chances.len() as f64;
        let counts = |&[zero, one]: &[f64; 2]| Counts {
            ones: each * one,
            zeros: each * zero,
        };
        Sample {
            design: self.design.clone(),
            counts: self.chances.iter().map(counts).collect(),
        }
    }

    /// The Fisher information of one observation.
    pub fn fisher(&self) -> Mat<f64> {
        let rows = self.chances.len();
        let weight = |row: usize| self.chances[row][0] * self.chances[row][1] / rows as f64;
        self.design.transpose() * (Col::from_fn(rows, weight).as_diagonal() * &self.design)
    }

    /// The divergences of Rényi order `order`, averaged over the rows of `draws`.
    pub fn losses(&self, draws: MatRef<f64>, order: f64) -> Losses {
        self.some_losses(draws, order, true)
    }

    /// The same. `hellinger2` takes a quarter of the time, and may be NaN unless it is asked for.
    pub fn some_losses(&self, draws: MatRef<f64>, order: f64, with_hellinger: bool) -> Losses {
        let (count, rows) = (draws.nrows(), self.chances.len());
        let mut sums = vec![Sums::default(); count];
        for first in (0..rows).step_by(BLOCK_ROWS) {
            let block = first..rows.min(first + BLOCK_ROWS);
            let etas = self.design.subrows(first, block.len()) * draws.transpose();
            let truth = (&self.chances[block.clone()], &self.log_chances[block]);
            add_rows(truth, &etas, order, with_hellinger, &mut sums);
        }
        let average = |of: &dyn Fn(&Sums) -> f64| sums.iter().map(of).sum::<f64>() / count as f64;
        let rows = rows as f64;
        Losses {
            kl: average(&|sums| sums.kl / rows),
            renyi: average(&|sums| (sums.at_order / rows).ln_1p() / (order - 1.0)),
            hellinger2: average(&|sums| -sums.at_half / rows),
        }
    }
}

/// P(Y = 0) and P(Y = 1), from η and e^(−|η|).
#[inline(always)]
fn chances(eta: f64, odds: f64) -> [f64; 2] {
    [
        smoothing::with_odds(-eta, odds).slope,
        smoothing::with_odds(eta, odds).slope,
    ]
}

/// log P(Y = 0) and log P(Y = 1), from η and its `softplus_excess`.
#[inline(always)]
fn log_chances(eta: f64, excess: f64) -> [f64; 2] {
    [-positive_part(eta) - excess, -positive_part(-eta) - excess]
}

/// Σ q·((r/q)^power − 1), from q and log(r/q). It keeps its digits as the power tends to 0, so the
/// smaller of a and 1−a is the one to pass.
#[inline(always)]
fn affinity(chances: &[f64], log_ratios: &[f64], power: f64, terms: &mut [f64]) -> f64 {
    for (term, log_ratio) in terms.iter_mut().zip(log_ratios) {
        // A larger exponent means q < e⁻⁷⁰⁰, past the range of `exp`, and a term below e⁻³⁵⁰.
        *term = exp_m1((power * log_ratio).min(350.0));
    }
    dot(chances, terms)
}

/// Adds some rows to the `sums` of each θ, which has a column of `etas`. Each step has a loop of its
/// own, because shorter chains of dependent operations overlap better.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_rows(
    (truth, true_logs): (&[[f64; 2]], &[[f64; 2]]),
    etas: &Mat<f64>,
    order: f64,
    with_hellinger: bool,
    sums: &mut [Sums],
) {
    let (rows, truth) = (etas.nrows(), truth.as_flattened());
    let (mut odds, mut ratios, mut terms) =
        (vec![0.0; rows], vec![[0.0; 2]; rows], vec![0.0; 2 * rows]);
    for (column, sums) in sums.iter_mut().enumerate() {
        let etas = etas.col_as_slice(column);
        for (odds, eta) in odds.iter_mut().zip(etas) {
            *odds = exp(-eta.abs());
        }
        for ((ratios, true_logs), (&eta, &odds)) in
            ratios.iter_mut().zip(true_logs).zip(etas.iter().zip(&odds))
        {
            let logs = log_chances(eta, unit_ln_1p(odds));
            *ratios = [logs[0] - true_logs[0], logs[1] - true_logs[1]];
        }
        let ratios = ratios.as_flattened();
        sums.kl -= dot(truth, ratios);
        let at_order = if order <= 0.5 {
            affinity(truth, ratios, order, &mut terms)
        } else {
            let own = Vec::from_iter(
                etas.iter()
                    .zip(&odds)
                    .map(|(&eta, &odds)| chances(eta, odds)),
            );
            affinity(own.as_flattened(), ratios, order - 1.0, &mut terms)
        };
        sums.at_order += at_order;
        sums.at_half += match (order == 0.5, with_hellinger) {
            (true, _) => at_order,
            (false, true) => affinity(truth, ratios, 0.5, &mut terms),
            (false, false) => f64::NAN,
        };
    }
}
