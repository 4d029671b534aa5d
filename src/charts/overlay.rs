//! Finished charts of one subject, laid over each other or side by side.

use crate::contract::InputError;
use crate::figure::{Axis, Dash, ERROR_BAR, Figure, FigureGrid, Ink, Method, Scale, Series, Shape};
use unicode_width::UnicodeWidthStr;

pub(super) const DASHES: [Dash; 6] = [
    Dash::Solid,
    Dash::Long,
    Dash::Short,
    Dash::Chain,
    Dash::Dotted,
    Dash::Sparse,
];

/// A figure with the name of what sets it apart, such as "α = 0.3".
pub type Named = (String, Figure);

/// A longer name is only in the legend.
pub fn tag_for(name: &str) -> String {
    if name.width() <= 16 { name } else { "" }.into()
}

/// `axis`, widened to hold the `others` as far as its scale can.
pub(super) fn covering<'a>(axis: &'a Axis, others: impl IntoIterator<Item = &'a Axis>) -> Axis {
    let ends = others
        .into_iter()
        .chain([axis])
        .flat_map(|axis| [axis.min, axis.max]);
    Axis::spanning(&axis.label, axis.scale, ends)
}

/// The first curve that differs between the figures, each in a colour of its own, and in grey the curves that all share.
/// `varied` names what differs between them.
pub fn overlaid(figures: &[Named], varied: &str) -> Figure {
    let (mut series, mut left_out) = (Vec::new(), Vec::new());
    let all = || figures.iter().map(|named| &named.1);
    let is_shared = |series: &Series| {
        let is_same = |other: &Series| other.key == series.key && other.points == series.points;
        all().all(|figure| figure.series.iter().any(is_same))
    };
    let is_curve = |series: &&Series| !matches!(series.shape, Shape::Marker | Shape::Rule(_));
    let curves = || all().flat_map(|figure| &figure.series).filter(is_curve);
    let varies = |series: &&Series| series.method != Method::Guide && !is_shared(series);
    let lead = curves().find(varies).or(curves().next());
    // Dots and the exact line through them have one ink.
    let is_leading = |series: &&Series| {
        let goes_with = |lead: &Series| {
            lead.ink == series.ink && (series.method != Method::Guide || lead.key == series.key)
        };
        is_curve(series) && lead.is_some_and(goes_with)
    };
    for (place, (name, figure)) in figures.iter().enumerate() {
        let (dash, mut tag) = (DASHES[place % DASHES.len()], tag_for(name));
        let leading = figure.series.iter().filter(is_leading);
        let first_line = leading.clone().find(|series| series.shape != Shape::Points);
        let is_kept = |own: &&Series| {
            own.shape == Shape::Points || first_line.is_some_and(|line| line.key == own.key)
        };
        let kept = Vec::from_iter(leading.filter(is_kept));
        series.extend(kept.iter().map(|&own| Series {
            label: name.clone(),
            tag: std::mem::take(&mut tag),
            ink: Ink::Nth(place as u8),
            shape: match own.shape {
                Shape::Line(_) | Shape::Bars => Shape::Line(dash),
                other => other,
            },
            ..own.clone()
        }));
        for other in figure.series.iter().filter(|own| !kept.contains(own)) {
            if !is_shared(other) && !other.label.is_empty() && !left_out.contains(&&*other.label) {
                left_out.push(&other.label);
            }
        }
    }
    let [x, y] = shared_axes(figures, Scale::Linear);
    let shared = figures[0].1.series.iter();
    let shared = shared.filter(|series| is_shared(series) && !is_leading(series));
    series.extend(shared.map(|own| Series {
        ink: Ink::Guide,
        ..own.clone()
    }));

    let mut notes = Vec::new();
    let has = |shape: fn(&Series) -> bool| {
        series
            .iter()
            .any(|s| matches!(s.ink, Ink::Nth(_)) && shape(s))
    };
    if has(|series| series.shape == Shape::Points) && has(|series| series.method == Method::Exact) {
        notes.push("Symbols are simulated, and the lines through them are exact.".into());
    }
    if !left_out.is_empty() {
        notes.push(format!(
            "Not drawn, since they change with {varied}: {}.",
            left_out.join("; ")
        ));
    }
    notes.extend(merged_notes(figures));
    let mut leading = all().flat_map(|figure| &figure.series).filter(is_leading);
    let subject = leading.find(|series| series.shape != Shape::Points);
    let subject = subject.map_or(&y.label, |series| &series.label);
    Figure {
        title: format!("{subject} against {}, for each {varied}", x.label),
        subtitle: common_subtitle(figures),
        x,
        y: fitted(y, &series),
        series,
        band: None,
        heat: None,
        notes,
    }
}

