//! Linear-Gaussian models in two dimensions: after whitening, an observation is N(Mθ, I).

use super::likelihood::{Family, Observation, oracle};
use super::{Example, Oracle, centres, tuples};
use crate::subject::Subject;
use mib_tui::Generator;
use rand::RngExt;
use rand_distr::StandardNormal;
use std::f64::consts::TAU;

pub const EXAMPLES: &[Example] = &[
    Example {
        model: "gaussian",
        settings: "alpha=0.6 d=2 theta0=0.8 prior_var=0.7 noise_var=1.5 radius=1.3 cells=5",
        n: 6,
        oracle: isotropic,
    },
    Example {
        model: "correlated",
        settings: "alpha=0.6 order=0.3 d=2 theta0=0.8 prior_var=1.5 corr=0.7",
        n: 5,
        oracle: correlated,
    },
    Example {
        model: "sequence",
        settings: "alpha=1 d=2 theta0=1.2 prior_var=2 smoothness=0.7",
        n: 5,
        oracle: sequence,
    },
    Example {
        model: "gaussian",
        settings: "alpha=0.3 d=2 theta0=0.8 prior_var=0.7 noise_var=0.6 radius=1.3 cells=5 dispersion=2.5",
        n: 6,
        oracle: isotropic,
    },
    Example {
        model: "correlated",
        settings: "alpha=0.6 order=0.7 d=2 theta0=0.8 prior_var=1.5 corr=0.7 dispersion=0.5",
        n: 5,
        oracle: correlated,
    },
];

fn isotropic(case: &Subject) -> Oracle {
    let scale = case.get("noise_var").powf(-0.5);
    let family = Linear::new(vec![[scale, 0.0], [0.0, scale]], case);
    oracle(
        Linear {
            radius: case.get("radius"),
            ..family
        },
        case,
    )
}

/// X₁, and the part of X₂ that X₁ does not explain.
fn correlated(case: &Subject) -> Oracle {
    let (corr, rest) = (case.get("corr"), (1.0 - case.get("corr").powi(2)).sqrt());
    oracle(
        Linear::new(vec![[1.0, 0.0], [-corr / rest, 1.0 / rest]], case),
        case,
    )
}

fn sequence(case: &Subject) -> Oracle {
    let mut family = Linear::new(vec![[1.0, 0.0], [0.0, 1.0]], case);
    let decay = 2f64.powf(-case.get("smoothness") - 0.5);
    family.truth[1] *= decay;
    family.prior_variances[1] *= decay * decay;
    oracle(family, case)
}

/// A grid on the square of side 2·`reach`, with the masses of a centred Gaussian.
pub fn gaussian_prior(variances: [f64; 2], reach: f64, count: usize) -> Vec<(Vec<f64>, f64)> {
    let step = 2.0 * reach / count as f64;
    let mass = |(x, variance): (&f64, f64)| {
        step * (-0.5 * x * x / variance).exp() / (TAU * variance).sqrt()
    };
    let node = |theta: Vec<f64>| {
        (
            theta.clone(),
            theta.iter().zip(variances).map(mass).product(),
        )
    };
    tuples(&centres(-reach, reach, count), 2)
        .into_iter()
        .map(node)
        .collect()
}

pub struct Linear {
    /// The rows of M.
    rows: Vec<[f64; 2]>,
    pub truth: [f64; 2],
    prior_variances: [f64; 2],
    /// The true noise's variance.
    dispersion: f64,
    /// The MLEs' box. It is finite only where M is diagonal, so that clamping finds the best point.
    radius: f64,
}

impl Linear {
    pub fn new(rows: Vec<[f64; 2]>, case: &Subject) -> Self {
        let (truth, prior_variances) = ([case.get("theta0"); 2], [case.get("prior_var"); 2]);
        Self {
            rows,
            truth,
            prior_variances,
            dispersion: case.setting("dispersion").unwrap_or(1.0),
            radius: f64::INFINITY,
        }
    }

    fn means(&self, theta: &[f64]) -> impl Iterator<Item = f64> {
        self.rows
            .iter()
            .map(|row| row[0] * theta[0] + row[1] * theta[1])
    }
}

impl Family for Linear {
    fn truth(&self) -> Vec<f64> {
        self.truth.into()
    }

    fn draw(&self, random: &mut Generator) -> Observation {
        self.means(&self.truth)
            .map(|mean| mean + self.dispersion.sqrt() * random.sample::<f64, _>(StandardNormal))
            .collect()
    }

    fn log_likelihood(&self, theta: &[f64], sample: &[Observation]) -> f64 {
        let mut squares = 0.0;
        for (i, mean) in self.means(theta).enumerate() {
            sample
                .iter()
                .for_each(|x| squares += (x[i] - mean) * (x[i] - mean));
        }
        -0.5 * squares
    }

    fn kl(&self, theta: &[f64]) -> f64 {
        self.means(theta)
            .zip(self.means(&self.truth))
            .map(|(a, b)| 0.5 * (a - b).powi(2))
            .sum()
    }

    fn renyi(&self, theta: &[f64], order: f64) -> f64 {
        order * self.kl(theta)
    }

    fn chances(&self, theta: &[f64]) -> Vec<Vec<(f64, f64)>> {
        let cell =
            |x: f64, variance: f64| 0.5 * (-0.5 * x * x / variance).exp() / (TAU * variance).sqrt();
        let part = |(own, best): (f64, f64)| {
            let chances = |x: f64| (cell(x, self.dispersion), cell(x + best - own, 1.0));
            centres(-14.0, 14.0, 56).into_iter().map(chances).collect()
        };
        self.means(theta)
            .zip(self.means(&self.truth))
            .map(part)
            .collect()
    }

    fn prior(&self) -> Vec<(Vec<f64>, f64)> {
        gaussian_prior(self.prior_variances, 3.6, 22)
    }

    fn mle(&self, sample: &[Observation]) -> Option<Vec<f64>> {
        let pairs = || sample.iter().flat_map(|x| self.rows.iter().zip(x));
        let gram = |i: usize, j: usize| pairs().map(|(row, _)| row[i] * row[j]).sum::<f64>();
        let [u, v] = [0, 1].map(|i| pairs().map(|(row, x)| row[i] * x).sum::<f64>());
        let (a, b, c) = (gram(0, 0), gram(0, 1), gram(1, 1));
        let solution = [c * u - b * v, a * v - b * u].map(|x| x / (a * c - b * b));
        Some(solution.map(|x| x.clamp(-self.radius, self.radius)).into())
    }

    fn cover(&self, cells: usize) -> Vec<Vec<f64>> {
        tuples(&centres(-self.radius, self.radius, cells), 2)
    }

    fn prior_variances(&self) -> [f64; 2] {
        self.prior_variances
    }
}
