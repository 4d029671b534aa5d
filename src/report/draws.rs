//! A fit's draws as a table, in the layout of Stan's and R's `posterior`.

use super::text::{Format, Number, write_cells};
use crate::contract::fitting::{FittedTerm, PosteriorDraws};
use crate::inference::systematic;
use crate::numerics::random::{Purpose, Streams};
use rand::seq::SliceRandom;
use serde_json::json;
use std::io::{self, Write};

/// Equally weighted draws.
pub struct SavedDraws<'a> {
    draws: &'a PosteriorDraws,
    /// Positions in those, which may repeat.
    chosen: Vec<usize>,
    /// The independent draws that they are worth.
    pub effective: f64,
}

impl<'a> SavedDraws<'a> {
    /// Chains stay as they are. Weighted draws are resampled to `count`, in a random order.
    pub fn new(draws: &'a PosteriorDraws, count: usize, seed: u64) -> Self {
        let mut chosen = Vec::from_iter(0..draws.weights.len());
        let mut effective = draws.effective;
        if draws.chains.is_none() {
            let random = &mut Streams::of_table(seed, Purpose::SavedDraws, 0).posterior;
            chosen = systematic(&draws.weights, count, random);
            let repeats = chosen
                .chunk_by(|a, b| a == b)
                .map(|run| (run.len() as f64).powi(2));
            effective = effective.min((count as f64).powi(2) / repeats.sum::<f64>());
            chosen.shuffle(random);
        }
        Self {
            draws,
            chosen,
            effective,
        }
    }

    pub fn count(&self) -> usize {
        self.chosen.len()
    }

    pub fn write(&self, out: &mut dyn Write, terms: &[FittedTerm]) -> io::Result<()> {
        let names = terms.iter().map(|term| &term.name[..]);
        let columns = Vec::from_iter([".chain", ".iteration", ".draw"].into_iter().chain(names));
        let length = self.count() / self.draws.chains.unwrap_or(1);
        let row = |(at, &draw): (usize, &usize)| {
            let place = [at / length, at % length, at].map(|index| json!(index + 1));
            let values = self
                .draws
                .columns
                .iter()
                .map(|column| json!(Number(column[draw])));
            place.into_iter().chain(values).collect()
        };
        write_cells(
            out,
            Format::Csv,
            &columns,
            self.chosen.iter().enumerate().map(row),
        )
    }
}
