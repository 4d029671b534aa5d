//! Goes through a file's statements, with values for its constants.

use super::algebra::{Expr, Graph, Leaf};
use super::density::Formula;
use super::laws::{Domain, End, Law};
use super::scope::{LONGEST_VECTOR, Scope, Value};
use super::syntax::{
    Declared, Expression, LawCall, LawForm, Limits, Mistake, Name, Span, Statement,
};
use crate::numerics::text::shortest;

/// What is chosen outside the file.
#[derive(Clone, Copy, Default)]
pub struct Choices<'a> {
    /// Constants and scalar true values that replace the file's.
    pub values: &'a [(&'a str, f64)],
    /// The number of a table's columns that the vector input takes. It sets that input's length.
    pub predictors: Option<usize>,
}

/// A constant, or the true value of a scalar parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: String,
    pub is_true_value: bool,
    /// None for a true value that is not given.
    pub value: Option<f64>,
    /// Whether the file computes it from constants.
    pub is_derived: bool,
    /// Infinite at an end that is open, or that depends on something else.
    pub range: [f64; 2],
    pub is_whole: bool,
}

/// One coordinate of θ.
pub struct Coordinate<'g> {
    pub name: String,
    pub span: Span,
    /// None if it is flat.
    pub prior: Option<Formula<'g>>,
    pub limits: [f64; 2],
    /// Whether the limits may cut off some of the prior.
    pub is_truncated: bool,
    pub natural: Expr<'g>,
    /// log |d natural / d unconstrained|.
    pub log_slope: Expr<'g>,
    pub true_value: Option<(f64, Span)>,
}

impl Coordinate<'_> {
    pub fn has_kink(&self) -> bool {
        let density = self
            .prior
            .as_ref()
            .map(|prior| prior.log_density_inside(self.natural));
        density.is_some_and(|density| density.has_kink(|uses| uses.parameters))
    }
}

/// One scalar input, or one element of a vector input.
pub struct Covariate<'g> {
    pub name: String,
    pub span: Span,
    pub law: Option<Formula<'g>>,
}

pub struct Lowered<'g> {
    pub settings: Vec<Setting>,
    pub coordinates: Vec<Coordinate<'g>>,
    pub covariates: Vec<Covariate<'g>>,
    pub model: Option<Formula<'g>>,
    pub truth: Option<Formula<'g>>,
    scope: Scope<'g>,
}

impl<'g> Lowered<'g> {
    pub fn new(
        graph: &'g Graph,
        statements: &[Statement],
        choices: Choices,
    ) -> Result<Self, Mistake> {
        let mut lowered = Self {
            settings: vec![],
            coordinates: vec![],
            covariates: vec![],
            model: None,
            truth: None,
            scope: Scope::new(graph).with_response(response_of(statements).map(String::from)),
        };
        let table_length = statements
            .iter()
            .zip(std::iter::repeat(choices.predictors))
            .find_map(|pair| match pair {
                (
                    Statement::Input {
                        declared:
                            Declared {
                                length: Some(length),
                                ..
                            },
                        ..
                    },
                    Some(count),
                ) => Some((length, count)),
                _ => None,
            });
        let chosen = |name: &Name| {
            choices
                .values
                .iter()
                .find(|pair| pair.0 == name.text)
                .map(|pair| pair.1)
        };
        let mut response: Option<&Name> = None;
        for statement in statements {
            match statement {
                Statement::Const {
                    name,
                    value,
                    limits,
                } => match table_length {
                    Some((length, count)) if length.bare_name() == Some(&name.text) => {
                        lowered.constant(name, value, None, Some(count as f64))?
                    }
                    _ => lowered.constant(name, value, limits.as_ref(), chosen(name))?,
                },
                Statement::Param {
                    declared,
                    law,
                    limits,
                    value,
                } => {
                    lowered.parameter(
                        declared,
                        law,
                        limits.as_ref(),
                        (value.as_ref(), chosen(&declared.name)),
                    )?;
                }
                Statement::Input { declared, law } => lowered.input(declared, law.as_ref())?,
                Statement::Let { name, value } => {
                    let value = lowered.scope.value_of_let(value)?;
                    lowered.scope.define(name, value)?
                }
                Statement::Model { name, law } | Statement::Truth { name, law } => {
                    if let Some(other) = response
                        .replace(name)
                        .filter(|other| other.text != name.text)
                    {
                        return Err(name.span.mistake(format!(
                            "a file has one response, and it is called '{}'",
                            other.text
                        )));
                    }
                    lowered.observation(name, law, matches!(statement, Statement::Truth { .. }))?;
                }
            }
        }
        response.map_or(Ok(()), |name| lowered.scope.check_free(name))?;
        if let Some((length, count)) = table_length {
            let own = lowered.scope.whole(length, "a length", LONGEST_VECTOR)?;
            if own != count {
                return Err(length.span.mistake(format!(
                    "this length is {own}, but the predictors give {count} columns"
                )));
            }
        }
        Ok(lowered)
    }

