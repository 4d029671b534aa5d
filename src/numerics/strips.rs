//! Exact normal and χ draws from one random word each, by Ahrens's strip method.
//!
//! Strips of equal area cover the density. A word picks a strip and a place in it, and about 99% of
//! places lie under the strip's lower edge, where they need no test. The rest go through rejection.

use super::random::Generator;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::Exp1;
use std::sync::LazyLock;

const STRIPS: usize = 1024;
/// A place takes a word's leading 53 bits, and the strip its last 10.
const PLACES: f64 = (1u64 << 53) as f64;

pub struct Strips {
    density: Density,
    cores: Box<[Core; STRIPS]>,
    /// A few short of the cores. A word that picks one of those is rejected.
    hats: Vec<Hat>,
}

/// ∝ x^`power`·exp(−x²/2) above `low`, which is log-concave.
#[derive(Clone, Copy)]
struct Density {
    power: f64,
    low: f64,
}

/// The rectangle of a strip that lies wholly under the density: the places below `places`.
#[derive(Clone, Copy, Default)]
struct Core {
    start: f64,
    step: f64,
    places: u64,
}

/// A strip, from its end nearest the mode. It is flat for `width`, which has a sign, unless it is a
/// tail, which falls by a factor e in that distance.
#[derive(Clone, Copy)]
struct Hat {
    start: f64,
    width: f64,
    ln_top: f64,
    /// The density at the far end, as a share of the top. None for a tail.
    floor: Option<f64>,
}

impl Density {
    /// 0 at the mode.
    fn ln_height(self, x: f64) -> f64 {
        let Self { power, low } = self;
        match x {
            _ if x < low => f64::NEG_INFINITY,
            _ if power == 0.0 => -0.5 * x * x,
            _ => 0.5 * (power * (x * x / power).ln() + power - x * x),
        }
    }

    /// Strips of this area, from the mode outwards on the side of `sign`.
    fn cover(self, sign: f64, area: f64) -> Vec<Hat> {
        let (mut start, mut ln_top, mut slope) = (self.power.sqrt(), 0.0f64, 0.0);
        let mut hats = Vec::new();
        while ln_top.is_finite() {
            let width = sign * area / ln_top.exp();
            // By concavity the log density falls at least as steeply as it did across the last strip.
            if slope * width >= 1.0 {
                hats.push(Hat { start, width, ln_top, floor: None });
                break;
            }
            let ln_end = self.ln_height(start + width);
            hats.push(Hat { start, width, ln_top, floor: Some((ln_end - ln_top).exp()) });
            (start, ln_top, slope) = (start + width, ln_end, (ln_top - ln_end) / width);
        }
        hats
    }
}

impl Hat {
    fn core(&self) -> Core {
        let places = (self.floor.unwrap_or(0.0) * PLACES) as u64;
        Core { start: self.start, step: self.width / places as f64, places }
    }
}

impl Core {
    #[inline(always)]
    fn at(&self, word: u64) -> Option<f64> {
        let place = word >> 11;
        (place < self.places).then(|| self.start + self.step * place as i64 as f64)
    }
}

impl Strips {
    pub fn normal() -> &'static Self {
        static NORMAL: LazyLock<Strips> =
            LazyLock::new(|| Strips::new(Density { power: 0.0, low: f64::NEG_INFINITY }));
        &NORMAL
    }

    /// The length of a standard normal vector with at least one coordinate.
    pub fn chi(coordinates: usize) -> Self {
        Self::new(Density { power: (coordinates - 1) as f64, low: 0.0 })
    }

    fn new(density: Density) -> Self {
        // Every such density has an area above 1, so this starts with too many strips.
        let mut area = 1.0 / STRIPS as f64;
        loop {
            let mut hats = density.cover(-1.0, area);
            // In order of x, so that a word gives nearby draws in nearby dimensions.
            hats.reverse();
            hats.extend(density.cover(1.0, area));
            if hats.len() <= STRIPS {
                let core = |at: usize| hats.get(at).map(Hat::core).unwrap_or_default();
                return Self { density, cores: Box::new(std::array::from_fn(core)), hats };
            }
            area *= (hats.len() + 1) as f64 / STRIPS as f64;
        }
    }

    #[inline(always)]
    pub fn draw(&self, generator: &mut Generator) -> f64 {
        let word = generator.next_u64();
        self.cores[word as usize % STRIPS].at(word).unwrap_or_else(|| self.draw_above_core(word))
    }

    /// The word seeds whatever more is needed, so that the caller's stream stays in step.
    #[cold]
    fn draw_above_core(&self, word: u64) -> f64 {
        let (mut generator, mut strip) = (Generator::seed_from_u64(word), word as usize % STRIPS);
        loop {
            if let Some(&Hat { start, width, ln_top, floor }) = self.hats.get(strip) {
                let height: f64 = generator.random();
                let (along, height) = match floor {
                    Some(floor) => (generator.random(), floor + (1.0 - floor) * height),
                    None => {
                        let depth: f64 = generator.sample(Exp1);
                        (depth, height * (-depth).exp())
                    }
                };
                let x = start + width * along;
                if height < (self.density.ln_height(x) - ln_top).exp() {
                    return x;
                }
            }
            let word = generator.next_u64();
            strip = word as usize % STRIPS;
            if let Some(x) = self.cores[strip].at(word) {
                return x;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

    /// Pearson's test on the log-odds of `cdf` at the draws, so that far tails have bins of their own.
    fn assert_follows(strips: &Strips, cdf: impl Fn(f64) -> f64) {
        const DRAWS: usize = 2_000_000;
        let mut generator = Generator::seed_from_u64(1);
        let mut draws: Vec<f64> = (0..DRAWS).map(|_| strips.draw(&mut generator)).collect();
        draws.sort_unstable_by(f64::total_cmp);
        let inner = (-40..=40).map(|quarter| 1.0 / (1.0 + (-0.25 * f64::from(quarter)).exp()));
        let cuts: Vec<f64> = [0.0].into_iter().chain(inner).chain([2.0]).collect();
        let below = |cut: f64| draws.partition_point(|&x| cdf(x) < cut) as f64;
        let term = |bin: &[f64]| {
            let expected = (bin[1].min(1.0) - bin[0]) * DRAWS as f64;
            (below(bin[1]) - below(bin[0]) - expected).powi(2) / expected
        };
        let statistic: f64 = cuts.windows(2).map(term).sum();
        let chance = ChiSquared::new(cuts.len() as f64 - 2.0).unwrap().sf(statistic);
        assert!(chance > 1e-4, "χ² = {statistic} at power {}", strips.density.power);
    }

    #[test]
    fn draws_follow_their_laws_into_both_tails() {
        assert_follows(Strips::normal(), |x| Normal::standard().cdf(x));
        for coordinates in [1, 2, 4, 99, 99_999] {
            let law = ChiSquared::new(coordinates as f64).unwrap();
            assert_follows(&Strips::chi(coordinates), |x| law.cdf(x * x));
        }
    }

    #[test]
    fn few_words_miss_the_cores() {
        for coordinates in (1..200).chain([1000, 99_999]) {
            let places: f64 = Strips::chi(coordinates).cores.iter().map(|c| c.places as f64).sum();
            assert!(places > 0.98 * PLACES * STRIPS as f64, "{coordinates}");
        }
    }
}
