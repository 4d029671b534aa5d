//! A grid of scenarios, and the part of it that one machine takes.

use super::Scenario;
use crate::model::InputError;
use crate::numerics::text::{grouped, parse_count};
use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 1_000_000;

/// Every combination of some values, at every sample size. The first axis varies slowest.
pub struct Sweep {
    base: Scenario,
    axes: Vec<(String, Vec<String>)>,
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
    /// Reads axes written "NAME=V1,V2", and checks every combination before any work starts.
    pub fn new(mut base: Scenario, specifications: &[String]) -> Result<Self, InputError> {
        let mut axes: Vec<(String, Vec<String>)> = Vec::new();
        for specification in specifications {
            let (name, values) = split_pair("--sweep", specification)?;
            if name == "n" {
                base.assign(name, values)?;
                continue;
            }
            let name = if name == "estimator" { name } else { base.setup.parameter(name)?.name };
            if axes.iter().any(|axis| axis.0 == name) {
                return Err(InputError::new(format!(
                    "{name} is swept twice; list its values once"
                )));
            }
            axes.push((name.into(), values.split(',').map(|value| value.trim().into()).collect()));
        }
        let sweep = Self { sizes: base.sizes.values(), base, axes };
        if sweep.points() > MOST_POINTS {
            let limit = grouped(MOST_POINTS as u64);
            return Err(InputError::new(format!("the sweep is over the limit of {limit} points")));
        }
        for index in (0..sweep.points()).step_by(sweep.sizes.len()) {
            sweep.scenario(index)?.validate()?;
        }
        Ok(sweep)
    }

    pub fn points(&self) -> usize {
        self.axes.iter().fold(self.sizes.len(), |count, axis| count.saturating_mul(axis.1.len()))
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

    pub fn size(&self, index: usize) -> u64 {
        self.sizes[index % self.sizes.len()]
    }

    /// A text that two sweeps share only if they have the same results.
    pub fn identity(&self) -> String {
        let table = self.base.setup.data.as_ref().map(|data| {
            let mut checksum = crc32fast::Hasher::new();
            let cells = data.design.col_iter().flat_map(|column| column.iter());
            cells.chain(&data.response).for_each(|x| checksum.update(&x.to_le_bytes()));
            format!("table={:08x}", checksum.finalize())
        });
        let model = ("model", self.base.model.name().into());
        let settings =
            [model].into_iter().chain(self.base.run_settings()).chain(self.base.stated_values());
        let axes =
            self.axes.iter().map(|(name, values)| format!("sweep:{name}={}", values.join(",")));
        let words =
            settings.map(|(name, value)| format!("{name}={value}")).chain(axes).chain(table);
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
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// "I/K".
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let parts = text.split_once('/').and_then(|(i, k)| parse_count(i).zip(parse_count(k)));
        let shard =
            parts.map(|(number, count)| Self { number: number as usize, count: count as usize });
        shard.filter(Self::is_valid).ok_or_else(|| {
            InputError::new(format!("shard must be I/K with 1 ≤ I ≤ K ≤ 1e6, not '{text:.40}'"))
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
