//! Results arranged as figures, a file for each view.

mod bound;
mod build;
mod builder;
mod divergences;
mod information;
mod map;
mod posterior;
mod rates;

pub use bound::theorem_loss;
pub use build::{compute, finished, from_curve, to_compute};
pub use builder::{Caption, Panel, style_of};
pub use map::map_rows;
