//! A scenario along n, computed so that something can be shown at once.

use super::{Simulation, Study};
use crate::theory::Point;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// One point of a curve, as far as it has come.
#[derive(Clone, Debug)]
pub struct CurvePoint {
    pub point: Point,
    /// From 0 to 1; None at a size that has exact values only.
    pub progress: Option<f64>,
}

/// The points that have arrived, by n.
#[derive(Clone, Debug, Default)]
pub struct Curve(BTreeMap<u64, CurvePoint>);

impl Curve {
    pub fn insert(&mut self, update: CurvePoint) {
        self.0.insert(update.point.n(), update);
    }

    pub fn at(&self, n: u64) -> Option<&Point> {
        self.0.get(&n).map(|entry| &entry.point)
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.0.values().map(|entry| &entry.point)
    }

    /// The share of the work done, when `sizes` points are to be simulated.
    pub fn progress(&self, sizes: usize) -> f64 {
        self.0
            .values()
            .filter_map(|entry| entry.progress)
            .sum::<f64>()
            / sizes as f64
    }
}

impl FromIterator<Point> for Curve {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        Self(
            points
                .into_iter()
                .map(|point| {
                    (
                        point.n(),
                        CurvePoint {
                            point,
                            progress: None,
                        },
                    )
                })
                .collect(),
        )
    }
}

impl Study<'_> {
    /// Reports the exact values first, then refines every simulated point in turn.
    pub fn trace(&self, report: impl Fn(CurvePoint) + Sync) {
        let is_live = || !self.cancel.is_raised();
        let simulated = self.scenario.sizes.values();
        let mut between = self.scenario.sizes.fine_values();
        between.retain(|n| !simulated.contains(n));
        let exact = |sizes: &[u64]| -> Vec<Point> {
            let points = sizes
                .par_iter()
                .filter(|_| is_live())
                .map(|&n| self.exact(n));
            points
                .inspect(|point| {
                    report(CurvePoint {
                        point: point.clone(),
                        progress: None,
                    })
                })
                .collect()
        };
        let points = exact(&simulated);
        exact(&between);
        let starts = points.into_par_iter().filter(|_| is_live());
        let advance = |simulation: &mut Simulation| {
            simulation.step();
            report(CurvePoint {
                point: simulation.point.clone(),
                progress: Some(simulation.progress()),
            });
        };
        // A size shows its first step without waiting for the pilots of the others.
        let begin = |point| {
            let mut simulation = self.simulation(point);
            advance(&mut simulation);
            (!simulation.is_finished()).then_some(simulation)
        };
        let mut running: Vec<Simulation> = starts.filter_map(begin).collect();
        while !running.is_empty() && is_live() {
            running.par_iter_mut().for_each(advance);
            running.retain(|simulation| !simulation.is_finished());
        }
    }

    /// The finished curve.
    pub fn curve(&self) -> Curve {
        let sizes = self.scenario.sizes.values().len();
        let curve = std::sync::Mutex::new(Curve::default());
        self.trace(|update| {
            let mut curve = curve.lock().expect("no holder panics");
            curve.insert(update);
            (self.progress)(curve.progress(sizes));
        });
        curve.into_inner().expect("no holder panics")
    }
}
