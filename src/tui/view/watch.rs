//! The Watch view: the posteriors above, the error's trace below, then two bars and a caption.

use super::chart::Shown;
use super::painter::{BOLD, PLAIN, Painter, Spans, part, split_columns, split_rows};
use super::plot::{draw_dots, swatch};
use super::raster::Raster;
use super::{names, picture};
use crate::charts::still;
use crate::figure::{Axis, Dash, Figure, Gauge, Ink, Series, Shape, Still, tick_labels};
use crate::numerics::text::grouped;
use crate::tui::drawn::{Hit, Pane};
use crate::tui::job::Lane;
use crate::tui::state::State;
use ratatui::layout::Rect;

/// A plot has room for one pale curve in this many rows, past the first few.
const ROWS_PER_PALE_CURVE: u16 = 2;
const ROWS_WITHOUT_PALE_CURVES: u16 = 3;
/// From this many rows, the trace's name and its ticks' labels have rows of their own.
const TALL_TRACE: u16 = 10;
const LONGEST_BAR: u16 = 60;

/// Draws on `area`, right of an `indent` for the sidebar. Returns the rows that the sidebar may take.
pub fn draw(painter: &mut Painter, area: Rect, indent: u16, state: &State) -> u16 {
    let main = split_columns(area, indent).1;
    painter.hit(main, Hit::Pane(Pane::Chart));
    let trace = Shown::new(state, Lane::MainChart, &state.scene).panel;
    let still = trace.and_then(|mut trace| {
        let notes = &mut trace.figure.notes;
        notes.truncate(notes.len() - trace.asides);
        still(&state.scene, &state.results.animation, trace.figure)
    });
    let Some(mut still) = still else {
        draw_absence(painter, main, state);
        return area.height.saturating_sub(3);
    };
    if painter.theme.has_colour() {
        still.laws.iter_mut().for_each(Figure::make_solid);
    }
    let width = area.width.saturating_sub(2);
    let caption = caption(painter, &still, width);
    let gauge_rows = if area.height >= 12 { 2 } else { 0 };
    let text_rows = (gauge_rows + caption.len() as u16).min(area.height / 3);
    let (upper, text) = split_rows(area, area.height - text_rows);
    let (gauges, below) = split_rows(part(text, 1, 0, width, text_rows), gauge_rows);
    draw_gauges(painter, gauges, &still.gauges);
    painter.put_lines(below, &caption);

    let main = split_columns(upper, indent).1;
    let heading = heading(painter, state, &still, main.width.saturating_sub(1));
    let (top, plots) = split_rows(main, heading.len() as u16);
    painter.put_lines(top, &heading);
    match picture::of_still(state, &still, plots) {
        Some(picture) => painter.drawn.pictures.push(picture),
        None => draw_plots(painter, plots, &still),
    }
    upper.height
}

fn draw_absence(painter: &mut Painter, area: Rect, state: &State) {
    let results = &state.results;
    let refusal = results.refusal.as_ref().map(ToString::to_string);
    let why = refusal.or(results.animation.refusal.clone());
    painter.heading(area, "Watch", state.focus == Pane::Chart);
    let text = why.unwrap_or("Growing the datasets…".into());
    let place = part(
        area,
        2,
        area.height / 4,
        area.width.saturating_sub(4),
        area.height,
    );
    painter.put_lines(place, &painter.wrap(&text, place.width, PLAIN));
}

/// What has just happened, and any warning.
fn caption(painter: &Painter, still: &Still, width: u16) -> Vec<Spans> {
    let style = |at| if at == 0 { BOLD } else { painter.theme.muted() };
    let lines = still.trace.notes.iter().enumerate();
    let mut lines =
        Vec::from_iter(lines.flat_map(|(at, note)| painter.wrap(note, width, style(at))));
    // The plots keep their size when a longer sentence comes.
    lines.resize(lines.len().max(1 + usize::from(width < 78)), Vec::new());
    lines
}

