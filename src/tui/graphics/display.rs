//! Whether charts are in pixels, and the images that are on the screen.

use super::detection::{
    Answers, CELL_QUESTION, GROUND_QUESTION, IMAGE_QUESTIONS, LAST_QUESTION, PROTOCOLS,
};
use super::image::Protocol;
use super::painting::{ImageSettings, Painting};
use super::slot::{Deliver, ImageSlot};
use crate::tui::drawn::{Hit, Picture};
use crate::tui::theme::Theme;
use clap::builder::PossibleValue;
use ratatui::layout::Rect;
use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

/// Where the terminal does not tell.
const USUAL_CELL: [u32; 2] = [10, 20];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphicsChoice {
    Auto,
    Text,
    Pixels(&'static Protocol),
}

impl clap::ValueEnum for GraphicsChoice {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<GraphicsChoice>> = LazyLock::new(|| {
            let protocols = PROTOCOLS.map(|row| GraphicsChoice::Pixels(row.0));
            [
                &[GraphicsChoice::Auto, GraphicsChoice::Text],
                &protocols[..],
            ]
            .concat()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Auto => "auto",
            Self::Text => "text",
            Self::Pixels(protocol) => protocol.name,
        }))
    }
}

pub struct Graphics {
    forced: Option<&'static Protocol>,
    is_on: bool,
    /// Whether the user has asked for pixels with the key.
    is_requested: bool,
    has_asked: bool,
    /// Whether the theme waits for the background colour.
    needs_ground: bool,
    answers: Answers,
    /// The main chart, and the one beside it.
    slots: [ImageSlot; 2],
    deliver: Deliver,
}

impl Graphics {
    pub fn new(
        choice: GraphicsChoice,
        theme: Theme,
        deliver: impl Fn(Painting) + Send + Sync + 'static,
    ) -> Self {
        Self {
            forced: match choice {
                GraphicsChoice::Pixels(protocol) => Some(protocol),
                _ => None,
            },
            is_on: choice != GraphicsChoice::Text,
            is_requested: false,
            has_asked: false,
            needs_ground: theme.follows_ground,
            answers: Answers::from_environment(),
            slots: Default::default(),
            deliver: Arc::new(deliver),
        }
    }

    /// What to ask before the screen is cleared, which wipes out a question that was not understood.
    pub fn questions(&mut self) -> String {
        let window = crossterm::terminal::window_size().ok();
        self.answers.driver_cell = window.and_then(|size| {
            Some(
                [
                    size.width.checked_div(size.columns)?,
                    size.height.checked_div(size.rows)?,
                ]
                .map(u32::from),
            )
        });
        let mut questions = Vec::new();
        // Only a Unix terminal's replies can be read.
        let may_show = cfg!(unix) && self.is_on && !self.answers.is_multiplexed();
        if may_show && !std::mem::replace(&mut self.has_asked, true) {
            // An earlier round may have ended, which asked for the background alone.
            self.answers.are_complete = false;
            self.needs_ground = true;
            questions.extend(IMAGE_QUESTIONS);
        } else if self.answers.are_complete && self.protocol().is_some() {
            // The font may have changed with the size.
            questions.push(CELL_QUESTION);
        }
        if cfg!(unix) && std::mem::take(&mut self.needs_ground) {
            questions.push(GROUND_QUESTION);
        }
        if !questions.is_empty() {
            questions.push(LAST_QUESTION);
            #[cfg(unix)]
            crate::tui::reader::expect_replies();
        }
        questions.concat()
    }

    pub fn hear(&mut self, reply: &str, theme: &mut Theme) {
        self.answers.hear(reply);
        if let Some(ground) = self.answers.ground {
            theme.suit(ground);
        }
    }

    /// None while charts are text.
    pub fn protocol(&self) -> Option<&'static Protocol> {
        let is_welcome = self.has_asked && (self.is_requested || !self.answers.prefers_text());
        let offered = self.answers.best_protocol().filter(|_| is_welcome);
        self.forced.or(offered).filter(|_| self.is_on)
    }

    /// Goes from pixels to text or back, and says what came of it.
    pub fn switch(&mut self) -> &'static str {
        self.is_on = self.protocol().is_none();
        self.is_requested = true;
        match self.protocol() {
            Some(_) => "The charts are in pixels.",
            None if !self.is_on => "The charts are in text.",
            None if !cfg!(unix) => {
                "On Windows the charts stay text, unless --graphics names a protocol."
            }
            None if self.answers.is_multiplexed() => {
                "In tmux, screen or Zellij, charts are text unless --graphics names a protocol."
            }
            None if self.has_asked => "This terminal offers no images, so the charts stay text.",
            None => "The charts will be in pixels if this terminal offers images.",
        }
    }

    /// Removes the images that `pictures` do not replace, and starts on those that have changed.
    pub fn want(
        &mut self,
        pictures: Vec<Picture>,
        theme: Theme,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let mut pictures = pictures.into_iter();
        for slot in 0..self.slots.len() {
            let wanted = pictures
                .next()
                .zip(self.protocol())
                .map(|(picture, protocol)| {
                    let settings = self.settings(protocol, picture.area, theme);
                    (picture, settings)
                });
            self.slots[slot].want(slot, wanted, out)?;
            self.slots[slot].order(slot, &self.deliver);
        }
        Ok(())
    }

    fn settings(&self, protocol: &'static Protocol, mut area: Rect, theme: Theme) -> ImageSettings {
        let cell = self.answers.cell().unwrap_or(USUAL_CELL);
        if let Some(largest) = self.answers.largest_sixel.filter(|_| !protocol.is_scaled) {
            let most = |side: usize| (largest[side] / cell[side]).try_into().unwrap_or(u16::MAX);
            (area.width, area.height) = (area.width.min(most(0)), area.height.min(most(1)));
        }
        ImageSettings {
            protocol,
            area,
            cell,
            ground: self.answers.ground.map(|ground| ground.as_array()),
            palette: theme.palette,
        }
    }

    pub fn show(&mut self, painting: Painting, out: &mut impl Write) -> io::Result<()> {
        let (slot, image_slot) = (painting.slot, &mut self.slots[painting.slot]);
        image_slot.show(painting, out)?;
        image_slot.order(slot, &self.deliver);
        Ok(())
    }

    pub fn hits(&self) -> impl Iterator<Item = (Rect, Hit)> {
        self.slots.iter().flat_map(ImageSlot::hits)
    }
}
