//! A compiled law, and its cases at given parameters and inputs.

use super::formula::{Formula, Shape};
use super::rule::{LEVELS, Landmark, Rule};
use crate::language::algebra::{Expr, Leaf, Tape};
use crate::language::laws::{Bulk, Divergence, Domain, End};
use crate::language::syntax::{Mistake, Span};
use crate::numerics::linear_grid;
use crate::numerics::quadrature::Node;
use crate::numerics::random::Generator;
use crate::numerics::special::log_sum_exp;
use crate::numerics::text::rounded;
use rand::RngExt;

const NO_LIMITS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
/// How far from 1 the integral of a user's density may be.
pub(super) const MASS_TOLERANCE: f64 = 1e-3;

/// The law of one number, given θ and the inputs.
pub struct Conditional {
    shape: Shape,
    pub(in crate::language) span: Span,
    argument_spans: Vec<Span>,
    /// The arguments, then what a closed divergence takes, and then the scalars of `density`.
    values: Tape,
    first_scalar: usize,
    density: Tape,
    /// For a [`Divergence::Standardised`], that law's density, whose scalars are its arguments.
    pub(super) standard_density: Option<Tape>,
    /// The parts of the arguments that can overflow.
    exponentials: Tape,
    uses_inputs: bool,
    pub(super) is_smooth: bool,
    pub is_discrete: bool,
    /// Whether any part is a `log_density`.
    has_own: bool,
}

/// The law at one θ, for each of some rows of inputs.
pub struct Cases<'a> {
    law: &'a Conditional,
    values: Vec<f64>,
    width: usize,
}

/// The law at one θ and one row of inputs.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub(super) law: &'a Conditional,
    values: &'a [f64],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    Strict,
    /// For an extreme θ, where an argument may overflow or round to the edge of its domain.
    Lenient,
}

pub(in crate::language) fn is_one(mass: f64) -> bool {
    (mass - 1.0).abs() <= MASS_TOLERANCE
}

/// A log `density` at each point, with −∞ where it is undefined.
pub(super) fn defined_logs(density: &Tape, at: &Vec<f64>, scalars: &[f64]) -> Vec<f64> {
    let mut logs = density
        .evaluate(std::slice::from_ref(at), scalars, at.len())
        .swap_remove(0);
    for log in &mut logs {
        *log = if *log < f64::INFINITY {
            *log
        } else {
            f64::NEG_INFINITY
        };
    }
    logs
}

impl Conditional {
    pub(in crate::language) fn new<'g>(
        formula: &Formula<'g>,
        parameters: &[Expr<'g>],
        inputs: &[Expr<'g>],
        variable: Expr<'g>,
    ) -> Self {
        let density = formula.log_density(variable);
        let scalars = Expr::frontier(&[density], |uses| !uses.variable);
        let (mut values, argument_spans): (Vec<Expr>, _) =
            formula.arguments.iter().copied().unzip();
        let exponentials = Tape::new(&Expr::exponentials(&values), inputs, parameters);
        let mut standard_density = None;
        match formula.shape.divergence() {
            Divergence::ClosedInLogs(logs, _) => values.extend(logs(&values)),
            Divergence::Standardised(law, _) => {
                let arguments = variable.graph.leaves(Leaf::Statistic, law.arguments.len());
                let density = (law.log_density)(variable, &arguments);
                standard_density = Some(Tape::new(&[density], &[variable], &arguments));
            }
            _ => {}
        }
        let first_scalar = values.len();
        values.extend(&scalars);
        Self {
            first_scalar,
            standard_density,
            exponentials,
            shape: formula.shape.clone(),
            span: formula.span,
            argument_spans,
            uses_inputs: values.iter().any(|value| value.uses().inputs),
            values: Tape::new(&values, inputs, parameters),
            density: Tape::new(&[density], &[variable], &scalars),
            is_smooth: !density.has_kink(|uses| uses.variable),
            is_discrete: formula.shape.is_discrete(),
            has_own: !formula.own_densities.is_empty(),
        }
    }

    pub fn uses_inputs(&self) -> bool {
        self.uses_inputs
    }

    /// Whether its divergences from itself at another θ need no quadrature.
    pub fn has_closed_divergences(&self) -> bool {
        matches!(
            self.divergence(),
            Divergence::Closed(_) | Divergence::ClosedInLogs(..)
        )
    }

    pub(super) fn divergence(&self) -> Divergence {
        self.shape.divergence()
    }

    pub(in crate::language) fn has_own_density(&self) -> bool {
        self.has_own
    }

    /// The law's name, or the word that the file starts it with.
    pub(in crate::language) fn name(&self) -> &'static str {
        match self.shape {
            Shape::Named { law, .. } => law.names[0],
            Shape::Mixture { .. } => "mixture",
            Shape::Own { .. } => "log_density",
        }
    }

