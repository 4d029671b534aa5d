//! The law of a loss ℓ(θ) under the prior, in one or two coordinates, whatever the shape of its zeros.
//!
//! exp(−t·ℓ)·π may close in on a point, a cross, a ring or a wedge. So the second coordinate is
//! integrated for each value of the first, and both by [graded rules](crate::numerics::graded) that
//! find their own peaks. One set of nodes serves every t up to a given one.

use crate::language::{Columns, Prior};
use crate::numerics::branchless::exp;
use crate::numerics::graded::{Centre, Heights, Line};
use crate::numerics::log_grid;
use crate::numerics::optimise::Valley;
use std::cell::Cell;

/// Convergence is checked at this many values of t, and at 0.
const CHECKED: usize = 12;
/// ψ on every other node must be this near to ψ on all. The error on all is far smaller.
pub const AGREEMENT: f64 = 2e-3;
/// The prior is cut this many nats below its height at θ₀.
const DEPTH: f64 = 55.0;
/// Losses whose logarithms differ by less are merged, keeping their mean and their variance.
const BIN: f64 = 0.004;
/// A loss that overflows is as good as infinite.
pub const HUGE: f64 = 1e200;

/// A loss's values, each with the logarithm of its mass under the prior.
#[derive(Clone, Default)]
pub struct LossLaw {
    log_masses: Vec<f64>,
    losses: Vec<f64>,
    /// The rule's own error in the prior's whole mass, which is taken out so that ψ(0) = 0.
    offset: f64,
    /// The largest t that it serves.
    pub reach: f64,
}

/// Losses to be tabulated together. They vanish at the same θ, of which θ₀ is one.
pub struct Tabulation<'a, const N: usize> {
    pub prior: &'a Prior,
    pub truth: &'a [f64],
    pub losses: &'a dyn Fn(&Columns) -> Vec<[f64; N]>,
    pub reach: f64,
    /// It gives up after this many θ.
    pub budget: usize,
}

/// The logarithm of a mass, and the losses there.
type Atom<const N: usize> = (f64, [f64; N]);

impl LossLaw {
    pub fn new(log_masses: Vec<f64>, losses: Vec<f64>, reach: f64) -> Self {
        Self {
            offset: tilted(&log_masses, &losses, 0.0),
            log_masses,
            losses,
            reach,
        }
    }

    /// From pairs of a loss and a log mass.
    fn binned(mut atoms: Vec<(f64, f64)>, reach: f64) -> Self {
        atoms.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut log_masses, mut losses, mut rest) = (Vec::new(), Vec::new(), &atoms[..]);
        while let Some(&(least, _)) = rest.first() {
            let end = (least * (1.0 + BIN)).max(BIN * BIN / reach);
            let bin;
            (bin, rest) = rest.split_at(rest.partition_point(|atom| atom.0 <= end));
            let top = bin.iter().map(|atom| atom.1).fold(f64::MIN, f64::max);
            let [mass, first, second] = bin.iter().fold([0.0; 3], |sums, &(loss, log)| {
                let (weight, excess) = ((log - top).exp(), loss - least);
                let terms = [weight, weight * excess, weight * excess * excess];
                [0, 1, 2].map(|k| sums[k] + terms[k])
            });
            let mean = first / mass;
            let shifts = match (second / mass - mean * mean).sqrt() {
                sd if sd > 0.0 && sd.is_finite() => vec![-sd, sd],
                _ => vec![0.0],
            };
            for shift in &shifts {
                log_masses.push(top + (mass / shifts.len() as f64).ln());
                losses.push(least + mean + shift);
            }
        }
        Self::new(log_masses, losses, reach)
    }

    /// −log π(exp(−t·ℓ)), up to its reach.
    pub fn psi(&self, t: f64) -> Option<f64> {
        (t <= self.reach).then(|| tilted(&self.log_masses, &self.losses, t) - self.offset)
    }
}

