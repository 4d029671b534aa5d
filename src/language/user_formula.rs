//! One expression outside a model file: a curve, a side of a claim, or a setting.

use super::algebra::{Graph, Leaf, Tape};
use super::program::Program;
use super::scope::{Scope, Value};
use super::syntax::{Mistake, Name, Source, Span, parse_expression};
use crate::contract::InputError;
use std::ops::Range;
use std::sync::Arc;

/// The lexer ends a name at a dot. The stand-in is as long, so every place stays where it was.
const PREFIX: &str = "model.";
const PREFIX_STAND_IN: &str = "model_";

/// A function of some named numbers. Two are equal if they were typed alike.
#[derive(Clone)]
pub struct UserFormula {
    text: String,
    names: Vec<&'static str>,
    /// Its value, then its derivative in each name.
    tape: Arc<Tape>,
}

impl UserFormula {
    /// Reads `part` of a printable `line`, in which it may use the `known` names.
    pub fn parse(
        line: &str,
        part: Range<usize>,
        known: &[&'static str],
    ) -> Result<Self, InputError> {
        if line.len() > Program::MOST_BYTES {
            return Err(InputError::new("a formula has at most 64 KiB"));
        }
        Self::compile(line, part, known).map_err(|mistake| error_in(line, mistake))
    }

    /// The error for a mistake in `part` of a `line` that holds formulas.
    pub fn mistake(line: &str, part: Range<usize>, message: &str) -> InputError {
        error_in(line, span_of(part).mistake(message))
    }

    fn compile(line: &str, part: Range<usize>, known: &[&'static str]) -> Result<Self, Mistake> {
        let text = &line[part.clone()];
        // The rest would be taken for a comment, and d//n for d.
        if let Some(at) = text.find("//").or(text.find('#')) {
            let at = part.start + at;
            return Err(
                span_of(at..at + 1).mistake("a formula takes no comment, and divides with one /")
            );
        }
        let lexed = |text: &str| text.replace(PREFIX, PREFIX_STAND_IN);
        let expression = parse_expression(&lexed(text), part.start)?;
        let used = expression.names();
        let graph = Graph::default();
        let mut scope = Scope::new(&graph);
        let mut names = Vec::new();
        let mut leaves = Vec::new();
        for (index, &name) in known.iter().enumerate() {
            let leaf = graph.leaf(Leaf::Parameter(index));
            let declared = Name {
                text: lexed(name),
                span: Span::default(),
            };
            let is_new = scope.define(&declared, Value::Scalar(leaf)).is_ok();
            if is_new && used.contains(&&*declared.text) {
                names.push(name);
                leaves.push(leaf);
            }
        }
        let value = scope.value(&expression)?.spread(None, expression.span)?[0];
        let outputs = [vec![value], value.gradient(&leaves)].concat();
        Ok(Self {
            text: text.trim().into(),
            names,
            tape: Arc::new(Tape::new(&outputs, &[], &leaves)),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names that it uses, in the order in which it takes their values.
    pub fn names(&self) -> &[&'static str] {
        &self.names
    }

    pub fn value(&self, inputs: &[f64]) -> f64 {
        self.tape.evaluate(&[], inputs, 1)[0][0]
    }

    /// Its derivative in each input.
    pub fn slopes(&self, inputs: &[f64]) -> Vec<f64> {
        self.tape.evaluate(&[], inputs, 1)[1..].concat()
    }
}

fn span_of(Range { start, end }: Range<usize>) -> Span {
    Span { start, end }
}

/// The language's own error, in the words of a formula.
fn error_in(line: &str, mistake: Mistake) -> InputError {
    let source = Source {
        name: "formula".into(),
        text: line.into(),
    };
    let error = source.error(mistake);
    let message = error
        .to_string()
        .replacen("formula:1:", "column ", 1)
        .replace("a model file", "a formula")
        .replace(": name a part with let", "")
        .replace("the model is over", "the formula is over")
        .replace("the end of the line", "the end of the formula")
        .replace(PREFIX_STAND_IN, PREFIX);
    let margin = "1 | ".len();
    let excerpt = [0, 1].map(|row| error.excerpt()[row][margin..].to_owned());
    InputError::new(message).with_excerpt(excerpt)
}

impl PartialEq for UserFormula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl std::fmt::Debug for UserFormula {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;

    fn parse(text: &str) -> Result<UserFormula, InputError> {
        UserFormula::parse(text, 0..text.len(), &["n", "d", "model.d", "kl"])
    }

    #[test]
    fn it_gives_its_value_and_slopes_in_the_names_that_it_uses() {
        let formula = parse(" model.d*log(n)/n ").unwrap();
        assert_eq!(formula.names(), ["n", "model.d"]);
        assert_close(formula.value(&[100.0, 3.0]), 0.03 * 100f64.ln(), 1e-14);
        let slopes = formula.slopes(&[100.0, 3.0]);
        assert_close(slopes[0], 3e-4 * (1.0 - 100f64.ln()), 1e-14);
        assert_close(slopes[1], 0.01 * 100f64.ln(), 1e-14);
    }

    #[test]
    fn infinity_and_zero_pass_through_the_functions() {
        let infinity = f64::INFINITY;
        for (text, input, expected) in [
            ("log(kl)", infinity, infinity),
            ("log(kl)", 0.0, -infinity),
            ("log1p(kl)", infinity, infinity),
            ("sqrt(kl/2)", infinity, infinity),
            ("exp(-kl)", infinity, 0.0),
            ("min(kl, 3)", infinity, 3.0),
            ("1/kl", infinity, 0.0),
        ] {
            assert_eq!(parse(text).unwrap().value(&[input]), expected, "{text}");
        }
        assert!(parse("log(kl)").unwrap().value(&[-1.0]).is_nan());
    }

    #[test]
    fn a_mistake_is_shown_at_its_place() {
        for (text, column, cause) in [
            ("d/m", 3, "unknown name 'm'"),
            ("2 d", 3, "written with *"),
            ("(d/n", 5, "expected ')'"),
            ("d//n", 2, "one /"),
            ("model.k", 1, "'model.k'"),
            ("[1, 2]", 1, "vector"),
            ("", 1, "expected a number"),
        ] {
            let error = parse(text).unwrap_err();
            let message = error.to_string();
            assert!(
                message.starts_with(&format!("column {column}: ")),
                "{message}"
            );
            assert!(message.contains(cause), "{message}");
            assert_eq!(error.excerpt()[1].find('^'), Some(column - 1));
        }
    }

    #[test]
    fn it_has_the_limits_of_a_model_file() {
        let deep = format!("{}n{}", "(".repeat(5000), ")".repeat(5000));
        assert!(parse(&deep).unwrap_err().to_string().contains("nested"));
        let long = "n+".repeat(40_000) + "1";
        assert!(parse(&long).unwrap_err().to_string().contains("64 KiB"));
    }
}
