//! Keeps a chart on the screen for a moment while the next one takes shape, so that it does not flicker.

use super::drawn::{Picture, Stage};
use super::state::State;
use crate::contract::ModelRef;
use crate::scene::Chart;
use ratatui::buffer::Buffer;
use std::time::{Duration, Instant};

/// After this long the new chart is shown as far as it has come.
const LONGEST: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Hold {
    last_whole: Option<Frame>,
    /// When the frame that is being held is given up.
    pub until: Option<Instant>,
}

struct Frame {
    cells: Buffer,
    stage: Stage,
    pictures: Vec<Picture>,
    /// The model, the chart, the tour's page, and whether in pixels. No chart stands in for another.
    subject: (ModelRef, Chart, Option<usize>, bool),
}

impl Hold {
    /// Remembers the frame just drawn in `buffer` if its chart is whole, or else puts the last one's back.
    /// The controls are always the new frame's.
    pub fn apply(&mut self, state: &mut State, buffer: &mut Buffer, now: Instant) {
        let scene = &state.scene;
        let page = state.tour.as_ref().map(|tour| tour.at);
        let subject = (
            scene.scenario.model.clone(),
            scene.chart(),
            page,
            state.has_pixels,
        );
        let (stage, until) = (
            state.drawn.stage,
            self.until.take().unwrap_or(now + LONGEST),
        );
        let last = self.last_whole.take();
        if state.dialog.is_some() || state.notice.is_some() {
            return;
        }
        if !state.results.is_taking_shape(scene) {
            let (cells, pictures) = (buffer.clone(), state.drawn.pictures.clone());
            self.last_whole = Some(Frame {
                cells,
                stage,
                pictures,
                subject,
            });
        } else if let Some(last) = last
            && now < until
            && (&last.subject, last.cells.area, last.stage.area)
                == (&subject, buffer.area, stage.area)
        {
            let sidebar = stage.sidebar.intersection(last.stage.sidebar);
            for cell in stage
                .area
                .positions()
                .filter(|&cell| !sidebar.contains(cell))
            {
                buffer[cell] = last.cells[cell].clone();
            }
            state.drawn.pictures.clone_from(&last.pictures);
            (self.last_whole, self.until) = (Some(last), Some(until));
        }
    }
}
