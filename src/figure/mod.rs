//! Results as plain figure data: scales, ticks and series. Knows no terminal.

mod axis;
mod data;

pub use axis::{Axis, Scale, Tick};
pub use data::{Dash, Datum, ERROR_BAR, Figure, HeatCell, HeatMap, Ink, Method, Series, Shape};
