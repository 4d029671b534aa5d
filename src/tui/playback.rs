//! The Watch view's clock. While it plays, it moves the scene's cursor along n.

use super::results::Results;
use crate::charts::WATCH_SECONDS;
use crate::scene::{Chart, Scene};
use std::time::{Duration, Instant};

/// A little over 30 frames a second.
const FRAME: Duration = Duration::from_millis(31);
/// After a longer gap, as when the program was suspended, it goes on from where it was.
const LONGEST_STEP: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, Default)]
pub struct Playback {
    pub is_playing: bool,
    last_frame: Option<Instant>,
    /// How far log n has run past the cursor, on its way to the next size.
    ahead: f64,
    /// Where the other views had the cursor. None outside Watch.
    cursor_elsewhere: Option<u64>,
}

pub fn is_over(scene: &Scene) -> bool {
    scene.cursor() == scene.scenario.last_growth_size()
}

impl Playback {
    pub fn next_frame(&self) -> Option<Instant> {
        let next = self
            .last_frame
            .map_or_else(Instant::now, |last| last + FRAME);
        self.is_playing.then_some(next)
    }

    /// Plays when the scene has come to Watch, and gives the cursor back when it has left.
    pub fn follow(&mut self, scene: &mut Scene) {
        match (scene.chart(), self.cursor_elsewhere) {
            (Chart::Watch, None) => self.replay(scene),
            (Chart::Watch, Some(_)) | (_, None) => {}
            (_, Some(cursor)) => {
                scene.view.cursor = cursor;
                *self = Self::default();
            }
        }
    }

    /// Plays from n = 1, if the view is Watch.
    pub fn replay(&mut self, scene: &mut Scene) {
        if scene.chart() == Chart::Watch {
            let cursor = std::mem::replace(&mut scene.view.cursor, 1);
            *self = Self {
                is_playing: true,
                cursor_elsewhere: self.cursor_elsewhere.or(Some(cursor)),
                ..Self::default()
            };
        }
    }

    /// Pauses, goes on, or at the end plays again.
    pub fn toggle(&mut self, scene: &mut Scene) {
        if is_over(scene) {
            return self.replay(scene);
        }
        self.is_playing ^= true;
        self.last_frame = None;
    }

    /// Moves on by the time since the last frame, but never past what has been computed.
    pub fn advance(&mut self, scene: &mut Scene, results: &Results, now: Instant) {
        let is_due = self.last_frame.is_none_or(|last| last + FRAME <= now);
        if !(self.is_playing && is_due) {
            return;
        }
        let moments = &results.animation.moments;
        self.is_playing = results.animation.refusal.is_none() && results.refusal.is_none();
        let last = self.last_frame.replace(now).unwrap_or(now);
        let (from, end) = (scene.cursor(), scene.scenario.last_growth_size());
        if !moments.contains_key(&from) {
            return;
        }
        let seconds = (now - last).min(LONGEST_STEP).as_secs_f64();
        self.ahead += seconds / WATCH_SECONDS * (end as f64).ln();
        let mut n = from;
        for next in (scene.scenario.growth_sizes().into_iter()).filter(|&size| size > from) {
            let gap = (next as f64 / n as f64).ln();
            if gap > self.ahead || !moments.contains_key(&next) {
                self.ahead = self.ahead.min(gap);
                break;
            }
            self.ahead -= gap;
            n = next;
        }
        self.is_playing = n < end;
        scene.view.cursor = n;
    }
}
