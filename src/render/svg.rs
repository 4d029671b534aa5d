//! The page as SVG, from which PNG and PDF are made too.

use super::font::{self, FAMILIES};
use super::geometry::{Block, Marks, Spot};
use super::page::{Entry, FRAME, Heat, Page, Ruler, TEXT_SIZE, widest};
use super::scripts::{Level, runs};
use super::style::{ERROR_BAR_WIDTH, HEAT, Style, Symbol};
use crate::figure::Shape;
use crate::model::printable;
use std::f64::consts::TAU;
use std::fmt::{self, Write};

const MARGIN: f64 = 6.0;
const TITLE_SIZE: f64 = 10.0;
const NOTE_SIZE: f64 = 7.0;
/// The distance between lines of text, as a multiple of their size.
const LEADING: f64 = 1.35;
const LINE: f64 = LEADING * TEXT_SIZE;
/// The length of a legend's sample, and of the space after it.
const SAMPLE: [f64; 2] = [22.0, 5.0];
/// Where the colour bar starts and ends, right of the frame.
const COLOUR_BAR: [f64; 2] = [8.0, 17.0];

const BLACK: &str = "#111111";
const GREY: &str = "#4d4d4d";

/// Right and down, in points from the frame's top left corner.
type Place = [f64; 2];

pub(super) fn write(page: &Page, command: &str) -> Result<String, fmt::Error> {
    let figure = page.figure;
    let mut canvas = Canvas::default();
    canvas.frame(page)?;
    let left = canvas.upright_ruler(&page.y, 0.0, -1.0)?;
    let right = match &page.heat {
        Some(heat) => canvas.colour_bar(heat)?,
        None => canvas.tags(page)?,
    };
    let room = right - left;

    let title = font::wrap(&printable(&figure.title), TITLE_SIZE, room);
    let subtitle = font::wrap(&printable(&figure.subtitle), NOTE_SIZE, room);
    let top =
        -7.0 - LEADING * (TITLE_SIZE * title.len() as f64 + NOTE_SIZE * subtitle.len() as f64);
    let below_title = canvas.paragraph(&title, [left, top], TITLE_SIZE, BLACK, "start")?;
    canvas.paragraph(&subtitle, [left, below_title], NOTE_SIZE, GREY, "start")?;

    let mut bottom = canvas.level_ruler(&page.x)?;
    bottom = canvas.legend(page, [left, bottom + 4.0], room)?;
    for note in &page.notes {
        let lines = font::wrap(note, NOTE_SIZE, room);
        bottom = canvas.paragraph(&lines, [left, bottom + 2.0], NOTE_SIZE, GREY, "start")?;
    }

    let (x, y) = ((left - MARGIN).floor(), (top - MARGIN).floor());
    let (width, height) = ((right + MARGIN - x).ceil(), (bottom + MARGIN - y).ceil());
    let (title, command, body) = (escaped(&figure.title), escaped(command), canvas.0);
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="{x} {y} {width} {height}" font-family="{FAMILIES}" stroke-linejoin="round">
<title>{title}</title>
<desc>{command}</desc>
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="white"/>
{body}</svg>
"#
    ))
}

fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn with_scripts(text: &str, size: f64) -> String {
    let run = |(level, text)| {
        let rise = match level {
            Level::Base => return escaped(text),
            Level::Lowered => -0.2,
            Level::Raised => 0.35,
        };
        let (size, rise, text) = (0.7 * size, rise * size, escaped(text));
        format!(r#"<tspan font-size="{size:.1}" baseline-shift="{rise:.1}">{text}</tspan>"#)
    };
    runs(text).into_iter().map(run).collect()
}

fn place([across, up]: Spot) -> Place {
    [across * FRAME[0], (1.0 - up) * FRAME[1]]
}

fn path_data(places: impl IntoIterator<Item = Place>) -> String {
    let pairs: Vec<_> = places
        .into_iter()
        .map(|[x, y]| format!("{x:.2},{y:.2}"))
        .collect();
    format!("M{}", pairs.join(" "))
}

fn outline([[left, top], [right, bottom]]: [Place; 2]) -> String {
    path_data([[left, top], [right, top], [right, bottom], [left, bottom]]) + "Z"
}

/// The elements drawn so far. A method that returns a length returns how far it has reached.
#[derive(Default)]
struct Canvas(String);

impl Canvas {
    fn stroke(&mut self, data: &str, colour: &str, width: f64, dashes: &[f64]) -> fmt::Result {
        write!(
            self.0,
            r#"<path d="{data}" fill="none" stroke="{colour}" stroke-width="{width}""#
        )?;
        if !dashes.is_empty() {
            let lengths: Vec<_> = dashes.iter().map(f64::to_string).collect();
            write!(self.0, r#" stroke-dasharray="{}""#, lengths.join(" "))?;
        }
        writeln!(self.0, "/>")
    }

    fn fill(&mut self, data: &str, colour: &str) -> fmt::Result {
        writeln!(self.0, r#"<path d="{data}" fill="{colour}"/>"#)
    }

    /// One line of text, centred on the height `y`.
    fn text(
        &mut self,
        text: &str,
        [x, y]: Place,
        size: f64,
        colour: &str,
        anchor: &str,
    ) -> fmt::Result {
        let (baseline, text) = (y + 0.35 * size, with_scripts(text, size));
        writeln!(
            self.0,
            r#"<text x="{x:.2}" y="{baseline:.2}" font-size="{size}" fill="{colour}" text-anchor="{anchor}">{text}</text>"#
        )
    }

    fn paragraph(
        &mut self,
        lines: &[String],
        [x, top]: Place,
        size: f64,
        colour: &str,
        anchor: &str,
    ) -> Result<f64, fmt::Error> {
        for (i, line) in lines.iter().enumerate() {
            self.text(
                line,
                [x, top + (i as f64 + 0.5) * LEADING * size],
                size,
                colour,
                anchor,
            )?;
        }
        Ok(top + lines.len() as f64 * LEADING * size)
    }

    fn symbol(&mut self, [x, y]: Place, style: &Style) -> fmt::Result {
        let (colour, radius) = (format!("#{:x}", style.colour), style.radius);
        // The corners, how far they reach, and the first one's angle as a share of a turn.
        let (corners, reach, first) = match style.symbol {
            Symbol::Circle => {
                return writeln!(
                    self.0,
                    r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius}" fill="{colour}"/>"#
                );
            }
            Symbol::Square => (4, 1.25, 0.125),
            Symbol::Triangle => (3, 1.4, 0.0),
            Symbol::Pentagon => (5, 1.15, 0.0),
            Symbol::Diamond => (4, 1.0, 0.0),
        };
        let corner = |i: u8| {
            let (sin, cos) = (TAU * (first + f64::from(i) / f64::from(corners))).sin_cos();
            [x + reach * radius * sin, y - reach * radius * cos]
        };
        self.fill(&(path_data((0..corners).map(corner)) + "Z"), &colour)
    }

    /// The grid or the cells, the frame, and the series.
    fn frame(&mut self, page: &Page) -> fmt::Result {
        match &page.heat {
            Some(heat) => heat
                .cells
                .iter()
                .try_for_each(|&(block, c)| self.cell(block, c))?,
            None => {
                let upright = page.x.ticks.iter().map(|&(at, _)| [[at, 0.0], [at, 1.0]]);
                let level = page.y.ticks.iter().map(|&(at, _)| [[0.0, at], [1.0, at]]);
                let grid: String = upright
                    .chain(level)
                    .map(|l| path_data(l.map(place)))
                    .collect();
                self.stroke(&grid, "#e8e8e8", 0.4, &[])?;
            }
        }
        self.stroke(&outline([[0.0, 0.0], FRAME]), BLACK, 0.5, &[])?;
        page.layers
            .iter()
            .try_for_each(|(style, marks)| self.marks(marks, style))
    }

    fn cell(&mut self, block: Block, colour: Option<colorous::Color>) -> fmt::Result {
        let [[left, bottom], [right, top]] = block.map(place);
        let Some(colour) = colour else {
            let size = TEXT_SIZE.min(right - left).min(bottom - top);
            return self.text(
                "×",
                [(left + right) / 2.0, (top + bottom) / 2.0],
                size,
                GREY,
                "middle",
            );
        };
        // Each cell reaches a little under its later neighbours, so that no seam shows.
        let corners = [
            [left, (top - 0.4).max(0.0)],
            [(right + 0.4).min(FRAME[0]), bottom],
        ];
        self.fill(&outline(corners), &format!("#{colour:x}"))
    }

    fn marks(&mut self, marks: &Marks, style: &Style) -> fmt::Result {
        let colour = format!("#{:x}", style.colour);
        let data = |line: &Vec<Spot>| path_data(line.iter().copied().map(place));
        for bar in &marks.bars {
            self.fill(&outline(bar.map(place)), &colour)?;
        }
        for line in &marks.lines {
            self.stroke(&data(line), &colour, style.width, style.dashes)?;
        }
        for bar in &marks.error_bars {
            self.stroke(&data(bar), &colour, ERROR_BAR_WIDTH, &[])?;
        }
        marks
            .symbols
            .iter()
            .try_for_each(|&spot| self.symbol(place(spot), style))
    }

    /// Draws a ruler's ticks, where `at` gives the place at a position and a distance outward.
    fn ticks(&mut self, ruler: &Ruler, at: impl Fn(f64, f64) -> Place) -> fmt::Result {
        let major = ruler.ticks.iter().map(|&(position, _)| (position, 3.0));
        let all = major.chain(ruler.minor_ticks.iter().map(|&position| (position, 1.6)));
        let data: String = all
            .map(|(p, length)| path_data([at(p, 0.0), at(p, length)]))
            .collect();
        self.stroke(&data, BLACK, 0.5, &[])
    }

    fn level_ruler(&mut self, ruler: &Ruler) -> Result<f64, fmt::Error> {
        let at = |position: f64, outward: f64| [position * FRAME[0], FRAME[1] + outward];
        self.ticks(ruler, at)?;
        for (position, label) in &ruler.ticks {
            self.text(label, at(*position, 10.0), TEXT_SIZE, BLACK, "middle")?;
        }
        let lines = font::wrap(&printable(&ruler.axis.label), TEXT_SIZE, FRAME[0]);
        self.paragraph(&lines, at(0.5, 16.0), TEXT_SIZE, BLACK, "middle")
    }

    /// A ruler along the edge at `x`, facing left (`side` = −1) or right (1).
    fn upright_ruler(&mut self, ruler: &Ruler, x: f64, side: f64) -> Result<f64, fmt::Error> {
        let at = |position: f64, outward: f64| [x + side * outward, (1.0 - position) * FRAME[1]];
        self.ticks(ruler, at)?;
        for (position, label) in &ruler.ticks {
            let anchor = if side < 0.0 { "end" } else { "start" };
            self.text(label, at(*position, 5.0), TEXT_SIZE, BLACK, anchor)?;
        }
        let lines = font::wrap(&printable(&ruler.axis.label), TEXT_SIZE, FRAME[1]);
        let near = ruler.label_width() + 9.0;
        let ([inner, middle], [outer, _]) =
            (at(0.5, near), at(0.5, near + LINE * lines.len() as f64));
        writeln!(self.0, r#"<g transform="rotate(-90)">"#)?;
        self.paragraph(
            &lines,
            [-middle, inner.min(outer)],
            TEXT_SIZE,
            BLACK,
            "middle",
        )?;
        writeln!(self.0, "</g>")?;
        Ok(outer)
    }

    fn colour_bar(&mut self, heat: &Heat) -> Result<f64, fmt::Error> {
        writeln!(
            self.0,
            r#"<linearGradient id="heat" x1="0" y1="1" x2="0" y2="0">"#
        )?;
        for offset in (0..=16).map(|stop| f64::from(stop) / 16.0) {
            let colour = HEAT.eval_continuous(offset);
            writeln!(
                self.0,
                r##"<stop offset="{offset}" stop-color="#{colour:x}"/>"##
            )?;
        }
        writeln!(self.0, "</linearGradient>")?;
        let [left, right] = COLOUR_BAR.map(|offset| FRAME[0] + offset);
        let bar = outline([[left, 0.0], [right, FRAME[1]]]);
        self.fill(&bar, "url(#heat)")?;
        self.stroke(&bar, BLACK, 0.5, &[])?;
        self.upright_ruler(&heat.bar, right, 1.0)
    }

    fn tags(&mut self, page: &Page) -> Result<f64, fmt::Error> {
        for tag in &page.tags {
            let ([x, y], colour) = (place([1.0, tag.height]), format!("#{:x}", tag.colour));
            self.text(&tag.text, [x + 4.0, y], TEXT_SIZE, &colour, "start")?;
        }
        let tags = 4.0 + widest(page.tags.iter().map(|tag| &tag.text[..]));
        Ok(FRAME[0] + tags.max(page.x.label_width() / 2.0))
    }

    /// Two columns if the entries fit in them, and otherwise one.
    fn legend(&mut self, page: &Page, [left, top]: Place, room: f64) -> Result<f64, fmt::Error> {
        let indent = SAMPLE[0] + SAMPLE[1];
        let width = |entries: &[Entry]| indent + widest(entries.iter().map(|e| &e.text[..]));
        let (first, second) = page.legend.split_at(page.legend.len().div_ceil(2));
        let second_start = (width(first) + 10.0).max((room / 2.0).min(room - width(second)));
        let columns = match second_start + width(second) <= room + 1e-9 {
            true => vec![(left, first), (left + second_start, second)],
            false => vec![(left, &page.legend[..])],
        };
        let mut bottom = top;
        for (x, entries) in columns {
            let mut y = top;
            for entry in entries {
                self.sample(entry, [x, y + LINE / 2.0])?;
                let lines = font::wrap(&entry.text, TEXT_SIZE, room - indent);
                y = self.paragraph(&lines, [x + indent, y], TEXT_SIZE, BLACK, "start")?;
            }
            bottom = bottom.max(y + 2.0);
        }
        Ok(bottom)
    }

    fn sample(&mut self, Entry { shape, style, .. }: &Entry, [x, y]: Place) -> fmt::Result {
        let (middle, colour) = (x + SAMPLE[0] / 2.0, format!("#{:x}", style.colour));
        match shape {
            Shape::Line(_) | Shape::Rule(_) => {
                let line = path_data([[x, y], [x + SAMPLE[0], y]]);
                self.stroke(&line, &colour, style.width, style.dashes)
            }
            Shape::Bars => self.fill(
                &outline([[middle - 6.0, y - 3.0], [middle + 6.0, y + 3.0]]),
                &colour,
            ),
            Shape::Points | Shape::Marker => self.symbol([middle, y], style),
        }
    }
}
