//! Writes one row's log-likelihood as Σ factor(θ) × rest.
//!
//! Where the rest holds no θ, its sum over the rows is a sufficient statistic.

use super::arithmetic::{ADD, MUL, SUB, WITHIN};
use super::graph::Expr;
use std::collections::BTreeMap;

/// An expression that would take more terms is left whole.
const MOST_TERMS: usize = 48;

#[derive(Clone, Copy)]
pub struct Term<'g> {
    /// The same in every row.
    pub factor: Expr<'g>,
    pub rest: Expr<'g>,
}

impl Term<'_> {
    pub fn is_separated(&self) -> bool {
        !self.rest.uses().parameters
    }
}

/// Terms with distinct rests, which add up to `whole`.
pub fn terms(whole: Expr<'_>) -> Vec<Term<'_>> {
    let is_plain = |part: Expr| !(part.uses().parameters && part.uses().rows());
    let one = whole.number(1.0);
    let mut known: BTreeMap<Expr, Vec<Term>> = BTreeMap::new();
    for part in Expr::ancestry(&[whole], is_plain) {
        let opened =
            part.parts()
                .filter(|_| !is_plain(part))
                .and_then(|(operation, left, right)| {
                    let (lefts, rights) = (&known[&left], &known[&right]);
                    if operation == &ADD {
                        Some(joined(lefts, rights))
                    } else if operation == &SUB {
                        Some(joined(lefts, &scaled(rights, -one)))
                    } else if operation == &WITHIN {
                        let edge = part.number(0.0).within(left);
                        Some(joined(rights, &[unopened(edge)]))
                    } else if operation == &MUL {
                        product(left, rights).or_else(|| product(right, lefts))
                    } else {
                        None
                    }
                });
        let opened = opened.filter(|terms| terms.len() <= MOST_TERMS);
        known.insert(part, opened.unwrap_or_else(|| vec![unopened(part)]));
    }
    known.remove(&whole).unwrap_or_default()
}

fn unopened(part: Expr<'_>) -> Term<'_> {
    let one = part.number(1.0);
    match part.uses().rows() {
        true => Term {
            factor: one,
            rest: part,
        },
        false => Term {
            factor: part,
            rest: one,
        },
    }
}

/// `multiplier` × `terms`, if the multiplier is of θ alone, or of the row alone and they are separated.
fn product<'g>(multiplier: Expr<'g>, terms: &[Term<'g>]) -> Option<Vec<Term<'g>>> {
    if !multiplier.uses().rows() {
        return Some(scaled(terms, multiplier));
    }
    let stays_separated = !multiplier.uses().parameters && terms.iter().all(Term::is_separated);
    let times = |term: &Term<'g>| Term {
        rest: multiplier * term.rest,
        ..*term
    };
    stays_separated.then(|| terms.iter().map(times).collect())
}

fn scaled<'g>(terms: &[Term<'g>], multiplier: Expr<'g>) -> Vec<Term<'g>> {
    terms
        .iter()
        .map(|term| Term {
            factor: multiplier * term.factor,
            ..*term
        })
        .collect()
}

fn joined<'g>(first: &[Term<'g>], second: &[Term<'g>]) -> Vec<Term<'g>> {
    let mut terms = first.to_vec();
    for term in second {
        match terms.iter_mut().find(|known| known.rest == term.rest) {
            Some(known) => known.factor = known.factor + term.factor,
            None => terms.push(*term),
        }
    }
    terms
}
