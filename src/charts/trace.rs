//! One series under construction, and the style that each quantity has in every chart.

use super::panel::Caption;
use crate::contract::Quantity;
use crate::figure::{Dash, Datum, Ink, Method, Series, Shape};
use crate::numerics::text::{rounded, with_error};
use crate::scene::series_named;
use crate::theory::{Bound, BoundStyle, Point, Reading};

/// Blue is the loss, green rests on the information, and orange on the distance from the prior.
pub fn style_of(quantity: Quantity) -> (Ink, Dash) {
    use {Dash::*, Quantity::*};
    if let Some(bound) = Bound::of(quantity) {
        return match bound.style {
            BoundStyle::Information => (Ink::Information, Long),
            BoundStyle::PacBayes => (Ink::PacBayes, Short),
            BoundStyle::Localised => (Ink::Localised, Chain),
            BoundStyle::Classical => (Ink::Classical, Dotted),
            BoundStyle::Explicit => (Ink::Explicit, Chain),
            BoundStyle::Individual => (Ink::Individual, Short),
            BoundStyle::Lower => (Ink::Individual, Long),
        };
    }
    match quantity {
        MiLower => (Ink::Information, Long),
        TrainRisk => (Ink::PacBayes, Short),
        LogCover => (Ink::Classical, Chain),
        Mi | MiUpper => (Ink::Information, Solid),
        LossQ05 | LossQ50 | LossQ95 => (Ink::Guide, Short),
        MiLimit => (Ink::Guide, Sparse),
        KlPrior => (Ink::PacBayes, Long),
        PriorMismatch => (Ink::Localised, Dotted),
        _ => (Ink::Risk, Solid),
    }
}

pub struct Trace {
    pub(super) series: Series,
    pub(super) caption: Caption,
    /// Whether the axes must make room for it.
    pub(super) is_framed: bool,
    pub(super) is_extra: bool,
}

impl Trace {
    /// A solid line, which is exact unless a point has an error.
    pub fn new(
        key: &'static str,
        label: impl Into<String>,
        points: impl IntoIterator<Item = Datum>,
    ) -> Self {
        debug_assert!(series_named(key).is_ok(), "{key} could not be hidden");
        let points: Vec<Datum> = points.into_iter().collect();
        let is_simulated = points.iter().any(|point| point.se.is_some());
        let series = Series {
            key,
            label: label.into(),
            tag: String::new(),
            method: if is_simulated {
                Method::Simulated
            } else {
                Method::Exact
            },
            shape: Shape::Line(Dash::Solid),
            ink: Ink::Risk,
            points,
        };
        Self {
            series,
            caption: Caption::default(),
            is_framed: true,
            is_extra: false,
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

    /// A quantity in its own style, named at its end.
    pub fn of_quantity(quantity: Quantity, points: impl IntoIterator<Item = Datum>) -> Self {
        let (ink, dash) = style_of(quantity);
        Self::new(quantity.name(), quantity.label(), points)
            .line(ink, dash)
            .tagged()
            .about(quantity.about())
    }

    /// The dots of a simulated quantity.
    pub fn simulated(points: Vec<Datum>, about: &'static str) -> Self {
        Self::new("simulated", "simulated", points)
            .shape(Shape::Points)
            .about(about)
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

    /// Another label, which is written at its end too.
    pub fn labelled(mut self, label: &str) -> Self {
        self.series.label = label.into();
        self.tagged()
    }

    /// Writes its label at its end.
    pub fn tagged(self) -> Self {
        let label = self.series.label.clone();
        self.tag(&label)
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

    /// Reads out a value to three digits, or with its error.
    pub fn reading(self, reading: Option<Reading>) -> Self {
        self.readout(reading.map(|reading| reading.text(3)))
    }

    pub fn twin(mut self, is_twin: bool) -> Self {
        self.caption.is_twin = is_twin;
        self
    }

    /// Lets it run off the chart.
    pub fn unframed(mut self) -> Self {
        self.is_framed = false;
        self
    }

    /// Leaves it out of the few curves that a chart opens with.
    pub fn extra(self) -> Self {
        self.extra_if(true)
    }

    pub fn extra_if(mut self, is_extra: bool) -> Self {
        self.is_extra = is_extra;
        self
    }

    /// A grey line for the eye.
    pub fn guide(self, dash: Dash) -> Self {
        self.line(Ink::Guide, dash).method(Method::Guide).unframed()
    }
}

impl Reading {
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
