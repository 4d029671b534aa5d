//! Whether a model file's laws are what they claim to be, and can give a table's rows.
//!
//! No verdict depends on the order of the rows.

use super::algebra::Columns;
use super::density::{Case, Conditional, Strictness, is_one};
use super::instance::Instance;
use super::syntax::Mistake;
use crate::contract::InputError;
use crate::numerics::random::Streams;
use crate::numerics::text::{rounded, shortest};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

/// The draws from the prior at which the laws' arguments are checked, and the integrals.
const PROBES: usize = 100;
const INTEGRATED_PROBES: usize = 5;
/// The rows of inputs on which a user's density is integrated, besides the extreme ones.
const INTEGRATED_ROWS: usize = 12;
/// The draws, ever further out, at which a row has to be possible once.
const TRIES: usize = 200;

/// What the model is checked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Responses are drawn from it, so it has to be a law on every row.
    Simulation,
    /// Only its likelihood counts, so a row's inputs may mark it as censored.
    Fit,
}

impl Instance {
    /// Fails if a prior is flat. `purpose` is what needs a proper one.
    pub fn check_proper(&self, purpose: &str) -> Result<(), InputError> {
        let message = format!(
            "flat is an improper prior, but {purpose} needs a proper one, such as normal(0, 10)"
        );
        self.prior
            .first_flat()
            .map_or(Ok(()), |span| Err(self.error(span, message)))
    }

    /// Fails unless every input can be drawn.
    pub fn check_input_laws(&self) -> Result<(), InputError> {
        if let Some(j) = self.input_laws.iter().position(Option::is_none) {
            let message = "this input needs a law to draw it from, such as '~ normal(0, 1)', or a table from --data";
            return Err(self.error(self.input_spans[j], message));
        }
        let inputs = self.draw_inputs(PROBES, &mut Streams::new(0, 0, 0).data);
        let mut laws: Vec<&Arc<Conditional>> = self.input_laws.iter().flatten().collect();
        laws.dedup_by(|a, b| Arc::ptr_eq(a, b));
        laws.iter().try_for_each(|law| {
            self.check_arguments(law, &[], &inputs, Strictness::Strict)?;
            self.check_masses(law, &[], &inputs, Strictness::Strict, Purpose::Simulation)
        })
    }

    /// Fails if, at θ and some row of `inputs`, an argument of the model or the truth is outside
    /// its domain, or a user's density does not integrate to 1.
    pub fn check_at(
        &self,
        theta: &[f64],
        inputs: &[Vec<f64>],
        purpose: Purpose,
    ) -> Result<(), InputError> {
        let place = || self.place(theta, None);
        self.prior
            .check(theta, Strictness::Strict, |case, strictness| {
                case.check_mass(strictness, place)
            })
            .map_err(|mistake| self.source.error(mistake))?;
        [&self.model]
            .into_iter()
            .chain(&self.truth)
            .try_for_each(|law| {
                self.check_arguments(law, theta, inputs, Strictness::Strict)?;
                self.check_masses(law, theta, inputs, Strictness::Strict, purpose)
            })
    }

    /// The same for the prior and the model, at draws from the prior and three times as far out.
    pub fn check_over_prior(
        &self,
        inputs: &[Vec<f64>],
        purpose: Purpose,
    ) -> Result<(), InputError> {
        let (centre, random) = (self.prior.centre(), &mut Streams::new(0, 0, 0).posterior);
        let inputs = telling_rows(inputs, PROBES);
        for probe in 0..2 * PROBES {
            let mut theta = self.prior.draw(random);
            if probe >= PROBES {
                theta
                    .iter_mut()
                    .zip(&centre)
                    .for_each(|(x, centre)| *x += 2.0 * (*x - centre).clamp(-15.0, 15.0));
            }
            let (integrates, place) = (probe < INTEGRATED_PROBES, || self.place(&theta, None));
            let check = |case: Case, strictness| {
                case.check(strictness, place)?;
                match integrates {
                    true => case.check_mass(strictness, place),
                    false => Ok(()),
                }
            };
            self.prior
                .check(&theta, Strictness::Lenient, check)
                .map_err(|mistake| self.source.error(mistake))?;
            self.check_arguments(&self.model, &theta, &inputs, Strictness::Lenient)?;
            if integrates {
                self.check_masses(&self.model, &theta, &inputs, Strictness::Lenient, purpose)?;
            }
        }
        Ok(())
    }

