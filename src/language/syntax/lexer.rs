//! The tokens of one line.

use super::source::{Mistake, Span, split_comment};
use unicode_normalization::char::is_combining_mark;

const LONGEST_NAME: usize = 40;
const RANGE: &str = "a range comes after the prior, as in: param s ~ normal(0, 1) in 0..";
const ELEMENTWISE: &str = "*, / and ^ work element by element, and need no '.'";
pub const ONE_LINE: &str = "a statement takes one line: name a long part with let";

/// What other languages write, and how it is written here.
const FOREIGN: &[(&str, &str)] = &[
    ("**", "a power is written ^"),
    (";", "a statement takes one line, and needs no ';'"),
    (
        "<-",
        "a value is named with let and =, as in: let m = a + b * x",
    ),
    ("<lower", RANGE),
    ("<upper", RANGE),
    ("< lower", RANGE),
    (".*", ELEMENTWISE),
    ("./", ELEMENTWISE),
    (".^", ELEMENTWISE),
    ("%*%", "the product of two vectors is dot(a, b)"),
    ("@", "the product of two vectors is dot(a, b)"),
    (
        "/*",
        "a comment starts with # or //, and ends with its line",
    ),
    ("\\", ONE_LINE),
    (
        "{",
        "a file has no blocks or loops: each line is a statement, and the model is of one row",
    ),
    (
        "\"",
        "a name needs no quotes, as in: param mu ~ normal(0, 1)",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Number(f64),
    Symbol(char),
    /// `..`
    Dots,
    End,
}

/// The tokens of `line`, which starts at this `offset` in the text. The last is [`Token::End`].
pub fn tokens(line: &str, offset: usize) -> Result<Vec<(Token<'_>, Span)>, Mistake> {
    let code = split_comment(line).0.trim_end();
    let (mut rest, mut found) = (code.trim_start(), Vec::new());
    loop {
        let start = offset + code.len() - rest.len();
        let span = |length: usize| Span {
            start,
            end: start + length,
        };
        let Some(first) = rest.chars().next() else {
            found.push((Token::End, span(0)));
            return Ok(found);
        };
        if let Some((spelling, advice)) = FOREIGN.iter().find(|pair| rest.starts_with(pair.0)) {
            return Err(span(spelling.len()).mistake(advice));
        }
        let (token, length) = match first {
            '.' if rest.starts_with("..") => (Token::Dots, 2),
            '.' if rest[1..].starts_with(char::is_alphabetic) => {
                return Err(span(1).mistake(
                    "a name has no '.': write mu_a for mu.a, and a law or function with no prefix",
                ));
            }
            '0'..='9' | '.' => {
                let text = number(rest);
                let value = text.parse().ok().filter(|x: &f64| x.is_finite());
                let why =
                    || span(text.len()).mistake(format!("'{text:.40}' is not a finite number"));
                (Token::Number(value.ok_or_else(why)?), text.len())
            }
            '+' | '-' | '*' | '/' | '^' | '(' | ')' | '[' | ']' | ',' | '=' | '~' => {
                (Token::Symbol(first), 1)
            }
            '−' => (Token::Symbol('-'), first.len_utf8()),
            '×' | '·' => (Token::Symbol('*'), first.len_utf8()),
            '∼' => (Token::Symbol('~'), first.len_utf8()),
            _ if first.is_alphabetic() || first == '_' => {
                let is_inner = |c: char| c.is_alphanumeric() || c == '_' || is_combining_mark(c);
                let word = &rest[..rest.find(|c| !is_inner(c)).unwrap_or(rest.len())];
                if word.chars().count() > LONGEST_NAME {
                    return Err(span(word.len())
                        .mistake(format!("a name has at most {LONGEST_NAME} characters")));
                }
                (Token::Word(word), word.len())
            }
            _ => {
                return Err(span(first.len_utf8())
                    .mistake(format!("{first:?} has no meaning in a model file")));
            }
        };
        found.push((token, span(length)));
        rest = rest[length..].trim_start();
    }
}

/// The number at the start of `text`. It stops before `..`, so that `1..30` is a range.
fn number(text: &str) -> &str {
    let digits_from = |at: usize| at + text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_from(0);
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end = digits_from(end + 1);
    }
    if text[end..].starts_with(['e', 'E']) {
        let first_digit = end + 1 + usize::from(text[end + 1..].starts_with(['+', '-']));
        if digits_from(first_digit) > first_digit {
            end = digits_from(first_digit);
        }
    }
    &text[..end]
}
