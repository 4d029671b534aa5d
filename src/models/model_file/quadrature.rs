//! Posteriors of one or two coordinates, on lattices that all datasets of one size share.
//!
//! Pilot datasets choose the first lattice. A posterior that fails its checks there moves to a finer
//! or a wider one. Each is a function of the seed alone, and is built when it is first needed.

use super::frame::Frame;
use super::lattice::{Index, Lattice, Masses};
use super::losses::Losses;
use super::problem::Problem;
use crate::inference::{LogDensity, Optimum, normalised, resample};
use crate::language::{Columns, Observations};
use crate::numerics::branchless::exp;
use crate::numerics::cancel::Cancel;
use crate::numerics::moments::dot;
use crate::numerics::random::Generator;
use faer::Mat;
use rand::RngExt;
use std::sync::OnceLock;

/// In standard deviations. Each level of refinement doubles the nodes.
const FIRST_STEP: f64 = 0.8;
const LEVELS: usize = 14;
/// In nats below a pilot posterior's peak. Each widening doubles it.
const FIRST_DEPTH: f64 = 16.0;
const WIDENINGS: usize = 7;
const MOST_NODES: [usize; 2] = [8_000, 30_000];
/// Up to this n, a dataset's posterior can have a mode that no pilot has.
const SMALL_N: u64 = 128;

/// A lattice with what is computed at its nodes on demand.
pub struct Rung {
    pub lattice: Lattice,
    pub level: usize,
    pub is_first: bool,
    pub losses: OnceLock<Vec<Losses>>,
    /// The logarithm of ρ̄'s mass at each node.
    pub log_average: OnceLock<Vec<f64>>,
}

/// One dataset's posterior.
pub struct Integrated<'a> {
    pub rung: &'a Rung,
    pub frame: &'a Frame,
    pub masses: Masses,
}

/// Scores that say where the posteriors of one sample size lie.
pub struct Pilots<'a> {
    pub problem: &'a Problem,
    pub n: u64,
    pub datasets: Vec<Observations>,
    pub cancel: Cancel,
}

pub struct Quadrature {
    frame: Frame,
    /// The t of each mode.
    seeds: Vec<[f64; 2]>,
    first_level: usize,
    rungs: Vec<OnceLock<Option<Rung>>>,
}

impl Pilots<'_> {
    pub fn losses(&self, data: &Observations, thetas: &[Vec<f64>]) -> Vec<f64> {
        self.problem
            .instance()
            .posterior(data, self.problem.alpha, &self.cancel)
            .losses(thetas)
    }

    /// Each pilot's tempered log-likelihood. For a small n, also a bound on that of nearly any
    /// dataset: (E (p_θ/p*)ᵇ)^(nα/b), with b = min(α, ½).
    pub fn scores(&self, thetas: &Columns) -> Columns {
        let negated = |losses: Vec<f64>| losses.into_iter().map(|loss| -loss).collect();
        let mut scores: Columns = self
            .datasets
            .iter()
            .map(|data| negated(self.losses(data, thetas)))
            .collect();
        if self.n <= SMALL_N {
            let Problem {
                sketch,
                reference,
                alpha,
                ..
            } = self.problem;
            let logs = |theta: &[f64]| {
                self.problem
                    .instance()
                    .row_log_likelihoods(theta, &sketch.rows.columns)
            };
            let (best, power) = (logs(&reference.theta), alpha.min(0.5));
            let bound = |node: usize| {
                let own = logs(&Vec::from_iter(thetas.iter().map(|column| column[node])));
                let ratios = Vec::from_iter(
                    own.iter()
                        .zip(&best)
                        .map(|(own, best)| exp(power * (own - best))),
                );
                self.n as f64 * alpha / power * dot(&ratios, &sketch.rows.weights).min(1.0).ln()
            };
            scores.push((0..thetas[0].len()).map(bound).collect());
        }
        scores
    }
}

impl Quadrature {
    /// None if more than one pilot would take too many nodes. `modes` are those of `target`.
    pub fn new(pilots: &Pilots, modes: &[Optimum], target: &dyn LogDensity) -> Option<Self> {
        let problem = pilots.problem;
        let origin = &problem.reference.theta;
        let may_have_ridges = origin.len() == 2 && problem.reference.curvature.is_none();
        let graded = may_have_ridges
            .then(|| Frame::along_ridges(origin, target))
            .flatten();
        graded
            .and_then(|frame| Self::in_frame(frame, pilots, modes))
            .or_else(|| {
                let frame = Frame::new(origin, modes, target, problem.instance().support_moves);
                Self::in_frame(frame, pilots, modes)
            })
    }

    fn in_frame(frame: Frame, pilots: &Pilots, modes: &[Optimum]) -> Option<Self> {
        let t_of = |mode: &Optimum| {
            [0, 1].map(|axis| {
                if axis < frame.dimension() {
                    frame.t_of(&mode.law.mean, axis)
                } else {
                    0.0
                }
            })
        };
        let seeds: Vec<[f64; 2]> = modes.iter().map(t_of).chain([[0.0; 2]]).collect();
        if !seeds.iter().flatten().all(|t| t.abs() < 1e12) {
            return None;
        }
        let mut quadrature = Self {
            frame,
            seeds,
            first_level: 0,
            rungs: (0..LEVELS * WIDENINGS).map(|_| OnceLock::new()).collect(),
        };
        for level in 0..LEVELS {
            let mut rung = quadrature.build(pilots, level, 0)?;
            let is_resolved = |data: &&Observations| {
                rung.lattice
                    .masses(&pilots.losses(data, &rung.lattice.thetas))
                    .is_resolved
            };
            if 3 * pilots.datasets.iter().filter(is_resolved).count() >= 2 * pilots.datasets.len() {
                rung.is_first = true;
                (quadrature.first_level, quadrature.rungs[level * WIDENINGS]) =
                    (level, OnceLock::from(Some(rung)));
                let fails =
                    |data: &&Observations| !quadrature.integrate(pilots, data, 0).has_converged();
                let is_sound = pilots.datasets.iter().filter(fails).nth(1).is_none();
                return is_sound.then_some(quadrature);
            }
        }
        None
    }

