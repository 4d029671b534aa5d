//! A series as marks inside the unit square, cut at the frame.

use crate::figure::{Axis, Datum, ERROR_BAR, Figure, HeatMap, Series, Shape};

/// Across and up, each from 0 to 1.
pub(super) type Spot = [f64; 2];

/// Two opposite corners, the lower left first.
pub(super) type Block = [Spot; 2];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Marks {
    pub lines: Vec<Vec<Spot>>,
    pub error_bars: Vec<Vec<Spot>>,
    /// The outline of each run of error bars.
    pub bands: Vec<Vec<Spot>>,
    pub symbols: Vec<Spot>,
    pub bars: Vec<Block>,
}

impl Marks {
    pub fn of(series: &Series, figure: &Figure) -> Self {
        let Figure { x, y, .. } = figure;
        let spot = |datum: &Datum| Some([x.position(datum.x)?, y.position(datum.y)?]);
        let spots: Vec<Option<Spot>> = series.points.iter().map(spot).collect();
        let reaches = Vec::from_iter(series.points.iter().map(|datum| error_bar(datum, x, y)));
        let band = |run: &[Option<[Spot; 2]>]| {
            let ends = |end: usize| run.iter().flatten().map(move |bar| bar[end]);
            (run.len() > 1).then(|| ends(0).chain(ends(1).rev()).collect())
        };
        let mut marks = Self {
            error_bars: reaches.iter().flatten().map(Vec::from).collect(),
            bands: reaches.split(Option::is_none).filter_map(band).collect(),
            ..Self::default()
        };
        match series.shape {
            Shape::Line(_) => {
                for run in spots.split(Option::is_none) {
                    match run.iter().flatten().copied().collect::<Vec<_>>()[..] {
                        [alone] if inside(&alone) => marks.symbols.push(alone),
                        ref run => marks.lines.extend(clipped(run)),
                    }
                }
            }
            Shape::Points | Shape::Marker => {
                marks.symbols = spots.into_iter().flatten().filter(inside).collect();
            }
            Shape::Bars => marks.bars = bars(series, figure, spots.into_iter().flatten().collect()),
            Shape::Boxes => {
                let cut = |spot: Option<Spot>| Some(spot?.map(|at| at.clamp(0.0, 1.0)));
                let blocks =
                    (spots.chunks_exact(2)).filter_map(|two| Some([cut(two[0])?, cut(two[1])?]));
                marks.bars = blocks.collect();
            }
            Shape::Rule(_) => {
                let held = series.points.iter().filter(|datum| x.holds(datum.x));
                let across = held.filter_map(|datum| x.position(datum.x));
                marks.lines = across.map(|at| vec![[at, 0.0], [at, 1.0]]).collect();
            }
        }
        marks
    }
}

/// The outline of the ground between two lines, where both have a value.
pub(super) fn band_between(
    [lower, upper]: [&Series; 2],
    Figure { x, y, .. }: &Figure,
) -> Vec<Spot> {
    // The two lines need not have their points at the same places.
    let edge = |own: &Series, other: &Series| -> Vec<Spot> {
        let known = other.points.iter().filter(|point| !point.y.is_nan());
        let is_beside = |point: &&Datum| {
            known.clone().any(|at| at.x <= point.x) && known.clone().any(|at| at.x >= point.x)
        };
        let spot = |point: &Datum| {
            let is_drawn = x.holds(point.x) && !point.y.is_nan();
            Some([
                x.position(point.x).filter(|_| is_drawn)?,
                height(y, point.y),
            ])
        };
        own.points
            .iter()
            .filter(is_beside)
            .filter_map(spot)
            .collect()
    };
    let above = edge(upper, lower).into_iter().rev();
    edge(lower, upper).into_iter().chain(above).collect()
}

/// The cell in a column and a row of a map.
pub(super) fn cell_block(map: &HeatMap, [column, row]: [usize; 2]) -> Block {
    let corner = |x: usize, y: usize| {
        [
            x as f64 / map.xs.len() as f64,
            y as f64 / map.ys.len() as f64,
        ]
    };
    [corner(column, row), corner(column + 1, row + 1)]
}

fn inside(spot: &Spot) -> bool {
    spot.iter().all(|at| (-1e-9..=1.0 + 1e-9).contains(at))
}

/// The height of `value`, brought inside the frame. On a log axis, 0 and less are at the bottom.
fn height(axis: &Axis, value: f64) -> f64 {
    axis.position(value.clamp(axis.min, axis.max))
        .unwrap_or(0.0)
}

fn error_bar(datum: &Datum, x: &Axis, y: &Axis) -> Option<[Spot; 2]> {
    let (across, reach) = (x.position(datum.x)?, ERROR_BAR * datum.se?);
    let (low, high) = (height(y, datum.y - reach), height(y, datum.y + reach));
    (x.holds(datum.x) && low < high).then_some([[across, low], [across, high]])
}

/// The parts of a polyline that lie inside the frame.
fn clipped(run: &[Spot]) -> Vec<Vec<Spot>> {
    let mut parts: Vec<Vec<Spot>> = Vec::new();
    for [from, to] in run
        .windows(2)
        .filter_map(|pair| clipped_segment(pair[0], pair[1]))
    {
        match parts.last_mut() {
            Some(part) if part.last() == Some(&from) => part.push(to),
            _ => parts.push(vec![from, to]),
        }
    }
    parts
}

/// Slides each end that is outside along the segment, to the side that it lies beyond.
fn clipped_segment(from: Spot, to: Spot) -> Option<[Spot; 2]> {
    let mut ends = [from, to];
    for (axis, side, outward) in [(0, 0.0, -1.0), (0, 1.0, 1.0), (1, 0.0, -1.0), (1, 1.0, 1.0)] {
        let beyond = ends.map(|end| (end[axis] - side) * outward > 1e-9);
        let Some(lost) = beyond.iter().position(|&beyond| beyond) else {
            continue;
        };
        if beyond[1 - lost] {
            return None;
        }
        let (kept, far) = (ends[1 - lost], ends[lost]);
        let share = (side - kept[axis]) / (far[axis] - kept[axis]);
        ends[lost] = [0, 1].map(|i| kept[i] + share * (far[i] - kept[i]));
    }
    ends.iter().all(inside).then_some(ends)
}

/// Bars of different keys stand side by side.
fn bars(series: &Series, figure: &Figure, tops: Vec<Spot>) -> Vec<Block> {
    let mut keys: Vec<_> = figure
        .series
        .iter()
        .filter(|s| s.shape == Shape::Bars)
        .map(|s| s.key)
        .collect();
    keys.dedup();
    let place = keys.iter().position(|&key| key == series.key).unwrap_or(0);
    let spacing = tops
        .windows(2)
        .map(|pair| (pair[1][0] - pair[0][0]).abs())
        .fold(0.2, f64::min);
    let (width, base) = (0.8 * spacing / keys.len() as f64, height(&figure.y, 0.0));
    let block = |[across, top]: Spot| {
        let left = across - 0.4 * spacing + place as f64 * width;
        let corners = [[left, base.min(top)], [left + width, base.max(top)]];
        corners.map(|corner| corner.map(|at| at.clamp(0.0, 1.0)))
    };
    tops.into_iter()
        .map(block)
        .filter(|[low, high]| low[0] < high[0] && low[1] < high[1])
        .collect()
}