/// −log Σ mass·exp(−t·loss).
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn tilted(log_masses: &[f64], losses: &[f64], t: f64) -> f64 {
    let mut logs: Vec<f64> = log_masses
        .iter()
        .zip(losses)
        .map(|(log, loss)| log - t * loss)
        .collect();
    let highest = logs
        .iter()
        .copied()
        .fold(f64::NEG_INFINITY, |a, b| if b > a { b } else { a });
    for log in &mut logs {
        *log = exp(*log - highest);
    }
    -highest - logs.iter().sum::<f64>().ln()
}

impl<const N: usize> Tabulation<'_, N> {
    /// None unless the quadrature converges, and each loss is finite on more than a sliver of Θ.
    pub fn laws(&self) -> Option<[LossLaw; N]> {
        let mut strengths = log_grid(1e-3_f64.min(1e-8 * self.reach), self.reach, CHECKED);
        strengths.reverse();
        strengths.push(0.0);
        let at_truth = Vec::from_iter(self.truth.iter().map(|&x| vec![x]));
        let work = Work {
            task: self,
            strengths,
            baseline: self.prior.penalties(&at_truth)[0],
            start: self.prior.centre(),
            spent: Cell::new(0),
        };
        let whole = match self.truth.len() {
            1 => work.along_last(&[])?,
            _ => work.over_both()?,
        };
        let is_whole = (whole.logs[CHECKED] - work.baseline).abs() < AGREEMENT;
        let is_sliver = whole.logs[CHECKED - 1] < -23.0;
        let has_converged = whole.errors.iter().all(|&error| error < AGREEMENT);
        (is_whole && has_converged && !is_sliver).then(|| {
            std::array::from_fn(|k| {
                let atoms = whole.payload.iter().map(|atom| (atom.1[k], atom.0));
                LossLaw::binned(atoms.collect(), self.reach)
            })
        })
    }
}

/// A tabulation under way. Its densities are relative to the prior's at θ₀.
struct Work<'a, const N: usize> {
    task: &'a Tabulation<'a, N>,
    /// The checked values of t, the largest first.
    strengths: Vec<f64>,
    baseline: f64,
    start: Vec<f64>,
    spent: Cell<usize>,
}

impl<const N: usize> Work<'_, N> {
    fn columns(earlier: &[f64], last: &[f64]) -> Columns {
        let fixed = earlier.iter().map(|&x| vec![x; last.len()]);
        fixed.chain([last.to_vec()]).collect()
    }

    fn penalties(&self, earlier: &[f64], last: &[f64]) -> Vec<f64> {
        let penalties = self.task.prior.penalties(&Self::columns(earlier, last));
        let relative = |penalty: f64| (penalty - self.baseline).min(HUGE);
        penalties.into_iter().map(relative).collect()
    }

    /// The line of the last coordinate, and the least penalty on it.
    fn last_line(&self, earlier: &[f64]) -> (Line, f64) {
        let last = earlier.len();
        let penalties = |places: &[f64]| self.penalties(earlier, places);
        line_of(penalties, self.start[last], self.task.truth[last])
    }

    fn along_last(&self, earlier: &[f64]) -> Option<Heights<Vec<Atom<N>>>> {
        let heights = |places: &[f64]| {
            self.spent.set(self.spent.get() + places.len());
            (self.spent.get() <= self.task.budget).then_some(())?;
            let node = |(losses, penalty): ([f64; N], f64)| {
                let losses = losses.map(|loss| if loss < HUGE { loss.max(0.0) } else { HUGE });
                let mut logs = Vec::with_capacity(N * self.strengths.len());
                for loss in losses {
                    logs.extend(self.strengths.iter().map(|t| -penalty - t * loss));
                }
                Heights {
                    logs,
                    errors: Vec::new(),
                    payload: (-penalty, losses),
                }
            };
            let losses = (self.task.losses)(&Self::columns(earlier, places));
            let nodes = losses.into_iter().zip(self.penalties(earlier, places));
            Some(nodes.map(node).collect())
        };
        let line = self.last_line(earlier).0;
        let line = match earlier {
            [] => Line {
                step: line.step / 4.0,
                ..line
            },
            _ => Line {
                floor: line.bulk.width.ln() - DEPTH + 10.0,
                halvings: 2,
                ..line
            },
        };
        Some(flattened(line.integrate(heights)?, |atom| [atom]))
    }

    fn over_both(&self) -> Option<Heights<Vec<Atom<N>>>> {
        // Laplace's method is close enough to the first coordinate's own prior to place the nodes.
        let marginal = |&first: &f64| {
            let (line, least) = self.last_line(&[first]);
            least - line.bulk.width.ln()
        };
        let truth = self.task.truth[0];
        let at_truth = marginal(&truth);
        let penalties =
            |places: &[f64]| Vec::from_iter(places.iter().map(|first| marginal(first) - at_truth));
        let line = line_of(penalties, self.start[0], truth).0;
        let heights = |places: &[f64]| places.iter().map(|&x| self.along_last(&[x])).collect();
        Some(flattened(line.integrate(heights)?, |atoms| atoms))
    }
}

