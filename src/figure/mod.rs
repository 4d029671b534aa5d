//! Results as plain figure data: scales, ticks and series. Knows no terminal.

mod axis;
mod bound;
mod build;
mod data;
mod divergences;
mod draft;
mod information;
mod map;
mod posterior;
mod rates;

pub use axis::{Axis, Scale};
pub use bound::theorem_loss;
pub use build::{compute, finished, from_curve, to_compute};
pub use data::{Dash, Datum, ERROR_BAR, Figure, HeatCell, HeatMap, Ink, Method, Series, Shape};
pub use draft::{Caption, Panel, style_of};
pub use map::map_rows;
