//! The estimators of a model with a likelihood, from its density and its prior alone.

use super::{Dataset, Estimate, Oracle, Replicate, average, gibbs, kl, variational};
use crate::subject::Subject;
use mib_tui::Quantity::{self, *};
use mib_tui::{Estimator, Generator};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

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

    /// In a wrong model, for each independent part of an observation: the chance of each of its
    /// values, or small cells, under the truth and under θ. Empty in a right model.
    fn chances(&self, _theta: &[f64]) -> Vec<Vec<(f64, f64)>> {
        Vec::new()
    }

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

/// A grid for one coordinate that is this fine can place an interval's end or a quantile.
const FINE_GRID: usize = 200;

struct Fitter<F> {
    family: F,
    truth: Vec<f64>,
    case: Subject,
    alpha: f64,
    order: f64,
}

pub fn oracle(family: impl Family, case: &Subject) -> Oracle {
    let (truth, alpha) = (family.truth(), case.get("alpha"));
    let order = case.order();
    let fitter = Fitter {
        family,
        truth,
        case: case.clone(),
        alpha,
        order,
    };
    match case.estimator {
        Estimator::Tempered | Estimator::MeanField | Estimator::FullRank => fitter.posterior(),
        Estimator::Mle | Estimator::NetMle => Box::new(move |random| fitter.point(&[], random)),
        Estimator::PosteriorMean => {
            let prior = fitter.family.prior();
            Box::new(move |random| fitter.point(&prior, random))
        }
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

    fn is_wrong(&self) -> bool {
        self.case.setting("dispersion").is_some()
    }

    /// The name of LRₙ when it is measured against θ₀.
    fn llr(&self) -> Quantity {
        if self.is_wrong() { ExcessLlr } else { Llr }
    }

    /// `sq_error`, `kl` and `renyi` come first.
    fn losses(&self, theta: &[f64]) -> Vec<(Quantity, f64)> {
        let sq_error = theta
            .iter()
            .zip(&self.truth)
            .map(|(a, b)| (a - b).powi(2))
            .sum();
        let (a, hellinger2) = (self.order, |half_order: f64| {
            1.0 - (-0.5 * half_order).exp()
        });
        if !self.is_wrong() {
            let [renyi, half_order] = [a, 0.5].map(|order| self.family.renyi(theta, order));
            return vec![
                (SqError, sq_error),
                (Kl, self.family.kl(theta)),
                (Renyi, renyi),
                (Hellinger2, hellinger2(half_order)),
            ];
        }
        let [parts, best] = [theta, &self.truth].map(|theta| self.family.chances(theta));
        // Σ over the parts of `outer`(E_P₀ `inner`(p_θ/p₀, p_θ/p*)).
        let total = |outer: &dyn Fn(f64) -> f64, inner: &dyn Fn(f64, f64) -> f64| -> f64 {
            let term = |(&(truth, own), &(_, best)): (&(f64, f64), &(f64, f64))| {
                truth * inner(own / truth, own / best)
            };
            parts
                .iter()
                .zip(&best)
                .map(|(part, best)| outer(part.iter().zip(best).map(term).sum()))
                .sum()
        };
        let renyi = |a: f64| total(&|mean| mean.ln() / (a - 1.0), &|ratio, _| ratio.powf(a));
        vec![
            (SqError, sq_error),
            (Kl, total(&|mean| -mean, &|ratio, _| ratio.ln())),
            (Renyi, renyi(a)),
            (Hellinger2, hellinger2(renyi(0.5))),
            (ExcessKl, total(&|mean| -mean, &|_, ratio| ratio.ln())),
            (
                ExcessRenyi,
                total(&|mean| mean.ln() / (a - 1.0), &|_, ratio| ratio.powf(a)),
            ),
        ]
    }

    /// The loss whose quantiles the model reports.
    fn chosen(&self, losses: &[(Quantity, f64)]) -> Option<f64> {
        let chosen = match self.case.model.losses(self.case.estimator)[0] {
            Renyi if self.is_wrong() => ExcessRenyi,
            loss => loss,
        };
        losses
            .iter()
            .find(|pair| pair.0 == chosen)
            .map(|pair| pair.1)
    }

    fn posterior(self) -> Oracle {
        let (grid, prior): (Vec<_>, Vec<_>) = self.family.prior().into_iter().unzip();
        let rows: Vec<_> = grid.iter().map(|theta| self.losses(theta)).collect();
        let column = |i: usize| {
            (
                rows[0][i].0,
                Vec::from_iter(rows.iter().map(|row| row[i].1)),
            )
        };
        let losses: Vec<_> = (0..rows[0].len()).map(column).collect();
        let is_fine = self.truth.len() == 1 && grid.len() >= FINE_GRID;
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
                (self.llr(), average(&law, &log_ratios) / self.case.n as f64),
                (KlPrior, kl(&law, &prior)),
                (FreeEnergy, free_energy),
            ];
            values.extend(
                losses
                    .iter()
                    .map(|(name, loss)| (*name, average(&law, loss))),
            );
            let mut dataset = Dataset {
                first: sample[0].clone(),
                drawn_loss: None,
            };
            if is_fine {
                let below = grid
                    .iter()
                    .zip(&law)
                    .filter(|(theta, _)| theta[0] < self.truth[0]);
                let below: f64 = below.map(|pair| pair.1).sum();
                values.push((Coverage, (0.025..=0.975).contains(&below).into()));
                // Anywhere in the node's cell, or a low quantile would see the nodes one by one.
                let at = random.sample(WeightedIndex::new(&law).unwrap());
                let neighbours = [at.saturating_sub(1), (at + 1).min(grid.len() - 1)];
                let [low, high] = neighbours.map(|other| grid[at][0].midpoint(grid[other][0]));
                let theta = low + (high - low) * random.random::<f64>();
                dataset.drawn_loss = self.chosen(&self.losses(&[theta]));
            }
            Replicate {
                values,
                estimate: Estimate::Law(law),
                dataset,
            }
        })
    }

    /// `prior` is for the posterior mean.
    fn point(&self, prior: &[(Vec<f64>, f64)], random: &mut Generator) -> Replicate {
        let sample = self.sample(random);
        let log_ratio = self.log_ratio(&sample);
        let theta = match self.case.estimator {
            Estimator::NetMle => {
                let cover = self.family.cover(self.case.get("cells") as usize);
                cover
                    .into_iter()
                    .min_by(|a, b| log_ratio(a).total_cmp(&log_ratio(b)))
            }
            Estimator::PosteriorMean => {
                let (masses, losses): (Vec<_>, Vec<_>) = prior
                    .iter()
                    .map(|(theta, mass)| (*mass, log_ratio(theta)))
                    .unzip();
                let (law, _) = gibbs(&masses, &losses, self.alpha);
                let mean = |i: usize| prior.iter().zip(&law).map(|(node, p)| p * node.0[i]).sum();
                Some((0..self.truth.len()).map(mean).collect())
            }
            _ => self.family.mle(&sample),
        };
        let Some(theta) = theta else {
            return Replicate {
                values: vec![(SeparatedShare, 1.0)],
                estimate: Estimate::Unspecified,
                dataset: Dataset::default(),
            };
        };
        let losses = self.losses(&theta);
        if self.family.can_separate() && self.case.estimator == Estimator::Mle {
            let names = [SqErrorUnseparated, KlUnseparated, RenyiUnseparated];
            let values = names
                .into_iter()
                .zip(losses.iter().map(|pair| pair.1))
                .chain([(SeparatedShare, 0.0)])
                .collect();
            return Replicate {
                values,
                estimate: Estimate::Unspecified,
                dataset: Dataset::default(),
            };
        }
        let llr = log_ratio(&theta) / self.case.n as f64;
        let dataset = Dataset {
            first: sample[0].clone(),
            drawn_loss: self.chosen(&losses),
        };
        // Equal statistics must give equal points, whatever the order of the sums.
        let point = theta.iter().map(|x| (x * 1e9).round()).collect();
        let values = losses.into_iter().chain([(self.llr(), llr)]).collect();
        Replicate {
            values,
            dataset,
            estimate: Estimate::Point(point),
        }
    }
}
