//! The text that a model was typed in.

use std::path::PathBuf;

pub struct ModelFile {
    pub(crate) text: String,
    /// None for an example that comes with the program.
    pub(crate) path: Option<PathBuf>,
    /// Why the text is a scenario's saved copy, and not what is at `path`.
    pub(crate) notice: Option<String>,
}
