//! A model file with values for its constants, compiled.

use super::algebra::{Columns, Expr, Graph, Leaf, Observations, RowSum, Tape};
use super::density::{Conditional, Formula, Strictness};
use super::lowering::{Lowered, Setting};
use super::prior::Prior;
use super::syntax::{Mistake, Source, Span};
use crate::contract::InputError;
use crate::numerics::random::Generator;
use crate::numerics::text::{rounded, shortest};
use std::sync::Arc;

/// A dataset is [`Columns`]: one for each of `inputs`, and then the response.
pub struct Instance {
    pub(super) source: Arc<Source>,
    pub settings: Vec<Setting>,
    /// The name of each coordinate of θ, such as `b[2]`.
    pub terms: Vec<String>,
    /// The name of each scalar input, and of each element of a vector input.
    pub inputs: Vec<String>,
    pub prior: Prior,
    pub model: Conditional,
    /// The `truth` statement, which is to be taken at the true θ.
    pub truth: Option<Conditional>,
    pub input_laws: Vec<Option<Arc<Conditional>>>,
    /// Whether an end of the model's support depends on θ.
    pub support_moves: bool,
    /// Whether the log-likelihood has a continuous gradient.
    pub is_smooth: bool,
    pub(super) likelihood: RowSum,
    /// One log-likelihood, over many rows and over many θ.
    row_log_likelihood: Tape,
    theta_log_likelihood: Tape,
    row_gradient: Tape,
    true_values: Vec<Result<(f64, Span), Span>>,
    pub(super) input_spans: Vec<Span>,
}