    /// Whether, at θ and one row of inputs, an exponential or a power is so large or small that an
    /// undefined argument may be no more than ∞ − ∞ or 0/0.
    pub(in crate::language) fn overflows(
        &self,
        theta: &[f64],
        inputs: &[Vec<f64>],
        row: usize,
    ) -> bool {
        let cells = Vec::from_iter(inputs.iter().map(|column| vec![column[row]]));
        let values = self.exponentials.evaluate(&cells, theta, 1).concat();
        values.iter().any(|x| x.abs() < 1e-150 || x.abs() > 1e150)
    }

    pub fn cases(&self, theta: &[f64], inputs: &[Vec<f64>]) -> Cases<'_> {
        let rows = if self.uses_inputs { inputs[0].len() } else { 1 };
        let columns = self.values.evaluate(inputs, theta, rows);
        let values = (0..rows).flat_map(|row| columns.iter().map(move |column| column[row]));
        Cases {
            law: self,
            values: values.collect(),
            width: columns.len(),
        }
    }

    /// One draw for each of `rows` rows of `inputs`. NaN where an argument is outside its domain.
    pub fn draw(
        &self,
        theta: &[f64],
        inputs: &[Vec<f64>],
        rows: usize,
        random: &mut Generator,
    ) -> Vec<f64> {
        let (cases, mut draws) = (self.cases(theta, inputs), vec![0.0; rows]);
        for (row, draws) in draws
            .chunks_mut(if self.uses_inputs { 1 } else { rows })
            .enumerate()
        {
            cases.at(row).draw(random, draws);
        }
        draws
    }
}

impl Cases<'_> {
    pub fn at(&self, row: usize) -> Case<'_> {
        let start = if self.law.uses_inputs {
            row * self.width
        } else {
            0
        };
        Case {
            law: self.law,
            values: &self.values[start..start + self.width],
        }
    }
}

