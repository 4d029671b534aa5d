//! The tempered posterior of a linear regression, and its predictions.
//!
//! An unknown noise variance v has the prior dv/v. Given τ = α/v, the coefficients are Gaussian, so their
//! posterior is a mixture over log τ, which the trapezoid rule integrates. One singular value
//! decomposition of the design, in the prior's units, makes every component diagonal.

use crate::contract::InputError;
use crate::contract::fitting::FittedTerm;
use crate::inference::{normals, systematic};
use crate::language::{Columns, columns_of};
use crate::numerics::optimise::bisection;
use crate::numerics::quadrature::DEPTH;
use crate::numerics::random::Generator;
use crate::numerics::special::{log_sum_exp, normal_cdf};
use crate::numerics::triangular::TriangularFactor;
use faer::{Col, Mat, RowRef};
use rand::seq::SliceRandom;
use std::f64::consts::TAU;

#[derive(Clone, Copy)]
pub enum Noise {
    /// Its variance.
    Known(f64),
    Unknown,
}

pub struct LinearPosterior {
    /// The coefficients are this matrix times coordinates that are independent given τ.
    loadings: Mat<f64>,
    /// Those of the `nodes` that have any weight.
    components: Vec<Component>,
    spectrum: Spectrum,
    /// Each log τ, with its log weight.
    nodes: Vec<(f64, f64)>,
    /// log ∫ likelihoodᵅ dπ, where the noise is unknown.
    pub log_evidence: f64,
}

