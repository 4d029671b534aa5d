//! What a key asks of the outside world.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Quit,
    Suspend,
    /// The running model's file.
    Edit(PathBuf),
    SwitchGraphics,
    Write {
        file: FileKind,
        path: PathBuf,
        may_replace: bool,
    },
    Open {
        path: PathBuf,
        /// For a table, the column to predict.
        response: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Figure,
    Scenario,
    /// A copy of an example, which then runs and is edited.
    Model,
}