    /// If the model's density does not integrate to 1 on some rows of `inputs`: the inputs of one,
    /// as " at died = 0", and whether it does on any other.
    pub fn unnormalised_rows(&self, inputs: &[Vec<f64>]) -> Option<(String, bool)> {
        if !(self.model.has_own_density() && self.model.uses_inputs()) {
            return None;
        }
        let (inputs, random) = (
            telling_rows(inputs, INTEGRATED_ROWS),
            &mut Streams::new(0, 0, 0).posterior,
        );
        let thetas = std::iter::once(self.prior.centre())
            .chain(std::iter::repeat_with(|| self.prior.draw(random)))
            .take(INTEGRATED_PROBES);
        let cases = Vec::from_iter(thetas.map(|theta| self.model.cases(&theta, &inputs)));
        let is_law = |&row: &usize| {
            let masses = Vec::from_iter(cases.iter().filter_map(|cases| cases.at(row).mass()));
            !masses.is_empty() && masses.into_iter().all(is_one)
        };
        let (laws, others): (Vec<_>, Vec<_>) = (0..inputs[0].len()).partition(is_law);
        let place = self.place(&[], Some((&inputs, *others.first()?)));
        Some((place, !laws.is_empty()))
    }

    /// Fails at the first row of a table whose response the model could not give at any θ. `lines`
    /// has each row's line in its file.
    pub fn check_responses(&self, rows: &[Vec<f64>], lines: &[usize]) -> Result<(), InputError> {
        let random = &mut Streams::new(0, 0, 0).posterior;
        let [here, there] = [self.prior.centre(), self.prior.draw(random)]
            .map(|theta| self.model.cases(&theta, rows));
        let responses = &rows[self.inputs.len()];
        for (row, &y) in responses.iter().enumerate() {
            let [mut low, mut high] = here.at(row).support();
            if self.support_moves {
                let [other_low, other_high] = there.at(row).support();
                low = if low == other_low {
                    low
                } else {
                    f64::NEG_INFINITY
                };
                high = if high == other_high {
                    high
                } else {
                    f64::INFINITY
                };
            }
            if (low..=high).contains(&y) && !(self.model.is_discrete && y.fract() != 0.0) {
                continue;
            }
            let kind = match self.model.is_discrete {
                true => "whole numbers",
                false => "numbers",
            };
            let other = responses.iter().find(|&&other| other != y);
            let has_two_values = responses.iter().all(|z| *z == y || Some(z) == other);
            let advice = match self.model.is_discrete && high == 1.0 && has_two_values {
                true => format!(": if that counts as 1, pass --event {}", shortest(y)),
                false => String::new(),
            };
            let [low, high, y] = [low, high, y].map(shortest);
            let message = format!(
                "{} gives {kind} from {low} to {high}, but the response is {y} in line {} of the table{advice}",
                self.model.name(),
                lines[row]
            );
            return Err(self.error(self.model.span, message));
        }
        // Tries can miss a narrow support that moves, so those wait until a search has failed.
        match self.support_moves {
            true => Ok(()),
            false => self.check_possible(rows, lines),
        }
    }

