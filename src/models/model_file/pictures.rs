//! A typed model in the Posterior and Divergences views, on the parameters' own scale.

use super::estimate::{Law, Points};
use super::fitter::Fitter;
use super::lattice::average;
use super::losses::mean_gap;
use super::problem::Problem;
use super::truth::WeightedRows;
use crate::contract::growth::Growth;
use crate::contract::joint::Joint;
use crate::contract::pictures::{Divergences, Ellipse, Fitted, Marginal, Pictures, Plane, Section};
use crate::contract::{Estimator, Sampling};
use crate::numerics::linear_grid;
use crate::numerics::random::Streams;

const GRID_POINTS: usize = 161;
/// Datasets and draws from each that set the range of the Posterior view.
const RANGE_DATASETS: usize = 16;
const RANGE_DRAWS: usize = 32;
const PICTURE_DRAWS: usize = 2048;

impl Problem {
    fn fitter(&self, sampling: Sampling) -> Option<Fitter<'_>> {
        let mut fitter = (sampling.n <= Self::largest_n(self.instance()))
            .then(|| Fitter::new(self, sampling))?;
        fitter.plan.budget.draws = PICTURE_DRAWS;
        Some(fitter)
    }

    /// The inputs' exact law, if a section can afford it at each of its points.
    fn section_inputs(&self) -> Option<WeightedRows> {
        let most = if self.has_closed_gaps() { 2_000 } else { 200 };
        self.truth
            .exact_inputs()
            .filter(|inputs| inputs.weights.len() <= most)
    }

    /// The first coordinate's natural value, which no other coordinate affects.
    pub(super) fn first_natural(&self, first: f64) -> f64 {
        self.instance()
            .prior
            .natural(&[&[first], &self.reference.theta[1..]].concat())[0]
    }

    /// Natural values that hold nearly all of ρ̄, closer together around a narrow mode.
    fn grid(&self, fitter: &Fitter, mut streams: Streams) -> Vec<f64> {
        let mut firsts = Vec::new();
        for _ in 0..RANGE_DATASETS {
            let estimate = fitter.estimate(
                self.estimator,
                &fitter.draw(&mut streams.data),
                &mut streams.posterior,
            );
            firsts.extend(
                estimate
                    .law
                    .draws(RANGE_DRAWS, &mut streams.posterior)
                    .col(0)
                    .iter()
                    .map(|&first| self.first_natural(first)),
            );
        }
        let held = firsts.into_iter().filter(|first| first.is_finite());
        let (low, high) = held.fold(
            (self.reference.natural[0], self.reference.natural[0]),
            |(low, high), x| (low.min(x), high.max(x)),
        );
        let margin = (if self.estimator.is_point() { 0.5 } else { 0.2 } * (high - low))
            .max(1e-9 * (1.0 + high.abs()));
        let [floor, ceiling] = self.instance().prior.bounds(&[]);
        let (low, high) = (
            (low - margin).max(floor + 1e-3 * (low - floor).min(margin)),
            (high + margin).min(ceiling - 1e-3 * (ceiling - high).min(margin)),
        );
        let mut grid = linear_grid(low, high, GRID_POINTS);
        for mode in &fitter.modes {
            let [left, right] = [-8.0, 8.0].map(|reach| {
                self.first_natural(mode.law.mean[0] + reach * mode.law.sd(0))
                    .clamp(low, high)
            });
            if right - left < 0.3 * (high - low) {
                grid.extend(linear_grid(left, right, GRID_POINTS / 2));
            }
        }
        grid.sort_by(f64::total_cmp);
        grid.dedup();
        grid
    }
}

