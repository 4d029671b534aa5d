//! The no-U-turn sampler, in Betancourt's (2017) multinomial form.
//!
//! A chain moves in the standard coordinates of a Gaussian, which its warm-up fits to its own draws.

use super::chains::ChainDiagnostics;
use super::density::LogDensity;
use super::gaussian::{Gaussian, normals};
use super::trust::trusts_chains;
use super::weighted::{Method, Weighted};
use crate::numerics::random::Generator;
use crate::numerics::special::log_sum_exp;
use faer::{Col, Mat};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

pub const CHAINS: usize = 4;
/// NUTS makes a fifth of `--draws`, since each of its draws costs many evaluations.
const ECONOMY: usize = 5;
const LEAST_LENGTH: usize = 250;
const MOST_DOUBLINGS: usize = 10;
/// A trajectory whose energy rises by more than this has diverged.
const DIVERGENT_RISE: f64 = 1_000.0;
const WANTED_ACCEPTANCE: f64 = 0.9;
/// The draws of each part of the warm-up. The step is tuned in each, and the Gaussian is refitted
/// after each but the first and the last.
const WARM_UP: [usize; 7] = [50, 25, 50, 100, 200, 400, 100];

struct Chain {
    /// One in each row, after the warm-up.
    draws: Mat<f64>,
    divergences: usize,
}

#[derive(Clone)]
struct State {
    position: Col<f64>,
    momentum: Col<f64>,
    gradient: Col<f64>,
    potential: f64,
}

/// A stretch of a trajectory, whose ends are in the order in which it was built.
struct Tree {
    first: State,
    last: State,
    chosen: State,
    log_weight: f64,
    total_momentum: Col<f64>,
}

struct Sampler<'a> {
    target: &'a dyn LogDensity,
    frame: Gaussian,
    step: f64,
    random: &'a mut Generator,
    /// Of the present trajectory: its first energy, its steps, and their summed acceptance.
    energy: f64,
    leapfrogs: f64,
    accepted: f64,
    diverged: bool,
}

/// Chains from scattered draws of `guess`, in place of `count` independent draws.
pub fn sample(
    target: &dyn LogDensity,
    guess: &Gaussian,
    count: usize,
    random: &mut Generator,
) -> Weighted {
    let length = (count / (ECONOMY * CHAINS))
        .max(LEAST_LENGTH)
        .next_multiple_of(2);
    let run = |mut random: Generator| {
        let scattered = guess.draws(100, &mut random);
        let energies = target.energies(scattered.as_ref());
        let inside = (0..scattered.nrows()).find(|&s| energies.total(s).is_finite());
        let start = inside.map_or(guess.mean.clone(), |s| {
            scattered.row(s).transpose().to_owned()
        });
        chain(target, guess, start, length, &mut random)
    };
    let streams = Vec::from_iter((0..CHAINS).map(|_| Generator::from_rng(random)));
    let chains: Vec<Chain> = streams.into_par_iter().map(run).collect();
    let draws = Mat::from_fn(CHAINS * length, target.dimension(), |s, j| {
        chains[s / length].draws[(s % length, j)]
    });
    let each = (0..draws.ncols()).map(|j| ChainDiagnostics::of(draws.col_as_slice(j), CHAINS));
    let diagnostics = each
        .reduce(ChainDiagnostics::worse)
        .expect("θ has a coordinate");
    let divergences = chains.iter().map(|chain| chain.divergences).sum();
    let method = Method::Chains {
        count: CHAINS,
        diagnostics,
        divergences,
    };
    let energies = target.energies(draws.as_ref());
    let weights = vec![1.0 / draws.nrows() as f64; draws.nrows()];
    Weighted {
        converged: trusts_chains(diagnostics, divergences, draws.nrows()),
        ..Weighted::of_draws(target, draws, &energies, weights, f64::NAN, method)
    }
}

/// `count` draws from `start`, where the density must be positive. `guess` gives the first scales.
fn chain(
    target: &dyn LogDensity,
    guess: &Gaussian,
    start: Col<f64>,
    count: usize,
    random: &mut Generator,
) -> Chain {
    let frame = Gaussian {
        mean: start,
        ..guess.clone()
    };
    let mut sampler = Sampler {
        target,
        frame,
        step: 0.25,
        random,
        energy: 0.0,
        leapfrogs: 0.0,
        accepted: 0.0,
        diverged: false,
    };
    for (part, length) in WARM_UP.into_iter().enumerate() {
        let (positions, _) = sampler.run(length, true);
        let refitted = (1..WARM_UP.len() - 1)
            .contains(&part)
            .then(|| refitted(&sampler.frame, &positions));
        let last = sampler.frame.transform(positions.subrows(length - 1, 1));
        let frame = refitted.flatten().unwrap_or(sampler.frame);
        sampler.frame = Gaussian {
            mean: last.row(0).transpose().to_owned(),
            ..frame
        };
    }
    let (positions, divergences) = sampler.run(count, false);
    Chain {
        draws: sampler.frame.transform(positions.as_ref()),
        divergences,
    }
}

