//! A dozen datasets that grow side by side, for the Watch view.
//!
//! They grow along a ladder of sizes. The rows between two rungs come from a stream keyed on the
//! seed, the upper rung and the dataset, and on no parameter. So each dataset is the one before with
//! more rows, a replay is the same, and a slider keeps the random numbers.

use super::{Effort, Scenario, Sizes, Study};
use crate::contract::Quantity::{self, KlPrior, Mi, MiUpper};
use crate::contract::growth::{Growth, Snapshot, Watched};
use crate::numerics::linear_grid;
use crate::numerics::random::Streams;
use crate::theory::{Point, Premises, Reading};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

pub const GROWING_DATASETS: usize = 12;
/// The rungs in a tenfold of n: one for each frame, or fewer where a posterior takes a search.
const RUNGS: [u32; 2] = [100, 25];
/// How many of the first dataset's newest observations are kept.
const NEWEST: usize = 24;
/// The most datasets behind an average that has no exact value.
const REPLICATES: u64 = 96;
/// After a slider moves, this many earlier rungs are redone for each new one.
const CATCHING_UP: usize = 8;
const PRIOR_POINTS: usize = 97;
/// The exponents among which a zoom is chosen, where the theory gives none.
const EXPONENTS: [f64; 4] = [0.0, 0.25, 0.5, 1.0];

/// The datasets at one size.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub n: u64,
    pub posteriors: Vec<Snapshot>,
    /// The first dataset's last observations, the newest last.
    pub newest: Vec<f64>,
    /// The prior across the zoomed window.
    pub zoomed_prior: Vec<(f64, f64)>,
}

/// What holds still while the datasets grow.
#[derive(Clone, Debug)]
pub struct Framing {
    pub watched: Watched,
    pub premises: Arc<Premises>,
    /// The ends of the fixed axis, and the prior between them.
    pub window: [f64; 2],
    pub prior: Vec<(f64, f64)>,
    /// None for a discrete law.
    pub zoom: Option<Zoom>,
    pub first: Moment,
    pub last: Moment,
}

/// A window of half-width `reach`/n^`exponent` about `centre`.
#[derive(Clone, Copy, Debug)]
pub struct Zoom {
    pub centre: f64,
    pub reach: f64,
    pub exponent: f64,
}

/// Averages over all datasets of one size, and not only the dozen.
#[derive(Clone, Copy, Debug)]
pub struct Averages {
    pub loss: Option<Reading>,
    pub kl_prior: Option<Reading>,
    pub information: Option<Reading>,
    /// Whether `information` is only an upper bound.
    pub is_upper: bool,
}

/// A piece of an animation, as it is computed.
#[derive(Clone, Debug)]
pub enum Footage {
    Framing(Arc<Framing>),
    Moment(Moment),
    Averages(u64, Averages),
    /// Why there is nothing to watch.
    Refusal(String),
}

/// The pieces that have arrived.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub framing: Option<Arc<Framing>>,
    pub moments: BTreeMap<u64, Moment>,
    pub averages: BTreeMap<u64, Averages>,
    pub refusal: Option<String>,
}

impl Animation {
    pub fn insert(&mut self, footage: Footage) {
        match footage {
            Footage::Framing(framing) => self.framing = Some(framing),
            Footage::Moment(moment) => _ = self.moments.insert(moment.n, moment),
            Footage::Averages(n, averages) => _ = self.averages.insert(n, averages),
            Footage::Refusal(why) => self.refusal = Some(why),
        }
    }
}

impl Framing {
    /// The r for which the loss should fall like n⁻ʳ.
    pub fn loss_exponent(&self) -> f64 {
        self.premises.facts.rate.map_or(1.0, |rate| rate.exponent)
    }
}

impl Zoom {
    pub fn factor(self, n: u64) -> f64 {
        (n as f64).powf(self.exponent)
    }

    pub fn window(self, n: u64) -> [f64; 2] {
        [-1.0, 1.0].map(|side| self.centre + side * self.reach / self.factor(n))
    }
}

