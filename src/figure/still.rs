//! One moment of the Watch view.

use super::{Datum, Figure, FigureGrid, Ink, Method, Series, Shape};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Still {
    /// Such as "n = 1,000".
    pub size: String,
    /// The posteriors on a fixed axis and, if they are continuous, zoomed in. Each title is a heading,
    /// and the y axis has no ticks.
    pub laws: Vec<Figure>,
    /// The newest observations on the first of those axes, the newest last.
    pub rug: Vec<f64>,
    /// Those that have no place on that axis, in words.
    pub ticker: String,
    /// The loss so far. Its title, subtitle and notes are those of the whole, the first note being
    /// what has just happened.
    pub trace: Figure,
    pub gauges: Vec<Gauge>,
}

/// A number with a bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    pub label: &'static str,
    pub text: String,
    /// The bar's length, from 0 to 1.
    pub share: f64,
    pub ink: Ink,
}

impl Still {
    /// Its charts as panels, the trace last, with the observations as points and the bars as notes.
    /// Unlike other panels, they have axes of their own.
    pub fn as_grid(&self) -> FigureGrid {
        let mut grid = FigureGrid::from(self.trace.clone());
        grid.panels[0].title.clone_from(&self.size);
        grid.panels.splice(..0, self.laws.iter().cloned());
        let rug = (!self.rug.is_empty()).then(|| Series {
            key: "observations",
            label: "newest data".into(),
            tag: String::new(),
            method: Method::Simulated,
            shape: Shape::Points,
            ink: Ink::Guide,
            points: self.rug.iter().map(|&x| Datum::exact(x, 0.0)).collect(),
        });
        grid.panels[0].series.extend(rug);
        let bars = self.gauges.iter();
        (grid.notes).extend(bars.map(|bar| format!("The {}: {} nats.", bar.label, bar.text)));
        (grid.notes).extend(Some(self.ticker.clone()).filter(|text| !text.is_empty()));
        grid
    }
}

impl FigureGrid {
    /// Each panel as a chart of its own, in two rows. The first has `upper` of them, and the
    /// second has the text.
    pub fn apart(&self, upper: usize) -> [Vec<Self>; 2] {
        let mut first = Vec::from_iter(self.panels.iter().cloned().map(Self::from));
        let mut second = first.split_off(upper);
        for chart in &mut second {
            let titles = [&self.title[..], &chart.title].into_iter();
            chart.title = Vec::from_iter(titles.filter(|title| !title.is_empty())).join(", at ");
            chart.subtitle.clone_from(&self.subtitle);
            chart.notes.clone_from(&self.notes);
        }
        [first, second]
    }
}
