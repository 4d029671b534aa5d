//! The explorer.

mod answer;
mod ascii;
mod browse;
mod control;
mod controls;
#[cfg(unix)]
mod decoder;
mod dialog;
mod drawn;
mod editor;
mod effect;
mod event_loop;
mod files;
mod formulas;
mod graphics;
mod hold;
mod input;
mod job;
mod keys;
mod message;
mod mouse;
mod picker;
mod pins;
mod playback;
#[cfg(unix)]
mod reader;
mod reload;
mod results;
mod screen;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod tour;
mod update;
mod view;
mod watch;
mod worker;
mod writes;

pub use event_loop::explore;
pub use graphics::GraphicsChoice;
pub use theme::{Palette, Theme};