/// `frame` with the covariance of these standard `positions`. Few draws say little of the
/// correlations, which are shrunk towards the frame's own.
fn refitted(frame: &Gaussian, positions: &Mat<f64>) -> Option<Gaussian> {
    let (count, size) = (positions.nrows() as f64, positions.ncols());
    let means = Col::from_fn(size, |j| positions.col(j).sum() / count);
    let centred = Mat::from_fn(positions.nrows(), size, |s, j| positions[(s, j)] - means[j]);
    let products = centred.transpose() * &centred;
    let kept = count / (count + 5.0 + 2.0 * size as f64);
    let entry = |i, j| products[(i, j)] / count * if i == j { 1.0 } else { kept };
    let standard = Gaussian::with_covariance(means, Mat::from_fn(size, size, entry).as_ref())?;
    Some(Gaussian::with_spread(
        frame.mean.clone(),
        standard.spread * &frame.spread,
    ))
}

impl State {
    fn energy(&self) -> f64 {
        self.potential + 0.5 * self.momentum.squared_norm_l2()
    }
}

impl Tree {
    fn leaf(state: State, log_weight: f64) -> Self {
        let total_momentum = state.momentum.clone();
        Self {
            first: state.clone(),
            last: state.clone(),
            chosen: state,
            log_weight,
            total_momentum,
        }
    }

    /// Appends `next`, and says whether the whole, and each half with a step of the other, still go on.
    fn extend(&mut self, next: Self, takes_its_choice: bool) -> bool {
        let goes_on = |total: Col<f64>, ends: [&State; 2]| {
            ends.iter()
                .all(|end| total.transpose() * &end.momentum > 0.0)
        };
        let total = &self.total_momentum + &next.total_momentum;
        let is_straight = goes_on(total.clone(), [&self.first, &next.last])
            && goes_on(
                &self.total_momentum + &next.first.momentum,
                [&self.first, &next.first],
            )
            && goes_on(
                &next.total_momentum + &self.last.momentum,
                [&self.last, &next.last],
            );
        self.log_weight = log_sum_exp(&[self.log_weight, next.log_weight]);
        (self.last, self.total_momentum) = (next.last, total);
        if takes_its_choice {
            self.chosen = next.chosen;
        }
        is_straight
    }
}

impl Sampler<'_> {
    /// `count` standard positions from the frame's mean, and how many of their trajectories diverged.
    /// The step is tuned by Hoffman and Gelman's dual averaging.
    fn run(&mut self, count: usize, tunes: bool) -> (Mat<f64>, usize) {
        let size = self.target.dimension();
        let mut state = self.state_at(Col::zeros(size), Col::zeros(size));
        let (mut positions, mut divergences) = (Mat::zeros(count, size), 0);
        let (centre, mut shortfall, mut average) = ((10.0 * self.step).ln(), 0.0, 0.0);
        for draw in (0..count).take_while(|_| !self.target.cancel().is_raised()) {
            state = self.transition(state);
            positions
                .row_mut(draw)
                .copy_from(state.position.transpose());
            divergences += usize::from(self.diverged);
            if tunes {
                let time = (draw + 1) as f64;
                shortfall += (WANTED_ACCEPTANCE - self.accepted / self.leapfrogs - shortfall)
                    / (time + 10.0);
                let log_step = centre - 20.0 * time.sqrt() * shortfall;
                average += time.powf(-0.75) * (log_step - average);
                self.step = if draw + 1 < count { log_step } else { average }.exp();
            }
        }
        (positions, divergences)
    }

    fn transition(&mut self, mut state: State) -> State {
        state.momentum = normals(state.position.nrows(), 1, self.random)
            .col(0)
            .to_owned();
        (self.energy, self.leapfrogs, self.accepted, self.diverged) =
            (state.energy(), 0.0, 0.0, false);
        let (mut tree, mut step) = (Tree::leaf(state, 0.0), self.step);
        for depth in 0..MOST_DOUBLINGS {
            if self.random.random() {
                std::mem::swap(&mut tree.first, &mut tree.last);
                step = -step;
            }
            let Some(next) = self.subtree(&tree.last, depth, step) else {
                break;
            };
            // Favouring the newer half moves the chain further.
            let takes = self.random.random::<f64>().ln() < next.log_weight - tree.log_weight;
            if !tree.extend(next, takes) {
                break;
            }
        }
        tree.chosen
    }

    /// 2^`depth` steps on from a state. None if they diverge or turn back.
    fn subtree(&mut self, from: &State, depth: usize, step: f64) -> Option<Tree> {
        if depth == 0 {
            let momentum = &from.momentum - 0.5 * step * &from.gradient;
            let mut state = self.state_at(&from.position + step * &momentum, momentum);
            state.momentum -= 0.5 * step * &state.gradient;
            let rise = Some(state.energy() - self.energy).filter(|&rise| rise < DIVERGENT_RISE);
            self.leapfrogs += 1.0;
            self.accepted += rise.map_or(0.0, |rise| (-rise).exp().min(1.0));
            self.diverged |= rise.is_none();
            return Some(Tree::leaf(state, -rise?));
        }
        let mut tree = self.subtree(from, depth - 1, step)?;
        let next = self.subtree(&tree.last, depth - 1, step)?;
        let share = 1.0 / (1.0 + (tree.log_weight - next.log_weight).exp());
        let takes = self.random.random::<f64>() < share;
        tree.extend(next, takes).then_some(tree)
    }

    fn state_at(&self, position: Col<f64>, momentum: Col<f64>) -> State {
        let point = &self.frame.mean + self.frame.spread.transpose() * &position;
        let (energies, gradients) = self
            .target
            .energies_and_gradients(point.transpose().as_mat());
        let gradient = &self.frame.spread * gradients.row(0).transpose();
        State {
            position,
            momentum,
            gradient,
            potential: energies.total(0),
        }
    }
}
