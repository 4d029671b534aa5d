//! A finite class's dataset that grows. Its summary is each predictor's mistakes.

use super::Class;
use crate::contract::growth::{Fit, Growth, Snapshot, Watched};
use crate::contract::{Quantity, Sampling};
use crate::models::growing::binomial_draw;
use crate::numerics::moments::dot;
use crate::numerics::random::Generator;

impl Growth for Class {
    fn watched(&self) -> Watched {
        Watched {
            truth: (self.excess[1] > 0.0).then_some(1.0),
            loss: Quantity::GenGap,
            is_discrete: true,
            ..Watched::new("predictor", 1.0).listing("losses of predictor 1")
        }
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        vec![self.size().recip(); grid.len()]
    }

    fn grow(&self, mistakes: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        mistakes.resize(self.excess.len(), 0.0);
        let before = mistakes[0];
        for (count, excess) in mistakes.iter_mut().zip(&self.excess) {
            *count += binomial_draw(rows as f64, self.best + excess, random);
        }
        mistakes[0] - before
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let n = sampling.n as f64;
        Box::new(move |mistakes, _| {
            let fewest = mistakes.iter().copied().fold(f64::INFINITY, f64::min);
            let weight = |count: &f64| self.rule.weight((count - fewest) as u64);
            let total: f64 = mistakes.iter().map(weight).sum();
            let law = Vec::from_iter(mistakes.iter().map(|count| weight(count) / total));
            let gap = self.risk(&law) - dot(&law, mistakes) / n;
            Snapshot::exact((1..).map(f64::from).zip(law).collect(), gap)
        })
    }
}
