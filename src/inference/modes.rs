//! The search for the modes of a density: from the caller's starts, and from the peaks of a scan.

use super::density::LogDensity;
use super::gaussian::Gaussian;
use super::newton::mode_from;
use super::optimum::Optimum;
use super::scan::Scan;
use faer::{Col, Mat};
use rayon::prelude::*;

/// Searches that end within this many standard deviations have found the same mode.
const SAME_MODE: f64 = 0.5;
/// A start is drawn in towards the first mode until its energy is within this, for each row.
/// From further out, an exponential's slope would cost Newton's method a step for each nat.
const FURTHEST_START: f64 = 1e5;
/// A scanned point is climbed from only if its energy is within this of the first mode's, likewise.
const FURTHEST_PEAK: f64 = 20.0;
/// A scan's climbs end after this many, or this many in a row that found nothing new of note.
const MOST_CLIMBS: usize = 48;
const FRUITLESS_CLIMBS: usize = 5;
const NOTABLE: f64 = 25.0;
/// Past this many coordinates a scan sees no more than scattered starts do.
const MOST_SCANNED: usize = 12;

pub struct Search<'a> {
    pub starts: &'a [Col<f64>],
    pub scan: &'a Scan,
    /// The scan's points; and those of two more, if the density turns out to have several modes.
    pub points: [usize; 2],
    /// The size of the dataset, which sets the scale of the energies.
    pub rows: f64,
    /// A cheaper likeness of the density, on which the starts climb most of the way.
    pub sketch: Option<&'a dyn LogDensity>,
}

#[derive(Default)]
pub struct Modes {
    /// Each distinct mode, the lowest energy first.
    pub found: Vec<Optimum>,
    /// The lowest end of a search that did not converge.
    pub unsettled: Option<Optimum>,
    /// How many of the caller's starts led to a mode, and how many of them to one as high as any.
    pub agreement: [usize; 2],
}

impl Modes {
    /// Searches on from the end of a `first` search.
    pub fn search(target: &dyn LogDensity, first: Optimum, search: &Search) -> Self {
        let axes = if first.converged {
            first.law.clone()
        } else {
            target.start()
        };
        let climb = |target: &dyn LogDensity, start: &Col<f64>| {
            let shares = std::iter::successors(Some(1.0), |share| Some(0.5 * share)).take(40);
            let mut points =
                shares.map(|share: f64| share * start + (1.0 - share) * &first.law.mean);
            let energy = |point: &Col<f64>| target.energies(point.transpose().as_mat()).total(0);
            let mean = points
                .find(|point| energy(point) < first.objective + FURTHEST_START * search.rows)?;
            Some(mode_from(
                target,
                &Gaussian {
                    mean,
                    ..axes.clone()
                },
            ))
        };
        let live = || {
            search
                .starts
                .par_iter()
                .filter(|_| !target.cancel().is_raised())
        };
        let roughly = |start| climb(search.sketch?, start).filter(|end| end.converged);
        let rough: Vec<_> = live().map(|start| (start, roughly(start))).collect();
        let distinct = Self::of(rough.iter().filter_map(|pair| pair.1.clone()).collect()).found;
        let polished: Vec<_> = distinct
            .par_iter()
            .map(|end| mode_from(target, &end.law))
            .collect();
        let finish = |(start, end): &(&Col<f64>, Option<Optimum>)| {
            let place = end
                .as_ref()
                .and_then(|end| distinct.iter().position(|known| is_same(known, end)));
            place.map_or_else(
                || climb(target, start),
                |place| Some(polished[place].clone()),
            )
        };
        let mut ends: Vec<Optimum> = rough.par_iter().filter_map(finish).collect();
        ends.insert(0, first);
        let heights = Vec::from_iter(
            ends.iter()
                .filter(|end| end.converged)
                .map(|end| end.objective),
        );
        let mut modes = Self::of(ends);
        if target.dimension() <= MOST_SCANNED {
            modes.scan(target, search, search.points[0], None);
            if modes.found.len() > 1 && search.points[1] > 0 {
                modes.scan(target, search, search.points[1], None);
                if let Some(best) = modes.found.first().filter(|_| target.dimension() > 1) {
                    let anchor = best.law.mean.clone();
                    modes.scan(target, search, search.points[1], Some(&anchor));
                }
            }
        }
        let is_best = |height: &&f64| **height < modes.lowest() + 0.01;
        modes.agreement = [heights.len(), heights.iter().filter(is_best).count()];
        modes
    }

    /// The distinct ones among the ends of some searches.
    pub fn of(mut ends: Vec<Optimum>) -> Self {
        ends.sort_by(|a, b| a.objective.total_cmp(&b.objective));
        let mut modes = Self::default();
        for end in ends {
            modes.add(end);
        }
        modes
    }

    /// Whether it is a new mode.
    fn add(&mut self, end: Optimum) -> bool {
        if !end.objective.is_finite() || self.found.iter().any(|known| is_same(known, &end)) {
            return false;
        }
        let is_mode = end.converged && end.law.log_scale().is_finite();
        if is_mode {
            let place = self
                .found
                .partition_point(|known| known.objective <= end.objective);
            self.found.insert(place, end);
        } else if self
            .unsettled
            .as_ref()
            .is_none_or(|known| end.objective < known.objective)
        {
            self.unsettled = Some(end);
        }
        is_mode
    }

