//! The search for the modes of a model file's likelihood or posterior, and why it may have none.

use crate::contract::fitting::TableFit;
use crate::inference::{Gaussian, LogDensity, Modes, Optimum, Scan, Search, mode_from};
use crate::language::{Instance, Observations, Posterior, matrix_of};
use crate::numerics::random::{Purpose, Streams};
use crate::numerics::text::{grouped, rounded};
use crate::numerics::triangular::{TriangularFactor, listed};
use faer::{Col, Mat};

/// Starts × terms², since a search costs about terms² for each row.
const SEARCH_BUDGET: usize = 1_000;
const MOST_STARTS: usize = 48;
/// With one or two terms the scan does most of the work.
const STARTS_BESIDE_SCAN: usize = 12;
/// The scan's points × the rows that each goes through.
const SCAN_BUDGET: usize = 20_000_000;
/// On a table of several times this many rows, the scattered starts first climb on this many.
const SKETCH_ROWS: usize = 1_024;
const LANDMARKS: usize = 32;
/// One standard deviation from a true mode, the energy has risen by about ½ on its gentler side.
const ORDINARY_RISE: std::ops::Range<f64> = 0.01..1e3;

/// The modes, from the middle of the prior and from scattered starts. Half of those are draws from
/// the prior. The others are as far from the first mode as one row alone would leave θ.
pub fn all_modes(
    instance: &Instance,
    target: &Posterior,
    columns: &[Vec<f64>],
    seed: u64,
) -> Modes {
    let rows = columns[0].len();
    let (first, size) = (mode_from(target, &target.start()), target.dimension());
    let most = if size <= 2 {
        STARTS_BESIDE_SCAN
    } else {
        MOST_STARTS
    };
    let count = (SEARCH_BUDGET / (size * size)).clamp(if size <= 50 { 4 } else { 0 }, most);
    let random = &mut Streams::of_table(seed, Purpose::Starts, 0).posterior;
    let far = first
        .law
        .widened(4.0 * rows as f64)
        .draws(count / 2, random);
    let far = far
        .row_iter()
        .filter(|_| first.converged)
        .map(|row| row.transpose().to_owned());
    let mut starts = Vec::from_iter(far);
    starts.resize_with(count, || Col::from_iter(instance.prior.draw(random)));
    let points = scanned_points(target);
    let count = SKETCH_ROWS.max(50 * size);
    let part = (target.rows() > 4 * count).then(|| random_part(instance, columns, count));
    let sketch = part
        .as_ref()
        .map(|part| target.of_part(part, count as f64 / rows as f64));
    let search = Search {
        sketch: sketch.as_ref().map(|sketch| sketch as &dyn LogDensity),
        starts: &starts,
        scan: &Scan::new(&instance.prior, landmarks(instance, columns)),
        points: if size <= 2 {
            [points, points / 2]
        } else {
            [points / 16, points / 4]
        },
        rows: rows as f64,
    };
    let mut modes = Modes::search(target, first, &search);
    let (sound, level) = modes
        .found
        .into_iter()
        .partition(|mode| level_terms(target, mode).is_empty());
    modes.found = sound;
    modes.unsettled = level
        .into_iter()
        .chain(modes.unsettled)
        .min_by(|a, b| a.objective.total_cmp(&b.objective));
    modes
}

/// The same `count` rows, drawn without replacement, at every call.
pub fn random_part(instance: &Instance, columns: &[Vec<f64>], count: usize) -> Observations {
    let rows = rand::seq::index::sample(&mut Streams::new(0, 0, 0).data, columns[0].len(), count);
    let column = |whole: &Vec<f64>| rows.iter().map(|row| whole[row]).collect();
    instance.observe(&Vec::from_iter(columns.iter().map(column)))
}

fn scanned_points(target: &dyn LogDensity) -> usize {
    (SCAN_BUDGET / target.rows().max(1)).clamp(2_048, 65_536)
}

/// The table's values, as values of each of the first few terms: a location may lie at any of them.
fn landmarks(instance: &Instance, columns: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut values = Vec::new();
    for column in columns.iter().rev().take(3) {
        let mut sorted = column.clone();
        sorted.sort_by(f64::total_cmp);
        values.extend((0..=LANDMARKS).map(|k| sorted[k * (sorted.len() - 1) / LANDMARKS]));
    }
    let centre = instance.prior.natural(&instance.prior.centre());
    let of_term = |j: usize| {
        let free = |&value: &f64| {
            instance
                .prior
                .unconstrained(&[&centre[..j], &[value]].concat())
                .get(j)
                .copied()
        };
        values.iter().filter_map(free).collect()
    };
    (0..centre.len().min(12)).map(of_term).collect()
}

