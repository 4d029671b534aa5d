//! Exact averages for a choice among predictors whose mistakes are independent binomials.
//!
//! Give predictor j the time Tⱼ = λKⱼ + Xⱼ, where Kⱼ counts its mistakes and Xⱼ is the logarithm
//! of a unit exponential. The earliest is a draw from the Gibbs law, and the mean of its X is
//! −γ − E H(ρ̂). The times are independent, so each average is one integral over the winning time.
//! Its integrand is analytic, and the trapezoid rule gives it to about 1e-11.

use super::binomial;
use crate::numerics::counts::Count;
use std::collections::VecDeque;
use std::f64::consts::EULER_GAMMA;

/// The trapezoid rule errs by about exp(−π²/step) on the density of X.
const TIME_STEP: f64 = 0.3;
/// X exceeds this with probability 3e-18.
const LATEST: f64 = 3.7;
/// The least of M copies of X is below −(log M + this) with probability 2e-16.
const EARLIEST: f64 = 36.0;

/// Predictors that share one risk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub risk: f64,
    pub size: usize,
}

/// Averages over samples, and over the chosen predictor.
pub(super) struct RaceOutcome {
    /// The chance that the choice falls in each group.
    pub shares: Vec<f64>,
    pub train_risk: f64,
    /// E H(ρ̂); None if one predictor always wins.
    pub entropy: Option<f64>,
}

/// Runs the race on `n` observations. The `groups` come in order of increasing risk.
pub(super) fn run(groups: &[Group], n: u64, inverse_temp: f64) -> RaceOutcome {
    let log_size = (groups.iter().map(|group| group.size).sum::<usize>() as f64).ln();
    let kernel = Kernel::new(inverse_temp, log_size);
    let smooth_stride = power_of_two_below(TIME_STEP / inverse_temp);
    let mut runners: Vec<_> = groups
        .iter()
        .map(|&g| Runner::new(g, n, smooth_stride))
        .collect();
    let top = runners[0].most + kernel.behind;
    runners.truncate(
        runners
            .iter()
            .take_while(|r| r.fewest <= top + kernel.ahead)
            .count(),
    );
    let mut shares = vec![0.0; groups.len()];
    if runners.len() == 1 && groups[0].size == 1 {
        shares[0] = 1.0;
        return RaceOutcome {
            shares,
            train_risk: groups[0].risk,
            entropy: None,
        };
    }

    // The least of M counts varies on a scale of sd/√(2 log M), so whole counts can be skipped.
    let sd = runners
        .iter()
        .map(|runner| runner.sd)
        .fold(f64::INFINITY, f64::min);
    let skip = sd / (3.0 * (2.0 * log_size).sqrt() + 3.0);
    let stride = smooth_stride * (skip as i64 / smooth_stride).max(1);
    let bottom = runners
        .iter()
        .map(|runner| runner.fewest)
        .fold(top, i64::min)
        - kernel.ahead;

    let (mut mistakes, mut jitter) = (0.0, 0.0);
    let mut states = Vec::with_capacity(runners.len());
    for count in (bottom..=top).rev().step_by(stride as usize) {
        runners
            .iter_mut()
            .for_each(|r| r.slide(count - kernel.behind, count + kernel.ahead));
        for row in &kernel.phases {
            states.clear();
            states.extend(
                runners
                    .iter()
                    .map(|runner| runner.state(count - kernel.behind, row)),
            );
            let survivals = states
                .iter()
                .zip(groups)
                .map(|(s, g)| s.survival.powi(g.size as i32));
            let nobody_yet: f64 = survivals.product();
            if nobody_yet == 0.0 {
                continue;
            }
            for ((state, group), share) in states.iter().zip(groups).zip(&mut shares) {
                let rivals = group.size as f64 * (nobody_yet / state.survival);
                *share += rivals * state.density;
                mistakes += rivals * state.mistakes;
                jitter += rivals * state.jitter;
            }
        }
    }
    let total: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    let entropy = Some(-EULER_GAMMA - jitter / total);
    RaceOutcome {
        shares,
        train_risk: mistakes / total / n as f64,
        entropy,
    }
}

fn power_of_two_below(limit: f64) -> i64 {
    1 << (limit as u64).max(1).ilog2()
}

/// One predictor at the time λ·count + phase.
#[derive(Clone, Copy, Default)]
struct State {
    /// The chance that its own time is later.
    survival: f64,
    density: f64,
    /// `density` times the mean of K, given that time.
    mistakes: f64,
    /// The same for X.
    jitter: f64,
}

