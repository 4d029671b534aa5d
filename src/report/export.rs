//! A scene's chart as a file, for both `plot` and the explorer.

use super::Destination;
use crate::model::InputError;
use crate::render::{FigureFormat, render};
use crate::scene::Scene;
use std::path::Path;

/// A figure file that has been checked and not yet written.
pub struct Export {
    format: FigureFormat,
    destination: Destination,
    name: String,
}

impl Export {
    pub fn new(path: &Path, may_replace: bool) -> Result<Self, InputError> {
        let (format, destination) = (
            FigureFormat::of_path(path)?,
            Destination::new(path, may_replace)?,
        );
        let name = Path::new(path.file_name().unwrap_or_default())
            .display()
            .to_string();
        Ok(Self {
            format,
            destination,
            name,
        })
    }

    /// The command that writes the same file.
    pub fn command(&self, scene: &Scene) -> String {
        scene.command(&["plot"], &[&format!("--output={}", self.name)])
    }

    /// Runs the scene's simulation to its end, so that the command gives the same bytes.
    pub fn write(&self, scene: &Scene) -> color_eyre::Result<()> {
        let figure = crate::charts::finished(scene)?.figure;
        let bytes = render(&figure, &self.command(scene), self.format)?;
        self.destination.write(|out| out.write_all(&bytes))
    }
}