    fn lowest(&self) -> f64 {
        self.found
            .first()
            .map_or(f64::INFINITY, |mode| mode.objective)
    }

    /// Climbs from each scanned point that a valley parts from every end so far.
    fn scan(
        &mut self,
        target: &dyn LogDensity,
        search: &Search,
        count: usize,
        anchor: Option<&Col<f64>>,
    ) {
        let mut candidates = search.scan.candidates(target, count, anchor);
        candidates
            .retain(|candidate| candidate.0 < self.lowest() + FURTHEST_PEAK * (search.rows + 2.0));
        for end in self
            .found
            .iter()
            .take(FRUITLESS_CLIMBS)
            .chain(&self.unsettled)
        {
            keep_beyond_valley(target, &mut candidates, end);
        }
        let mut fruitless = 0;
        for _ in 0..MOST_CLIMBS {
            if candidates.is_empty() || fruitless == FRUITLESS_CLIMBS || target.cancel().is_raised()
            {
                break;
            }
            let start = rough_axes(target, &candidates.remove(0).1);
            let end = mode_from(target, &start);
            candidates.truncate(256);
            keep_beyond_valley(target, &mut candidates, &end);
            let is_notable = end.objective < self.lowest() + NOTABLE;
            fruitless = if self.add(end) && is_notable {
                0
            } else {
                fruitless + 1
            };
        }
    }

    /// The end of a search that went lower than any mode, by more than `margin`.
    pub fn beyond(&self, margin: f64) -> Option<&Optimum> {
        self.unsettled
            .as_ref()
            .filter(|end| end.objective < self.lowest() - margin)
    }

    /// The modes, after the end of a search that went clearly lower than any.
    pub fn ends(&self) -> Vec<Optimum> {
        self.beyond(1e-6)
            .into_iter()
            .chain(&self.found)
            .cloned()
            .collect()
    }
}

fn is_same(known: &Optimum, end: &Optimum) -> bool {
    known.law.squared_distance(&end.law.mean).sqrt() < SAME_MODE
        && known.objective < end.objective + 1.0
}

/// Drops the candidates from which the way to `end` is never worse than where they are.
fn keep_beyond_valley(
    target: &dyn LogDensity,
    candidates: &mut Vec<(f64, Col<f64>)>,
    end: &Optimum,
) {
    // No fraction with a small denominator, which could fall on another peak of a periodic signal.
    const SHARES: [f64; 2] = [0.137, 0.559];
    if candidates.is_empty() {
        return;
    }
    let between = Mat::from_fn(2 * candidates.len(), target.dimension(), |s, j| {
        let from = candidates[s / 2].1[j];
        from + SHARES[s % 2] * (end.law.mean[j] - from)
    });
    let energies = target.energies(between.as_ref());
    let mut worst =
        (0..candidates.len()).map(|s| energies.total(2 * s).max(energies.total(2 * s + 1)));
    candidates.retain(|&(energy, _)| {
        worst.next().is_some_and(|worst| worst > energy + 0.01) || energy < end.objective - 0.01
    });
}

/// Independent coordinates around `point`, with scales that need no derivative: each is 0.4 of the
/// distance at which the energy has risen by 2 on its gentler side.
pub fn rough_axes(target: &dyn LogDensity, point: &Col<f64>) -> Gaussian {
    let size = point.nrows();
    let precision = |j: usize| {
        width(
            target,
            point,
            &Col::from_fn(size, |k| f64::from(k == j)),
            2.0,
        )
        .powi(-2)
    };
    Gaussian {
        mean: point.clone(),
        ..Gaussian::independent(&Vec::from_iter((0..size).map(precision)))
    }
}

/// That scale along `direction`, among lengths from 2⁻⁴⁰ to 2²⁰ that differ by the factor 2^`step`.
pub fn width(target: &dyn LogDensity, point: &Col<f64>, direction: &Col<f64>, step: f64) -> f64 {
    let count = (60.0 / step) as usize;
    let length = |k: usize| 2_f64.powf(step * k as f64 - 40.0);
    let shift = |s: usize| {
        if s == 2 * count {
            0.0
        } else {
            [1.0, -1.0][s % 2] * length(s / 2)
        }
    };
    let probes = Mat::from_fn(2 * count + 1, point.nrows(), |s, j| {
        point[j] + shift(s) * direction[j]
    });
    let energies = target.energies(probes.as_ref());
    let has_risen = |&k: &usize| {
        energies.total(2 * k).min(energies.total(2 * k + 1)) > energies.total(2 * count) + 2.0
    };
    (0..count).find(has_risen).map_or(1.0, |k| 0.4 * length(k))
}

/// The logarithm of the mass around a mode by Laplace's approximation, but for a constant.
pub fn log_mass(mode: &Optimum) -> f64 {
    -mode.objective - mode.law.log_scale()
}
