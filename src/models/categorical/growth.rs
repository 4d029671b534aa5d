//! A categorical dataset that grows. Its summary is the count of each class.

use super::Classes;
use crate::contract::Sampling;
use crate::contract::growth::{Fit, Growth, Snapshot, Watched};
use crate::models::growing::add_multinomial;
use crate::numerics::random::Generator;

impl Classes {
    fn first_growth(&self) -> &dyn Growth {
        let pictures = self.first_class.pictures();
        (pictures.and_then(|pictures| pictures.growth()))
            .expect("only a posterior grows, and then its first class does")
    }
}

impl Growth for Classes {
    fn watched(&self) -> Watched {
        Watched::new("θ₁", self.chances[0]).listing("class")
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        self.first_growth().prior(grid)
    }

    fn grow(&self, counts: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        (1 + add_multinomial(counts, &self.chances, rows, random)) as f64
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let first = self.first_growth().fit(sampling);
        let update = self.update(self.alpha.unwrap_or(1.0), sampling.n as f64);
        Box::new(move |counts, random| {
            let [sq_error, ..] = self.sum(counts, |chance, k| update.terms(chance, k));
            Snapshot {
                loss: sq_error,
                ..first(&counts[..1], random)
            }
        })
    }
}
