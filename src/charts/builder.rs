//! Assembles a figure: the curves that are shown, axes that fit them, and the notes.

use super::panel::{Across, Panel, Subject};
use super::trace::Trace;
use super::words;
use crate::contract::Quantity;
use crate::figure::{Axis, Datum, ERROR_BAR, Figure, Method, Scale, Shape};
use crate::scene::{Chart, Scene};
use crate::theory::{BOUNDS, Point};

/// A chart opens with at most this many lines.
const FEW: usize = 4;

pub struct ChartBuilder {
    pub title: String,
    pub x: (String, Scale),
    pub y: (String, Scale),
    /// What the chart shows, then whatever is not drawn and why.
    pub notes: Vec<String>,
    /// Notes that a small screen can do without.
    pub asides: Vec<String>,
    pub cursor: Option<f64>,
    pub subject: Subject,
    /// Values that the axes must include besides the traces'.
    pub x_includes: Vec<f64>,
    pub y_includes: Vec<f64>,
    /// A curve above this would flatten the others on a linear axis, which then turns logarithmic.
    pub linear_up_to: f64,
    /// The keys of a lower and an upper line, to shade between.
    pub band: Option<[&'static str; 2]>,
    traces: Vec<Trace>,
}

impl ChartBuilder {
    pub fn new(title: impl Into<String>, x: (&str, Scale), y: (&str, Scale)) -> Self {
        Self {
            title: title.into(),
            x: (x.0.into(), x.1),
            y: (y.0.into(), y.1),
            notes: Vec::new(),
            asides: Vec::new(),
            cursor: None,
            subject: Subject::default(),
            x_includes: Vec::new(),
            y_includes: Vec::new(),
            linear_up_to: f64::INFINITY,
            band: None,
            traces: Vec::new(),
        }
    }

    /// A chart against the scene's sample sizes, with its cursor.
    pub fn along_n(scene: &Scene, title: impl Into<String>, y: (&str, Scale)) -> Self {
        let (low, high) = scene.scenario.sizes.ends();
        let mut builder = Self::new(title, ("n", Scale::Log), y);
        builder.subject.across = Across::SampleSize;
        builder.cursor = Some(scene.cursor() as f64);
        builder.x_includes = vec![low as f64, high as f64];
        builder
    }

    /// A chart with nothing to show, and why.
    pub fn empty(title: &str, why: impl Into<String>) -> Self {
        Self {
            notes: vec![why.into()],
            ..Self::new(title, ("", Scale::Linear), ("", Scale::Linear))
        }
    }

    /// Adds it, unless it has no finite point.
    pub fn add(&mut self, trace: Trace) {
        if trace.series.points.iter().any(|point| point.y.is_finite()) {
            self.traces.push(trace);
        }
    }

    /// Says that the curves so far, guides apart, come from random draws.
    pub fn mark_simulated(&mut self) {
        for trace in self
            .traces
            .iter_mut()
            .filter(|trace| trace.series.method == Method::Exact)
        {
            trace.series.method = Method::Simulated;
        }
    }

    /// Says why any of `quantities` is infinite or missing at some of `points`.
    pub fn why_missing<'a>(
        &mut self,
        points: impl Iterator<Item = &'a Point> + Clone,
        quantities: impl IntoIterator<Item = Quantity>,
    ) {
        let mut groups: Vec<(_, Vec<Quantity>)> = Vec::new();
        for quantity in quantities {
            let Some(missing) = points.clone().find_map(|point| point.absence(quantity)) else {
                continue;
            };
            let has_value = |point: &Point| {
                point
                    .reading(quantity)
                    .is_some_and(|reading| reading.value.is_finite())
            };
            let cause = (missing, !points.clone().any(has_value));
            match groups.iter_mut().find(|group| group.0 == cause) {
                Some(group) => group.1.push(quantity),
                None => groups.push((cause, vec![quantity])),
            }
        }
        for ((missing, is_everywhere), quantities) in groups {
            let place = if is_everywhere {
                ""
            } else {
                " (at some points)"
            };
            self.notes
                .push(format!("{}{place}.", words::missing(&quantities, missing)));
        }
    }

