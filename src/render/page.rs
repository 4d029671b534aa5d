//! What goes on the page, worked out once for every drawn format. Lengths are in points.
//!
//! From the top: the title, the frames with their tags or colour bar, the legend, the notes.

use super::font::{LINE, TEXT_SIZE};
use super::geometry::{Block, Marks, Spot, band_between, cell_block};
use super::ruler::Ruler;
use super::style::{Palette, Style};
use crate::contract::printable;
use crate::figure::{Figure, FigureGrid, HeatCell, Ink, Series, Shape};
use colorous::Color;

/// Right and down, from the first frame's top left corner.
pub(super) type Place = [f64; 2];

/// How the frames stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct FrameGrid {
    /// The width and height of each.
    pub frame: [f64; 2],
    pub columns: usize,
    /// Whether curves are named at their ends, as well as in the legend.
    pub has_tags: bool,
}

pub(super) struct Page<'a> {
    pub figure_grid: &'a FigureGrid,
    pub palette: Palette<'a>,
    pub grid: FrameGrid,
    pub x: Ruler<'a>,
    pub colour_bar: Option<Ruler<'a>>,
    pub frames: Vec<PanelFrame<'a>>,
    /// The far corner of all the frames.
    pub corner: Place,
    pub legend: Vec<Entry>,
    pub tags: Vec<Tag>,
}

pub(super) struct PanelFrame<'a> {
    pub heading: String,
    pub origin: Place,
    pub y: Ruler<'a>,
    /// The tick labels of a shared axis stand only below or left of the outer frames.
    pub labels_x: bool,
    pub labels_y: bool,
    /// Each computed cell of a map, with its colour if it has a value.
    pub cells: Vec<(Block, Option<Color>)>,
    /// The outline of the shaded ground between two lines.
    pub band: Option<(Vec<Spot>, Color)>,
    /// In the order of drawing.
    pub layers: Vec<(Style, Marks)>,
}

pub(super) struct Entry {
    pub text: String,
    pub shape: Shape,
    /// The symbols that go with a line of the same name.
    pub symbols: Option<Style>,
    pub style: Style,
}

/// A curve's name, beside the frame.
pub(super) struct Tag {
    pub text: String,
    pub height: f64,
    pub colour: Color,
}

impl<'a> Page<'a> {
    pub fn of(figure_grid: &'a FigureGrid, palette: Palette<'a>, grid: FrameGrid) -> Self {
        let (panels, [width, height], columns) = (&figure_grid.panels, grid.frame, grid.columns);
        let (first, heat) = (&panels[0], panels[0].heat.as_ref());
        let x = Ruler::level(&first.x, heat.map(|heat| &heat.xs[..]), width);
        let y_of =
            |figure: &'a Figure| Ruler::upright(&figure.y, heat.map(|heat| &heat.ys[..]), height);
        let shares_y = figure_grid.shares_y();
        let inner = panels
            .iter()
            .enumerate()
            .filter(|(at, _)| !shares_y && at % columns > 0);
        let labels = inner.map(|(_, figure)| y_of(figure).label_width() + 12.0);
        let gap = labels.fold(x.label_width().max(10.0), f64::max);
        let pitch = [width + gap, height + LINE + 9.0];
        let origin = |column: usize, row: usize| [column as f64 * pitch[0], row as f64 * pitch[1]];
        let frame = |(at, figure): (usize, &'a Figure)| {
            let layer = |series| (Style::of(series, &palette), Marks::of(series, figure));
            PanelFrame {
                heading: match panels.len() {
                    1 => printable(&figure.title),
                    _ => format!(
                        "({}) {}",
                        char::from(b'a' + at as u8),
                        printable(&figure.title)
                    )
                    .trim_end()
                    .into(),
                },
                y: y_of(figure),
                origin: origin(at % columns, at / columns),
                labels_x: at + columns >= panels.len(),
                labels_y: !shares_y || at % columns == 0,
                cells: cells(figure, &palette),
                band: band(figure, &palette),
                layers: figure.series.iter().rev().map(layer).collect(),
            }
        };
        let last = origin(columns - 1, (panels.len() - 1) / columns);
        let corner = [last[0] + width, last[1] + height];
        Self {
            figure_grid,
            palette,
            grid,
            x,
            colour_bar: heat.map(|heat| Ruler::upright(&heat.scale, None, corner[1])),
            frames: panels.iter().enumerate().map(frame).collect(),
            corner,
            legend: legend(panels, &palette),
            tags: match grid.has_tags {
                true => tags(first, &palette, TEXT_SIZE / height),
                false => Vec::new(),
            },
        }
    }

