//! The sum of an expression over many rows, at many θ.
//!
//! Each part is computed as seldom as it can be: what holds no θ once for a dataset, and what holds
//! no row once for a θ. Separated terms need only their sums over the rows. So does a square
//! (Σ aₖ(θ)·tₖ)², whose sum is ‖Ra‖² for the triangular factor R of the columns tₖ: unlike the
//! expanded square, that keeps its digits. Deviances pool in the same way. An edge of the support needs
//! only the row that is nearest to it, and a term in θ and a count alone is computed once for each
//! distinct count. Only what is left is computed for every θ and row.

use super::arithmetic::{MUL, WITHIN, product};
use super::deviance::{DEVIANCE, pooled};
use super::functions::{LOG, LOG_SUM_EXP, LOG1P, ODDS};
use super::graph::{Expr, Lane, Leaf, Uses};
use super::reductions::{sum, sum_of_logs};
use super::separation::{Term, terms};
use super::tape::{Columns, Tape, blocks};
use crate::numerics::cancel::Cancel;
use crate::numerics::moments::dot;

pub struct RowSum {
    /// From a dataset's columns to those that are summed, those of the summaries, and those kept.
    of_rows: Tape,
    summed: usize,
    summaries: Vec<Summary>,
    value: Totals,
    value_and_gradient: Totals,
    /// The sum over the distinct responses. Its columns are how often each occurs, and itself.
    tallied: Option<Box<RowSum>>,
}

/// How the next columns become statistics.
enum Summary {
    /// The factor R of this many.
    TriangularFactor(usize),
    Least,
    /// See [`pooled`].
    Deviances,
}

/// All that a [`RowSum`] needs of a dataset.
pub struct Observations {
    rows: usize,
    statistics: Vec<f64>,
    kept: Columns,
    tallied: Option<Box<Observations>>,
}

impl Observations {
    /// The rows that each θ has to go through: none if the statistics are sufficient.
    pub fn visited_rows(&self) -> usize {
        match &self.tallied {
            _ if !self.kept.is_empty() => self.rows,
            tallied => tallied.as_ref().map_or(0, |tallied| tallied.visited_rows()),
        }
    }
}

/// Computes some totals, each a closed part plus factors × reductions over the rows.
struct Totals {
    /// Over θ: the closed parts, the factors, and then the scalars of `inner`.
    outer: Tape,
    /// Over rows: two operands for each reduction.
    inner: Tape,
    count: usize,
    reductions: Vec<(Reduction, usize)>,
}

#[derive(Clone, Copy)]
enum Reduction {
    /// Σ x·y.
    Dot,
    /// Σ log(x + y), where x is constant.
    Logs,
}

/// A reduction that is added to a total.
struct Addend<'g> {
    total: usize,
    factor: Expr<'g>,
    reduction: Reduction,
    operands: [Expr<'g>; 2],
}

