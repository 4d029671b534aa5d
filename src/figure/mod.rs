//! A chart as plain data: scales, ticks and series. Knows no model and no medium.

mod axis;
mod data;
mod grid;
mod limits;
mod still;
mod strokes;

pub use axis::{Axis, Scale, tick_labels};
pub use data::{Dash, Datum, ERROR_BAR, Figure, HeatCell, HeatMap, Ink, Method, Series, Shape};
pub use grid::FigureGrid;
pub use limits::Limits;
pub use still::{Gauge, Still};
