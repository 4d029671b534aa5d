//! A linear-Gaussian model in the Posterior and Divergences views.

use super::LinearGaussian;
use super::forms::Shrinkage;
use super::spectrum::Mode;
use crate::contract::growth::Growth;
use crate::contract::joint::Joint;
use crate::contract::pictures::{Ellipse, Fitted, Marginal, Objective, Pictures, Plane, Section};
use crate::contract::{Estimator, Quantity, Sampling};
use crate::numerics::linear_grid;
use crate::numerics::random::Streams;
use crate::numerics::special::normal_density;

impl LinearGaussian {
    pub(super) fn draw_noise(&self, streams: &mut Streams) -> Vec<f64> {
        let mut noise = vec![0.0; self.facts.dimension];
        self.spectrum.draw_noise(streams, &mut noise);
        noise
    }

    /// An original coordinate of the vector whose component in direction j is `component`(j, mode).
    pub(super) fn coordinate(
        &self,
        coordinate: usize,
        component: impl Fn(usize, Mode) -> f64,
    ) -> f64 {
        let loadings = self.spectrum.loadings(coordinate).into_iter();
        loadings
            .map(|(j, weight)| weight * component(j, self.spectrum.direction(j)))
            .sum()
    }

    /// An entry, in the original coordinates, of the matrix with these eigenvalues.
    pub(super) fn entry(&self, row: usize, column: usize, eigenvalue: impl Fn(Mode) -> f64) -> f64 {
        let other = self.spectrum.loadings(column);
        let weight = |j| {
            other
                .iter()
                .find(|other| other.0 == j)
                .map_or(0.0, |other| other.1)
        };
        self.coordinate(row, |j, mode| weight(j) * eigenvalue(mode))
    }

    pub(super) fn fitted_mean(&self, coordinate: usize, n: f64, noise: &[f64]) -> f64 {
        self.coordinate(coordinate, |j, mode| {
            let shrinkage = self.shrinkage(mode, n);
            shrinkage.weight * mode.truth + shrinkage.spread() * noise[j]
        })
    }

    pub(super) fn fitted_covariance(
        &self,
        estimator: Estimator,
        n: f64,
        row: usize,
        column: usize,
    ) -> f64 {
        match estimator {
            Estimator::MeanField if row != column => 0.0,
            Estimator::MeanField => self.conditional(row, n).variance,
            _ => self.entry(row, column, |mode| self.shrinkage(mode, n).variance),
        }
    }

    pub(super) fn true_coordinate(&self, coordinate: usize) -> f64 {
        self.coordinate(coordinate, |_, mode| mode.truth)
    }
}

