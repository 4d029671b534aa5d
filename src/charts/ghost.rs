//! The curves of an earlier scene, in grey behind a chart.

use super::difference::{differing, values_of};
use super::overlay::{DASHES, covering, tag_for};
use super::panel::{Across, Caption, Panel};
use crate::figure::{Ink, Method, Series, Shape};
use crate::numerics::text::rounded;
use crate::scene::Scene;

/// Each has a dash of its own.
pub const MOST_GHOSTS: usize = DASHES.len() - 1;

#[derive(Clone, Debug)]
pub struct Ghost {
    pub scene: Scene,
    pub panel: Panel,
}

impl Ghost {
    /// Whether it belongs on `panel`.
    pub fn haunts(&self, panel: &Panel) -> bool {
        self.panel.subject == panel.subject
    }

    /// Simulated dots are left out where an exact line goes through them.
    pub fn curves(&self) -> impl Iterator<Item = &Series> {
        let (series, captions) = (&self.panel.figure.series, &self.panel.captions);
        let is_kept = move |(at, series): &(usize, &Series)| {
            let has_twin = captions.get(at + 1).is_some_and(|next| next.is_twin);
            let is_doubled = has_twin && series.shape == Shape::Points;
            series.method != Method::Guide && series.shape != Shape::Marker && !is_doubled
        };
        series.iter().enumerate().filter(is_kept).map(|kept| kept.1)
    }
}

/// Adds the ghosts that belong on the `panel` of `scene`, each named by what differs from it.
pub fn add_ghosts(panel: &mut Panel, scene: &Scene, ghosts: &[Ghost]) {
    let present = Vec::from_iter(ghosts.iter().filter(|ghost| ghost.haunts(panel)));
    for (ghost, &dash) in present.into_iter().zip(&DASHES[1..]) {
        let mut keys = differing(&ghost.scene, scene);
        keys.retain(|&key| key != "cursor" || panel.subject.across != Across::SampleSize);
        let difference = values_of(&ghost.scene, &keys);
        let mut label = match &difference[..] {
            "" => "ghost".into(),
            _ => format!("ghost: {difference}"),
        };
        for series in ghost.curves() {
            let here = series
                .points
                .iter()
                .find(|point| Some(point.x) == panel.cursor);
            let readout = here
                .filter(|_| !label.is_empty())
                .map(|point| rounded(point.y, 3));
            // A crowded margin drops a tag, and the legend lists a tagged curve only for its read-out.
            let tag = readout.as_ref().map(|_| tag_for(&difference));
            panel.figure.series.push(Series {
                label: std::mem::take(&mut label),
                tag: tag.unwrap_or_default(),
                ink: Ink::Guide,
                shape: match series.shape {
                    Shape::Rule(_) => Shape::Rule(dash),
                    _ => Shape::Line(dash),
                },
                ..series.clone()
            });
            panel.captions.push(Caption {
                readout: readout.unwrap_or_default(),
                about: "The curves of an earlier scene, named by what was different.",
                ..Caption::default()
            });
        }
        let (own, earlier) = (&mut panel.figure, &ghost.panel.figure);
        own.x = covering(&own.x, [&earlier.x]);
        own.y = covering(&own.y, [&earlier.y]);
    }
}
