//! The explorer.

mod answer;
mod ascii;
mod browse;
mod controls;
mod dialog;
mod drawn;
mod effect;
mod event_loop;
mod files;
mod job;
mod keys;
mod mouse;
mod picker;
mod results;
mod screen;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod update;
mod view;
mod worker;
mod writes;

pub use event_loop::explore;
pub use theme::{Palette, Theme};