/// The size, what the curves are, and the observations that have no place on the axis.
fn heading(painter: &Painter, state: &State, still: &Still, width: u16) -> Vec<Spans> {
    let theme = painter.theme;
    let widest = painter.width(&grouped(state.scene.scenario.last_growth_size())) + 5;
    let size = match state.focus {
        Pane::Chart => (format!("▸{}", still.size), theme.accent()),
        _ => (format!(" {}", still.size), BOLD),
    };
    let size = vec![(painter.padded(&size.0, widest), size.1)];
    let entry = |series: &Series| {
        let swatch = match series.shape {
            Shape::Rule(_) => "┊".into(),
            _ => swatch(series, theme),
        };
        let ink = if series.ink == Ink::Faint {
            Ink::Guide
        } else {
            series.ink
        };
        vec![(format!("{swatch} {}", series.label), theme.ink(ink))]
    };
    let named = still.laws[0]
        .series
        .iter()
        .filter(|series| !series.label.is_empty());
    let mut entries = Vec::from_iter(named.filter(|series| series.ink != Ink::Faint).map(entry));
    entries.extend((!still.rug.is_empty()).then(|| vec![("┴ data".into(), PLAIN)]));

    let mut lines = if state.tour.is_some() {
        painter.flow([size].into_iter().chain(entries), width + 1)
    } else {
        let title = [size, vec![(format!("  {}", still.trace.title), PLAIN)]].concat();
        let legend = painter.flow(entries.into_iter(), width);
        let indented = |line: Spans| [vec![(" ".into(), PLAIN)], line].concat();
        [title]
            .into_iter()
            .chain(legend.into_iter().map(indented))
            .collect()
    };
    let ticker = painter
        .wrap(&still.ticker, width, PLAIN)
        .into_iter()
        .take(1);
    let ticker = ticker.filter(|_| !still.ticker.is_empty());
    lines.extend(ticker.map(|line| [vec![(" ".into(), PLAIN)], line].concat()));
    lines
}

fn draw_gauges(painter: &mut Painter, area: Rect, gauges: &[Gauge]) {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    const VALUE_END: u16 = 30;
    let room = area.width.saturating_sub(VALUE_END + 1).min(LONGEST_BAR);
    for (row, gauge) in (0..).zip(gauges) {
        let style = painter.theme.ink(gauge.ink);
        painter.put(area, (0, row), gauge.label, style);
        painter.put_right(
            part(area, 0, 0, VALUE_END, area.height),
            row,
            &gauge.text,
            style,
        );
        let length = (gauge.share * f64::from(8 * room)).round() as usize;
        let bar = "█".repeat(length / 8) + EIGHTHS[length % 8];
        painter.put(area, (VALUE_END + 1, row), &bar, style);
    }
}

fn draw_plots(painter: &mut Painter, area: Rect, still: &Still) {
    let (upper, lower) = split_rows(area, (area.height * 9).div_ceil(16));
    let width = area.width.saturating_sub(1) / still.laws.len() as u16;
    for (at, figure) in (0..).zip(&still.laws) {
        let rug = if at == 0 { &still.rug[..] } else { &[] };
        let place = part(
            upper,
            1 + at * width,
            0,
            width.saturating_sub(2),
            upper.height,
        );
        draw_laws(painter, place, figure, rug);
    }
    draw_trace(painter, lower, &still.trace);
}

fn draw_laws(painter: &mut Painter, area: Rect, figure: &Figure, rug: &[f64]) {
    let plot = part(area, 0, 1, area.width, area.height.saturating_sub(3));
    if plot.width < 4 || plot.height < 2 {
        return;
    }
    painter.put(area, (0, 0), &figure.title, painter.theme.muted());
    let raster = rasterised(painter, plot, figure);
    let rules = figure
        .series
        .iter()
        .filter(|series| matches!(series.shape, Shape::Rule(_)));
    for column in rules.filter_map(|rule| raster.column_of(rule.points[0].x)) {
        (0..plot.height)
            .for_each(|row| _ = painter.put(plot, (column, row), "┊", painter.theme.muted()));
    }
    draw_dots(painter, plot, &raster, &figure.series);
    let axis = split_rows(area, plot.height + 1).1;
    draw_x_axis(painter, axis, &raster, &figure.x);
    for (age, &x) in rug.iter().enumerate() {
        let is_newest = age + 1 == rug.len();
        let (mark, style) = if is_newest {
            ("┻", BOLD)
        } else {
            ("┴", PLAIN)
        };
        raster
            .column_of(x)
            .inspect(|&column| _ = painter.put(axis, (column, 0), mark, style));
    }
}

