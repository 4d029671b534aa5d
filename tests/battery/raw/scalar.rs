//! Models whose coordinates are independent copies of a law with one parameter.

use super::likelihood::{Family, Observation, discrete_kl, discrete_renyi, oracle};
use super::{Example, Oracle, centres, normalised, tuples};
use crate::subject::Subject;
use mib_tui::Generator;
use rand::RngExt;
use statrs::function::factorial::ln_factorial;
use statrs::function::gamma::ln_gamma;

const fn example(model: &'static str, settings: &'static str, n: u64) -> Example {
    Example {
        model,
        settings,
        n,
        oracle: scalar,
    }
}

pub const EXAMPLES: &[Example] = &[
    example(
        "bernoulli",
        "alpha=0.6 d=2 theta0=0.35 prior_a=2 prior_b=3",
        7,
    ),
    example(
        "bernoulli",
        "alpha=0.8 order=0.4 d=1 theta0=0.3 prior_a=1.5 prior_b=0.8 lower=0.12 upper=0.7 cells=5 delta=0.8",
        9,
    ),
    example(
        "poisson",
        "alpha=0.6 d=2 theta0=1.3 prior_a=2.5 prior_b=1.5",
        4,
    ),
    example(
        "poisson",
        "alpha=1 d=1 theta0=1.3 prior_a=1 prior_b=0.5 lower=0.7 upper=3 cells=4",
        6,
    ),
    example(
        "exponential",
        "alpha=0.4 d=2 theta0=1.4 prior_a=2.5 prior_b=1.5",
        16,
    ),
    example(
        "exponential",
        "alpha=0.7 order=0.8 d=1 theta0=1.4 prior_a=1 prior_b=2 lower=0.8 upper=3 cells=4",
        5,
    ),
    example(
        "uniform",
        "alpha=0.6 theta0=2 prior_a=3 prior_b=1.5 delta=0.9",
        6,
    ),
    example(
        "poisson",
        "alpha=0.3 d=1 theta0=1.3 prior_a=1 prior_b=0.5 lower=0.7 upper=3 cells=4 dispersion=2",
        6,
    ),
    example(
        "exponential",
        "alpha=0.7 order=0.4 d=1 theta0=1.4 prior_a=1 prior_b=2 lower=0.8 upper=3 cells=4 dispersion=2",
        5,
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Law {
    Bernoulli,
    Poisson,
    Exponential,
    Uniform,
}

struct Scalar {
    law: Law,
    d: usize,
    truth: f64,
    prior: [f64; 2],
    bounds: Option<(f64, f64)>,
    dispersion: Option<f64>,
}

fn scalar(case: &Subject) -> Oracle {
    let law = match case.model.name() {
        "bernoulli" => Law::Bernoulli,
        "poisson" => Law::Poisson,
        "exponential" => Law::Exponential,
        _ => Law::Uniform,
    };
    let (d, truth) = (
        case.setting("d").unwrap_or(1.0) as usize,
        case.get("theta0"),
    );
    let prior = [case.get("prior_a"), case.get("prior_b")];
    let bounds = case.setting("lower").zip(case.setting("upper"));
    oracle(
        Scalar {
            law,
            d,
            truth,
            prior,
            bounds,
            dispersion: case.setting("dispersion"),
        },
        case,
    )
}

impl Scalar {
    /// The chance of each value of a discrete observation.
    fn counts(&self, theta: f64) -> Vec<f64> {
        let poisson = |k: u8| theta.powi(k.into()) * (-theta - ln_factorial(k.into())).exp();
        match self.law {
            Law::Bernoulli => vec![1.0 - theta, theta],
            _ => (0..30).map(poisson).collect(),
        }
    }

    /// The prior's density, up to a factor.
    fn prior_density(&self, theta: f64) -> f64 {
        let [a, b] = self.prior;
        match self.law {
            Law::Bernoulli => theta.powf(a - 1.0) * (1.0 - theta).powf(b - 1.0),
            Law::Poisson | Law::Exponential => theta.powf(a - 1.0) * (-b * theta).exp(),
            Law::Uniform => theta.powf(-a - 1.0),
        }
    }

    /// Points of one coordinate that hold all of the prior, each with the length that it stands for.
    fn nodes(&self) -> Vec<(f64, f64)> {
        let even_in_log = |low, high, count| {
            centres(low, high, count)
                .into_iter()
                .map(|x: f64| (x.exp(), x.exp()))
                .collect()
        };
        match (self.bounds, self.law) {
            (Some((low, high)), _) => centres(low, high, 200).iter().map(|&x| (x, 1.0)).collect(),
            (_, Law::Bernoulli) => {
                let thetas = centres(-6.0, 4.0, 20)
                    .into_iter()
                    .map(|x| 1.0 / (1.0 + (-x).exp()));
                thetas.map(|theta| (theta, theta * (1.0 - theta))).collect()
            }
            (_, Law::Uniform) => even_in_log(self.prior[1].ln(), self.prior[1].ln() + 3.0, 1000),
            _ => even_in_log(-3.6, 2.4, 22),
        }
    }
}

impl Family for Scalar {
    fn truth(&self) -> Vec<f64> {
        vec![self.truth; self.d]
    }

    fn draw(&self, random: &mut Generator) -> Observation {
        let phi = self.dispersion.unwrap_or(1.0);
        let gamma = |mean: f64, scale: f64| rand_distr::Gamma::new(mean / scale, scale).unwrap();
        let coordinate = |_| match self.law {
            Law::Poisson if phi != 1.0 => {
                let mean: f64 = random.sample(gamma(self.truth, phi - 1.0));
                random.sample(rand_distr::Poisson::new(mean).unwrap())
            }
            Law::Exponential if phi != 1.0 => random.sample(gamma(1.0, phi)) / self.truth,
            Law::Bernoulli => f64::from(random.random::<f64>() < self.truth),
            Law::Poisson => random.sample(rand_distr::Poisson::new(self.truth).unwrap()),
            Law::Exponential => -(1.0 - random.random::<f64>()).ln() / self.truth,
            Law::Uniform => self.truth * random.random::<f64>(),
        };
        (0..self.d).map(coordinate).collect()
    }

    fn log_likelihood(&self, theta: &[f64], sample: &[Observation]) -> f64 {
        let mut sum = 0.0;
        for (i, &theta) in theta.iter().enumerate() {
            let log = theta.ln();
            let log_complement = if self.law == Law::Bernoulli {
                (1.0 - theta).ln()
            } else {
                0.0
            };
            for x in sample.iter().map(|x| x[i]) {
                sum += match self.law {
                    Law::Bernoulli if x == 1.0 => log,
                    Law::Bernoulli => log_complement,
                    Law::Poisson if x == 0.0 => -theta,
                    Law::Poisson => x * log - theta,
                    Law::Exponential => log - theta * x,
                    Law::Uniform if x <= theta => -log,
                    Law::Uniform => f64::NEG_INFINITY,
                };
            }
        }
        sum
    }

    fn kl(&self, theta: &[f64]) -> f64 {
        let coordinate = |&theta: &f64| match (self.law, theta / self.truth) {
            (Law::Exponential, ratio) => ratio - 1.0 - ratio.ln(),
            (Law::Uniform, ..1.0) => f64::INFINITY,
            (Law::Uniform, ratio) => ratio.ln(),
            _ => discrete_kl(&self.counts(self.truth), &self.counts(theta)),
        };
        theta.iter().map(coordinate).sum()
    }

    fn renyi(&self, theta: &[f64], a: f64) -> f64 {
        let coordinate = |&theta: &f64| match (self.law, theta / self.truth) {
            (Law::Exponential, ratio) => (ratio.powf(a) / (a * ratio + 1.0 - a)).ln() / (a - 1.0),
            (Law::Uniform, ratio) => (ratio.min(1.0) / ratio.powf(a)).ln() / (a - 1.0),
            _ => discrete_renyi(&self.counts(self.truth), &self.counts(theta), a),
        };
        theta.iter().map(coordinate).sum()
    }

    fn chances(&self, theta: &[f64]) -> Vec<Vec<(f64, f64)>> {
        let phi = self.dispersion.unwrap();
        let count = |theta: f64, k: f64| {
            let size = self.truth / (phi - 1.0);
            let truth =
                ln_gamma(k + size) - ln_gamma(size) - size * phi.ln() + k * (1.0 - 1.0 / phi).ln();
            [truth, k * theta.ln() - theta]
                .map(|log| (log - ln_gamma(k + 1.0)).exp())
                .into()
        };
        // Cells of width ¼ in the logarithm of a wait.
        let wait = |theta: f64, log: f64| {
            let [scaled, own] = [self.truth / phi, theta].map(|rate| rate * log.exp());
            (
                0.25 * (scaled.ln() / phi - scaled - ln_gamma(1.0 / phi)).exp(),
                0.25 * own * (-own).exp(),
            )
        };
        let part = |&theta: &f64| match self.law {
            Law::Poisson => (0..100).map(|k| count(theta, k.into())).collect(),
            _ => centres(-35.0, 5.0, 160)
                .into_iter()
                .map(|log| wait(theta, log))
                .collect(),
        };
        theta.iter().map(part).collect()
    }

    fn prior(&self) -> Vec<(Vec<f64>, f64)> {
        let nodes = self.nodes();
        let (masses, _) = normalised(
            nodes
                .iter()
                .map(|&(x, width)| width * self.prior_density(x)),
        );
        let joint = |picks: Vec<usize>| {
            (
                picks.iter().map(|&i| nodes[i].0).collect(),
                picks.iter().map(|&i| masses[i]).product(),
            )
        };
        tuples(&Vec::from_iter(0..nodes.len()), self.d)
            .into_iter()
            .map(joint)
            .collect()
    }

    fn mle(&self, sample: &[Observation]) -> Option<Vec<f64>> {
        let (lower, upper) = self.bounds.unwrap_or((0.0, f64::INFINITY));
        let coordinate = |i: usize| {
            let values = || sample.iter().map(|x| x[i]);
            let mean = values().sum::<f64>() / sample.len() as f64;
            match self.law {
                Law::Bernoulli | Law::Poisson => mean,
                Law::Exponential => 1.0 / mean,
                Law::Uniform => values().fold(0.0, f64::max),
            }
        };
        Some(
            (0..self.d)
                .map(|i| coordinate(i).clamp(lower, upper))
                .collect(),
        )
    }

    fn cover(&self, cells: usize) -> Vec<Vec<f64>> {
        let (lower, upper) = self.bounds.unwrap();
        tuples(&centres(lower, upper, cells), self.d)
    }
}
