//! Where the search for the modes of the average dataset's posterior begins.

use super::population::Averaged;
use crate::inference::{Gaussian, LogDensity, Modes, Optimum, Scan, Search, mode_from};
use crate::numerics::random::Streams;
use faer::Col;

/// The points of the scan, and of two more where it finds several modes in over one coordinate.
const SCANNED: usize = 512;
const RESCANNED: usize = 2_048;

/// A start at `theta`, with unit scales.
pub fn start_at(theta: &[f64]) -> Gaussian {
    Gaussian {
        mean: Col::from_fn(theta.len(), |j| theta[j]),
        ..Gaussian::independent(&vec![1.0; theta.len()])
    }
}

pub fn point_of(law: &Gaussian) -> Vec<f64> {
    law.mean.iter().copied().collect()
}

/// The modes, the highest first. One search begins at `known`. With more than two coordinates others
/// begin at draws of the prior: 16, fewer past 11 coordinates, and none past 44.
pub fn all_modes(target: &Averaged, known: &[f64]) -> Vec<Optimum> {
    let prior = &target.truth.instance.prior;
    let size = target.dimension();
    let random = &mut Streams::new(0, 0, 0).posterior;
    let centre = Col::from_iter(prior.centre());
    let count = if size <= 2 {
        0
    } else {
        (2_000 / (size * size)).min(16)
    };
    // Half reach past the prior's bulk, where enough data can still pull a posterior.
    let stretched = |s: usize| {
        &centre + [1.0, 1.0, 2.0, 4.0][s % 4] * (Col::from_iter(prior.draw(random)) - &centre)
    };
    let search = Search {
        sketch: None,
        starts: &Vec::from_iter((0..count).map(stretched)),
        scan: &Scan::new(prior, Vec::new()),
        points: [SCANNED, if size > 1 { RESCANNED } else { 0 }],
        rows: target.power.max(1.0),
    };
    Modes::search(target, mode_from(target, &start_at(known)), &search).ends()
}

/// The finite optima, each once, and the best first. One that did not converge yields to those that did.
pub fn distinct(found: Vec<Optimum>) -> Vec<Optimum> {
    Modes::of(found).ends()
}