    /// Fails at the first row whose density is 0, infinite or undefined at every θ that is tried.
    pub fn check_possible(&self, rows: &[Vec<f64>], lines: &[usize]) -> Result<(), InputError> {
        let (centre, random) = (self.prior.centre(), &mut Streams::new(0, 0, 0).posterior);
        let mut suspects = Vec::from_iter(0..rows[0].len());
        for attempt in 0..TRIES {
            let reach = 1.07_f64.powi(attempt as i32);
            let draw = self.prior.draw(random).into_iter().zip(&centre);
            let theta = Vec::from_iter(draw.map(|(x, centre)| centre + (x - centre) * reach));
            let logs = self.row_log_likelihoods(&theta, &chosen_rows(rows, &suspects));
            let mut logs = logs.into_iter();
            suspects.retain(|_| !logs.next().is_some_and(f64::is_finite));
            if suspects.is_empty() {
                return Ok(());
            }
        }
        let (row, inputs) = (suspects[0], &rows[..self.inputs.len()]);
        let suspect = chosen_rows(inputs, &[row]);
        let line =
            |error: InputError| error.noting(format_args!("in line {} of the table", lines[row]));
        self.check_arguments(&self.model, &centre, &suspect, Strictness::Strict)
            .map_err(line)?;
        let fault = match self.model.is_discrete {
            true => "its chance is 0",
            false => "its density is 0, infinite or undefined",
        };
        let message = format!(
            "{} cannot give the response {} in line {} of the table{}: {fault} at every value of the parameters that was tried",
            self.model.name(),
            rounded(rows[inputs.len()][row], 15),
            lines[row],
            self.place(&[], self.model.uses_inputs().then_some((inputs, row))),
        );
        Err(self.error(self.model.span, message))
    }

    fn check_arguments(
        &self,
        law: &Conditional,
        theta: &[f64],
        inputs: &[Vec<f64>],
        strictness: Strictness,
    ) -> Result<(), InputError> {
        self.check_rows(law, theta, inputs, |case, row, place| {
            let is_excused = strictness == Strictness::Lenient
                && case.is_undefined()
                && law.overflows(theta, inputs, row);
            if is_excused {
                return Ok(());
            }
            case.check(strictness, place)
        })
    }

    fn check_masses(
        &self,
        law: &Conditional,
        theta: &[f64],
        inputs: &[Vec<f64>],
        strictness: Strictness,
        purpose: Purpose,
    ) -> Result<(), InputError> {
        if !law.has_own_density() || (purpose == Purpose::Fit && law.uses_inputs()) {
            return Ok(());
        }
        let inputs = telling_rows(inputs, INTEGRATED_ROWS);
        self.check_rows(law, theta, &inputs, |case, _, place| {
            case.check_mass(strictness, place)
        })
    }

    /// `check` gets each row's case, its number, and the words for where it is.
    fn check_rows(
        &self,
        law: &Conditional,
        theta: &[f64],
        inputs: &[Vec<f64>],
        check: impl Fn(Case, usize, &dyn Fn() -> String) -> Result<(), Mistake>,
    ) -> Result<(), InputError> {
        let cases = law.cases(theta, inputs);
        let rows = if law.uses_inputs() {
            inputs[0].len()
        } else {
            1
        };
        let check = |row: usize| {
            let place = || self.place(theta, law.uses_inputs().then_some((inputs, row)));
            check(cases.at(row), row, &place)
        };
        (0..rows)
            .try_for_each(check)
            .map_err(|mistake| self.source.error(mistake))
    }
}

fn chosen_rows(columns: &[Vec<f64>], rows: &[usize]) -> Columns {
    let chosen = |column: &Vec<f64>| rows.iter().map(|&row| column[row]).collect();
    columns.iter().map(chosen).collect()
}

/// Up to `count` distinct rows that are chosen by their contents alone, and twice as many that hold an
/// extreme of a column.
fn telling_rows(columns: &[Vec<f64>], count: usize) -> Columns {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let key = |row: usize| {
        hasher.hash_one(Vec::from_iter(
            columns.iter().map(|column| column[row].to_bits()),
        ))
    };
    let mut keyed =
        Vec::from_iter((0..columns.first().map_or(0, Vec::len)).map(|row| (key(row), row)));
    keyed.sort_unstable();
    keyed.dedup_by_key(|pair| pair.0);
    let distinct = || keyed.iter().map(|pair| pair.1);
    let extremes = columns.iter().flat_map(|column| {
        let order = |a: &usize, b: &usize| column[*a].total_cmp(&column[*b]);
        [distinct().min_by(order), distinct().max_by(order)]
    });
    let mut rows = Vec::from_iter(extremes.flatten().take(2 * count));
    for row in distinct().take(count) {
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    chosen_rows(columns, &rows)
}
