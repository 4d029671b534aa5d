//! Where the datasets come from.

use crate::contract::{Dataset, InputError, Setup};
use crate::inference::{Family, optimise};
use crate::language::{Columns, Conditional, Instance, Purpose};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::{Generator, Streams};
use rand::RngExt;

/// A longer table is not summed over row by row, but sampled.
const MOST_SUMMED_ROWS: usize = 5_000;
const CHECKED_ROWS: usize = 200;

pub struct Truth {
    pub instance: Instance,
    /// The true values, or a table's MLE.
    pub theta: Vec<f64>,
    /// A table's inputs and response.
    pub table: Option<Columns>,
    /// Whether the responses too come from the table.
    pub is_rows: bool,
}

/// Rows with weights that add up to 1.
pub struct WeightedRows {
    pub columns: Columns,
    pub weights: Vec<f64>,
}

impl WeightedRows {
    pub fn even(columns: Columns, rows: usize) -> Self {
        Self {
            columns,
            weights: vec![1.0 / rows as f64; rows],
        }
    }
}

/// A table that was read for a model file: its inputs, and then its response.
pub(crate) fn rows_of(data: &Dataset) -> Columns {
    let inputs = data
        .design
        .col_iter()
        .map(|column| column.iter().copied().collect());
    inputs.chain([data.response.clone()]).collect()
}

impl Truth {
    /// It fails if a law's argument leaves its domain, at the true θ or anywhere under the prior.
    pub fn new(instance: Instance, setup: &Setup) -> Result<Self, InputError> {
        let table = setup.data.as_deref().map(rows_of);
        let theta = match table.as_ref().zip(setup.data.as_ref()) {
            Some((rows, data)) => table_mle(&instance, rows, &data.lines)?,
            None => instance.true_theta()?,
        };
        let truth = Self {
            is_rows: setup.resamples_rows && table.is_some(),
            instance,
            theta,
            table,
        };
        let (instance, random) = (&truth.instance, &mut Streams::new(0, 0, 0).data);
        let mut rows = truth.inputs(CHECKED_ROWS, random);
        let checked = truth
            .table
            .as_ref()
            .map_or(&rows[..], |table| &table[..rows.len()]);
        instance.check_at(&truth.theta, checked, Purpose::Simulation)?;
        instance.check_over_prior(checked, Purpose::Simulation)?;
        if let Some(law) = truth.law() {
            let responses = law.draw(&truth.theta, &rows, CHECKED_ROWS, random);
            let cases = law.cases(&truth.theta, &rows);
            let is_lost =
                |(row, &y): (usize, &f64)| !cases.at(row).log_densities(&vec![y])[0].is_finite();
            if responses.iter().enumerate().any(is_lost) {
                return Err(instance.error_at_truth(
                    "this law's draws overflow, or round to the edge of its support",
                ));
            }
            rows.push(responses);
        }
        Ok(truth)
    }

    /// The law of the response, to be taken at [`theta`](Self::theta). A table's rows have none.
    pub fn law(&self) -> Option<&Conditional> {
        (!self.is_rows).then(|| self.instance.truth.as_ref().unwrap_or(&self.instance.model))
    }

    pub fn is_wrong(&self) -> bool {
        self.is_rows || self.instance.truth.is_some()
    }

    /// Whether an observation is more than a draw from one law.
    pub fn has_rows(&self) -> bool {
        self.instance.model.uses_inputs() || self.law().is_none_or(Conditional::uses_inputs)
    }

    pub fn inputs(&self, count: usize, random: &mut Generator) -> Columns {
        match &self.table {
            Some(table) => resampled(&table[..table.len() - 1], table[0].len(), count, random),
            None => self.instance.draw_inputs(count, random),
        }
    }

    /// A dataset of `count` observations.
    pub fn draw(&self, count: usize, random: &mut Generator) -> Columns {
        if let Some(table) = self.table.as_ref().filter(|_| self.is_rows) {
            return resampled(table, table[0].len(), count, random);
        }
        let mut rows = self.inputs(count, random);
        rows.extend(
            self.law()
                .map(|law| law.draw(&self.theta, &rows, count, random)),
        );
        rows
    }

    /// The inputs' law as a sum or a quadrature, unless it has to be sampled.
    pub fn exact_inputs(&self) -> Option<WeightedRows> {
        match (&self.table, &self.instance.input_laws[..]) {
            (_, laws) if !self.has_rows() => {
                Some(WeightedRows::even(vec![vec![0.0]; laws.len()], 1))
            }
            (Some(table), laws) if table[0].len() <= MOST_SUMMED_ROWS => Some(WeightedRows::even(
                table[..laws.len()].to_vec(),
                table[0].len(),
            )),
            (None, [Some(law)]) => {
                let nodes = law
                    .cases(&[], &[])
                    .at(0)
                    .nodes()
                    .into_iter()
                    .filter(|node| node.weight > 1e-14);
                let (inputs, weights) = nodes.map(|node| (node.at, node.weight)).unzip();
                Some(WeightedRows {
                    columns: vec![inputs],
                    weights,
                })
            }
            _ => None,
        }
    }
}

fn resampled(columns: &[Vec<f64>], rows: usize, count: usize, random: &mut Generator) -> Columns {
    let chosen: Vec<usize> = (0..count).map(|_| random.random_range(0..rows)).collect();
    columns
        .iter()
        .map(|column| chosen.iter().map(|&row| column[row]).collect())
        .collect()
}

fn table_mle(
    instance: &Instance,
    rows: &[Vec<f64>],
    lines: &[usize],
) -> Result<Vec<f64>, InputError> {
    instance.check_responses(rows, lines)?;
    let (data, never) = (instance.observe(rows), Cancel::default());
    let mle = optimise(&instance.likelihood(&data, &never), Family::Mode);
    match mle.converged {
        true => Ok(mle.law.mean.iter().copied().collect()),
        false => Err(InputError::new(
            "a what-if takes the table's MLE as θ₀, but the likelihood has no single maximum inside the prior's support",
        )),
    }
}
