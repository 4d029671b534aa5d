//! The divergences from the truth at given θ.
//!
//! With no inputs they are closed forms or quadratures. Otherwise each replicate averages over fresh
//! rows, so that the average's error is part of the standard error.

use super::problem::Problem;
use super::truth::WeightedRows;
use crate::contract::Quantity;
use crate::language::{Cases, Gap};
use crate::numerics::divergence::hellinger2_of_renyi;
use crate::numerics::moments::dot;
use crate::numerics::random::Generator;

/// The quantities of a [`Losses`], in its order.
pub const LOSSES: [Quantity; 5] = [
    Quantity::Kl,
    Quantity::Renyi,
    Quantity::Hellinger2,
    Quantity::ExcessKl,
    Quantity::ExcessRenyi,
];

/// Those that do not apply are 0.
pub type Losses = [f64; LOSSES.len()];

/// Fresh rows of inputs for one θ, and fresh observations for its excess losses.
const INPUT_ROWS: usize = 32;
const EXCESS_ROWS: usize = 256;

impl Problem {
    /// Whether one row's divergences need no quadrature.
    pub fn has_closed_gaps(&self) -> bool {
        self.instance().model.has_closed_divergences() && !self.truth.is_wrong()
    }

    /// The draws of θ̂ that a replicate averages its losses over.
    pub fn loss_draws(&self) -> usize {
        if self.has_closed_gaps() || !self.truth.has_rows() {
            16
        } else {
            4
        }
    }

    /// The losses at each θ. `effort` multiplies the fresh rows.
    pub fn losses(
        &self,
        thetas: &[Vec<f64>],
        effort: usize,
        random: &mut Generator,
    ) -> Vec<Losses> {
        let (truth, model) = (&self.truth, &self.instance().model);
        let inputs = self.fresh_inputs(effort, random);
        let laws = truth
            .law()
            .map(|law| law.cases(&truth.theta, &inputs.columns));
        let excesses = match (&laws, truth.is_wrong()) {
            (_, false) => vec![[0.0; 2]; thetas.len()],
            (Some(laws), _) if !truth.has_rows() => {
                let best = model.cases(&self.reference.theta, &inputs.columns);
                Vec::from_iter(thetas.iter().map(|theta| {
                    model.cases(theta, &inputs.columns).at(0).excess_over(
                        &best.at(0),
                        &laws.at(0),
                        self.order,
                    )
                }))
            }
            _ => self.sampled_excesses(thetas, effort * EXCESS_ROWS, random),
        };
        let losses = |(theta, [excess_kl, excess_renyi]): (&Vec<f64>, [f64; 2])| {
            let gap = laws.as_ref().map_or(Gap::default(), |laws| {
                mean_gap(
                    &model.cases(theta, &inputs.columns),
                    laws,
                    &inputs.weights,
                    self.order,
                    true,
                )
            });
            [
                gap.kl,
                gap.renyi,
                hellinger2_of_renyi(gap.half),
                excess_kl,
                excess_renyi,
            ]
        };
        thetas.iter().zip(excesses).map(losses).collect()
    }

    pub fn fresh_inputs(&self, effort: usize, random: &mut Generator) -> WeightedRows {
        let count = if self.truth.has_rows() {
            effort * INPUT_ROWS
        } else {
            1
        };
        WeightedRows::even(self.truth.inputs(count, random), count)
    }

    /// K(θ*), averaged over `inputs`. A table's rows have none.
    pub fn floor(&self, inputs: &WeightedRows) -> Option<f64> {
        let laws = self.truth.law()?.cases(&self.truth.theta, &inputs.columns);
        let best = self
            .instance()
            .model
            .cases(&self.reference.theta, &inputs.columns);
        Some(mean_gap(&best, &laws, &inputs.weights, 0.5, false).kl)
    }

    /// The excess KL and Rényi loss from `count` fresh observations.
    ///
    /// The log ratio's linear term in θ − θ* averages to 0, but its noise would drown the rest as n
    /// grows. So it is taken out of each row.
    fn sampled_excesses(
        &self,
        thetas: &[Vec<f64>],
        count: usize,
        random: &mut Generator,
    ) -> Vec<[f64; 2]> {
        let (instance, best, rows) = (
            self.instance(),
            &self.reference.theta,
            self.truth.draw(count, random),
        );
        let (best_logs, weights) = (
            instance.row_log_likelihoods(best, &rows),
            vec![1.0 / count as f64; count],
        );
        let scores = if instance.support_moves {
            vec![]
        } else {
            instance.row_gradients(best, &rows)
        };
        let excess = |theta: &Vec<f64>| {
            let mut linear = vec![0.0; count];
            for (j, column) in scores.iter().enumerate() {
                linear
                    .iter_mut()
                    .zip(column)
                    .for_each(|(sum, score)| *sum += (theta[j] - best[j]) * score);
            }
            let ratios = Vec::from_iter(
                instance
                    .row_log_likelihoods(theta, &rows)
                    .iter()
                    .zip(&best_logs)
                    .map(|(log, best)| log - best),
            );
            let plain = Vec::from_iter(ratios.iter().map(|ratio| (self.order * ratio).exp_m1()));
            let controlled = Vec::from_iter(
                plain
                    .iter()
                    .zip(&linear)
                    .map(|(term, linear)| term - self.order * linear),
            );
            // Far from θ* the linear term is no guide, and could make the average negative.
            let terms = if dot(&linear, &linear) * self.order * self.order < count as f64 {
                controlled
            } else {
                plain
            };
            [
                dot(&linear, &weights) - dot(&ratios, &weights),
                log_of_mean(&terms, &weights, true) / (self.order - 1.0),
            ]
        };
        thetas.iter().map(excess).collect()
    }
}

/// The divergences when the inputs are part of the observation: Dₐ averages inside its logarithm.
pub fn mean_gap(models: &Cases, laws: &Cases, weights: &[f64], order: f64, is_sample: bool) -> Gap {
    let gaps: Vec<Gap> = (0..weights.len())
        .map(|row| models.at(row).gap_from(&laws.at(row), order))
        .collect();
    if let [only] = gaps[..] {
        return only;
    }
    let renyi = |order: f64, of: fn(&Gap) -> f64| {
        // Measuring from the least keeps the affinities from underflowing together.
        let least = gaps.iter().map(of).fold(f64::INFINITY, f64::min);
        let terms = Vec::from_iter(
            gaps.iter()
                .map(|gap| ((order - 1.0) * (of(gap) - least)).exp_m1()),
        );
        least + log_of_mean(&terms, weights, is_sample) / (order - 1.0)
    };
    let half = renyi(0.5, |gap| gap.half);
    Gap {
        kl: gaps
            .iter()
            .zip(weights)
            .map(|(gap, weight)| weight * gap.kl)
            .sum(),
        renyi: if order == 0.5 {
            half
        } else {
            renyi(order, |gap| gap.renyi)
        },
        half,
    }
}

/// log(1 + the mean of `terms`). For a sample, the logarithm's bias of order 1/size is taken out.
fn log_of_mean(terms: &[f64], weights: &[f64], is_sample: bool) -> f64 {
    let mean = dot(terms, weights);
    let variance = terms
        .iter()
        .zip(weights)
        .map(|(term, weight)| weight * (term - mean).powi(2))
        .sum::<f64>();
    let bias = if is_sample {
        variance / (2.0 * (terms.len() - 1) as f64 * (1.0 + mean).powi(2))
    } else {
        0.0
    };
    mean.ln_1p() + bias
}
