//! What opens over the screen and takes the keys.

use super::effect::FileKind;
use super::picker::Picker;
use std::path::PathBuf;
use tui_input::Input;

pub enum Dialog {
    Help {
        scroll: usize,
    },
    Command,
    /// The index of the tour.
    Scenes {
        selected: usize,
    },
    /// Each curve's key and label.
    Curves {
        curves: Vec<(String, String)>,
        selected: usize,
    },
    Prompt {
        question: Question,
        input: Input,
        suggestion: String,
    },
    Replace {
        file: FileKind,
        path: PathBuf,
    },
    Open(Picker),
    /// Quitting waits for files that are being written.
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// For the control with this key.
    Value(&'static str),
    Write(FileKind),
    /// A curve or a claim.
    Formula,
}
