//! `finite`: a choice among M predictors whose 0–1 losses are independent.

mod growth;

use super::race::{self, Group, RaceOutcome};
use super::{ERM_INVERSE_TEMP, ESTIMATORS, INVERSE_TEMP, LOSSES, Rule, binomial, divergence};
use crate::contract::growth::Growth;
use crate::contract::pictures::{Fitted, Marginal, Pictures};
use crate::contract::{
    Batch, Estimator, Experiment, Facts, Identity, InputError, Model, Parameter, Quantity, Sampler,
    Sampling, Setup, Value, Values,
};
use crate::numerics::draws::CountSampler;
use crate::numerics::linear_grid;
use crate::numerics::moments::dot;
use crate::numerics::random::{Generator, Streams};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use std::iter::repeat_n;

/// The exact values cost a sum for each distinct risk.
const MOST_DISTINCT_RISKS: usize = 128;

/// Information is a difference of entropies, so below this it has too few correct digits.
const LEAST_INFORMATION: f64 = 1e-8;

const PARAMETERS: &[Parameter] = &[
    Parameter::count("predictors", 16, 2, 4096)
        .described("M", "The number of predictors to choose from.")
        .scaling(2.0, MOST_DISTINCT_RISKS as f64),
    Parameter::real("best_risk", 0.5, 0.0, 1.0)
        .described("best", "The risk of the best predictor.")
        .stepping(0.0, 0.5, 0.05),
    Parameter::real("spread", 0.0, 0.0, 1.0)
        .described(
            "spread",
            "How much riskier the worst predictor is. The rest lie evenly between.",
        )
        .stepping(0.0, 0.5, 0.02),
    INVERSE_TEMP,
];

pub(crate) struct Finite;

impl Model for Finite {
    fn name(&self) -> &'static str {
        "finite"
    }

    fn title(&self) -> &'static str {
        "Finite class"
    }

    fn about(&self) -> &'static str {
        "A choice among M predictors with independent 0–1 losses. When all are equally good, \
         the winner's low training risk is pure luck."
    }

    fn statement(&self) -> [Vec<String>; 2] {
        ["loss of θ ~ 0 or 1", "prior θ ~ uniform"].map(|line| vec![line.into()])
    }

    fn estimators(&self) -> &'static [Estimator] {
        ESTIMATORS
    }

    fn parameters(&self) -> &'static [Parameter] {
        PARAMETERS
    }

    fn validate(&self, setup: &Setup) -> Result<(), InputError> {
        let (best, spread) = (setup.get("best_risk"), setup.get("spread"));
        if best + spread > 1.0 {
            return Err(InputError::new(
                "best_risk + spread is the worst predictor's risk, so it must be at most 1",
            ));
        }
        if spread > 0.0 && setup.count("predictors") > MOST_DISTINCT_RISKS {
            return Err(InputError::new(format!(
                "predictors must be at most {MOST_DISTINCT_RISKS} unless spread is 0"
            )));
        }
        Ok(())
    }

    fn build(&self, setup: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        self.validate(setup)?;
        let (best, spread) = (setup.get("best_risk"), setup.get("spread"));
        let excess = linear_grid(0.0, spread, setup.count("predictors"));
        Ok(Box::new(Class {
            best,
            excess,
            rule: Rule::of(setup),
        }))
    }

    fn losses(&self, _estimator: Estimator) -> &'static [Quantity] {
        LOSSES
    }

    fn batch_size(&self) -> usize {
        64
    }
}

struct Class {
    best: f64,
    /// Each predictor's risk minus `best`, in increasing order.
    excess: Vec<f64>,
    rule: Rule,
}

impl Class {
    fn size(&self) -> f64 {
        self.excess.len() as f64
    }

    fn prior(&self) -> Vec<f64> {
        vec![1.0 / self.size(); self.excess.len()]
    }

    fn risk(&self, law: &[f64]) -> f64 {
        self.best + dot(law, &self.excess)
    }

    /// The average posterior, and the race that gave it.
    fn average(&self, n: u64) -> (Vec<f64>, RaceOutcome) {
        let equals = self.excess.chunk_by(|a, b| a == b);
        let groups: Vec<_> = equals
            .map(|run| Group {
                risk: self.best + run[0],
                size: run.len(),
            })
            .collect();
        let outcome = race::run(
            &groups,
            n,
            self.rule.inverse_temp().unwrap_or(ERM_INVERSE_TEMP),
        );
        let each = |(g, share): (&Group, &f64)| repeat_n(share / g.size as f64, g.size);
        (
            groups.iter().zip(&outcome.shares).flat_map(each).collect(),
            outcome,
        )
    }

    fn trial(&self, n: u64) -> Trial<'_> {
        let mistakes = self
            .excess
            .iter()
            .map(|excess| CountSampler::new(binomial(n, self.best + excess)))
            .collect();
        Trial {
            class: self,
            n: n as f64,
            mistakes,
            average: self.average(n).0,
        }
    }
}