impl Case<'_> {
    pub(super) fn arguments(&self) -> &[f64] {
        &self.values[..self.law.argument_spans.len()]
    }

    /// What a [`Divergence::ClosedInLogs`] takes.
    pub(super) fn logs(&self) -> &[f64] {
        &self.values[self.law.argument_spans.len()..self.law.first_scalar]
    }

    pub(in crate::language) fn is_undefined(&self) -> bool {
        self.arguments().iter().any(|argument| argument.is_nan())
    }

    /// The first argument that is outside its domain: its place, its law's name, its own, and the domain.
    fn fault(
        &self,
        shape: &Shape,
        strictness: Strictness,
    ) -> Option<(usize, &'static str, &'static str, Domain)> {
        let fails = |place: usize, domain: Domain| {
            let (value, previous) = (self.values[place], self.values[place.saturating_sub(1)]);
            let is_excused = value.is_infinite()
                || value
                    == if domain == Domain::Greater {
                        previous
                    } else {
                        0.0
                    };
            !(domain.holds(value, previous) || strictness == Strictness::Lenient && is_excused)
        };
        match shape {
            Shape::Named { law, first } => {
                let mut arguments = (*first..).zip(law.arguments);
                arguments.find_map(|(place, &(name, domain))| {
                    fails(place, domain).then_some((place, law.names[0], name, domain))
                })
            }
            Shape::Mixture { weight, .. } if fails(*weight, Domain::Chance) => {
                Some((*weight, "mixture", "weight", Domain::Chance))
            }
            Shape::Mixture { parts, .. } => {
                parts.iter().find_map(|part| self.fault(part, strictness))
            }
            Shape::Own { .. } => None,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.fault(&self.law.shape, Strictness::Strict).is_none()
    }

    /// Fails if an argument is outside its domain. `place` says at which θ and row.
    pub(in crate::language) fn check(
        &self,
        strictness: Strictness,
        place: impl Fn() -> String,
    ) -> Result<(), Mistake> {
        self.fault(&self.law.shape, strictness)
            .map_or(Ok(()), |(at, law, name, domain)| {
                let (domain, value) = (domain.text(), rounded(self.values[at], 4));
                let value = value.replace("NaN", "undefined");
                Err(self.law.argument_spans[at].mistake(format!(
                    "the {name} of {law} must be {domain}, but it is {value}{}",
                    place()
                )))
            })
    }

    /// The integral of the density; None if it does not converge.
    pub(in crate::language) fn mass(&self) -> Option<f64> {
        let [coarse, mass] = [2, 1].map(|back| self.log_mass(NO_LIMITS, LEVELS - back).exp());
        ((coarse - mass).abs() <= MASS_TOLERANCE * mass || is_one(mass)).then_some(mass)
    }

    /// Fails if a user's density does not integrate to 1.
    pub(in crate::language) fn check_mass(
        &self,
        strictness: Strictness,
        place: impl Fn() -> String,
    ) -> Result<(), Mistake> {
        if !self.law.has_own {
            return Ok(());
        }
        let integral = match self.mass() {
            Some(mass) if !is_one(mass) => format!("is {}", rounded(mass, 5)),
            None if strictness == Strictness::Strict => "does not converge".into(),
            _ => return Ok(()),
        };
        Err(self.law.span.mistake(format!(
            "this density must integrate to 1, but its integral {integral}{}",
            place()
        )))
    }

    /// −∞ where it is undefined.
    pub fn log_densities(&self, at: &Vec<f64>) -> Vec<f64> {
        defined_logs(&self.law.density, at, &self.values[self.law.first_scalar..])
    }

    fn support_of(&self, part: &Shape) -> [f64; 2] {
        part.ends().map(|end| match end {
            End::At(value) => value,
            End::Argument(place) => self.values[place],
        })
    }

    /// The least interval that holds the support.
    pub fn support(&self) -> [f64; 2] {
        let supports = self
            .law
            .shape
            .parts()
            .into_iter()
            .map(|part| self.support_of(part));
        supports.fold([f64::INFINITY, f64::NEG_INFINITY], |hull, [low, high]| {
            [hull[0].min(low), hull[1].max(high)]
        })
    }

    pub(super) fn landmarks(&self) -> Vec<Landmark> {
        let landmark = |part: &Shape| {
            let support = self.support_of(part);
            let bulk = match part {
                Shape::Named { law, first } => (law.bulk)(&self.values[*first..]),
                _ => self.located(support),
            };
            Landmark { support, bulk }
        };
        self.law.shape.parts().into_iter().map(landmark).collect()
    }

    /// A typical value.
    pub(in crate::language) fn centre(&self) -> f64 {
        self.landmarks()[0].bulk.centre
    }

    /// The highest peak of a density, by scanning all orders of magnitude and closing in.
    fn located(&self, [low, high]: [f64; 2]) -> Bulk {
        let place = |t: f64| match (low.is_finite(), high.is_finite()) {
            (false, false) => (t.sinh(), t.cosh().ln()),
            (true, false) => (low + t.exp(), t),
            (false, true) => (high - (-t).exp(), -t),
            (true, true) => (
                low + (high - low) / (1.0 + (-t).exp()),
                -2.0 * (0.5 * t).cosh().ln(),
            ),
        };
        let (mut range, mut bulk) = ((-32.0, 32.0), Bulk::new(0.0, 1.0));
        for _ in 0..12 {
            let grid = linear_grid(range.0, range.1, 65);
            let (at, slopes): (Vec<f64>, Vec<f64>) = grid.iter().map(|&t| place(t)).unzip();
            let logs: Vec<f64> = self
                .log_densities(&at)
                .iter()
                .zip(slopes)
                .map(|(log, slope)| log + slope)
                .collect();
            let top = (0..grid.len())
                .max_by(|&a, &b| logs[a].total_cmp(&logs[b]))
                .unwrap_or(0);
            let is_low = |&k: &usize| logs[k] < logs[top] - 2.0;
            let (first, last) = (
                (0..top).rfind(is_low).unwrap_or(0),
                (top..grid.len()).find(is_low).unwrap_or(grid.len() - 1),
            );
            (range, bulk) = (
                (grid[first], grid[last]),
                Bulk::new(at[top], 0.25 * (at[last] - at[first])),
            );
            if last - first >= 8 {
                break;
            }
        }
        bulk
    }

    /// A rule within `limits` that is cut by the `others` too, with the logarithm of each node's mass.
    fn log_masses(&self, limits: [f64; 2], level: usize, others: &[Case]) -> (Vec<f64>, Vec<f64>) {
        let cutting = others
            .iter()
            .filter(|other| !other.law.is_smooth || other.support() != NO_LIMITS);
        let marks: Vec<Landmark> = [self]
            .into_iter()
            .chain(cutting.filter(|_| !self.law.is_discrete))
            .flat_map(Case::landmarks)
            .collect();
        let Rule { at, weights } = match self.law.is_discrete {
            true => Rule::discrete(&marks, level),
            false => Rule::continuous(
                &marks,
                limits,
                self.law.is_smooth && others.iter().all(|other| other.law.is_smooth),
                level,
            ),
        };
        let logs = self.log_densities(&at).into_iter().zip(weights);
        (at, logs.map(|(log, weight)| log + weight.ln()).collect())
    }

    /// The logarithm of the mass within `limits`.
    pub(in crate::language) fn log_mass(&self, limits: [f64; 2], level: usize) -> f64 {
        log_sum_exp(&self.log_masses(limits, level, &[]).1)
    }

    /// A quadrature rule for averages under the law, whose weights add up to 1.
    pub fn nodes(&self) -> Vec<Node> {
        self.nodes_cut_by(&[])
    }

    /// The same for a function that has the kinks and the ends of some `others`.
    pub fn nodes_cut_by(&self, others: &[Case]) -> Vec<Node> {
        let mut levels =
            (0..LEVELS).map(|level| (level, self.log_masses(NO_LIMITS, level, others)));
        let is_enough = |(level, (_, logs)): &(usize, (_, Vec<f64>))| {
            *level == LEVELS - 1 || log_sum_exp(logs).abs() < 1e-7
        };
        let (_, (at, logs)) = levels.find(is_enough).unwrap_or_default();
        let total = log_sum_exp(&logs);
        let nodes = at.into_iter().zip(logs).map(|(at, log)| Node {
            at,
            weight: (log - total).exp(),
        });
        nodes.filter(|node| node.weight > 1e-30).collect()
    }

    pub(in crate::language) fn draw(&self, random: &mut Generator, draws: &mut [f64]) {
        if !self.is_valid() {
            draws.fill(f64::NAN);
        } else if self.law.has_own {
            let level = if draws.len() > 1 { LEVELS - 1 } else { 2 };
            self.draw_by_table(NO_LIMITS, level, random, draws);
        } else {
            self.draw_named(&self.law.shape, random, draws);
        }
    }

    fn draw_named(&self, shape: &Shape, random: &mut Generator, draws: &mut [f64]) {
        if let Shape::Named { law, first } = shape {
            (law.draw)(&self.values[*first..], random, draws);
        } else if let Shape::Mixture { weight, parts } = shape {
            // Both parts are drawn in full, so that moving the weight changes few observations.
            let mut others = draws.to_vec();
            self.draw_named(&parts[0], random, draws);
            self.draw_named(&parts[1], random, &mut others);
            for (draw, other) in draws.iter_mut().zip(others) {
                *draw = if random.random::<f64>() < self.values[*weight] {
                    *draw
                } else {
                    other
                };
            }
        }
    }

    /// Inverts the distribution function of a rule, with each node's mass spread over its cell.
    pub(in crate::language) fn draw_by_table(
        &self,
        limits: [f64; 2],
        level: usize,
        random: &mut Generator,
        draws: &mut [f64],
    ) {
        let (at, logs) = self.log_masses(limits, level, &[]);
        let (total, mut below) = (log_sum_exp(&logs), vec![0.0]);
        if !total.is_finite() {
            return draws.fill(f64::NAN);
        }
        for (k, log) in logs.iter().enumerate() {
            below.push(below[k] + (log - total).exp());
        }
        let border = |k: usize| 0.5 * (at[k.saturating_sub(1)] + at[k.min(at.len() - 1)]);
        draws.fill_with(|| {
            let share = random.random::<f64>() * below[at.len()];
            let k = below.partition_point(|&mass| mass <= share).min(at.len()) - 1;
            border(k) + (border(k + 1) - border(k)) * (share - below[k]) / (below[k + 1] - below[k])
        });
    }
}
