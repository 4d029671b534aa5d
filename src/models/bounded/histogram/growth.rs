//! A histogram rule's dataset that grows. Its summary is each bin's lead.

use super::{Bin, BinTerms, Classifier, vote};
use crate::contract::growth::{Fit, Growth, Snapshot, Watched};
use crate::contract::{Quantity, Sampling};
use crate::numerics::random::Generator;

impl Growth for Classifier {
    fn watched(&self) -> Watched {
        Watched {
            truth: None,
            loss: Quantity::GenGap,
            is_discrete: true,
            ..Watched::new("chance of label 1 in each bin", 0.0).listing("labels")
        }
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        vec![0.5; grid.len()]
    }

    fn grow(&self, leads: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        leads.resize(self.bins.len(), 0.0);
        let mut label = false;
        for ((lead, bin), (count, more)) in leads
            .iter_mut()
            .zip(&self.bins)
            .zip(self.draw(rows, random))
        {
            *lead += more as f64;
            label |= count > 0 && (more > 0) == bin.one_is_right;
        }
        label.into()
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let n = sampling.n;
        Box::new(move |leads, _| {
            let law = |lead: f64| vote::law(self.rule, lead as i64);
            let terms = |&lead: &f64| BinTerms::of(self.rule, lead as i64, law(lead));
            let totals = self.totals(n, leads.iter().map(terms));
            let height = |(j, (bin, &lead)): (usize, (&Bin, &f64))| {
                (
                    (j as f64 + 0.5) * self.width(),
                    bin.chance_of_one(law(lead)),
                )
            };
            let heights = self.bins.iter().zip(leads).enumerate().map(height);
            Snapshot::exact(heights.collect(), totals[0].1 - totals[1].1)
        })
    }
}
