//! Where results and notes go.

use crate::contract::InputError;
use crate::render::FigureFormat;
use crate::report::{Destination, Format};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// The form of the results [default: by FILE's extension, or else table]
    #[arg(long)]
    format: Option<Format>,

    /// Writes to this file, whole or not at all; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replaces FILE if it exists
    #[arg(long)]
    pub force: bool,
}

pub struct Output {
    pub format: Format,
    destination: Destination,
}

impl OutputFlags {
    fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// The path, if `output` is a regular file.
    pub fn file(&self, output: &Output) -> Option<&Path> {
        self.path()
            .filter(|_| matches!(output.destination, Destination::File(_)))
    }

    /// Opens the place of a second result, which cannot share the place of the first.
    pub fn open_another(&self, path: &Path) -> Result<Destination, InputError> {
        let first = self.path().unwrap_or("-".as_ref());
        if path == first
            || [path, first]
                .into_iter()
                .all(Destination::is_standard_output)
        {
            return Err(InputError::new(
                "the results go there too: give -o another place",
            ));
        }
        Destination::new(path, self.force)
    }

    /// Fails now, before any work, if the file cannot be written.
    pub fn open(&self) -> Result<Output, InputError> {
        let extension = self.path().and_then(|path| path.extension()?.to_str());
        let implied = extension.and_then(|name| clap::ValueEnum::from_str(name, true).ok());
        if let Some(path) = self.path().filter(|_| self.format.or(implied).is_none())
            && FigureFormat::of_path(path).is_ok()
        {
            let advice =
                "this command writes a table, CSV, JSON or LaTeX; `mib-tui plot` writes figures";
            return Err(InputError::new(advice).at(path.display()));
        }
        Ok(Output {
            format: self.format.or(implied).unwrap_or_default(),
            destination: Destination::new(self.path().unwrap_or("-".as_ref()), self.force)?,
        })
    }
}

impl Output {
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> color_eyre::Result<()> {
        self.destination.write(fill)
    }
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> color_eyre::Result<()> {
    Destination::StandardOutput.write(fill)
}

/// A line on standard error, which may be closed.
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "mib-tui: {text}");
}
