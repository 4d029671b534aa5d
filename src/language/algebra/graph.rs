//! A graph in which equal subexpressions are one node, and constants are folded.
//!
//! A node's operands come before it, so every pass is a loop and none recurses.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    /// A coordinate of θ, on its unconstrained scale.
    Parameter(usize),
    Input(usize),
    /// What a law is the law of: for the model, the response.
    Variable,
    /// A number that sums up the rows.
    Statistic(usize),
}

/// The kinds of leaf that an expression depends on. A statistic counts as a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Uses {
    pub parameters: bool,
    pub inputs: bool,
    pub variable: bool,
}

impl Uses {
    pub fn rows(self) -> bool {
        self.inputs || self.variable
    }
}

/// An operand of a whole block.
#[derive(Clone, Copy)]
pub enum Lane<'a> {
    Many(&'a [f64]),
    One(f64),
}

impl Lane<'_> {
    #[inline]
    pub fn at(self, row: usize) -> f64 {
        match self {
            Self::Many(values) => values[row],
            Self::One(value) => value,
        }
    }
}

/// A function of one number or two. A function of one gets it as both operands.
pub struct Operation {
    pub at: fn(f64, f64) -> f64,
    pub apply: fn(Lane, Lane, &mut [f64]),
    /// Its derivative in each operand, from the operands and its value.
    pub slopes: for<'g> fn(Expr<'g>, Expr<'g>, Expr<'g>) -> [Expr<'g>; 2],
}

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Operation {}

impl Hash for Operation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Constant(u64),
    Leaf(Leaf),
    Applied(&'static Operation, usize, usize),
}

#[derive(Default)]
pub struct Graph {
    nodes: RefCell<Vec<(Node, Uses)>>,
    places: RefCell<HashMap<Node, usize>>,
}

/// A node of a graph. Expressions are ordered as they were made.
#[derive(Clone, Copy)]
pub struct Expr<'g> {
    pub graph: &'g Graph,
    place: usize,
}

impl PartialEq for Expr<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl Eq for Expr<'_> {}

impl PartialOrd for Expr<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Expr<'_> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.place.cmp(&other.place)
    }
}

impl Graph {
    pub fn size(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub fn constant(&self, value: f64) -> Expr<'_> {
        self.node(Node::Constant((value + 0.0).to_bits()), Uses::default())
    }

    pub fn leaf(&self, leaf: Leaf) -> Expr<'_> {
        let uses = Uses {
            parameters: matches!(leaf, Leaf::Parameter(_) | Leaf::Statistic(_)),
            inputs: matches!(leaf, Leaf::Input(_)),
            variable: leaf == Leaf::Variable,
        };
        self.node(Node::Leaf(leaf), uses)
    }

    /// The first `count` leaves of a kind.
    pub fn leaves(&self, kind: fn(usize) -> Leaf, count: usize) -> Vec<Expr<'_>> {
        (0..count).map(|index| self.leaf(kind(index))).collect()
    }

    fn node(&self, node: Node, uses: Uses) -> Expr<'_> {
        let place = *self.places.borrow_mut().entry(node).or_insert_with(|| {
            self.nodes.borrow_mut().push((node, uses));
            self.size() - 1
        });
        Expr { graph: self, place }
    }
}

impl Operation {
    pub fn of<'g>(&'static self, left: Expr<'g>, right: Expr<'g>) -> Expr<'g> {
        if let Some((x, y)) = left.value().zip(right.value()) {
            return left.graph.constant((self.at)(x, y));
        }
        let (a, b) = (left.uses(), right.uses());
        let uses = Uses {
            parameters: a.parameters || b.parameters,
            inputs: a.inputs || b.inputs,
            variable: a.variable || b.variable,
        };
        left.graph
            .node(Node::Applied(self, left.place, right.place), uses)
    }
}

impl<'g> Expr<'g> {
    fn node(self) -> Node {
        self.graph.nodes.borrow()[self.place].0
    }

    pub fn uses(self) -> Uses {
        self.graph.nodes.borrow()[self.place].1
    }

    /// Its value, if it is constant.
    pub fn value(self) -> Option<f64> {
        match self.node() {
            Node::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// A constant in the same graph.
    pub fn number(self, value: f64) -> Self {
        self.graph.constant(value)
    }

    /// Its operation and operands, unless it is a constant or a leaf.
    pub fn parts(self) -> Option<(&'static Operation, Self, Self)> {
        let Node::Applied(operation, left, right) = self.node() else {
            return None;
        };
        Some((
            operation,
            Self {
                place: left,
                ..self
            },
            Self {
                place: right,
                ..self
            },
        ))
    }

    /// Its operands, if it is this `operation`.
    pub fn operands_of(self, operation: &Operation) -> Option<(Self, Self)> {
        let (own, left, right) = self.parts()?;
        (own == operation).then_some((left, right))
    }

    /// All that `roots` are made of, operands first, without looking inside those that are `whole`.
    pub fn ancestry(roots: &[Self], whole: impl Fn(Self) -> bool) -> Vec<Self> {
        let (mut seen, mut pending) = (BTreeSet::new(), roots.to_vec());
        while let Some(next) = pending.pop() {
            if seen.insert(next.place)
                && !whole(next)
                && let Some((_, left, right)) = next.parts()
            {
                pending.extend([left, right]);
            }
        }
        seen.into_iter()
            .map(|place| Self { place, ..roots[0] })
            .collect()
    }

    /// The largest parts of `roots` that are not constant and pass `test`.
    pub fn frontier(roots: &[Self], test: impl Fn(Uses) -> bool) -> Vec<Self> {
        let passes = |part: Self| part.value().is_none() && test(part.uses());
        Self::ancestry(roots, passes)
            .into_iter()
            .filter(|&part| passes(part))
            .collect()
    }

    /// The same expression with `value` in the place of [`Leaf::Variable`].
    pub fn at_variable(self, value: Self) -> Self {
        let mut changed = BTreeMap::from([(self.graph.leaf(Leaf::Variable).place, value)]);
        for part in Self::ancestry(&[self], |part| !part.uses().variable) {
            if let Some((operation, left, right)) = part.parts().filter(|_| part.uses().variable) {
                let [left, right] =
                    [left, right].map(|old| changed.get(&old.place).copied().unwrap_or(old));
                changed.insert(part.place, operation.of(left, right));
            }
        }
        changed.get(&self.place).copied().unwrap_or(self)
    }
}