impl RowSum {
    /// The response is the last of the `columns`.
    pub fn new<'g>(
        each: Expr<'g>,
        columns: &[Expr<'g>],
        parameters: &[Expr<'g>],
        is_discrete: bool,
    ) -> Self {
        let (graph, zero) = (each.graph, each.number(0.0));
        let (separated, mixed): (Vec<Term>, Vec<Term>) =
            terms(each).into_iter().partition(Term::is_separated);
        let mut statistics = 0;
        let mut statistic = || {
            statistics += 1;
            graph.leaf(Leaf::Statistic(statistics - 1))
        };
        let mut closed = separated
            .iter()
            .fold(zero, |sum, term| sum + statistic() * term.factor);
        let mut of_rows: Vec<Expr> = separated.iter().map(|term| term.rest).collect();
        let (mut summaries, mut left_over, mut addends) = (Vec::new(), zero, Vec::new());
        let mut of_response = zero;
        for term in mixed {
            let root = term
                .rest
                .operands_of(&MUL)
                .filter(|(x, y)| x == y)
                .map(|(root, _)| terms(root));
            if let Some(root) = root.filter(|root| root.iter().all(Term::is_separated)) {
                for first in 0..root.len() {
                    let entry = root[first..]
                        .iter()
                        .fold(zero, |sum, part| sum + statistic() * part.factor);
                    closed = closed + term.factor * entry.square();
                }
                of_rows.extend(root.iter().map(|part| part.rest));
                summaries.push(Summary::TriangularFactor(root.len()));
            } else if let Some((of_theta, of_row)) = edge(term.rest) {
                closed = closed + term.factor * zero.within(of_theta + statistic());
                of_rows.push(of_row);
                summaries.push(Summary::Least);
            } else if let Some((count, (of_theta, of_row))) = pooling(term.rest) {
                let [total, centre, spread] = [(); 3].map(|()| statistic());
                closed = closed + term.factor * (total.deviance(of_theta + centre) + spread);
                of_rows.extend([count, of_row]);
                summaries.push(Summary::Deviances);
            } else if is_discrete && !term.rest.uses().inputs {
                of_response = of_response + term.factor * term.rest;
            } else {
                left_over = left_over + term.factor * term.rest;
                addends.extend(Addend::all(0, term));
            }
        }
        let value_addends = addends.len();
        for (j, slope) in left_over.gradient(parameters).into_iter().enumerate() {
            if slope != zero {
                addends.extend(Addend::all(
                    j + 1,
                    Term {
                        factor: zero + 1.0,
                        rest: slope,
                    },
                ));
            }
        }
        let operands: Vec<Expr> = addends.iter().flat_map(|addend| addend.operands).collect();
        let kept = Expr::frontier(&operands, |uses| !uses.parameters);
        of_rows.extend(&kept);
        let statistics = graph.leaves(Leaf::Statistic, statistics);
        let totals = |closed: &[Expr<'g>], addends| {
            Totals::new(closed, addends, [parameters, &statistics, &kept])
        };
        let (times, response) = (graph.leaf(Leaf::Input(0)), graph.leaf(Leaf::Variable));
        let tallied = || Self::new(times * of_response, &[times, response], parameters, false);
        Self {
            tallied: (of_response != zero).then(tallied).map(Box::new),
            of_rows: Tape::new(&of_rows, columns, &[]),
            summed: separated.len(),
            summaries,
            value: totals(&[closed], &addends[..value_addends]),
            value_and_gradient: totals(
                &[vec![closed], closed.gradient(parameters)].concat(),
                &addends,
            ),
        }
    }

    /// Whether no θ has to go through the rows.
    pub fn is_closed(&self) -> bool {
        self.value.reductions.is_empty() && self.tallied.is_none()
    }

    pub fn observe(&self, columns: &[Vec<f64>]) -> Observations {
        let rows = columns[0].len();
        let mut computed = self.of_rows.evaluate(columns, &[], rows).into_iter();
        let mut statistics: Vec<f64> = computed
            .by_ref()
            .take(self.summed)
            .map(|column| sum(&column))
            .collect();
        for summary in &self.summaries {
            match *summary {
                Summary::TriangularFactor(width) => {
                    add_triangle(computed.by_ref().take(width).collect(), &mut statistics)
                }
                Summary::Deviances => {
                    let [counts, offsets] = [(); 2].map(|()| computed.next().unwrap_or_default());
                    statistics.extend(pooled(&counts, &offsets));
                }
                Summary::Least => statistics.push(
                    computed
                        .next()
                        .into_iter()
                        .flatten()
                        .fold(f64::INFINITY, f64::min),
                ),
            }
        }
        Observations {
            rows,
            statistics,
            kept: computed.collect(),
            tallied: (self.tallied.as_ref())
                .map(|tallied| Box::new(tallied.observe(&tally(&columns[columns.len() - 1])))),
        }
    }

    /// The sum at each θ. `thetas` has a column for each coordinate.
    pub fn values(&self, data: &Observations, thetas: &[Vec<f64>], cancel: &Cancel) -> Vec<f64> {
        self.totals(|sum| &sum.value, data, thetas, cancel)
            .swap_remove(0)
    }

    /// The same, followed by its derivative in each coordinate.
    pub fn values_and_gradients(
        &self,
        data: &Observations,
        thetas: &[Vec<f64>],
        cancel: &Cancel,
    ) -> Columns {
        self.totals(|sum| &sum.value_and_gradient, data, thetas, cancel)
    }

    fn totals(
        &self,
        which: fn(&Self) -> &Totals,
        data: &Observations,
        thetas: &[Vec<f64>],
        cancel: &Cancel,
    ) -> Columns {
        let mut totals = which(self).at(data, thetas, cancel);
        if let Some((tallied, data)) = self.tallied.as_ref().zip(data.tallied.as_ref()) {
            let more = which(tallied).at(data, thetas, cancel);
            let pairs = totals.iter_mut().flatten().zip(more.iter().flatten());
            pairs.for_each(|(total, more)| *total += more);
        }
        totals
    }
}

/// How often each distinct value occurs, and those values.
fn tally(values: &[f64]) -> [Vec<f64>; 2] {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let runs = sorted.chunk_by(|a, b| a == b);
    let (times, distinct) = runs.map(|run| (run.len() as f64, run[0])).unzip();
    [times, distinct]
}

/// If `rest` is 0 or −∞ by the sign of f(θ) + g(row): f and g.
fn edge(rest: Expr<'_>) -> Option<(Expr<'_>, Expr<'_>)> {
    let (margin, _) = rest
        .operands_of(&WITHIN)
        .filter(|(_, inside)| inside.value() == Some(0.0))?;
    split(margin)
}

/// If `rest` is the deviance of a count at f(θ) + g(row): the count, f and g.
fn pooling(rest: Expr<'_>) -> Option<(Expr<'_>, (Expr<'_>, Expr<'_>))> {
    let (count, log_ratio) = rest.operands_of(&DEVIANCE)?;
    Some((count, split(log_ratio)?))
}

/// If `sum` is f(θ) + g(row): f and g.
fn split(sum: Expr<'_>) -> Option<(Expr<'_>, Expr<'_>)> {
    let zero = sum.number(0.0);
    terms(sum)
        .iter()
        .try_fold((zero, zero), |(of_theta, of_row), term| {
            match term.factor * term.rest {
                part if !part.uses().parameters => Some((of_theta, of_row + part)),
                part if !part.uses().rows() => Some((of_theta + part, of_row)),
                _ => None,
            }
        })
}

/// Appends the rows of R, each from its diagonal on, by modified Gram–Schmidt.
fn add_triangle(mut columns: Columns, entries: &mut Vec<f64>) {
    for first in 0..columns.len() {
        let (done, later) = columns.split_at_mut(first + 1);
        let length = dot(&done[first], &done[first]).sqrt();
        let inverse = if length > 0.0 { length.recip() } else { 0.0 };
        entries.push(length);
        for column in later {
            let entry = dot(&done[first], column) * inverse;
            column
                .iter_mut()
                .zip(&done[first])
                .for_each(|(x, along)| *x -= entry * inverse * along);
            entries.push(entry);
        }
    }
}

impl<'g> Addend<'g> {
    /// The reductions that give the sum of `term`.
    fn all(total: usize, Term { factor, rest }: Term<'g>) -> Vec<Self> {
        let addend = |reduction, x, y| Self {
            total,
            factor,
            reduction,
            operands: [x, y],
        };
        let (zero, one) = (rest.number(0.0), rest.number(1.0));
        match rest.parts() {
            Some((operation, x, _)) if operation == &LOG => vec![addend(Reduction::Logs, zero, x)],
            Some((operation, x, _)) if operation == &LOG1P => vec![addend(Reduction::Logs, one, x)],
            Some((operation, x, y)) if operation == &LOG_SUM_EXP => {
                vec![
                    addend(Reduction::Dot, one, x.larger(y)),
                    addend(Reduction::Logs, one, (x - y).then(&ODDS)),
                ]
            }
            Some((operation, x, y)) if operation == &MUL => vec![addend(Reduction::Dot, x, y)],
            _ => vec![addend(Reduction::Dot, one, rest)],
        }
    }
}

impl Totals {
    fn new<'g>(
        closed: &[Expr<'g>],
        addends: &[Addend<'g>],
        [parameters, statistics, kept]: [&[Expr<'g>]; 3],
    ) -> Self {
        let operands: Vec<Expr> = addends.iter().flat_map(|addend| addend.operands).collect();
        let scalars = Expr::frontier(&operands, |uses: Uses| !uses.rows());
        let factors: Vec<Expr> = addends.iter().map(|addend| addend.factor).collect();
        Self {
            outer: Tape::new(
                &[closed, &factors, &scalars].concat(),
                parameters,
                statistics,
            ),
            inner: Tape::new(&operands, kept, &scalars),
            count: closed.len(),
            reductions: addends
                .iter()
                .map(|addend| (addend.reduction, addend.total))
                .collect(),
        }
    }

    fn at(&self, data: &Observations, thetas: &[Vec<f64>], cancel: &Cancel) -> Columns {
        let count = thetas[0].len();
        let mut totals = self.outer.evaluate(thetas, &data.statistics, count);
        let per_theta = totals.split_off(self.count);
        let (factors, scalars) = per_theta.split_at(self.reductions.len());
        if self.reductions.is_empty() {
            return totals;
        }
        let mut machine = self.inner.machine(data.rows);
        for block in blocks(data.rows).take_while(|_| !cancel.is_raised()) {
            for theta in (0..count).take_while(|_| !cancel.is_raised()) {
                machine.set_scalars(scalars.iter().map(|column| column[theta]));
                machine.run(&data.kept, block.clone());
                for (k, &(reduction, total)) in self.reductions.iter().enumerate() {
                    let operand =
                        |side: usize| machine.output(2 * k + side, &data.kept, block.clone());
                    let reduced = reduction.of(operand(0), operand(1), block.len());
                    totals[total][theta] += product(factors[k][theta], reduced);
                }
            }
        }
        totals
    }
}

impl Reduction {
    #[inline]
    fn of(self, left: Lane, right: Lane, rows: usize) -> f64 {
        let quick = match (self, left, right) {
            (Self::Dot, Lane::Many(xs), Lane::Many(ys)) => dot(xs, ys),
            (Self::Dot, Lane::One(x), Lane::Many(ys))
            | (Self::Dot, Lane::Many(ys), Lane::One(x)) => x * sum(ys),
            (Self::Dot, Lane::One(x), Lane::One(y)) => rows as f64 * x * y,
            (Self::Logs, _, Lane::Many(ys)) => return sum_of_logs(left.at(0), ys),
            (Self::Logs, _, Lane::One(y)) => return rows as f64 * sum_of_logs(left.at(0), &[y]),
        };
        match quick.is_nan() {
            true => (0..rows)
                .map(|row| product(left.at(row), right.at(row)))
                .sum(),
            false => quick,
        }
    }
}
