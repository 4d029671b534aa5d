//! A figure, with what only the screen needs to know of it.

use crate::contract::Quantity;
use crate::figure::{Figure, HeatCell};
use crate::scene::Chart;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    pub figure: Figure,
    /// One for each series.
    pub captions: Vec<Caption>,
    /// Where the cursor is along x.
    pub cursor: Option<f64>,
    pub subject: Subject,
    /// Whether it has curves that are drawn only among all curves.
    pub has_extras: bool,
    /// How many of the figure's last notes a small screen leaves to the help.
    pub asides: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    /// The series' value at the cursor.
    pub readout: String,
    /// What it is, in plain words.
    pub about: &'static str,
    /// Whether the series before it shows the same quantity by another method.
    pub is_twin: bool,
}

/// What a chart's axes measure. Curves and axes carry over between charts of one subject.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Subject {
    pub chart: Chart,
    pub across: Across,
    /// The quantity on the y axis, where a setting chooses it.
    pub quantity: Option<Quantity>,
    pub is_times_n: bool,
    /// Which of a table's terms, or of the ways to choose α.
    pub term: usize,
}

/// What the x axis measures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Across {
    SampleSize,
    Parameter(&'static str),
    /// Whatever the chart always has there.
    #[default]
    Fixed,
}

impl Panel {
    /// Puts a `hint` in place of the caption, and drops the asides, which would give it away.
    /// Warnings stay.
    pub fn conceal(&mut self, hint: &str) {
        if self.is_blank() {
            return;
        }
        let notes = &mut self.figure.notes;
        notes.truncate(notes.len() - std::mem::take(&mut self.asides));
        notes.splice(..notes.len().min(1), [hint.into()]);
    }

    /// Whether there is neither a curve nor a cell to look at.
    pub fn is_blank(&self) -> bool {
        let mut cells = self.figure.heat.iter().flat_map(|heat| &heat.cells);
        self.figure.series.is_empty() && cells.all(|cell| matches!(cell, HeatCell::Absent(_)))
    }
}
