//! Markov moves that leave one stage's law as it is, made by many chains at once.
//!
//! Hamiltonian trajectories follow ridges. Their metric is E ∇U·∇Uᵀ, the average curvature, which
//! unlike the particles' covariance stays local however far apart the modes are. Differential
//! evolution (ter Braak, 2006) jumps by the difference of two other particles: that crosses between
//! modes, and needs no gradient, so it alone serves where the density has an edge.

use super::Size;
use super::particles::Particles;
use super::proposal::Proposal;
use crate::inference::density::{InitialLaw, LogDensity};
use crate::inference::gaussian::{add_scaled_rows, normals, squared_lengths};
use crate::numerics::random::Generator;
use crate::numerics::triangular::{times_lower, times_lower_transposed};
use faer::{Mat, MatRef, Side};
use rand::RngExt;
use std::f64::consts::FRAC_PI_2;

const WANTED_ACCEPTANCE: f64 = 0.75;
const WANTED_JUMPS: f64 = 0.3;
/// Among this many chains, each has too little say in a metric to bias its own moves.
const MANY_CHAINS: usize = 256;
/// Where steps are angles, two of this mean one make a quarter turn.
const WIDEST_ANGLE: f64 = 0.8;

pub struct Mover<'a> {
    pub target: &'a dyn LogDensity,
    initial: &'a dyn InitialLaw,
    pub beta: f64,
    /// Rows along which the average curvature is 1: for the first chains, and for those after them.
    /// Both are lower triangular.
    axes: [Mat<f64>; 2],
    first_chains: usize,
    step: f64,
    leapfrogs: usize,
    is_whitened: bool,
    /// The share of a difference that a short jump takes.
    jump: f64,
}

pub struct Chains {
    pub particles: Particles,
    /// Of the stage's energy. None where the density has an edge, and after a move that needed none.
    gradients: Option<Mat<f64>>,
}

impl<'a> Mover<'a> {
    pub fn new(target: &'a dyn LogDensity, initial: &'a dyn InitialLaw, sizes: Size) -> Self {
        let size = target.dimension();
        Self {
            target,
            initial,
            beta: 0.0,
            axes: [(); 2].map(|()| initial.axes().unwrap_or_else(|| Mat::identity(size, size))),
            first_chains: 0,
            step: match sizes.is_whitened {
                true => WIDEST_ANGLE,
                false => 0.8 * (size as f64).powf(-0.25),
            },
            leapfrogs: sizes.leapfrogs,
            is_whitened: sizes.is_whitened,
            jump: (size as f64).sqrt().recip(),
        }
    }

    /// Chains at these particles. A metric that is fitted to where a chain stands biases its moves:
    /// by 1% in a cross, with 32 chains. So each half takes its own from the other half's `donors`.
    pub fn start(&mut self, particles: Particles, donors: &Particles) -> Chains {
        if self.target.has_edges() {
            return Chains {
                particles,
                gradients: None,
            };
        }
        let (count, size) = particles.points.shape();
        let gradients_at =
            |points: &Mat<f64>| self.at(points.clone()).gradients.unwrap_or(Mat::new());
        let gradients = gradients_at(&particles.points);
        let before = |of: &Particles, family| of.families.partition_point(|&own| own < family);
        let (middle, all) = (particles.families[count / 2], donors.families.len());
        let unevenness = |family: &usize| before(donors, *family).abs_diff(all / 2);
        let parting = ([middle, middle + 1].into_iter().min_by_key(unevenness))
            .filter(|family| unevenness(family) <= all / 3)
            .filter(|_| count < MANY_CHAINS && self.target.row_wise().is_none());
        if let Some(family) = parting {
            let theirs = gradients_at(&donors.points);
            let (first, second) = theirs.split_at_row(before(donors, family));
            fit_axes(&mut self.axes[0], second);
            fit_axes(&mut self.axes[1], first);
        } else if !self.is_whitened && (self.initial.axes().is_none() || count >= 2 * size) {
            // Fewer gradients would only add noise to a guide's axes.
            fit_axes(&mut self.axes[1], gradients.as_ref());
        }
        self.first_chains = parting.map_or(0, |family| before(&particles, family));
        Chains {
            particles,
            gradients: Some(gradients),
        }
    }

