//! The page as SVG, from which PNG, PDF and the screen's pixels are made too.

use super::canvas::{Canvas, Type, escaped, outline, path_data};
use super::font::{self, FAMILIES, LEADING, LINE, NOTE_SIZE, TEXT_SIZE, TITLE_SIZE, widest};
use super::geometry::{Block, Marks, Spot};
use super::page::{Entry, Page, PanelFrame, Place};
use super::ruler::Ruler;
use super::style::{ERROR_BAR_WIDTH, Style};
use crate::contract::printable;
use crate::figure::Shape;
use colorous::Color;

/// The length of a legend's sample, and of the space after it.
pub(super) const SAMPLE: [f64; 2] = [20.0, 4.0];
/// Where the colour bar starts and ends, right of the frames.
pub(super) const COLOUR_BAR: [f64; 2] = [8.0, 17.0];

/// Where the text around the frames came to stand. pgfplots follows it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TextLayout {
    /// The top left and bottom right corners of all that is drawn.
    pub extent: [Place; 2],
    /// Where the subtitle ends.
    pub heading_bottom: f64,
    /// The middle of the y axis's label.
    pub y_label_x: f64,
    pub x_label_top: f64,
    pub legend_top: f64,
    pub legend_columns: usize,
}

/// A page's elements, and where they stand.
pub(super) struct Drawing<'a> {
    pub page: Page<'a>,
    pub layout: TextLayout,
    canvas: Canvas,
}

impl<'a> Drawing<'a> {
    pub fn of(page: Page<'a>) -> Self {
        let mut artist = Artist {
            page: &page,
            canvas: Canvas::default(),
        };
        let (layout, canvas) = (artist.page(), artist.canvas);
        Self {
            page,
            layout,
            canvas,
        }
    }

    /// Outlines a part of the first frame.
    pub fn mark(&mut self, block: Block, colour: Color, width: f64) {
        let corners = block.map(|spot| place(&self.page, &self.page.frames[0], spot));
        self.canvas.stroke(&outline(corners), colour, width, &[]);
    }

    pub fn document(&self, command: &str) -> String {
        let [[x, y], [right, bottom]] = self.layout.extent;
        let [x, y, width, height] =
            [x, y, right - x, bottom - y].map(|v| (v * 100.0).round() / 100.0);
        let (title, command) = (escaped(&self.page.figure_grid.title), escaped(command));
        let paper = if self.page.palette.is_screen {
            "none"
        } else {
            "white"
        };
        let body = &self.canvas.0;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="{x} {y} {width} {height}" font-family="{FAMILIES}" stroke-linejoin="round">
<title>{title}</title>
<desc>{command}</desc>
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{paper}"/>
{body}</svg>
"#
        )
    }
}

fn place(page: &Page, frame: &PanelFrame, [across, up]: Spot) -> Place {
    let ([left, top], [width, height]) = (frame.origin, page.grid.frame);
    [left + across * width, top + (1.0 - up) * height]
}

/// A method that returns a length returns how far it has reached.
struct Artist<'p> {
    page: &'p Page<'p>,
    canvas: Canvas,
}

