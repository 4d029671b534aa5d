//! A chart as plain data. The screen and every export draw from this.

use super::Axis;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    pub title: String,
    /// The scenario, in a line. It may hold users' text, as may the title and axis labels.
    pub subtitle: String,
    pub x: Axis,
    pub y: Axis,
    /// In the order of the legend. Earlier series are more important, and are drawn on top.
    pub series: Vec<Series>,
    /// The positions in `series` of a lower and an upper line, between which the ground is shaded.
    pub band: Option<[usize; 2]>,
    pub heat: Option<HeatMap>,
    /// What the chart shows, then whatever is not drawn and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name in data files and in `hide`, such as "bound_mi".
    pub key: &'static str,
    /// Empty for a series that repeats the style of an earlier one and has no legend entry.
    pub label: String,
    /// The name to write at the end of the curve; may be empty.
    pub tag: String,
    pub method: Method,
    pub shape: Shape,
    pub ink: Ink,
    /// A point that an axis cannot place leaves a gap. Points may lie beyond the axes' ends.
    pub points: Vec<Datum>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Datum {
    pub x: f64,
    pub y: f64,
    /// The standard error of a simulated y. Error bars reach [`ERROR_BAR`] of these each way.
    pub se: Option<f64>,
}

/// Error bars are 95% intervals.
pub const ERROR_BAR: f64 = 1.96;

/// How a series was obtained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Exact,
    Simulated,
    /// A reference for the eye, such as a scaled rate or the position of θ₀.
    Guide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Joined in order; x need not increase.
    Line(Dash),
    /// A dot and an error bar at each point.
    Points,
    /// A bar from y = 0 to each point.
    Bars,
    /// Each two points are the lower left and the upper right corner of a filled box.
    Boxes,
    /// A diamond at each point, to single it out.
    Marker,
    /// A vertical line across the chart at each point's x.
    Rule(Dash),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dash {
    Solid,
    Long,
    Short,
    /// A dash and a dot in turn.
    Chain,
    Dotted,
    Sparse,
}

/// A colour by its role. Each medium has its own palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Blue.
    Risk,
    /// Green.
    Information,
    /// Orange.
    PacBayes,
    /// Purple.
    Localised,
    /// Red.
    Classical,
    /// Yellow or brown.
    Explicit,
    /// Teal.
    Individual,
    /// Grey.
    Guide,
    /// Pale grey, for what stands behind.
    Faint,
    /// Blue, from the strongest at 0 to the weakest at 3.
    Shade(u8),
    /// The place, from 0, of one of several curves that are compared.
    Nth(u8),
    /// The place, from 0, of one of the user's own curves.
    User(u8),
}

/// Cells of equal size that fill the axes, which span half a cell more than `xs` and `ys`.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    /// The value of x in each column. Label the cells from these, not from the axis's ticks.
    pub xs: Vec<f64>,
    /// The value of y in each row, from the bottom.
    pub ys: Vec<f64>,
    /// Row by row from the bottom.
    pub cells: Vec<HeatCell>,
    /// The colour bar.
    pub scale: Axis,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HeatCell {
    /// Not computed yet.
    Pending,
    /// Exact, or simulated with a standard error.
    Value { value: f64, se: Option<f64> },
    /// Simulated, with an error too large for the value to be shown as known.
    Noise { value: f64, se: f64 },
    /// No finite value, and why.
    Absent(String),
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Simulated => "simulated",
            Self::Guide => "guide",
        }
    }
}

impl Datum {
    pub fn exact(x: f64, y: f64) -> Self {
        Self { x, y, se: None }
    }
}