    /// Of the y axes on the left, the one with the widest tick labels.
    pub fn widest_y(&self) -> &Ruler<'a> {
        let left = self
            .frames
            .iter()
            .step_by(self.grid.columns)
            .map(|frame| &frame.y);
        left.max_by(|a, b| a.label_width().total_cmp(&b.label_width()))
            .unwrap_or(&self.frames[0].y)
    }
}

fn band(figure: &Figure, palette: &Palette) -> Option<(Vec<Spot>, Color)> {
    let lines = figure.band?.map(|at| &figure.series[at]);
    let outline = band_between(lines, figure);
    (!outline.is_empty()).then(|| (outline, (palette.ink)(lines[0].ink)))
}

/// Each label once, with how its series was obtained.
fn legend(panels: &[Figure], palette: &Palette) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let all = panels.iter().flat_map(|panel| &panel.series);
    let is_listed = |series: &&Series| !series.label.is_empty() && !palette.is_screen;
    for series in all.clone().filter(is_listed) {
        let is_twin = |other: &&Series| {
            (&other.label, other.ink) == (&series.label, series.ink)
                && (other.shape == Shape::Points) != (series.shape == Shape::Points)
                && matches!(series.ink, Ink::Nth(_))
        };
        let twin = all.clone().find(is_twin);
        let (label, method) = (printable(&series.label), series.method.name());
        let text = match twin {
            Some(_) if series.shape == Shape::Points => continue,
            None if !label.contains(method) => format!("{label} ({method})"),
            _ => label,
        };
        if entries.iter().all(|entry| entry.text != text) {
            entries.push(Entry {
                text,
                shape: series.shape,
                symbols: twin.map(|twin| Style::of(twin, palette)),
                style: Style::of(series, palette),
            });
        }
    }
    entries
}

/// The tags of the curves that end near the right of the frame, moved at least `gap` apart.
fn tags(figure: &Figure, palette: &Palette, gap: f64) -> Vec<Tag> {
    let tag = |series: &Series| {
        let end = series
            .points
            .iter()
            .rfind(|datum| figure.x.holds(datum.x) && figure.y.position(datum.y).is_some())?;
        let (across, height) = (figure.x.position(end.x)?, figure.y.position(end.y)?);
        let is_curve = !series.tag.is_empty() && !matches!(series.shape, Shape::Rule(_));
        let tag = Tag {
            text: printable(&series.tag),
            height,
            colour: (palette.ink)(series.ink),
        };
        (is_curve && across > 0.9 && figure.y.holds(end.y)).then_some(tag)
    };
    let mut tags: Vec<Tag> = figure.series.iter().filter_map(tag).collect();
    tags.sort_by(|a, b| a.height.total_cmp(&b.height));
    tags.dedup_by(|a, b| a.text == b.text);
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

fn cells(figure: &Figure, palette: &Palette) -> Vec<(Block, Option<Color>)> {
    let Some(map) = &figure.heat else {
        return Vec::new();
    };
    let cell = |(i, cell): (usize, &HeatCell)| {
        let colour = match cell {
            HeatCell::Pending => return None,
            HeatCell::Absent(_) | HeatCell::Noise { .. } => None,
            HeatCell::Value { value, .. } => {
                Some(palette.heat(map.scale.position(*value).unwrap_or(0.0)))
            }
        };
        let place = [i % map.xs.len(), i / map.xs.len()];
        Some((cell_block(map, place), colour))
    };
    map.cells.iter().enumerate().filter_map(cell).collect()
}
