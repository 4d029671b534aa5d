//! A moment of the Watch view as SVG, for files, for the frames of a GIF and for the screen's pixels.

use super::PageSize;
use super::canvas::{Canvas, Type, escaped, outline, path_data};
use super::font::{self, FAMILIES, LEADING, LINE, NOTE_SIZE, TEXT_SIZE, TITLE_SIZE};
use super::geometry::{Block, Marks, Spot};
use super::page::Place;
use super::pixels::PixelChart;
use super::ruler::Ruler;
use super::style::{Palette, Style};
use crate::contract::{InputError, printable};
use crate::figure::{Dash, Figure, Ink, Series, Shape, Still};
use colorous::Color;
use resvg::tiny_skia::{Pixmap, Transform};

/// A page, in points, when no size is asked for.
const PAGE: [f64; 2] = [440.0, 330.0];
const MARGIN: f64 = 8.0;
/// The least width and height that the three plots can share.
const LEAST_PLOTS: [f64; 2] = [150.0, 100.0];
/// The height of the strip for the observations, under the posteriors.
const RUG: f64 = 7.0;
/// From an axis down to the bottom of its labels.
const TICK_LABELS: f64 = 14.0;

/// The whole page. It has room for `note_lines` lines of notes, so that frames agree in their layout.
pub(super) fn page(
    still: &Still,
    palette: Palette,
    size: Option<PageSize>,
    note_lines: usize,
    command: &str,
) -> Result<String, InputError> {
    let [width, height] = page_size(size);
    let (left, right) = (MARGIN, width - MARGIN);
    let mut artist = Artist {
        canvas: Canvas::default(),
        palette,
    };
    let top = artist.heading(still, [left, MARGIN], right - left);

    let small = artist.text(NOTE_SIZE, palette.muted, "start");
    let notes_top = height - MARGIN - LEADING * NOTE_SIZE * note_lines as f64;
    artist
        .canvas
        .paragraph(&notes(still, size), [left, notes_top], small);
    let caption = still
        .trace
        .notes
        .first()
        .map_or(String::new(), |note| printable(note));
    let caption_lines = if right - left < 400.0 { 2.0 } else { 1.0 };
    let caption_top = notes_top - 3.0 - caption_lines * LEADING * TITLE_SIZE;
    let large = artist.text(TITLE_SIZE, palette.text, "start");
    artist.canvas.paragraph(
        &font::wrap(&caption, TITLE_SIZE, right - left),
        [left, caption_top],
        large,
    );
    let gauges_top = caption_top - 3.0 - (LINE + 1.0) * still.gauges.len() as f64;
    artist.gauges(still, [left, gauges_top], right);

    artist
        .plots(still, [[left, top], [right, gauges_top - 3.0]])
        .ok_or_else(|| {
            InputError::new("Watch has three charts, and needs a larger --size: at least 10x10cm")
        })?;
    Ok(artist.document([width, height], &still.trace.title, command))
}

pub(super) fn page_size(size: Option<PageSize>) -> [f64; 2] {
    size.map_or(PAGE, |PageSize { width, height }| {
        [
            width,
            height.unwrap_or((width * PAGE[1] / PAGE[0]).max(260.0)),
        ]
    })
}

/// The lines of the notes after the caption.
pub(super) fn notes(still: &Still, size: Option<PageSize>) -> Vec<String> {
    let room = page_size(size)[0] - 2.0 * MARGIN;
    let notes = still.trace.notes.iter().skip(1);
    notes
        .flat_map(|note| font::wrap(&printable(note), NOTE_SIZE, room))
        .collect()
}

/// Only the three plots, in type of `text_size` pixels. The frame is the trace's. None if they do not fit.
pub fn rasterise_still(
    still: &Still,
    palette: Palette,
    [width, height]: [u32; 2],
    text_size: f64,
) -> Option<PixelChart> {
    let scale = text_size / TEXT_SIZE;
    let size = [width, height].map(|pixels| f64::from(pixels) / scale);
    let mut artist = Artist {
        canvas: Canvas::default(),
        palette,
    };
    let frame = artist.plots(still, [[5.0, 0.0], [size[0] - 5.0, size[1] - 1.0]])?;
    let tree = font::typeset(&artist.document(size, "", "")).ok()?;
    let mut pixmap = Pixmap::new(width, height)?;
    resvg::render(
        &tree,
        Transform::from_scale(scale as f32, scale as f32),
        &mut pixmap.as_mut(),
    );
    Some(PixelChart {
        pixmap,
        frame: frame.map(|corner| corner.map(|at| at * scale)),
    })
}

/// Frames are given by their top left and bottom right corners.
struct Artist<'p> {
    canvas: Canvas,
    palette: Palette<'p>,
}

fn place([[left, top], [right, bottom]]: Block, [across, up]: Spot) -> Place {
    [left + across * (right - left), bottom - up * (bottom - top)]
}

