//! The logistic model in the Posterior and Divergences views.

use super::Logistic;
use super::mle::NO_MLE;
use super::population::Population;
use super::posterior::PosteriorSampler;
use crate::contract::growth::Growth;
use crate::contract::joint::Joint;
use crate::contract::pictures::{Divergences, Ellipse, Fitted, Marginal, Pictures, Plane, Section};
use crate::contract::{Estimator, Sampling};
use crate::inference::{self, Family, Gaussian, Summary, optimise};
use crate::numerics::cancel::Cancel;
use crate::numerics::linear_grid;
use crate::numerics::random::Streams;
use crate::numerics::special::normal_density;

const GRID_POINTS: usize = 161;
const PICTURE_DRAWS: usize = 2048;

impl Pictures for Logistic {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let (n, cancel) = (sampling.n, sampling.cancel.clone());
        let (truth, is_posterior) = (self.population.truth[0], self.estimator.is_posterior());
        let (centre, reach) = if self.estimator.has_prior() {
            let average = PosteriorSampler::new(self, sampling)
                .bracket
                .reference
                .summary();
            (average.mean[0], 4.0 * average.covariance[(0, 0)].sqrt())
        } else {
            let expected = self
                .population
                .expected(n as f64)
                .mle(&cancel)?
                .law
                .summary();
            (truth, 6.0 * expected.covariance[(0, 0)].sqrt())
        };
        let (low, high) = ((centre - reach).min(truth), (centre + reach).max(truth));
        let grid = linear_grid(low, high, GRID_POINTS);
        let prior = is_posterior.then(|| normal_curve(&grid, &self.prior()));
        let points = grid.clone();
        let draw = move |streams: &mut Streams| self.first_coordinate(n, &points, &cancel, streams);
        Some(Marginal {
            axis: self.axes[0].clone(),
            grid,
            discrete: false,
            truth: Some(truth),
            prior,
            localised_prior: None,
            average: None,
            draw: Box::new(draw),
        })
    }

    fn plane(&self, sampling: Sampling, streams: &mut Streams) -> Option<Plane> {
        let axes = [self.axes[0].clone(), self.axes.get(1)?.clone()];
        let (sample, cancel) = (self.draw(sampling.n, &mut streams.data), sampling.cancel);
        let target = sample.target(&self.prior_precisions, cancel);
        let full_rank = optimise(&target, Family::FullRank);
        let tempered = inference::sample_log_concave(
            &target,
            &full_rank,
            PICTURE_DRAWS,
            &mut streams.posterior,
        );
        let ellipse = |estimator,
                       Summary {
                           mean, covariance, ..
                       }| Ellipse {
            estimator,
            mean: [mean[0], mean[1]],
            variances: [covariance[(0, 0)], covariance[(1, 1)]],
            covariance: covariance[(0, 1)],
            simulated: estimator == Estimator::Tempered,
        };
        let ellipses = vec![
            ellipse(Estimator::Tempered, tempered.summary),
            ellipse(
                Estimator::MeanField,
                optimise(&target, Family::MeanField).law.summary(),
            ),
            ellipse(Estimator::FullRank, full_rank.law.summary()),
        ];
        let truth = &self.population.truth;
        Some(Plane {
            axes,
            truth: [truth[0], truth[1]],
            ellipses,
        })
    }

    fn joint(&self, sampling: Sampling, streams: &mut Streams) -> Option<Joint> {
        let sample = self.draw(sampling.n, &mut streams.data);
        let target = sample.target(&self.prior_precisions, sampling.cancel);
        let guide = self.guide(&sample, sampling.cancel).law;
        let log_density = |columns: [Vec<f64>; 2]| {
            let points = faer::Mat::from_fn(columns[0].len(), 2, |s, j| columns[j][s]);
            if self.estimator.is_variational() {
                return guide.log_densities(points.as_ref());
            }
            let energies = inference::LogDensity::energies(&target, points.as_ref());
            (0..points.nrows()).map(|s| -energies.total(s)).collect()
        };
        // A skewed posterior reaches further than its guide.
        let bulk = [0, 1].map(|j| [-4.0, 4.0].map(|z| guide.mean[j] + z * guide.sd(j)));
        let (axes, truth) = ([0, 1].map(|j| &self.axes[j][..]), &self.population.truth);
        let rows = inference::LogDensity::rows(&target);
        Some(Joint::new(
            axes,
            [truth[0], truth[1]],
            bulk,
            rows,
            log_density,
        ))
    }

    fn section(&self) -> Option<Section<'_>> {
        let (population, fisher) = (&self.population, self.fisher[(0, 0)]);
        let at = move |value: f64, order: f64| {
            let mut moved = population.truth.clone();
            moved[0] = value;
            let losses = population.losses(moved.transpose().as_mat(), order);
            let reversed = Population::new(population.design.clone(), moved);
            let reverse_kl = reversed
                .losses(population.truth.transpose().as_mat(), order)
                .kl;
            Divergences {
                kl: losses.kl,
                reverse_kl,
                renyi: losses.renyi,
            }
        };
        let (truth, reach) = (population.truth[0], 3.0 / fisher.sqrt());
        Some(Section {
            axis: self.axes[0].clone(),
            truth,
            range: (truth - reach, truth + reach),
            fisher: Some(fisher),
            at: Box::new(at),
        })
    }
}

impl Logistic {
    fn first_coordinate(
        &self,
        n: u64,
        grid: &[f64],
        cancel: &Cancel,
        streams: &mut Streams,
    ) -> Fitted {
        if self.estimator == Estimator::Mle {
            let mle = self.population.draw(n, 1.0, &mut streams.data).mle(cancel);
            return mle.map_or(Fitted::Missing(NO_MLE), |fit| {
                Fitted::Point(fit.law.mean[0])
            });
        }
        let sample = self.draw(n, &mut streams.data);
        if self.estimator.is_point() {
            return Fitted::Point(
                self.fit(&sample, cancel, &mut streams.posterior)
                    .summary
                    .mean[0],
            );
        }
        let guide = self.guide(&sample, cancel);
        if self.estimator.is_variational() {
            return Fitted::Law(normal_curve(grid, &guide.law));
        }
        let target = sample.target(&self.prior_precisions, cancel);
        let posterior =
            inference::sample_log_concave(&target, &guide, PICTURE_DRAWS, &mut streams.posterior);
        Fitted::Law(grid.iter().map(|&x| posterior.first_density(x)).collect())
    }
}

fn normal_curve(grid: &[f64], law: &Gaussian) -> Vec<f64> {
    let variance = law.sd(0).powi(2);
    grid.iter()
        .map(|&x| normal_density(x, law.mean[0], variance))
        .collect()
}
