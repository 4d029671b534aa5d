//! The text of a model file, and mistakes at a place in it.

use crate::contract::{InputError, printable};
use unicode_width::UnicodeWidthStr;

/// A long line is shown to this many characters on each side of a mistake's start.
const SHOWN: usize = 60;

#[derive(Debug)]
pub struct Source {
    pub name: String,
    /// With no byte-order mark, and lines that end in a line feed.
    pub text: String,
}

/// Bytes of the text, within one line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    span: Span,
    message: String,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }

    pub fn mistake(self, message: impl ToString) -> Mistake {
        Mistake {
            span: self,
            message: message.to_string(),
        }
    }
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        let text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        Self {
            name: name.into(),
            text,
        }
    }

    /// The first comment.
    pub fn title(&self) -> Option<String> {
        let comments = self.text.lines().filter_map(|line| line.split_once('#'));
        let mut texts = comments.map(|(_, comment)| comment.trim_start_matches('#').trim());
        texts.find(|text| !text.is_empty()).map(printable)
    }

    /// The mistake after its file, line and column, with the line and a caret under the place.
    pub fn error(&self, Mistake { span, message }: Mistake) -> InputError {
        let (before, after) = self.text.split_at(span.start);
        let number = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let shown_before: String = before
            .chars()
            .skip(column.saturating_sub(SHOWN + 1))
            .collect();
        let shown_after: String = after
            .chars()
            .take_while(|&c| c != '\n')
            .take(SHOWN)
            .collect();
        let marked = printable(
            shown_after
                .get(..span.end - span.start)
                .unwrap_or(&shown_after),
        );
        let lead = printable(&format!("{number} | {shown_before}"));
        let caret = " ".repeat(lead.width()) + &"^".repeat(marked.width().max(1));
        InputError::new(format!("{}:{number}:{column}: {message}", self.name))
            .with_excerpt([lead + &shown_after, caret])
    }
}
