//! The mouse selects, drags sliders and moves the cursor.

use super::drawn::Hit;
use super::effect::Effect;
use super::state::{Entry, State};
use crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;
use std::time::Instant;

impl State {
    pub fn point_with(&mut self, mouse: MouseEvent, now: Instant) -> Option<Effect> {
        let under = |(area, _): &&(Rect, Hit)| area.contains((mouse.column, mouse.row).into());
        let held =
            |(_, hit): &&(Rect, Hit)| self.dragging.is_some_and(|key| *hit == Hit::Slider(key));
        let is_drag = mouse.kind == MouseEventKind::Drag(MouseButton::Left);
        let hits = || self.drawn.hits.iter();
        let target = hits()
            .find(held)
            .filter(|_| is_drag)
            .or(hits().rfind(under))
            .cloned();
        let pane = hits().filter(under).find_map(|hit| {
            if let Hit::Pane(pane) = hit.1 {
                Some(pane)
            } else {
                None
            }
        });
        match (mouse.kind, self.dialog.take()) {
            (MouseEventKind::ScrollUp, Some(dialog)) => {
                return self.answer(dialog, KeyCode::Up.into(), now);
            }
            (MouseEventKind::ScrollDown, Some(dialog)) => {
                return self.answer(dialog, KeyCode::Down.into(), now);
            }
            (_, Some(dialog)) => self.dialog = Some(dialog),
            (MouseEventKind::ScrollUp | MouseEventKind::ScrollDown, None) => {
                self.focus = pane?;
                self.select(if mouse.kind == MouseEventKind::ScrollUp {
                    -1
                } else {
                    1
                });
            }
            (MouseEventKind::Down(MouseButton::Left), None) => {
                (self.notice, self.dragging, self.focus) = (None, None, pane.unwrap_or(self.focus));
                return self.click(target?, mouse.column, now);
            }
            (_, None) if is_drag => {
                let follows = |hit: &Hit| match hit {
                    Hit::Slider(key) => self.dragging == Some(key),
                    _ => matches!(hit, Hit::Sizes(_) | Hit::MapCell { .. }),
                };
                return self.click(
                    target.filter(|target| follows(&target.1))?,
                    mouse.column,
                    now,
                );
            }
            _ => {}
        }
        None
    }

    fn click(&mut self, (area, hit): (Rect, Hit), column: u16, now: Instant) -> Option<Effect> {
        let position =
            (f64::from(column.saturating_sub(area.x)) / f64::from(area.width.max(2) - 1)).min(1.0);
        match hit {
            Hit::Action(action, argument) => return self.act(action, argument, now),
            Hit::Pane(_) => {}
            Hit::Entry(entry) => {
                self.browse_to(entry);
                if !matches!(self.entries()[entry], Entry::Model(_)) {
                    self.choose_entry(entry);
                }
            }
            Hit::Control(key) => {
                let control = self.control(key)?;
                // A second click on a choice of names takes the next one.
                if self.selected_control().key == key && control.position().is_none() {
                    self.set(&control, &control.stepped(1)?, now);
                }
                self.selected.insert(self.scene.chart(), key);
            }
            Hit::Unfold(key) => _ = self.selected.insert(self.scene.chart(), key),
            Hit::Slider(key) => {
                self.dragging = Some(key);
                self.selected.insert(self.scene.chart(), key);
                let control = self.control(key)?;
                self.set(&control, &control.dragged(position)?, now);
            }
            Hit::Sizes(axis) => {
                self.playback.is_playing = false;
                self.scene.view.cursor = axis.value_at(position).round().max(1.0) as u64;
                self.scene.view.cursor = self.scene.cursor();
            }
            Hit::MapCell { n, row } => (self.scene.view.cursor, self.row) = (n, row),
            Hit::AuditRow(row) => self.row = row,
        }
        None
    }
}
