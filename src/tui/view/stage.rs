//! The current view: its charts or its table, and the text below them.

use super::chart::Shown;
use super::painter::{BOLD, Painter, Spans, part, split_columns, split_rows};
use super::{audit, coefficients, ladder, watch};
use crate::contract::Quantity;
use crate::scene::{Chart, View};
use crate::tui::job::Lane;
use crate::tui::state::State;
use ratatui::layout::Rect;

/// Under this width, text starts at the screen's edge, below the sidebar.
const ROOMY_TEXT: u16 = 110;
/// Text leaves a chart at least this many rows; in a tour, where it is seen from afar, more.
const LEAST_CHART: u16 = 12;
const LEAST_TOUR_CHART: u16 = 17;

/// Draws on `area`, right of an `indent` for the sidebar. Returns the rows that the sidebar may take.
pub fn draw(painter: &mut Painter, area: Rect, indent: u16, state: &State) -> u16 {
    if state.scene.chart() == Chart::Watch {
        return watch::draw(painter, area, indent, state);
    }
    let side = state
        .side_scene()
        .map(|side| Shown::new(state, Lane::SideChart, &side));
    // Until its result arrives, the second chart keeps the place that it had.
    let side = side.filter(|side| match &side.panel {
        Some(panel) => !panel.is_blank() || panel.figure.notes.is_empty(),
        None => !state.drawn.is_side_blank,
    });
    painter.drawn.is_side_blank = side.is_none() && state.side_scene().is_some();
    let main = split_columns(area, indent).1;
    if area.width >= ROOMY_TEXT {
        draw_view(painter, main, 0, state, side);
        return area.height;
    }
    draw_view(painter, area, indent, state, None)
}

fn draw_view(
    painter: &mut Painter,
    area: Rect,
    indent: u16,
    state: &State,
    side: Option<Shown>,
) -> u16 {
    let view = state.scene.chart().view();
    if view == View::Audit {
        let (top, below) = split_rows(area, audit::FULL_HEIGHT);
        let Some(side) = side.filter(|_| below.height >= LEAST_CHART) else {
            return audit::draw(painter, area, indent, state);
        };
        draw_charts(painter, below, indent, state, vec![side], Vec::new());
        return audit::draw(painter, top, indent, state);
    }
    let main = Shown::new(state, Lane::MainChart, &state.scene);
    let has_workings = view == View::Bound && state.scene.chart() != Chart::Datasets;
    let ladder = match (view, state.point()) {
        (View::Bound, _) if !(has_workings && state.scene.view.has_all_curves) => Vec::new(),
        (View::Data, _) if state.scene.chart() == Chart::Intervals => {
            coefficients::lines(painter, state, area.width, area.height / 4 + 1)
        }
        (View::Bound, Some(point)) => {
            // It is about the loss that is charted.
            let charted = main.panel.as_ref().and_then(|panel| panel.subject.quantity);
            ladder::lines(painter, point, charted.unwrap_or(Quantity::Renyi), area)
        }
        (View::Bound, None) => vec![Vec::new(); state.drawn.ladder_rows.into()],
        _ => Vec::new(),
    };
    // Two charts can have the same stand-in.
    let title = |chart: &Shown| Some(chart.panel.as_ref()?.figure.title.clone());
    let side = side
        .filter(|side| view == View::Rates || title(side).is_none() || title(side) != title(&main));
    let charts = [main].into_iter().chain(side);
    let rows = draw_charts(painter, area, indent, state, charts.collect(), ladder);
    painter.drawn.has_extras |= has_workings;
    rows
}

/// `charts` side by side, each over its text, and the `ladder` across the bottom.
fn draw_charts(
    painter: &mut Painter,
    area: Rect,
    indent: u16,
    state: &State,
    charts: Vec<Shown>,
    mut ladder: Vec<Spans>,
) -> u16 {
    let least = if state.tour.is_some() {
        LEAST_TOUR_CHART
    } else {
        LEAST_CHART
    };
    let spare = area.height.saturating_sub(least);
    // One line of a ladder would be its heading alone.
    ladder.truncate(if spare > 3 { usize::from(spare) - 1 } else { 0 });
    let ladder_rows = ladder.len() as u16;
    let (left, right) = split_columns(
        area,
        if charts.len() > 1 {
            area.width / 15 * 8
        } else {
            area.width
        },
    );
    // The ladder has the legend's values.
    let has_legend = ladder.is_empty() || area.height >= 30;
    let text_of = |(chart, area): (&Shown, Rect)| {
        chart.text(painter, state, area.width.saturating_sub(2), has_legend)
    };
    let texts: Vec<_> = charts.iter().zip([left, right]).map(text_of).collect();
    // The text does not shrink while a key is held.
    let is_waiting = state.steady_until.is_some() || charts[0].panel.is_none();
    let held = if is_waiting { state.drawn.text_rows } else { 0 };
    let wanted = texts
        .iter()
        .map(|text| text.len() as u16)
        .fold(held, u16::max);
    // The sentence stays whole in a tour, at the cost of the blank row above the chart.
    let sentence = texts[0].iter().take_while(|line| line[0].1 == BOLD).count() as u16;
    let gap = u16::from(state.tour.is_some() && spare - ladder_rows > sentence);
    let text_rows = wanted.min((spare - ladder_rows - gap).max(sentence.min(area.height / 6)));
    (painter.drawn.text_rows, painter.drawn.ladder_rows) = (text_rows, ladder_rows);

    let chart_rows = area.height - text_rows - ladder_rows;
    for ((chart, text), area) in charts.into_iter().zip(texts).zip([left, right]) {
        let is_cut = text.len() > text_rows.into() && text_rows > 0 && state.tour.is_none();
        let below = part(area, 1, chart_rows, area.width, text_rows);
        painter.put_lines(below, &text);
        if is_cut {
            let last = &text[usize::from(text_rows) - 1];
            let end: u16 = last.iter().map(|span| painter.width(&span.0)).sum();
            // Over the line's own end, if it leaves no room.
            let column = end.min(below.width.saturating_sub(painter.width(" …?")));
            painter.put(
                below,
                (column, text_rows - 1),
                " …?",
                painter.theme.accent(),
            );
        }
        chart.draw(
            painter,
            part(area, indent, gap, area.width, chart_rows - gap),
            state,
        );
    }
    painter.put_lines(
        part(area, 1, chart_rows + text_rows, area.width, ladder_rows),
        &ladder,
    );
    chart_rows
}
