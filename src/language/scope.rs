//! The names of a file, and the meaning of its expressions and laws. Vectors are unrolled here.

use super::algebra::{Expr, FUNCTIONS, Graph, Leaf};
use super::density::{Formula, Shape};
use super::hints;
use super::laws::{Domain, LAWS, Law};
use super::syntax::{Expression, Form, LawCall, LawForm, Limits, Mistake, Name, Span};
use crate::numerics::text::{grouped, shortest};
use std::cell::Cell;

pub const LONGEST_VECTOR: usize = 1_000;
/// Operations on numbers, with vectors unrolled.
const MOST_OPERATIONS: usize = 200_000;
/// The functions that do not take one number.
const OTHER_FUNCTIONS: [&str; 6] = ["min", "max", "sum", "dot", "pow", "pi"];

#[derive(Clone)]
pub enum Value<'g> {
    Scalar(Expr<'g>),
    Vector(Vec<Expr<'g>>),
}

impl<'g> Value<'g> {
    pub fn elements(&self) -> &[Expr<'g>] {
        match self {
            Self::Scalar(one) => std::slice::from_ref(one),
            Self::Vector(all) => all,
        }
    }

    /// `length` elements, or one if there is no length. A scalar stands for each.
    pub fn spread(self, length: Option<usize>, span: Span) -> Result<Vec<Expr<'g>>, Mistake> {
        match (self, length) {
            (Self::Scalar(one), _) => Ok(vec![one; length.unwrap_or(1)]),
            (Self::Vector(all), Some(length)) if all.len() == length => Ok(all),
            (Self::Vector(all), Some(length)) => Err(span.mistake(format!("this has length {}, where {length} is needed", all.len()))),
            (Self::Vector(all), None) => Err(span.mistake(format!(
                "this is a vector of length {}, where one number is needed: use sum, dot or an element such as [1]",
                all.len()
            ))),
        }
    }
}

pub struct Scope<'g> {
    pub graph: &'g Graph,
    names: Vec<(String, Value<'g>)>,
    /// The name in the model statement.
    response: Option<String>,
    operations: Cell<usize>,
}

