//! Draws the state: a file for each pane.

mod audit;
mod bars;
mod chart;
mod heat;
mod help;
mod ladder;
mod legend;
mod overlay;
mod painter;
mod plot;
mod raster;
mod sidebar;

use super::drawn::{Drawn, Pane};
use super::job::Lane;
use super::state::State;
use crate::scene::View;
use chart::Shown;
use painter::{Painter, part, split_columns, split_rows};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

/// Under this width the sidebar and the chart take turns.
const NARROW: u16 = 60;
/// The ladder and the audit leave a chart at least this many rows.
const LEAST_CHART: u16 = 13;

pub fn draw(state: &State, buffer: &mut Buffer) -> Drawn {
    let screen = buffer.area;
    let mut painter = Painter {
        buffer,
        theme: state.theme,
        drawn: Drawn::default(),
    };
    let (top, rest) = split_rows(screen, 1);
    let (mut body, footer) = split_rows(rest, rest.height.saturating_sub(1));
    bars::draw_views(&mut painter, top, state);
    bars::draw_footer(&mut painter, footer, state);
    if let Some(tour) = &state.tour {
        let lines = bars::tour_lines(&painter, tour, body.width.saturating_sub(4));
        let banner;
        (banner, body) = split_rows(
            body,
            (lines.len() + 2).min(usize::from(body.height / 2)) as u16,
        );
        bars::draw_tour(&mut painter, banner, tour, &lines);
    }
    let sidebar_width = match body.width {
        ..NARROW if state.focus == Pane::Chart => 0,
        ..NARROW => body.width,
        NARROW..110 => 25,
        _ => 33,
    };
    let (sidebar, main) = split_columns(body, sidebar_width);
    sidebar::draw(&mut painter, sidebar, state);
    match state.scene.chart().view() {
        View::Audit => draw_audit(&mut painter, main, state),
        _ => draw_charts(&mut painter, main, state),
    }
    if let Some(notice) = &state.notice {
        overlay::draw_notice(&mut painter, screen, notice);
    }
    if let Some(dialog) = &state.dialog {
        overlay::draw_dialog(&mut painter, screen, state, dialog);
    }
    painter.drawn
}

fn draw_audit(painter: &mut Painter, area: Rect, state: &State) {
    let (top, below) = split_rows(area, audit::FULL_HEIGHT);
    let side = state.side_scene().filter(|_| below.height >= LEAST_CHART);
    audit::draw(painter, if side.is_some() { top } else { area }, state);
    if let Some(side) = side {
        let chart = Shown::new(painter, state, Lane::SideChart, &side, below);
        painter.drawn.text_rows = chart.text_rows(state, below.height);
        chart.draw(painter, below, state, painter.drawn.text_rows);
    }
}

fn draw_charts(painter: &mut Painter, mut area: Rect, state: &State) {
    if state.scene.chart().view() == View::Bound {
        let lines = state
            .point()
            .map(|point| ladder::lines(painter, point, area));
        let wanted = lines
            .as_ref()
            .map_or(state.drawn.ladder_rows, |lines| lines.len() as u16);
        painter.drawn.ladder_rows = wanted.min(area.height.saturating_sub(LEAST_CHART));
        let below;
        (area, below) = split_rows(area, area.height - painter.drawn.ladder_rows);
        painter.put_lines(
            part(below, 1, 0, below.width, below.height),
            &lines.unwrap_or_default(),
        );
    }
    let side = state.side_scene();
    let (left, right) = split_columns(
        area,
        if side.is_some() {
            area.width / 20 * 11
        } else {
            area.width
        },
    );
    let scenes = [
        (Lane::MainChart, Some(&state.scene), left),
        (Lane::SideChart, side.as_ref(), right),
    ];
    let shown = |(lane, scene, area): (Lane, Option<_>, Rect)| {
        Some((Shown::new(painter, state, lane, scene?, area), area))
    };
    let charts: Vec<_> = scenes.into_iter().filter_map(shown).collect();
    let text_rows = charts
        .iter()
        .map(|(chart, _)| chart.text_rows(state, area.height))
        .max()
        .unwrap_or(0);
    painter.drawn.text_rows = text_rows;
    charts
        .into_iter()
        .for_each(|(chart, area)| chart.draw(painter, area, state, text_rows));
}
