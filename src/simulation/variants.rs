//! A scenario beside its neighbours: other values of a parameter, other estimators, other β.

use super::{Curve, Scenario, Sizes, Study};
use crate::contract::{Estimator, InputError, Parameter, Quantity};
use crate::theory::{Analysis, Point};
use rayon::prelude::*;
use std::sync::Mutex;

/// So many points are computed between two reports, at least.
const POINTS_PER_REPORT: usize = 4;

/// The points of the scenario with one thing changed, or why the model refuses that.
pub struct Variant<T> {
    pub change: T,
    pub points: Result<Vec<Point>, InputError>,
}

impl<T> Variant<T> {
    pub fn points(&self) -> &[Point] {
        self.points.as_deref().unwrap_or_default()
    }
}

impl Study<'_> {
    fn is_live(&self) -> bool {
        !self.cancel.is_raised()
    }

    /// A function to call as each of so many `points` is done.
    fn counter(&self, points: usize) -> impl Fn() + Sync {
        let done = Mutex::new(0.0);
        move || {
            let mut done = done.lock().expect("no holder panics");
            *done += 1.0;
            (self.progress)(*done / points as f64);
        }
    }

    /// A point of another scenario, at an effort fit for a chart of many.
    fn coarse_point(
        &self,
        other: &Scenario,
        analysis: &Analysis,
        n: u64,
        wanted: &[Quantity],
    ) -> Point {
        let coarse = Scenario {
            effort: other.effort.coarse(),
            ..other.clone()
        };
        Study::new(&coarse, analysis, self.cancel)
            .only(Some(wanted))
            .cheapest_point(n)
    }

    /// `wanted` at each of `sizes`, for each of a parameter's `values`. `report` gets all so far.
    pub fn across(
        &self,
        (parameter, values): (&Parameter, &[f64]),
        sizes: &[u64],
        wanted: &[Quantity],
        report: impl Fn(&[Variant<f64>]),
    ) {
        let count = self.counter(values.len() * sizes.len());
        let mut base = self.scenario.clone();
        if base.is_moving() {
            base.sizes = Sizes::List(sizes.to_vec());
        }
        let points = |value| {
            let other = base.varied(parameter, value)?;
            let analysis = other.analysis()?;
            Ok(sizes
                .par_iter()
                .map(|&n| self.coarse_point(&other, &analysis, n, wanted))
                .inspect(|_| count())
                .collect())
        };
        let mut done = Vec::new();
        for group in values
            .chunks(POINTS_PER_REPORT.div_ceil(sizes.len()))
            .take_while(|_| self.is_live())
        {
            done.par_extend(group.par_iter().map(|&change| Variant {
                change,
                points: points(change),
            }));
            report(&done);
        }
    }

    /// The quick exact values at `n`, for those of a parameter's `values` that the model accepts.
    pub fn exact_across(&self, parameter: &Parameter, values: &[f64], n: u64) -> Vec<(f64, Point)> {
        let at = |&value: &f64| {
            let analysis = self
                .scenario
                .varied(parameter, value)
                .and_then(|other| other.at(n)?.analysis())
                .ok()?;
            Some((value, analysis.exact(n, |_| false)))
        };
        values
            .par_iter()
            .filter(|_| self.is_live())
            .filter_map(at)
            .collect()
    }

    /// The loss of every estimator along n. `report` gets all so far, after each n.
    pub fn each_estimator(&self, report: impl Fn(&[Variant<Estimator>])) {
        let mut others = Vec::new();
        let mut variants = Vec::new();
        for other in self.scenario.with_each_estimator() {
            let analysis = other.analysis();
            let points = analysis.as_ref().map(|_| Vec::new()).map_err(Clone::clone);
            variants.push(Variant {
                change: other.setup.estimator(),
                points,
            });
            others.push((other, analysis));
        }
        let sizes = self.scenario.sizes.values();
        let count = self.counter(others.len() * sizes.len());
        for n in sizes.into_iter().take_while(|_| self.is_live()) {
            variants
                .par_iter_mut()
                .zip(&others)
                .for_each(|(variant, (other, analysis))| {
                    if let (Ok(points), Ok(analysis)) = (&mut variant.points, analysis) {
                        let loss = analysis.premises.excess_if_misspecified(self.scenario.loss);
                        let is_own = other.setup.estimator() == self.scenario.setup.estimator();
                        let typed = other.curve_quantities().filter(|_| is_own);
                        let wanted = Vec::from_iter(typed.chain([loss]));
                        points.push(self.coarse_point(other, analysis, n, &wanted));
                    }
                    count();
                });
            report(&variants);
        }
    }

    /// The exact values along n, with nothing simulated.
    pub fn exact_curve(&self) -> Curve {
        let sizes = self.scenario.sizes.fine_values().into_par_iter();
        let points: Vec<Point> = sizes
            .filter(|_| self.is_live())
            .map(|n| self.exact(n))
            .collect();
        points.into_iter().collect()
    }

    /// Each n with its B(`beta`), where that has a value.
    pub fn localised_along_n(&self, beta: f64) -> Vec<(u64, f64)> {
        let sizes = self.scenario.sizes.fine_values().into_par_iter();
        let at = |n| Some((n, self.analysis.at(n).localised_bound(n)?.at(beta)?));
        sizes.filter(|_| self.is_live()).filter_map(at).collect()
    }

    /// Each of `betas` with its B(β) at `n`, where that has a value.
    pub fn localised_along_beta(&self, n: u64, betas: &[f64]) -> Vec<(f64, f64)> {
        let bound = self.analysis.at(n).localised_bound(n);
        betas
            .par_iter()
            .filter_map(|&beta| Some((beta, bound.as_ref()?.at(beta)?)))
            .collect()
    }
}
