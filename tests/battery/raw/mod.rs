//! Oracles that draw every observation and apply the definitions, sharing no code with the crate.
//!
//! Θ is a finite set or a fine grid, so a posterior is a list of weights and each average a sum.

mod bounded;
mod categorical;
mod datasets;
mod gaussian;
mod likelihood;
mod regression;
mod scalar;
mod variational;

use crate::evidence::Measurement;
use crate::subject::Subject;
use mib_tui::{Generator, Quantity};
use rand::SeedableRng;
use std::collections::{BTreeMap, HashMap};

/// The relative error that the grids may leave.
pub const GRID_ERROR: f64 = 2e-3;

const REPLICATES: usize = 6000;

/// Settings small enough for an oracle, with every parameter that it reads.
pub struct Example {
    pub model: &'static str,
    pub settings: &'static str,
    pub n: u64,
    oracle: fn(&Subject) -> Oracle,
}

/// Draws one dataset and fits it.
type Oracle = Box<dyn Fn(&mut Generator) -> Replicate>;

struct Replicate {
    values: Vec<(Quantity, f64)>,
    estimate: Estimate,
    dataset: Dataset,
}

/// What the quantities that are not plain averages need of a replicate.
#[derive(Default)]
struct Dataset {
    /// The first observation.
    first: Vec<f64>,
    /// The model's first loss at a draw θ̂, where the oracle can draw one.
    drawn_loss: Option<f64>,
}

enum Estimate {
    Law(Vec<f64>),
    Point(Vec<f64>),
    /// The oracle says nothing of its information.
    Unspecified,
}

pub fn examples(model: &str) -> impl Iterator<Item = &'static Example> {
    let families = [
        gaussian::EXAMPLES,
        scalar::EXAMPLES,
        categorical::EXAMPLES,
        regression::EXAMPLES,
        bounded::EXAMPLES,
    ];
    families
        .into_iter()
        .flatten()
        .filter(move |example| example.model == model)
}

/// The averages of one of the examples.
pub fn simulate(case: &Subject) -> Vec<(Quantity, Measurement)> {
    let example = examples(case.model.name()).find(|example| example.settings == case.settings);
    let oracle = (example.unwrap().oracle)(case);
    let mut random = Generator::seed_from_u64(1);
    let (mut columns, mut laws, mut points) = (BTreeMap::new(), Vec::new(), Vec::new());
    let mut singles = Vec::new();
    for _ in 0..REPLICATES {
        let Replicate {
            values,
            estimate,
            dataset,
        } = oracle(&mut random);
        singles.push(dataset);
        for (quantity, value) in values {
            columns.entry(quantity).or_insert_with(Vec::new).push(value);
        }
        match estimate {
            Estimate::Law(law) => laws.push(law),
            Estimate::Point(point) => points.push(point),
            Estimate::Unspecified => {}
        }
    }
    for information in [information_of_laws(&laws), information_of_points(&points)] {
        columns.extend((!information.is_empty()).then_some((Quantity::Mi, information)));
    }
    columns.extend(datasets::exceedances(case, &columns));
    columns.extend(datasets::one_observations_information(&singles, &laws));
    let means = columns
        .iter()
        .map(|(&quantity, values)| (quantity, Measurement::mean_of(values)));
    means.chain(datasets::quantiles(&singles)).collect()
}

/// KL(ρ̂‖ρ̄) for each replicate, where ρ̄ is their own average.
fn information_of_laws(laws: &[Vec<f64>]) -> Vec<f64> {
    let mut average = vec![0.0; laws.first().map_or(0, Vec::len)];
    for law in laws {
        average
            .iter_mut()
            .zip(law)
            .for_each(|(sum, p)| *sum += p / laws.len() as f64);
    }
    laws.iter().map(|law| kl(law, &average)).collect()
}

/// The same for point masses: minus the logarithm of how often each one occurred.
fn information_of_points(points: &[Vec<f64>]) -> Vec<f64> {
    let key = |point: &Vec<f64>| point.iter().map(|x| x.to_bits()).collect::<Vec<_>>();
    let mut counts = HashMap::new();
    points
        .iter()
        .for_each(|point| *counts.entry(key(point)).or_insert(0.0) += 1.0);
    points
        .iter()
        .map(|point| (points.len() as f64 / counts[&key(point)]).ln())
        .collect()
}

fn kl(law: &[f64], reference: &[f64]) -> f64 {
    law.iter()
        .zip(reference)
        .filter(|(p, _)| **p > 1e-15)
        .map(|(p, q)| p * (p / q).ln())
        .sum()
}

/// The average of `values` under `law`. What has no weight adds nothing, even if it is infinite.
fn average(law: &[f64], values: &[f64]) -> f64 {
    law.iter()
        .zip(values)
        .filter(|(p, _)| **p > 0.0)
        .map(|(p, value)| p * value)
        .sum()
}

/// `weights` scaled to add up to 1, and their sum before.
fn normalised(weights: impl Iterator<Item = f64>) -> (Vec<f64>, f64) {
    let weights: Vec<f64> = weights.collect();
    let total: f64 = weights.iter().sum();
    (weights.iter().map(|weight| weight / total).collect(), total)
}

/// The law ∝ exp(−`strength`·loss)·prior, and its free energy.
fn gibbs(prior: &[f64], losses: &[f64], strength: f64) -> (Vec<f64>, f64) {
    let (law, total) = normalised(
        prior
            .iter()
            .zip(losses)
            .map(|(p, l)| p * (-strength * l).exp()),
    );
    (law, -total.ln())
}

/// The centres of `count` equal cells from `low` to `high`.
fn centres(low: f64, high: f64, count: usize) -> Vec<f64> {
    (0..count)
        .map(|i| low + (high - low) * (i as f64 + 0.5) / count as f64)
        .collect()
}

/// Every list of `length` of the `items`.
fn tuples<T: Copy>(items: &[T], length: usize) -> Vec<Vec<T>> {
    let extend = |lists: Vec<Vec<T>>, _| {
        let longer = |list: &Vec<T>| items.iter().map(|&i| [&list[..], &[i]].concat()).collect();
        lists
            .iter()
            .flat_map(|list| -> Vec<_> { longer(list) })
            .collect()
    };
    (0..length).fold(vec![Vec::new()], extend)
}
