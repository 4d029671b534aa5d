//! Whether Markov chains agree, and how many independent draws they are worth, as Vehtari, Gelman,
//! Simpson, Carpenter and Bürkner (2021) define them.
//!
//! `values` always holds `chains` of one even length, end to end. Each is split in halves.

use crate::numerics::moments::dot;
use crate::numerics::special::two_sided_normal_quantile;

/// The tail's effective draws are those of the quantiles at this level and at 1 less it.
const TAIL: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChainDiagnostics {
    /// The spread of all the draws over that within half a chain, of the values' ranks or of their
    /// distances from the median. It tends to 1, and is infinite if no chain moves.
    pub r_hat: f64,
    pub bulk_draws: f64,
    pub tail_draws: f64,
}

impl ChainDiagnostics {
    pub fn of(values: &[f64], chains: usize) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let quantile = |level: f64| {
            let place = level * (sorted.len() - 1) as f64;
            let [low, high] = [place.floor(), place.ceil()].map(|at| sorted[at as usize]);
            low + place.fract() * (high - low)
        };
        let below = |level: f64| {
            let bound = quantile(level);
            let flags = Vec::from_iter(values.iter().map(|&x| f64::from(x <= bound)));
            effective_draws(&flags, chains)
        };
        let median = quantile(0.5);
        let distances = Vec::from_iter(values.iter().map(|x| (x - median).abs()));
        let bulk = Halves::new(&normal_scores(values), chains);
        let folded = Halves::new(&normal_scores(&distances), chains);
        Self {
            r_hat: bulk.r_hat().max(folded.r_hat()),
            bulk_draws: bulk.effective_draws(),
            tail_draws: below(TAIL).min(below(1.0 - TAIL)),
        }
    }

    pub fn worse(self, other: Self) -> Self {
        Self {
            r_hat: self.r_hat.max(other.r_hat),
            bulk_draws: self.bulk_draws.min(other.bulk_draws),
            tail_draws: self.tail_draws.min(other.tail_draws),
        }
    }

    pub fn effective_draws(&self) -> f64 {
        self.bulk_draws.min(self.tail_draws)
    }
}

/// The independent draws whose mean would be as precise as that of `values`.
pub fn effective_draws(values: &[f64], chains: usize) -> f64 {
    Halves::new(values, chains).effective_draws()
}

/// The normal quantile of each value's rank. Ties share their mean rank.
fn normal_scores(values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut scores, mut passed) = (values.to_vec(), 0.0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let rank = passed + 0.5 * (tied.len() + 1) as f64;
        let offset = 2.0 * (rank - 0.375) / (values.len() as f64 + 0.25) - 1.0;
        let score = two_sided_normal_quantile(1.0 - offset.abs()).copysign(offset);
        tied.iter().for_each(|&s| scores[s] = score);
        passed += tied.len() as f64;
    }
    scores
}

struct Halves {
    length: usize,
    /// Each value less the mean of its half.
    centred: Vec<f64>,
    /// The mean of the halves' variances, and the estimate of the whole law's.
    within: f64,
    total: f64,
}

impl Halves {
    fn new(values: &[f64], chains: usize) -> Self {
        let length = values.len() / (2 * chains);
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let means = Vec::from_iter(values.chunks(length).map(mean));
        let centred = Vec::from_iter((0..values.len()).map(|s| values[s] - means[s / length]));
        let centre = mean(&means);
        let between: f64 = means.iter().map(|mean| (mean - centre).powi(2)).sum();
        let square = dot(&centred, &centred) / values.len() as f64;
        Self {
            length,
            centred,
            within: square * length as f64 / (length - 1) as f64,
            total: square + between / (means.len() - 1) as f64,
        }
    }

    fn r_hat(&self) -> f64 {
        if self.within > 1e-20 {
            (self.total / self.within).sqrt()
        } else {
            f64::INFINITY
        }
    }

    fn correlation(&self, lag: usize) -> f64 {
        if lag == 0 {
            return 1.0;
        }
        let halves = self.centred.chunks(self.length);
        let products = halves.map(|half| dot(&half[lag..], &half[..self.length - lag]));
        1.0 - (self.within - products.sum::<f64>() / self.centred.len() as f64) / self.total
    }

    /// By Geyer's sum of pairs of correlations, for as long as they are positive, and never rising.
    fn effective_draws(&self) -> f64 {
        let count = self.centred.len() as f64;
        if self.total == 0.0 {
            return count;
        }
        let (mut time, mut least) = (-1.0, f64::MAX);
        for lag in (0..).step_by(2) {
            let even = self.correlation(lag);
            let pair = even + self.correlation(lag + 1);
            if pair > 0.0 && lag + 4 < self.length {
                least = least.min(pair);
                time += 2.0 * least;
            } else {
                time += if pair >= 0.0 { even } else { even.max(0.0) };
                break;
            }
        }
        count / time.max(1.0 / count.log10())
    }
}
