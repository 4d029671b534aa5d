//! The tempered posterior of a dataset, as the inference algorithms see it.

use super::algebra::{Columns, Observations};
use super::instance::Instance;
use crate::inference::{Energies, Gaussian, InitialLaw, LogDensity};
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Streams;
use faer::{Col, Mat, MatRef};
use rayon::prelude::*;

/// More draws than this are shared among the threads, in tiles of this size.
const TILE: usize = 256;

/// likelihoodᵅ × prior on the unconstrained scale. It is 0 where an argument leaves its domain.
#[derive(Clone, Copy)]
pub struct Posterior<'a> {
    instance: &'a Instance,
    data: &'a Observations,
    alpha: f64,
    has_prior: bool,
    cancel: &'a Cancel,
}

impl Instance {
    pub fn posterior<'a>(
        &'a self,
        data: &'a Observations,
        alpha: f64,
        cancel: &'a Cancel,
    ) -> Posterior<'a> {
        Posterior {
            instance: self,
            data,
            alpha,
            has_prior: true,
            cancel,
        }
    }

    /// The likelihood alone, with no Jacobian, so that its mode is the MLE.
    pub fn likelihood<'a>(&'a self, data: &'a Observations, cancel: &'a Cancel) -> Posterior<'a> {
        Posterior {
            has_prior: false,
            ..self.posterior(data, 1.0, cancel)
        }
    }
}

/// A matrix with a draw in each row, as a column for each coordinate.
pub fn columns_of(draws: MatRef<f64>) -> Columns {
    draws
        .col_iter()
        .map(|column| column.iter().copied().collect())
        .collect()
}

pub fn matrix_of(columns: &[Vec<f64>]) -> Mat<f64> {
    Mat::from_fn(columns[0].len(), columns.len(), |row, j| columns[j][row])
}

impl Posterior<'_> {
    /// Its likeness from a random `share` of the rows, each of which counts for several.
    pub fn of_part<'a>(&'a self, data: &'a Observations, share: f64) -> Posterior<'a> {
        Posterior {
            data,
            alpha: self.alpha / share,
            ..*self
        }
    }

    /// h at each θ. `thetas` has a column for each coordinate.
    pub fn losses(&self, thetas: &[Vec<f64>]) -> Vec<f64> {
        let logs = self
            .instance
            .likelihood
            .values(self.data, thetas, self.cancel);
        Energies::defined(
            logs.into_iter().map(|log| -self.alpha * log).collect(),
            vec![],
        )
        .losses
    }

    pub fn penalties(&self, thetas: &[Vec<f64>]) -> Vec<f64> {
        match self.has_prior {
            true => self.instance.prior.penalties(thetas),
            false => vec![0.0; thetas[0].len()],
        }
    }

    /// The gradient's columns, then the losses, then the penalties.
    fn with_gradients(&self, thetas: &[Vec<f64>]) -> Columns {
        let mut columns =
            self.instance
                .likelihood
                .values_and_gradients(self.data, thetas, self.cancel);
        columns.iter_mut().flatten().for_each(|x| *x *= -self.alpha);
        let mut penalties = vec![0.0; thetas[0].len()];
        if self.has_prior {
            let mut prior = self.instance.prior.penalties_and_gradients(thetas);
            columns[1..]
                .iter_mut()
                .flatten()
                .zip(prior[1..].iter().flatten())
                .for_each(|(x, more)| *x += more);
            penalties = prior.swap_remove(0);
        }
        columns.rotate_left(1);
        columns.push(penalties);
        columns
    }

    /// `of_tile` must end with the losses and the penalties, which are split off.
    fn by_tiles(
        draws: MatRef<f64>,
        of_tile: impl Fn(&[Vec<f64>]) -> Columns + Sync,
    ) -> (Energies, Columns) {
        let count = draws.nrows();
        let tile =
            |first: usize| of_tile(&columns_of(draws.subrows(first, TILE.min(count - first))));
        let mut columns = if count <= TILE {
            tile(0)
        } else {
            let tiles: Vec<Columns> = (0..count).into_par_iter().step_by(TILE).map(tile).collect();
            (0..tiles[0].len())
                .map(|k| tiles.iter().flat_map(|tile| &tile[k]).copied().collect())
                .collect()
        };
        let (penalties, losses) = (
            columns.pop().unwrap_or_default(),
            columns.pop().unwrap_or_default(),
        );
        (Energies::defined(losses, penalties), columns)
    }
}

impl LogDensity for Posterior<'_> {
    fn dimension(&self) -> usize {
        self.instance.terms.len()
    }

    fn rows(&self) -> usize {
        self.data.visited_rows()
    }

    fn cancel(&self) -> &Cancel {
        self.cancel
    }

    fn energies(&self, draws: MatRef<f64>) -> Energies {
        Self::by_tiles(draws, |thetas| {
            vec![self.losses(thetas), self.penalties(thetas)]
        })
        .0
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Energies, Mat<f64>) {
        let (energies, gradients) = Self::by_tiles(draws, |thetas| self.with_gradients(thetas));
        (energies, matrix_of(&gradients))
    }

    /// The middle of the prior; or, if the data rule that out, the best of some points ever further out.
    fn start(&self) -> Gaussian {
        const TRIES: usize = 200;
        let (prior, size) = (&self.instance.prior, self.dimension());
        let centre = prior.centre();
        let mut start = Gaussian::independent(&vec![1.0; size]);
        start.mean = Col::from_fn(size, |j| centre[j]);
        if !self
            .energies(start.mean.transpose().as_mat())
            .total(0)
            .is_finite()
        {
            let random = &mut Streams::new(0, 0, 0).posterior;
            let draws: Vec<Vec<f64>> = (0..TRIES).map(|_| prior.draw(random)).collect();
            let tries = Mat::from_fn(TRIES, size, |s, j| {
                centre[j] + (draws[s][j] - centre[j]) * 1.07_f64.powi(s as i32)
            });
            let best = self.energies(tries.as_ref()).least();
            start.mean = tries.row(best.unwrap_or(0)).transpose().to_owned();
        }
        start
    }

    fn is_smooth(&self) -> bool {
        self.instance.is_smooth
    }

    fn has_edges(&self) -> bool {
        self.instance.support_moves
    }

    fn proper_prior(&self) -> Option<&dyn InitialLaw> {
        let prior = &self.instance.prior;
        let is_proper = self.has_prior && !(0..self.dimension()).any(|j| prior.is_flat(j));
        is_proper.then_some(prior)
    }
}
