//! What the formulas of the theory take.

use super::estimate::Estimate;
use super::premises::Premises;
use crate::contract::{Quantity, Value};
use std::collections::BTreeMap;

/// What the formulas need besides quantities.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub n: f64,
    pub premises: &'a Premises,
}

impl Context<'_> {
    /// (a·`fit` + `complexity`/n)/(1−a), the shape of the main theorem.
    pub fn renyi_bound(&self, fit: Estimate, complexity: Estimate) -> Estimate {
        let order = self.premises.order;
        (fit * order + complexity / self.n) / (1.0 - order)
    }

    /// The same, paying log(1/δ) to hold for a dataset with probability 1 − δ.
    pub fn probable_bound(&self, fit: Estimate, complexity: Estimate) -> Estimate {
        self.renyi_bound(
            fit,
            complexity - Estimate::constant(self.premises.delta.ln()),
        )
    }

    /// √(`complexity`/2n), the shape of the bounded-loss theorem.
    pub fn root_bound(&self, complexity: Estimate) -> Estimate {
        (complexity / (2.0 * self.n)).sqrt()
    }
}

/// What is known of a quantity, exactly or by simulation.
#[derive(Clone, Debug)]
pub enum Term {
    Finite(Estimate),
    Infinite(&'static str),
    NegativeInfinite(&'static str),
    Unknown(&'static str),
}

impl Term {
    pub fn exact(quantity: Quantity, value: Value) -> Self {
        match value {
            Value::Finite(value) => Self::Finite(Estimate::of(quantity, value)),
            Value::Infinite(why) => Self::Infinite(why),
            Value::NegativeInfinite(why) => Self::NegativeInfinite(why),
            Value::Unknown(why) => Self::Unknown(why),
        }
    }
}

pub type Terms = BTreeMap<Quantity, Term>;

/// The quantity that stands for the information: `MiUpper` where `Mi` has no value of its own.
pub fn information(terms: &Terms) -> Quantity {
    match terms.get(&Quantity::Mi) {
        None | Some(Term::Unknown(_)) if terms.contains_key(&Quantity::MiUpper) => {
            Quantity::MiUpper
        }
        _ => Quantity::Mi,
    }
}

/// A formula in two quantities, which serves exact and simulated values alike. `Mi` stands for
/// the [`information`].
#[derive(Clone, Copy)]
pub struct Formula(
    pub [Quantity; 2],
    pub fn(&Context, Estimate, Estimate) -> Estimate,
);

impl Formula {
    /// None if an input has no term.
    pub fn apply(&self, context: &Context, terms: &Terms) -> Option<Term> {
        let input = |quantity| match quantity {
            Quantity::Mi => terms.get(&information(terms)),
            _ => terms.get(&quantity),
        };
        Some(match self.0.map(input) {
            [Some(Term::Finite(a)), Some(Term::Finite(b))] => {
                Term::Finite(self.1(context, a.clone(), b.clone()))
            }
            [Some(Term::Infinite(why)), _] | [_, Some(Term::Infinite(why))] => Term::Infinite(why),
            [None, _] | [_, None] => return None,
            [Some(Term::Unknown(why) | Term::NegativeInfinite(why)), _]
            | [_, Some(Term::Unknown(why) | Term::NegativeInfinite(why))] => Term::Unknown(why),
        })
    }
}

/// Turns a negative divergence, or a probability above 1, into the failure that it is.
pub fn refuse_impossible(terms: &mut Terms) {
    use Quantity::*;
    const ROUNDING: f64 = 1e-9;
    for (quantity, term) in terms {
        let most = match quantity {
            Kl | Renyi | KlUnseparated | RenyiUnseparated | KlFloor => f64::INFINITY,
            Hellinger2 | Coverage | Exceedance | ExceedanceMi | SeparatedShare => 1.0,
            _ => continue,
        };
        if let Term::Finite(Estimate { value, .. }) = term
            && (*value < -ROUNDING || *value > most + ROUNDING)
        {
            *term = Term::Unknown("the computation failed: it gave a value that is impossible");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impossible_value_is_a_failure() {
        let values = [
            (Quantity::Kl, -20.0, false),
            (Quantity::Renyi, -1e-17, true),
            (Quantity::Hellinger2, 1.01, false),
            (Quantity::Coverage, 1.0, true),
            (Quantity::Llr, -0.1, true),
        ];
        let mut terms = Terms::from(
            values.map(|(quantity, value, _)| (quantity, Term::exact(quantity, value.into()))),
        );
        refuse_impossible(&mut terms);
        for (quantity, _, stays) in values {
            assert_eq!(matches!(terms[&quantity], Term::Finite(_)), stays);
        }
    }
}
