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
    /// The name that was not found, if that is the mistake.
    unknown_name: Option<String>,
}

impl Mistake {
    pub fn about(self, unknown_name: &str) -> Self {
        Self {
            unknown_name: Some(unknown_name.into()),
            ..self
        }
    }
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
            unknown_name: None,
        }
    }
}

/// A line's code, and its comment from the `#` or `//` on.
pub fn split_comment(line: &str) -> (&str, &str) {
    let start = line.find('#').into_iter().chain(line.find("//")).min();
    line.split_at(start.unwrap_or(line.len()))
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
        let comments = self.text.lines().map(|line| split_comment(line).1);
        let mut texts = comments.map(|comment| comment.trim_start_matches(['#', '/']).trim());
        texts.find(|text| !text.is_empty()).map(printable)
    }

    /// The mistake after its file, line and column, with the line and a caret under the place.
    pub fn error(&self, mistake: Mistake) -> InputError {
        let Mistake {
            span,
            message,
            unknown_name,
        } = mistake;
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
            .with_undeclared(unknown_name)
    }
}
