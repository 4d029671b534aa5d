//! A law whose arguments are expressions.

use crate::language::algebra::{Expr, Leaf};
use crate::language::laws::{Divergence, End, Law};
use crate::language::syntax::Span;

/// How a law is put together. Its numbers are places in a list of arguments.
#[derive(Clone)]
pub enum Shape {
    Named {
        law: &'static Law,
        first: usize,
    },
    Mixture {
        weight: usize,
        parts: Box<[Shape; 2]>,
    },
    /// The user's own, whose log density is at this place of [`Formula::own_densities`].
    Own {
        density: usize,
        support: [f64; 2],
    },
}

pub struct Formula<'g> {
    pub shape: Shape,
    pub span: Span,
    pub arguments: Vec<(Expr<'g>, Span)>,
    /// In terms of [`Leaf::Variable`].
    pub own_densities: Vec<Expr<'g>>,
}

impl Shape {
    /// The laws that are mixed, or itself.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Mixture { parts, .. } => parts.iter().flat_map(Self::parts).collect(),
            _ => vec![self],
        }
    }

    pub fn is_discrete(&self) -> bool {
        matches!(self.parts()[0], Self::Named { law, .. } if law.is_discrete)
    }

    pub fn divergence(&self) -> Divergence {
        match self {
            Self::Named { law, .. } => law.divergence,
            _ => Divergence::Summed,
        }
    }

    /// The ends of a part's support, with arguments counted in the whole list.
    pub fn ends(&self) -> [End; 2] {
        match *self {
            Self::Named { law, first } => law.support.map(|end| match end {
                End::Argument(index) => End::Argument(first + index),
                fixed => fixed,
            }),
            Self::Own { support, .. } => support.map(End::At),
            Self::Mixture { .. } => Law::REAL_LINE,
        }
    }
}

impl<'g> Formula<'g> {
    fn end(&self, end: End, like: Expr<'g>) -> Expr<'g> {
        match end {
            End::At(value) => like.number(value),
            End::Argument(index) => self.arguments[index].0,
        }
    }

    /// The ends of the least interval that holds the support, within `limits`. None for infinity.
    pub fn bounds(&self, limits: [Expr<'g>; 2]) -> [Option<Expr<'g>>; 2] {
        let is_finite = |end: &Expr| end.value().is_none_or(f64::is_finite);
        let pick = |side: usize| {
            if side == 0 {
                Expr::smaller
            } else {
                Expr::larger
            }
        };
        [0, 1].map(|side| {
            let parts = self.shape.parts().into_iter();
            let ends: Option<Vec<Expr>> = parts
                .map(|part| Some(self.end(part.ends()[side], limits[0])).filter(is_finite))
                .collect();
            let own = ends.and_then(|ends| ends.into_iter().reduce(pick(side)));
            own.into_iter()
                .chain(Some(limits[side]).filter(is_finite))
                .reduce(pick(1 - side))
        })
    }

    /// Whether an end of the support depends on θ, so that the model is not regular.
    pub fn support_moves(&self) -> bool {
        let moves =
            |end| matches!(end, End::Argument(index) if self.arguments[index].0.uses().parameters);
        self.shape
            .parts()
            .iter()
            .flat_map(|part| part.ends())
            .any(moves)
    }

    /// The arguments and the user's densities.
    pub fn expressions(&self) -> Vec<Expr<'g>> {
        let arguments = self.arguments.iter().map(|argument| argument.0);
        arguments
            .chain(self.own_densities.iter().copied())
            .collect()
    }

    /// The log density at any `y`.
    pub fn log_density(&self, y: Expr<'g>) -> Expr<'g> {
        self.guarded(&self.shape, y, self.inside(&self.shape, y))
    }

    /// The log density at a `y` that is known to lie between the [`bounds`](Self::bounds).
    pub fn log_density_inside(&self, y: Expr<'g>) -> Expr<'g> {
        self.inside(&self.shape, y)
    }

    fn inside(&self, shape: &Shape, y: Expr<'g>) -> Expr<'g> {
        match shape {
            Shape::Named { law, first } => {
                let arguments = self.arguments[*first..][..law.arguments.len()].iter();
                (law.log_density)(y, &Vec::from_iter(arguments.map(|argument| argument.0)))
            }
            Shape::Own { density, .. } if y == y.graph.leaf(Leaf::Variable) => {
                self.own_densities[*density]
            }
            Shape::Own { density, .. } => self.own_densities[*density].at_variable(y),
            Shape::Mixture { weight, parts } => {
                let weight = self.arguments[*weight].0;
                let [first, second] = [&parts[0], &parts[1]]
                    .map(|part| self.guarded(part, y, self.inside(part, nearest_inside(part, y))));
                (weight.log() + first).log_sum_exp(weight.log_complement() + second)
            }
        }
    }

    fn guarded(&self, shape: &Shape, y: Expr<'g>, inside: Expr<'g>) -> Expr<'g> {
        let [low, high] = shape.ends().map(|end| self.end(end, y));
        let margins = [(low, y - low), (high, high - y)].into_iter();
        margins
            .filter(|(end, _)| end.value().is_none_or(f64::is_finite))
            .fold(inside, |density, (_, margin)| density.within(margin))
    }
}

/// Keeps a mixture's part finite where it has no mass, so that it cannot spoil the gradient.
fn nearest_inside<'g>(part: &Shape, y: Expr<'g>) -> Expr<'g> {
    let gap = |end: f64| {
        if part.is_discrete() {
            0.0
        } else {
            1e-150 + f64::EPSILON * end.abs()
        }
    };
    let above = match part.ends()[0] {
        End::At(low) if low.is_finite() => y.larger(y.number(low + gap(low))),
        _ => y,
    };
    match part.ends()[1] {
        End::At(high) if high.is_finite() => above.smaller(y.number(high - gap(high))),
        _ => above,
    }
}
