//! From the text of a model file to its statements.

mod lexer;
mod parser;
mod source;
mod tree;

pub use parser::{parse, parse_expression};
pub use source::{Mistake, Source, Span};
pub use tree::{Declared, Expression, Form, LawCall, LawForm, Limits, Name, Statement};
