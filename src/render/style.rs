//! Colours, dashes and symbols for paper. Lengths are in points.

use crate::figure::{Dash, Ink, Series, Shape};
use colorous::{Color, Gradient};

/// Its lightness rises evenly, so it reads in grey.
pub(super) const HEAT: Gradient = colorous::VIRIDIS;

pub(super) const ERROR_BAR_WIDTH: f64 = 0.7;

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
    /// Each ink has a symbol as well as a colour, and the colours differ in lightness.
    pub fn of(series: &Series) -> Self {
        let (rgb, width, symbol): (u32, _, _) = match series.ink {
            Ink::Risk => (0x0b3d91, 1.2, Symbol::Circle),
            Ink::Information => (0x00875a, 1.2, Symbol::Square),
            Ink::PacBayes => (0xe68a00, 1.2, Symbol::Triangle),
            Ink::Localised => (0x9c5fc4, 1.2, Symbol::Pentagon),
            Ink::Classical => (0xb2182b, 1.2, Symbol::Square),
            Ink::Explicit => (0x8c6d1f, 1.2, Symbol::Triangle),
            Ink::Individual => (0x0096a6, 1.2, Symbol::Pentagon),
            Ink::Guide => (0x737373, 0.8, Symbol::Pentagon),
            Ink::Faint => (0xbdbdbd, 0.5, Symbol::Circle),
        };
        let [_, r, g, b] = rgb.to_be_bytes();
        let (dash, symbol, radius) = match series.shape {
            Shape::Line(dash) | Shape::Rule(dash) => (dash, symbol, 1.2),
            Shape::Points | Shape::Bars => (Dash::Solid, symbol, 1.9),
            Shape::Marker => (Dash::Solid, Symbol::Diamond, 3.6),
        };
        Self {
            colour: Color { r, g, b },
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