impl<'g> Scope<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let pi = Value::Scalar(graph.constant(std::f64::consts::PI));
        Self {
            graph,
            names: vec![("pi".into(), pi)],
            response: None,
            operations: Cell::new(0),
        }
    }

    pub fn with_response(self, response: Option<String>) -> Self {
        Self { response, ..self }
    }

    pub fn knows(&self, name: &str) -> bool {
        self.names.iter().any(|(known, _)| known == name)
    }

    pub fn check_free(&self, name: &Name) -> Result<(), Mistake> {
        match self.knows(&name.text) {
            true => Err(name
                .span
                .mistake(format!("'{}' is already defined", name.text))),
            false => Ok(()),
        }
    }

    pub fn define(&mut self, name: &Name, value: Value<'g>) -> Result<(), Mistake> {
        self.check_free(name)?;
        self.names.push((name.text.clone(), value));
        Ok(())
    }

    /// The value of a `let`, in which the response may stand.
    pub fn value_of_let(&mut self, expression: &Expression) -> Result<Value<'g>, Mistake> {
        let Some(response) = self.response.clone().filter(|name| !self.knows(name)) else {
            return self.value(expression);
        };
        let variable = Value::Scalar(self.graph.leaf(Leaf::Variable));
        self.names.push((response, variable));
        let value = self.value(expression);
        self.names.pop();
        value
    }

    /// Refuses an `expression` that takes the response from a `let`.
    fn check_no_response(&self, expression: &Expression) -> Result<(), Mistake> {
        let used = expression.names();
        let uses_response = |(name, value): &&(String, Value)| {
            used.contains(&&**name) && value.elements().iter().any(|part| part.uses().variable)
        };
        self.names
            .iter()
            .find(uses_response)
            .map_or(Ok(()), |(name, _)| {
                Err(expression.span.mistake(format!(
                    "'{name}' uses the response, so it can only stand in the response's log_density"
                )))
            })
    }

    fn named(&self, name: &str, span: Span) -> Result<&Value<'g>, Mistake> {
        let found = self.names.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value).ok_or_else(|| {
            let known = self.names.iter().rev().map(|(known, _)| &**known);
            span.mistake(hints::unknown_name(name, known)).about(name)
        })
    }

    /// Counts `operations` against the limit.
    pub fn spend(&self, operations: usize, span: Span) -> Result<(), Mistake> {
        self.operations.set(self.operations.get() + operations);
        match self.operations.get() > MOST_OPERATIONS {
            true => Err(span.mistake(format!(
                "the model is over the limit of {} operations",
                grouped(MOST_OPERATIONS as u64)
            ))),
            false => Ok(()),
        }
    }

    pub fn value(&self, expression: &Expression) -> Result<Value<'g>, Mistake> {
        let span = expression.span;
        let value = match &expression.form {
            Form::Number(value) => Value::Scalar(self.graph.constant(*value)),
            Form::Name(name) => self.named(name, span)?.clone(),
            Form::List(parts) if parts.len() > LONGEST_VECTOR => {
                return Err(span.mistake(format!("a vector has at most {LONGEST_VECTOR} elements")));
            }
            Form::List(parts) => Value::Vector(
                parts
                    .iter()
                    .map(|part| self.scalar(part))
                    .collect::<Result<_, _>>()?,
            ),
            Form::Element(name, index) => match self.named(&name.text, name.span)? {
                Value::Vector(all) => {
                    Value::Scalar(all[self.whole(index, "an index", all.len())? - 1])
                }
                Value::Scalar(_) => {
                    return Err(span.mistake(format!(
                        "'{}' is one number, so it has no elements",
                        name.text
                    )));
                }
            },
            Form::Call(name, arguments) => self.call(name, arguments, span)?,
            Form::Negative(inner) => mapped(self.value(inner)?, |x| -x),
            Form::Chain(first, rest) => {
                rest.iter()
                    .try_fold(self.value(first)?, |left, (operator, right)| {
                        let apply = |x: Expr<'g>, y| match operator {
                            '+' => x + y,
                            '-' => x - y,
                            '*' => x * y,
                            '/' => x.over(y),
                            _ => x.power(y),
                        };
                        self.spend(left.elements().len(), span)?;
                        zipped(left, self.value(right)?, right.span, apply)
                    })?
            }
        };
        self.spend(value.elements().len(), span)?;
        Ok(value)
    }

    fn scalar(&self, expression: &Expression) -> Result<Expr<'g>, Mistake> {
        Ok(self.value(expression)?.spread(None, expression.span)?[0])
    }

    /// `length` finite numbers, or one. `what` names them in a mistake.
    pub fn numbers(
        &self,
        expression: &Expression,
        length: Option<usize>,
        what: &str,
    ) -> Result<Vec<f64>, Mistake> {
        let number = |element: Expr| match element.value() {
            Some(value) if value.is_finite() => Ok(value),
            Some(_) => Err(expression
                .span
                .mistake(format!("{what} must be a finite number"))),
            None => Err(expression
                .span
                .mistake(format!("{what} may use constants only"))),
        };
        self.value(expression)?
            .spread(length, expression.span)?
            .into_iter()
            .map(number)
            .collect()
    }

    /// A constant from 1 to `most`.
    pub fn whole(
        &self,
        expression: &Expression,
        what: &str,
        most: usize,
    ) -> Result<usize, Mistake> {
        let value = self.numbers(expression, None, what)?[0];
        match value.fract() == 0.0 && (1.0..=most as f64).contains(&value) {
            true => Ok(value as usize),
            false => Err(expression.span.mistake(format!(
                "{what} must be a whole number from 1 to {most}, not {}",
                shortest(value)
            ))),
        }
    }

    /// The value of `inf` or `-inf`, unless the file has its own meaning for the name.
    fn infinity(&self, end: &Expression) -> Option<f64> {
        match &end.form {
            Form::Negative(inner) => Some(-self.infinity(inner)?),
            Form::Name(name) if name.eq_ignore_ascii_case("inf") && !self.knows(name) => {
                Some(f64::INFINITY)
            }
            _ => None,
        }
    }

    /// An end that is left out is infinite.
    pub fn limits(&self, limits: Option<&Limits>) -> Result<[f64; 2], Mistake> {
        let mut ends = [f64::NEG_INFINITY, f64::INFINITY];
        let Some(limits) = limits else {
            return Ok(ends);
        };
        for (end, given) in ends.iter_mut().zip(&*limits.ends) {
            if let Some(given) = given {
                *end = match self.infinity(given) {
                    Some(infinity) => infinity,
                    None => self.numbers(given, None, "an end of a range")?[0],
                };
            }
        }
        match ends[0] < ends[1] {
            true => Ok(ends),
            false => Err(limits.span.mistake(format!(
                "this range is empty: {} is not below {}",
                shortest(ends[0]),
                shortest(ends[1])
            ))),
        }
    }

    fn call(
        &self,
        name: &Name,
        arguments: &[Expression],
        span: Span,
    ) -> Result<Value<'g>, Mistake> {
        let text = &*name.text;
        let function = FUNCTIONS.iter().find(|function| function.0 == text);
        if function.is_none() && !OTHER_FUNCTIONS.contains(&text) {
            let known = FUNCTIONS
                .iter()
                .map(|function| function.0)
                .chain(OTHER_FUNCTIONS);
            return Err(name.span.mistake(hints::unknown_function(text, known)));
        }
        let values = arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect::<Result<Vec<_>, _>>()?;
        let extreme = if text == "min" {
            Expr::smaller
        } else {
            Expr::larger
        };
        let folded = |value: &Value<'g>, join: fn(Expr<'g>, Expr<'g>) -> Expr<'g>| {
            Ok(Value::Scalar(
                value.elements()[1..]
                    .iter()
                    .copied()
                    .fold(value.elements()[0], join),
            ))
        };
        match (function, text, &values[..]) {
            (Some((_, function)), _, [x]) => Ok(mapped(x.clone(), function)),
            (_, "min" | "max", [x]) => folded(x, extreme),
            (_, "min" | "max", [x, y]) => zipped(x.clone(), y.clone(), arguments[1].span, extreme),
            (_, "pow", [x, y]) => zipped(x.clone(), y.clone(), arguments[1].span, Expr::power),
            (_, "pow", _) => Err(span.mistake("pow takes a base and an exponent")),
            (_, "pi", []) => self.named("pi", span).cloned(),
            (_, "pi", _) => Err(span.mistake("pi takes no argument")),
            (_, "sum", [x]) => folded(x, |x, y| x + y),
            (_, "dot", [x, y]) => {
                let ys = y
                    .clone()
                    .spread(Some(x.elements().len()), arguments[1].span)?;
                match x.elements().len() == y.elements().len() {
                    true => Ok(Value::Scalar(
                        x.elements()
                            .iter()
                            .zip(ys)
                            .fold(self.graph.constant(0.0), |sum, (&x, y)| sum + x * y),
                    )),
                    false => Err(arguments[1]
                        .span
                        .mistake("dot takes two vectors, and this is one number")),
                }
            }
            (_, "min" | "max", _) => {
                Err(span.mistake(format!("{text} takes two numbers or one vector")))
            }
            (_, "dot", _) => Err(span.mistake("dot takes two vectors")),
            _ => Err(span.mistake(format!("{text} takes one argument"))),
        }
    }

    /// The law of each of the `length` elements of `variable`.
    pub fn formulas(
        &mut self,
        call: &LawCall,
        variable: &Name,
        length: Option<usize>,
    ) -> Result<Vec<Formula<'g>>, Mistake> {
        let mut lists = Lists {
            arguments: vec![],
            own_densities: vec![],
        };
        let shape = self.shape(call, variable, length, &mut lists)?;
        self.spend(
            length.unwrap_or(1) * (1 + lists.arguments.len()) * 10,
            call.span,
        )?;
        let formula = |element: usize| Formula {
            shape: shape.clone(),
            span: call.span,
            arguments: lists
                .arguments
                .iter()
                .map(|(all, span)| (all[element], *span))
                .collect(),
            own_densities: lists.own_densities.iter().map(|all| all[element]).collect(),
        };
        Ok((0..length.unwrap_or(1)).map(formula).collect())
    }

    fn shape(
        &mut self,
        call: &LawCall,
        variable: &Name,
        length: Option<usize>,
        lists: &mut Lists<'g>,
    ) -> Result<Shape, Mistake> {
        let first = lists.arguments.len();
        let mut add = |argument: &Expression, domain: Domain| {
            self.check_no_response(argument)?;
            let elements = self.value(argument)?.spread(length, argument.span)?;
            if domain == Domain::Count && elements.iter().any(|element| element.uses().parameters) {
                return Err(argument
                    .span
                    .mistake("this must be a whole number, so it cannot depend on a parameter"));
            }
            lists.arguments.push((elements, argument.span));
            Ok(())
        };
        match &call.form {
            LawForm::Flat => Err(call
                .span
                .mistake("flat can only be the whole prior of a parameter")),
            LawForm::Named(name, arguments) => {
                let law = Law::named(&name.text).ok_or_else(|| {
                    let known = LAWS.iter().flat_map(|law| law.names).copied();
                    let known = known.chain(["mixture", "log_density", "flat"]);
                    name.span.mistake(hints::unknown_law(&name.text, known))
                })?;
                if arguments.len() != law.arguments.len() {
                    return Err(call.span.mistake(format!(
                        "the arguments are {}, but this has {}",
                        law.signature(),
                        arguments.len()
                    )));
                }
                arguments
                    .iter()
                    .zip(law.arguments)
                    .try_for_each(|(argument, &(_, domain))| add(argument, domain))?;
                Ok(Shape::Named { law, first })
            }
            LawForm::Mixture(weight, parts) => {
                add(weight, Domain::Chance)?;
                let parts = [
                    self.shape(&parts[0], variable, length, lists)?,
                    self.shape(&parts[1], variable, length, lists)?,
                ];
                match parts[0].is_discrete() == parts[1].is_discrete() {
                    true => Ok(Shape::Mixture {
                        weight: first,
                        parts: Box::new(parts),
                    }),
                    false => Err(call
                        .span
                        .mistake("a mixture's parts must be both discrete or both continuous")),
                }
            }
            LawForm::LogDensity(density, limits) => {
                let support = self.limits(limits.as_ref())?;
                if self.response.as_ref() != Some(&variable.text) {
                    self.check_no_response(density)?;
                }
                self.define(variable, Value::Scalar(self.graph.leaf(Leaf::Variable)))?;
                let (before, value) = (self.operations.get(), self.value(density)?);
                self.spend(
                    (self.operations.get() - before)
                        * (length.unwrap_or(1) - 1).min(LONGEST_VECTOR / value.elements().len()),
                    density.span,
                )?;
                self.names.pop();
                lists
                    .own_densities
                    .push(value.spread(length, density.span)?);
                Ok(Shape::Own {
                    density: lists.own_densities.len() - 1,
                    support,
                })
            }
        }
    }
}

/// The lists of a [`Formula`], for every element at once.
struct Lists<'g> {
    arguments: Vec<(Vec<Expr<'g>>, Span)>,
    own_densities: Vec<Vec<Expr<'g>>>,
}

fn mapped<'g>(value: Value<'g>, function: impl Fn(Expr<'g>) -> Expr<'g>) -> Value<'g> {
    match value {
        Value::Scalar(x) => Value::Scalar(function(x)),
        Value::Vector(xs) => Value::Vector(xs.into_iter().map(function).collect()),
    }
}

/// `span` is that of the right operand.
fn zipped<'g>(
    left: Value<'g>,
    right: Value<'g>,
    span: Span,
    function: impl Fn(Expr<'g>, Expr<'g>) -> Expr<'g>,
) -> Result<Value<'g>, Mistake> {
    match left {
        Value::Scalar(x) => Ok(mapped(right, |y| function(x, y))),
        Value::Vector(xs) => {
            let ys = right.spread(Some(xs.len()), span)?;
            Ok(Value::Vector(
                xs.into_iter()
                    .zip(ys)
                    .map(|(x, y)| function(x, y))
                    .collect(),
            ))
        }
    }
}
