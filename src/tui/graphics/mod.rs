//! Charts in pixels, where the terminal can show them.
//!
//! The views leave a chart's cells blank and hand over its figure. A new protocol needs a file with
//! its encoder, and a row in `detection`.

mod detection;
mod display;
mod image;
mod iterm2;
mod kitty;
mod painting;
mod sixel;
mod slot;
#[cfg(test)]
mod tests;

pub use display::{Graphics, GraphicsChoice};
pub use painting::Painting;
