//! Assembles a figure: styles, read-outs, and axes that fit what is shown.

use crate::figure::{Axis, Dash, Datum, ERROR_BAR, Figure, Ink, Method, Scale, Series, Shape};
use crate::model::Quantity;
use crate::numerics::text::{rounded, with_error};
use crate::scene::{Chart, Scene, series_named};
use crate::theory::{Point, Reading};

/// A figure, with what only the screen shows of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    pub figure: Figure,
    /// One for each series.
    pub captions: Vec<Caption>,
    /// Where the cursor is along x.
    pub cursor: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    /// The series' value at the cursor.
    pub readout: String,
    /// What it is, in plain words.
    pub about: &'static str,
}

/// The tag, colour and dash that a quantity has in every chart.
pub fn style_of(quantity: Quantity) -> (&'static str, Ink, Dash) {
    use {Dash::*, Quantity::*};
    match quantity {
        BoundMi | BoundHellinger | BoundGen => ("MI", Ink::Information, Long),
        BoundPacBayes | BoundGenPacBayes => ("PAC", Ink::PacBayes, Short),
        BoundLocalised => ("local", Ink::Localised, Chain),
        BoundOracle => ("B(0)", Ink::Classical, Dotted),
        BoundRate => ("rate", Ink::Explicit, Dotted),
        BoundGaussian => ("Gauss", Ink::Explicit, Chain),
        BoundCover => ("cover", Ink::PacBayes, Short),
        BoundMle => ("MLE", Ink::Classical, Short),
        BoundMleBest => ("best", Ink::Localised, Chain),
        BoundGenFinite | BoundErm => ("log M", Ink::Classical, Chain),
        Mi => ("I", Ink::Information, Solid),
        MiUpper => ("upper", Ink::Information, Solid),
        MiLower => ("lower", Ink::Risk, Long),
        MiLimit => ("limit", Ink::Guide, Sparse),
        KlPrior => ("KL", Ink::PacBayes, Long),
        PriorMismatch => ("gap", Ink::Localised, Dotted),
        LogCover => ("cover", Ink::Classical, Chain),
        TrainRisk => ("train", Ink::PacBayes, Short),
        GenGap => ("gap", Ink::Risk, Solid),
        SqError | Kl | Renyi | Hellinger2 | Risk | ExcessRisk => ("risk", Ink::Risk, Solid),
        _ => ("", Ink::Risk, Solid),
    }
}

/// A series under construction.
pub struct Trace {
    series: Series,
    caption: Caption,
    /// Whether the axes must make room for it.
    is_framed: bool,
}

impl Trace {
    /// An exact solid line.
    pub fn new(
        key: &'static str,
        label: impl Into<String>,
        points: impl IntoIterator<Item = Datum>,
    ) -> Self {
        debug_assert!(series_named(key).is_ok(), "{key} could not be hidden");
        let points: Vec<Datum> = points.into_iter().collect();
        let method = if points.iter().any(|p| p.se.is_some()) {
            Method::Simulated
        } else {
            Method::Exact
        };
        let shape = Shape::Line(Dash::Solid);
        let series = Series {
            key,
            label: label.into(),
            tag: String::new(),
            method,
            shape,
            ink: Ink::Risk,
            points,
        };
        Self {
            series,
            caption: Caption::default(),
            is_framed: true,
        }
    }

    pub fn of_pairs(
        key: &'static str,
        label: impl Into<String>,
        pairs: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self::new(
            key,
            label,
            pairs.into_iter().map(|(x, y)| Datum::exact(x, y)),
        )
    }

    /// A quantity in its own style.
    pub fn of_quantity(quantity: Quantity, points: impl IntoIterator<Item = Datum>) -> Self {
        let (tag, ink, dash) = style_of(quantity);
        Self::new(quantity.name(), quantity.label(), points)
            .line(ink, dash)
            .tag(tag)
            .about(quantity.about())
    }

    pub fn line(self, ink: Ink, dash: Dash) -> Self {
        self.ink(ink).shape(Shape::Line(dash))
    }

    pub fn ink(mut self, ink: Ink) -> Self {
        self.series.ink = ink;
        self
    }

    pub fn shape(mut self, shape: Shape) -> Self {
        self.series.shape = shape;
        self
    }

    pub fn tag(mut self, tag: &str) -> Self {
        self.series.tag = tag.into();
        self
    }

    pub fn method(mut self, method: Method) -> Self {
        self.series.method = method;
        self
    }

    pub fn about(mut self, about: &'static str) -> Self {
        self.caption.about = about;
        self
    }

    pub fn readout(mut self, readout: impl Into<Option<String>>) -> Self {
        self.caption.readout = readout.into().unwrap_or_default();
        self
    }

    /// Lets it run off the chart.
    pub fn unframed(mut self) -> Self {
        self.is_framed = false;
        self
    }

    /// A grey line for the eye.
    pub fn guide(self, dash: Dash) -> Self {
        self.line(Ink::Guide, dash).method(Method::Guide).unframed()
    }
}

pub struct ChartBuilder {
    pub title: String,
    pub x: (String, Scale),
    pub y: (String, Scale),
    pub notes: Vec<String>,
    pub cursor: Option<f64>,
    /// Values that the axes must include besides the traces'.
    pub x_includes: Vec<f64>,
    pub y_includes: Vec<f64>,
    traces: Vec<Trace>,
}

