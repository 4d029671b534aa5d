//! A chart under its title, and the text that goes below it.

use super::painter::{BOLD, PLAIN, Painter, Spans, part, split_rows};
use super::{heat, legend, picture, plot};
use crate::charts::{Panel, add_ghosts};
use crate::figure::Figure;
use crate::scene::{Chart, Scene, View};
use crate::tui::drawn::{Hit, Pane, Pinned};
use crate::tui::job::Lane;
use crate::tui::keys::Action;
use crate::tui::state::State;
use ratatui::layout::Rect;

/// From this many rows, the y axis's name has a row of its own.
const TALL_CHART: u16 = 17;
/// From this many rows of the screen, every note is under its chart and not only in the help.
const TALL_SCREEN: u16 = 40;

/// A chart that is ready to draw.
pub struct Shown {
    lane: Lane,
    chart: Chart,
    /// None until its first result.
    pub panel: Option<Panel>,
}

impl Shown {
    pub fn new(state: &State, lane: Lane, scene: &Scene) -> Self {
        let mut panel = match lane {
            Lane::MainChart => state.main_panel(),
            _ => state.results.panel(lane, scene),
        };
        if let Some(panel) = &mut panel {
            add_ghosts(panel, scene, &state.ghosts);
            steady_axes(state, lane, panel);
            if state.theme.has_colour() {
                panel.figure.make_solid();
            }
        }
        Self {
            lane,
            chart: scene.chart(),
            panel,
        }
    }

    /// Its sentence, then its other notes, then its legend if that is wanted.
    pub fn text(
        &self,
        painter: &Painter,
        state: &State,
        width: u16,
        has_legend: bool,
    ) -> Vec<Spans> {
        // An empty chart has its notes inside.
        let Some(panel) = self.panel.as_ref().filter(|panel| !panel.is_blank()) else {
            return Vec::new();
        };
        let (figure, is_main) = (&panel.figure, self.lane == Lane::MainChart);
        let shown = match state.size.height {
            // The twin on other axes would only repeat the main chart's.
            _ if !is_main && self.chart == state.scene.chart() => 1,
            TALL_SCREEN.. if state.tour.is_none() => figure.notes.len(),
            _ => figure.notes.len() - panel.asides,
        };
        let style = |at| if at == 0 { BOLD } else { painter.theme.muted() };
        let notes = figure.notes.iter().take(shown).enumerate();
        let mut text: Vec<_> = notes
            .flat_map(|(at, note)| painter.wrap(note, width, style(at)))
            .collect();
        let answer = state
            .results
            .answer
            .iter()
            .filter(|_| is_main && self.chart == Chart::Rates);
        text.extend(answer.flat_map(|answer| painter.wrap(answer, width, PLAIN)));
        match &figure.heat {
            Some(heat) => text.push(heat::readout(state, figure, heat)),
            // Its legend has the choices of α, which must not be cut for a note.
            None if self.chart == Chart::Intervals => {
                let place = text.iter().take_while(|line| line[0].1 == BOLD).count();
                text.splice(place..place, legend::lines(painter, panel, width));
            }
            None if has_legend => text.extend(legend::lines(painter, panel, width)),
            None => {}
        }
        text
    }

