//! The θ against which errors are measured, and the model's shape there.

use super::modes::{all_modes, distinct, point_of, start_at};
use super::population::{Averaged, Population};
use super::truth::Truth;
use crate::contract::InputError;
use crate::inference::mode_from;
use crate::numerics::cancel::Cancel;
use faer::{Mat, Side};

/// K is minimised as the posterior of this many observations, which sets the search's tolerance.
const POWER: f64 = 1e4;
/// Energies at that power which differ by less are equal.
const TIED: f64 = 1e-5;

pub struct Reference {
    /// θ₀, or θ* if the model is wrong.
    pub theta: Vec<f64>,
    pub natural: Vec<f64>,
    /// None unless the model is regular there.
    pub curvature: Option<Curvature>,
    /// If several θ fit the truth equally well, all of them.
    pub twins: Vec<Vec<f64>>,
    /// The size of the sample that gave θ*, if that is not exact.
    pub drawn_rows: Option<usize>,
}

/// J and V: the expected Hessian of −log p, and the variance of its gradient.
pub struct Curvature {
    pub hessian: Mat<f64>,
    pub score_variance: Mat<f64>,
}

impl Reference {
    pub fn new(truth: &Truth, sketch: &Population) -> Result<Self, InputError> {
        let (instance, never, fine) =
            (&truth.instance, &Cancel::default(), Population::fine(truth));
        let rough = Averaged {
            truth,
            population: Some(sketch),
            power: POWER,
            has_prior: true,
            cancel: never,
        };
        let polished = |target: Averaged, starts: &[_]| {
            distinct(Vec::from_iter(
                starts.iter().map(|start| mode_from(&target, start)),
            ))
        };
        let modes = Vec::from_iter(
            all_modes(&rough, &truth.theta)
                .into_iter()
                .map(|mode| mode.law),
        );
        let minima = polished(
            Averaged {
                has_prior: false,
                ..rough
            },
            &modes,
        );
        let tied = minima
            .iter()
            .filter(|minimum| minimum.objective - minima[0].objective < TIED);
        let twins = Some(Vec::from_iter(tied.map(|minimum| point_of(&minimum.law))))
            .filter(|all| all.len() > 1)
            .unwrap_or_default();

        let (mut theta, mut hessian) = (truth.theta.clone(), None);
        if truth.is_wrong() {
            let population = (instance.is_smooth || truth.has_rows()).then_some(&fine);
            let mut starts = vec![start_at(&theta)];
            starts.extend(
                minima
                    .into_iter()
                    .take(4)
                    .map(|minimum| minimum.law)
                    .filter(|_| !truth.is_rows),
            );
            let mut minima = polished(
                Averaged {
                    population,
                    has_prior: false,
                    ..rough
                },
                &starts,
            );
            let least = minima.first().map_or(0.0, |best| best.objective);
            minima.retain(|minimum| minimum.converged && minimum.objective < least + TIED);
            let distance =
                |law: &crate::inference::Gaussian| (&law.mean - &starts[0].mean).norm_l2();
            let best = minima
                .into_iter()
                .min_by(|a, b| distance(&a.law).total_cmp(&distance(&b.law)));
            let best = best.filter(|best| fits(truth, &point_of(&best.law))).ok_or_else(|| {
                instance.error_at_truth(
                    "no single θ brings the model nearest to this truth: its KL is infinite, \
                     as when its tails or its support are wider, or is least at an edge or along a ridge",
                )
            })?;
            (theta, hessian) = (
                point_of(&best.law),
                Some(&best.law.root * best.law.root.transpose() / POWER),
            );
        }
        let score_variance = fine.score_variance(truth, &theta);
        let curvature = Curvature {
            hessian: hessian.unwrap_or_else(|| score_variance.clone()),
            score_variance,
        };
        // A sample splits a singular θ₀, such as 0 for a², into twins that the population lacks.
        let is_split =
            !sketch.is_exact && !instance.support_moves && !is_definite(&curvature.hessian);
        Ok(Self {
            natural: instance.prior.natural(&theta),
            curvature: Some(curvature)
                .filter(|found| !instance.support_moves && is_definite(&found.hessian)),
            drawn_rows: (truth.is_wrong() && !fine.is_exact).then_some(fine.rows.weights.len()),
            theta,
            twins: if is_split { Vec::new() } else { twins },
        })
    }
}

/// Whether K(θ) is finite, as far as one row of inputs shows.
fn fits(truth: &Truth, theta: &[f64]) -> bool {
    let inputs = truth.inputs(1, &mut crate::numerics::random::Streams::new(0, 0, 0).data);
    truth.law().is_none_or(|law| {
        let (model, law) = (
            truth.instance.model.cases(theta, &inputs),
            law.cases(&truth.theta, &inputs),
        );
        model.at(0).gap_from(&law.at(0), 0.5).kl.is_finite()
    })
}

/// Whether each coordinate keeps some information once the earlier ones are known.
fn is_definite(matrix: &Mat<f64>) -> bool {
    let keeps_digits = |root: faer::MatRef<f64>| {
        (0..root.nrows()).all(|j| root[(j, j)].powi(2) > 1e-13 * matrix[(j, j)] + 1e-28)
    };
    matrix.is_all_finite()
        && matrix
            .llt(Side::Lower)
            .is_ok_and(|factor| keeps_digits(factor.L()))
}