    /// Adds to `sums` each chain's row times its factor, and times its axes or their transpose.
    fn add_turned(
        &self,
        sums: &mut Mat<f64>,
        rows: &Mat<f64>,
        factors: &[f64],
        is_transposed: bool,
    ) {
        if self.is_whitened {
            return add_scaled_rows(sums, rows, factors);
        }
        let times = |rows: MatRef<f64>, axes: &Mat<f64>| match is_transposed {
            true => times_lower_transposed(rows, axes.as_ref()),
            false => times_lower(rows, axes.as_ref()),
        };
        let (first, second) = rows.split_at_row(self.first_chains);
        let mut turned = times(second, &self.axes[1]);
        if self.first_chains > 0 {
            turned = faer::concat![[times(first, &self.axes[0])], [turned]];
        }
        add_scaled_rows(sums, &turned, factors);
    }

    pub fn sweep(&mut self, chains: &mut Chains, donors: &Particles, random: &mut Generator) {
        let jumps = if self.target.has_edges() {
            self.leapfrogs + 1
        } else {
            if chains.gradients.is_none() {
                chains.gradients = self.at(chains.particles.points.clone()).gradients;
            }
            let accepted = self.hamiltonian_move(chains, random);
            self.step *= (accepted - WANTED_ACCEPTANCE).exp();
            if self.is_whitened {
                self.step = self.step.min(WIDEST_ANGLE);
            }
            usize::from(self.target.row_wise().is_none())
        };
        for _ in 0..jumps {
            let accepted = self.differential_move(chains, donors, random);
            self.jump = (self.jump * (accepted - WANTED_JUMPS).exp()).min(1.0);
        }
    }

    fn at(&self, points: Mat<f64>) -> Chains {
        if self.target.has_edges() {
            let particles = Particles::new(self.target, self.initial, points);
            return Chains {
                particles,
                gradients: None,
            };
        }
        let (energies, mut gradients) = self.target.energies_and_gradients(points.as_ref());
        let (initial, others) = self.initial.energies_and_gradients(points.as_ref());
        for j in 0..points.ncols() {
            let pairs = gradients
                .col_as_slice_mut(j)
                .iter_mut()
                .zip(others.col_as_slice(j));
            pairs.for_each(|(x, other)| *x = self.beta * *x + (1.0 - self.beta) * other);
        }
        Chains {
            particles: Particles {
                points,
                energies,
                initial,
                families: Vec::new(),
            },
            gradients: Some(gradients),
        }
    }

    /// One Metropolis-corrected trajectory for each chain. Returns the share accepted.
    fn hamiltonian_move(&self, chains: &mut Chains, random: &mut Generator) -> f64 {
        let (count, size) = chains.particles.points.shape();
        // Varied steps keep trajectories from coming full circle, and let some into narrow places.
        let factors = if self.is_whitened {
            0.75..1.25
        } else {
            0.05..1.8
        };
        let steps =
            Vec::from_iter((0..count).map(|_| self.step * random.random_range(factors.clone())));
        // Kicks of 2·tan(ε/2) and drifts of sin ε turn a standard Gaussian's state by exactly ε. So
        // a law that is near one takes long steps in any dimension, and few make the quarter turn
        // that leaves a state independent of the last.
        let (kicks, drifts, leapfrogs) = if self.is_whitened {
            (
                Vec::from_iter(steps.iter().map(|step| 2.0 * (0.5 * step).tan())),
                Vec::from_iter(steps.iter().map(|step| step.sin())),
                self.leapfrogs.min((FRAC_PI_2 / self.step).round() as usize),
            )
        } else {
            (steps.clone(), steps, self.leapfrogs)
        };
        let kick = |momenta: &mut Mat<f64>, at: &Chains, share: f64| {
            let gradients = at.gradients.as_ref().expect("the density has no edge");
            let factors = Vec::from_iter(kicks.iter().map(|kick| -share * kick));
            self.add_turned(momenta, gradients, &factors, true);
        };
        let drift = |mut points: Mat<f64>, momenta: &Mat<f64>| {
            self.add_turned(&mut points, momenta, &drifts, false);
            self.at(points)
        };
        let mut momenta = normals(count, size, random);
        let before = squared_lengths(momenta.as_ref());
        kick(&mut momenta, chains, 0.5);
        let mut moved = drift(chains.particles.points.clone(), &momenta);
        for _ in (1..leapfrogs).take_while(|_| !self.target.cancel().is_raised()) {
            kick(&mut momenta, &moved, 1.0);
            moved = drift(moved.particles.points, &momenta);
        }
        kick(&mut momenta, &moved, 0.5);
        let after = squared_lengths(momenta.as_ref());
        self.accept(chains, &moved, |s| 0.5 * (after[s] - before[s]), random)
    }