impl Moment {
    /// The value of `measure`(θ) below which this `share` of the average posterior lies.
    fn quantile(&self, share: f64, measure: impl Fn(f64) -> f64) -> f64 {
        let pairs = (self.posteriors.iter()).flat_map(|posterior| posterior.density.windows(2));
        let strip = |pair: &[(f64, f64)]| {
            let [(left, a), (right, b)] = [pair[0], pair[1]];
            (measure(left.midpoint(right)), (right - left) * a.min(b))
        };
        let mut strips = Vec::from_iter(pairs.map(strip).filter(|strip| strip.1.is_finite()));
        strips.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = share * strips.iter().map(|strip| strip.1).sum::<f64>();
        let is_reached = |strip: &&(f64, f64)| {
            left -= strip.1;
            left <= 0.0
        };
        strips.iter().find(is_reached).map_or(0.0, |strip| strip.0)
    }

    /// How far from `centre` the posteriors reach. It leaves out a heavy tail, and another mode
    /// that fits as well: in a Gaussian law the nearest 30% lie within 0.385 sd.
    pub fn spread_about(&self, centre: f64) -> f64 {
        let within = |share| self.quantile(share, |x| (x - centre).abs());
        (1.3 * within(0.99)).min(12.0 * within(0.3))
    }

    pub fn mean_loss(&self) -> f64 {
        let losses = self.posteriors.iter().map(|posterior| posterior.loss);
        losses.sum::<f64>() / self.posteriors.len() as f64
    }
}

impl Scenario {
    /// The size at which the datasets stop. A dozen datasets of rows must fit in memory together.
    pub fn last_growth_size(&self) -> u64 {
        let limit = self.model.largest_n().map_or(u64::MAX, |n| n / 10);
        self.sizes.ends().1.min(limit).max(1)
    }

    /// The round sizes among the rungs.
    pub fn growth_stops(&self) -> Vec<u64> {
        let last = self.last_growth_size();
        let mut stops = Sizes::Range(1, last).fine_values();
        stops.extend((1..10).chain(self.sizes.values()).filter(|&n| n <= last));
        stops.sort_unstable();
        stops.dedup();
        stops
    }

    /// Every rung: each size at first, and then sizes of three digits that are even in log n.
    pub fn growth_sizes(&self) -> Vec<u64> {
        let is_slow = self.model.fitting().is_some()
            && (self.model.batch_size() < 64 || self.setup.resamples_rows);
        let (rungs, last) = (RUNGS[usize::from(is_slow)], self.last_growth_size());
        let rung = |step: u32| {
            let digits = (100.0 * 10f64.powf(f64::from(step % rungs) / f64::from(rungs))).round();
            (digits as u64 * 10u64.pow(step / rungs) + 50) / 100
        };
        let mut sizes = self.growth_stops();
        sizes.extend((0..).map(rung).take_while(|&n| n < last));
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }
}

/// The datasets, on their way up the ladder.
#[derive(Clone)]
struct Datasets<'a> {
    study: Study<'a>,
    growth: &'a dyn Growth,
    n: u64,
    summaries: Vec<Vec<f64>>,
    newest: Vec<f64>,
}