fn draw_trace(painter: &mut Painter, area: Rect, figure: &Figure) {
    let (theme, is_tall) = (painter.theme, area.height >= TALL_TRACE);
    let (top, axis_rows) = if is_tall { (1, 2) } else { (0, 1) };
    let rows = area.height.saturating_sub(top + axis_rows);
    let values = Vec::from_iter(
        figure
            .y
            .ticks(usize::from(rows / 2 + 1))
            .iter()
            .map(|tick| tick.value),
    );
    let labels = tick_labels(&values);
    let indent = labels
        .iter()
        .map(|label| painter.width(label))
        .fold(2, u16::max)
        + 2;
    let tags = figure
        .series
        .iter()
        .map(|series| painter.width(&series.tag));
    let margin = tags.fold(2, u16::max).min(area.width / 3) + 2;
    let plot = part(
        area,
        indent,
        top,
        area.width.saturating_sub(indent + margin),
        rows,
    );
    if plot.width < 4 || plot.height < 2 {
        return;
    }
    let raster = rasterised(painter, plot, figure);
    let edge = part(area, 0, top, indent, rows);
    (0..rows).for_each(|row| painter.put_right(edge, row, "│", theme.faint()));
    for (value, label) in values.into_iter().zip(labels) {
        if let Some(row) = raster.row_of(value) {
            painter.put_right(edge, row, &format!("{label} "), theme.muted());
            painter.put_right(edge, row, "┤", theme.faint());
        }
    }
    painter.put(
        area,
        (if is_tall { 1 } else { indent + 1 }, 0),
        &figure.y.label,
        theme.ink(Ink::Risk),
    );
    draw_dots(painter, plot, &raster, &figure.series);
    let heads = figure
        .series
        .iter()
        .filter(|series| series.shape == Shape::Points);
    for cell in heads.filter_map(|head| raster.cell_of(&head.points[0])) {
        painter.put(plot, cell, "●", theme.ink(Ink::Risk));
    }
    let tagged = Vec::from_iter(
        figure
            .series
            .iter()
            .filter(|series| !series.tag.is_empty())
            .cloned(),
    );
    let beside = part(area, indent + plot.width + 1, top, area.width, rows);
    names::draw(painter, plot, beside, &raster, &tagged);

    let below = split_rows(area, top + rows).1;
    painter.put(below, (indent - 1, 0), "└", theme.faint());
    draw_x_axis(
        painter,
        part(below, indent, 0, plot.width, axis_rows),
        &raster,
        &figure.x,
    );
    painter.put(
        below,
        (indent + plot.width + 1, 0),
        &figure.x.label,
        theme.muted(),
    );
    painter.hit(plot, Hit::Sizes(figure.x.clone()));
}

/// The figure's curves, with as many of the pale ones as its rows can tell apart. A cell has one
/// colour, so a pale curve gives way wherever a coloured one passes.
fn rasterised<'f>(painter: &Painter, plot: Rect, figure: &'f Figure) -> Raster<'f> {
    let room = plot.height.saturating_sub(ROWS_WITHOUT_PALE_CURVES) / ROWS_PER_PALE_CURVE;
    let blank = || Raster::new(&figure.x, &figure.y, plot.width, plot.height);
    let (mut front, mut back) = (blank(), blank());
    let mut pale = 0..if painter.theme.has_colour() { room } else { 0 };
    for (owner, series) in figure.series.iter().enumerate() {
        match series.shape {
            Shape::Rule(_) => {}
            _ if series.ink == Ink::Faint => {
                pale.next()
                    .inspect(|_| back.add(owner, series, Dash::Solid));
            }
            Shape::Line(dash) if !painter.theme.has_colour() => front.add(owner, series, dash),
            _ => front.add(owner, series, Dash::Solid),
        }
    }
    for (cell, behind) in front.cells.iter_mut().zip(back.cells) {
        if cell.dots == 0 {
            *cell = behind;
        }
        cell.owners.truncate(1);
    }
    front
}

/// A line with round values: below it, or with only one row, in it.
fn draw_x_axis(painter: &mut Painter, area: Rect, raster: &Raster, axis: &Axis) {
    let theme = painter.theme;
    painter.put(area, (0, 0), &"─".repeat(area.width.into()), theme.faint());
    let placed = |most: usize| {
        let values = Vec::from_iter(axis.ticks(most).iter().map(|tick| tick.value));
        let place = |(&value, label): (&f64, String)| {
            let (column, width) = (raster.column_of(value)?, painter.width(&label));
            let start = column
                .saturating_sub(width / 2)
                .min(area.width.saturating_sub(width));
            Some((column, start..start + width, label))
        };
        Vec::from_iter(values.iter().zip(tick_labels(&values)).filter_map(place))
    };
    let mut choices = (2..=usize::from(area.width / 6).min(10)).rev().map(placed);
    let ticks = choices.find(|ticks| {
        ticks
            .windows(2)
            .all(|pair| pair[0].1.end + 1 < pair[1].1.start)
    });
    for (column, columns, label) in ticks.unwrap_or_default() {
        painter.put(area, (column, 0), "┬", theme.faint());
        painter.put(
            area,
            (columns.start, area.height.saturating_sub(1)),
            &label,
            theme.muted(),
        );
    }
}
