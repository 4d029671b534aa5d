//! What goes on the page, worked out once for every drawn format. Lengths are in points.
//!
//! From the top: the title, the frame with its tags or colour bar, the legend, the notes.

use super::font;
use super::geometry::{Block, Marks};
use super::style::{HEAT, Style};
use crate::figure::{Axis, Figure, HeatCell, HeatMap, Scale, Series, Shape, tick_labels};
use crate::model::printable;
use colorous::Color;

/// The frame's size. Shrunk to a column of 240 pt, the page's smallest text is still 5 pt.
pub(super) const FRAME: [f64; 2] = [260.0, 175.0];
pub(super) const TEXT_SIZE: f64 = 8.0;

pub(super) struct Page<'a> {
    pub figure: &'a Figure,
    pub x: Ruler<'a>,
    pub y: Ruler<'a>,
    /// In the order of drawing.
    pub layers: Vec<(Style, Marks)>,
    pub legend: Vec<Entry>,
    pub tags: Vec<Tag>,
    pub heat: Option<Heat<'a>>,
    pub notes: Vec<String>,
}

/// An axis with its ticks, at positions from 0 to 1.
pub(super) struct Ruler<'a> {
    pub axis: &'a Axis,
    pub ticks: Vec<(f64, String)>,
    pub minor_ticks: Vec<f64>,
}

pub(super) struct Entry {
    pub text: String,
    pub shape: Shape,
    pub style: Style,
}

/// A curve's short name, beside the frame.
pub(super) struct Tag {
    pub text: String,
    pub height: f64,
    pub colour: Color,
}

pub(super) struct Heat<'a> {
    /// Each computed cell, with its colour if it has a value.
    pub cells: Vec<(Block, Option<Color>)>,
    pub bar: Ruler<'a>,
}

impl<'a> Page<'a> {
    pub fn of(figure: &'a Figure) -> Self {
        let heat = figure.heat.as_ref();
        let layer = |series| (Style::of(series), Marks::of(series, figure));
        let layers: Vec<_> = figure.series.iter().rev().map(layer).collect();
        let across = |most| Ruler::new(&figure.x, heat.map(|heat| &heat.xs[..]), most);
        let mut notes = figure.notes.clone();
        if layers.iter().any(|(_, marks)| !marks.error_bars.is_empty()) {
            notes.push("Error bars are 95% intervals.".into());
        }
        notes.extend(heat.map(heat_notes).unwrap_or_default());
        Self {
            figure,
            x: (3..=8)
                .rev()
                .map(across)
                .find(Ruler::fits_across)
                .unwrap_or_else(|| across(2)),
            y: Ruler::new(&figure.y, heat.map(|heat| &heat.ys[..]), 8),
            legend: figure
                .series
                .iter()
                .filter(|s| !s.label.is_empty())
                .map(Entry::of)
                .collect(),
            tags: if heat.is_some() {
                Vec::new()
            } else {
                tags(figure)
            },
            heat: heat.map(Heat::of),
            layers,
            notes: notes.iter().map(|note| printable(note)).collect(),
        }
    }

    /// The width of the legend's widest text.
    pub fn legend_width(&self) -> f64 {
        widest(self.legend.iter().map(|entry| &entry.text[..]))
    }
}

pub(super) fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> f64 {
    texts
        .map(|text| font::width(text, TEXT_SIZE))
        .fold(0.0, f64::max)
}

impl<'a> Ruler<'a> {
    /// At `most` ticks: round values of the axis, or else some of a heat map's `cells`.
    fn new(axis: &'a Axis, cells: Option<&[f64]>, most: usize) -> Self {
        let place = |value| axis.position(value).filter(|_| axis.holds(value));
        let (ticks, minor_ticks): (Vec<(f64, f64)>, _) = match cells {
            Some(cells) => (cell_ticks(cells, most), Vec::new()),
            None => {
                let mut ticks = axis.ticks(most);
                // A log axis shorter than a decade can hold only two of 1, 2 and 5.
                if ticks.len() < 3 && axis.max < 10.0 * axis.min {
                    ticks = Axis {
                        scale: Scale::Linear,
                        ..axis.clone()
                    }
                    .ticks(most);
                }
                let ticks = ticks.into_iter();
                let ticks = ticks.filter_map(|tick| Some((place(tick.value)?, tick.value)));
                (
                    ticks.collect(),
                    minor_values(axis).into_iter().filter_map(place).collect(),
                )
            }
        };
        let (places, values): (Vec<f64>, Vec<f64>) = ticks.into_iter().unzip();
        Self {
            axis,
            ticks: places.into_iter().zip(tick_labels(&values)).collect(),
            minor_ticks,
        }
    }

    pub fn label_width(&self) -> f64 {
        widest(self.ticks.iter().map(|(_, label)| &label[..]))
    }

    fn fits_across(&self) -> bool {
        let room = (self.label_width() + TEXT_SIZE) / FRAME[0];
        self.ticks
            .windows(2)
            .all(|pair| pair[1].0 - pair[0].0 >= room)
    }
}

