//! One chart's place on the screen: what is wanted there, what is being painted, and what is shown.

use super::painting::{ImageSettings, Painting, paint};
use crate::tui::drawn::{Hit, Picture};
use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::style::Print;
use ratatui::layout::Rect;
use std::io::{self, Write};
use std::sync::Arc;

/// Hands a finished painting to the main thread.
pub type Deliver = Arc<dyn Fn(Painting) + Send + Sync>;

#[derive(Default)]
pub struct ImageSlot {
    wanted: Option<(Picture, ImageSettings)>,
    is_ordered: bool,
    /// One painting is made at a time, and the next is of whatever is wanted by then.
    is_busy: bool,
    shown: Option<(ImageSettings, [[f64; 2]; 2])>,
}

impl ImageSlot {
    /// An image that lies where the next one will lie stays until that comes.
    pub fn want(
        &mut self,
        slot: usize,
        wanted: Option<(Picture, ImageSettings)>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if self.wanted != wanted {
            (self.wanted, self.is_ordered) = (wanted, false);
        }
        let next = self.wanted.as_ref().map(|wanted| wanted.1);
        let Some((settings, _)) = self.shown.take_if(|shown| Some(shown.0) != next) else {
            return Ok(());
        };
        if let Some(remove) = settings.protocol.remove {
            return queue!(out, Print(remove(slot + 1)));
        }
        let blanks = " ".repeat(settings.area.width.into());
        settings
            .area
            .rows()
            .try_for_each(|row| queue!(out, MoveTo(row.x, row.y), Print(&blanks)))
    }

    pub fn order(&mut self, slot: usize, deliver: &Deliver) {
        if let Some((picture, settings)) = self
            .wanted
            .as_ref()
            .filter(|_| !self.is_ordered && !self.is_busy)
        {
            let (picture, settings, deliver) = (picture.clone(), *settings, Arc::clone(deliver));
            std::thread::spawn(move || deliver(paint(slot, &picture, settings)));
            (self.is_ordered, self.is_busy) = (true, true);
        }
    }

    /// Shows a painting if it still fits. It may be a step behind, while a key is held.
    pub fn show(&mut self, painting: Painting, out: &mut impl Write) -> io::Result<()> {
        self.is_busy = false;
        let Painting {
            settings,
            bytes,
            frame,
            ..
        } = painting;
        if self
            .wanted
            .as_ref()
            .is_some_and(|wanted| wanted.1 == settings)
        {
            self.shown = Some((settings, frame));
            queue!(out, MoveTo(settings.area.x, settings.area.y))?;
            out.write_all(&bytes)?;
        }
        Ok(())
    }

    /// What the mouse can point at in the image.
    pub fn hits(&self) -> Vec<(Rect, Hit)> {
        let (Some((picture, _)), Some((_, [near, far]))) = (&self.wanted, self.shown) else {
            return Vec::new();
        };
        // The cells whose middles lie between two shares of the frame, from its top left corner.
        let cells = |from: [f64; 2], to: [f64; 2]| {
            let edge = |share: [f64; 2]| {
                [0, 1].map(|i| (near[i] + share[i] * (far[i] - near[i])).round() as u16)
            };
            let ([left, top], [right, bottom]) = (edge(from), edge(to));
            Rect::new(left, top, right - left, bottom - top)
        };
        let Some(map) = &picture.figure.heat else {
            let sizes = (
                cells([0.0; 2], [1.0; 2]),
                Hit::Sizes(picture.figure.x.clone()),
            );
            return Vec::from_iter(picture.is_along_n.then_some(sizes));
        };
        let (columns, rows) = (map.xs.len(), map.ys.len());
        let corner = |column: usize, row: usize| {
            [
                column as f64 / columns as f64,
                1.0 - row as f64 / rows as f64,
            ]
        };
        let hit = |at: usize| {
            let (column, row) = (at % columns, at / columns);
            let n = map.xs[column] as u64;
            (
                cells(corner(column, row + 1), corner(column + 1, row)),
                Hit::MapCell { n, row },
            )
        };
        (0..columns * rows).map(hit).collect()
    }
}
