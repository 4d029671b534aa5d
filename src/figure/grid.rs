//! What is to be drawn: one chart or several small ones, under one title.

use super::{Figure, HeatCell};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FigureGrid {
    pub title: String,
    pub subtitle: String,
    /// At least one, all on the same x axis. A panel's title is its heading, and its subtitle and
    /// notes are not drawn.
    pub panels: Vec<Figure>,
    pub notes: Vec<String>,
}

impl From<Figure> for FigureGrid {
    fn from(mut figure: Figure) -> Self {
        Self {
            title: std::mem::take(&mut figure.title),
            subtitle: std::mem::take(&mut figure.subtitle),
            notes: std::mem::take(&mut figure.notes),
            panels: vec![figure],
        }
    }
}

impl FigureGrid {
    /// Whether the panels have one y axis.
    pub fn shares_y(&self) -> bool {
        self.panels.iter().all(|panel| panel.y == self.panels[0].y)
    }

    /// What a reader must be told of its marks: the error bars, and the cells of a map.
    pub fn reading_notes(&self) -> Vec<String> {
        let series = self.panels.iter().flat_map(|panel| &panel.series);
        let mut points = series.flat_map(|series| &series.points);
        let maps = self.panels.iter().filter_map(|panel| panel.heat.as_ref());
        let has_cell = |is: fn(&HeatCell) -> bool| maps.clone().flat_map(|map| &map.cells).any(is);
        let is_noisy = has_cell(|cell| matches!(cell, HeatCell::Noise { .. }));
        let methods = (
            has_cell(|cell| matches!(cell, HeatCell::Value { se: None, .. })),
            has_cell(|cell| matches!(cell, HeatCell::Value { se: Some(_), .. })) || is_noisy,
        );
        let notes = [
            points
                .any(|datum| datum.se.is_some())
                .then_some("Error bars are 95% intervals."),
            match methods {
                (true, false) => Some("The cells are exact."),
                (false, true) => Some("The cells are simulated."),
                (true, true) => Some("Some cells are exact, and the others simulated."),
                (false, false) => None,
            },
            (is_noisy || has_cell(|cell| matches!(cell, HeatCell::Absent(_))))
                .then_some("× marks an empty cell. The CSV export gives each one's reason."),
        ];
        notes.into_iter().flatten().map(String::from).collect()
    }
}
