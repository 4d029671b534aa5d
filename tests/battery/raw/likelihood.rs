//! The estimators of a model with a likelihood, from its density and its prior alone.

use super::{Estimate, Oracle, Replicate, average, gibbs, kl, variational};
use crate::subject::Subject;
use mib_tui::Quantity::{self, *};
use mib_tui::{Estimator, Generator};

pub type Observation = Vec<f64>;

pub trait Family: 'static {
    fn truth(&self) -> Vec<f64>;

    fn draw(&self, random: &mut Generator) -> Observation;

    /// Up to a term that does not depend on θ.
    fn log_likelihood(&self, theta: &[f64], sample: &[Observation]) -> f64;

    /// KL(P₀‖P_θ).
    fn kl(&self, theta: &[f64]) -> f64;

    /// Dₐ(P_θ‖P₀).
    fn renyi(&self, theta: &[f64], order: f64) -> f64;

    /// A grid that holds every likely posterior, with the prior's mass at each point.
    fn prior(&self) -> Vec<(Vec<f64>, f64)>;

    /// None if the sample is separated.
    fn mle(&self, sample: &[Observation]) -> Option<Vec<f64>>;

    fn can_separate(&self) -> bool {
        false
    }

    /// The centres of the boxes that tile Θ.
    fn cover(&self, _cells: usize) -> Vec<Vec<f64>> {
        panic!("the oracle has no cover")
    }

    /// The variances of a centred Gaussian prior, for the variational estimators.
    fn prior_variances(&self) -> [f64; 2] {
        panic!("the oracle has no variational posterior")
    }
}

/// KL(P₀‖P) between laws on a finite set.
pub fn discrete_kl(truth: &[f64], law: &[f64]) -> f64 {
    truth.iter().zip(law).map(|(r, q)| r * (r / q).ln()).sum()
}

/// Dₐ(P‖P₀) between laws on a finite set.
pub fn discrete_renyi(truth: &[f64], law: &[f64], a: f64) -> f64 {
    let terms = truth
        .iter()
        .zip(law)
        .map(|(r, q)| q.powf(a) * r.powf(1.0 - a));
    terms.sum::<f64>().ln() / (a - 1.0)
}

const LOSSES: [Quantity; 4] = [SqError, Kl, Renyi, Hellinger2];

struct Fitter<F> {
    family: F,
    truth: Vec<f64>,
    case: Subject,
    alpha: f64,
    order: f64,
}

pub fn oracle(family: impl Family, case: &Subject) -> Oracle {
    let (truth, alpha) = (family.truth(), case.get("alpha"));
    let order = case
        .setting("order")
        .unwrap_or(if alpha < 1.0 { alpha } else { 0.5 });
    let fitter = Fitter {
        family,
        truth,
        case: case.clone(),
        alpha,
        order,
    };
    match case.estimator {
        Estimator::Tempered | Estimator::MeanField | Estimator::FullRank => fitter.posterior(),
        Estimator::Mle | Estimator::NetMle => Box::new(move |random| fitter.point(random)),
        _ => panic!("{case} has no oracle"),
    }
}

impl<F: Family> Fitter<F> {
    fn sample(&self, random: &mut Generator) -> Vec<Observation> {
        (0..self.case.n).map(|_| self.family.draw(random)).collect()
    }

    /// n·LRₙ as a function of θ.
    fn log_ratio<'a>(&'a self, sample: &'a [Observation]) -> impl Fn(&[f64]) -> f64 + 'a {
        let at_truth = self.family.log_likelihood(&self.truth, sample);
        move |theta| at_truth - self.family.log_likelihood(theta, sample)
    }

    /// The values of [`LOSSES`].
    fn losses(&self, theta: &[f64]) -> [f64; 4] {
        let sq_error = theta
            .iter()
            .zip(&self.truth)
            .map(|(a, b)| (a - b).powi(2))
            .sum();
        let hellinger2 = 1.0 - (-0.5 * self.family.renyi(theta, 0.5)).exp();
        [
            sq_error,
            self.family.kl(theta),
            self.family.renyi(theta, self.order),
            hellinger2,
        ]
    }

    fn posterior(self) -> Oracle {
        let (grid, prior): (Vec<_>, Vec<_>) = self.family.prior().into_iter().unzip();
        let losses: Vec<_> = grid.iter().map(|theta| self.losses(theta)).collect();
        let losses = [0, 1, 2, 3].map(|i| losses.iter().map(|row| row[i]).collect::<Vec<_>>());
        Box::new(move |random| {
            let sample = self.sample(random);
            let log_ratio = self.log_ratio(&sample);
            let log_ratios: Vec<f64> = grid.iter().map(|theta| log_ratio(theta)).collect();
            let (mut law, free_energy) = gibbs(&prior, &log_ratios, self.alpha);
            if self.case.estimator != Estimator::Tempered {
                let [first, second] = self.family.prior_variances();
                let energy = |theta @ [x, y]: [f64; 2]| {
                    self.alpha * log_ratio(&theta) + 0.5 * (x * x / first + y * y / second)
                };
                let is_diagonal = self.case.estimator == Estimator::MeanField;
                law = variational::fit(energy, is_diagonal).on(&grid);
            }
            let mut values = vec![
                (Llr, average(&law, &log_ratios) / self.case.n as f64),
                (KlPrior, kl(&law, &prior)),
                (FreeEnergy, free_energy),
            ];
            values.extend(
                LOSSES
                    .into_iter()
                    .zip(losses.iter().map(|loss| average(&law, loss))),
            );
            Replicate {
                values,
                estimate: Estimate::Law(law),
            }
        })
    }

    fn point(&self, random: &mut Generator) -> Replicate {
        let sample = self.sample(random);
        let log_ratio = self.log_ratio(&sample);
        let theta = match self.case.estimator {
            Estimator::NetMle => {
                let cover = self.family.cover(self.case.get("cells") as usize);
                cover
                    .into_iter()
                    .min_by(|a, b| log_ratio(a).total_cmp(&log_ratio(b)))
            }
            _ => self.family.mle(&sample),
        };
        let Some(theta) = theta else {
            return Replicate {
                values: vec![(SeparatedShare, 1.0)],
                estimate: Estimate::Unspecified,
            };
        };
        let losses = self.losses(&theta);
        if self.family.can_separate() {
            let names = [SqErrorUnseparated, KlUnseparated, RenyiUnseparated];
            let values = names
                .into_iter()
                .zip(losses)
                .chain([(SeparatedShare, 0.0)])
                .collect();
            return Replicate {
                values,
                estimate: Estimate::Unspecified,
            };
        }
        let llr = log_ratio(&theta) / self.case.n as f64;
        let values = LOSSES.into_iter().zip(losses).chain([(Llr, llr)]).collect();
        Replicate {
            values,
            estimate: Estimate::Point(theta),
        }
    }
}
