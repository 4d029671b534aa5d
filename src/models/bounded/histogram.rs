//! `histogram`: a classifier on [0, 1] that gives one label to each of its equal bins.
//!
//! For `mi_lower`: contrasting a bin is slow, so each replicate takes every 16th bin from a random
//! start, and scales the sum up. That widens the standard error and leaves the mean alone.

mod growth;

use super::vote::{self, Average, BinTerms, Law};
use super::{ESTIMATORS, INVERSE_TEMP, LOSSES, Rule, binomial, divergence};
use crate::contract::growth::Growth;
use crate::contract::pictures::{Fitted, Marginal, Pictures};
use crate::contract::{
    Batch, Estimator, Experiment, Facts, InputError, Model, Parameter, Quantity, Sampler, Sampling,
    Setup, Values,
};
use crate::numerics::draws::CountSampler;
use crate::numerics::random::{Generator, Streams};
use rand::RngExt;
use std::f64::consts::TAU;

/// The labellings of a bin that `mi_lower` contrasts. It falls short by about 1/(2 × this) a bin.
const CONTRASTS: usize = 16;

/// A replicate contrasts one bin in this many, since that costs ten times the rest of a bin's work.
const CONTRAST_STRIDE: usize = 16;

const PARAMETERS: &[Parameter] = &[
    Parameter::count("bins", 16, 1, 1024)
        .described(
            "bins",
            "The number of equal bins. Each gets a label, so M = 2^bins.",
        )
        .scaling(1.0, 500.0),
    Parameter::real("signal", 0.8, 0.05, 1.0)
        .described(
            "signal",
            "The swing of P(Y=1∣X=x) = ½ + ½·signal·cos(2π·waves·√x).",
        )
        .stepping(0.05, 1.0, 0.05),
    Parameter::real("waves", 2.0, 0.25, 20.0)
        .described(
            "waves",
            "How many times P(Y=1∣X=x) falls and rises as x runs from 0 to 1.",
        )
        .stepping(0.5, 8.0, 0.5),
    INVERSE_TEMP,
];

pub(crate) struct Histogram;

impl Model for Histogram {
    fn name(&self) -> &'static str {
        "histogram"
    }

    fn title(&self) -> &'static str {
        "Histogram rule"
    }

    fn about(&self) -> &'static str {
        "A classifier that gives one label to each equal bin of [0, 1]. More bins lower the \
         training risk, while the true risk falls and then rises."
    }

    fn statement(&self) -> [Vec<String>; 2] {
        ["θ labels x by bins", "prior θ ~ uniform"].map(|line| vec![line.into()])
    }

    fn estimators(&self) -> &'static [Estimator] {
        ESTIMATORS
    }

    fn parameters(&self) -> &'static [Parameter] {
        PARAMETERS
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        let (count, signal) = (setup.get("bins"), setup.get("signal"));
        let frequency = TAU * setup.get("waves");
        // An antiderivative of cos(frequency·√x), at a bin's left edge.
        let integral = |edge: usize| {
            let angle = frequency * (edge as f64 / count).sqrt();
            2.0 * (angle * angle.sin() + angle.cos()) / (frequency * frequency)
        };
        let bin = |j| {
            let tilt = signal * count * (integral(j + 1) - integral(j));
            Bin {
                accuracy: 0.5 + 0.5 * tilt.abs(),
                one_is_right: tilt >= 0.0,
            }
        };
        let bins = (0..setup.count("bins")).map(bin).collect();
        Ok(Box::new(Classifier {
            bins,
            rule: Rule::of(setup),
        }))
    }

    fn losses(&self, _estimator: Estimator) -> &'static [Quantity] {
        LOSSES
    }

    fn batch_size(&self) -> usize {
        32
    }

    /// Beyond this nearly every bin is decided, and the gap is far below the simulation's noise.
    fn starting_sizes(&self) -> (u64, u64) {
        (10, 3000)
    }

    fn starting_precision(&self) -> f64 {
        0.02
    }
}

struct Bin {
    /// The chance that an observation in it has the likelier label.
    accuracy: f64,
    one_is_right: bool,
}

impl Bin {
    fn draw_lead(&self, count: u64, generator: &mut Generator) -> i64 {
        2 * CountSampler::new(binomial(count, self.accuracy)).draw(generator) as i64 - count as i64
    }

    fn chance_of_one(&self, law: Law) -> f64 {
        law[usize::from(!self.one_is_right)]
    }
}

struct Classifier {
    bins: Vec<Bin>,
    rule: Rule,
}

impl Classifier {
    fn width(&self) -> f64 {
        1.0 / self.bins.len() as f64
    }

    fn least_risk(&self) -> f64 {
        self.width() * self.bins.iter().map(|bin| 1.0 - bin.accuracy).sum::<f64>()
    }

    fn averages(&self, n: u64) -> Vec<Average> {
        let average = |bin: &Bin| vote::average(self.rule, n, self.width(), bin.accuracy);
        self.bins.iter().map(average).collect()
    }

    /// Each bin's count of observations and its lead.
    fn draw(&self, n: u64, data: &mut Generator) -> Vec<(u64, i64)> {
        let mut left = n;
        let draw = |(j, bin): (usize, &Bin)| {
            let law = binomial(left, 1.0 / (self.bins.len() - j) as f64);
            let count = CountSampler::new(law).draw(data) as u64;
            left -= count;
            (count, bin.draw_lead(count, data))
        };
        self.bins.iter().enumerate().map(draw).collect()
    }

