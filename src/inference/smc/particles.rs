//! Points with what every stage needs to know of them.

use crate::inference::density::{Energies, InitialLaw, LogDensity};
use faer::Mat;

#[derive(Clone)]
pub struct Particles {
    /// One in each row.
    pub points: Mat<f64>,
    pub energies: Energies,
    /// −log q, for the initial law q.
    pub initial: Vec<f64>,
    /// Of each one's first ancestor. They never decrease, so resampling keeps the families' shares.
    pub families: Vec<usize>,
}

impl Particles {
    /// With no families yet.
    pub fn new(target: &dyn LogDensity, initial: &dyn InitialLaw, points: Mat<f64>) -> Self {
        Self {
            energies: target.energies(points.as_ref()),
            initial: initial.energies(points.as_ref()),
            points,
            families: Vec::new(),
        }
    }

    /// What β multiplies in a stage's energy.
    fn excess(&self, s: usize) -> f64 {
        let excess = self.energies.losses[s] + (self.energies.penalties[s] - self.initial[s]);
        if excess.is_finite() {
            excess
        } else {
            f64::INFINITY
        }
    }

    pub fn excesses(&self) -> Vec<f64> {
        (0..self.initial.len()).map(|s| self.excess(s)).collect()
    }

    pub fn energy(&self, s: usize, beta: f64) -> f64 {
        self.initial[s] + beta * self.excess(s)
    }

    /// Moves one particle to the place of another's.
    pub fn take(&mut self, other: &Self, s: usize) {
        (0..self.points.ncols()).for_each(|j| self.points[(s, j)] = other.points[(s, j)]);
        self.energies.losses[s] = other.energies.losses[s];
        self.energies.penalties[s] = other.energies.penalties[s];
        self.initial[s] = other.initial[s];
    }

    pub fn chosen(&self, rows: &[usize]) -> Self {
        Self::gathered(
            &Vec::from_iter(rows.iter().map(|&row| (self, row))),
            self.points.ncols(),
        )
    }

    /// The states of some chains, with each chain's together.
    pub fn chain_by_chain(states: &[Self]) -> Self {
        let (count, size) = states[0].points.shape();
        let rows = (0..count).flat_map(|row| states.iter().map(move |state| (state, row)));
        Self::gathered(&Vec::from_iter(rows), size)
    }

    fn gathered(rows: &[(&Self, usize)], size: usize) -> Self {
        let column =
            |of: fn(&Self) -> &Vec<f64>| rows.iter().map(|&(from, s)| of(from)[s]).collect();
        Self {
            points: Mat::from_fn(rows.len(), size, |s, j| rows[s].0.points[(rows[s].1, j)]),
            energies: Energies {
                losses: column(|from| &from.energies.losses),
                penalties: column(|from| &from.energies.penalties),
            },
            initial: column(|from| &from.initial),
            families: rows.iter().map(|&(from, s)| from.families[s]).collect(),
        }
    }
}
