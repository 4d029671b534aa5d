//! Exact normal and χ draws from one random word each, by Ahrens's strip method.
//!
//! Strips of equal area cover the density. A word picks a strip and a place in it, and over 99% of
//! places lie under the strip's lower edge, where they need no test. The rest go through rejection.

use super::random::Generator;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::Exp1;
use std::sync::LazyLock;

const STRIPS: usize = 4096;
/// A word's last bits pick the strip, and the other 48 the place.
const STRIP_BITS: u32 = 16;
const PLACES: f64 = (1u64 << (64 - STRIP_BITS)) as f64;

pub struct Strips {
    density: Density,
    cores: Box<[Core; STRIPS + 1]>,
    /// A few short of the cores. A word that picks one of those is rejected.
    hats: Vec<Hat>,
}

/// ∝ x^`power`·exp(−x²/2) above `low`, which is log-concave.
#[derive(Clone, Copy)]
struct Density {
    power: f64,
    low: f64,
}

/// The rectangle of a strip that lies wholly under the density. It ends where the next one starts.
#[derive(Clone, Copy)]
struct Core {
    left: f64,
    /// The distance between places. It is infinite where there is no rectangle.
    step: f64,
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
                hats.push(Hat {
                    start,
                    width,
                    ln_top,
                    floor: None,
                });
                break;
            }
            let ln_end = self.ln_height(start + width);
            hats.push(Hat {
                start,
                width,
                ln_top,
                floor: Some((ln_end - ln_top).exp()),
            });
            (start, ln_top, slope) = (start + width, ln_end, (ln_top - ln_end) / width);
        }
        hats
    }
}

impl Hat {
    fn core(&self) -> Core {
        let left = self.start.min(self.start + self.width);
        Core {
            left,
            step: self.width.abs() / (self.floor.unwrap_or(0.0) * PLACES),
        }
    }
}

/// Bits 4 to 15, which are the offset of the strip's core as they stand.
#[inline(always)]
fn strip_of(word: u64) -> usize {
    (word >> 4) as usize % STRIPS
}

impl Strips {
    pub fn normal() -> &'static Self {
        static NORMAL: LazyLock<Strips> = LazyLock::new(|| {
            Strips::new(Density {
                power: 0.0,
                low: f64::NEG_INFINITY,
            })
        });
        &NORMAL
    }

    /// The length of a standard normal vector with at least one coordinate.
    pub fn chi(coordinates: usize) -> Self {
        Self::new(Density {
            power: (coordinates - 1) as f64,
            low: 0.0,
        })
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
                let unused = Core {
                    left: f64::INFINITY,
                    step: f64::INFINITY,
                };
                let cores = Box::new(std::array::from_fn(|at| {
                    hats.get(at).map_or(unused, Hat::core)
                }));
                return Self {
                    density,
                    cores,
                    hats,
                };
            }
            area *= (hats.len() + 2) as f64 / STRIPS as f64;
        }
    }

    #[inline(always)]
    pub fn draw(&self, generator: &mut Generator) -> f64 {
        let word = generator.next_u64();
        self.in_core(word)
            .unwrap_or_else(|| self.draw_above_core(word))
    }

    #[inline(always)]
    fn in_core(&self, word: u64) -> Option<f64> {
        let strip = strip_of(word);
        let Core { left, step } = self.cores[strip];
        let x = left + step * (word >> STRIP_BITS) as f64;
        (x < self.cores[strip + 1].left).then_some(x)
    }

    /// The word seeds whatever more is needed, so that the caller's stream stays in step.
    #[cold]
    fn draw_above_core(&self, word: u64) -> f64 {
        let (mut generator, mut strip) = (Generator::seed_from_u64(word), strip_of(word));
        loop {
            if let Some(&Hat {
                start,
                width,
                ln_top,
                floor,
            }) = self.hats.get(strip)
            {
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
            strip = strip_of(word);
            if let Some(x) = self.in_core(word) {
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
        let chance = ChiSquared::new(cuts.len() as f64 - 2.0)
            .unwrap()
            .sf(statistic);
        assert!(
            chance > 1e-4,
            "χ² = {statistic} at power {}",
            strips.density.power
        );
    }

    #[test]
    #[expect(
        clippy::disallowed_methods,
        reason = "these tails are shallow enough for statrs"
    )]
    fn draws_follow_their_laws_into_both_tails() {
        assert_follows(Strips::normal(), |x| Normal::standard().cdf(x));
        for coordinates in [1, 2, 4, 99, 99_999] {
            let law = ChiSquared::new(coordinates as f64).unwrap();
            assert_follows(&Strips::chi(coordinates), |x| law.cdf(x * x));
        }
    }

    #[test]
    fn few_words_miss_the_cores() {
        for coordinates in (1..30).chain([1000, 99_999]) {
            let (strips, mut generator) = (Strips::chi(coordinates), Generator::seed_from_u64(1));
            let misses = (0..20_000).filter(|_| strips.in_core(generator.next_u64()).is_none());
            assert!(misses.count() < 200, "{coordinates}");
        }
    }
}
