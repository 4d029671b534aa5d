//! Random draws that `rand_distr` lacks: on a log scale, from a table, and far in a tail.

use super::counts::Count;
use super::quadrature::reach;
use super::random::Generator;
use rand::{Rng, RngExt};
use rand_distr::{Binomial, Exp1, Gamma, Poisson};

/// log(G/`shape`) for G ~ Gamma(`shape`). It is finite even where G itself would round to 0.
pub fn ln_gamma_ratio(shape: f64, generator: &mut Generator) -> f64 {
    let mut ln_draw = |drawn_shape: f64| {
        let gamma = Gamma::new(drawn_shape, shape.recip()).expect("a shape is positive");
        generator.sample(gamma).ln()
    };
    if shape > 1.0 {
        return ln_draw(shape);
    }
    ln_draw(shape + 1.0) - generator.sample::<f64, _>(Exp1) / shape
}

/// A draw from the density ∝ exp(`ln_height`) on [`low`, `high`], which must contain 0.
///
/// `ln_height` must be concave, with its peak of 0 at 0; `guess` is roughly how far it takes to
/// fall by 1. The envelope is flat that far and then follows the chord from the peak, so about
/// half the proposals are accepted whatever the law.
pub fn log_concave(
    ln_height: impl Fn(f64) -> f64,
    (low, high): (f64, f64),
    guess: f64,
    generator: &mut Generator,
) -> f64 {
    let side = |sign: f64, limit: f64| {
        let flat = reach(|distance| -ln_height(sign * distance), 1.0, guess, limit);
        let fall = -ln_height(sign * flat);
        let tail = if flat < limit {
            (-fall).exp() * flat / fall
        } else {
            0.0
        };
        (sign, flat, fall, flat + tail)
    };
    let (left, right) = (side(-1.0, -low), side(1.0, high));
    loop {
        let place = generator.random::<f64>() * (left.3 + right.3) - left.3;
        let (sign, flat, fall, _) = if place < 0.0 { left } else { right };
        let (x, envelope) = if place.abs() <= flat {
            (place, 0.0)
        } else {
            let depth = fall + generator.sample::<f64, _>(Exp1);
            (sign * flat * depth / fall, -depth)
        };
        let slack: f64 = generator.sample(Exp1);
        if (low..=high).contains(&x) && ln_height(x) >= envelope - slack {
            return x;
        }
    }
}

/// `rand_distr`'s sampler for a [`Count`].
#[derive(Clone, Copy, Debug)]
pub enum CountSampler {
    Binomial(Binomial),
    Poisson(Poisson<f64>),
    /// A Poisson count whose mean has this law.
    Mixed(Gamma<f64>),
}

impl CountSampler {
    pub fn new(law: Count) -> Self {
        match law {
            Count::Binomial { trials, chance } => {
                Self::Binomial(Binomial::new(trials as u64, chance).expect("a chance is in [0, 1]"))
            }
            Count::Poisson { mean } => {
                Self::Poisson(Poisson::new(mean).expect("a mean is positive"))
            }
            Count::NegativeBinomial { mean, dispersion } => {
                let scale = dispersion - 1.0;
                Self::Mixed(Gamma::new(mean / scale, scale).expect("a dispersion is above 1"))
            }
        }
    }

    pub fn draw(&self, generator: &mut Generator) -> f64 {
        match self {
            Self::Binomial(law) => generator.sample(law) as f64,
            Self::Poisson(law) => generator.sample(law),
            // A mean can round to 0, and its count is then 0.
            Self::Mixed(law) => {
                Poisson::new(generator.sample(law)).map_or(0.0, |count| generator.sample(count))
            }
        }
    }
}

/// Draws a count by inverting its distribution function, from one random word.
///
/// The counts that it leaves out have a total probability below 2⁻⁶⁴, less than one word's share.
/// Inversion is monotone, so the same words give nearby counts when a parameter moves.
pub struct CountTable {
    first: f64,
    /// The largest word that gives each count.
    ceilings: Vec<u64>,
    /// For the leading bits of a word, the first place that it can give.
    guide: Box<[u16; 1 << Self::GUIDE_BITS]>,
}

impl CountTable {
    const GUIDE_BITS: u32 = 13;
    const MOST_COUNTS: f64 = 4096.0;

