//! Simulates the categorical model from its counts.

use super::dirichlet::{Reference, SUMS, Update};
use super::{Classes, MLE_SUMS, mle_terms};
use crate::model::Quantity::{self, MiLower, MiUpper, Renyi};
use crate::model::{Batch, Sampler};
use crate::numerics::counts::Count;
use crate::numerics::divergence::{ln_ratio, renyi_of_terms, renyi_term};
use crate::numerics::draws::{CountSampler, ln_gamma_ratio};
use crate::numerics::moments::dot;
use crate::numerics::random::{Generator, Streams};
use crate::numerics::special::log_sum_exp;

/// The datasets among which `mi_lower` has to pick the true one. It cannot exceed their logarithm.
pub(super) const CANDIDATES: usize = 128;

pub(super) fn new(classes: &Classes, n: f64) -> Box<dyn Sampler + '_> {
    let data = Multinomial::new(&classes.chances, n);
    let Some(alpha) = classes.alpha else {
        return Box::new(Mle { classes, data });
    };
    let update = classes.update(alpha, n);
    let reference = classes.groups(n).map(|groups| update.reference(&groups));
    Box::new(Posterior {
        classes,
        data,
        alpha,
        update,
        reference,
    })
}

struct Multinomial {
    n: f64,
    /// Each class's chance, given that a draw is in none of those before it.
    conditional: Vec<f64>,
}

impl Multinomial {
    fn new(chances: &[f64], n: f64) -> Self {
        let (mut conditional, mut rest) = (chances.to_vec(), 0.0);
        for chance in conditional.iter_mut().rev() {
            rest += *chance;
            *chance /= rest;
        }
        Self { n, conditional }
    }

    fn draw(&self, generator: &mut Generator) -> Vec<f64> {
        let mut trials = self.n;
        let count = |&chance: &f64| {
            let count = CountSampler::new(Count::Binomial { trials, chance }).draw(generator);
            trials -= count;
            count
        };
        self.conditional.iter().map(count).collect()
    }
}

impl Classes {
    /// Dₐ, from log(θⱼ/θ₀ⱼ).
    fn renyi(&self, ln_ratios: &[f64]) -> f64 {
        let [terms] = self.sum(ln_ratios, |chance, x| [chance * renyi_term(x, self.order)]);
        renyi_of_terms(terms, self.order)
    }
}

struct Mle<'a> {
    classes: &'a Classes,
    data: Multinomial,
}

impl Sampler for Mle<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        MLE_SUMS.into_iter().chain([Renyi]).collect()
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        for replicate in batch.replicates() {
            let mut shares = self.data.draw(&mut streams.data);
            shares.iter_mut().for_each(|count| *count /= self.data.n);
            let sums = self.classes.sum(&shares, mle_terms);
            MLE_SUMS
                .iter()
                .zip(sums)
                .for_each(|(&q, sum)| batch.record(replicate, q, sum));
            if batch.wants(Renyi) {
                let pairs = shares.iter().zip(&self.classes.chances);
                let ln_ratios: Vec<f64> = pairs.map(|(&q, &p)| ln_ratio(q, p)).collect();
                batch.record(replicate, Renyi, self.classes.renyi(&ln_ratios));
            }
        }
    }
}

struct Posterior<'a> {
    classes: &'a Classes,
    data: Multinomial,
    alpha: f64,
    update: Update,
    /// None if the moments that it is fitted to did not converge.
    reference: Option<Reference>,
}

/// A dataset, as far as it affects its posterior's log density: `tilts`·log(θ/θ₀) + `free_energy`.
struct Candidate {
    tilts: Vec<f64>,
    free_energy: f64,
}

impl Candidate {
    fn score(&self, ln_ratios: &[f64]) -> f64 {
        dot(&self.tilts, ln_ratios) + self.free_energy
    }
}

impl Posterior<'_> {
    fn sums(&self, counts: &[f64]) -> [f64; 6] {
        self.classes
            .sum(counts, |chance, k| self.update.terms(chance, k))
    }

    fn candidate(&self, counts: &[f64], [.., free_energy]: [f64; 6]) -> Candidate {
        let pairs = counts.iter().zip(&self.classes.chances);
        let tilts = pairs
            .map(|(k, chance)| self.alpha * (k - self.data.n * chance))
            .collect();
        Candidate { tilts, free_energy }
    }

    /// log(θⱼ/θ₀ⱼ) for a θ drawn from the posterior.
    fn draw(&self, counts: &[f64], generator: &mut Generator) -> Vec<f64> {
        let shapes = counts.iter().map(|&k| self.update.shape(k));
        let mut logs: Vec<f64> = shapes
            .map(|a| a.ln() + ln_gamma_ratio(a, generator))
            .collect();
        let ln_total = log_sum_exp(&logs);
        for (log, chance) in logs.iter_mut().zip(&self.classes.chances) {
            *log -= ln_total + chance.ln();
        }
        logs
    }
}

impl Sampler for Posterior<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        SUMS.into_iter()
            .chain([Renyi, MiLower])
            .chain(self.reference.map(|_| MiUpper))
            .collect()
    }

    /// A batch shares its decoy datasets. Their effect on the mean of `mi_lower` vanishes to first
    /// order, since every mixture of posteriors has mass 1, so replicates are all but independent.
    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let decoys = if batch.wants(MiLower) {
            CANDIDATES - 1
        } else {
            0
        };
        let decoys = (0..decoys).map(|_| self.data.draw(&mut streams.data_detail));
        let decoys: Vec<_> = decoys
            .map(|counts| self.candidate(&counts, self.sums(&counts)))
            .collect();
        for replicate in batch.replicates() {
            let counts = self.data.draw(&mut streams.data);
            let sums = self.sums(&counts);
            SUMS.iter()
                .zip(sums)
                .for_each(|(&q, sum)| batch.record(replicate, q, sum));
            if let Some(reference) = self.reference.filter(|_| batch.wants(MiUpper)) {
                let term = |chance, k| [self.update.divergence(&reference, chance, k)];
                batch.record(replicate, MiUpper, self.classes.sum(&counts, term)[0]);
            }
            if !(batch.wants(Renyi) || batch.wants(MiLower)) {
                continue;
            }
            let theta = self.draw(&counts, &mut streams.posterior);
            batch.record(replicate, Renyi, self.classes.renyi(&theta));
            let own = self.candidate(&counts, sums).score(&theta);
            let scores = decoys
                .iter()
                .map(|decoy| decoy.score(&theta) - own)
                .chain([0.0]);
            let ln_mean = log_sum_exp(&scores.collect::<Vec<_>>()) - (CANDIDATES as f64).ln();
            batch.record(replicate, MiLower, -ln_mean);
        }
    }
}
