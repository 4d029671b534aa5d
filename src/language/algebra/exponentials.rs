//! Sums of exponentials, Σ cᵢ·exp(eᵢ), and their quotients. No coefficient cᵢ depends on θ.
//!
//! Every link is such a quotient, and so is whatever arithmetic makes of links. In this form the
//! terms that cancel are seen to, before anything is rounded: 1 − 1/(1 + e⁻ᵘ) is e⁻ᵘ/(1 + e⁻ᵘ).

use super::arithmetic::MUL;
use super::graph::Expr;
use std::collections::BTreeMap;

/// A sum that would take more terms is not formed.
const MOST_TERMS: usize = 16;

/// Σ multiple × part.
#[derive(Clone, Default, PartialEq)]
pub struct Exponent<'g>(BTreeMap<Expr<'g>, f64>);

#[derive(Clone, PartialEq)]
pub struct Term<'g> {
    pub coefficient: Expr<'g>,
    pub exponent: Exponent<'g>,
}

/// Terms with distinct exponents.
pub type Sum<'g> = Vec<Term<'g>>;

#[derive(Clone)]
pub struct Fraction<'g> {
    pub numerator: Sum<'g>,
    pub denominator: Sum<'g>,
}

impl<'g> Exponent<'g> {
    /// This one plus `multiple` × the `other`.
    pub fn plus(&self, multiple: f64, other: &Self) -> Self {
        let mut parts = self.0.clone();
        for (part, own) in &other.0 {
            *parts.entry(*part).or_default() += multiple * own;
        }
        parts.retain(|_, multiple| *multiple != 0.0);
        Self(parts)
    }

    /// The parts that are more than a parameter's own map to its range, and so can be far out.
    pub fn links(&self) -> impl Iterator<Item = Expr<'g>> {
        let is_link = |part: &Expr| part.parts().is_some() || part.uses().rows();
        self.0.keys().copied().filter(is_link)
    }

    pub fn added_to(&self, start: Expr<'g>) -> Expr<'g> {
        let add = |sum, (&part, &multiple): (&Expr<'g>, &f64)| sum + multiple * part;
        self.0.iter().fold(start, add)
    }
}

impl<'g> Term<'g> {
    pub fn new(coefficient: Expr<'g>, exponent: Expr<'g>) -> Self {
        let multiple = exponent
            .operands_of(&MUL)
            .and_then(|(factor, part)| Some((part, factor.value()?)));
        let parts = match (exponent.value(), multiple) {
            (Some(0.0), _) => None,
            (_, multiple) => multiple.or(Some((exponent, 1.0))),
        };
        Self {
            coefficient,
            exponent: Exponent(parts.into_iter().collect()),
        }
    }

    pub fn value(&self) -> Expr<'g> {
        self.coefficient * self.exponent.added_to(self.coefficient.number(0.0)).exp()
    }
}

impl<'g> Fraction<'g> {
    pub fn of_term(term: Term<'g>) -> Self {
        let one = term.coefficient.number(1.0);
        Self {
            numerator: vec![term],
            denominator: vec![Term::new(one, one.number(0.0))],
        }
    }

    /// eˣ/(eˣ + eʸ).
    pub fn share(x: Expr<'g>, y: Expr<'g>) -> Option<Self> {
        let [x, y] = [x, y].map(|exponent| Term::new(x.number(1.0), exponent));
        Some(Self {
            denominator: collected([x.clone(), y])?,
            numerator: vec![x],
        })
    }

    /// Whether it holds no exponential, so that this form has nothing to offer.
    pub fn is_plain(&self) -> bool {
        let mut terms = self.numerator.iter().chain(&self.denominator);
        terms.all(|term| term.exponent.0.is_empty())
    }

    /// Its terms, if its denominator is 1.
    pub fn as_sum(&self) -> Option<&[Term<'g>]> {
        let is_one =
            |term: &Term| term.coefficient.value() == Some(1.0) && term.exponent.0.is_empty();
        matches!(&self.denominator[..], [term] if is_one(term)).then_some(&self.numerator)
    }

    /// This one plus `multiple` × the `other`.
    pub fn plus(&self, multiple: f64, other: &Self) -> Option<Self> {
        let scaled = |term: &Term<'g>| Term {
            coefficient: multiple * term.coefficient,
            exponent: term.exponent.clone(),
        };
        let added = Vec::from_iter(other.numerator.iter().map(scaled));
        if self.denominator == other.denominator {
            return Some(Self {
                numerator: collected(self.numerator.iter().cloned().chain(added))?,
                denominator: self.denominator.clone(),
            });
        }
        let own = products(&self.numerator, &other.denominator);
        Some(Self {
            numerator: collected(own.chain(products(&added, &self.denominator)))?,
            denominator: collected(products(&self.denominator, &other.denominator))?,
        })
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        Some(Self {
            numerator: collected(products(&self.numerator, &other.numerator))?,
            denominator: collected(products(&self.denominator, &other.denominator))?,
        })
    }

    pub fn reciprocal(self) -> Self {
        Self {
            numerator: self.denominator,
            denominator: self.numerator,
        }
    }
}

fn products<'g>(first: &[Term<'g>], second: &[Term<'g>]) -> impl Iterator<Item = Term<'g>> {
    first.iter().flat_map(move |x| {
        second.iter().map(move |y| Term {
            coefficient: x.coefficient * y.coefficient,
            exponent: x.exponent.plus(1.0, &y.exponent),
        })
    })
}

/// Joins equal exponents. Constants that cancel to rounding, as 1 − 0.1 − 0.9 does, leave nothing.
fn collected<'g>(terms: impl IntoIterator<Item = Term<'g>>) -> Option<Sum<'g>> {
    let mut sum = Sum::new();
    for term in terms {
        let Some(known) = sum.iter_mut().find(|known| known.exponent == term.exponent) else {
            sum.push(term);
            continue;
        };
        let (x, y) = (known.coefficient, term.coefficient);
        let cancels = |(x, y): (f64, f64)| (x + y).abs() < 4.0 * f64::EPSILON * x.abs();
        known.coefficient = match x == -y || x.value().zip(y.value()).is_some_and(cancels) {
            true => x.number(0.0),
            false => x + y,
        };
    }
    sum.retain(|term| term.coefficient.value() != Some(0.0));
    (sum.len() <= MOST_TERMS).then_some(sum)
}
