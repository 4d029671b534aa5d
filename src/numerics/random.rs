//! Random streams, keyed so that a scenario and a seed fix every draw.

use rand::SeedableRng;

/// The generator behind every stream. Its output is stable across versions of `rand`.
pub type Generator = rand::rngs::Xoshiro256PlusPlus;

/// The random numbers of one batch of replicates.
///
/// Each stream is keyed on (seed, n, batch, purpose) and never on a parameter, a thread or a
/// position in a sweep. Moving a slider therefore reuses the same random numbers, and estimators
/// that draw their datasets from [`data`](Self::data) in the same way see the same datasets.
#[non_exhaustive]
pub struct Streams {
    /// For the dataset's sufficient statistic, and nothing else.
    pub data: Generator,
    /// For whatever else of the dataset only some estimators look at.
    pub data_detail: Generator,
    /// For draws from a posterior, and for breaking ties.
    pub posterior: Generator,
}

/// What the random numbers of a table's fit are for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Posterior,
    Bootstrap,
    LeaveOneOut,
    RowOrder,
    Starts,
    Ties,
    SavedDraws,
}

impl Streams {
    /// A table has one size, so the purpose takes the place of n in the key.
    pub(crate) fn of_table(seed: u64, purpose: Purpose, index: u64) -> Self {
        Self::new(seed, purpose as u64, index)
    }

    pub(crate) fn new(seed: u64, n: u64, batch: u64) -> Self {
        Self::from_purpose(0, [seed, n, batch])
    }

    /// Streams independent of every batch, for fitting something on other replicates.
    pub(crate) fn pilot(seed: u64, n: u64) -> Self {
        Self::from_purpose(3, [seed, n, 0])
    }

    fn from_purpose(first: u64, key: [u64; 3]) -> Self {
        let key = key.into_iter().fold(0, mix);
        let stream = |purpose| Generator::seed_from_u64(mix(key, first + purpose));
        Self {
            data: stream(0),
            data_detail: stream(1),
            posterior: stream(2),
        }
    }
}

/// The SplitMix64 finaliser, applied to a running key and one more word.
fn mix(key: u64, word: u64) -> u64 {
    let mut z = (key ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;
    use std::collections::HashSet;

    #[test]
    fn every_key_and_purpose_has_its_own_stream() {
        let mut first_words = HashSet::new();
        for (seed, n) in (0..20).flat_map(|seed| (0..20).map(move |n| (seed, n))) {
            let batches = (0..20).map(|batch| Streams::new(seed, n, batch));
            for s in batches.chain([Streams::pilot(seed, n)]) {
                for mut stream in [s.data, s.data_detail, s.posterior] {
                    assert!(first_words.insert(stream.next_u64()));
                }
            }
        }
    }
}