    /// Says of each bound that rests on an upper bound on the information at `point` that it does.
    pub fn qualify_bounds(&mut self, point: &Point) {
        for series in self.traces.iter_mut().map(|trace| &mut trace.series) {
            if let Some(bound) = BOUNDS
                .iter()
                .find(|bound| bound.quantity.name() == series.key)
            {
                series.label = point.label(bound.quantity);
            }
        }
    }

    /// Makes extras of the lines after the first few.
    pub fn keep_few(&mut self) {
        let usual = self.traces.iter_mut().filter(|trace| !trace.is_extra);
        usual.skip(FEW).for_each(|trace| trace.is_extra = true);
    }

    /// Drops the hidden curves, and the extra ones unless all are wanted. True if any is extra.
    fn choose_curves(&mut self, scene: &Scene) -> bool {
        self.traces
            .retain(|trace| !scene.view.hide.iter().any(|key| key == trace.series.key));
        let has_extras = self.traces.iter().any(|trace| trace.is_extra);
        self.traces
            .retain(|trace| scene.view.has_all_curves || !trace.is_extra);
        has_extras
    }

    fn axes(&mut self) -> [Axis; 2] {
        let framed = self
            .traces
            .iter()
            .filter(|trace| trace.is_framed)
            .map(|trace| &trace.series);
        let xs = framed
            .clone()
            .flat_map(|series| &series.points)
            .map(|point| point.x);
        let x = Axis::spanning(
            &self.x.0,
            self.x.1,
            xs.chain(self.x_includes.iter().copied()),
        );
        let points = framed
            .filter(|series| !matches!(series.shape, Shape::Rule(_)))
            .flat_map(|series| &series.points);
        let towers = points
            .clone()
            .any(|point| point.y.is_finite() && point.y > self.linear_up_to);
        let scale = if towers { Scale::Log } else { self.y.1 };
        let ends = |point: &Datum| {
            let reach = ERROR_BAR * point.se.filter(|se| se.is_finite()).unwrap_or(0.0);
            // A bar that reaches almost to 0 would stretch a log axis without limit.
            let floor = if scale == Scale::Log {
                point.y / 3.0
            } else {
                f64::NEG_INFINITY
            };
            [(point.y - reach).max(floor), point.y + reach]
        };
        let heights = points
            .clone()
            .flat_map(ends)
            .chain(self.y_includes.iter().copied());
        let y = Axis::spanning(&self.y.0, scale, heights);
        let unplaced = points
            .filter(|point| scale == Scale::Log && point.y <= 0.0)
            .count();
        if unplaced > 0 {
            self.notes.push(format!(
                "Values ≤ 0 have no place on a log axis: {unplaced} left out."
            ));
        }
        [x.padded(0.012), y.padded(0.04)]
    }

    pub fn finish(mut self, scene: &Scene, resolved: &[(&str, f64)]) -> Panel {
        let (has_extras, [x, y]) = (self.choose_curves(scene), self.axes());
        let place = |key| self.traces.iter().position(|trace| trace.series.key == key);
        let band = self
            .band
            .and_then(|[lower, upper]| Some([place(lower)?, place(upper)?]));
        let (series, captions) = self
            .traces
            .into_iter()
            .map(|trace| (trace.series, trace.caption))
            .unzip();
        let chart = scene.chart();
        let varied: &[&str] = match (chart, &self.subject.across) {
            (Chart::Map | Chart::Profile, _) if scene.order_follows() => &["alpha", "order"],
            (Chart::Map, _) => &[scene.across().name],
            (Chart::Estimators | Chart::Ellipses, _) => &["estimator"],
            (_, &Across::Parameter(name)) => &[name],
            _ => &[],
        };
        let asides = self.asides.len();
        let mut figure = Figure {
            title: self.title,
            subtitle: scene.scenario.summary_without(varied, resolved),
            x,
            y,
            series,
            band,
            heat: None,
            notes: [self.notes, self.asides].concat(),
        };
        figure.vary_dashes();
        Panel {
            figure,
            captions,
            cursor: self.cursor,
            subject: Subject {
                chart,
                ..self.subject
            },
            has_extras,
            asides,
        }
    }
}