    fn build(&self, pilots: &Pilots, level: usize, widening: usize) -> Option<Rung> {
        let size = self.frame.dimension();
        let (step, depth) = (
            FIRST_STEP * 0.5_f64.powf(level as f64 / size as f64),
            FIRST_DEPTH * f64::from(1 << widening),
        );
        let seeds: Vec<Index> = self
            .seeds
            .iter()
            .map(|t| t.map(|t| (t / step).round() as i64))
            .collect();
        let scores = |thetas: &Columns| {
            if pilots.cancel.is_raised() {
                vec![]
            } else {
                pilots.scores(thetas)
            }
        };
        let lattice = Lattice::flooded(
            pilots.problem,
            &self.frame,
            (step, depth, MOST_NODES[size - 1]),
            &seeds,
            scores,
        )?;
        Some(Rung {
            lattice,
            level,
            is_first: false,
            losses: OnceLock::new(),
            log_average: OnceLock::new(),
        })
    }

    fn rung(&self, pilots: &Pilots, level: usize, widening: usize) -> Option<&Rung> {
        let slot = self
            .rungs
            .get(level * WIDENINGS + widening)
            .filter(|_| widening < WIDENINGS)?;
        slot.get_or_init(|| self.build(pilots, level, widening))
            .as_ref()
    }

    /// The posterior on the first lattice from `level` on where it passes its checks, or else on the last.
    pub fn integrate(&self, pilots: &Pilots, data: &Observations, level: usize) -> Integrated<'_> {
        let on = |rung| Integrated::new(rung, &self.frame, pilots, data);
        let first = self
            .rung(pilots, level.max(self.first_level), 0)
            .or_else(|| self.rung(pilots, self.first_level, 0));
        let (mut found, mut widening) = (on(first.expect("the first lattice is built")), 0);
        while !found.has_converged() && !pilots.cancel.is_raised() {
            // A posterior that is cut off also looks rough, so widening comes first.
            let Masses { is_contained, .. } = found.masses;
            widening += usize::from(!is_contained);
            match self.rung(
                pilots,
                found.rung.level + usize::from(is_contained),
                widening,
            ) {
                Some(rung) => found = on(rung),
                None => break,
            }
        }
        found
    }
}

impl<'a> Integrated<'a> {
    fn new(rung: &'a Rung, frame: &'a Frame, pilots: &Pilots, data: &Observations) -> Self {
        Self {
            masses: rung
                .lattice
                .masses(&pilots.losses(data, &rung.lattice.thetas)),
            rung,
            frame,
        }
    }

    pub fn has_converged(&self) -> bool {
        self.masses.is_resolved && self.masses.is_contained
    }

    /// One draw from between the nodes: a choice among points that are spread over the nodes' cells,
    /// weighted by how much likelier each is than its node.
    pub fn draw(&self, target: &dyn LogDensity, random: &mut Generator) -> Mat<f64> {
        const CANDIDATES: usize = 32;
        let Lattice { indices, step, .. } = &self.rung.lattice;
        let places = Mat::from_fn(indices.len(), 1, |node, _| node as f64);
        let nodes = resample(places.as_ref(), &self.masses.weights, CANDIDATES, random);
        let spread = |&node: &f64| {
            let (theta, log_volume) = self.frame.theta(
                indices[node as usize].map(|k| (k as f64 + random.random::<f64>() - 0.5) * step),
            );
            (theta, log_volume - self.masses.logs[node as usize])
        };
        let (points, logs): (Vec<[f64; 2]>, Vec<f64>) = nodes.col(0).iter().map(spread).unzip();
        let points = Mat::from_fn(CANDIDATES, self.frame.dimension(), |s, j| points[s][j]);
        let energies = target.energies(points.as_ref());
        let (weights, _) = normalised(
            (0..CANDIDATES)
                .map(|s| logs[s] - energies.total(s))
                .collect(),
        );
        resample(points.as_ref(), &weights, 1, random)
    }

    fn slice(&self, first: i64) -> f64 {
        self.rung.lattice.slice_mass(&self.masses, first..first + 1)
    }

    /// The mass whose first coordinate is below the reference's, which lies on the nodes of index 0:
    /// the trapezoid rule with Euler and Maclaurin's correction at that end.
    pub fn mass_below(&self) -> f64 {
        let change = |reach: i64| self.slice(reach) - self.slice(-reach);
        let correction = (11.0 * change(2) - 82.0 * change(1)) / 1440.0;
        self.rung.lattice.slice_mass(&self.masses, i64::MIN..0) + 0.5 * self.slice(0) + correction
    }

    /// The density of the first coordinate, by a parabola through three of its logarithms.
    pub fn first_density(&self, first: f64) -> f64 {
        let step = self.rung.lattice.step;
        let t = self
            .frame
            .t_of(&faer::Col::full(self.frame.dimension(), first), 0)
            / step;
        let (nearest, offset) = (t.round().clamp(-1e15, 1e15), t - t.round());
        let [before, here, after] = [-1, 0, 1].map(|shift| self.slice(nearest as i64 + shift).ln());
        let log = here + 0.5 * offset * ((after - before) + offset * (after + before - 2.0 * here));
        (if log.is_finite() { log } else { here }).exp() / (step * self.frame.first(t * step).1)
    }
}
