//! Text and boxes, always clipped to their area and spelled for the terminal.

use crate::tui::ascii::spell;
use crate::tui::drawn::{Drawn, Hit};
use crate::tui::theme::Theme;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::symbols::border;
use ratatui::widgets::{Block, Clear, Widget};
use std::borrow::Cow;
use unicode_width::UnicodeWidthStr;

/// A line of text in pieces.
pub type Spans = Vec<(String, Style)>;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

pub struct Painter<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    pub drawn: Drawn,
}

impl Painter<'_> {
    fn spelled<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.theme.ascii {
            spell(text).into()
        } else {
            text.into()
        }
    }

    pub fn width(&self, text: &str) -> u16 {
        self.spelled(text).width().min(u16::MAX.into()) as u16
    }

    pub fn spans_width(&self, spans: &[(String, Style)]) -> u16 {
        spans
            .iter()
            .fold(0, |width, span| width.saturating_add(self.width(&span.0)))
    }

    /// `text` with spaces after it up to `width`.
    pub fn padded(&self, text: &str, width: u16) -> String {
        format!(
            "{text}{}",
            " ".repeat(width.saturating_sub(self.width(text)).into())
        )
    }

    /// Writes over whatever is at a column and row of `area`, and returns the column after the text.
    pub fn put(&mut self, area: Rect, (column, row): (u16, u16), text: &str, style: Style) -> u16 {
        let area = area.intersection(self.buffer.area);
        if column < area.width && row < area.height {
            let text = self.spelled(text);
            self.buffer.set_stringn(
                area.x + column,
                area.y + row,
                text,
                (area.width - column).into(),
                Style::reset().patch(style),
            );
        }
        column.saturating_add(self.width(text))
    }

    /// Writes so that the text ends at the right edge of `area`.
    pub fn put_right(&mut self, area: Rect, row: u16, text: &str, style: Style) {
        self.put(
            area,
            (area.width.saturating_sub(self.width(text)), row),
            text,
            style,
        );
    }

    pub fn put_spans(
        &mut self,
        area: Rect,
        (column, row): (u16, u16),
        spans: &[(String, Style)],
    ) -> u16 {
        spans.iter().fold(column, |column, (text, style)| {
            self.put(area, (column, row), text, *style)
        })
    }

    pub fn put_lines(&mut self, area: Rect, lines: &[Spans]) {
        for (row, spans) in (0..area.height).zip(lines) {
            self.put_spans(area, (0, row), spans);
        }
    }

    pub fn wrap(&self, text: &str, width: u16, style: Style) -> Vec<Spans> {
        let text = self.spelled(text);
        let options = textwrap::Options::new(width.max(1).into())
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&text, options)
            .into_iter()
            .map(|line| vec![(line.into(), style)])
            .collect()
    }

    /// As many `items` on each line as fit, two spaces apart.
    pub fn flow(&self, items: impl Iterator<Item = Spans>, width: u16) -> Vec<Spans> {
        let mut lines: Vec<Spans> = Vec::new();
        for spans in items {
            let room = width.saturating_sub(self.spans_width(&spans).saturating_add(2));
            match lines
                .last_mut()
                .filter(|line| self.spans_width(line) <= room)
            {
                Some(line) => line.extend([("  ".into(), PLAIN)].into_iter().chain(spans)),
                None => lines.push(spans),
            }
        }
        lines
    }

    /// `rows` in aligned columns, without those after the first `least` that `width` has no room for.
    pub fn columns(&self, mut rows: Vec<Spans>, width: u16, least: usize) -> Vec<Spans> {
        let count = rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column: usize| {
            rows.iter()
                .filter_map(|row| Some(self.width(&row.get(column)?.0)))
                .max()
                .unwrap_or(0)
        };
        let mut widths: Vec<u16> = (0..count).map(widest).collect();
        let needed = |widths: &[u16], gap: u16| widths.iter().map(|w| w + gap).sum::<u16>() - gap;
        while widths.len() > least && needed(&widths, 1) > width {
            widths.pop();
        }
        let gap = if count > 0 && needed(&widths, 2) <= width {
            2
        } else {
            1
        };
        for row in &mut rows {
            row.truncate(widths.len());
            for (cell, width) in row.iter_mut().zip(&widths) {
                cell.0 = self.padded(&cell.0, width + gap);
            }
        }
        rows
    }

    /// `head` in a column of `indent`, with `text` wrapped beside it.
    pub fn hang(&self, head: (&str, Style), indent: u16, text: &str, width: u16) -> Vec<Spans> {
        let mut lines = self.wrap(text, width.saturating_sub(indent), PLAIN);
        if self.width(head.0) >= indent {
            lines.insert(0, Vec::new());
        }
        for (row, line) in lines.iter_mut().enumerate() {
            line.insert(
                0,
                (
                    self.padded(if row == 0 { head.0 } else { "" }, indent),
                    head.1,
                ),
            );
        }
        lines
    }

    /// Writes a pane's title on the first row of `area`, and returns the column after it.
    pub fn heading(&mut self, area: Rect, title: &str, has_focus: bool) -> u16 {
        match has_focus {
            true => self.put(area, (0, 0), &format!("▸{title}"), self.theme.accent()),
            false => self.put(area, (1, 0), title, BOLD),
        }
    }

    /// Clears `area`, draws a titled box on it, and returns the inside.
    pub fn frame(&mut self, area: Rect, title: &str, has_focus: bool) -> Rect {
        let area = area.intersection(self.buffer.area);
        let set = if self.theme.ascii {
            ASCII_BORDER
        } else {
            border::ROUNDED
        };
        let style = if has_focus {
            self.theme.accent()
        } else {
            self.theme.faint()
        };
        Clear.render(area, self.buffer);
        Block::bordered()
            .border_set(set)
            .border_style(style)
            .render(area, self.buffer);
        let (mark, style) = if has_focus {
            ("▸", style)
        } else {
            ("", BOLD)
        };
        self.put(
            area.inner(Margin::new(1, 0)),
            (0, 0),
            &format!("{mark} {title} "),
            style,
        );
        area.inner(Margin::new(1, 1))
    }

    /// Writes on the bottom border of the box on `area`, at the right.
    pub fn footnote(&mut self, area: Rect, text: &str) {
        self.put_right(
            area.inner(Margin::new(2, 0)),
            area.height.saturating_sub(1),
            &format!(" {text} "),
            self.theme.muted(),
        );
    }

    pub fn hit(&mut self, area: Rect, hit: Hit) {
        self.drawn.hits.push((area, hit));
    }
}

/// A part of `area`, by column, row, width and height; clipped to it.
pub fn part(area: Rect, column: u16, row: u16, width: u16, height: u16) -> Rect {
    let (column, row) = (column.min(area.width), row.min(area.height));
    Rect::new(
        area.x + column,
        area.y + row,
        width.min(area.width - column),
        height.min(area.height - row),
    )
}

/// `area` cut into its first `rows` rows and the rest.
pub fn split_rows(area: Rect, rows: u16) -> (Rect, Rect) {
    (
        part(area, 0, 0, area.width, rows),
        part(area, 0, rows, area.width, area.height),
    )
}

pub fn split_columns(area: Rect, columns: u16) -> (Rect, Rect) {
    (
        part(area, 0, 0, columns, area.height),
        part(area, columns, 0, area.width, area.height),
    )
}

/// The first row to show, so that row `selected` of `count` is in view with a neighbour.
pub fn first_visible(selected: usize, count: usize, height: u16) -> usize {
    let height = usize::from(height);
    (selected + 1 + usize::from(height > 2))
        .saturating_sub(height)
        .min(count.saturating_sub(height))
}