/// A row for each phase: the law of X where K − count runs from −`behind` to `ahead`.
struct Kernel {
    behind: i64,
    ahead: i64,
    phases: Vec<Vec<Noise>>,
}

/// The law of X at one value.
#[derive(Clone, Copy)]
struct Noise {
    value: f64,
    survival: f64,
    density: f64,
}

impl Noise {
    fn at(value: f64) -> Self {
        let survival = (-value.exp()).exp();
        Self {
            value,
            survival,
            density: value.exp() * survival,
        }
    }
}

impl Kernel {
    fn new(inverse_temp: f64, log_size: f64) -> Self {
        let behind = (LATEST / inverse_temp) as i64;
        let ahead = ((EARLIEST + log_size) / inverse_temp).ceil() as i64;
        let steps = (inverse_temp / TIME_STEP).ceil();
        let phases = (0..steps as u32).map(|step| inverse_temp * f64::from(step) / steps);
        let noise = |phase: f64, offset: i64| Noise::at(phase - inverse_temp * offset as f64);
        let row = |phase| {
            (-behind..=ahead)
                .map(|offset| noise(phase, offset))
                .collect()
        };
        Self {
            behind,
            ahead,
            phases: phases.map(row).collect(),
        }
    }
}

/// One group's binomial law, seen through a window that slides down the counts.
///
/// Where the law and the kernel are both smooth, only multiples of `stride` carry mass.
struct Runner {
    law: Count,
    sd: f64,
    /// Counts outside `fewest..=most` are too rare to matter.
    fewest: i64,
    most: i64,
    stride: i64,
    /// The largest count that has not yet entered the window.
    next: i64,
    window: VecDeque<f64>,
    /// The mass above the window.
    beyond: f64,
}

impl Runner {
    fn new(group: Group, n: u64, smooth_stride: i64) -> Self {
        let law = binomial(n, group.risk);
        let (sd, span) = (law.variance().sqrt(), law.span());
        let (fewest, most) = (span.0 as i64, span.1 as i64);
        let stride = smooth_stride.min(power_of_two_below(sd / 3.0));
        let next = most - most % stride;
        Self {
            law,
            sd,
            fewest,
            most,
            stride,
            next,
            window: VecDeque::new(),
            beyond: 0.0,
        }
    }

    fn mass(&self, count: f64) -> f64 {
        self.stride as f64 * self.law.ln_probability(count).exp()
    }

    fn slide(&mut self, low: i64, high: i64) {
        while self.next + self.stride * self.window.len() as i64 > high {
            let Some(mass) = self.window.pop_back() else {
                break;
            };
            self.beyond += mass;
        }
        let floor = high.max(self.fewest - 1);
        while self.next > floor {
            let left = (self.next - floor - 1) / self.stride + 1;
            let points = left.min((self.sd / 12.0) as i64 / self.stride).max(1);
            self.beyond += self.next_block(points as f64);
            self.next -= points * self.stride;
        }
        while self.next >= low.max(self.fewest) {
            self.window.push_front(self.mass(self.next as f64));
            self.next -= self.stride;
        }
    }

    /// The mass of the next `points` counts, by the three-point Gauss rule for sums.
    fn next_block(&self, points: f64) -> f64 {
        let stride = self.stride as f64;
        let centre = self.next as f64 - stride * (points - 1.0) / 2.0;
        if points == 1.0 {
            return self.mass(centre);
        }
        let spread = (3.0 * points * points - 7.0) / 20.0;
        let side_weight = (points * points - 1.0) / (24.0 * spread);
        let arm = stride * spread.sqrt();
        let sides = self.mass(centre - arm) + self.mass(centre + arm);
        points * (side_weight * sides + (1.0 - 2.0 * side_weight) * self.mass(centre))
    }

    /// Averages a row of the kernel, which starts at the count `low`, over the window.
    fn state(&self, low: i64, row: &[Noise]) -> State {
        let mut sum = State {
            survival: self.beyond,
            ..State::default()
        };
        let mut count = self.next;
        for mass in &self.window {
            count += self.stride;
            let noise = row[(count - low) as usize];
            let density = mass * noise.density;
            sum.survival += mass * noise.survival;
            sum.density += density;
            sum.mistakes += density * count as f64;
            sum.jitter += density * noise.value;
        }
        sum
    }
}