    pub fn draw(self, painter: &mut Painter, area: Rect, state: &State) {
        let is_main = self.lane == Lane::MainChart;
        let earlier = state.drawn.charts[usize::from(!is_main)].as_ref();
        // Until a result arrives, the axes of the last frame stand empty.
        let outline = || {
            let earlier = earlier.filter(|earlier| earlier.subject.chart == self.chart)?;
            let [x, y] = earlier.item.clone();
            let figure = Figure {
                x,
                y,
                ..Figure::default()
            };
            Some(Panel {
                figure,
                subject: earlier.subject,
                ..Panel::default()
            })
        };
        let panel = self.panel.or_else(outline).unwrap_or_default();
        let (figure, has_focus) = (&panel.figure, is_main && state.focus == Pane::Chart);
        painter.hit(area, Hit::Pane(Pane::Chart));
        let has_two_rows = area.height >= TALL_CHART && state.tour.is_none();
        let (head, inside) = split_rows(area, 1 + u16::from(has_two_rows));
        draw_head(painter, head, state, &panel, is_main);
        let refusal = state
            .results
            .refusal
            .as_ref()
            .filter(|_| self.chart.view() != View::Data)
            .map(ToString::to_string);
        let why_blank =
            (panel.is_blank() && !figure.notes.is_empty()).then(|| figure.notes.join(" "));
        match (refusal.or(why_blank), &figure.heat) {
            (Some(text), _) => {
                let place = part(
                    inside,
                    2,
                    inside.height / 4,
                    inside.width.saturating_sub(4),
                    inside.height,
                );
                painter.put_lines(place, &painter.wrap(&text, place.width, PLAIN));
            }
            (None, None) if figure.x.label.is_empty() => {}
            _ if let Some(picture) = picture::of(state, &panel, inside, has_focus) => {
                painter.drawn.pictures.push(picture)
            }
            (None, Some(heat)) => heat::draw(painter, inside, state, figure, heat),
            (None, None) => plot::draw(painter, inside, &panel, has_focus),
        }
        painter.drawn.charts[usize::from(!is_main)] = match panel.is_blank() {
            true => earlier.cloned(),
            false => figure.heat.is_none().then(|| Pinned::axes_of(&panel)),
        };
        if is_main {
            painter.drawn.has_extras = panel.has_extras;
        }
    }
}

/// Keeps the axes where they were, if they are locked or a key is held.
fn steady_axes(state: &State, lane: Lane, panel: &mut Panel) {
    if let Some([x, y]) = state
        .locked_axes
        .as_ref()
        .and_then(|locked| locked.on(panel))
        .cloned()
    {
        (panel.figure.x, panel.figure.y) = (x, y);
        return;
    }
    // Charts of one dataset follow it wherever it goes.
    let follows_data = matches!(
        panel.subject.chart,
        Chart::Ellipses | Chart::Objective | Chart::Plane
    );
    let earlier = state.drawn.charts[usize::from(lane != Lane::MainChart)].as_ref();
    let held = earlier.filter(|_| state.steady_until.is_some() && !follows_data);
    if let Some([_, y]) = held.and_then(|held| held.on(panel))
        && y.scale == panel.figure.y.scale
    {
        panel.figure.y = y.clone();
    }
}

/// The title, the y axis's name, and at the right whatever else changes the picture.
fn draw_head(painter: &mut Painter, area: Rect, state: &State, panel: &Panel, is_main: bool) {
    let (figure, muted, row) = (
        &panel.figure,
        painter.theme.muted(),
        area.height.saturating_sub(1),
    );
    let title = if figure.title.is_empty() {
        "…"
    } else {
        &figure.title
    };
    let end = painter.heading(area, title, is_main && state.focus == Pane::Chart);
    let start = if row == 0 { end + 2 } else { 1 };
    let y_name = if figure.heat.is_none() {
        &figure.y.label[..]
    } else {
        ""
    };
    let fits = row > 0 || start + painter.width(y_name) <= area.width;
    let end = if fits {
        painter.put(area, (start, row), y_name, muted)
    } else {
        end
    };
    if !is_main {
        return;
    }
    let scene = &state.scene;
    let is_locked = state
        .locked_axes
        .as_ref()
        .is_some_and(|locked| locked.on(panel).is_some());
    let charts = state.charts();
    let place = charts
        .iter()
        .position(|&chart| chart == scene.chart())
        .unwrap_or(0)
        + 1;
    let has_others = charts.len() > 1 && state.tour.is_none();
    let parts = [
        scene
            .scenario
            .source
            .as_ref()
            .filter(|_| scene.chart().view() != View::Data)
            .map(|_| "what-if".to_owned()),
        is_locked.then(|| "axes locked".into()),
        (!scene.view.hide.is_empty()).then(|| format!("c: {} hidden", scene.view.hide.len())),
        has_others.then(|| format!("v: chart {place} of {}", charts.len())),
    ];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join("   ") + " ";
    let start = area.width.saturating_sub(painter.width(&text));
    if start > end + 1 {
        painter.put(area, (start, row), &text, muted);
        painter.hit(
            part(area, start, row, area.width, 1),
            Hit::Action(Action::Chart, 1),
        );
    }
}
