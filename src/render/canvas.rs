//! SVG's elements: paths, symbols and text.

use super::font::LEADING;
use super::page::Place;
use super::scripts::{Level, runs};
use super::style::{Style, Symbol};
use crate::contract::printable;
use colorous::Color;
use std::f64::consts::TAU;

/// The elements drawn so far.
#[derive(Default)]
pub(super) struct Canvas(pub String);

/// The size and colour of text, and which of its ends, if any, is at the given place.
#[derive(Clone, Copy)]
pub(super) struct Type {
    pub size: f64,
    pub colour: Color,
    pub anchor: &'static str,
}

pub(super) fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// Each run moves by `dy` from the one before, since Firefox ignores `baseline-shift`.
fn with_scripts(text: &str, size: f64) -> String {
    let mut drop_so_far = 0.0;
    let run = |(level, text): (Level, &str)| {
        let (scale, drop) = match level {
            Level::Base => (1.0, 0.0),
            Level::Lowered => (0.7, 0.2 * size),
            Level::Raised => (0.7, -0.35 * size),
        };
        let (dy, text) = (
            drop - std::mem::replace(&mut drop_so_far, drop),
            escaped(text),
        );
        if level == Level::Base && dy == 0.0 {
            return text;
        }
        let size = scale * size;
        format!(r#"<tspan font-size="{size:.1}" dy="{dy:.2}">{text}</tspan>"#)
    };
    let filled = runs(text).into_iter().filter(|run| !run.1.is_empty());
    filled.map(run).collect()
}

pub(super) fn path_data(places: impl IntoIterator<Item = Place>) -> String {
    let pairs = places.into_iter().map(|[x, y]| format!("{x:.2},{y:.2}"));
    format!("M{}", Vec::from_iter(pairs).join(" "))
}

pub(super) fn outline([[left, top], [right, bottom]]: [Place; 2]) -> String {
    path_data([[left, top], [right, top], [right, bottom], [left, bottom]]) + "Z"
}

impl Canvas {
    pub fn add(&mut self, element: impl AsRef<str>) {
        self.0.extend([element.as_ref(), "\n"]);
    }

    pub fn stroke(&mut self, data: &str, colour: Color, width: f64, dashes: &[f64]) {
        let dashes = match Vec::from_iter(dashes.iter().map(f64::to_string)).join(" ") {
            lengths if lengths.is_empty() => lengths,
            lengths => format!(r#" stroke-dasharray="{lengths}""#),
        };
        self.add(format!(
            r##"<path d="{data}" fill="none" stroke="#{colour:x}" stroke-width="{width}"{dashes}/>"##
        ));
    }

    pub fn fill(&mut self, data: &str, colour: Color) {
        self.add(format!(r##"<path d="{data}" fill="#{colour:x}"/>"##));
    }

    /// A tint as it looks on white. svg2pdf writes several transparent fills in a random order.
    pub fn pale_fill(&mut self, data: &str, colour: Color) {
        let [r, g, b] = colour.as_array().map(|level| 204 + level / 5);
        self.fill(data, Color { r, g, b });
    }

    /// A fill through which the rest shows.
    pub fn tint(&mut self, data: &str, colour: Color) {
        self.add(format!(
            r##"<path d="{data}" fill="#{colour:x}" fill-opacity="0.2"/>"##
        ));
    }

    /// One line of text, centred on the height `y`.
    pub fn text(
        &mut self,
        text: &str,
        [x, y]: Place,
        Type {
            size,
            colour,
            anchor,
        }: Type,
    ) {
        let (baseline, text) = (y + 0.35 * size, with_scripts(text, size));
        self.add(format!(
            r##"<text x="{x:.2}" y="{baseline:.2}" font-size="{size}" fill="#{colour:x}" text-anchor="{anchor}">{text}</text>"##
        ));
    }

    /// Returns how far down it reaches.
    pub fn paragraph(&mut self, lines: &[String], [x, top]: Place, kind: Type) -> f64 {
        let pitch = LEADING * kind.size;
        for (i, line) in lines.iter().enumerate() {
            self.text(line, [x, top + (i as f64 + 0.5) * pitch], kind);
        }
        top + lines.len() as f64 * pitch
    }

    pub fn symbol(
        &mut self,
        [x, y]: Place,
        &Style {
            symbol,
            colour,
            radius,
            ..
        }: &Style,
    ) {
        // The corners, how far they reach, and the first one's angle as a share of a turn.
        let (corners, reach, first) = match symbol {
            Symbol::Circle => {
                return self.add(format!(
                    r##"<circle cx="{x:.2}" cy="{y:.2}" r="{radius}" fill="#{colour:x}"/>"##
                ));
            }
            Symbol::Square => (4, 1.25, 0.125),
            Symbol::Triangle => (3, 1.4, 0.0),
            Symbol::Pentagon => (5, 1.15, 0.0),
            Symbol::Diamond => (4, 1.2, 0.0),
        };
        let corner = |i: u8| {
            let (sin, cos) = (TAU * (first + f64::from(i) / f64::from(corners))).sin_cos();
            [x + reach * radius * sin, y - reach * radius * cos]
        };
        self.fill(&(path_data((0..corners).map(corner)) + "Z"), colour);
    }
}
