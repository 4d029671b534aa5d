//! A chart that is left to be drawn as an image.

use super::heat;
use crate::charts::{Across, Panel};
use crate::figure::Still;
use crate::render::Cursor;
use crate::tui::drawn::Picture;
use crate::tui::state::State;
use ratatui::layout::Rect;

/// In fewer columns or rows, an image's axes would leave no room for its curves.
const LEAST: (u16, u16) = (30, 8);
const LEAST_STILL: (u16, u16) = (40, 11);

/// None if the chart is to be text.
pub fn of(state: &State, panel: &Panel, area: Rect, has_focus: bool) -> Option<Picture> {
    if !state.has_pixels || area.width < LEAST.0 || area.height < LEAST.1 {
        return None;
    }
    let (mut figure, is_along_n) = (
        panel.figure.clone(),
        panel.subject.across == Across::SampleSize,
    );
    let cursor = match &figure.heat {
        Some(map) => Some(Cursor::Cell(heat::cursor(state, map).into())),
        None => {
            // It stands in the text above.
            figure.y.label.clear();
            panel.cursor.map(|x| Cursor::Along {
                x,
                is_line: has_focus,
            })
        }
    };
    if is_along_n {
        figure.x.label = super::plot::SAMPLE_SIZE.into();
    }
    Some(Picture {
        area,
        figure,
        still: None,
        cursor,
        is_along_n,
    })
}

/// The same for the three plots of the Watch view.
pub fn of_still(state: &State, still: &Still, area: Rect) -> Option<Picture> {
    let fits = area.width >= LEAST_STILL.0 && area.height >= LEAST_STILL.1;
    (state.has_pixels && fits).then(|| Picture {
        area,
        figure: still.trace.clone(),
        still: Some(Box::new(still.clone())),
        cursor: None,
        is_along_n: true,
    })
}