impl Artist<'_> {
    fn plain(&self, anchor: &'static str) -> Type {
        Type {
            size: TEXT_SIZE,
            colour: self.page.palette.text,
            anchor,
        }
    }

    fn page(&mut self) -> TextLayout {
        let (page, figure_grid) = (self.page, self.page.figure_grid);
        page.frames.iter().for_each(|frame| self.frame(frame));
        let (y_label_x, left) = self.upright_label(page.widest_y(), 0.0, -1.0);
        let right = match &page.colour_bar {
            Some(bar) => self.colour_bar(bar),
            None => self.tags(),
        };
        if page.palette.is_screen {
            self.inner_tags();
        }
        let wrap = |text: &str, size| font::wrap(&printable(text), size, right - left);
        let large = Type {
            size: TITLE_SIZE,
            ..self.plain("start")
        };
        let small = Type {
            size: NOTE_SIZE,
            colour: page.palette.muted,
            anchor: "start",
        };

        let (title, subtitle) = (
            wrap(&figure_grid.title, TITLE_SIZE),
            wrap(&figure_grid.subtitle, NOTE_SIZE),
        );
        let heading_bottom = -4.0
            - if page.frames[0].heading.is_empty() {
                0.0
            } else {
                LINE
            };
        let lines = TITLE_SIZE * title.len() as f64 + NOTE_SIZE * subtitle.len() as f64;
        let top = heading_bottom - LEADING * lines;
        let below_title = self.canvas.paragraph(&title, [left, top], large);
        self.canvas.paragraph(&subtitle, [left, below_title], small);

        let ([width, height], middle) = (page.corner, self.plain("middle"));
        let x_label = font::wrap(&printable(&page.x.axis.label), TEXT_SIZE, width);
        let x_label_top = height + 14.0;
        let mut bottom = self
            .canvas
            .paragraph(&x_label, [width / 2.0, x_label_top], middle);
        let (legend_top, mut legend_columns) = (bottom + 2.0, 1);
        if !page.legend.is_empty() {
            (bottom, legend_columns) = self.legend([left, legend_top], right - left);
        }
        for note in &figure_grid.notes {
            let lines = wrap(note, NOTE_SIZE);
            bottom = self.canvas.paragraph(&lines, [left, bottom + 2.0], small);
        }
        TextLayout {
            extent: [[left, top], [right, bottom]],
            heading_bottom,
            y_label_x,
            x_label_top,
            legend_top,
            legend_columns,
        }
    }

    /// The grid or the cells, the frame with its ticks and heading, and the series.
    fn frame(&mut self, frame: &PanelFrame) {
        let (page, palette) = (self.page, self.page.palette);
        let place = |spot| place(page, frame, spot);
        if page.colour_bar.is_none() {
            let upright = page.x.ticks.iter().map(|&(at, _)| [[at, 0.0], [at, 1.0]]);
            let level = frame.y.ticks.iter().map(|&(at, _)| [[0.0, at], [1.0, at]]);
            let lines = upright.chain(level).map(|line| path_data(line.map(place)));
            self.canvas
                .stroke(&String::from_iter(lines), palette.grid, 0.4, &[]);
        }
        let [[left, bottom], [right, top]] = [[0.0; 2], [1.0; 2]].map(place);
        for &(block, colour) in &frame.cells {
            self.cell(block.map(place), colour, [right, top]);
        }
        let border = outline([[left, top], [right, bottom]]);
        self.canvas.stroke(&border, self.rule_colour(), 0.5, &[]);
        self.ticks(
            &page.x,
            frame.labels_x.then_some((9.0, "middle")),
            |at, outward| [place([at, 0.0])[0], bottom + outward],
        );
        self.ticks(
            &frame.y,
            frame.labels_y.then_some((5.0, "end")),
            |at, outward| [left - outward, place([0.0, at])[1]],
        );
        if !frame.heading.is_empty() {
            let above = [left.midpoint(right), top - 1.0 - LINE / 2.0];
            self.canvas
                .text(&frame.heading, above, self.plain("middle"));
        }
        if let Some((outline, colour)) = &frame.band {
            self.canvas.tint(
                &(path_data(outline.iter().copied().map(place)) + "Z"),
                *colour,
            );
        }
        for (style, marks) in &frame.layers {
            self.marks(marks, style, &place);
        }
    }

    fn rule_colour(&self) -> Color {
        let palette = self.page.palette;
        if palette.is_screen {
            palette.muted
        } else {
            palette.text
        }
    }

    /// It reaches a little under its later neighbours, so that no seam shows, but not past `limit`.
    fn cell(
        &mut self,
        [[left, bottom], [right, top]]: [Place; 2],
        fill: Option<Color>,
        limit: Place,
    ) {
        let Some(fill) = fill else {
            let reach = (0.25 * TEXT_SIZE).min(0.3 * (right - left).min(bottom - top));
            let (x, y) = (left.midpoint(right), top.midpoint(bottom));
            let arms = [reach, -reach]
                .map(|rise| path_data([[x - reach, y - rise], [x + reach, y + rise]]));
            return self
                .canvas
                .stroke(&arms.concat(), self.page.palette.muted, 0.5, &[]);
        };
        let corners = [
            [left, (top - 0.6).max(limit[1])],
            [(right + 0.6).min(limit[0]), bottom],
        ];
        self.canvas.fill(&outline(corners), fill);
    }

    fn marks(&mut self, marks: &Marks, style: &Style, place: &dyn Fn(Spot) -> Place) {
        let (canvas, colour) = (&mut self.canvas, style.colour);
        let data = |line: &Vec<Spot>| path_data(line.iter().copied().map(place));
        // As one path, boxes that touch show no seam.
        let bars = String::from_iter(marks.bars.iter().map(|bar| outline(bar.map(place))));
        if !bars.is_empty() {
            canvas.fill(&bars, colour);
        }
        let has_bands = self.page.palette.is_screen && !marks.bands.is_empty();
        for band in marks.bands.iter().filter(|_| has_bands) {
            canvas.tint(&(data(band) + "Z"), colour);
        }
        for line in &marks.lines {
            canvas.stroke(&data(line), colour, style.width, style.dashes);
        }
        // A band between dots still leaves each dot its own bar.
        for bar in marks
            .error_bars
            .iter()
            .filter(|_| !has_bands || !marks.symbols.is_empty())
        {
            canvas.stroke(&data(bar), colour, ERROR_BAR_WIDTH, &[]);
        }
        for &spot in &marks.symbols {
            canvas.symbol(place(spot), style);
        }
    }

    /// `at` gives the place at a position and a distance outward. `labels` are at such a distance.
    fn ticks(
        &mut self,
        ruler: &Ruler,
        labels: Option<(f64, &'static str)>,
        at: impl Fn(f64, f64) -> Place,
    ) {
        let major = ruler.ticks.iter().map(|&(position, _)| (position, 3.0));
        let all = major.chain(ruler.minor_ticks.iter().map(|&position| (position, 1.6)));
        let data =
            all.map(|(position, length)| path_data([at(position, 0.0), at(position, length)]));
        self.canvas
            .stroke(&String::from_iter(data), self.rule_colour(), 0.5, &[]);
        if let Some((distance, anchor)) = labels {
            for (position, label) in &ruler.ticks {
                self.canvas
                    .text(label, at(*position, distance), self.plain(anchor));
            }
        }
    }

    /// The label of a ruler at `x` that faces left (`side` = −1) or right (1): its middle and far edge.
    fn upright_label(&mut self, ruler: &Ruler, x: f64, side: f64) -> (f64, f64) {
        let height = self.page.corner[1];
        let lines = font::wrap(&printable(&ruler.axis.label), TEXT_SIZE, height + 8.0);
        let inner = x + side * (ruler.label_width() + 7.0);
        let outer = inner + side * LINE * lines.len() as f64;
        self.canvas.add(r#"<g transform="rotate(-90)">"#);
        let start = [-height / 2.0, inner.min(outer)];
        self.canvas.paragraph(&lines, start, self.plain("middle"));
        self.canvas.add("</g>");
        (inner.midpoint(outer), outer)
    }

    fn colour_bar(&mut self, ruler: &Ruler) -> f64 {
        self.canvas
            .add(r#"<linearGradient id="heat" x1="0" y1="1" x2="0" y2="0">"#);
        for offset in (0..=16).map(|stop| f64::from(stop) / 16.0) {
            let colour = self.page.palette.heat(offset);
            self.canvas.add(format!(
                r##"<stop offset="{offset}" stop-color="#{colour:x}"/>"##
            ));
        }
        let [width, height] = self.page.corner;
        let [left, right] = COLOUR_BAR.map(|offset| width + offset);
        let bar = outline([[left, 0.0], [right, height]]);
        self.canvas.add(format!(
            "</linearGradient>\n<path d=\"{bar}\" fill=\"url(#heat)\"/>"
        ));
        self.canvas.stroke(&bar, self.rule_colour(), 0.5, &[]);
        self.ticks(ruler, Some((5.0, "start")), |at, outward| {
            [right + outward, (1.0 - at) * height]
        });
        self.upright_label(ruler, right, 1.0).1
    }

    fn tags(&mut self) -> f64 {
        let (page, [width, height]) = (self.page, self.page.corner);
        for tag in &page.tags {
            let kind = Type {
                colour: tag.colour,
                ..self.plain("start")
            };
            self.canvas
                .text(&tag.text, [width + 4.0, (1.0 - tag.height) * height], kind);
        }
        let tags = 4.0 + widest(page.tags.iter().map(|tag| &tag.text[..]));
        width + tags.max(page.x.label_width() / 2.0)
    }

    /// With no legend, a curve that has no tag beside the frame is named at its highest point.
    fn inner_tags(&mut self) {
        let (page, frame) = (self.page, &self.page.frames[0]);
        let mut taken: Vec<[f64; 3]> = Vec::new();
        let layers = page.figure_grid.panels[0]
            .series
            .iter()
            .zip(frame.layers.iter().rev());
        for (series, (style, marks)) in layers {
            let text = printable(&series.tag);
            let is_named = text.is_empty() || page.tags.iter().any(|tag| tag.text == text);
            let spots = marks.lines.iter().flatten().chain(&marks.symbols);
            let Some(&top) = spots
                .max_by(|a, b| a[1].total_cmp(&b[1]))
                .filter(|_| !is_named)
            else {
                continue;
            };
            let ([x, y], width) = (place(page, frame, top), font::width(&text, TEXT_SIZE));
            let left = if x + width + 6.0 < page.corner[0] {
                x + 4.0
            } else {
                (x - 4.0 - width).max(2.0)
            };
            let mut y = (y - LINE / 2.0).max(LINE / 2.0 + 1.0);
            while taken.iter().any(|&[from, to, at]| {
                left < to && from < left + width && (at - y).abs() < TEXT_SIZE
            }) {
                y += LINE / 2.0;
            }
            taken.push([left, left + width, y]);
            let kind = Type {
                colour: style.colour,
                ..self.plain("start")
            };
            self.canvas.text(&text, [left, y], kind);
        }
    }

    /// In as many columns as fit, up to four. It returns their number too.
    fn legend(&mut self, [left, top]: Place, room: f64) -> (f64, usize) {
        const GAP: f64 = 10.0;
        let (entries, indent) = (&self.page.legend, SAMPLE[0] + SAMPLE[1]);
        let width = |column: &[Entry]| indent + widest(column.iter().map(|e| &e.text[..])) + GAP;
        let split = |count: usize| entries.chunks(entries.len().div_ceil(count));
        let fits = |&count: &usize| split(count).map(width).sum::<f64>() <= room + GAP;
        let columns = split((2..=4).rev().find(fits).unwrap_or(1));
        let (mut x, mut bottom, count) = (left, top, columns.len());
        for column in columns {
            let mut y = top;
            for entry in column {
                self.sample(entry, [x, y + LINE / 2.0]);
                let lines = font::wrap(&entry.text, TEXT_SIZE, room - indent);
                y = self
                    .canvas
                    .paragraph(&lines, [x + indent, y], self.plain("start"));
            }
            (x, bottom) = (x + width(column), bottom.max(y));
        }
        (bottom, count)
    }

    fn sample(
        &mut self,
        Entry {
            shape,
            style,
            symbols,
            ..
        }: &Entry,
        [x, y]: Place,
    ) {
        let (canvas, middle) = (&mut self.canvas, x + SAMPLE[0] / 2.0);
        match shape {
            Shape::Line(_) | Shape::Rule(_) => {
                let line = path_data([[x, y], [x + SAMPLE[0], y]]);
                canvas.stroke(&line, style.colour, style.width, style.dashes);
                symbols
                    .iter()
                    .for_each(|style| canvas.symbol([middle, y], style));
            }
            Shape::Bars | Shape::Boxes => {
                let corners = [[middle - 6.0, y - 3.0], [middle + 6.0, y + 3.0]];
                canvas.fill(&outline(corners), style.colour);
            }
            Shape::Points | Shape::Marker => canvas.symbol([middle, y], style),
        }
    }
}
