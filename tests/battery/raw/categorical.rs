//! Three classes under a symmetric Dirichlet prior.

use super::likelihood::{Family, Observation, discrete_kl, discrete_renyi, oracle};
use super::{Example, Oracle, centres, normalised, tuples};
use crate::subject::Subject;
use mib_tui::Generator;
use rand::RngExt;

pub const EXAMPLES: &[Example] = &[Example {
    model: "categorical",
    settings: "alpha=0.7 d=2 skew=0.8 prior_a=2",
    n: 7,
    oracle: categorical,
}];

struct Categorical {
    truth: Vec<f64>,
    concentration: f64,
}

fn categorical(case: &Subject) -> Oracle {
    let (truth, _) = normalised(
        [1f64, 2.0, 3.0]
            .into_iter()
            .map(|j| j.powf(-case.get("skew"))),
    );
    oracle(
        Categorical {
            truth,
            concentration: case.get("prior_a"),
        },
        case,
    )
}

impl Family for Categorical {
    fn truth(&self) -> Vec<f64> {
        self.truth.clone()
    }

    fn draw(&self, random: &mut Generator) -> Observation {
        let u: f64 = random.random();
        vec![f64::from(u > self.truth[0]) + f64::from(u > self.truth[0] + self.truth[1])]
    }

    fn log_likelihood(&self, theta: &[f64], sample: &[Observation]) -> f64 {
        sample
            .iter()
            .map(|x| theta[x[0] as usize])
            .product::<f64>()
            .ln()
    }

    fn kl(&self, theta: &[f64]) -> f64 {
        discrete_kl(&self.truth, theta)
    }

    fn renyi(&self, theta: &[f64], order: f64) -> f64 {
        discrete_renyi(&self.truth, theta, order)
    }

    /// The grid is even in the log-odds against the first class, whose Jacobian is Πθⱼ.
    fn prior(&self) -> Vec<(Vec<f64>, f64)> {
        let law = |odds: Vec<f64>| normalised([1.0, odds[0].exp(), odds[1].exp()].into_iter()).0;
        let grid: Vec<_> = tuples(&centres(-7.0, 7.0, 24), 2)
            .into_iter()
            .map(law)
            .collect();
        let mass = |theta: &Vec<f64>| theta.iter().product::<f64>().powf(self.concentration);
        let (masses, _) = normalised(grid.iter().map(mass));
        grid.into_iter().zip(masses).collect()
    }

    fn mle(&self, sample: &[Observation]) -> Option<Vec<f64>> {
        let count = |class: f64| sample.iter().filter(|x| x[0] == class).count() as f64;
        Some(normalised([0.0, 1.0, 2.0].map(count).into_iter()).0)
    }
}
