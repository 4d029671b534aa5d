//! A figure as a file, for both `plot` and the explorer.

use super::animation::Recording;
use super::{Destination, Handout, Recipe};
use crate::contract::InputError;
use crate::numerics::cancel::Cancel;
use crate::render::{FigureFormat, ONLY_WATCH_MOVES, render, render_gif, render_still};
use crate::scene::{Chart, CommandLine};
use std::ffi::OsString;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
#[error("the export was cancelled")]
pub struct Cancelled;

/// A figure file that has been checked and not yet written.
pub struct Export {
    format: FigureFormat,
    destination: Destination,
    /// What `-o` was given, without its folder.
    name: OsString,
}

impl Export {
    /// Without a `format`, the extension chooses.
    pub fn new(
        path: &Path,
        format: Option<FigureFormat>,
        may_replace: bool,
    ) -> Result<Self, InputError> {
        let format = format.map_or_else(|| FigureFormat::of_path(path), Ok)?;
        let destination = Destination::new(path, may_replace)?;
        let name = match destination {
            Destination::File(_) => path.file_name().unwrap_or_default().into(),
            _ => "-".into(),
        };
        Ok(Self {
            format,
            destination,
            name,
        })
    }

    /// The command that writes the same file.
    fn command(&self, mut command: CommandLine) -> String {
        if FigureFormat::of_path(self.name.as_ref()) != Ok(self.format) {
            command.add(["--format", self.format.extension()]);
        }
        command.add_joined("output", &self.name);
        command.to_string()
    }

    /// Runs the simulations to their end, so that the command gives the same bytes. `advance` is
    /// told the share that is done. It returns the text that a bare figure leaves to its caption.
    pub fn write(
        &self,
        recipe: &Recipe,
        cancel: &Cancel,
        advance: &(dyn Fn(f64) + Sync),
    ) -> color_eyre::Result<Vec<String>> {
        if recipe.scene.chart() == Chart::Watch {
            return self.write_watch(recipe, cancel, advance);
        }
        if self.format == FigureFormat::Gif {
            return Err(InputError::new(ONLY_WATCH_MOVES).into());
        }
        let figure_grid = recipe.figure_grid(cancel, advance);
        if cancel.is_raised() {
            return Err(Cancelled.into());
        }
        let (mut figure_grid, paper) = (figure_grid?, &recipe.paper);
        if self.format != FigureFormat::Csv {
            figure_grid.notes.extend(figure_grid.reading_notes());
        }
        let caption = paper.apply(&mut figure_grid)?;
        let (palette, size) = (paper.palette(), paper.size()?);
        let bytes = render(
            &figure_grid,
            palette,
            size,
            &self.command(recipe.command()),
            self.format,
        )?;
        self.destination.write(|out| out.write_all(&bytes))?;
        Ok(caption)
    }

    /// `tour` is what the command called it.
    pub fn write_handout(
        &self,
        handout: &Handout,
        tour: &Path,
        advance: &(dyn Fn(f64) + Sync),
    ) -> color_eyre::Result<()> {
        if self.format != FigureFormat::Pdf {
            return Err(InputError::new(
                "a tour is written as a handout, so the file must be a PDF",
            )
            .into());
        }
        let mut command = CommandLine::default();
        command.add(["plot".as_ref(), tour]);
        command.add(handout.has_answers.then_some("--answers"));
        handout.paper.add_flags(&mut command);
        let bytes = handout.pdf(&self.command(command), advance)?;
        self.destination.write(|out| out.write_all(&bytes))
    }

    fn write_watch(
        &self,
        recipe: &Recipe,
        cancel: &Cancel,
        advance: &(dyn Fn(f64) + Sync),
    ) -> color_eyre::Result<Vec<String>> {
        let is_gif = self.format == FigureFormat::Gif;
        let growing = if is_gif { 0.3 } else { 1.0 };
        let recording = Recording::new(recipe, cancel, &|share| advance(growing * share))?;
        let goes_on = || (!cancel.is_raised()).then_some(()).ok_or(Cancelled);
        goes_on()?;
        let (palette, size) = (recipe.paper.palette(), recipe.paper.size()?);
        let (still, caption) = recording.still(recipe.scene.cursor())?;
        let command = self.command(recipe.command());
        let bytes = if is_gif {
            render_gif(&recording.frames()?, palette, size, &command, &|share| {
                advance(growing + (1.0 - growing) * share);
                goes_on().is_ok()
            })?
        } else {
            render_still(&still, palette, size, &command, self.format)?
        };
        goes_on()?;
        self.destination.write(|out| out.write_all(&bytes))?;
        Ok(caption)
    }
}