/// The posterior given τ.
struct Component {
    log_tau: f64,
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
        triangle: &TriangularFactor,
        rows: usize,
        alpha: f64,
        precisions: &[f64],
        noise: Noise,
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
        let mut nodes = match noise {
            Noise::Known(variance) => vec![((alpha / variance).ln(), 0.0)],
            Noise::Unknown => spectrum.nodes(),
        };
        let log_evidence = log_sum_exp(&Vec::from_iter(nodes.iter().map(|node| node.1)));
        nodes.iter_mut().for_each(|node| node.1 -= log_evidence);
        let weighty = nodes.iter().filter(|node| node.1 > -DEPTH);
        Ok(Self {
            loadings: prior_sd.as_diagonal() * svd.V(),
            components: weighty.map(|&node| spectrum.component(node)).collect(),
            spectrum,
            nodes,
            log_evidence,
        })
    }

    /// For one of the posterior's own rows, log p(y∣all the rows), and log p(y∣the others), which
    /// is log E p^(1−α) − log E p^(−α). That is None if the row alone fixes its fitted value, or
    /// moves the noise out of the components' reach.
    pub fn own_row(&self, predictors: RowRef<f64>, response: f64) -> (f64, Option<f64>) {
        let Spectrum { alpha, rows, .. } = self.spectrum;
        let predict = self.predictor(predictors, response);
        let parts = Vec::from_iter(self.components.iter().map(predict));
        let log_moments =
            |power: f64| Vec::from_iter(parts.iter().map(|part| part.log_moment(power)));
        let mut without = log_moments(-alpha);
        if self.nodes.len() > 1 && self.nodes[0].1 > -DEPTH {
            without[0] += self.spectrum.log_series(rows - 1.0) - self.spectrum.log_series(rows);
        }
        let log_total = log_sum_exp(&without);
        let is_within_reach = parts.len() == 1 || without[parts.len() - 1] < log_total - 15.0;
        let keeps_digits = parts
            .iter()
            .all(|part| alpha * part.precision * part.variance < 1.0 - 1e-7);
        let left_out = || log_sum_exp(&log_moments(1.0 - alpha)) - log_total;
        (
            log_sum_exp(&log_moments(1.0)),
            (is_within_reach && keeps_digits).then(left_out),
        )
    }

    /// log p(y) for another row. An outlier is explained by a noise that has almost no weight.
    pub fn new_row(&self, predictors: RowRef<f64>, response: f64) -> f64 {
        let predict = self.predictor(predictors, response);
        let log_density =
            |&node: &(f64, f64)| predict(&self.spectrum.component(node)).log_moment(1.0);
        log_sum_exp(&Vec::from_iter(self.nodes.iter().map(log_density)))
    }

    fn predictor(
        &self,
        predictors: RowRef<f64>,
        response: f64,
    ) -> impl Fn(&Component) -> Prediction {
        let loading = predictors * &self.loadings;
        let (squares, log_alpha) = (loading.map(|x| x * x), self.spectrum.alpha.ln());
        move |component| Prediction {
            log_weight: component.log_weight,
            residual: response - &loading * &component.means,
            variance: &squares * &component.variances,
            precision: (component.log_tau - log_alpha).exp(),
            log_peak: 0.5 * (component.log_tau - log_alpha - TAU.ln()),
        }
    }

    /// Independent draws, a column for each coefficient.
    pub fn draws(&self, count: usize, random: &mut Generator) -> Columns {
        let weights = Vec::from_iter(self.components.iter().map(|c| c.log_weight.exp()));
        let mut chosen = systematic(&weights, count, random);
        chosen.shuffle(random);
        let noise = normals(count, self.loadings.ncols(), random);
        let coordinates = Mat::from_fn(count, noise.ncols(), |s, k| {
            let component = &self.components[chosen[s]];
            component.means[k] + component.variances[k].sqrt() * noise[(s, k)]
        });
        columns_of((coordinates * self.loadings.transpose()).as_ref())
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

/// How one component predicts a row.
struct Prediction {
    log_weight: f64,
    residual: f64,
    /// Of the fitted value.
    variance: f64,
    /// Of the noise, and the logarithm of its density at 0.
    precision: f64,
    log_peak: f64,
}

impl Prediction {
    /// The logarithm of the component's weight times E p(y∣θ)^`power`.
    fn log_moment(&self, power: f64) -> f64 {
        let widening = power * self.precision * self.variance;
        let misfit = power * self.precision * self.residual.powi(2) / (1.0 + widening);
        self.log_weight + power * self.log_peak - 0.5 * (widening.ln_1p() + misfit)
    }
}

impl Spectrum {
    /// The spacing of the nodes in log τ: under one of its posterior's standard deviations.
    fn step(&self) -> f64 {
        (0.8 / (0.5 * self.alpha * self.rows).sqrt()).min(0.3)
    }

    /// Values of log τ, with the logarithm of the mass of likelihoodᵅ·π that each stands for.
    fn nodes(&self) -> Vec<(f64, f64)> {
        let (shape, step) = (0.5 * self.alpha * self.rows, self.step());
        let total: f64 = self.modes.iter().map(|(s, z)| s * s + z * z).sum();
        // The residuals alone put the density DEPTH below its peak here.
        let highest = (4.0 * (shape + DEPTH) / self.residual.max(1e-60 * total)).ln();
        // Below this the data say nothing, and the density is ∝ τ^shape.
        let lowest = -(total + self.residual).ln() - 25.0;
        let places = (0..)
            .map(|k| lowest + step * f64::from(k))
            .take_while(|&at| at < highest);
        let mut nodes = Vec::from_iter(places.map(|at| (at, self.log_density(at) + step.ln())));
        nodes[0].1 += self.log_series(self.rows);
        nodes
    }

    /// The lowest node stands for all below it: a geometric series, whose ratio depends on the rows.
    fn log_series(&self, rows: f64) -> f64 {
        -(-(-0.5 * self.alpha * rows * self.step()).exp_m1()).ln()
    }

    /// log ∫ likelihoodᵅ dπ over the coefficients, at this noise.
    fn log_density(&self, log_tau: f64) -> f64 {
        let tau = log_tau.exp();
        let cost = |&(s, z): &(f64, f64)| (tau * s * s).ln_1p() + tau * z * z / (1.0 + tau * s * s);
        let misfit = self.modes.iter().map(cost).sum::<f64>() + tau * self.residual;
        0.5 * (self.alpha * self.rows * (log_tau - (TAU * self.alpha).ln()) - misfit)
    }

    fn component(&self, (log_tau, log_weight): (f64, f64)) -> Component {
        let (tau, modes) = (log_tau.exp(), &self.modes);
        let variances = Col::from_fn(modes.len(), |k| (1.0 + tau * modes[k].0.powi(2)).recip());
        let means = Col::from_fn(modes.len(), |k| {
            tau * modes[k].0 * modes[k].1 * variances[k]
        });
        Component {
            log_tau,
            log_weight,
            means,
            variances,
        }
    }
}
