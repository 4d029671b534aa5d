//! A tour on paper: a page for each scene.

use super::canvas::{Canvas, Type};
use super::font::{self, FAMILIES};
use super::style::Palette;
use super::{PageSize, pdf};
use crate::figure::Ink;

/// A4, in points. A page grows if its scene needs more.
const PAPER: [f64; 2] = [595.3, 841.9];
const MARGIN: f64 = 56.0;
const HEADING_SIZE: f64 = 16.0;
const BODY_SIZE: f64 = 10.5;
const GAP: f64 = 12.0;

pub struct HandoutPage {
    /// Such as "3/8".
    pub number: String,
    pub title: String,
    /// Each line of these is a paragraph.
    pub text: String,
    pub task: String,
    pub answer: String,
    /// As SVG with its width and height, or else why there is none.
    pub chart: Result<(String, [f64; 2]), String>,
}

impl HandoutPage {
    pub const CHART: PageSize = PageSize {
        width: PAPER[0] - 2.0 * MARGIN,
        height: Some(360.0),
    };

    fn svg(&self, palette: Palette) -> String {
        let chart_width = self.chart.as_ref().map_or(0.0, |chart| chart.1[0]);
        let room = Self::CHART.width.max(chart_width);
        let mut canvas = Canvas::default();
        let kind = |size, colour, anchor| Type {
            size,
            colour,
            anchor,
        };
        let write = |canvas: &mut Canvas, text: &str, top: f64, size, colour| {
            text.lines().fold(top, |top, paragraph| {
                let lines = font::wrap(paragraph, size, room);
                canvas.paragraph(&lines, [MARGIN, top], kind(size, colour, "start")) + GAP
            })
        };
        let corner = [MARGIN + room, MARGIN - GAP];
        canvas.text(&self.number, corner, kind(BODY_SIZE, palette.muted, "end"));
        let mut top = write(
            &mut canvas,
            &self.title,
            MARGIN,
            HEADING_SIZE,
            (palette.ink)(Ink::Risk),
        );
        top = write(&mut canvas, &self.text, top, BODY_SIZE, palette.text);
        top = match &self.chart {
            Ok((svg, [_, height])) => {
                canvas.add(format!(
                    r#"<g transform="translate({MARGIN} {top:.2})">{svg}</g>"#
                ));
                top + height + GAP
            }
            Err(why) => write(&mut canvas, why, top, BODY_SIZE, palette.muted),
        };
        for (label, text) in [("In the explorer", &self.task), ("Answer", &self.answer)] {
            if !text.is_empty() {
                top = write(
                    &mut canvas,
                    &format!("{label}: {text}"),
                    top,
                    BODY_SIZE,
                    palette.text,
                );
            }
        }
        let (width, height, body) = (room + 2.0 * MARGIN, PAPER[1].max(top + MARGIN), canvas.0);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.2}pt" height="{height:.2}pt" viewBox="0 0 {width:.2} {height:.2}" font-family="{FAMILIES}">{body}</svg>"#
        )
    }
}

pub fn write(
    pages: &[HandoutPage],
    palette: Palette,
    command: &str,
) -> color_eyre::Result<Vec<u8>> {
    let trees = pages.iter().map(|page| font::typeset(&page.svg(palette)));
    pdf::write(
        &trees.collect::<Result<Vec<_>, _>>()?,
        &pages[0].title,
        command,
    )
}

/// The width and height of a chart's SVG, in points.
pub fn measure(svg: &str) -> color_eyre::Result<[f64; 2]> {
    let size = font::typeset(svg)?.size();
    Ok([size.width(), size.height()].map(f64::from))
}