impl Experiment for Class {
    fn facts(&self) -> Facts {
        super::facts(self.size().log2(), self.best)
            .with_exact_through(Identity::DonskerVaradhan)
            .with_exact_through(Identity::PriorMismatch)
    }

    fn exact(&self, n: u64) -> Values {
        let (
            average,
            RaceOutcome {
                train_risk,
                entropy,
                ..
            },
        ) = self.average(n);
        let kl_prior = self.size().ln() - entropy.unwrap_or(0.0);
        let mi = entropy.map(|_| kl_prior - divergence(&average, &self.prior()));
        let resolved = |value: f64, information: f64| match information {
            LEAST_INFORMATION.. => Value::Finite(value),
            _ => Value::Unknown("the information is below 1e-8, which the sums do not resolve"),
        };
        let mut values = Values::default()
            .with(Quantity::Risk, self.risk(&average))
            .with(Quantity::TrainRisk, train_risk)
            .with(Quantity::KlPrior, resolved(kl_prior, kl_prior))
            .with(
                Quantity::Mi,
                mi.map_or(Value::Finite(0.0), |mi| resolved(mi, mi)),
            );
        if let Some(inverse_temp) = self.rule.inverse_temp() {
            // The mean winning time of the race, plus γ + log M.
            let free_energy = inverse_temp * n as f64 * train_risk + kl_prior;
            values.set(Quantity::FreeEnergy, resolved(free_energy, kl_prior));
        }
        values
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(self.trial(sampling.n))
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}

impl Pictures for Class {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let trial = self.trial(sampling.n);
        Some(Marginal {
            axis: "predictor".into(),
            grid: (1..=self.excess.len())
                .map(|number| number as f64)
                .collect(),
            discrete: true,
            truth: (self.excess[1] > 0.0).then_some(1.0),
            prior: Some(self.prior()),
            localised_prior: None,
            average: Some(trial.average.clone()),
            draw: Box::new(move |streams| Fitted::Law(trial.draw(&mut streams.data).law)),
        })
    }
}

/// The experiment at one sample size.
struct Trial<'a> {
    class: &'a Class,
    n: f64,
    mistakes: Vec<CountSampler>,
    average: Vec<f64>,
}

/// The estimator on one sample.
struct Choice {
    law: Vec<f64>,
    /// Each predictor's mistakes.
    counts: Vec<u64>,
    /// The chosen predictor's mistakes, on average over `law`.
    mistakes: f64,
    fewest_mistakes: f64,
    /// The prior's average of the weights, of which the largest is 1.
    mean_weight: f64,
}

impl Trial<'_> {
    fn draw(&self, data: &mut Generator) -> Choice {
        let counts: Vec<u64> = self
            .mistakes
            .iter()
            .map(|law| law.draw(data) as u64)
            .collect();
        let fewest = counts.iter().copied().fold(u64::MAX, u64::min);
        let mut law: Vec<f64> = counts
            .iter()
            .map(|k| self.class.rule.weight(k - fewest))
            .collect();
        let total: f64 = law.iter().sum();
        law.iter_mut().for_each(|weight| *weight /= total);
        let extra: f64 = law
            .iter()
            .zip(&counts)
            .map(|(p, k)| p * (k - fewest) as f64)
            .sum();
        let (fewest_mistakes, mean_weight) = (fewest as f64, total / self.class.size());
        Choice {
            law,
            counts,
            mistakes: fewest_mistakes + extra,
            fewest_mistakes,
            mean_weight,
        }
    }
}

impl Sampler for Trial<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        self.class.rule.quantities(&[Quantity::Mi])
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let prior = self.class.prior();
        for i in batch.replicates() {
            let choice = self.draw(&mut streams.data);
            batch.record(i, Quantity::Risk, self.class.risk(&choice.law));
            batch.record(i, Quantity::TrainRisk, choice.mistakes / self.n);
            batch.record(i, Quantity::KlPrior, divergence(&choice.law, &prior));
            batch.record(i, Quantity::Mi, divergence(&choice.law, &self.average));
            if let Some(loss) = batch.drawn_loss()
                && let Ok(law) = WeightedIndex::new(&choice.law)
            {
                let (drawn, best) = (streams.posterior.sample(law), self.class.best);
                let (risk, train_risk) = (
                    best + self.class.excess[drawn],
                    choice.counts[drawn] as f64 / self.n,
                );
                batch.record_drawn_loss(i, super::loss_of(loss, risk, train_risk, best));
            }
            if let Some(inverse_temp) = self.class.rule.inverse_temp() {
                let free_energy = inverse_temp * choice.fewest_mistakes - choice.mean_weight.ln();
                batch.record(i, Quantity::FreeEnergy, free_energy);
            }
        }
    }
}