    /// Adds the bins' terms up into the risk, the training risk, and the rest but the information.
    fn totals(&self, n: u64, terms: impl Iterator<Item = BinTerms>) -> Vec<(Quantity, f64)> {
        let (mut sum, mut excess) = (BinTerms::default(), 0.0);
        for (bin, terms) in self.bins.iter().zip(terms) {
            sum.add(1.0, terms);
            excess += terms.wrong * (2.0 * bin.accuracy - 1.0);
        }
        let coin_mistakes = 0.5 * n as f64;
        let mut totals = vec![
            (Quantity::Risk, self.least_risk() + self.width() * excess),
            // One observation is fitted perfectly, and rounding could take that 0 below zero.
            (
                Quantity::TrainRisk,
                (coin_mistakes - sum.gain).max(0.0) / n as f64,
            ),
            (Quantity::KlPrior, sum.kl_prior),
        ];
        if let Some(inverse_temp) = self.rule.inverse_temp() {
            totals.push((
                Quantity::FreeEnergy,
                inverse_temp * coin_mistakes - sum.log_evidence,
            ));
        }
        totals
    }
}

impl Experiment for Classifier {
    fn facts(&self) -> Facts {
        super::facts(self.bins.len() as f64, self.least_risk())
    }

    fn exact(&self, n: u64) -> Values {
        let averages = self.averages(n);
        let mi_upper: f64 = averages.iter().map(|average| average.information).sum();
        let totals = self.totals(n, averages.iter().map(|average| average.terms));
        let values = Values::default().with(Quantity::MiUpper, mi_upper);
        totals
            .into_iter()
            .fold(values, |values, (quantity, value)| {
                values.with(quantity, value)
            })
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(Trial {
            classifier: self,
            n: sampling.n,
            averages: self.averages(sampling.n),
        })
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}

impl Pictures for Classifier {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let n = sampling.n;
        let heights = |laws: Vec<Law>| -> Vec<f64> {
            self.bins
                .iter()
                .zip(laws)
                .map(|(bin, law)| bin.chance_of_one(law))
                .collect()
        };
        Some(Marginal {
            axis: "x".into(),
            grid: (0..self.bins.len())
                .map(|j| (j as f64 + 0.5) * self.width())
                .collect(),
            discrete: true,
            truth: None,
            prior: Some(vec![0.5; self.bins.len()]),
            localised_prior: None,
            average: Some(heights(
                self.averages(n).iter().map(|a| a.terms.law()).collect(),
            )),
            draw: Box::new(move |streams| {
                let votes = self.draw(n, &mut streams.data);
                Fitted::Law(heights(
                    votes.iter().map(|v| vote::law(self.rule, v.1)).collect(),
                ))
            }),
        })
    }
}

/// The experiment at one sample size.
struct Trial<'a> {
    classifier: &'a Classifier,
    n: u64,
    averages: Vec<Average>,
}

impl Trial<'_> {
    /// A lower estimate of I(θ̂; S ∣ counts) ≤ I(θ̂; S). Given their counts the bins are
    /// independent, so each is contrasted with fresh labellings of its own observations. Evenly
    /// spaced bins from a random start stand for all.
    fn contrast(&self, counts: impl Iterator<Item = (u64, Law)>, detail: &mut Generator) -> f64 {
        let Classifier { bins, rule } = self.classifier;
        let mut sum = 0.0;
        let stride = CONTRAST_STRIDE.min(bins.len());
        let all = bins.iter().zip(&self.averages).zip(counts);
        for ((bin, average), (count, law)) in
            all.skip(detail.random_range(0..stride)).step_by(stride)
        {
            if average.information > 0.0 && count > 0 {
                let mut laws = [law; CONTRASTS];
                laws[1..].fill_with(|| vote::law(*rule, bin.draw_lead(count, detail)));
                let mixture = [0, 1].map(|label| mean(laws.map(|law| law[label])));
                sum += mean(laws.map(|law| divergence(&law, &mixture)));
            }
        }
        stride as f64 * sum
    }
}

fn mean(values: [f64; CONTRASTS]) -> f64 {
    values.iter().sum::<f64>() / CONTRASTS as f64
}

impl Sampler for Trial<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        self.classifier
            .rule
            .quantities(&[Quantity::MiLower, Quantity::MiUpper])
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let rule = self.classifier.rule;
        for i in batch.replicates() {
            let votes = self.classifier.draw(self.n, &mut streams.data);
            let laws: Vec<Law> = votes
                .iter()
                .map(|&(_, lead)| vote::law(rule, lead))
                .collect();
            let terms = votes
                .iter()
                .zip(&laws)
                .map(|(vote, &law)| BinTerms::of(rule, vote.1, law));
            for (quantity, value) in self.classifier.totals(self.n, terms) {
                batch.record(i, quantity, value);
            }
            if let Some(loss) = batch.drawn_loss() {
                let drawn = votes.iter().zip(&laws).map(|(vote, law)| {
                    let wrong = f64::from(streams.posterior.random::<f64>() < law[1]);
                    BinTerms::of(rule, vote.1, [1.0 - wrong, wrong])
                });
                let totals = self.classifier.totals(self.n, drawn);
                batch.record_drawn_loss(
                    i,
                    super::loss_of(loss, totals[0].1, totals[1].1, self.classifier.least_risk()),
                );
            }
            let pairs = laws.iter().zip(&self.averages);
            let upper = pairs
                .map(|(law, average)| divergence(law, &average.terms.law()))
                .sum();
            batch.record(i, Quantity::MiUpper, upper);
            if batch.wants(Quantity::MiLower) {
                let counts = votes.iter().map(|vote| vote.0).zip(laws);
                batch.record(
                    i,
                    Quantity::MiLower,
                    self.contrast(counts, &mut streams.data_detail),
                );
            }
        }
    }
}
