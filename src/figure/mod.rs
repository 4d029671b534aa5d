//! A chart as plain data: scales, ticks and series. Knows no model and no medium.

mod axis;
mod data;
mod grid;
mod still;

pub use axis::{Axis, Scale, tick_labels};
pub use data::{Dash, Datum, ERROR_BAR, Figure, HeatCell, HeatMap, Ink, Method, Series, Shape};
pub use grid::FigureGrid;
pub use still::{Gauge, Still};
