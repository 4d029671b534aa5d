//! The true law as weighted rows, and the posterior of the average dataset.

use super::truth::{Truth, WeightedRows};
use crate::inference::{Energies, LogDensity};
use crate::language::{Columns, columns_of, matrix_of};
use crate::numerics::cancel::Cancel;
use crate::numerics::moments::dot;
use crate::numerics::random::Streams;
use faer::{Mat, MatRef};

/// Rows × (inputs + 1) of a population that has to be drawn, and its most rows.
const MOST_CELLS: usize = 1 << 20;
const MOST_DRAWN_ROWS: usize = 1 << 18;
/// A right model's population only places the guides, so it can be this many times smaller.
const RIGHT_MODEL_SAVING: usize = 8;
const SKETCH_ROWS: usize = 256;
const NEGLIGIBLE: f64 = 1e-18;

pub struct Population {
    pub rows: WeightedRows,
    /// Whether it is a sum or a quadrature, and not a sample.
    pub is_exact: bool,
}

impl Population {
    /// Fine enough for θ* and the Fisher information.
    pub fn fine(truth: &Truth) -> Self {
        if let Some(table) = truth.table.as_ref().filter(|_| truth.is_rows) {
            return Self {
                rows: WeightedRows::even(table.clone(), table[0].len()),
                is_exact: true,
            };
        }
        let count = (MOST_CELLS / (truth.instance.inputs.len() + 1)).min(MOST_DRAWN_ROWS);
        match truth
            .exact_inputs()
            .filter(|inputs| truth.is_wrong() || inputs.weights.len() < 500)
        {
            Some(inputs) => Self::summed(truth, &inputs, None),
            None if truth.is_wrong() => Self::drawn(truth, count),
            None => Self::drawn(truth, count / RIGHT_MODEL_SAVING),
        }
    }

    /// Small enough for a search over all of Θ.
    pub fn sketch(truth: &Truth) -> Self {
        match truth.exact_inputs().filter(|_| !truth.has_rows()) {
            Some(inputs) => Self::summed(truth, &inputs, None),
            None => Self::drawn(truth, SKETCH_ROWS.max(16 * truth.theta.len())),
        }
    }

    fn drawn(truth: &Truth, count: usize) -> Self {
        let columns = truth.draw(count, &mut Streams::new(0, 0, 0).data);
        Self {
            rows: WeightedRows::even(columns, count),
            is_exact: false,
        }
    }

    /// The response's quadrature at each row of `inputs`, cut at the model's kinks at `near`.
    fn summed(truth: &Truth, inputs: &WeightedRows, near: Option<&[f64]>) -> Self {
        let law = truth.law().unwrap_or(&truth.instance.model);
        let cases = law.cases(&truth.theta, &inputs.columns);
        let models = near.map(|theta| truth.instance.model.cases(theta, &inputs.columns));
        let mut rows = WeightedRows {
            columns: vec![vec![]; inputs.columns.len() + 1],
            weights: vec![],
        };
        for (row, weight) in inputs.weights.iter().enumerate() {
            let nodes = cases
                .at(row)
                .nodes_cut_by(models.as_ref().map(|models| models.at(row)).as_slice());
            for node in nodes
                .into_iter()
                .filter(|node| weight * node.weight > NEGLIGIBLE)
            {
                let values = inputs
                    .columns
                    .iter()
                    .map(|column| column[row])
                    .chain([node.at]);
                rows.columns
                    .iter_mut()
                    .zip(values)
                    .for_each(|(column, value)| column.push(value));
                rows.weights.push(weight * node.weight);
            }
        }
        Self {
            rows,
            is_exact: true,
        }
    }

    /// E s·sᵀ for the gradient s of one observation's log-likelihood.
    pub fn score_variance(&self, truth: &Truth, theta: &[f64]) -> Mat<f64> {
        let mut scores = truth.instance.row_gradients(theta, &self.rows.columns);
        for column in &mut scores {
            column
                .iter_mut()
                .zip(&self.rows.weights)
                .for_each(|(score, weight)| *score *= weight.sqrt());
        }
        Mat::from_fn(theta.len(), theta.len(), |i, j| dot(&scores[i], &scores[j]))
    }
}

/// exp(−`power`·K)·π, but for a constant.
#[derive(Clone, Copy)]
pub struct Averaged<'a> {
    pub truth: &'a Truth,
    /// None for a quadrature of each θ's own, which a model with no inputs needs at a kink.
    pub population: Option<&'a Population>,
    pub power: f64,
    pub has_prior: bool,
    pub cancel: &'a Cancel,
}

impl Averaged<'_> {
    /// The loss and then, if they are wanted, its derivatives.
    fn at(&self, theta: &[f64], with_gradient: bool) -> Vec<f64> {
        let own = || {
            self.truth
                .exact_inputs()
                .map(|inputs| Population::summed(self.truth, &inputs, Some(theta)))
        };
        let own = self.population.is_none().then(own).flatten();
        let Some(Population { rows, .. }) = self
            .population
            .or(own.as_ref())
            .filter(|_| !self.cancel.is_raised())
        else {
            return vec![f64::INFINITY; 1 + theta.len()];
        };
        let instance = &self.truth.instance;
        let mut columns = vec![instance.row_log_likelihoods(theta, &rows.columns)];
        columns.extend(
            with_gradient
                .then(|| instance.row_gradients(theta, &rows.columns))
                .into_iter()
                .flatten(),
        );
        columns
            .iter()
            .map(|column| -self.power * dot(column, &rows.weights))
            .collect()
    }

    fn evaluate(&self, draws: MatRef<f64>, with_gradient: bool) -> (Energies, Columns) {
        let (thetas, prior) = (columns_of(draws), &self.truth.instance.prior);
        let mut penalties = match self.has_prior {
            true => prior.penalties_and_gradients(&thetas),
            false => vec![vec![0.0; draws.nrows()]; 1 + thetas.len()],
        };
        let (mut gradients, mut losses) = (penalties.split_off(1), Vec::new());
        for (s, theta) in draws.row_iter().enumerate() {
            let values = self.at(&Vec::from_iter(theta.iter().copied()), with_gradient);
            losses.push(values[0]);
            gradients
                .iter_mut()
                .zip(&values[1..])
                .for_each(|(column, slope)| column[s] += slope);
        }
        (
            Energies::defined(losses, penalties.swap_remove(0)),
            gradients,
        )
    }
}

impl LogDensity for Averaged<'_> {
    fn dimension(&self) -> usize {
        self.truth.theta.len()
    }

    fn rows(&self) -> usize {
        self.population
            .map_or(1, |population| population.rows.weights.len())
    }

    fn cancel(&self) -> &Cancel {
        self.cancel
    }

    fn energies(&self, draws: MatRef<f64>) -> Energies {
        self.evaluate(draws, false).0
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Energies, Mat<f64>) {
        let (energies, gradients) = self.evaluate(draws, true);
        (energies, matrix_of(&gradients))
    }

    fn is_smooth(&self) -> bool {
        self.truth.instance.is_smooth
            || (self.population.is_none() && !self.truth.instance.support_moves)
    }
}
