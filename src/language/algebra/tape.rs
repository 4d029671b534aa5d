//! Expressions as a flat list of steps, each of which runs over a block of rows.

use super::arithmetic::{ADD, MUL, product};
use super::graph::{Expr, Lane, Operation};
use std::collections::BTreeMap;
use std::ops::Range;

/// The rows of one block. The registers that are in use together then stay in the cache.
pub const BLOCK: usize = 256;

/// Columns of one length.
pub type Columns = Vec<Vec<f64>>;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Scalar(usize),
    Column(usize),
    Register(usize),
}

enum Step {
    Apply(&'static Operation, Place, Place),
    /// scalar × the first + the second, of which dot products are made.
    Accumulate(usize, Place, Place),
}

/// Computes some expressions from columns, which differ between rows, and scalars, which do not.
pub struct Tape {
    /// The given scalars, then the constants and what follows from scalars alone.
    scalars: Vec<f64>,
    scalar_steps: Vec<(&'static Operation, usize, usize, usize)>,
    /// Each with the register that it writes.
    steps: Vec<(Step, usize)>,
    registers: usize,
    outputs: Vec<Place>,
}

/// A tape with room to run in.
pub struct Machine<'t> {
    tape: &'t Tape,
    scalars: Vec<f64>,
    registers: Columns,
}

impl Tape {
    /// `outputs` must be made of constants, `columns` and `scalars` alone.
    pub fn new<'g>(outputs: &[Expr<'g>], columns: &[Expr<'g>], scalars: &[Expr<'g>]) -> Self {
        let mut tape = Self {
            scalars: vec![0.0; scalars.len()],
            scalar_steps: vec![],
            steps: vec![],
            registers: 0,
            outputs: vec![],
        };
        let given_columns = columns
            .iter()
            .enumerate()
            .map(|(j, &expr)| (expr, Place::Column(j)));
        let given_scalars = scalars
            .iter()
            .enumerate()
            .map(|(j, &expr)| (expr, Place::Scalar(j)));
        let mut places: BTreeMap<Expr, Place> = given_columns.chain(given_scalars).collect();
        let mut order = Expr::ancestry(outputs, |expr| places.contains_key(&expr));
        order.retain(|expr| !places.contains_key(expr));
        let mut readers: BTreeMap<Expr, usize> = BTreeMap::new();
        let operands = order
            .iter()
            .filter_map(|expr| expr.parts())
            .flat_map(|(_, left, right)| [left, right]);
        operands
            .chain(outputs.iter().copied())
            .for_each(|expr| *readers.entry(expr).or_default() += 1);

        let mut free = Vec::new();
        // A scalar × a column that is read once waits, in case a sum takes it up.
        let mut waiting: BTreeMap<Expr, (usize, Place)> = BTreeMap::new();
        let summed_once = |expr: Expr| readers[&expr] == 1;
        let mut fusable: Vec<Expr> = order
            .iter()
            .filter_map(|expr| expr.operands_of(&ADD))
            .filter(|&(left, right)| left.uses() == right.uses() && summed_once(right))
            .map(|(_, right)| right)
            .collect();
        fusable.sort();
        for expr in order {
            let Some((operation, left, right)) = expr.parts() else {
                places.insert(
                    expr,
                    tape.new_scalar(expr.value().expect("every leaf is given")),
                );
                continue;
            };
            let step = match (
                waiting.remove(&right),
                places[&left],
                places.get(&right).copied(),
            ) {
                (Some((factor, column)), sum, _) => Step::Accumulate(factor, column, sum),
                (_, Place::Scalar(x), Some(Place::Scalar(y))) => {
                    tape.scalar_steps
                        .push((operation, x, y, tape.scalars.len()));
                    places.insert(expr, tape.new_scalar(0.0));
                    continue;
                }
                (_, Place::Scalar(factor), Some(column @ Place::Column(_)))
                | (_, column @ Place::Column(_), Some(Place::Scalar(factor)))
                    if operation == &MUL && fusable.binary_search(&expr).is_ok() =>
                {
                    waiting.insert(expr, (factor, column));
                    continue;
                }
                (_, x, _) => Step::Apply(operation, x, places[&right]),
            };
            places.insert(expr, tape.push(step, free.pop()));
            for operand in [left, right] {
                let left_to_read = readers.entry(operand).or_default();
                *left_to_read -= 1;
                if let (0, Some(&Place::Register(register))) = (*left_to_read, places.get(&operand))
                {
                    free.push(register);
                }
            }
        }
        tape.outputs = outputs.iter().map(|output| places[output]).collect();
        tape
    }

    fn new_scalar(&mut self, value: f64) -> Place {
        self.scalars.push(value);
        Place::Scalar(self.scalars.len() - 1)
    }

    fn push(&mut self, step: Step, free: Option<usize>) -> Place {
        let register = free.unwrap_or(self.registers);
        self.registers = self.registers.max(register + 1);
        self.steps.push((step, register));
        Place::Register(register)
    }

    /// A machine for blocks of up to `rows` rows.
    pub fn machine(&self, rows: usize) -> Machine<'_> {
        Machine {
            tape: self,
            scalars: self.scalars.clone(),
            registers: vec![vec![0.0; rows.min(BLOCK)]; self.registers],
        }
    }

    /// Every output, at each of the first `rows` rows.
    pub fn evaluate(&self, columns: &[Vec<f64>], scalars: &[f64], rows: usize) -> Columns {
        let mut machine = self.machine(rows);
        machine.set_scalars(scalars.iter().copied());
        let mut results: Columns = self
            .outputs
            .iter()
            .map(|_| Vec::with_capacity(rows))
            .collect();
        for block in blocks(rows) {
            machine.run(columns, block.clone());
            for (k, result) in results.iter_mut().enumerate() {
                match machine.output(k, columns, block.clone()) {
                    Lane::Many(values) => result.extend_from_slice(values),
                    Lane::One(value) => result.resize(block.end, value),
                }
            }
        }
        results
    }
}

