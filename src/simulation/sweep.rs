//! A grid of scenarios, and the part of it that one machine takes.

use super::Scenario;
use super::ranges::{MOST_POINTS, swept_values, too_many_points};
use super::scenario::setting_named;
use crate::contract::InputError;
use crate::numerics::text::{parse_count, shortest};
use crate::theory::UserCurve;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Every combination of some values, at every sample size. The first axis varies slowest.
pub struct Sweep {
    base: Scenario,
    axes: Vec<(&'static str, Vec<String>)>,
    sizes: Vec<u64>,
}

/// Splits "NAME=VALUE", as `flag` takes it.
pub fn split_pair<'a>(flag: &str, pair: &'a str) -> Result<(&'a str, &'a str), InputError> {
    let (name, value) = pair
        .split_once('=')
        .ok_or_else(|| InputError::new(format!("{flag} takes NAME=VALUE, not '{pair:.40}'")))?;
    Ok((name.trim(), value.trim()))
}

impl Sweep {
    /// Reads axes written "NAME=VALUES", and checks every combination before any work starts.
    pub fn new(mut base: Scenario, specifications: &[String]) -> Result<Self, InputError> {
        let (mut axes, mut swept) = (Vec::<(_, Vec<String>)>::new(), BTreeSet::new());
        for specification in specifications {
            let (name, values) = split_pair("--sweep", specification)?;
            let name = match setting_named(name)
                .filter(|_| base.setup.exact_parameter(name).is_none())
            {
                Some(key @ ("n" | "estimator" | "seed")) => key,
                Some(key) => {
                    return Err(InputError::new(format!(
                        "--sweep takes a parameter, estimator, seed or n; run once for each --{key}"
                    )));
                }
                None => base.setup.parameter(name)?.name,
            };
            if !swept.insert(name) {
                return Err(InputError::new(format!(
                    "{name} is swept twice; list its values once"
                )));
            }
            let is_whole = base
                .setup
                .parameter(name)
                .map_or(true, |known| known.is_whole());
            match name {
                // With no count, a range of n has its usual round values.
                "n" if !values.contains(':') => base.assign(name, values)?,
                "n" => base.assign(name, &swept_values(values, true)?.join(","))?,
                // Records hold their settings as f64.
                "seed"
                    if values
                        .split(',')
                        .filter_map(parse_count)
                        .any(|seed| seed > 1 << 53) =>
                {
                    return Err(InputError::new("a swept seed is at most 9e15"));
                }
                _ => axes.push((name, swept_values(values, is_whole)?)),
            }
        }
        // A parameter that has a column only when it is set must have it at every point.
        for (name, values) in &mut axes {
            if let Some(parameter) = base.setup.parameter(name).ok().filter(|p| p.is_unlisted) {
                let default = shortest(parameter.default);
                base.set(name, &default)?;
                let unset = values
                    .iter_mut()
                    .filter(|text| parameter.parse(text) == Ok(None));
                unset.for_each(|text| text.clone_from(&default));
            }
        }
        let sweep = Self {
            sizes: base.sizes.values(),
            base,
            axes,
        };
        if sweep.points() > MOST_POINTS {
            return Err(too_many_points());
        }
        for index in (0..sweep.points()).step_by(sweep.sizes.len()) {
            sweep.scenario(index)?.validate()?;
        }
        Ok(sweep)
    }

    pub fn points(&self) -> usize {
        self.axes.iter().fold(self.sizes.len(), |count, axis| {
            count.saturating_mul(axis.1.len())
        })
    }

    /// The scenario of the point with this index.
    pub fn scenario(&self, index: usize) -> Result<Scenario, InputError> {
        let (mut scenario, mut rest) = (self.base.clone(), index / self.sizes.len());
        for (name, values) in self.axes.iter().rev() {
            scenario.assign(name, &values[rest % values.len()])?;
            rest /= values.len();
        }
        Ok(scenario)
    }

