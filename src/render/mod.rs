//! A figure as a file. Every format carries the command that rebuilds it.

mod canvas;
mod csv;
mod fitting;
mod font;
mod geometry;
mod latex;
mod page;
mod pdf;
mod pgfplots;
mod pixels;
mod png;
mod ruler;
mod scripts;
mod size;
mod style;
mod svg;

pub use latex::from_text as latex_text;
pub use pixels::{Cursor, rasterise};
pub use size::PageSize;
pub use style::Palette;

use crate::contract::{InputError, choose, printable};
use crate::figure::FigureGrid;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum FigureFormat {
    Svg,
    Png,
    Pdf,
    /// The figure's numbers
    Csv,
    /// A standalone LaTeX document that draws it with pgfplots
    Tex,
}

impl FigureFormat {
    pub const ALL: &[Self] = &[Self::Svg, Self::Png, Self::Pdf, Self::Csv, Self::Tex];

    /// The format that a file's extension asks for.
    pub fn of_path(path: &Path) -> Result<Self, InputError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        choose("file extension", &extension, Self::ALL, Self::extension)
            .map_err(|error| error.at(path.display()))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
            Self::Csv => "csv",
            Self::Tex => "tex",
        }
    }
}

/// The bytes of `figure_grid` as a file, with the `command` that rebuilds it.
pub fn render(
    figure_grid: &FigureGrid,
    palette: Palette,
    size: Option<PageSize>,
    command: &str,
    format: FigureFormat,
) -> color_eyre::Result<Vec<u8>> {
    let drawing = || fitting::fit(figure_grid, palette, size);
    let (title, svg) = (printable(&figure_grid.title), || {
        drawing().map(|d| d.document(command))
    });
    Ok(match format {
        FigureFormat::Svg => svg()?.into_bytes(),
        FigureFormat::Png => png::write(&font::typeset(&svg()?)?, command)?,
        FigureFormat::Pdf => pdf::write(&font::typeset(&svg()?)?, &title, command)?,
        FigureFormat::Csv => csv::write(figure_grid, command)?,
        FigureFormat::Tex => pgfplots::write(&drawing()?, &printable(command)).into_bytes(),
    })
}

#[cfg(test)]
mod tests;
