//! One sampled posterior, in parts that add up to it.

use super::gaussian::{Gaussian, Summary};
use super::weighted::{Method, Weighted, effective_size, normalised};
use crate::numerics::moments::dot;
use faer::{Col, Mat};

/// A part with less of the mass than this cannot spoil the whole.
pub const SLIGHT_SHARE: f64 = 1e-3;

pub struct PosteriorSample {
    pub parts: Vec<Part>,
    /// log π(exp(−h)). It is NaN for Markov chains, which do not give it.
    pub log_evidence: f64,
    pub converged: bool,
}

/// The draws around one mode, or those of a sampler that needs none.
pub struct Part {
    /// Of the posterior's mass.
    pub share: f64,
    /// The Gaussian that was sampled around.
    pub guide: Option<Gaussian>,
    pub draws: Weighted,
}

impl Part {
    pub fn new(guide: Option<Gaussian>, draws: Weighted) -> Self {
        Self {
            share: 1.0,
            guide,
            draws,
        }
    }
}

impl From<Weighted> for PosteriorSample {
    fn from(draws: Weighted) -> Self {
        Self::of_parts(vec![Part::new(None, draws)])
    }
}

impl PosteriorSample {
    /// The parts' integrals give their shares.
    pub fn of_parts(mut parts: Vec<Part>) -> Self {
        let logs = Vec::from_iter(parts.iter().map(|part| part.draws.log_evidence));
        let mut log_evidence = logs[0];
        if parts.len() > 1 {
            let shares;
            (shares, log_evidence) = normalised(logs);
            parts
                .iter_mut()
                .zip(shares)
                .for_each(|(part, share)| part.share = share);
        }
        let converged = parts
            .iter()
            .all(|part| part.draws.converged || part.share < SLIGHT_SHARE);
        Self {
            parts,
            log_evidence,
            converged,
        }
    }

    /// That of the last part: a sampler that needs no mode, if any was used.
    pub fn method(&self) -> Method {
        self.parts[self.parts.len() - 1].draws.method
    }

    /// ρ̂(h).
    pub fn loss(&self) -> f64 {
        self.parts
            .iter()
            .map(|part| part.share * part.draws.loss)
            .sum()
    }

    pub fn log_evidence_error(&self) -> f64 {
        let square = |part: &Part| (part.share * part.draws.log_evidence_error).powi(2);
        self.parts.iter().map(square).sum::<f64>().sqrt()
    }

    /// A column for each coordinate. The draws of each part follow those of the one before.
    pub fn columns(&self) -> Vec<Vec<f64>> {
        let column = |j: usize| {
            let parts = self
                .parts
                .iter()
                .map(|part| part.draws.draws.col_as_slice(j));
            Vec::from_iter(parts).concat()
        };
        (0..self.parts[0].draws.draws.ncols()).map(column).collect()
    }

    /// They add up to 1.
    pub fn weights(&self) -> Vec<f64> {
        let parts = self.parts.iter();
        (parts.flat_map(|part| part.draws.weights.iter().map(|weight| part.share * weight)))
            .collect()
    }

    /// The entropy is that of parts which do not overlap.
    pub fn summary(&self) -> Summary {
        if let [only] = &self.parts[..] {
            return only.draws.summary.clone();
        }
        let size = self.parts[0].draws.draws.ncols();
        let parts = || self.parts.iter().filter(|part| part.share > 0.0);
        let mean = parts().fold(Col::zeros(size), |sum, part| {
            sum + part.share * &part.draws.summary.mean
        });
        let covariance = parts().fold(Mat::zeros(size, size), |sum, part| {
            let shift = &part.draws.summary.mean - &mean;
            sum + part.share * (&part.draws.summary.covariance + &shift * shift.transpose())
        });
        let entropies =
            parts().map(|part| part.share * (part.draws.summary.entropy - part.share.ln()));
        Summary {
            mean,
            covariance,
            entropy: entropies.sum(),
        }
    }

    /// The mean of `values`, one for each draw, and its Monte Carlo standard error.
    pub fn mean_and_error(&self, values: &[f64]) -> (f64, f64) {
        let mean = dot(values, &self.weights());
        let mut left = values;
        let variance = |part: &Part| {
            let own;
            (own, left) = left.split_at(part.draws.weights.len());
            let shift = dot(own, &part.draws.weights) - mean;
            let between = if self.parts.len() > 1 {
                part.draws.log_evidence_error * shift
            } else {
                0.0
            };
            (part.share * part.draws.error_of(own).hypot(between)).powi(2)
        };
        (mean, self.parts.iter().map(variance).sum::<f64>().sqrt())
    }

    /// The independent draws that it is worth. After sequential Monte Carlo, that is the least over
    /// the coordinates and their squared deviations, whose averages are what gets reported.
    pub fn effective_draws(&self) -> f64 {
        let weights = self.weights();
        let worth = |values: &[f64]| {
            let (mean, error) = self.mean_and_error(values);
            let squares = Vec::from_iter(values.iter().map(|x| (x - mean).powi(2)));
            (dot(&squares, &weights) / (error * error), squares)
        };
        let least = |column: &Vec<f64>| {
            let (first, squares) = worth(column);
            Some(first.min(worth(&squares).0))
                .filter(|count| !count.is_nan())
                .unwrap_or(0.0)
        };
        match self.method() {
            Method::Importance => effective_size(&weights),
            Method::Chains { diagnostics, .. } => diagnostics.effective_draws(),
            Method::Sequential { .. } => self
                .columns()
                .iter()
                .map(least)
                .fold(effective_size(&weights), f64::min),
        }
    }
}
