//! Whether Markov chains agree, and how many independent draws they are worth.

use crate::numerics::moments::{dot, mean_and_sd};
use crate::numerics::special::two_sided_normal_quantile;

#[derive(Clone, Copy, Debug)]
pub struct ChainDiagnostics {
    /// The spread of all the draws over that within half a chain. It tends to 1.
    pub r_hat: f64,
    pub effective_draws: f64,
}

impl ChainDiagnostics {
    /// `values` holds `chains` of one even length, end to end.
    pub fn of(values: &[f64], chains: usize) -> Self {
        let length = values.len() / (2 * chains);
        let means = Vec::from_iter(
            values
                .chunks(length)
                .map(|half| half.iter().sum::<f64>() / length as f64),
        );
        let centred = Vec::from_iter(
            values
                .iter()
                .enumerate()
                .map(|(s, x)| x - means[s / length]),
        );
        let covariance = |lag: usize| {
            let within = centred
                .chunks(length)
                .map(|half| dot(&half[lag..], &half[..length - lag]));
            within.sum::<f64>() / values.len() as f64
        };
        let halves = means.len() as f64;
        let (within, between) = (
            covariance(0),
            mean_and_sd(means.clone()).1.powi(2) * halves / (halves - 1.0),
        );
        let correlation = |lag: usize| (covariance(lag) + between) / (within + between);
        // Geyer's sum of pairs, for as long as they are positive, and never rising.
        let pairs = (0..length / 2).map(|pair| correlation(2 * pair) + correlation(2 * pair + 1));
        let (sum, _) = (pairs.take_while(|&pair| pair > 0.0))
            .fold((0.0, f64::MAX), |(sum, least), pair| {
                (sum + pair.min(least), pair.min(least))
            });
        let count = values.len() as f64;
        Self {
            r_hat: ((within + between) / within * (1.0 - 1.0 / length as f64)).sqrt(),
            effective_draws: count / (2.0 * sum - 1.0).max(1.0 / count.log10()),
        }
    }

    /// The worse of that of the values' ranks and that of their distances from the median, which
    /// heavy tails cannot hide (Vehtari, Gelman, Simpson, Carpenter and Bürkner, 2021).
    pub fn of_ranks(values: &[f64], chains: usize) -> Self {
        let mut order = Vec::from_iter(0..values.len());
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let (mut bulk, mut tails) = (values.to_vec(), values.to_vec());
        for (rank, s) in order.into_iter().enumerate() {
            let offset = 2.0 * (rank as f64 + 0.5) / values.len() as f64 - 1.0;
            tails[s] = two_sided_normal_quantile(1.0 - offset.abs());
            bulk[s] = tails[s].copysign(offset);
        }
        Self::of(&bulk, chains).worse(Self::of(&tails, chains))
    }

    pub fn worse(self, other: Self) -> Self {
        Self {
            r_hat: self.r_hat.max(other.r_hat),
            effective_draws: self.effective_draws.min(other.effective_draws),
        }
    }
}
