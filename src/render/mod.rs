//! A figure as a file. Every format carries the command that rebuilds it.

mod canvas;
mod csv;
mod fitting;
mod font;
mod geometry;
mod gif;
mod handout;
mod latex;
mod page;
mod pdf;
mod pgfplots;
mod pixels;
mod png;
mod ruler;
mod scripts;
mod size;
mod still;
mod style;
mod svg;

pub use gif::write as render_gif;
pub use handout::{HandoutPage, measure as measure_svg, write as render_handout};
pub use latex::from_text as latex_text;
pub use pixels::{Cursor, rasterise};
pub use size::PageSize;
pub use still::rasterise_still;
pub use style::Palette;

use crate::contract::{InputError, choose, printable};
use crate::figure::{FigureGrid, Still};
use std::path::Path;

pub const ONLY_WATCH_MOVES: &str = "a GIF is an animation, and only --view watch has one";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum FigureFormat {
    Svg,
    Png,
    Pdf,
    /// The figure's numbers
    Csv,
    /// A standalone LaTeX document that draws it with pgfplots
    Tex,
    /// The Watch view's animation
    Gif,
}

impl FigureFormat {
    pub const ALL: &[Self] = &[
        Self::Svg,
        Self::Png,
        Self::Pdf,
        Self::Csv,
        Self::Tex,
        Self::Gif,
    ];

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
            Self::Gif => "gif",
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
        FigureFormat::Pdf => pdf::write(&[font::typeset(&svg()?)?], &title, command)?,
        FigureFormat::Csv => csv::write(figure_grid, command)?,
        FigureFormat::Tex => pgfplots::write(&[vec![drawing()?]], &printable(command)).into_bytes(),
        FigureFormat::Gif => return Err(InputError::new(ONLY_WATCH_MOVES).into()),
    })
}

/// The same for a moment of the Watch view.
pub fn render_still(
    still: &Still,
    palette: Palette,
    size: Option<PageSize>,
    command: &str,
    format: FigureFormat,
) -> color_eyre::Result<Vec<u8>> {
    let svg = || {
        still::page(
            still,
            palette,
            size,
            still::notes(still, size).len(),
            command,
        )
    };
    let (title, grid) = (printable(&still.trace.title), still.as_grid());
    Ok(match format {
        FigureFormat::Svg => svg()?.into_bytes(),
        FigureFormat::Png => png::write(&font::typeset(&svg()?)?, command)?,
        FigureFormat::Pdf => pdf::write(&[font::typeset(&svg()?)?], &title, command)?,
        FigureFormat::Csv => csv::write(&grid, command)?,
        FigureFormat::Tex => {
            let rows = grid.apart(still.laws.len());
            let width = still::page_size(size)[0];
            let drawings = rows.iter().map(|row| {
                let size = PageSize {
                    width: width / row.len() as f64,
                    height: None,
                };
                (row.iter()
                    .map(|chart| fitting::fit(chart, palette, Some(size))))
                .collect()
            });
            let drawings = drawings.collect::<Result<Vec<_>, _>>()?;
            pgfplots::write(&drawings, &printable(command)).into_bytes()
        }
        FigureFormat::Gif => gif::write(&[(still.clone(), 0)], palette, size, command, &|_| true)?,
    })
}

#[cfg(test)]
mod tests;
