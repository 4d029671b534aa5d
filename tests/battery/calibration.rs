//! Over many seeds, 95% intervals cover the exact value about 95% of the time.

use crate::altered::{Change, altered};
use crate::evidence::{FALSE_ALARM, assert_none};
use crate::subject::{PRIMITIVES, Subject, finite};
use mib_tui::Point;
use statrs::distribution::{Binomial, Discrete};

const SEEDS: u64 = 100;
const REPLICATES: u64 = 400;

/// How often the intervals for one quantity missed.
struct Tally {
    what: String,
    misses: u64,
    intervals: u64,
}

impl Tally {
    /// The chance of a count at least this far into either tail, if the intervals are right.
    fn p_value(&self) -> f64 {
        let law = Binomial::new(0.05, self.intervals).unwrap();
        let fewer: f64 = (0..=self.misses).map(|k| law.ln_pmf(k).exp()).sum();
        let more: f64 = (self.misses..=self.intervals)
            .map(|k| law.ln_pmf(k).exp())
            .sum();
        2.0 * fewer.min(more)
    }
}

/// A tally for each quantity that has an exact value and varies between replicates.
fn tallies(case: &Subject, first_seed: u64) -> Vec<Tally> {
    let known = case.evaluate(0, 1);
    let exact: Vec<_> = PRIMITIVES
        .iter()
        .filter_map(|&q| Some((q, finite(&known, q)?)))
        .collect();
    if exact.is_empty() {
        return Vec::new();
    }
    let quick = Subject {
        model: altered(case.model, Change::SimulationOnly),
        ..case.clone()
    };
    let seeds = first_seed..first_seed + SEEDS;
    let points: Vec<Point> = seeds.map(|seed| quick.evaluate(REPLICATES, seed)).collect();
    let tally = |(quantity, exact): (_, f64)| {
        let simulated = points.iter().filter_map(|point| point.simulated(quantity));
        let intervals: Vec<_> = simulated
            .filter(|s| s.caveat.is_none() && s.se > 1e-9 * exact.abs())
            .collect();
        let misses = intervals
            .iter()
            .filter(|s| (s.value - exact).abs() > 1.96 * s.se)
            .count();
        let what = format!("{case}: {}", quantity.name());
        Tally {
            what,
            misses: misses as u64,
            intervals: intervals.len() as u64,
        }
    };
    exact
        .into_iter()
        .map(tally)
        .filter(|tally| tally.intervals > 0)
        .collect()
}

pub fn check(subjects: &[Subject]) -> Vec<String> {
    // One quantity from each subject, each on its own seeds, makes one large independent count.
    let mut pooled = Tally {
        what: "all models".into(),
        misses: 0,
        intervals: 0,
    };
    let mut all = Vec::new();
    for (index, subject) in (0..).zip(subjects) {
        let tallies = tallies(&subject.examples()[0], index * SEEDS);
        if let Some(tally) = tallies.get(index as usize % tallies.len().max(1)) {
            pooled.misses += tally.misses;
            pooled.intervals += tally.intervals;
        }
        all.extend(tallies);
    }
    assert!(pooled.intervals > 0, "nothing was compared");
    println!(
        "{} of {} pooled intervals missed",
        pooled.misses, pooled.intervals
    );
    all.push(pooled);
    let level = FALSE_ALARM / all.len() as f64;
    let describe = |t: &Tally| {
        format!(
            "{}: {} of {} intervals missed",
            t.what, t.misses, t.intervals
        )
    };
    all.iter()
        .filter(|tally| tally.p_value() < level)
        .map(describe)
        .collect()
}

#[test]
fn intervals_cover_the_exact_value_as_often_as_they_claim() {
    assert_none(check(&Subject::all()));
}
