//! A model file's statements, as they were typed.

use super::source::Span;

#[derive(Debug)]
pub enum Statement {
    Const {
        name: Name,
        value: Expression,
        limits: Option<Limits>,
    },
    Param {
        declared: Declared,
        law: LawCall,
        limits: Option<Limits>,
        value: Option<Expression>,
    },
    Input {
        declared: Declared,
        law: Option<LawCall>,
    },
    Let {
        name: Name,
        value: Expression,
    },
    Model {
        name: Name,
        law: LawCall,
    },
    Truth {
        name: Name,
        law: LawCall,
    },
}

#[derive(Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// `NAME` or `NAME[LENGTH]`.
#[derive(Debug)]
pub struct Declared {
    pub name: Name,
    pub length: Option<Expression>,
}

/// `in LOW..HIGH`, where either end may be left out.
#[derive(Debug)]
pub struct Limits {
    pub ends: Box<[Option<Expression>; 2]>,
    pub span: Span,
}

#[derive(Debug)]
pub struct LawCall {
    pub form: LawForm,
    pub span: Span,
}

#[derive(Debug)]
pub enum LawForm {
    Named(Name, Vec<Expression>),
    Mixture(Expression, Box<[LawCall; 2]>),
    LogDensity(Expression, Option<Limits>),
    Flat,
}

#[derive(Debug)]
pub struct Expression {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Number(f64),
    Name(String),
    List(Vec<Expression>),
    Element(Name, Box<Expression>),
    Call(Name, Vec<Expression>),
    Negative(Box<Expression>),
    /// Operators applied from the left. A long sum is flat, so it does not count as nesting.
    Chain(Box<Expression>, Vec<(char, Expression)>),
}

impl Expression {
    /// The name that it is, if it is no more than that.
    pub fn bare_name(&self) -> Option<&str> {
        match &self.form {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Every name that it uses as a value, except `pi`.
    pub fn names(&self) -> Vec<&str> {
        match &self.form {
            Form::Number(_) => vec![],
            Form::Name(name) if name == "pi" => vec![],
            Form::Name(name) => vec![name],
            Form::List(parts) | Form::Call(_, parts) => {
                parts.iter().flat_map(Self::names).collect()
            }
            Form::Element(name, index) => [vec![&*name.text], index.names()].concat(),
            Form::Negative(inner) => inner.names(),
            Form::Chain(first, rest) => {
                let rest = rest.iter().flat_map(|(_, part)| part.names());
                first.names().into_iter().chain(rest).collect()
            }
        }
    }
}