impl Pictures for Problem {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let (fitter, prior) = (self.fitter(sampling)?, &self.instance().prior);
        let grid = self.grid(&fitter, sampling.pilot());
        let (firsts, slopes): (Vec<f64>, Vec<f64>) = grid
            .iter()
            .map(|&natural| prior.first_unconstrained(natural))
            .unzip();
        let draw = move |streams: &mut Streams| {
            let data = fitter.draw(&mut streams.data);
            let estimate = fitter.estimate(self.estimator, &data, &mut streams.posterior);
            let heights = |density: &dyn Fn(f64) -> f64| {
                Fitted::Law(
                    firsts
                        .iter()
                        .zip(&slopes)
                        .map(|(&first, slope)| slope * density(first))
                        .collect(),
                )
            };
            match fitter
                .refined(&estimate, &data)
                .as_ref()
                .unwrap_or(&estimate.law)
            {
                Law::Point(theta) if estimate.converged => {
                    Fitted::Point(self.first_natural(theta[0]))
                }
                Law::Point(_) => Fitted::Missing("the search found no estimate inside Θ"),
                law => heights(&|first| law.first_density(first)),
            }
        };
        let mut marginal = Marginal::new(&self.instance().terms[0], grid.clone(), draw)
            .with_truth(self.reference.natural[0]);
        marginal.prior = self
            .estimator
            .is_posterior()
            .then(|| prior.first_densities(&grid));
        Some(marginal)
    }

    fn plane(&self, sampling: Sampling, streams: &mut Streams) -> Option<Plane> {
        let (terms, truth) = (&self.instance().terms, &self.reference.natural);
        let (axes, fitter) = ([&*terms[0], terms.get(1)?], self.fitter(sampling)?);
        let data = fitter.draw(&mut streams.data);
        let ellipse = |&estimator: &Estimator| {
            let estimate = fitter.estimate(estimator, &data, &mut streams.posterior);
            let points = estimate.law.points(self);
            let (mean, Points { naturals, weights }) = (points.mean(), &points);
            let moment = |i: usize, j: usize| {
                average(
                    weights,
                    &Vec::from_iter(
                        naturals[i]
                            .iter()
                            .zip(&naturals[j])
                            .map(|(x, y)| (x - mean[i]) * (y - mean[j])),
                    ),
                )
            };
            let ellipse = Ellipse::new(
                estimator,
                [mean[0], mean[1]],
                [moment(0, 0), moment(1, 1)],
                moment(0, 1),
            );
            if fitter.quadrature.is_some() {
                ellipse
            } else {
                ellipse.simulated()
            }
        };
        let estimators = [
            Estimator::Tempered,
            Estimator::MeanField,
            Estimator::FullRank,
        ];
        let offered = &estimators[..if self.instance().support_moves { 1 } else { 3 }];
        Some(Plane::new(
            axes,
            [truth[0], truth[1]],
            offered.iter().map(ellipse).collect(),
        ))
    }

    fn joint(&self, sampling: Sampling, streams: &mut Streams) -> Option<Joint> {
        let fitter = self.fitter(sampling)?;
        let data = fitter.draw(&mut streams.data);
        let estimate = fitter.estimate(self.estimator, &data, &mut streams.posterior);
        fitter.joint(&data, &estimate.law)
    }

    fn section(&self) -> Option<Section<'_>> {
        let (instance, law, centre) = (
            self.instance(),
            self.truth.law()?,
            self.reference.natural[0],
        );
        let effort = if self.has_closed_gaps() { 32 } else { 2 };
        let inputs = self
            .section_inputs()
            .unwrap_or_else(|| self.fresh_inputs(effort, &mut Streams::new(0, 0, 0).data));
        let at = move |first: f64, order: f64| {
            let theta = instance
                .prior
                .unconstrained(&[&[first], &self.reference.natural[1..]].concat());
            if theta.len() < self.dimension() {
                return Divergences::new(f64::NAN, f64::NAN, f64::NAN);
            }
            let (moved, truth) = (
                instance.model.cases(&theta, &inputs.columns),
                law.cases(&self.truth.theta, &inputs.columns),
            );
            let [gap, reverse] = [(&moved, &truth), (&truth, &moved)]
                .map(|(from, to)| mean_gap(from, to, &inputs.weights, order, false));
            Divergences::new(gap.kl, reverse.kl, gap.renyi)
        };
        // The distance at which Dₐ has risen as a regular model's does over three of its units.
        let [low, high] = instance.prior.bounds(&[]);
        let (room, floor) = ([centre - low, high - centre], at(centre, 0.5).renyi);
        let rise = |distance: f64| {
            [-1.0, 1.0]
                .iter()
                .zip(room)
                .map(|(side, room)| {
                    at(centre + side * distance.min(0.95 * room), 0.5).renyi - floor
                })
                .fold(0.0, f64::max)
        };
        let scale = 1.0 + centre.abs();
        let reach = crate::numerics::quadrature::reach(
            rise,
            if instance.support_moves { 0.5 } else { 1.5 },
            1e-6 * scale,
            100.0 * scale,
        );
        let step = 1e-3 * reach.min(room[0]).min(room[1]);
        let fisher = (at(centre - step, 0.5).kl + at(centre + step, 0.5).kl) / (step * step);
        let fisher =
            Some(fisher).filter(|_| self.reference.curvature.is_some() && !self.truth.is_wrong());
        let reach = fisher.map_or(reach, |fisher| reach.min(3.0 / fisher.sqrt()));
        let range = (
            centre - reach.min(0.95 * room[0]),
            centre + reach.min(0.95 * room[1]),
        );
        let mut section = Section::new(&instance.terms[0], centre, range, at);
        section.fisher = fisher;
        Some(section)
    }

    fn is_section_simulated(&self) -> bool {
        self.section_inputs().is_none()
    }
}
