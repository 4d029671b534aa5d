//! What the estimator makes of single datasets, for the model's pictures. They count from 1.

use super::Study;
use crate::contract::joint::Joint;
use crate::contract::pictures::{Fitted, Marginal, Objective, Plane};
use crate::numerics::random::Streams;
use rayon::prelude::*;

impl<'a> Study<'a> {
    fn dataset(&self, n: u64, number: u64) -> Streams {
        Streams::new(self.scenario.seed, n, number - 1)
    }

    /// The laws along one coordinate, with the prior localised by `beta`, and the first `count` fits.
    pub fn marginals(&self, n: u64, beta: f64, count: u64) -> Option<(Marginal<'a>, Vec<Fitted>)> {
        let pictures = self.analysis.experiment.pictures()?;
        let marginal = pictures.marginal(self.sampling(n), n as f64 * beta)?;
        let numbers = (1..=count)
            .into_par_iter()
            .filter(|_| !self.cancel.is_raised());
        let fits = numbers
            .map(|number| (marginal.draw)(&mut self.dataset(n, number)))
            .collect();
        Some((marginal, fits))
    }

    pub fn plane(&self, n: u64, number: u64) -> Option<Plane> {
        let pictures = self.analysis.experiment.pictures()?;
        pictures.plane(self.sampling(n), &mut self.dataset(n, number))
    }

    pub fn joint(&self, n: u64, number: u64) -> Option<Joint> {
        let pictures = self.analysis.experiment.pictures()?;
        pictures.joint(self.sampling(n), &mut self.dataset(n, number))
    }

    pub fn objective(&self, n: u64, number: u64) -> Option<Objective> {
        let pictures = self.analysis.experiment.pictures()?;
        pictures.objective(n, &mut self.dataset(n, number))
    }
}
