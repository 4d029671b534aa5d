//! Simulates the categorical model from its counts.
//!
//! For `mi_lower` a batch shares its 127 decoys, and the standard error leaves out their
//! second-order effect.

use super::dirichlet::{Reference, SUMS, Update};
use super::{Classes, POINT_SUMS};
use crate::contract::Quantity::{self, Hellinger2, Kl, MiLower, MiUpper, Renyi, SqError};
use crate::contract::{Batch, Sampler};
use crate::numerics::counts::Count;
use crate::numerics::divergence::{exp_excess, ln_ratio, renyi_of_terms, renyi_term};
use crate::numerics::draws::{CountSampler, ln_gamma_ratio};
use crate::numerics::moments::dot;
use crate::numerics::random::{Generator, Streams};
use crate::numerics::special::log_sum_exp;
use rand::SeedableRng;

/// The datasets among which `mi_lower` has to pick the true one. It cannot exceed their logarithm.
pub(super) const CANDIDATES: usize = 128;

/// The draws over which a dataset's ρ̂(Dₐ), which has no closed form, is averaged.
const DATASET_DRAWS: usize = 128;

pub(super) fn new(classes: &Classes, n: f64) -> Box<dyn Sampler + '_> {
    let data = Multinomial::new(&classes.chances, n);
    let Some(alpha) = classes.alpha else {
        return Box::new(PointSampler { classes, data });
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

    /// Any loss, from the same.
    fn loss(&self, loss: Quantity, ln_ratios: &[f64]) -> f64 {
        let term = |chance: f64, x: f64| match loss {
            SqError => (chance * x.exp_m1()).powi(2),
            Hellinger2 => 0.5 * chance * (0.5 * x).exp_m1().powi(2),
            _ => chance * exp_excess(x),
        };
        if loss == Renyi {
            self.renyi(ln_ratios)
        } else {
            self.sum(ln_ratios, |chance, x| [term(chance, x)])[0]
        }
    }
}

struct PointSampler<'a> {
    classes: &'a Classes,
    data: Multinomial,
}

impl Sampler for PointSampler<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        let is_finite = |&quantity: &Quantity| quantity != Kl || self.classes.mean_alpha.is_some();
        POINT_SUMS
            .into_iter()
            .filter(is_finite)
            .chain([Renyi])
            .collect()
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        for replicate in batch.replicates() {
            let (counts, n) = (self.data.draw(&mut streams.data), self.data.n);
            let sums = self
                .classes
                .sum(&counts, |chance, k| self.classes.point_terms(chance, k, n));
            POINT_SUMS
                .iter()
                .zip(sums)
                .for_each(|(&q, sum)| batch.record(replicate, q, sum));
            if batch.wants(Renyi) {
                let pairs = counts.iter().zip(&self.classes.chances);
                let ln_ratios: Vec<f64> = pairs
                    .map(|(&k, &p)| ln_ratio(self.classes.point_estimate(k, n), p))
                    .collect();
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
        // A stream of its own, so that looking at single datasets changes nothing else.
        let mut inner = Generator::from_rng(&mut streams.posterior.clone());
        for replicate in batch.replicates() {
            let counts = self.data.draw(&mut streams.data);
            if batch.wants_datasets() {
                let draws =
                    (0..DATASET_DRAWS).map(|_| self.classes.renyi(&self.draw(&counts, &mut inner)));
                batch.record_dataset(replicate, draws.sum::<f64>() / DATASET_DRAWS as f64, None);
            }
            let sums = self.sums(&counts);
            SUMS.iter()
                .zip(sums)
                .for_each(|(&q, sum)| batch.record(replicate, q, sum));
            if let Some(reference) = self.reference.filter(|_| batch.wants(MiUpper)) {
                let term = |chance, k| [self.update.divergence(&reference, chance, k)];
                batch.record(replicate, MiUpper, self.classes.sum(&counts, term)[0]);
            }
            if !(batch.wants(Renyi) || batch.wants(MiLower) || batch.drawn_loss().is_some()) {
                continue;
            }
            let theta = self.draw(&counts, &mut streams.posterior);
            batch.record(replicate, Renyi, self.classes.renyi(&theta));
            if let Some(loss) = batch.drawn_loss() {
                batch.record_drawn_loss(replicate, self.classes.loss(loss, &theta));
            }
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
