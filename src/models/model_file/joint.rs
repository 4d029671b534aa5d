//! The density of one dataset's posterior over two coordinates, on the parameters' own scale.

use super::estimate::Law;
use super::fitter::Fitter;
use crate::contract::joint::Joint;
use crate::inference::LogDensity;
use crate::language::{Observations, Prior, matrix_of};

/// The mass that may lie beyond each side of the picture.
const HIDDEN_MASS: f64 = 5e-4;

/// θ at a natural point, and the logarithm of its Jacobian. None outside the prior's support.
fn unconstrained(prior: &Prior, natural: [f64; 2]) -> Option<([f64; 2], f64)> {
    let theta: [f64; 2] = prior.unconstrained(&natural).try_into().ok()?;
    let log_slope = |j: usize| {
        let inverse_distances = prior
            .bounds(&theta[..j])
            .map(|end| (natural[j] - end).abs().recip());
        let slope: f64 = inverse_distances.iter().sum();
        if slope > 0.0 { slope.ln() } else { 0.0 }
    };
    Some((theta, log_slope(0) + log_slope(1)))
}

/// The stretch that holds nearly all of the weight.
fn bulk(values: &[f64], weights: &[f64]) -> Option<[f64; 2]> {
    let mut pairs = Vec::from_iter(values.iter().copied().zip(weights.iter().copied()));
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let is_past_hidden = || {
        let mut passed = 0.0;
        move |pair: &&(f64, f64)| {
            passed += pair.1;
            passed > HIDDEN_MASS
        }
    };
    let ends = [
        pairs.iter().find(is_past_hidden())?,
        pairs.iter().rfind(is_past_hidden())?,
    ];
    Some(ends.map(|pair| pair.0)).filter(|ends| ends.iter().all(|end| end.is_finite()))
}

impl Fitter<'_> {
    /// `law` is the estimator's for `data`. None unless it is a density of two coordinates.
    pub fn joint(&self, data: &Observations, law: &Law) -> Option<Joint> {
        let (problem, target) = (self.problem(), self.posterior(data));
        let (prior, terms) = (&problem.instance().prior, &problem.instance().terms);
        if problem.dimension() != 2 || matches!(law, Law::Point(_)) {
            return None;
        }
        let points = law.points(problem);
        let [first, second] = [0, 1].map(|j| bulk(&points.naturals[j], &points.weights));
        let log_density = |[xs, ys]: [Vec<f64>; 2]| {
            let places = xs
                .iter()
                .zip(ys)
                .map(|(&x, y)| unconstrained(prior, [x, y]));
            let places = Vec::from_iter(places);
            let column = |j: usize| places.iter().flatten().map(|place| place.0[j]).collect();
            let thetas = matrix_of(&[column(0), column(1)]);
            let mut logs = match law {
                Law::Gaussian(gaussian, _) => gaussian.log_densities(thetas.as_ref()),
                _ => {
                    let energies = target.energies(thetas.as_ref());
                    (0..thetas.nrows()).map(|s| -energies.total(s)).collect()
                }
            }
            .into_iter();
            let log = |place: &Option<([f64; 2], f64)>| Some(place.as_ref()?.1 + logs.next()?);
            let logs = places.iter().map(log);
            logs.map(|log| log.unwrap_or(f64::NEG_INFINITY)).collect()
        };
        let truth = &problem.reference.natural;
        Some(Joint::new(
            [&terms[0], &terms[1]],
            [truth[0], truth[1]],
            [first?, second?],
            target.rows(),
            log_density,
        ))
    }
}
