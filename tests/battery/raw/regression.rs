//! Linear and logistic regression with two predictors and five rows.

use super::gaussian::{Linear, gaussian_prior};
use super::likelihood::{Family, Observation, discrete_kl, discrete_renyi, oracle};
use super::{Example, Oracle};
use crate::subject::Subject;
use mib_tui::Generator;
use rand::RngExt;
use std::f64::consts::SQRT_2;

pub const EXAMPLES: &[Example] = &[
    Example {
        model: "linear",
        settings: "alpha=0.7 d=2 corr=0.6 theta0=1.1 prior_var=1.3 noise_var=1.8",
        n: 5,
        oracle: linear,
    },
    Example {
        model: "logistic",
        settings: "alpha=0.7 order=0.4 d=2 corr=0.6 rows=5 theta0=0.9 prior_var=0.8",
        n: 14,
        oracle: logistic,
    },
];

/// The synthetic design of `logistic` at these settings. `linear` depends on a design only through
/// XᵀX/rows, which for this one is the correlation matrix.
const DESIGN: [[f64; 2]; 5] = [
    [-1.253947, 0.605387],
    [1.349813, 1.080005],
    [0.439268, 0.500332],
    [-0.004034, -0.392796],
    [-1.188550, -1.749993],
];

fn truth(case: &Subject) -> [f64; 2] {
    [case.get("theta0") / SQRT_2; 2]
}

fn linear(case: &Subject) -> Oracle {
    let sd = (DESIGN.len() as f64 * case.get("noise_var")).sqrt();
    let mut family = Linear::new(DESIGN.map(|row| row.map(|x| x / sd)).into(), case);
    family.truth = truth(case);
    oracle(family, case)
}

fn logistic(case: &Subject) -> Oracle {
    oracle(
        Logistic {
            truth: truth(case),
            prior_var: case.get("prior_var"),
        },
        case,
    )
}

/// An observation is a row times its response of ±1, which is all that the likelihood sees.
struct Logistic {
    truth: [f64; 2],
    prior_var: f64,
}

fn chance(theta: &[f64], x: &[f64]) -> f64 {
    1.0 / (1.0 + (-theta[0] * x[0] - theta[1] * x[1]).exp())
}

/// The law of a row and its response.
fn joint_law(theta: &[f64]) -> Vec<f64> {
    let both = |row: &[f64; 2]| [chance(theta, row), chance(theta, &row.map(|x| -x))];
    DESIGN
        .iter()
        .flat_map(both)
        .map(|p| p / DESIGN.len() as f64)
        .collect()
}

impl Family for Logistic {
    fn truth(&self) -> Vec<f64> {
        self.truth.into()
    }

    fn draw(&self, random: &mut Generator) -> Observation {
        let row = DESIGN[random.random_range(0..DESIGN.len())];
        let sign = if random.random_bool(chance(&self.truth, &row)) {
            1.0
        } else {
            -1.0
        };
        row.map(|x| sign * x).into()
    }

    fn log_likelihood(&self, theta: &[f64], sample: &[Observation]) -> f64 {
        sample
            .iter()
            .map(|x| chance(theta, x))
            .product::<f64>()
            .ln()
    }

    fn kl(&self, theta: &[f64]) -> f64 {
        discrete_kl(&joint_law(&self.truth), &joint_law(theta))
    }

    fn renyi(&self, theta: &[f64], order: f64) -> f64 {
        discrete_renyi(&joint_law(&self.truth), &joint_law(theta), order)
    }

    fn prior(&self) -> Vec<(Vec<f64>, f64)> {
        gaussian_prior(self.prior_variances(), 3.6, 16)
    }

    /// If any line separates the sample, one through an observation does. Otherwise, Newton's method.
    fn mle(&self, sample: &[Observation]) -> Option<Vec<f64>> {
        let sides = |x: &Observation| -> Vec<f64> {
            sample
                .iter()
                .map(|other| x[0] * other[1] - x[1] * other[0])
                .collect()
        };
        let one_sided = |s: Vec<f64>| s.iter().all(|&s| s >= 0.0) || s.iter().all(|&s| s <= 0.0);
        if sample.iter().map(sides).any(one_sided) {
            return None;
        }
        let mut theta = vec![0.0; 2];
        for _ in 0..30 {
            let chances: Vec<_> = sample.iter().map(|x| (x, chance(&theta, x))).collect();
            let [u, v] = [0, 1].map(|i| chances.iter().map(|(x, p)| (1.0 - p) * x[i]).sum::<f64>());
            let [a, b, c] = [(0, 0), (0, 1), (1, 1)].map(|(i, j)| {
                chances
                    .iter()
                    .map(|(x, p)| p * (1.0 - p) * x[i] * x[j])
                    .sum::<f64>()
            });
            theta[0] += (c * u - b * v) / (a * c - b * b);
            theta[1] += (a * v - b * u) / (a * c - b * b);
        }
        Some(theta)
    }

    fn can_separate(&self) -> bool {
        true
    }

    fn prior_variances(&self) -> [f64; 2] {
        [self.prior_var; 2]
    }
}
