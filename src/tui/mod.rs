//! The explorer.
//!
//! When the user presses → on α:
//!
//! 1. `terminal` reads the key, and sends it to the one channel on which `event_loop` waits.
//! 2. `keys` turns it into an action, and `update` changes the `Scene`. That does no input or output,
//!    so tests drive it directly.
//! 3. `results` sees a new scenario, cancels the old one's jobs and orders new ones from `worker`.
//! 4. Each `Point` returns through the channel: first the exact ones, then ever finer simulations.
//!    `charts` arranges them as a `Figure`, and `view` draws it. So that nothing flickers, `hold` keeps
//!    the old chart for up to a fifth of a second.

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
