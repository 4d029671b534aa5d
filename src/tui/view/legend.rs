//! A chart's legend: each series with its read-out at the cursor, flowing across the width.

use super::painter::{PLAIN, Painter, Spans};
use super::plot;
use crate::charts::{Caption, Panel};
use crate::figure::{Method, Series};
use crate::numerics::text::shortest;

/// A legend of more rows than this names its curves by their tags.
const MOST_FULL_ROWS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Labels,
    /// Guides have no read-out, so their tags on the chart suffice.
    Tags,
    /// Only the series that no tag on the chart names.
    Untagged,
}

pub fn lines(painter: &Painter, panel: &Panel, width: u16) -> Vec<Spans> {
    let full = flow(painter, panel, width, Detail::Labels);
    if full.len() <= MOST_FULL_ROWS {
        full
    } else {
        flow(painter, panel, width, Detail::Tags)
    }
}

/// For a chart whose values are read out elsewhere.
pub fn least_lines(painter: &Painter, panel: &Panel, width: u16) -> Vec<Spans> {
    flow(painter, panel, width, Detail::Untagged)
}

fn flow(painter: &Painter, panel: &Panel, width: u16, detail: Detail) -> Vec<Spans> {
    let (figure, theme) = (&panel.figure, painter.theme);
    let place = panel
        .cursor
        .filter(|_| !figure.series.is_empty() && detail != Detail::Untagged);
    let place = place.map(|x| {
        vec![(
            format!("{} = {}", figure.x.label, shortest(x)),
            theme.accent(),
        )]
    });
    let entry = |(series, caption): (&Series, &Caption)| {
        let label = match series.method {
            Method::Exact if series.tag == "risk" && figure.series[0].key == "simulated" => "exact",
            _ if series.tag.is_empty() || series.key == "simulated" => &series.label,
            _ if detail == Detail::Tags => &series.tag,
            _ => &series.label,
        };
        let swatch = plot::swatch(series, theme.ascii);
        let cells = if detail == Detail::Labels { 3 } else { 2 };
        let swatch: String = swatch.trim().chars().take(cells).collect();
        let gap = if caption.readout.is_empty() { "" } else { " " };
        vec![
            (format!("{swatch} {label}{gap}"), theme.ink(series.ink)),
            (caption.readout.clone(), PLAIN),
        ]
    };
    let is_listed = |(series, _): &(&Series, _)| {
        let tag_suffices = match detail {
            Detail::Labels => false,
            Detail::Tags => series.method == Method::Guide,
            Detail::Untagged => true,
        };
        !series.label.is_empty() && (series.tag.is_empty() || !tag_suffices)
    };
    let entries = figure
        .series
        .iter()
        .zip(&panel.captions)
        .filter(is_listed)
        .map(entry);
    painter.flow(place.into_iter().chain(entries), width)
}
