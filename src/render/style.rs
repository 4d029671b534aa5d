//! Colours, dashes and symbols. Lengths are in points.

use crate::figure::{Dash, Ink, Series, Shape};
use colorous::Color;

pub(super) const ERROR_BAR_WIDTH: f64 = 0.7;

/// The colours of one medium.
#[derive(Clone, Copy)]
pub struct Palette<'a> {
    pub text: Color,
    pub muted: Color,
    pub grid: Color,
    pub ink: &'a dyn Fn(Ink) -> Color,
    pub is_grey: bool,
    /// On a screen there is no paper or legend, errors are bands, and coloured lines are solid.
    pub is_screen: bool,
}

const fn rgb(hexadecimal: u32) -> Color {
    let [_, r, g, b] = hexadecimal.to_be_bytes();
    Color { r, g, b }
}

impl Palette<'static> {
    pub const PRINT: Self = Self {
        text: rgb(0x111111),
        muted: rgb(0x4d4d4d),
        grid: rgb(0xe8e8e8),
        ink: &printed,
        is_grey: false,
        is_screen: false,
    };

    pub const GREY: Self = Self {
        ink: &greyed,
        is_grey: true,
        ..Self::PRINT
    };
}

/// The colours differ in lightness too. Those of compared curves are Okabe and Ito's, and a wine.
fn printed(ink: Ink) -> Color {
    const COMPARED: [u32; 8] = [
        0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x882255, 0x000000,
    ];
    const OWN: [u32; 6] = [0xd6219b, 0x000000, 0x7a9a01, 0x5d2e1f, 0x3d8bfd, 0xf2684a];
    rgb(match ink {
        Ink::Risk => 0x0b3d91,
        Ink::Information => 0x00875a,
        Ink::PacBayes => 0xe68a00,
        Ink::Localised => 0x9c5fc4,
        Ink::Classical => 0xb2182b,
        Ink::Explicit => 0x8c6d1f,
        Ink::Individual => 0x0096a6,
        Ink::Guide => 0x737373,
        Ink::Faint => 0xbdbdbd,
        Ink::Shade(step) => [0x0b3d91, 0x2f74c0, 0x7fb2e0, 0xcfe3f5][usize::from(step)],
        Ink::Nth(place) => COMPARED[usize::from(place) % COMPARED.len()],
        Ink::User(place) => OWN[usize::from(place) % OWN.len()],
    })
}

fn greyed(ink: Ink) -> Color {
    let level = match ink {
        Ink::Risk => 0x00,
        Ink::Classical => 0x20,
        Ink::Information => 0x40,
        Ink::Localised | Ink::Explicit => 0x58,
        Ink::PacBayes | Ink::Individual => 0x70,
        Ink::Guide => 0x88,
        Ink::Faint => 0xbd,
        Ink::Shade(step) => 0x20 + 0x40 * u32::from(step),
        Ink::Nth(place) | Ink::User(place) => [0x00, 0x60, 0x30][usize::from(place) % 3],
    };
    rgb(level * 0x010101)
}

impl Palette<'_> {
    /// The colour at a position from 0 to 1 on a map's scale. Its lightness rises evenly.
    pub(super) fn heat(&self, position: f64) -> Color {
        match self.is_grey {
            true => rgb((25.0 + 210.0 * position.clamp(0.0, 1.0)) as u32 * 0x010101),
            false => colorous::VIRIDIS.eval_continuous(position),
        }
    }
}

/// How one series is drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub colour: Color,
    pub width: f64,
    /// Lengths on and off in turn; empty for a solid line.
    pub dashes: &'static [f64],
    pub symbol: Symbol,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Circle,
    Square,
    Triangle,
    Pentagon,
    Diamond,
}

impl Style {
    /// Each ink has a symbol as well as a colour.
    pub fn of(series: &Series, palette: &Palette) -> Self {
        use Symbol::*;
        let (width, symbol) = match series.ink {
            Ink::Risk => (1.2, Circle),
            Ink::Information | Ink::Classical => (1.2, Square),
            Ink::PacBayes | Ink::Explicit => (1.2, Triangle),
            Ink::Localised | Ink::Individual => (1.2, Pentagon),
            Ink::Guide => (0.8, Pentagon),
            Ink::Faint | Ink::Shade(_) => (0.6, Circle),
            Ink::User(_) => (1.8, Diamond),
            Ink::Nth(place) => {
                let symbols = [Circle, Square, Triangle, Diamond, Pentagon];
                (1.0, symbols[usize::from(place) % symbols.len()])
            }
        };
        let (dash, symbol, radius) = match series.shape {
            Shape::Line(dash) | Shape::Rule(dash) => (dash, symbol, 1.2),
            Shape::Points | Shape::Bars | Shape::Boxes => (Dash::Solid, symbol, 1.9),
            Shape::Marker => (Dash::Solid, Diamond, 3.6),
        };
        Self {
            colour: (palette.ink)(series.ink),
            width,
            dashes: dashes(dash),
            symbol,
            radius,
        }
    }
}

fn dashes(dash: Dash) -> &'static [f64] {
    match dash {
        Dash::Solid => &[],
        Dash::Long => &[7.0, 2.5],
        Dash::Short => &[3.0, 2.0],
        Dash::Chain => &[6.0, 1.8, 1.2, 1.8],
        Dash::Dotted => &[1.1, 1.5],
        Dash::Sparse => &[1.6, 4.0],
    }
}