impl Datasets<'_> {
    /// Apart from the simulation's batches, which count up from 0.
    fn streams(&self, n: u64, dataset: usize) -> Streams {
        Streams::new(self.study.scenario.seed, n, u64::MAX - dataset as u64)
    }

    /// Climbs one rung, to `n`.
    fn grow_to(&mut self, n: u64) {
        let rows = n - self.n;
        for dataset in 0..self.summaries.len() {
            let random = &mut self.streams(n, dataset).data;
            let summary = &mut self.summaries[dataset];
            let singles = if dataset == 0 {
                rows.min(NEWEST as u64)
            } else {
                0
            };
            if rows > singles {
                self.growth.grow(summary, rows - singles, random);
            }
            (self.newest).extend((0..singles).map(|_| self.growth.grow(summary, 1, random)));
        }
        self.newest
            .drain(..self.newest.len().saturating_sub(NEWEST));
        self.n = n;
    }

    /// A copy that has climbed the `rungs`, as far as it is not cancelled.
    fn after(&self, rungs: &[u64]) -> Self {
        let mut grown = self.clone();
        for &n in rungs.iter().take_while(|_| !self.study.cancel.is_raised()) {
            grown.grow_to(n);
        }
        grown
    }

    /// None if it is cancelled.
    fn moment(&self, zoom: Option<Zoom>) -> Option<Moment> {
        let is_live = || (!self.study.cancel.is_raised()).then_some(());
        is_live()?;
        let fit = self.growth.fit(self.study.sampling(self.n));
        let posterior = |(dataset, summary): (usize, &Vec<f64>)| {
            is_live()?;
            Some(fit(summary, &mut self.streams(self.n, dataset).posterior))
        };
        let posteriors = self.summaries.par_iter().enumerate().map(posterior);
        let moment = Moment {
            n: self.n,
            posteriors: posteriors.collect::<Option<_>>()?,
            newest: self.newest.clone(),
            zoomed_prior: zoom.map_or(Vec::new(), |zoom| self.prior(zoom.window(self.n))),
        };
        is_live().map(|()| moment)
    }

    fn prior(&self, [low, high]: [f64; 2]) -> Vec<(f64, f64)> {
        self.prior_on(linear_grid(low, high, PRIOR_POINTS))
    }

    fn prior_on(&self, grid: Vec<f64>) -> Vec<(f64, f64)> {
        let heights = self.growth.prior(&grid);
        grid.into_iter().zip(heights).collect()
    }

    fn framing(&self, sizes: &[u64]) -> Option<Framing> {
        let (watched, premises) = (self.growth.watched(), &self.study.analysis.premises);
        let (first, last) = rayon::join(
            || self.after(&sizes[..1]).moment(None),
            || self.after(sizes).moment(None),
        );
        let (first, last) = (first?, last?);
        let (window, prior, zoom) = match watched.truth.filter(|_| !watched.is_discrete) {
            Some(centre) => {
                let exponent = match watched.exponent.or(premises.narrowing_exponent()) {
                    Some(exponent) => exponent,
                    None => self.measured_exponent(sizes, &last, centre)?,
                };
                let reach = last.spread_about(centre) * (last.n as f64).powf(exponent);
                let zoom = Zoom {
                    centre,
                    reach,
                    exponent,
                };
                let early = self.after(&sizes[..sizes.partition_point(|&n| n <= NEWEST as u64)]);
                let seen = Some(&early.newest[..]).filter(|_| watched.observation.is_none());
                let window = fixed_window(&first, centre, seen.unwrap_or_default());
                (window, self.prior(window), Some(zoom))
            }
            None => {
                let grid = Vec::from_iter(first.posteriors[0].density.iter().map(|pair| pair.0));
                let half_step = grid.get(1).map_or(0.5, |second| 0.5 * (second - grid[0]));
                let window = [grid[0] - half_step, grid[grid.len() - 1] + half_step];
                (window, self.prior_on(grid), None)
            }
        };
        Some(Framing {
            watched,
            premises: Arc::clone(premises),
            window,
            prior,
            zoom,
            first,
            last,
        })
    }

    /// The usual exponent that is nearest to how the posteriors narrow over the last hundredfold of n.
    fn measured_exponent(&self, sizes: &[u64], last: &Moment, centre: f64) -> Option<f64> {
        let rungs = sizes.partition_point(|&n| 100 * n <= last.n).max(1);
        let earlier = self.after(&sizes[..rungs]).moment(None)?;
        let narrowing = earlier.spread_about(centre) / last.spread_about(centre);
        let measured = narrowing.ln() / (last.n as f64 / earlier.n as f64).ln();
        let miss = |exponent: &f64| (exponent - measured).abs();
        EXPONENTS
            .into_iter()
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }
}

/// It holds the truth, nearly all of the first posteriors, and all but the farthest observations.
fn fixed_window(first: &Moment, truth: f64, observations: &[f64]) -> [f64; 2] {
    let [low, high] = [0.02, 0.98].map(|share| first.quantile(share, |x| x));
    let is_near = |x: &&f64| (*x - truth).abs() < 1.5 * (high - low);
    let held = observations.iter().filter(is_near).chain([&truth]);
    let (low, high) = held.fold((low, high), |(low, high), &x| (low.min(x), high.max(x)));
    let margin = 0.08 * (high - low);
    [low - margin, high + margin]
}

impl Premises {
    /// The r for which a posterior's width falls like n⁻ʳ, where the theory gives it.
    fn narrowing_exponent(&self) -> Option<f64> {
        let own = self.facts.rate.map(|rate| 0.5 * rate.exponent);
        own.or(self.guide_unit(Quantity::SqError).map(|_| 0.5))
    }
}

