//! A figure as a file. Every format carries the command that rebuilds it.

mod csv;
mod font;
mod geometry;
mod latex;
mod page;
mod pdf;
mod pgfplots;
mod png;
mod scripts;
mod style;
mod svg;

use crate::figure::Figure;
use crate::model::{InputError, choose, printable};
use page::Page;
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

/// The bytes of `figure` as a file, with the `command` that rebuilds it.
pub fn render(figure: &Figure, command: &str, format: FigureFormat) -> color_eyre::Result<Vec<u8>> {
    let (page, command) = (Page::of(figure), printable(command));
    let drawing = || svg::write(&page, &command);
    Ok(match format {
        FigureFormat::Svg => drawing()?.into_bytes(),
        FigureFormat::Png => png::write(&font::typeset(&drawing()?)?, &command)?,
        FigureFormat::Pdf => pdf::write(&font::typeset(&drawing()?)?, &figure.title, &command)?,
        FigureFormat::Csv => csv::write(figure, &command)?,
        FigureFormat::Tex => pgfplots::write(&page, &command)?.into_bytes(),
    })
}

#[cfg(test)]
mod tests;