impl Pictures for LinearGaussian {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, localisation: f64) -> Option<Marginal<'_>> {
        let (n, truth) = (sampling.n as f64, self.true_coordinate(0));
        let within = self.fitted_covariance(self.estimator, n, 0, 0);
        let total = within + self.entry(0, 0, |mode| self.shrinkage(mode, n).spread().powi(2));
        let centre = self.coordinate(0, |_, mode| self.shrinkage(mode, n).weight * mode.truth);
        let reach = 4.5 * total.sqrt();
        let grid = linear_grid(truth.min(centre - reach), truth.max(centre + reach), 241);
        let heights = |grid: &[f64], mean, variance| -> Vec<f64> {
            grid.iter()
                .map(|&x| normal_density(x, mean, variance))
                .collect()
        };
        // exp(−t·D_α)·π is the posterior of strength αt for a sample that hits θ₀ exactly.
        let drawn_in = |t: f64| {
            let local = |mode| Shrinkage::new(mode, n, self.alpha * t);
            let mean = self.coordinate(0, |_, mode| local(mode).weight * mode.truth);
            heights(&grid, mean, self.entry(0, 0, |mode| local(mode).variance))
        };
        let is_posterior = self.estimator.is_posterior();
        let points = grid.clone();
        Some(Marginal {
            axis: "θ₁".into(),
            discrete: false,
            truth: Some(truth),
            prior: is_posterior.then(|| drawn_in(0.0)),
            localised_prior: is_posterior.then(|| drawn_in(localisation)),
            average: Some(heights(&grid, centre, total)),
            draw: Box::new(move |streams| {
                let mean = self.fitted_mean(0, n, &self.draw_noise(streams));
                if is_posterior {
                    Fitted::Law(heights(&points, mean, within))
                } else {
                    Fitted::Point(mean)
                }
            }),
            grid,
        })
    }

    fn plane(&self, Sampling { n, .. }: Sampling, streams: &mut Streams) -> Option<Plane> {
        if self.facts.dimension < 2 || !self.estimator.is_posterior() {
            return None;
        }
        let (n, noise) = (n as f64, self.draw_noise(streams));
        let ellipse = |estimator| Ellipse {
            estimator,
            mean: [0, 1].map(|j| self.fitted_mean(j, n, &noise)),
            variances: [0, 1].map(|j| self.fitted_covariance(estimator, n, j, j)),
            covariance: self.fitted_covariance(estimator, n, 0, 1),
            simulated: false,
        };
        let mean_field = self
            .spectrum
            .rotation
            .as_ref()
            .map(|_| Estimator::MeanField);
        Some(Plane {
            axes: ["θ₁".into(), "θ₂".into()],
            truth: [0, 1].map(|j| self.true_coordinate(j)),
            ellipses: [Estimator::Tempered]
                .into_iter()
                .chain(mean_field)
                .map(ellipse)
                .collect(),
        })
    }

    fn joint(&self, Sampling { n, .. }: Sampling, streams: &mut Streams) -> Option<Joint> {
        let (n, noise) = (n as f64, self.draw_noise(streams));
        let entry = |(row, column)| self.fitted_covariance(self.estimator, n, row, column);
        Some(Joint::gaussian(
            ["θ₁", "θ₂"],
            [0, 1].map(|j| self.true_coordinate(j)),
            [0, 1].map(|j| self.fitted_mean(j, n, &noise)),
            [(0, 0), (0, 1), (1, 1)].map(entry),
        ))
    }

    /// Along the first eigenvector of A, where the objective separates from the other directions.
    fn objective(&self, n: u64, streams: &mut Streams) -> Option<Objective> {
        let (n, z) = (n as f64, self.draw_noise(streams)[0]);
        let (mode, strength) = (self.spectrum.direction(0), n * self.alpha);
        let fit = self.shrinkage(mode, n);
        let (sample_error, evidence) = (fit.noise * z, fit.mean_terms(Quantity::FreeEnergy));
        self.estimator.is_posterior().then(|| Objective {
            posterior_mean: fit.weight * (mode.truth + sample_error),
            posterior_sd: fit.variance.sqrt(),
            free_energy: fit.variance_term(Quantity::FreeEnergy)
                + evidence.constant
                + (evidence.along + evidence.square * z) * z,
            terms: Box::new(move |mean, sd| {
                let error = mean - mode.truth;
                let llr = mode.precision * (0.5 * (error * error + sd * sd) - error * sample_error);
                let ratio = sd * sd / mode.prior_var;
                (
                    strength * llr,
                    0.5 * (ratio - 1.0 - ratio.ln() + mean * mean / mode.prior_var),
                )
            }),
        })
    }

    fn section(&self) -> Option<Section<'_>> {
        let (truth, fisher) = (
            self.true_coordinate(0),
            self.spectrum.coordinate_precision(0),
        );
        let reach = 4.0 / fisher.sqrt();
        Some(Section {
            axis: "θ₁".into(),
            truth,
            range: (truth - reach, truth + reach),
            fisher: (!self.truth.is_wrong()).then_some(fisher),
            at: Box::new(move |theta, order| {
                let kl = 0.5 * fisher * (theta - truth).powi(2);
                self.truth.divergences(kl, order)
            }),
        })
    }
}