    /// Half the jumps are short. The others take a whole difference, in all coordinates or in one.
    fn differential_move(
        &self,
        chains: &mut Chains,
        donors: &Particles,
        random: &mut Generator,
    ) -> f64 {
        let mut points = chains.particles.points.clone();
        let size = points.ncols();
        for (s, &family) in chains.particles.families.iter().enumerate() {
            // A donor of the chain's own family would make the move depend on where it began.
            let own = donors.families.partition_point(|&other| other < family)
                ..donors.families.partition_point(|&other| other <= family);
            let skipped = if 2 * own.len() < donors.families.len() {
                own.len()
            } else {
                0
            };
            let [from, to] = [(); 2].map(|()| {
                let donor = random.random_range(0..donors.families.len() - skipped);
                donor + if donor < own.start { 0 } else { skipped }
            });
            let (share, coordinates) = match random.random_range(0..4) {
                0 => (1.0, 0..size),
                1 => {
                    let j = random.random_range(0..size);
                    (1.0, j..j + 1)
                }
                _ => (self.jump * random.random_range(0.1..2.0), 0..size),
            };
            for j in coordinates {
                points[(s, j)] += share * (donors.points[(to, j)] - donors.points[(from, j)]);
            }
        }
        self.accept(chains, &self.at(points), |_| 0.0, random)
    }

    /// Offers each chain a fresh draw of `proposal`. Returns the share accepted.
    pub fn independence_move(
        &self,
        chains: &mut Chains,
        proposal: &Proposal,
        random: &mut Generator,
    ) -> f64 {
        let particles = Particles::new(self.target, self.initial, proposal.draws(random));
        let [here, there] = [&chains.particles, &particles].map(|at| proposal.energies(&at.points));
        let proposed = Chains {
            particles,
            gradients: None,
        };
        chains.gradients = None;
        self.accept(chains, &proposed, |s| here[s] - there[s], random)
    }

    /// Metropolis's rule, with this `rise` of the kinetic energy or of the proposal's log density.
    /// Returns the share accepted.
    fn accept(
        &self,
        chains: &mut Chains,
        proposed: &Chains,
        rise: impl Fn(usize) -> f64,
        random: &mut Generator,
    ) -> f64 {
        let (count, size) = chains.particles.points.shape();
        let mut accepted = 0.0;
        for s in 0..count {
            let fall =
                chains.particles.energy(s, self.beta) - proposed.particles.energy(s, self.beta);
            if random.random::<f64>().ln() < fall - rise(s) {
                chains.particles.take(&proposed.particles, s);
                if let Some((own, new)) = chains.gradients.as_mut().zip(proposed.gradients.as_ref())
                {
                    (0..size).for_each(|j| own[(s, j)] = new[(s, j)]);
                }
                accepted += 1.0;
            }
        }
        accepted / count as f64
    }
}

/// A strong correlation is shrunk, and so takes a second pass.
fn fit_axes(axes: &mut Mat<f64>, gradients: MatRef<f64>) {
    (0..2).for_each(|_| refine_axes(axes, gradients));
}

/// The few steepest gradients are shortened, and correlations that could be noise are shrunk.
fn refine_axes(axes: &mut Mat<f64>, gradients: MatRef<f64>) {
    let standard = gradients * axes.transpose();
    let squares = squared_lengths(standard.as_ref());
    let mut rows = Vec::from_iter((0..squares.len()).filter(|&s| squares[s].is_finite()));
    rows.sort_by(|&a, &b| squares[a].total_cmp(&squares[b]));
    let Some(&usual) = rows.get(3 * rows.len() / 4) else {
        return;
    };
    let (count, size) = (rows.len() as f64, standard.ncols());
    let held = Mat::from_fn(rows.len(), size, |s, j| {
        standard[(rows[s], j)] * (6.0 * squares[usual] / squares[rows[s]]).min(1.0).sqrt()
    });
    let mut curvature = held.transpose() * &held / count;
    let pairs = || (0..size).flat_map(|i| (0..i).map(move |j| (i, j)));
    let signal: f64 = pairs()
        .map(|(i, j)| curvature[(i, j)].powi(2) / (curvature[(i, i)] * curvature[(j, j)]))
        .sum();
    let kept = (1.0 - 1.5 * pairs().count() as f64 / (count * signal)).clamp(0.0, 0.98);
    pairs().for_each(|at| curvature[at] *= kept);
    if let Ok(factor) = curvature.llt(Side::Lower) {
        factor.L().solve_lower_triangular_in_place(axes.as_mut());
    }
}
