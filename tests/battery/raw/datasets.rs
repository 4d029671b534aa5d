//! What is said of single datasets and single observations, from the oracles' replicates.

use super::Dataset;
use crate::evidence::Measurement;
use crate::subject::Subject;
use mib_tui::Quantity::{self, *};
use std::collections::BTreeMap;

/// A continuous first observation is told apart to this many levels, which loses about 1%.
const LEVELS: usize = 40;

/// For each posterior, whether it breaks each of its own bounds.
pub fn exceedances(
    case: &Subject,
    columns: &BTreeMap<Quantity, Vec<f64>>,
) -> Vec<(Quantity, Vec<f64>)> {
    let [Some(renyi), Some(llr), Some(kl_prior), Some(mi)] =
        [Renyi, Llr, KlPrior, Mi].map(|q| columns.get(&q))
    else {
        return Vec::new();
    };
    let (a, delta) = (case.order(), case.setting("delta").unwrap_or(0.05));
    let breaks = |complexity: &[f64], price: f64| {
        let bound = |i: usize| (a * llr[i] + (complexity[i] + price) / case.n as f64) / (1.0 - a);
        (0..renyi.len())
            .map(|i| f64::from(renyi[i] > bound(i)))
            .collect()
    };
    vec![
        (Exceedance, breaks(kl_prior, -delta.ln())),
        (ExceedanceMi, breaks(mi, 0.0)),
    ]
}

/// Order statistics, with an error that is read off their neighbours three binomial errors away.
pub fn quantiles(datasets: &[Dataset]) -> Vec<(Quantity, Measurement)> {
    let mut losses: Vec<f64> = datasets
        .iter()
        .filter_map(|dataset| dataset.drawn_loss)
        .collect();
    losses.sort_by(f64::total_cmp);
    let count = losses.len() as f64;
    let at = |level: f64| losses.get((level * count) as usize).copied();
    let quantile = |(quantity, level): (Quantity, f64)| {
        let reach = 3.0 * (level * (1.0 - level) / count).sqrt();
        let se = (at(level + reach)? - at(level - reach)?) / 6.0;
        Some((
            quantity,
            Measurement {
                value: at(level)?,
                se,
            },
        ))
    };
    [(LossQ05, 0.05), (LossQ50, 0.5), (LossQ95, 0.95)]
        .into_iter()
        .filter_map(quantile)
        .collect()
}

/// ρ̂(log(ρ̄ given X₁ ÷ ρ̄)) for each posterior, where an observation is one number. Counting a
/// replicate in its own group's average raises this, and leaving it out lowers it, so it counts half.
pub fn one_observations_information(
    datasets: &[Dataset],
    laws: &[Vec<f64>],
) -> Option<(Quantity, Vec<f64>)> {
    let firsts = datasets
        .iter()
        .map(|dataset| <[f64; 1]>::try_from(&dataset.first[..]).ok());
    let firsts: Vec<f64> = firsts.map(|first| Some(first?[0])).collect::<Option<_>>()?;
    let (size, mut sorted) = (laws.first()?.len(), firsts.clone());
    sorted.sort_by(f64::total_cmp);
    let group = |i: usize| sorted.partition_point(|&x| x < firsts[i]) * LEVELS / firsts.len();
    let (mut sums, mut counts) = (vec![vec![0.0; size]; LEVELS + 1], [0.0; LEVELS + 1]);
    for (i, law) in laws.iter().enumerate() {
        for place in [group(i), LEVELS] {
            counts[place] += 1.0;
            sums[place]
                .iter_mut()
                .zip(law)
                .for_each(|(sum, p)| *sum += p);
        }
    }
    let value = |(i, law): (usize, &Vec<f64>)| {
        let own = group(i);
        let term = |(j, &p): (usize, &f64)| {
            let average = |place: usize| (sums[place][j] - 0.5 * p) / (counts[place] - 0.5);
            if p > 1e-15 {
                p * (average(own) / average(LEVELS)).ln()
            } else {
                0.0
            }
        };
        law.iter().enumerate().map(term).sum()
    };
    Some((MiOne, laws.iter().enumerate().map(value).collect()))
}