/// Evenly spaced cells, chosen so that their values are as round as can be.
fn cell_ticks(cells: &[f64], most: usize) -> Vec<(f64, f64)> {
    let tightest = cells.len().div_ceil(most).max(1);
    let choices = (tightest..2 * tightest).flat_map(|step| (0..step).map(move |from| (from, step)));
    let picked = |(from, step)| (from..cells.len()).step_by(step);
    let digits = |i: usize| format!("{:e}", cells[i].abs()).find('e').unwrap_or(0);
    let best = choices.min_by_key(|&choice| picked(choice).map(digits).max().unwrap_or(usize::MAX));
    let tick = |i: usize| ((i as f64 + 0.5) / cells.len() as f64, cells[i]);
    best.into_iter().flat_map(picked).map(tick).collect()
}

/// 1 to 9 in each decade of a log axis, or only the decades if it has many.
fn minor_values(axis: &Axis) -> Vec<f64> {
    if axis.scale == Scale::Linear {
        return Vec::new();
    }
    let (low, high) = (
        axis.min.log10().floor() as i32,
        axis.max.log10().ceil() as i32,
    );
    let digits = match high - low {
        ..=9 => 9,
        10..=40 => 1,
        _ => 0,
    };
    let decade = |power| (1..=digits).map(move |digit| f64::from(digit) * 10f64.powi(power));
    (low..=high).flat_map(decade).collect()
}

impl Entry {
    fn of(series: &Series) -> Self {
        let (label, method) = (printable(&series.label), series.method.name());
        let text = if label.contains(method) {
            label
        } else {
            format!("{label} ({method})")
        };
        Self {
            text,
            shape: series.shape,
            style: Style::of(series),
        }
    }
}

/// The tags of the curves that end near the right of the frame, moved apart until none overlap.
fn tags(figure: &Figure) -> Vec<Tag> {
    let tag = |series: &Series| {
        let end = series
            .points
            .iter()
            .rfind(|datum| figure.y.position(datum.y).is_some())?;
        let (across, height) = (figure.x.position(end.x)?, figure.y.position(end.y)?);
        let is_curve = !series.tag.is_empty() && !matches!(series.shape, Shape::Rule(_));
        let tag = Tag {
            text: printable(&series.tag),
            height,
            colour: Style::of(series).colour,
        };
        (is_curve && across > 0.9 && figure.y.holds(end.y)).then_some(tag)
    };
    let mut tags: Vec<Tag> = figure.series.iter().filter_map(tag).collect();
    tags.sort_by(|a, b| a.height.total_cmp(&b.height));
    tags.dedup_by_key(|tag| tag.text.clone());
    let gap = TEXT_SIZE / FRAME[1];
    let push_up = |heights: &mut [f64], floor: f64| {
        heights.iter_mut().fold(floor, |floor, height| {
            *height = height.max(floor);
            *height + gap
        });
    };
    // Pushing half as far as needed first, and then down, leaves a crowd centred on its curves.
    let mut heights: Vec<f64> = tags.iter().map(|tag| tag.height).collect();
    push_up(&mut heights, 0.0);
    let mut ceiling = 1.0;
    for (height, tag) in heights.iter_mut().zip(&tags).rev() {
        *height = f64::midpoint(*height, tag.height).min(ceiling);
        ceiling = *height - gap;
    }
    push_up(&mut heights, -gap / 2.0);
    tags.into_iter()
        .zip(heights)
        .map(|(tag, height)| Tag { height, ..tag })
        .collect()
}

impl<'a> Heat<'a> {
    fn of(map: &'a HeatMap) -> Self {
        let (columns, rows) = (map.xs.len(), map.ys.len());
        let corner = |x: usize, y: usize| [x as f64 / columns as f64, y as f64 / rows as f64];
        let cell = |(i, cell): (usize, &HeatCell)| {
            let (x, y) = (i % columns, i / columns);
            let colour = match cell {
                HeatCell::Pending => return None,
                HeatCell::Absent(_) | HeatCell::Noise { .. } => None,
                HeatCell::Value { value, .. } => {
                    Some(HEAT.eval_continuous(map.scale.position(*value).unwrap_or(0.0)))
                }
            };
            Some(([corner(x, y), corner(x + 1, y + 1)], colour))
        };
        let cells = map.cells.iter().enumerate().filter_map(cell).collect();
        Self {
            cells,
            bar: Ruler::new(&map.scale, None, 7),
        }
    }
}

/// How the cells were obtained, and how those with no value are drawn.
fn heat_notes(map: &HeatMap) -> Vec<String> {
    let is_simulated = |cell: &HeatCell| match cell {
        HeatCell::Value { se, .. } => Some(se.is_some()),
        HeatCell::Noise { .. } => Some(true),
        _ => None,
    };
    let methods: Vec<bool> = map.cells.iter().filter_map(is_simulated).collect();
    let mut notes: Vec<String> = match (methods.contains(&false), methods.contains(&true)) {
        (true, false) => vec!["The cells are exact.".into()],
        (false, true) => vec!["The cells are simulated.".into()],
        (true, true) => vec!["Some cells are exact, and the others simulated.".into()],
        (false, false) => Vec::new(),
    };
    if map
        .cells
        .iter()
        .any(|cell| matches!(cell, HeatCell::Absent(_) | HeatCell::Noise { .. }))
    {
        notes.push("× marks an empty cell. The CSV export gives each one's reason.".into());
    }
    notes
}