/// Each figure under its name, on the same scale of colours and the same axes, unless it `keeps_y`.
pub fn side_by_side(
    figures: &[Named],
    varied: &str,
    keeps_y: bool,
) -> Result<FigureGrid, InputError> {
    let ([x, y], first) = (shared_axes(figures, Scale::Log), &figures[0].1);
    let maps = || figures.iter().filter_map(|named| named.1.heat.as_ref());
    if let Some(own) = &first.heat
        && maps()
            .any(|map| (&map.xs, &map.ys, &map.scale.label) != (&own.xs, &own.ys, &own.scale.label))
    {
        return Err(InputError::new(format!(
            "the map's rows or its bound change with {varied}, so the panels cannot share axes; \
             fix them with --show across=NAME and --show bound=NAME"
        )));
    }
    let panel = |(name, figure): &Named| {
        let mut panel = Figure {
            title: name.clone(),
            x: x.clone(),
            y: if keeps_y { &figure.y } else { &y }.clone(),
            ..figure.clone()
        };
        if let Some(map) = &mut panel.heat {
            map.scale = covering(&map.scale, maps().map(|map| &map.scale));
        }
        panel
    };
    let title = match figures.iter().all(|named| named.1.title == first.title) {
        true => first.title.clone(),
        false => format!("{} against {}", y.label, x.label),
    };
    Ok(FigureGrid {
        title,
        subtitle: common_subtitle(figures),
        panels: figures.iter().map(panel).collect(),
        notes: merged_notes(figures),
    })
}

/// Axes that hold every figure. Where their scales differ, the `preferred` one is taken.
fn shared_axes(figures: &[Named], preferred: Scale) -> [Axis; 2] {
    let all = || figures.iter().map(|named| &named.1);
    let x = covering(&figures[0].1.x, all().map(|figure| &figure.x));
    let model = all().find(|figure| figure.y.scale == preferred);
    let y = &model.unwrap_or(&figures[0].1).y;
    let own_range = |figure: &Figure| match figure.y.scale == y.scale {
        true => figure.y.clone(),
        false => Axis::spanning("", y.scale, heights(&figure.series)).padded(0.04),
    };
    [x, covering(y, &Vec::from_iter(all().map(own_range)))]
}

/// The values of the curves, with their error bars where those stay above 0.
fn heights(series: &[Series]) -> impl Iterator<Item = f64> {
    let curves = series
        .iter()
        .filter(|series| !matches!(series.shape, Shape::Rule(_)));
    curves.flat_map(|series| &series.points).flat_map(|point| {
        let reach = ERROR_BAR * point.se.unwrap_or(0.0);
        let low = point.y - reach;
        [
            point.y,
            point.y + reach,
            if point.y > 0.0 {
                low.max(point.y / 3.0)
            } else {
                low
            },
        ]
    })
}

/// The part of `axis` that these `series` use, and 0 if it had that.
fn fitted(axis: Axis, series: &[Series]) -> Axis {
    let used = heights(series).chain([0.0]).filter(|&y| axis.holds(y));
    Axis::spanning(&axis.label, axis.scale, used).padded(0.04)
}

fn common_subtitle(figures: &[Named]) -> String {
    common_clauses(figures.iter().map(|named| &named.1.subtitle[..]))
}

/// What holds for all of several scenarios, from their summaries.
pub fn common_clauses<'a>(mut summaries: impl Iterator<Item = &'a str>) -> String {
    let mut clauses = Vec::from_iter(summaries.next().unwrap_or_default().split(", "));
    for summary in summaries {
        clauses.retain(|clause| summary.split(", ").any(|other| other == *clause));
    }
    clauses.join(", ")
}

/// What the summary of the scenario called `name` has besides the `common` clauses, as a note.
pub fn own_clauses(name: &str, summary: &str, common: &str) -> Option<String> {
    let is_own = |clause: &&str| *clause != name && !common.split(", ").any(|c| c == *clause);
    let own = Vec::from_iter(summary.split(", ").filter(is_own));
    (!own.is_empty()).then(|| format!("{name}: {}.", own.join(", ")))
}

/// Each note once, after the names of the figures that have it unless all do.
fn merged_notes(figures: &[Named]) -> Vec<String> {
    let mut merged = Vec::new();
    for note in figures.iter().flat_map(|named| &named.1.notes) {
        let owners = figures.iter().filter(|named| named.1.notes.contains(note));
        let names = Vec::from_iter(owners.map(|named| &named.0[..]));
        let text = match names.len() == figures.len() {
            true => note.clone(),
            false => format!("{}: {note}", names.join("; ")),
        };
        if !merged.contains(&text) {
            merged.push(text);
        }
    }
    merged
}
