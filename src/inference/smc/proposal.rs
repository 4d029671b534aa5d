//! A law near the last stage's, from which chains can be offered independent states.
//!
//! Trajectories and jumps seldom change mode, so without it a mode's share is known only as well as
//! the number of chains allows. It is fitted to the particles and not to the modes that a search found:
//! mass that the earlier stages missed is not in their evidence, and must be weighed apart.

use super::particles::Particles;
use crate::inference::density::InitialLaw;
use crate::inference::gaussian::Gaussian;
use crate::inference::student::Students;
use crate::inference::weighted::normalised;
use crate::numerics::random::Generator;
use faer::{Mat, MatRef};
use rand::seq::SliceRandom;

const COMPONENTS: usize = 10;
const STEPS: usize = 12;
const POINTS: usize = 1_000;
const FREEDOM: f64 = 6.0;

/// Each half of the chains has a law that is fitted to the other half's families. One fitted to their
/// own would be poorest just where they are too few, and keep them so.
pub struct Proposal {
    halves: [(Students, usize); 2],
}

impl Proposal {
    /// None if the families cannot be halved, or a half is degenerate.
    pub fn new(chains: &Particles, donors: &Particles) -> Option<Self> {
        let (count, all) = (chains.families.len(), donors.families.len());
        let middle = chains.families[count / 2];
        let before = |of: &Particles| of.families.partition_point(|&family| family < middle);
        let (first, second) = donors.points.split_at_row(before(donors));
        if 4 * first.nrows().min(second.nrows()) < all {
            return None;
        }
        let halves = [
            (fitted_to(second)?, before(chains)),
            (fitted_to(first)?, count - before(chains)),
        ];
        Some(Self { halves })
    }

    /// One for each chain.
    pub fn draws(&self, random: &mut Generator) -> Mat<f64> {
        let [first, second] = self.halves.each_ref().map(|(law, count)| {
            // The components take turns. In any fixed order, all chains would make the same change of
            // component at once: noise that is common to the families, and so missing from the errors.
            // Shuffled, their even shares remove some noise, so the errors are up to 40% too large.
            let draws = law.draws(count.next_multiple_of(COMPONENTS), random);
            let mut order = Vec::from_iter(0..draws.nrows());
            order.shuffle(random);
            Mat::from_fn(*count, draws.ncols(), |s, j| draws[(order[s], j)])
        });
        faer::concat![[first], [second]]
    }

    /// At one point for each chain.
    pub fn energies(&self, points: &Mat<f64>) -> Vec<f64> {
        let [(first_law, count), (second_law, _)] = &self.halves;
        let (first, second) = points.split_at_row(*count);
        [first_law.energies(first), second_law.energies(second)].concat()
    }
}

/// An equal mixture, by expectation–maximisation. None if the `particles` are degenerate.
fn fitted_to(particles: MatRef<f64>) -> Option<Students> {
    let points = Mat::from_fn(POINTS, particles.ncols(), |s, j| {
        particles[(s * particles.nrows() / POINTS, j)]
    });
    let whole = Gaussian::matching(points.as_ref(), &[1.0 / POINTS as f64; POINTS])?;
    let start = |k: usize| Gaussian {
        mean: points.row(k * POINTS / COMPONENTS).transpose().to_owned(),
        ..whole.widened(0.25)
    };
    let mut laws = Vec::from_iter((0..COMPONENTS).map(start));
    for _ in 0..STEPS {
        let logs = Vec::from_iter(laws.iter().map(|law| law.log_densities(points.as_ref())));
        let total = |s: usize| normalised(logs.iter().map(|logs| logs[s]).collect()).1;
        let totals = Vec::from_iter((0..POINTS).map(total));
        for (law, logs) in laws.iter_mut().zip(&logs) {
            let shares = logs.iter().zip(&totals).map(|(log, total)| log - total);
            if let Some(better) =
                Gaussian::matching(points.as_ref(), &normalised(shares.collect()).0)
            {
                *law = better;
            }
        }
    }
    Some(Students {
        laws,
        freedom: FREEDOM,
    })
}