    /// The scenario that the sweep starts from, with each estimator that it takes.
    pub fn each_estimator(&self) -> Vec<Scenario> {
        let Some((_, names)) = self.axes.iter().find(|axis| axis.0 == "estimator") else {
            return vec![self.base.clone()];
        };
        let is_taken = |one: &Scenario| {
            names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(one.setup.estimator().name()))
        };
        self.base.with_each_estimator().filter(is_taken).collect()
    }

    pub fn varies_seed(&self) -> bool {
        let is_constant = self.base.setup.exact_parameter("seed").is_some();
        !is_constant && self.axes.iter().any(|axis| axis.0 == "seed")
    }

    pub fn size(&self, index: usize) -> u64 {
        self.sizes[index % self.sizes.len()]
    }

    /// A text that two sweeps share only if they have the same results.
    pub fn identity(&self) -> String {
        let table = self.base.setup.data.as_ref().map(|data| {
            let mut checksum = crc32fast::Hasher::new();
            let cells = data.design.col_iter().flat_map(|column| column.iter());
            cells
                .chain(&data.response)
                .for_each(|x| checksum.update(&x.to_le_bytes()));
            format!("table={:08x}", checksum.finalize())
        });
        let model = ("model", self.base.model.name().into());
        let settings = [model].into_iter().chain(self.base.settings());
        let axes = self
            .axes
            .iter()
            .map(|(name, values)| format!("sweep:{name}={}", values.join(",")));
        let source = self
            .base
            .model
            .source_hash()
            .map(|hash| format!("source={hash:016x}"));
        let words = settings
            .map(|(name, value)| format!("{name}={value}"))
            .chain(axes)
            .chain(table)
            .chain(source)
            .chain(self.base.curves.iter().map(UserCurve::identity));
        words.collect::<Vec<_>>().join(" ")
    }
}

/// Every `count`-th point of a sweep, starting with point `number` (from 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// "I/K".
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let parts = text
            .split_once('/')
            .and_then(|(i, k)| parse_count(i).zip(parse_count(k)));
        let shard = parts.map(|(number, count)| Self {
            number: number as usize,
            count: count as usize,
        });
        shard.filter(Self::is_valid).ok_or_else(|| {
            InputError::new(format!(
                "shard must be I/K with 1 ≤ I ≤ K ≤ 1e5, not '{text:.40}'"
            ))
        })
    }

    pub fn is_valid(&self) -> bool {
        (1..=self.count).contains(&self.number) && self.count <= MOST_POINTS
    }

    /// The indices that it takes among `points`.
    pub fn indices(self, points: usize) -> impl ExactSizeIterator<Item = usize> {
        (self.number - 1..points).step_by(self.count)
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::MODELS;
    use proptest::prelude::*;

    const NAME: &str = "(alpha|d|theta0|lower|cells|corr|estimator|n|N|seed|\\PC{0,3})";
    const VALUE: &str =
        "(0\\.[0-9]|[1-9]|-?[0-9]e-?[0-9]{1,3}|auto|nan|inf|mle|1\\.\\.9|\\PC{0,2})";

    fn axis() -> impl Strategy<Value = String> {
        let listed = (NAME, prop::collection::vec(VALUE, 1..3));
        let listed = listed.prop_map(|(name, values)| format!("{name}={}", values.join(",")));
        prop_oneof![9 => listed, 1 => ".{0,10}"]
    }

    proptest! {
        #![proptest_config(crate::numerics::seeded_cases(3000))]

        #[test]
        fn a_setting_is_refused_or_reads_back(model in 0..MODELS.len(), name in NAME, text in VALUE) {
            let (mut first, mut second) = (Scenario::new(MODELS[model]), Scenario::new(MODELS[model]));
            if first.assign(&name, &text).is_err() {
                prop_assert_eq!(&first, &second);
            }
            for (key, text) in first.settings() {
                prop_assert_eq!(second.assign(key, &text), Ok(()));
            }
            prop_assert_eq!(format!("{first:?}"), format!("{second:?}"));
        }

        #[test]
        fn a_sweep_is_refused_or_valid_at_every_point(
            model in 0..MODELS.len(),
            axes in prop::collection::vec(axis(), 1..3),
        ) {
            if let Ok(sweep) = Sweep::new(Scenario::new(MODELS[model]), &axes) {
                for index in 0..sweep.points() {
                    prop_assert_eq!(sweep.scenario(index).and_then(|one| one.validate()), Ok(()));
                }
            }
        }

        #[test]
        fn a_shard_is_refused_or_reads_back(text in "[0-9]{1,2}/[0-9]{1,22}|[0-9e/ ._-]{0,9}|.{0,6}") {
            if let Ok(shard) = Shard::parse(&text) {
                prop_assert!(1 <= shard.number && shard.number <= shard.count);
                prop_assert_eq!(Shard::parse(&shard.to_string()), Ok(shard));
            }
        }

        #[test]
        fn the_shards_take_every_point_once(count in 1..20usize, points in 0..50usize) {
            let shards = (1..=count).map(|number| Shard { number, count });
            let mut taken: Vec<_> = shards.flat_map(|shard| shard.indices(points)).collect();
            taken.sort_unstable();
            prop_assert_eq!(taken, Vec::from_iter(0..points));
        }
    }
}
