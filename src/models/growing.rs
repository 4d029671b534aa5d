//! What several models share in the Watch view: counts that grow, and a sampled posterior's outline.

use crate::contract::growth::{Snapshot, bell};
use crate::inference::EstimatedLaw;
use crate::numerics::counts::Count;
use crate::numerics::draws::CountSampler;
use crate::numerics::random::Generator;
use faer::Col;
use rand::RngExt;

pub fn snapshot(law: &EstimatedLaw, truth: &Col<f64>) -> Snapshot {
    let (mean, variance) = (law.summary.mean[0], law.summary.covariance[(0, 0)]);
    Snapshot {
        density: bell(mean, variance.sqrt(), |x| law.first_density(x)),
        loss: law.summary.squared_error(truth),
        converged: law.converged,
    }
}

pub fn binomial_draw(trials: f64, chance: f64, random: &mut Generator) -> f64 {
    CountSampler::new(Count::Binomial { trials, chance }).draw(random)
}

/// Spreads `rows` observations over classes with these `weights`, and adds them to the `counts`.
/// It returns the class of a single observation.
pub fn add_multinomial(
    counts: &mut Vec<f64>,
    weights: &[f64],
    rows: u64,
    random: &mut Generator,
) -> usize {
    counts.resize(weights.len(), 0.0);
    let (last, mut rest) = (weights.len() - 1, weights.iter().sum::<f64>());
    if rows == 1 {
        let mut place = rest * random.random::<f64>();
        let is_reached = |weight: &f64| {
            place -= weight;
            place < 0.0
        };
        let class = weights.iter().position(is_reached).unwrap_or(last);
        counts[class] += 1.0;
        return class;
    }
    let mut left = rows as f64;
    for (count, weight) in counts.iter_mut().zip(&weights[..last]) {
        // Rounding in `rest` can carry the last ratios past 1.
        let drawn = binomial_draw(left, weight / rest.max(*weight), random);
        *count += drawn;
        left -= drawn;
        rest -= weight;
    }
    counts[last] += left;
    last
}
