//! The tempered posterior of a linear regression whose noise is unknown.
//!
//! The noise variance v has the prior dv/v. Given τ = α/v, the coefficients are Gaussian, so their
//! posterior is a mixture over log τ, which the trapezoid rule integrates. One singular value
//! decomposition of the design, in the prior's units, makes every component diagonal.

use crate::model::InputError;
use crate::model::fitting::FittedTerm;
use crate::numerics::optimise::bisection;
use crate::numerics::quadrature::DEPTH;
use crate::numerics::special::{log_sum_exp, normal_cdf};
use crate::numerics::triangle::Triangle;
use faer::{Col, Mat};
use std::f64::consts::TAU;

pub struct LinearPosterior {
    /// The coefficients are this matrix times coordinates that are independent given τ.
    loadings: Mat<f64>,
    components: Vec<Component>,
    /// log ∫ likelihoodᵅ dπ.
    pub log_evidence: f64,
}

/// The posterior given τ.
struct Component {
    log_weight: f64,
    means: Col<f64>,
    variances: Col<f64>,
}

/// A table in coordinates whose prior is N(0, I), and whose columns are orthogonal.
struct Spectrum {
    /// The length of each column, and the response's part along it.
    modes: Vec<(f64, f64)>,
    /// The squared length of the rest of the response.
    residual: f64,
    alpha: f64,
    rows: f64,
}

impl LinearPosterior {
    /// `triangle` is the factor of the design with the response as one more column.
    pub fn new(
        triangle: &Triangle,
        rows: usize,
        alpha: f64,
        precisions: &[f64],
        noise_estimate: f64,
    ) -> Result<Self, InputError> {
        let (lower, terms) = (&triangle.0, precisions.len());
        let prior_sd = Col::from_fn(terms, |j| precisions[j].sqrt().recip());
        let scaled = lower.get(..terms, ..terms).transpose() * prior_sd.as_diagonal();
        let svd = scaled.thin_svd().map_err(|_| {
            InputError::new("the design could not be factorised: try --standardize")
        })?;
        let along = svd.U().transpose() * lower.row(terms).get(..terms).transpose();
        let spectrum = Spectrum {
            modes: (0..terms).map(|k| (svd.S()[k], along[k])).collect(),
            residual: lower[(terms, terms)].powi(2),
            alpha,
            rows: rows as f64,
        };
        let nodes = spectrum.nodes(noise_estimate);
        let log_evidence = log_sum_exp(&Vec::from_iter(nodes.iter().map(|node| node.1)));
        let components = nodes
            .into_iter()
            .map(|(log_tau, log_mass)| (log_tau, log_mass - log_evidence));
        Ok(Self {
            loadings: prior_sd.as_diagonal() * svd.V(),
            components: components
                .filter(|&(_, log_weight)| log_weight > -DEPTH)
                .map(|(log_tau, log_weight)| spectrum.component(log_tau, log_weight))
                .collect(),
            log_evidence,
        })
    }

    /// A coefficient's mean, standard deviation and equal-tailed interval.
    pub fn term(&self, j: usize, name: &str, level: f64) -> FittedTerm {
        let loading = self.loadings.row(j).to_owned();
        let squares = loading.map(|x| x * x);
        let part = |c: &Component| {
            (
                c.log_weight.exp(),
                &loading * &c.means,
                (&squares * &c.variances).sqrt(),
            )
        };
        let parts = Vec::from_iter(self.components.iter().map(part));
        let average = |f: &dyn Fn(f64, f64) -> f64| {
            parts
                .iter()
                .map(|&(weight, mean, sd)| weight * f(mean, sd))
                .sum::<f64>()
        };
        let mean = average(&|mean, _| mean);
        let sd = average(&|own, sd| sd * sd + (own - mean).powi(2)).sqrt();
        let tail = 0.5 * (1.0 - level);
        let end = |side: f64| {
            let beyond = |x: f64| average(&|own, sd| normal_cdf((side * (own - mean) - x) / sd));
            // By Cantelli's inequality the end is within sd/√tail of the mean.
            let furthest = sd / tail.sqrt();
            mean + side * bisection(|x| beyond(x) > tail, -furthest, furthest, 60)
        };
        FittedTerm {
            name: name.into(),
            mean,
            sd,
            interval: (end(-1.0), end(1.0)),
            ..FittedTerm::default()
        }
    }
}

impl Spectrum {
    /// Values of log τ, with the logarithm of the mass of likelihoodᵅ·π that each stands for.
    fn nodes(&self, noise_estimate: f64) -> Vec<(f64, f64)> {
        let shape = 0.5 * self.alpha * self.rows;
        let step = (0.8 / shape.sqrt()).min(0.3);
        // The residuals alone put the density DEPTH below its peak here.
        let least_squares = noise_estimate * (self.rows - self.modes.len() as f64);
        let highest = (4.0 * (shape + DEPTH) / least_squares).ln();
        // Below this the data say nothing, and the density is ∝ τ^shape.
        let total: f64 = self.modes.iter().map(|(s, z)| s * s + z * z).sum();
        let lowest = -(total + self.residual).ln() - 25.0;
        let places = (0..)
            .map(|k| lowest + step * f64::from(k))
            .take_while(|&at| at < highest);
        let mut nodes = Vec::from_iter(places.map(|at| (at, self.log_density(at) + step.ln())));
        nodes[0].1 -= (-(-shape * step).exp_m1()).ln();
        nodes
    }

    /// log ∫ likelihoodᵅ dπ over the coefficients, at this noise.
    fn log_density(&self, log_tau: f64) -> f64 {
        let tau = log_tau.exp();
        let cost = |&(s, z): &(f64, f64)| (tau * s * s).ln_1p() + tau * z * z / (1.0 + tau * s * s);
        let misfit = self.modes.iter().map(cost).sum::<f64>() + tau * self.residual;
        0.5 * (self.alpha * self.rows * (log_tau - (TAU * self.alpha).ln()) - misfit)
    }

    fn component(&self, log_tau: f64, log_weight: f64) -> Component {
        let (tau, modes) = (log_tau.exp(), &self.modes);
        let variances = Col::from_fn(modes.len(), |k| (1.0 + tau * modes[k].0.powi(2)).recip());
        let means = Col::from_fn(modes.len(), |k| {
            tau * modes[k].0 * modes[k].1 * variances[k]
        });
        Component {
            log_weight,
            means,
            variances,
        }
    }
}
