//! Recursive descent over one line at a time. No word is reserved: its place says what it is.

use super::lexer::{ONE_LINE, Token, tokens};
use super::source::{Mistake, Span, split_comment};
use super::tree::{Declared, Expression, Form, LawCall, LawForm, Limits, Name, Statement};
use crate::contract::InputError;

const DEEPEST_NESTING: usize = 50;
const STATEMENTS: [&str; 6] = ["const", "param", "input", "let", "model", "truth"];

pub fn parse(text: &str) -> Result<Vec<Statement>, Mistake> {
    let (mut statements, mut offset) = (Vec::new(), 0);
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        let mut parser = Parser {
            tokens: tokens(line, offset)?,
            at: 0,
            depth: 0,
        };
        if parser.peek() != Token::End {
            let statement = parser.statement().map_err(|mistake| {
                let goes_on = match parser.peek() {
                    Token::End => lines.peek().copied().is_some_and(is_continuation),
                    Token::Symbol(_) => parser.at == 0 && !statements.is_empty(),
                    _ => false,
                };
                match goes_on {
                    true => parser.here().mistake(ONE_LINE),
                    false => mistake,
                }
            });
            statements.push(statement?);
        }
        offset += line.len() + 1;
    }
    Ok(statements)
}

/// One expression and nothing else. `text` starts at `offset` in its source.
pub fn parse_expression(text: &str, offset: usize) -> Result<Expression, Mistake> {
    let mut parser = Parser {
        tokens: tokens(text, offset)?,
        at: 0,
        depth: 0,
    };
    let expression = parser.expression()?;
    match parser.peek() {
        Token::End => Ok(expression),
        _ => Err(parser.expected("an operator")),
    }
}