/// Says how finely the modes were sought, or with more than two terms, whether the starts disagreed.
pub fn report_search(
    fit: &mut TableFit,
    instance: &Instance,
    target: &dyn LogDensity,
    modes: &Modes,
) {
    let size = target.dimension();
    let [ended, agreed] = modes.agreement;
    if size > 2 {
        let remark = format!(
            "independent starts disagree: {agreed} of {ended} reached the highest mode found"
        );
        if agreed <= 1 && ended > agreed {
            fit.warnings
                .push(format!("{remark}, so there may be a higher one"));
        } else if agreed < ended {
            fit.notes.push(remark);
        }
        return;
    }
    let points = scanned_points(target);
    let [low, high] = Scan::new(&instance.prior, Vec::new())
        .quartiles()
        .map(|theta| instance.prior.natural(&theta));
    let between = Scan::points_between_quartiles((points as f64).powf(1.0 / size as f64));
    let step = |j: usize| {
        format!(
            "{} apart in '{}'",
            rounded((high[j] - low[j]).abs() / between, 1),
            instance.terms[j]
        )
    };
    fit.notes.push(format!(
        "modes were sought at {} points, about {} in the middle of the prior",
        grouped(points as u64),
        Vec::from_iter((0..size).map(step)).join(" and ")
    ));
}

/// The terms along which the density does not fall away on both sides of `end`.
pub fn level_terms(target: &dyn LogDensity, end: &Optimum) -> Vec<usize> {
    let shifts = [1.0, -1.0].map(|reach| target.energies(moved(&end.law, reach).as_ref()));
    let is_level = |&j: &usize| {
        !ORDINARY_RISE.contains(&(shifts[0].total(j).min(shifts[1].total(j)) - end.objective))
    };
    (0..target.dimension())
        .filter(|_| target.is_smooth())
        .filter(is_level)
        .collect()
}

/// In row j, the likeliest θ whose coordinate j is `reach` standard deviations from its mean.
pub fn moved(law: &Gaussian, reach: f64) -> Mat<f64> {
    let size = law.mean.nrows();
    let sds = Col::from_fn(size, |j| law.sd(j));
    law.transform(Mat::from_fn(size, size, |j, k| reach * law.spread[(k, j)] / sds[j]).as_ref())
}

/// What leaves some of the `candidates` undetermined, at the `end` of a search for a mode.
pub fn obstacle(
    instance: &Instance,
    columns: &[Vec<f64>],
    target: &dyn LogDensity,
    end: &Optimum,
    candidates: &[usize],
) -> Option<String> {
    let start = target.start().mean;
    let scores =
        |theta: &Col<f64>| instance.row_gradients(&Vec::from_iter(theta.iter().copied()), columns);
    let (first, last) = (scores(&start), scores(&end.law.mean));
    let matters = |&j: &usize| first[j].iter().chain(&last[j]).any(|&slope| slope != 0.0);
    let used = Vec::from_iter(candidates.iter().copied().filter(matters));
    let names = Vec::from_iter(used.iter().map(|&j| instance.terms[j].clone()));
    // Gradients can be collinear by chance at one θ, but hardly at two.
    let collinearity = |scores: &[Vec<f64>]| {
        let scores = matrix_of(&Vec::from_iter(used.iter().map(|&j| scores[j].clone())));
        let (rows, count) = (scores.nrows(), used.len());
        if rows < count {
            return Some(format!("{rows} rows cannot determine {count} parameters"));
        }
        let collinear = TriangularFactor::of(scores.as_ref()).collinear(count)?;
        Some(format!(
            "the parameters {} are collinear, so the table cannot tell them apart",
            listed(&names, collinear)
        ))
    };
    if let Some(cause) = (!used.is_empty())
        .then(|| collinearity(&last).and(collinearity(&first)))
        .flatten()
    {
        return Some(cause);
    }
    let is_unbounded = |j: &usize| {
        candidates.contains(j) && end.law.sd(*j) > 100.0 * (end.law.mean[*j] - start[*j]).abs()
    };
    let unbounded = Vec::from_iter(level_terms(target, end).into_iter().filter(is_unbounded));
    (!unbounded.is_empty()).then(|| {
        format!(
            "the likelihood never falls as {} runs to infinity or to the end of its range, as \
             when classes are separated",
            listed(&instance.terms, unbounded)
        )
    })
}
