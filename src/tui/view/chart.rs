//! A chart in its box, with its legend and notes below.

use super::painter::{BOLD, PLAIN, Painter, Spans, part, split_rows};
use super::{heat, legend, plot};
use crate::charts::{Caption, Panel};
use crate::figure::{Dash, Figure, Ink, Method, Series, Shape};
use crate::scene::{Chart, Scene, View};
use crate::tui::drawn::{Hit, Pane, Pinned};
use crate::tui::job::Lane;
use crate::tui::keys::Action;
use crate::tui::state::State;
use ratatui::layout::Rect;

/// The text below a chart never squeezes its box under this many rows.
const LEAST_BOX: u16 = 10;
/// With fewer rows than this, a chart above the ladder leaves its tags to name the curves.
const ROOMY_BOX: u16 = 20;

/// A chart that is ready to draw.
pub struct Shown {
    lane: Lane,
    chart: Chart,
    /// None until its first result.
    panel: Option<Panel>,
    pub text: Vec<Spans>,
}

impl Shown {
    pub fn new(painter: &Painter, state: &State, lane: Lane, scene: &Scene, area: Rect) -> Self {
        let width = area.width.saturating_sub(2);
        let (chart, mut panel) = (scene.chart(), state.results.panel(lane, scene));
        let mut text = Vec::new();
        if let Some(panel) = &mut panel {
            steady(state, lane, chart, panel);
            match &panel.figure.heat {
                Some(heat) => text.push(heat::readout(state, &panel.figure, heat)),
                // The ladder below has the same read-outs.
                None if chart.view() == View::Bound && area.height < ROOMY_BOX => {
                    text.extend(legend::least_lines(painter, panel, width))
                }
                None => text.extend(legend::lines(painter, panel, width)),
            }
            let is_main = lane == Lane::MainChart;
            let answer = state
                .results
                .answer
                .iter()
                .filter(|_| is_main && chart == Chart::Rates);
            text.extend(answer.flat_map(|answer| painter.wrap(answer, width, BOLD)));
            // An empty chart has its notes inside, and the ×n twin would only repeat the main chart's.
            let is_twin = !is_main && chart == state.scene.chart();
            for (at, note) in panel
                .figure
                .notes
                .iter()
                .enumerate()
                .filter(|_| !is_blank(&panel.figure) && !is_twin)
            {
                text.extend(painter.wrap(
                    note,
                    width,
                    if at == 0 {
                        PLAIN
                    } else {
                        painter.theme.muted()
                    },
                ));
            }
        }
        Self {
            lane,
            chart,
            panel,
            text,
        }
    }

    /// The rows that its text gets of `height`. They do not shrink while a key is held.
    pub fn text_rows(&self, state: &State, height: u16) -> u16 {
        let is_waiting = state.steady_until.is_some() || self.panel.is_none();
        let held = if is_waiting { state.drawn.text_rows } else { 0 };
        (self.text.len() as u16)
            .max(held)
            .min(height.saturating_sub(LEAST_BOX))
    }