/// Whether a line has code that starts no statement.
fn is_continuation(line: &str) -> bool {
    let first = split_comment(line).0.split_whitespace().next();
    first.is_some_and(|word| !STATEMENTS.contains(&word))
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Span)>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.at].0
    }

    fn here(&self) -> Span {
        self.tokens[self.at].1
    }

    /// From `start` to the last token that was taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at - 1].1)
    }

    fn accept(&mut self, token: Token) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next);
        is_next
    }

    fn expected(&self, what: &str) -> Mistake {
        let follows_value = self.at > 0
            && matches!(
                self.tokens[self.at - 1].0,
                Token::Number(_) | Token::Symbol(')' | ']')
            );
        self.here().mistake(match self.peek() {
            Token::End => format!("expected {what} before the end of the line"),
            Token::Word(word) if follows_value && word != "in" => {
                format!("expected {what}; a product is written with *")
            }
            _ => format!("expected {what}"),
        })
    }

    fn expect(&mut self, symbol: char, purpose: &str) -> Result<(), Mistake> {
        match self.accept(Token::Symbol(symbol)) {
            true => Ok(()),
            false => Err(self.expected(&format!("'{symbol}'{purpose}"))),
        }
    }

    fn name(&mut self, what: &str) -> Result<Name, Mistake> {
        let (Token::Word(word), span) = self.tokens[self.at] else {
            return Err(self.expected(what));
        };
        self.at += 1;
        Ok(Name {
            text: word.into(),
            span,
        })
    }

    /// What `part` reads after `symbol`, if that comes next.
    fn after<T>(
        &mut self,
        symbol: char,
        part: fn(&mut Self) -> Result<T, Mistake>,
    ) -> Result<Option<T>, Mistake> {
        self.accept(Token::Symbol(symbol))
            .then(|| part(self))
            .transpose()
    }

    fn nested<T>(&mut self, part: fn(&mut Self) -> Result<T, Mistake>) -> Result<T, Mistake> {
        if self.depth == DEEPEST_NESTING {
            return Err(self.here().mistake(format!(
                "this is nested over {DEEPEST_NESTING} deep: name a part with let"
            )));
        }
        self.depth += 1;
        let found = part(self);
        self.depth -= 1;
        found
    }

    fn statement(&mut self) -> Result<Statement, Mistake> {
        let keyword = self.name("a statement, such as param or model")?;
        if !STATEMENTS.contains(&&*keyword.text) {
            return Err(keyword.span.mistake(match self.peek() {
                Token::Symbol('~') => {
                    "a line with ~ starts with param, input, model or truth".into()
                }
                Token::Symbol('=') => "a line with = starts with const or let".into(),
                _ => InputError::unknown("statement", &keyword.text, STATEMENTS).to_string(),
            }));
        }
        let name = self.name("a name")?;
        let statement = match &*keyword.text {
            "const" => Statement::Const {
                name,
                value: self.value()?,
                limits: self.limits()?,
            },
            "let" => Statement::Let {
                name,
                value: self.value()?,
            },
            "param" => Statement::Param {
                declared: self.declared(name)?,
                law: self.given_law()?,
                limits: self.limits()?,
                value: self.after('=', Self::expression)?,
            },
            "input" => Statement::Input {
                declared: self.declared(name)?,
                law: self.after('~', Self::law)?,
            },
            _ if self.peek() == Token::Symbol('[') => {
                return Err(self
                    .here()
                    .mistake("an observation is one number, so it has no length"));
            }
            "model" => Statement::Model {
                name,
                law: self.given_law()?,
            },
            _ => Statement::Truth {
                name,
                law: self.given_law()?,
            },
        };
        match self.peek() {
            Token::End => Ok(statement),
            Token::Word("in") => Err(self
                .here()
                .mistake("'in' comes after a constant's value, a prior or a log_density")),
            Token::Word("T" | "I") => Err(self.here().mistake(
                "a prior is truncated with a range, as in normal(0, 1) in 0..; a truncated response needs a log_density",
            )),
            _ => Err(self.expected("the end of the line")),
        }
    }

    fn value(&mut self) -> Result<Expression, Mistake> {
        self.expect('=', " and a value")?;
        self.expression()
    }

    fn declared(&mut self, name: Name) -> Result<Declared, Mistake> {
        Ok(Declared {
            name,
            length: self.after('[', Self::index)?,
        })
    }

    fn index(&mut self) -> Result<Expression, Mistake> {
        let index = self.expression()?;
        self.expect(']', "")?;
        Ok(index)
    }

    fn limits(&mut self) -> Result<Option<Limits>, Mistake> {
        let start = self.here();
        if !self.accept(Token::Word("in")) {
            return Ok(None);
        }
        let low = (self.peek() != Token::Dots)
            .then(|| self.expression())
            .transpose()?;
        if !self.accept(Token::Dots) {
            return Err(self.expected("'..', as in 0..1"));
        }
        let is_open = matches!(self.peek(), Token::End | Token::Symbol('=' | ',' | ')'));
        let high = (!is_open).then(|| self.expression()).transpose()?;
        Ok(Some(Limits {
            ends: Box::new([low, high]),
            span: self.since(start),
        }))
    }

    fn given_law(&mut self) -> Result<LawCall, Mistake> {
        self.expect('~', " and a law")?;
        self.law()
    }

    fn law(&mut self) -> Result<LawCall, Mistake> {
        let name = self.name("a law, such as normal(0, 1)")?;
        let start = name.span;
        if name.text == "flat" {
            if self.accept(Token::Symbol('(')) {
                self.expect(')', ", since flat has no arguments")?;
            }
            return Ok(LawCall {
                form: LawForm::Flat,
                span: start,
            });
        }
        self.expect('(', " and the law's arguments")?;
        if self.accept(Token::Symbol(')')) {
            return Ok(LawCall {
                form: LawForm::Named(name, vec![]),
                span: self.since(start),
            });
        }
        let form = match &*name.text {
            "mixture" => {
                let weight = self.expression()?;
                self.expect(',', " and two laws")?;
                let first = self.nested(Self::law)?;
                self.expect(',', " and a second law")?;
                let second = self.nested(Self::law)?;
                self.expect(')', ", since a mixture has two parts")?;
                LawForm::Mixture(weight, Box::new([first, second]))
            }
            "log_density" => {
                let density = self.expression()?;
                self.expect(')', "")?;
                LawForm::LogDensity(density, self.limits()?)
            }
            _ => LawForm::Named(name, self.list(')')?),
        };
        Ok(LawCall {
            form,
            span: self.since(start),
        })
    }

    fn list(&mut self, closing: char) -> Result<Vec<Expression>, Mistake> {
        let mut parts = vec![self.expression()?];
        while let Some(part) = self.after(',', Self::expression)? {
            parts.push(part);
        }
        if self.peek() == Token::Symbol('=') && closing == ')' {
            return Err(self
                .here()
                .mistake("arguments take no names: give them in their order, as in normal(0, 1)"));
        }
        self.expect(closing, " or ','")?;
        Ok(parts)
    }

    fn expression(&mut self) -> Result<Expression, Mistake> {
        self.chain(&['+', '-'], |parser| {
            parser.chain(&['*', '/'], |parser| parser.nested(Self::signed))
        })
    }

    fn chain(
        &mut self,
        operators: &[char],
        part: fn(&mut Self) -> Result<Expression, Mistake>,
    ) -> Result<Expression, Mistake> {
        let start = self.here();
        let (first, mut rest) = (part(self)?, Vec::new());
        while let Some(&operator) = operators
            .iter()
            .find(|&&symbol| self.accept(Token::Symbol(symbol)))
        {
            rest.push((operator, part(self)?));
        }
        Ok(match rest.is_empty() {
            true => first,
            false => self.formed(Form::Chain(Box::new(first), rest), start),
        })
    }

    /// A sign binds less tightly than a power, and powers group from the right.
    fn signed(&mut self) -> Result<Expression, Mistake> {
        let start = self.here();
        let inner = |parser: &mut Self| parser.nested(Self::signed);
        self.accept(Token::Symbol('+'));
        if let Some(negated) = self.after('-', inner)? {
            return Ok(self.formed(Form::Negative(Box::new(negated)), start));
        }
        let base = self.atom()?;
        Ok(match self.after('^', inner)? {
            Some(power) => self.formed(Form::Chain(Box::new(base), vec![('^', power)]), start),
            None => base,
        })
    }

    fn atom(&mut self) -> Result<Expression, Mistake> {
        let start = self.here();
        let form = if let Token::Number(value) = self.peek() {
            self.at += 1;
            Form::Number(value)
        } else if let Some(inner) = self.after('(', Self::expression)? {
            self.expect(')', "")?;
            inner.form
        } else if self.accept(Token::Symbol('[')) {
            Form::List(self.list(']')?)
        } else {
            let name = self.name("a number or a name")?;
            if self.accept(Token::Symbol('(')) {
                match self.accept(Token::Symbol(')')) {
                    true => Form::Call(name, vec![]),
                    false => Form::Call(name, self.list(')')?),
                }
            } else if let Some(index) = self.after('[', Self::index)? {
                Form::Element(name, Box::new(index))
            } else {
                Form::Name(name.text)
            }
        };
        Ok(self.formed(form, start))
    }

    fn formed(&self, form: Form, start: Span) -> Expression {
        Expression {
            form,
            span: self.since(start),
        }
    }
}
