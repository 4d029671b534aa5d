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
mod results;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod update;
mod view;
mod worker;

pub use event_loop::explore;
pub use theme::{Palette, Theme};