impl Artist<'_> {
    fn text(&self, size: f64, colour: Color, anchor: &'static str) -> Type {
        Type {
            size,
            colour,
            anchor,
        }
    }

    fn label(&mut self, text: &str, at: Place, colour: Color, anchor: &'static str) {
        self.canvas
            .text(text, at, self.text(TEXT_SIZE, colour, anchor));
    }

    fn document(&self, [width, height]: [f64; 2], title: &str, command: &str) -> String {
        let paper = if self.palette.is_screen {
            "none"
        } else {
            "white"
        };
        let (title, command, body) = (escaped(title), escaped(command), &self.canvas.0);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.2}pt" height="{height:.2}pt" viewBox="0 0 {width:.2} {height:.2}" font-family="{FAMILIES}" stroke-linejoin="round">
<title>{title}</title>
<desc>{command}</desc>
<rect width="{width:.2}" height="{height:.2}" fill="{paper}"/>
{body}</svg>
"#
        )
    }

    /// The title and the size, the settings, the legend and the ticker. Returns how far down it reaches.
    fn heading(&mut self, still: &Still, [left, top]: Place, room: f64) -> f64 {
        let (palette, trace) = (self.palette, &still.trace);
        let title = font::wrap(&printable(&trace.title), TITLE_SIZE, room - 100.0);
        let size = [still.size.clone()];
        let top = (self.canvas.paragraph(
            &title,
            [left, top],
            self.text(TITLE_SIZE, palette.text, "start"),
        ))
        .max(self.canvas.paragraph(
            &size,
            [left + room, top],
            self.text(TITLE_SIZE, palette.text, "end"),
        ));
        let subtitle = font::wrap(&printable(&trace.subtitle), NOTE_SIZE, room);
        let small = self.text(NOTE_SIZE, palette.muted, "start");
        let mut y = self.canvas.paragraph(&subtitle, [left, top], small) + 2.0 + LINE / 2.0;
        let mut x = left;
        for series in still.laws[0]
            .series
            .iter()
            .filter(|series| !series.label.is_empty())
        {
            let width = 24.0 + font::width(&series.label, TEXT_SIZE);
            if x + width > left + room {
                x = left;
                y += LINE;
            }
            let style = self.style(series);
            self.canvas.stroke(
                &path_data([[x, y], [x + 14.0, y]]),
                style.colour,
                style.width,
                style.dashes,
            );
            self.label(&series.label, [x + 17.0, y], palette.text, "start");
            x += width;
        }
        let ticker = match &still.ticker[..] {
            "" => "The ticks are that posterior's newest observations.",
            ticker => ticker,
        };
        let ticker = font::wrap(&printable(ticker), NOTE_SIZE, room);
        self.canvas.paragraph(
            &ticker[..ticker.len().min(1)],
            [left, y + LINE / 2.0],
            small,
        ) + 2.0
    }

    fn gauges(&mut self, still: &Still, [left, top]: Place, right: f64) {
        let start = left + 132.0;
        for (row, gauge) in (0..).zip(&still.gauges) {
            let y = top + (f64::from(row) + 0.5) * (LINE + 1.0);
            let colour = (self.palette.ink)(gauge.ink);
            self.label(gauge.label, [left, y], colour, "start");
            self.label(&gauge.text, [start - 4.0, y], colour, "end");
            let end = start + gauge.share * (right - start);
            self.canvas
                .fill(&outline([[start, y - 4.0], [end, y + 4.0]]), colour);
        }
    }

    /// Returns the trace's frame.
    fn plots(&mut self, still: &Still, [[left, top], [right, bottom]]: Block) -> Option<Block> {
        const GAP: f64 = 16.0;
        if right - left < LEAST_PLOTS[0] || bottom - top < LEAST_PLOTS[1] {
            return None;
        }
        let middle = top + 0.54 * (bottom - top);
        let pitch = (right - left + GAP) / still.laws.len() as f64;
        for (at, figure) in (0..).zip(&still.laws) {
            let start = left + f64::from(at) * pitch;
            let frame = [
                [start, top + LINE + 1.0],
                [start + pitch - GAP, middle - TICK_LABELS - RUG],
            ];
            self.label(
                &figure.title,
                [start, top + LINE / 2.0],
                self.palette.muted,
                "start",
            );
            self.curves(figure, frame, true);
            self.x_axis(figure, frame, RUG);
            if at == 0 {
                self.rug(&still.rug, figure, frame);
            }
        }
        Some(self.trace(&still.trace, [[left, middle], [right, bottom]]))
    }

    fn trace(&mut self, figure: &Figure, [[left, top], [right, bottom]]: Block) -> Block {
        let palette = self.palette;
        let (high, low) = (top + LINE + 4.0, bottom - TICK_LABELS);
        let y = Ruler::upright(&figure.y, None, low - high);
        let tags = font::widest(figure.series.iter().map(|series| &series.tag[..]));
        let frame = [
            [left + y.label_width() + 5.0, high],
            [right - tags.max(10.0) - 6.0, low],
        ];
        self.label(
            &figure.y.label,
            [left, top + LINE / 2.0],
            (palette.ink)(Ink::Risk),
            "start",
        );
        for (at, label) in &y.ticks {
            let [start, end] = [0.0, 1.0].map(|across| place(frame, [across, *at]));
            self.canvas
                .stroke(&path_data([start, end]), palette.grid, 0.4, &[]);
            self.label(label, [start[0] - 4.0, start[1]], palette.muted, "end");
        }
        self.curves(figure, frame, false);
        self.x_axis(figure, frame, 0.0);
        let beside = frame[1][0] + 6.0;
        self.label(
            &figure.x.label,
            [beside + 4.0, low + 9.0],
            palette.muted,
            "start",
        );
        let mut floor = low - 2.0;
        for series in figure.series.iter().filter(|series| !series.tag.is_empty()) {
            if let Some(up) = series
                .points
                .last()
                .and_then(|end| figure.y.position(end.y))
            {
                let height = place(frame, [1.0, up]).map(|at| at.max(high))[1].min(floor);
                self.label(
                    &series.tag,
                    [beside, height],
                    (palette.ink)(series.ink),
                    "start",
                );
                floor = height - TEXT_SIZE;
            }
        }
        frame
    }

    /// Colour tells the curves apart, except in grey.
    fn style(&self, series: &Series) -> Style {
        let plain = Series {
            shape: match series.shape {
                Shape::Line(_) if !self.palette.is_grey => Shape::Line(Dash::Solid),
                shape => shape,
            },
            points: Vec::new(),
            ..series.clone()
        };
        let style = Style::of(&plain, &self.palette);
        let width = match series.ink {
            Ink::Risk => 1.6,
            Ink::Faint => 0.45,
            _ => style.width.min(1.0),
        };
        Style {
            width,
            radius: 2.6,
            ..style
        }
    }

    fn curves(&mut self, figure: &Figure, frame: Block, is_density: bool) {
        let data = |line: &[Spot]| path_data(line.iter().map(|&spot| place(frame, spot)));
        let is_filled = |series: &&Series| is_density && series.ink == Ink::Risk;
        for series in figure.series.iter().filter(is_filled) {
            let (spots, colour) = (
                Marks::of(series, figure).lines.concat(),
                self.style(series).colour,
            );
            if let Some((first, last)) = spots.first().zip(spots.last()) {
                let ground = [[last[0], 0.0], [first[0], 0.0]];
                let area = data(&[&spots[..], &ground].concat()) + "Z";
                if self.palette.is_screen {
                    self.canvas.tint(&area, colour);
                } else {
                    self.canvas.pale_fill(&area, colour);
                }
            }
        }
        for series in figure.series.iter().rev() {
            let (marks, style) = (Marks::of(series, figure), self.style(series));
            for bar in &marks.bars {
                self.canvas
                    .fill(&outline(bar.map(|spot| place(frame, spot))), style.colour);
            }
            for line in &marks.lines {
                self.canvas
                    .stroke(&data(line), style.colour, style.width, style.dashes);
            }
            for &spot in marks
                .symbols
                .iter()
                .filter(|_| series.shape == Shape::Points)
            {
                self.canvas.symbol(place(frame, spot), &style);
            }
        }
    }

    /// It lies `drop` below the frame.
    fn x_axis(&mut self, figure: &Figure, [[left, _], [right, bottom]]: Block, drop: f64) {
        let (ruler, y) = (Ruler::level(&figure.x, None, right - left), bottom + drop);
        let x = |position: f64| left + position * (right - left);
        let major = ruler.ticks.iter().map(|tick| (tick.0, 3.0));
        let ticks = major.chain(ruler.minor_ticks.iter().map(|&position| (position, 1.6)));
        let ticks = ticks
            .map(|(position, length)| path_data([[x(position), y], [x(position), y + length]]));
        let line = path_data([[left, y], [right, y]]) + &String::from_iter(ticks);
        self.canvas.stroke(&line, self.palette.muted, 0.5, &[]);
        for (position, label) in &ruler.ticks {
            // A label that would run into the next plot, or off the page, leaves its tick bare.
            let overhang = 0.5 * font::width(label, TEXT_SIZE) - 7.0;
            if (left + overhang..=right - overhang).contains(&x(*position)) {
                self.label(label, [x(*position), y + 9.0], self.palette.muted, "middle");
            }
        }
    }

    fn rug(&mut self, observations: &[f64], figure: &Figure, frame: Block) {
        for (age, &value) in observations
            .iter()
            .enumerate()
            .filter(|pair| figure.x.holds(*pair.1))
        {
            let [x, y] = place(frame, [figure.x.position(value).unwrap_or(0.0), 0.0]);
            let (colour, width) = if age + 1 == observations.len() {
                ((self.palette.ink)(Ink::Risk), 1.4)
            } else {
                (self.palette.text, 0.6)
            };
            self.canvas
                .stroke(&path_data([[x, y + 2.0], [x, y + RUG]]), colour, width, &[]);
        }
    }
}
