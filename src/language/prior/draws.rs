//! Many exact draws from the prior at once, from which sequential Monte Carlo starts.

use super::{FIXED_LEVEL, Factor, Prior};
use crate::inference::InitialLaw;
use crate::language::density::Case;
use crate::numerics::random::Generator;
use faer::{Mat, MatRef};
use rand::RngExt;
use rand_distr::StandardNormal;

/// A draw that rounds onto a bound is put this far out, where an exponential still has digits.
const FARTHEST: f64 = 700.0;
/// Draws outside a truncated law's range are repeated this often, and then read from a table.
const REPEATS: usize = 4;

impl Factor {
    /// `count` draws of its coordinate, given the case of its law if it has one.
    fn draws(&self, case: Option<Case>, count: usize, random: &mut Generator) -> Vec<f64> {
        let [low, high] = case.map_or(self.limits, |case| case.support());
        let [low, high] = [low.max(self.limits[0]), high.min(self.limits[1])];
        let mut naturals = Vec::with_capacity(count);
        if let Some(case) = case {
            let mut tries = vec![0.0; count];
            for _ in 0..REPEATS {
                case.draw(random, &mut tries);
                naturals.extend(tries.iter().filter(|x| (low..=high).contains(*x)));
                if naturals.len() >= count {
                    break;
                }
            }
            let found = naturals.len().min(count);
            naturals.resize(count, 0.0);
            if found < count {
                case.draw_by_table(self.limits, FIXED_LEVEL, random, &mut naturals[found..]);
            }
        } else if (high - low).is_finite() {
            naturals.resize_with(count, || low + (high - low) * random.random::<f64>());
        } else {
            return (0..count).map(|_| random.sample(StandardNormal)).collect();
        }
        let free = |natural: f64| super::freed_between([low, high], natural);
        let held = |free: f64| {
            if free.is_infinite() {
                FARTHEST.copysign(free)
            } else {
                free
            }
        };
        naturals.into_iter().map(free).map(held).collect()
    }
}

/// A flat coordinate is drawn as N(0, 1), which serves only to start a search.
impl InitialLaw for Prior {
    fn draws(&self, count: usize, random: &mut Generator) -> Mat<f64> {
        let mut draws = Mat::zeros(count, self.factors.len());
        for (j, factor) in self.factors.iter().enumerate() {
            let length = if factor.is_conditional { 1 } else { count };
            for first in (0..count).step_by(length.max(1)) {
                let earlier = Vec::from_iter((0..j).map(|k| draws[(first, k)]));
                let cases = factor.law.as_ref().map(|law| law.cases(&earlier, &[]));
                let drawn = factor.draws(cases.as_ref().map(|cases| cases.at(0)), length, random);
                draws.col_as_slice_mut(j)[first..first + length].copy_from_slice(&drawn);
            }
        }
        draws
    }

    fn energies(&self, draws: MatRef<f64>) -> Vec<f64> {
        self.penalties(&columns(draws))
    }

    fn energies_and_gradients(&self, draws: MatRef<f64>) -> (Vec<f64>, Mat<f64>) {
        let mut found = self.penalties_and_gradients(&columns(draws));
        let gradients = Mat::from_fn(draws.nrows(), draws.ncols(), |s, j| found[j + 1][s]);
        (found.swap_remove(0), gradients)
    }
}

fn columns(draws: MatRef<f64>) -> Vec<Vec<f64>> {
    draws
        .col_iter()
        .map(|column| column.iter().copied().collect())
        .collect()
}
