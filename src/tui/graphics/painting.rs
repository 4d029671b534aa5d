//! From a chart to a protocol's bytes. It takes some milliseconds, so it runs off the main thread.

use super::image::{Image, Protocol};
use crate::figure::Ink;
use crate::render::{Palette, rasterise, rasterise_still};
use crate::tui::drawn::Picture;
use crate::tui::theme::{self, Theme};
use colorous::Color;
use ratatui::layout::Rect;

/// DejaVu's letters have the height of a terminal's at this share of a cell.
const TYPE_PER_CELL: f64 = 0.76;

/// All but the chart that an image depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageSettings {
    pub protocol: &'static Protocol,
    pub area: Rect,
    /// In pixels.
    pub cell: [u32; 2],
    pub ground: Option<[u8; 3]>,
    pub palette: theme::Palette,
}

pub struct Painting {
    /// Which of the screen's charts it is, from 0.
    pub slot: usize,
    pub settings: ImageSettings,
    /// Empty if the chart does not fit.
    pub bytes: Vec<u8>,
    /// The corners of the chart's frame, in columns and rows of the screen.
    pub frame: [[f64; 2]; 2],
}

pub fn paint(slot: usize, picture: &Picture, settings: ImageSettings) -> Painting {
    let ImageSettings {
        area,
        cell,
        palette,
        ..
    } = settings;
    let guess = [if palette == theme::Palette::Light {
        255
    } else {
        0
    }; 3];
    let ground = settings.ground.unwrap_or(guess);
    let ink = |ink| ink_colour(ink, palette, ground);
    let muted = ink(Ink::Guide);
    let colours = Palette {
        text: muted,
        muted,
        grid: mixed(ground, muted.as_array(), 0.25),
        ink: &ink,
        is_grey: palette == theme::Palette::Mono,
        is_screen: true,
    };
    let size = [
        u32::from(area.width) * cell[0],
        u32::from(area.height) * cell[1],
    ];
    let text_size = TYPE_PER_CELL * f64::from(cell[1]);
    let raster = match &picture.still {
        Some(still) => rasterise_still(still, colours, size, text_size),
        None => rasterise(&picture.figure, picture.cursor, colours, size, text_size),
    };
    let in_cells = |[x, y]: [f64; 2]| {
        [
            f64::from(area.x) + x / f64::from(cell[0]),
            f64::from(area.y) + y / f64::from(cell[1]),
        ]
    };
    let (bytes, frame) = raster.map_or_else(Default::default, |raster| {
        let image = Image {
            pixmap: raster.pixmap,
            cells: area.as_size(),
            number: slot + 1,
            ground: mixed(ground, ground, 0.0),
            is_ground_known: settings.ground.is_some(),
        };
        (
            (settings.protocol.encode)(&image),
            raster.frame.map(in_cells),
        )
    });
    Painting {
        slot,
        settings,
        bytes,
        frame,
    }
}

fn mixed(from: [u8; 3], to: [u8; 3], share: f64) -> Color {
    let [r, g, b] =
        [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share) as u8);
    Color { r, g, b }
}

/// The colour that the text has, in xterm's table. In mono it is a grey that stands out from `ground`.
fn ink_colour(ink: Ink, palette: theme::Palette, ground: [u8; 3]) -> Color {
    let theme = Theme {
        palette,
        ..Theme::default()
    };
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [r, g, b] = match theme.ink(ink).fg {
        Some(ratatui::style::Color::Indexed(index @ 232..)) => [8 + 10 * (index - 232); 3],
        Some(ratatui::style::Color::Indexed(index @ 16..)) => {
            [36, 6, 1].map(|unit| level((index - 16) / unit % 6))
        }
        _ => {
            let strength = match ink {
                Ink::Faint => 0.47,
                Ink::Guide => 0.65,
                Ink::Shade(step) => 0.9 - 0.22 * f64::from(step),
                _ => 0.9,
            };
            return mixed(ground, [if ground[1] < 128 { 255 } else { 0 }; 3], strength);
        }
    };
    Color { r, g, b }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the Web Content Accessibility Guidelines define it.
    fn contrast(colours: [[u8; 3]; 2]) -> f64 {
        let linear = |level: u8| match f64::from(level) / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        };
        let [first, second] = colours.map(|colour| {
            let [r, g, b] = colour.map(linear);
            0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
        });
        (first / second).max(second / first)
    }

    #[test]
    fn every_curve_stands_out_from_the_ground_that_chose_its_theme() {
        use Ink::*;
        let named = [
            Risk,
            Information,
            PacBayes,
            Localised,
            Classical,
            Explicit,
            Individual,
            Guide,
            Faint,
        ];
        // Black, VS Code, Ubuntu, One Dark, Solarized dark; white, Solarized light.
        for ground in [
            0, 0x1e1e1e, 0x300a24, 0x282c34, 0x002b36, 0xffffff, 0xfdf6e3,
        ] {
            let [_, r, g, b] = u32::to_be_bytes(ground);
            let mut theme = Theme {
                follows_ground: true,
                ..Theme::default()
            };
            theme.suit(Color { r, g, b });
            for ink in named
                .into_iter()
                .chain((0..8).map(Nth))
                .chain((0..6).map(User))
            {
                for palette in [theme.palette, theme::Palette::Mono] {
                    let colour = ink_colour(ink, palette, [r, g, b]).as_array();
                    let ratio = contrast([colour, [r, g, b]]);
                    assert!(
                        ratio >= 3.0,
                        "{ink:?} in {palette:?} on {ground:06x}: {ratio}"
                    );
                }
            }
        }
    }
}