pub fn blocks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows.div_ceil(BLOCK)).map(move |block| block * BLOCK..rows.min((block + 1) * BLOCK))
}

impl Machine<'_> {
    pub fn set_scalars(&mut self, values: impl Iterator<Item = f64>) {
        self.scalars
            .iter_mut()
            .zip(values)
            .for_each(|(scalar, value)| *scalar = value);
        for &(operation, x, y, result) in &self.tape.scalar_steps {
            self.scalars[result] = (operation.at)(self.scalars[x], self.scalars[y]);
        }
    }

    pub fn run(&mut self, columns: &[Vec<f64>], block: Range<usize>) {
        for (step, register) in &self.tape.steps {
            let mut written = std::mem::take(&mut self.registers[*register]);
            let results = &mut written[..block.len()];
            let lane = |place| self.lane(place, columns, block.clone());
            match *step {
                Step::Apply(operation, x, y) => (operation.apply)(lane(x), lane(y), results),
                Step::Accumulate(factor, x, y) => {
                    accumulate(self.scalars[factor], lane(x), lane(y), results)
                }
            }
            self.registers[*register] = written;
        }
    }

    /// An output of the block that was just run.
    #[inline]
    pub fn output<'a>(
        &'a self,
        index: usize,
        columns: &'a [Vec<f64>],
        block: Range<usize>,
    ) -> Lane<'a> {
        self.lane(self.tape.outputs[index], columns, block)
    }

    #[inline]
    fn lane<'a>(&'a self, place: Place, columns: &'a [Vec<f64>], block: Range<usize>) -> Lane<'a> {
        match place {
            Place::Scalar(j) => Lane::One(self.scalars[j]),
            Place::Column(j) => Lane::Many(&columns[j][block]),
            Place::Register(j) => Lane::Many(&self.registers[j][..block.len()]),
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn accumulate(factor: f64, column: Lane, sum: Lane, results: &mut [f64]) {
    if let (Lane::Many(xs), Lane::Many(ys)) = (column, sum) {
        for ((result, x), y) in results.iter_mut().zip(xs).zip(ys) {
            *result = product(factor, *x) + y;
        }
    } else {
        for (i, result) in results.iter_mut().enumerate() {
            *result = product(factor, column.at(i)) + sum.at(i);
        }
    }
}
