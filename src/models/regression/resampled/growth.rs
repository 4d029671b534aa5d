//! A dataset of a table's rows that grows. Its summary is how often each row was drawn.

use super::Resampled;
use crate::contract::Sampling;
use crate::contract::growth::{Fit, Growth, Watched};
use crate::models::growing::add_multinomial;
use crate::models::growing::snapshot;
use crate::numerics::random::Generator;
use crate::numerics::special::normal_density;

impl Growth for Resampled {
    fn watched(&self) -> Watched {
        Watched::new(&self.data.terms[0], self.regression.mle[0]).listing(&self.data.response_name)
    }

    fn prior(&self, grid: &[f64]) -> Vec<f64> {
        let variance = self.regression.prior_var;
        Vec::from_iter(grid.iter().map(|&x| normal_density(x, 0.0, variance)))
    }

    fn grow(&self, counts: &mut Vec<f64>, rows: u64, random: &mut Generator) -> f64 {
        let response = &self.data.response;
        response[add_multinomial(counts, &vec![1.0; response.len()], rows, random)]
    }

    fn fit(&self, sampling: Sampling) -> Fit<'_> {
        let cancel = sampling.cancel.clone();
        Box::new(move |counts, random| {
            let weights = Vec::from_iter(counts.iter().map(|count| self.alpha * count));
            let law = self.fit(&self.sample(&weights), &cancel, random);
            snapshot(&law, &self.regression.mle)
        })
    }
}