impl ChartBuilder {
    pub fn new(title: impl Into<String>, x: (&str, Scale), y: (&str, Scale)) -> Self {
        Self {
            title: title.into(),
            x: (x.0.into(), x.1),
            y: (y.0.into(), y.1),
            notes: Vec::new(),
            cursor: None,
            x_includes: Vec::new(),
            y_includes: Vec::new(),
            traces: Vec::new(),
        }
    }

    /// A chart against the scene's sample sizes, with its cursor.
    pub fn along_n(scene: &Scene, title: impl Into<String>, y: (&str, Scale)) -> Self {
        let (low, high) = scene.scenario.sizes.ends();
        let builder = Self::new(title, ("n", Scale::Log), y);
        Self {
            cursor: Some(scene.cursor() as f64),
            x_includes: vec![low as f64, high as f64],
            ..builder
        }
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

    /// Says why any of `quantities` is infinite or missing at some of `points`.
    pub fn why_missing<'a>(
        &mut self,
        points: impl Iterator<Item = &'a Point> + Clone,
        quantities: impl IntoIterator<Item = Quantity>,
    ) {
        for quantity in quantities {
            let Some(why_missing) = points.clone().find_map(|point| point.why_missing(quantity))
            else {
                continue;
            };
            let reason = why_missing.split_once(": ").map_or("", |parts| parts.1);
            let is_everywhere = points
                .clone()
                .all(|point| point.why_missing(quantity).is_some());
            match self.notes.iter_mut().find(|note| note.contains(reason)) {
                Some(note) => {
                    *note =
                        format!("{}, {note}", quantity.name()).replacen(" is inf", " are inf", 1)
                }
                None => self.notes.push(
                    why_missing
                        + if is_everywhere {
                            "."
                        } else {
                            " (at some points)."
                        },
                ),
            }
        }
    }

    pub fn finish(mut self, scene: &Scene, resolved: &[(&str, f64)]) -> Panel {
        self.traces
            .retain(|trace| !scene.view.hide.iter().any(|key| key == trace.series.key));
        let framed = || {
            self.traces
                .iter()
                .filter(|trace| trace.is_framed)
                .map(|trace| &trace.series)
        };
        let points = || framed().flat_map(|series| &series.points);
        let has_height = |series: &&Series| !matches!(series.shape, Shape::Rule(_));
        let heights = framed()
            .filter(has_height)
            .flat_map(|series| &series.points)
            .flat_map(|point| {
                // A bar that reaches almost to 0 would stretch a log axis without limit.
                let reach = ERROR_BAR * point.se.filter(|se| se.is_finite()).unwrap_or(0.0);
                let low = point.y - reach;
                [
                    if self.y.1 == Scale::Log {
                        low.max(point.y / 3.0)
                    } else {
                        low
                    },
                    point.y + reach,
                ]
            });
        let xs = points()
            .map(|point| point.x)
            .chain(self.x_includes.iter().copied());
        let x = Axis::spanning(&self.x.0, self.x.1, xs).padded(0.015);
        let y = Axis::spanning(
            &self.y.0,
            self.y.1,
            heights.chain(self.y_includes.iter().copied()),
        )
        .padded(0.05);
        let unplaced = points()
            .filter(|point| self.y.1 == Scale::Log && point.y <= 0.0)
            .count();
        if unplaced > 0 {
            self.notes.push(format!(
                "Values ≤ 0 have no place on a log axis: {unplaced} left out."
            ));
        }
        let (series, captions) = self
            .traces
            .into_iter()
            .map(|trace| (trace.series, trace.caption))
            .unzip();
        let varied: &[&str] = match scene.chart() {
            Chart::Map | Chart::Profile if scene.order_follows() => &["alpha", "order"],
            Chart::Map | Chart::Profile => &[scene.across().name],
            Chart::Cover => &["cells"],
            Chart::Estimators | Chart::Ellipses => &["estimator"],
            _ => &[],
        };
        let subtitle = scene.scenario.summary_without(varied, resolved);
        let figure = Figure {
            title: self.title,
            subtitle,
            x,
            y,
            series,
            heat: None,
            notes: self.notes,
        };
        Panel {
            figure,
            captions,
            cursor: self.cursor,
        }
    }
}

impl Reading {
    pub fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            se: self.se.map(|se| se * factor),
        }
    }

    pub fn at(self, x: f64) -> Datum {
        Datum {
            x,
            y: self.value,
            se: self.se,
        }
    }

    /// With its error if it is simulated.
    pub fn text(self, digits: usize) -> String {
        self.se.map_or_else(
            || rounded(self.value, digits),
            |se| with_error(self.value, se),
        )
    }
}

/// The simulated value of `quantity`, whether or not there is an exact one.
pub fn simulated(point: &Point, quantity: Quantity) -> Option<Reading> {
    point.simulated(quantity).map(|s| Reading {
        value: s.value,
        se: Some(s.se),
    })
}

/// The exact value of `quantity`, which may be infinite.
pub fn exact(point: &Point, quantity: Quantity) -> Option<Reading> {
    point
        .reading(quantity)
        .filter(|reading| reading.se.is_none())
}

/// What `read` finds at each of `points`, against n.
pub fn along_n<'a>(
    points: impl Iterator<Item = &'a Point>,
    read: impl Fn(&Point) -> Option<Reading>,
) -> Vec<Datum> {
    points
        .filter_map(|point| Some(read(point)?.at(point.n() as f64)))
        .collect()
}
