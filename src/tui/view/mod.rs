//! Draws the state: a file for each pane.

mod audit;
mod bars;
mod boxes;
mod chart;
mod coefficients;
mod files;
mod heat;
mod help;
mod ladder;
mod legend;
mod names;
mod overlay;
mod painter;
mod picture;
mod plot;
mod raster;
mod ruler;
mod sidebar;
mod stage;
mod tour;
mod watch;

use super::drawn::{Drawn, Pane, Stage};
use super::state::State;
use painter::{Painter, part, split_rows};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

/// Under this width the sidebar and the chart take turns.
const NARROW: u16 = 60;

pub fn draw(state: &State, buffer: &mut Buffer) -> Drawn {
    let screen = buffer.area;
    let mut painter = Painter {
        buffer,
        theme: state.theme,
        drawn: Drawn::default(),
    };
    let (body, footer) = split_rows(screen, screen.height.saturating_sub(1));
    let body = files::draw_mistake(&mut painter, body, state.mistake.as_ref());
    let body = files::draw_writes(&mut painter, body, &state.writes);
    match &state.tour {
        Some(tour) if state.focus != Pane::Models => {
            let stage = tour::draw(&mut painter, body, state, tour);
            stage::draw(&mut painter, stage, 0, state);
            painter.drawn.stage.area = stage;
        }
        _ => draw_panes(&mut painter, body, state),
    }
    bars::draw_footer(&mut painter, footer, state);
    if let Some(notice) = &state.notice {
        overlay::draw_notice(&mut painter, screen, notice);
    }
    if let Some(dialog) = &state.dialog {
        overlay::draw_dialog(&mut painter, screen, state, dialog);
    }
    painter.drawn
}

fn draw_panes(painter: &mut Painter, area: Rect, state: &State) {
    let (top, body) = split_rows(area, if area.height >= 22 { 2 } else { 1 });
    bars::draw_views(painter, top, state);
    let sidebar_width = match body.width {
        ..NARROW if state.focus == Pane::Chart => 0,
        ..NARROW => return sidebar::draw(painter, body, state),
        NARROW..100 => 22,
        100..140 => 25,
        _ => 30,
    };
    let rows = stage::draw(painter, body, sidebar_width, state);
    let sidebar = part(body, 0, 0, sidebar_width, rows);
    sidebar::draw(painter, sidebar, state);
    painter.drawn.stage = Stage {
        area: body,
        sidebar,
    };
}