    fn constant(
        &mut self,
        name: &Name,
        given: &Expression,
        limits: Option<&Limits>,
        chosen: Option<f64>,
    ) -> Result<(), Mistake> {
        let value = match chosen {
            Some(value) => value,
            None => self.scope.numbers(given, None, "a constant")?[0],
        };
        let ends = self.scope.limits(limits)?;
        if let Some(limits) = limits.filter(|_| !(ends[0]..=ends[1]).contains(&value)) {
            return Err(limits.span.mistake(format!(
                "{} is {}, which is outside this range",
                name.text,
                shortest(value)
            )));
        }
        self.settings.push(Setting {
            name: name.text.clone(),
            is_true_value: false,
            value: Some(value),
            is_derived: !given.names().is_empty(),
            range: fixed_ends(ends, limits),
            is_whole: false,
        });
        self.scope
            .define(name, Value::Scalar(self.scope.graph.constant(value)))
    }

    fn mark_whole(&mut self, names: &[&str]) {
        for setting in &mut self.settings {
            setting.is_whole |= names.contains(&&*setting.name)
                && setting.value.is_some_and(|value| value.fract() == 0.0);
        }
    }

    /// The length of a declaration that joins `earlier` numbers, and the name of each element.
    fn elements(
        &mut self,
        Declared { name, length }: &Declared,
        earlier: usize,
    ) -> Result<(Option<usize>, Vec<String>), Mistake> {
        self.scope.check_free(name)?;
        self.mark_whole(
            &length
                .iter()
                .flat_map(Expression::names)
                .collect::<Vec<_>>(),
        );
        let length = length
            .as_ref()
            .map(|length| self.scope.whole(length, "a length", LONGEST_VECTOR))
            .transpose()?;
        if earlier + length.unwrap_or(1) > 2 * LONGEST_VECTOR {
            return Err(name.span.mistake(format!(
                "a model has at most {} parameters, and as many inputs",
                2 * LONGEST_VECTOR
            )));
        }
        let numbered = |length| {
            (1..=length)
                .map(|index| format!("{}[{index}]", name.text))
                .collect()
        };
        Ok((
            length,
            length.map_or_else(|| vec![name.text.clone()], numbered),
        ))
    }

    fn formulas(
        &mut self,
        law: &LawCall,
        name: &Name,
        length: Option<usize>,
    ) -> Result<Vec<Formula<'g>>, Mistake> {
        if let LawForm::Named(name, arguments) = &law.form
            && let Some(law) = Law::named(&name.text)
        {
            let counts = (arguments.iter().zip(law.arguments))
                .filter(|(_, (_, domain))| *domain == Domain::Count)
                .filter_map(|(argument, _)| argument.bare_name());
            self.mark_whole(&Vec::from_iter(counts));
        }
        self.scope.formulas(law, name, length)
    }

    fn parameter(
        &mut self,
        declared: &Declared,
        law: &LawCall,
        limits: Option<&Limits>,
        (given, chosen): (Option<&Expression>, Option<f64>),
    ) -> Result<(), Mistake> {
        let (name, graph, first) = (&declared.name, self.scope.graph, self.coordinates.len());
        let (length, names) = self.elements(declared, first)?;
        let mut priors = match law.form {
            LawForm::Flat => Vec::new(),
            _ => self.formulas(law, name, length)?,
        }
        .into_iter();
        let ends = self.scope.limits(limits)?;
        let true_values = match (chosen.filter(|_| length.is_none()), given) {
            (Some(value), _) => vec![value],
            (None, Some(given)) => self.scope.numbers(given, length, "a true value")?,
            (None, None) => vec![],
        };
        for (element, text) in names.into_iter().enumerate() {
            let (prior, cut) = (priors.next(), ends.map(|end| graph.constant(end)));
            let mut bounds =
                cut.map(|end| end.value().filter(|end| end.is_finite()).and(Some(end)));
            let mut is_truncated = false;
            if let Some(prior) = &prior {
                if prior.shape.is_discrete() {
                    return Err(law
                        .span
                        .mistake("a parameter's prior must be a continuous law"));
                }
                if prior.expressions().iter().any(|part| part.uses().inputs) {
                    return Err(law.span.mistake("a prior cannot depend on an input"));
                }
                bounds = prior.bounds(cut);
                is_truncated = bounds
                    != prior
                        .bounds([f64::NEG_INFINITY, f64::INFINITY].map(|end| graph.constant(end)));
            }
            let [low, high] = bounds.map(|end| end.and_then(Expr::value));
            if let Some(limits) =
                limits.filter(|_| low.zip(high).is_some_and(|(low, high)| low >= high))
            {
                return Err(limits.span.mistake("the prior has no mass in this range"));
            }
            if length.is_none() {
                let is_fixed = !support_uses_names(law)
                    && limits.is_none_or(|limits| fixed_ends(ends, Some(limits)) == ends);
                let [low, high] = [low, high].map(|end| end.filter(|&end| is_fixed || end == 0.0));
                self.settings.push(Setting {
                    name: text.clone(),
                    is_true_value: true,
                    value: true_values.first().copied(),
                    is_derived: given.is_some_and(|given| !given.names().is_empty()),
                    range: [
                        low.unwrap_or(f64::NEG_INFINITY),
                        high.unwrap_or(f64::INFINITY),
                    ],
                    is_whole: false,
                });
            }
            let (natural, log_slope) =
                constrained(graph.leaf(Leaf::Parameter(first + element)), bounds);
            let true_value = true_values
                .get(element)
                .map(|&value| (value, given.map_or(name.span, |given| given.span)));
            self.coordinates.push(Coordinate {
                name: text,
                span: name.span.to(law.span),
                prior,
                limits: ends,
                is_truncated,
                natural,
                log_slope,
                true_value,
            });
        }
        let naturals = self.coordinates[first..]
            .iter()
            .map(|coordinate| coordinate.natural);
        self.scope.define(name, shaped(naturals.collect(), length))
    }

    fn input(&mut self, declared: &Declared, law: Option<&LawCall>) -> Result<(), Mistake> {
        let (name, first) = (&declared.name, self.covariates.len());
        let (length, names) = self.elements(declared, first)?;
        let laws = law
            .map(|law| self.formulas(law, name, length))
            .transpose()?
            .unwrap_or_default();
        if let Some(law) = laws
            .iter()
            .find(|law| law.expressions().iter().any(|part| part.uses().parameters))
        {
            return Err(law
                .span
                .mistake("an input's law is known, so it cannot depend on a parameter"));
        }
        let mut laws = laws.into_iter();
        self.covariates
            .extend(names.into_iter().map(|text| Covariate {
                name: text,
                span: name.span,
                law: laws.next(),
            }));
        let leaves = self
            .scope
            .graph
            .leaves(Leaf::Input, self.covariates.len())
            .split_off(first);
        self.scope.define(name, shaped(leaves, length))
    }

    fn observation(&mut self, name: &Name, law: &LawCall, is_truth: bool) -> Result<(), Mistake> {
        self.scope.check_free(name)?;
        let formula = self.formulas(law, name, None)?.swap_remove(0);
        let is_second = match is_truth {
            true => self.truth.replace(formula).is_some(),
            false => self.model.replace(formula).is_some(),
        };
        if is_second {
            return Err(name.span.mistake(format!(
                "a file has one {} statement",
                if is_truth { "truth" } else { "model" }
            )));
        }
        match self.model.as_ref().zip(self.truth.as_ref()) {
            Some((model, truth)) if model.shape.is_discrete() != truth.shape.is_discrete() => {
                Err(law
                    .span
                    .mistake("the model and the truth must be both discrete or both continuous"))
            }
            _ => Ok(()),
        }
    }
}