    pub fn draw(mut self, painter: &mut Painter, area: Rect, state: &State, text_rows: u16) {
        let (boxed, below) = split_rows(area, area.height.saturating_sub(text_rows));
        if self.text.len() > below.height.into() && below.height > 0 {
            self.text.truncate(below.height.into());
            self.text[usize::from(below.height) - 1].push((" …?".into(), painter.theme.accent()));
        }
        painter.put_lines(part(below, 1, 0, below.width, below.height), &self.text);
        let is_main = self.lane == Lane::MainChart;
        let earlier = state.drawn.charts[usize::from(!is_main)].as_ref();
        // Until a result arrives, the axes of the last frame stand empty.
        let outline = earlier
            .filter(|earlier| earlier.chart == self.chart)
            .map(|earlier| {
                let [x, y] = earlier.item.clone();
                Figure {
                    x,
                    y,
                    ..Figure::default()
                }
            });
        let panel = self.panel.unwrap_or_else(|| Panel {
            figure: outline.unwrap_or_default(),
            ..Panel::default()
        });
        let figure = &panel.figure;
        let title = if figure.title.is_empty() {
            "…"
        } else {
            &figure.title
        };
        let inside = painter.frame(boxed, title, is_main && state.focus == Pane::Chart);
        painter.hit(boxed, Hit::Pane(Pane::Chart));
        if is_main {
            draw_footnote(painter, boxed, state, &panel);
        }
        let refusal = state.results.refusal.as_ref().map(ToString::to_string);
        let explanation = refusal
            .or((is_blank(figure) && !figure.notes.is_empty()).then(|| figure.notes.join(" ")));
        match (explanation, &figure.heat) {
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
            (None, Some(heat)) => heat::draw(painter, inside, state, figure, heat),
            (None, None) if figure.x.label.is_empty() => {}
            (None, None) => plot::draw(painter, inside, figure, panel.cursor),
        }
        let axes = Pinned::new(self.chart, &panel, [figure.x.clone(), figure.y.clone()]);
        painter.drawn.charts[usize::from(!is_main)] = if is_blank(figure) {
            earlier.cloned()
        } else {
            figure.heat.is_none().then_some(axes)
        };
    }
}

fn is_blank(figure: &Figure) -> bool {
    figure.series.is_empty() && figure.heat.is_none()
}

/// Adds the ghost, and keeps the axes where they were if they are locked or a key is held.
fn steady(state: &State, lane: Lane, chart: Chart, panel: &mut Panel) {
    let earlier = state.drawn.charts[usize::from(lane != Lane::MainChart)].as_ref();
    let held = earlier
        .filter(|_| state.steady_until.is_some())
        .and_then(|earlier| Some(&earlier.on(chart, panel)?[1]));
    // Charts of one dataset follow it wherever it goes.
    let follows_data = matches!(chart, Chart::Ellipses | Chart::Objective);
    let held = held
        .filter(|held| held.scale == panel.figure.y.scale && !follows_data)
        .cloned();
    let locked = state
        .locked_axes
        .as_ref()
        .and_then(|locked| locked.on(chart, panel))
        .cloned();
    if let Some(ghost) = state
        .ghost
        .as_ref()
        .and_then(|ghost| ghost.on(chart, panel))
    {
        let is_curve =
            |series: &&Series| series.method != Method::Guide && series.shape != Shape::Marker;
        for (at, series) in ghost.iter().filter(is_curve).enumerate() {
            let label = if at == 0 { "ghost" } else { "" }.into();
            let shape = Shape::Line(Dash::Solid);
            panel.figure.series.push(Series {
                label,
                tag: String::new(),
                ink: Ink::Faint,
                shape,
                ..series.clone()
            });
            panel.captions.push(Caption::default());
        }
    }
    match (locked, held) {
        (Some([x, y]), _) => (panel.figure.x, panel.figure.y) = (x, y),
        (None, Some(y)) => panel.figure.y = y,
        _ => {}
    }
}

/// On the box's lower border: what `v` shows next, and whatever else changes the picture.
fn draw_footnote(painter: &mut Painter, area: Rect, state: &State, panel: &Panel) {
    let (scene, chart) = (&state.scene, state.scene.chart());
    let charts = chart.view().charts(&scene.scenario);
    let next = charts
        .iter()
        .cycle()
        .skip_while(|&&other| other != chart)
        .nth(1)
        .filter(|&&next| next != chart);
    let is_locked = state
        .locked_axes
        .as_ref()
        .is_some_and(|locked| locked.on(chart, panel).is_some());
    let parts = [
        scene.scenario.source.as_ref().map(|_| "what-if".to_owned()),
        is_locked.then(|| "axes locked".into()),
        (!scene.view.hide.is_empty()).then(|| format!("c: {} hidden", scene.view.hide.len())),
        next.map(|next| format!("v: {}", next.name())),
    ];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join("   ");
    if !text.is_empty() {
        painter.footnote(area, &text);
        painter.hit(
            part(
                area,
                area.width.saturating_sub(16),
                area.height.saturating_sub(1),
                16,
                1,
            ),
            Hit::Action(Action::Chart, 1),
        );
    }
}