/// Multiplies each node's atoms by its weight.
fn flattened<T, Atoms: IntoIterator<Item = Atom<N>>, const N: usize>(
    integrals: Heights<Vec<(f64, T)>>,
    atoms_of: impl Fn(T) -> Atoms,
) -> Heights<Vec<Atom<N>>> {
    let weighted = |(log_weight, node): (f64, T)| {
        let atoms = atoms_of(node).into_iter();
        atoms.map(move |(log, losses)| (log + log_weight, losses))
    };
    Heights {
        logs: integrals.logs,
        errors: integrals.errors,
        payload: integrals.payload.into_iter().flat_map(weighted).collect(),
    }
}

/// The line that holds a law with these `penalties`, whose mode is sought from `start`, and the
/// penalty at that mode.
fn line_of(penalties: impl Fn(&[f64]) -> Vec<f64>, start: f64, truth: f64) -> (Line, f64) {
    let probed = |places: Vec<f64>| Vec::from_iter(places.iter().copied().zip(penalties(&places)));
    let far = (-10..=10).map(|k| 8f64.powi(k));
    let offsets = far.clone().rev().map(|x| -x).chain([0.0]).chain(far);
    let probes = probed(offsets.map(|offset| start + offset).collect());
    let inner = (1..probes.len() - 1).min_by(|&a, &b| probes[a].1.total_cmp(&probes[b].1));
    let at = inner.expect("there are probes");
    let valley = Valley {
        left: probes[at - 1],
        lowest: probes[at],
        right: probes[at + 1],
    };
    let resolution = 1e-12 * (1.0 + probes[at].0.abs());
    let (mode, least) = (valley.narrowed(|x| penalties(&[x])[0], |_| 0.05, resolution)).lowest;

    let sides = [-1.0, 1.0].map(|side: f64| {
        let probes = probed((-30..=40).map(|k| mode + side * 2f64.powi(k)).collect());
        let distance = |k: usize| (probes[k.min(probes.len() - 1)].0 - mode).abs();
        let risen = probes.iter().position(|probe| probe.1 > least + 0.3);
        let risen = risen.unwrap_or(probes.len());
        let width = distance(risen).max(resolution);
        let holds_mass = |&k: &usize| probes[k].1 - (distance(k) / width).ln() < DEPTH;
        let last = (0..probes.len()).rfind(holds_mass).unwrap_or(0).max(risen);
        (width, mode + side * distance(last + 1).min(1e9 * width))
    });
    let line = Line {
        ends: sides.map(|side| side.1),
        bulk: Centre {
            at: mode,
            width: sides[0].0.min(sides[1].0),
        },
        hint: truth,
        step: 0.25,
        halvings: 3,
        floor: f64::NEG_INFINITY,
    };
    (line, least)
}