/// The name in the model statement.
pub fn response_of(statements: &[Statement]) -> Option<&str> {
    statements.iter().find_map(|statement| match statement {
        Statement::Model { name, .. } => Some(&*name.text),
        _ => None,
    })
}

/// Whether the ends of a law's support may move with a constant.
fn support_uses_names(call: &LawCall) -> bool {
    let has_names = |part: &Expression| !part.names().is_empty();
    match &call.form {
        LawForm::Named(name, arguments) => Law::named(&name.text)
            .iter()
            .flat_map(|law| law.support)
            .any(|end| matches!(end, End::Argument(place) if has_names(&arguments[place]))),
        LawForm::Mixture(_, parts) => parts.iter().any(support_uses_names),
        LawForm::LogDensity(_, limits) => limits
            .iter()
            .flat_map(|limits| limits.ends.iter().flatten())
            .any(has_names),
        LawForm::Flat => false,
    }
}

fn shaped(elements: Vec<Expr<'_>>, length: Option<usize>) -> Value<'_> {
    if length.is_some() {
        Value::Vector(elements)
    } else {
        Value::Scalar(elements[0])
    }
}

/// The `ends`, with infinity for one that moves with a constant.
fn fixed_ends(ends: [f64; 2], limits: Option<&Limits>) -> [f64; 2] {
    let moves = |side: usize| {
        limits
            .and_then(|limits| limits.ends[side].as_ref())
            .is_some_and(|end| !end.names().is_empty())
    };
    [
        if moves(0) { f64::NEG_INFINITY } else { ends[0] },
        if moves(1) { f64::INFINITY } else { ends[1] },
    ]
}

/// The natural value of a `free` coordinate, and the logarithm of its slope.
fn constrained<'g>(free: Expr<'g>, bounds: [Option<Expr<'g>>; 2]) -> (Expr<'g>, Expr<'g>) {
    match bounds {
        [None, None] => (free, free.number(0.0)),
        [Some(low), None] => (low + free.exp(), free),
        [None, Some(high)] => (high - (-free).exp(), -free),
        [Some(low), Some(high)] => (
            low + (high - low) * free.inv_logit(),
            (high - low).log() + free - 2.0 * free.softplus(),
        ),
    }
}