impl Instance {
    pub(super) fn new<'g>(
        source: &Arc<Source>,
        graph: &'g Graph,
        lowered: Lowered<'g>,
    ) -> Result<Self, Mistake> {
        let Lowered {
            settings,
            coordinates,
            covariates,
            model,
            truth,
            ..
        } = lowered;
        let end = source.text.trim_end().len();
        let missing = |what| Span { start: end, end }.mistake(format!("the file needs {what}"));
        let model =
            model.ok_or_else(|| missing("a model statement, such as: model y ~ normal(mu, 1)"))?;
        if coordinates.is_empty() {
            return Err(missing(
                "a param statement, such as: param mu ~ normal(0, 1) = 0",
            ));
        }
        let parameters = graph.leaves(Leaf::Parameter, coordinates.len());
        let (inputs, variable) = (
            graph.leaves(Leaf::Input, covariates.len()),
            graph.leaf(Leaf::Variable),
        );
        let compiled = |formula: &Formula<'g>| {
            let law = Conditional::new(formula, &parameters, &inputs, variable);
            if formula
                .expressions()
                .iter()
                .all(|part| !(part.uses().parameters || part.uses().inputs))
            {
                law.cases(&[], &[])
                    .at(0)
                    .check(Strictness::Strict, String::new)?;
            }
            Ok(law)
        };
        let each = model.log_density(variable);
        if !each.uses().parameters {
            return Err(model
                .span
                .mistake("the model uses no parameter, so there is nothing to learn"));
        }
        let columns = [&inputs[..], &[variable]].concat();
        Ok(Self {
            source: Arc::clone(source),
            settings,
            prior: Prior::new(
                &coordinates,
                shared(
                    coordinates
                        .iter()
                        .map(|coordinate| coordinate.prior.as_ref()),
                    compiled,
                )?,
            )?,
            input_laws: shared(
                covariates.iter().map(|covariate| covariate.law.as_ref()),
                compiled,
            )?,
            model: compiled(&model)?,
            truth: truth.as_ref().map(compiled).transpose()?,
            support_moves: model.support_moves(),
            is_smooth: !(model.support_moves()
                || each.has_kink(|uses| uses.parameters)
                || coordinates.iter().any(|coordinate| coordinate.has_kink())),
            likelihood: RowSum::new(each, &columns, &parameters, model.shape.is_discrete()),
            row_log_likelihood: Tape::new(&[each], &columns, &parameters),
            theta_log_likelihood: Tape::new(&[each], &parameters, &columns),
            row_gradient: Tape::new(&each.gradient(&parameters), &columns, &parameters),
            true_values: coordinates
                .iter()
                .map(|coordinate| coordinate.true_value.ok_or(coordinate.span))
                .collect(),
            input_spans: covariates.iter().map(|covariate| covariate.span).collect(),
            terms: coordinates
                .into_iter()
                .map(|coordinate| coordinate.name)
                .collect(),
            inputs: covariates
                .into_iter()
                .map(|covariate| covariate.name)
                .collect(),
        })
    }

    pub fn has_sufficient_statistics(&self) -> bool {
        self.likelihood.is_closed()
    }

    /// What the likelihood needs of a dataset.
    pub fn observe(&self, rows: &[Vec<f64>]) -> Observations {
        self.likelihood.observe(rows)
    }

    /// Each row's log-likelihood at one θ; −∞ where it is undefined.
    pub fn row_log_likelihoods(&self, theta: &[f64], rows: &[Vec<f64>]) -> Vec<f64> {
        log_densities(&self.row_log_likelihood, rows, theta)
    }

    /// The same for one row, at each θ.
    pub fn log_likelihoods_of_row(&self, thetas: &[Vec<f64>], row: &[f64]) -> Vec<f64> {
        log_densities(&self.theta_log_likelihood, thetas, row)
    }

    /// The gradient of each row's log-likelihood at one θ: a column for each coordinate.
    pub fn row_gradients(&self, theta: &[f64], rows: &[Vec<f64>]) -> Columns {
        self.row_gradient.evaluate(rows, theta, rows[0].len())
    }

    /// `rows` draws of the inputs. One that has no law is NaN.
    pub fn draw_inputs(&self, rows: usize, random: &mut Generator) -> Columns {
        let mut inputs = Columns::new();
        for law in &self.input_laws {
            inputs.push(law.as_ref().map_or_else(
                || vec![f64::NAN; rows],
                |law| law.draw(&[], &inputs, rows, random),
            ));
        }
        inputs
    }

    /// The true values as a θ. It fails if one is not given, or is outside its prior's support.
    pub fn true_theta(&self) -> Result<Vec<f64>, InputError> {
        let given = self.true_values.iter().zip(&self.terms).map(|(value, term)| {
            value.map_err(|span| self.error(span, format!("{term} needs a true value, as in '= 1' at the end of its line, or a table from --data")))
        });
        let (values, spans): (Vec<f64>, Vec<Span>) = given.collect::<Result<_, _>>()?;
        let theta = self.prior.unconstrained(&values);
        let is_vanishing = |theta: &[f64]| {
            !self
                .prior
                .penalties(&Vec::from_iter(theta.iter().map(|&x| vec![x])))[0]
                .is_finite()
        };
        if let Some(&outside) = values.get(theta.len()) {
            let ([low, high], term) = (
                self.prior.bounds(&theta).map(shortest),
                &self.terms[theta.len()],
            );
            let message = format!(
                "the true {term} is {}, but its prior lives strictly between {low} and {high}",
                shortest(outside)
            );
            return Err(self.error(spans[theta.len()], message));
        }
        let place = || self.place(&theta, None);
        self.prior
            .check(&theta, Strictness::Strict, |case, strictness| {
                case.check(strictness, place)
            })
            .map_err(|mistake| self.source.error(mistake))?;
        match is_vanishing(&theta) {
            true => Err(self.error(spans[0], format!("the prior's density is 0{}", place()))),
            false => Ok(theta),
        }
    }

    /// An error with a caret under the law of the truth, or else of the model.
    pub fn error_at_truth(&self, message: &str) -> InputError {
        self.error(self.truth.as_ref().unwrap_or(&self.model).span, message)
    }

    /// " at mu = 1, x = 0.3", with the first few parameters and inputs.
    pub(super) fn place(&self, theta: &[f64], row: Option<(&[Vec<f64>], usize)>) -> String {
        const SHOWN: usize = 6;
        let naturals = if theta.is_empty() {
            vec![]
        } else {
            self.prior.natural(theta)
        };
        let inputs = row
            .into_iter()
            .flat_map(|(inputs, row)| inputs.iter().map(move |column| column[row]));
        let named = self
            .terms
            .iter()
            .zip(naturals)
            .take(SHOWN)
            .chain(self.inputs.iter().zip(inputs).take(SHOWN));
        let texts: Vec<String> = named
            .map(|(name, value)| format!("{name} = {}", rounded(value, 4)))
            .collect();
        if texts.is_empty() {
            String::new()
        } else {
            format!(" at {}", texts.join(", "))
        }
    }

    pub(super) fn error(&self, span: Span, message: impl ToString) -> InputError {
        self.source.error(span.mistake(message))
    }
}

/// The tape's one output, with −∞ where it is undefined.
fn log_densities(tape: &Tape, columns: &[Vec<f64>], scalars: &[f64]) -> Vec<f64> {
    let mut logs = tape
        .evaluate(columns, scalars, columns[0].len())
        .swap_remove(0);
    logs.iter_mut()
        .for_each(|log| *log = log.max(f64::NEG_INFINITY));
    logs
}

/// Compiles each formula, but the equal elements of one vector only once.
fn shared<'a, 'g: 'a>(
    formulas: impl Iterator<Item = Option<&'a Formula<'g>>>,
    compiled: impl Fn(&Formula<'g>) -> Result<Conditional, Mistake>,
) -> Result<Vec<Option<Arc<Conditional>>>, Mistake> {
    let mut last: Option<(Span, Vec<Expr>, Arc<Conditional>)> = None;
    let mut share = |formula: &Formula<'g>| {
        let expressions = formula.expressions();
        let law = match last
            .take()
            .filter(|last| last.0 == formula.span && last.1 == expressions)
        {
            Some((.., law)) => law,
            None => Arc::new(compiled(formula)?),
        };
        last = Some((formula.span, expressions, Arc::clone(&law)));
        Ok(law)
    };
    formulas
        .map(|formula| formula.map(&mut share).transpose())
        .collect()
}
