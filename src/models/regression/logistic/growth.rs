//! A logistic dataset that grows. Its summary counts the zeros and the ones at each row of the design.

use super::{Counts, Logistic, Sample};
use crate::contract::Sampling;
use crate::contract::growth::{Fit, Growth, Watched};
use crate::models::growing::snapshot;
use crate::numerics::random::Generator;
use crate::numerics::special::normal_density;
use faer::Mat;

impl Growth for Logistic {
    fn watched(&self) -> Watched {
        Watched::new(&self.axes[0], self.population.truth[0]).listing("y")
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        let variance = self.prior_precisions[0].recip();
        Vec::from_iter(grid.iter().map(|&x| normal_density(x, 0.0, variance)))
    }

    fn grow(&self, counts: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        let added = self.population.tallies(rows, random);
        counts.resize(2 * added.len(), 0.0);
        for (count, &more) in counts.iter_mut().zip(added.as_flattened()) {
            *count += more as f64;
        }
        added.iter().map(|[_, ones]| ones).sum::<u64>() as f64
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let (cancel, design) = (sampling.cancel.clone(), &self.population.design);
        Box::new(move |counts, random| {
            let rows = counts.chunks(2).enumerate();
            let seen = Vec::from_iter(rows.filter(|(_, pair)| pair[0] + pair[1] > 0.0));
            let tempered = |(_, pair): &(usize, &[f64])| Counts {
                zeros: self.alpha * pair[0],
                ones: self.alpha * pair[1],
            };
            let sample = Sample {
                design: Mat::from_fn(seen.len(), design.ncols(), |i, j| design[(seen[i].0, j)]),
                counts: seen.iter().map(tempered).collect(),
            };
            snapshot(&self.fit(&sample, &cancel, random), &self.population.truth)
        })
    }
}