    /// None if the law is spread over too many counts.
    pub fn new(law: Count) -> Option<Self> {
        let (first, last) = law.span();
        if last - first >= Self::MOST_COUNTS {
            return None;
        }
        let masses: Vec<f64> = (first as u64..=last as u64)
            .map(|k| law.ln_probability(k as f64).exp())
            .collect();
        let words_per_mass = 2f64.powi(64) / masses.iter().sum::<f64>();
        let words = |mass: &f64| (mass * words_per_mass).round() as u64;
        // Each tail is summed from its own end, so rounding falls on the central count alone.
        let centre = (law.mean().round() - first) as usize;
        let mut ceilings = vec![u64::MAX; masses.len()];
        for place in (centre + 1..masses.len()).rev() {
            ceilings[place - 1] = ceilings[place] - words(&masses[place]);
        }
        let mut below = 0;
        for (ceiling, mass) in ceilings.iter_mut().zip(&masses).take(centre) {
            below += words(mass);
            *ceiling = below;
        }

        let mut guide = Box::new([0; 1 << Self::GUIDE_BITS]);
        let mut place = 0;
        for (leading, entry) in (0u64..).zip(guide.iter_mut()) {
            while ceilings[usize::from(place)] < leading << (64 - Self::GUIDE_BITS) {
                place += 1;
            }
            *entry = place;
        }
        Some(Self {
            first,
            ceilings,
            guide,
        })
    }

    /// The places in the table.
    pub fn places(&self) -> std::ops::Range<usize> {
        0..self.ceilings.len()
    }

    pub fn count_at(&self, place: usize) -> f64 {
        self.first + place as f64
    }

    /// The place of a random count.
    #[inline]
    pub fn draw(&self, generator: &mut Generator) -> usize {
        self.place_of(generator.next_u64())
    }

    #[inline]
    fn place_of(&self, word: u64) -> usize {
        let mut place = usize::from(self.guide[(word >> (64 - Self::GUIDE_BITS)) as usize]);
        while self.ceilings[place] < word {
            place += 1;
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;
    use crate::numerics::quadrature::integrate;
    use crate::numerics::stirling::log_gap;
    use rand::SeedableRng;

    const DRAWS: usize = 200_000;

    /// Fails if the mean of the draws is five standard errors from `expected`.
    #[track_caller]
    fn assert_mean(expected: f64, mut draw: impl FnMut(&mut Generator) -> f64) {
        let mut generator = Generator::seed_from_u64(1);
        let errors: Vec<f64> = (0..DRAWS)
            .map(|_| draw(&mut generator) - expected)
            .collect();
        let score = errors.iter().sum::<f64>() / errors.iter().map(|e| e * e).sum::<f64>().sqrt();
        assert!(
            score.abs() < 5.0,
            "the mean is {score} standard errors from {expected}"
        );
    }

    #[test]
    fn tiny_and_huge_shapes_have_the_right_log_mean() {
        for shape in [0.001, 0.7, 3.0, 1e9] {
            assert_mean(-log_gap(shape), |generator| {
                ln_gamma_ratio(shape, generator)
            });
        }
    }

    #[test]
    fn log_concave_draws_follow_a_half_normal_and_a_cut_exponential() {
        let half_normal = |g: &mut _| log_concave(|x| -0.5 * x * x, (0.0, f64::INFINITY), 0.1, g);
        assert_mean(1.0, |generator| half_normal(generator).powi(2));
        let steep = |g: &mut _| log_concave(|x| 1e9 * x, (-2e-9, 0.0), 1e-9, g);
        assert_mean(1.0 - 2.0 / 2f64.exp_m1(), |generator| {
            -1e9 * steep(generator)
        });
    }

    #[test]
    fn the_library_draws_huge_counts_correctly() {
        let binomials = [0.3, 1e-6].map(|chance| Count::Binomial {
            trials: 1e9,
            chance,
        });
        for law in binomials
            .into_iter()
            .chain([1e9, 1e15].map(|mean| Count::Poisson { mean }))
        {
            let (sampler, sd) = (CountSampler::new(law), law.variance().sqrt());
            assert_mean(1.0, |generator| {
                ((sampler.draw(generator) - law.mean()) / sd).powi(2)
            });
            for score in [-3.0, -1.0, 0.0, 2.0] {
                let cut = (law.mean() + score * sd).floor();
                let below = integrate(&law.rule_between(0.0, cut).unwrap(), |_| 1.0);
                assert_mean(below, |generator| f64::from(sampler.draw(generator) <= cut));
            }
        }
    }

    #[test]
    fn the_table_gives_each_count_its_share_of_the_words_in_both_tails() {
        let nearly_sure = Count::Binomial {
            trials: 3.0,
            chance: 0.999_999,
        };
        for law in [
            Count::Poisson { mean: 2000.0 },
            Count::Poisson { mean: 1e-6 },
            nearly_sure,
        ] {
            let table = CountTable::new(law).unwrap();
            for place in table.places().skip(1) {
                let words = law.ln_probability(table.count_at(place)).exp() * 2f64.powi(64);
                if words > 1e6 {
                    let (floor, ceiling) = (table.ceilings[place - 1], table.ceilings[place]);
                    assert_close((ceiling - floor) as f64, words, 1e-6);
                    assert_eq!(
                        [table.place_of(floor + 1), table.place_of(ceiling)],
                        [place; 2]
                    );
                }
            }
            let beyond = law.rule_between(law.span().1 + 1.0, f64::INFINITY).unwrap();
            assert!(integrate(&beyond, |_| 1.0) < 2f64.powi(-65));
        }
    }
}
