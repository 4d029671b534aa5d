//! Everything that wakes the main thread.

use super::graphics::Painting;
use super::job::Report;
use crate::contract::{InputError, ModelRef};
use crate::scene::Scene;
use crossterm::event::Event;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

pub enum Message {
    Input(Event),
    /// The terminal's answer to a question of ours.
    #[cfg_attr(not(unix), expect(dead_code))]
    Reply(String),
    /// The input thread waits for a word on this before it reads on.
    EndOfInput(Sender<()>),
    Report(u64, Box<Report>),
    Painted(Painting),
    /// How far the write with this id has come, from 0 to 1.
    Writing(u64, f64),
    Written(u64, color_eyre::Result<()>),
    Opened(Box<Result<Scene, InputError>>),
    /// What the file of the first model now holds.
    Reloaded(ModelRef, Result<ModelRef, InputError>),
    /// The file is a table with these columns.
    Columns(PathBuf, Vec<String>),
    #[cfg_attr(not(unix), expect(dead_code))]
    Suspend,
    /// With this exit code.
    Leave(u8),
}
