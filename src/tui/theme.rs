//! Colours. They are indexed, and sit on the terminal's own background.

use crate::figure::Ink;
use ratatui::style::{Color, Modifier, Style};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Palette {
    #[default]
    Dark,
    Light,
    Mono,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Theme {
    pub palette: Palette,
    pub ascii: bool,
    /// Whether the user has left the palette to the terminal's background.
    pub follows_ground: bool,
}

/// From a tight bound to a loose one, growing lighter all the way.
const HEAT: [u8; 10] = [17, 18, 24, 30, 36, 35, 71, 113, 149, 227];

impl Theme {
    pub fn suit(&mut self, ground: colorous::Color) {
        let [r, g, b] = ground.as_array().map(f64::from);
        let is_light = 0.299 * r + 0.587 * g + 0.114 * b > 128.0;
        if self.follows_ground {
            self.palette = if is_light {
                Palette::Light
            } else {
                Palette::Dark
            };
        }
    }

    pub fn next_palette(&mut self) {
        self.follows_ground = false;
        self.palette = match self.palette {
            Palette::Dark => Palette::Light,
            Palette::Light => Palette::Mono,
            Palette::Mono => Palette::Dark,
        };
    }

    /// Whether colour alone can tell curves apart.
    pub fn has_colour(self) -> bool {
        self.palette != Palette::Mono
    }

    /// Mono sets no colour at all: under NO_COLOR each change of colour would become a reset.
    fn colour(self, dark: u8, light: u8) -> Style {
        match self.palette {
            Palette::Dark => Style::new().fg(Color::Indexed(dark)),
            Palette::Light => Style::new().fg(Color::Indexed(light)),
            Palette::Mono => Style::new(),
        }
    }

    /// Each has a contrast of 3:1 or more with the usual backgrounds of its palette.
    pub fn ink(self, ink: Ink) -> Style {
        match ink {
            Ink::Risk | Ink::Nth(_) => self.colour(39, 26),
            Ink::Information => self.colour(77, 28),
            Ink::PacBayes => self.colour(208, 166),
            Ink::Localised => self.colour(141, 91),
            Ink::Classical => self.colour(204, 160),
            Ink::Explicit => self.colour(178, 94),
            Ink::Individual => self.colour(44, 30),
            Ink::User(place) => {
                const OWN: [(u8, u8); 6] = [
                    (213, 163),
                    (231, 16),
                    (190, 64),
                    (180, 52),
                    (153, 24),
                    (217, 131),
                ];
                let (dark, light) = OWN[usize::from(place) % OWN.len()];
                self.colour(dark, light)
            }
            // Areas need less contrast than lines.
            Ink::Shade(step) => {
                let (dark, light) = [(195, 17), (81, 26), (33, 75), (25, 153)][usize::from(step)];
                self.colour(dark, light)
            }
            Ink::Guide => self.colour(247, 241),
            Ink::Faint => self.colour(243, 245),
        }
    }

    /// The ground between the two curves of a band.
    pub fn band(self) -> Style {
        Style {
            bg: self.colour(236, 254).fg,
            ..Style::new()
        }
    }

    pub fn muted(self) -> Style {
        self.ink(Ink::Guide)
    }

    /// For rules and borders, which are no curves.
    pub fn faint(self) -> Style {
        self.colour(243, 245)
    }

    pub fn accent(self) -> Style {
        self.ink(Ink::Risk).add_modifier(Modifier::BOLD)
    }

    pub fn good(self) -> Style {
        self.ink(Ink::Information)
    }

    pub fn doubtful(self) -> Style {
        self.ink(Ink::Explicit)
    }

    pub fn bad(self) -> Style {
        self.ink(Ink::Classical).add_modifier(Modifier::BOLD)
    }

    /// The fill and the style of a heat map's cell, for a position from 0 to 1 on its scale.
    pub fn heat(self, position: f64) -> (&'static str, Style) {
        let level = |levels: usize| ((position * levels as f64) as usize).min(levels - 1);
        if self.palette == Palette::Mono {
            return (["·", "░", "▒", "▓", "█"][level(5)], Style::new());
        }
        let level = level(HEAT.len());
        let text = if level < 4 { 231 } else { 16 };
        (
            " ",
            Style::new()
                .bg(Color::Indexed(HEAT[level]))
                .fg(Color::Indexed(text)),
        )
    }
}