impl<'a> Study<'a> {
    fn growth(&self) -> Result<&'a dyn Growth, String> {
        let estimator = self.analysis.premises.estimator;
        if estimator.is_point() {
            return Err(format!(
                "Watch follows posteriors, and {} gives a single point. Choose another estimator.",
                estimator.title()
            ));
        }
        if self.scenario.is_moving() {
            let why =
                "A setting moves with n, so a larger dataset is not a smaller one with more rows.";
            return Err(why.into());
        }
        let why = "This model cannot grow a dataset row by row, so there is nothing to watch.";
        let pictures = self.analysis.experiment.pictures();
        (pictures.and_then(|pictures| pictures.growth())).ok_or_else(|| why.into())
    }

    /// Reports the framing, then the moments from the size `from` on and those before it together.
    pub fn animate(&self, from: u64, report: &(dyn Fn(Footage) + Sync)) {
        let growth = match self.growth() {
            Ok(growth) => growth,
            Err(why) => return report(Footage::Refusal(why)),
        };
        let sizes = self.scenario.growth_sizes();
        let empty = Datasets {
            study: *self,
            growth,
            n: 0,
            summaries: vec![Vec::new(); GROWING_DATASETS],
            newest: Vec::new(),
        };
        let Some(framing) = empty.framing(&sizes) else {
            return;
        };
        let (zoom, loss) = (framing.zoom, framing.watched.loss);
        let last = framing.last.n;
        report(Footage::Framing(Arc::new(framing)));

        let is_exact = self.exact_averages(1, loss).is_some();
        let mut stops = self.scenario.growth_stops();
        stops.retain(|n| {
            is_exact || Sizes::Range(1, last.max(100)).values().contains(n) || *n == last
        });
        let mut known = BTreeSet::new();
        let mut climb = |datasets: &mut Datasets, n: u64| {
            datasets.grow_to(n);
            report(Footage::Moment(datasets.moment(zoom)?));
            // The last averages scale the bars, and those on either side of n fill them.
            let above = stops.partition_point(|&stop| stop < n);
            for stop in [last, stops[above], stops[above.saturating_sub(1)]] {
                if known.insert(stop) {
                    report(Footage::Averages(stop, self.averages(stop, loss)?));
                }
            }
            Some(())
        };
        let (earlier, later) = sizes.split_at(sizes.partition_point(|&n| n < from));
        let mut ahead = empty.after(earlier);
        let mut behind = empty;
        let mut earlier = earlier.iter();
        let mut catch_up = |climb: &mut dyn FnMut(&mut Datasets, u64) -> Option<()>, rungs| {
            (earlier.by_ref().take(rungs)).try_for_each(|&n| climb(&mut behind, n))
        };
        let climbed = later.iter().try_for_each(|&n| {
            climb(&mut ahead, n)?;
            catch_up(&mut climb, CATCHING_UP)
        });
        climbed.and_then(|()| catch_up(&mut climb, usize::MAX));
    }

    fn exact_averages(&self, n: u64, loss: Quantity) -> Option<Averages> {
        let averages = Averages::of(&self.analysis.exact(n, |_| false), loss);
        let readings = [averages.loss, averages.kl_prior, averages.information];
        readings.iter().all(Option::is_some).then_some(averages)
    }

    /// None if it is cancelled.
    fn averages(&self, n: u64, loss: Quantity) -> Option<Averages> {
        let averages = self.exact_averages(n, loss).unwrap_or_else(|| {
            let scenario = Scenario {
                effort: Effort::Replicates(match self.scenario.effort {
                    Effort::Replicates(asked) => asked.min(REPLICATES),
                    Effort::Precision(_) => REPLICATES,
                }),
                ..self.scenario.clone()
            };
            let wanted = [loss, KlPrior, Mi, MiUpper];
            let study = Study::new(&scenario, self.analysis, self.cancel).only(Some(&wanted));
            Averages::of(&study.point(n, |_| {}), loss)
        });
        (!self.cancel.is_raised()).then_some(averages)
    }

    /// The whole animation. It tells its progress.
    pub fn animation(&self) -> Animation {
        let rungs = self.scenario.growth_sizes().len() as f64;
        let animation = Mutex::new(Animation::default());
        self.animate(1, &|footage| {
            let mut animation = animation.lock().expect("no holder panics");
            animation.insert(footage);
            (self.progress)(animation.moments.len() as f64 / rungs);
        });
        animation.into_inner().expect("no holder panics")
    }
}

impl Averages {
    fn of(point: &Point, loss: Quantity) -> Self {
        let information = point.information();
        Self {
            loss: point.reading(loss),
            kl_prior: point.reading(KlPrior),
            information: point.reading(information),
            is_upper: information == MiUpper,
        }
    }
}

#[cfg(test)]
mod tests;
