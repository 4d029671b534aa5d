//! What a paper asks of a figure: its title, size, limits and colours.

use super::labels::relabel;
use crate::contract::InputError;
use crate::figure::{FigureGrid, Limits};
use crate::render::{PageSize, Palette};
use crate::scene::CommandLine;

/// Three lines at a page's width.
const LONGEST_TEXT: usize = 300;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "For a paper")]
pub struct PaperOptions {
    /// Replaces the title. It is plain text, not LaTeX
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,

    /// Renames a curve or a panel: bound_mi='Theorem 1', or for a swept value 0.5=half. May be repeated
    #[arg(long, value_name = "SERIES=TEXT", allow_hyphen_values = true)]
    label: Vec<String>,

    /// Replaces the label of the x axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    xlabel: Option<String>,

    /// The same for the y axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    ylabel: Option<String>,

    /// The whole figure's width, or WIDTHxHEIGHT, in mm, cm, in, pc or pt: 8.6cm, 86x60mm
    #[arg(long)]
    size: Option<String>,

    /// The ends of the x axis. Either may be left out, and :log or :linear may follow
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true, value_parser = Limits::parse)]
    pub xlim: Option<Limits>,

    /// The same for the y axis
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true, value_parser = Limits::parse)]
    pub ylim: Option<Limits>,

    /// Draws in greys. Curves differ by dash and symbol
    #[arg(long, alias = "gray")]
    grey: bool,

    /// Leaves out the title, the line of settings and the notes, and prints those for your caption
    #[arg(long)]
    bare: bool,
}

impl PaperOptions {
    pub fn palette(&self) -> Palette<'static> {
        if self.grey {
            Palette::GREY
        } else {
            Palette::PRINT
        }
    }

    pub fn size(&self) -> Result<Option<PageSize>, InputError> {
        self.size.as_deref().map(str::parse).transpose()
    }

    /// The user's own words, each with its flag.
    fn texts(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let single = [
            ("title", &self.title),
            ("xlabel", &self.xlabel),
            ("ylabel", &self.ylabel),
        ];
        let given = single
            .into_iter()
            .filter_map(|(flag, text)| Some((flag, text.as_ref()?)));
        given.chain(self.label.iter().map(|pair| ("label", pair)))
    }

    /// Refuses whatever can be refused before the figure is computed.
    pub fn check(&self, is_map: bool) -> Result<(), InputError> {
        if is_map && (self.xlim.is_some() || self.ylim.is_some()) {
            return Err(InputError::new(
                "a map takes no --xlim or --ylim: --n chooses its columns",
            ));
        }
        if let Some((flag, _)) = self
            .texts()
            .find(|(_, text)| text.chars().count() > LONGEST_TEXT)
        {
            return Err(InputError::new(format!(
                "--{flag} takes at most {LONGEST_TEXT} characters"
            )));
        }
        if let Some(pair) = self.label.iter().find(|pair| !pair.contains('=')) {
            return Err(InputError::new(format!(
                "--label takes SERIES=TEXT, not '{pair:.40}'"
            )));
        }
        self.size().map(drop)
    }

    /// Returns the text that was taken off the `figure_grid`, and belongs in its caption.
    pub fn apply(&self, figure_grid: &mut FigureGrid) -> Result<Vec<String>, InputError> {
        for panel in &mut figure_grid.panels {
            let axes = [
                ("--xlim", &self.xlim, &self.xlabel, &mut panel.x),
                ("--ylim", &self.ylim, &self.ylabel, &mut panel.y),
            ];
            for (flag, limits, label, axis) in axes {
                if let Some(label) = label {
                    axis.label.clone_from(label);
                }
                if let Some(limits) = limits {
                    *axis = limits
                        .on(axis)
                        .map_err(|cause| InputError::new(cause).at(flag))?;
                }
            }
        }
        relabel(figure_grid, &self.label).map_err(|error| error.at("--label"))?;
        let mut caption = Vec::new();
        if self.bare {
            figure_grid.title.clear();
            caption.push(std::mem::take(&mut figure_grid.subtitle));
            caption.append(&mut figure_grid.notes);
        }
        if let Some(title) = &self.title {
            figure_grid.title.clone_from(title);
        }
        Ok(caption)
    }

    pub fn add_flags(&self, command: &mut CommandLine) {
        let [xlim, ylim] = [&self.xlim, &self.ylim].map(|lim| lim.as_ref().map(Limits::to_string));
        self.texts()
            .for_each(|(flag, text)| command.add_joined(flag, text));
        let valued = [("size", &self.size), ("xlim", &xlim), ("ylim", &ylim)];
        for (flag, text) in valued {
            text.iter().for_each(|text| command.add_joined(flag, text));
        }
        command.add(self.grey.then_some("--grey"));
        command.add(self.bare.then_some("--bare"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::numerics::seeded_cases(3000))]

        #[test]
        fn a_size_is_refused_or_fits_a_page(
            text in "((-?[0-9.]{1,3}|1e9|nan|inf|İ) ?(mm|cm|in|pc|PT|\\PC)?[x×]?){1,3}",
        ) {
            if let Ok(PageSize { width, height }) = text.parse() {
                let centimetres = [width, height.unwrap_or(width)].map(|points| points * 2.54 / 72.0);
                prop_assert!(centimetres.iter().all(|side| (1.99..60.01).contains(side)));
            }
        }
    }
}
