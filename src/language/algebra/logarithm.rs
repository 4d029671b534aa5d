//! Logarithms that never form the number itself, which may round to 0 or 1, or overflow.
//!
//! A number is kept as factor × exp(exponent). A product adds exponents. A sum is written as a
//! [`Fraction`], whose positive and negative terms are each added by log-sum-exp.

use super::arithmetic::{ADD, DIV, MUL, SUB, operation};
use super::exponentials::{Fraction, Term};
use super::functions::{EXP, EXPM1, INV_LOGIT, LOG, LOG_PHI, LOG1P, PHI, POWER, SQRT, TANH, exp};
use super::graph::{Expr, Lane, Operation};
use crate::numerics::branchless;

/// The nodes that one logarithm looks into. What lies beyond is taken as a plain number.
const MOST_VISITS: usize = 200;

static LOG_ABS: Operation = operation!(|x| branchless::ln(x.abs()), |x, _| 1.0 / x);
/// log(1 − exp(−eˣ)).
static LOG_RISE: Operation = operation!(|x| log_rise(x), |x, _| x.then(&LOG_RISE_SLOPE));
static LOG_RISE_SLOPE: Operation = operation!(
    |x| match exp(x) {
        0.0 => 1.0,
        700.0.. => 0.0,
        rate => rate / branchless::exp_m1(rate),
    },
    |x, _| x.number(f64::NAN)
);
/// x − y, and 0 for equal infinities.
static LEAD: Operation = operation!(|x, y| if x == y { 0.0 } else { x - y }, |x, _, _| [
    x.number(1.0),
    x.number(-1.0)
]);
/// The larger operand. Unlike `max` it is no kink, since it is only part of a smooth whole.
static LEADER: Operation = operation!(|x, y| if x > y { x } else { y }, |x, y, _| {
    let first = 0.5 + 0.5 * LEAD.of(x, y).sign();
    [first, 1.0 - first]
});

#[inline(always)]
fn log_rise(x: f64) -> f64 {
    let rate = exp(x);
    if x < -40.0 {
        x
    } else if rate < 1.0 {
        branchless::ln(-branchless::exp_m1(-rate))
    } else {
        branchless::ln_1p(-exp(-rate))
    }
}

/// factor × exp(exponent).
#[derive(Clone, Copy)]
struct Scaled<'g> {
    factor: Expr<'g>,
    exponent: Expr<'g>,
}

impl<'g> Scaled<'g> {
    fn plain(factor: Expr<'g>) -> Self {
        Self {
            factor,
            exponent: factor.number(0.0),
        }
    }

    fn positive(exponent: Expr<'g>) -> Self {
        Self {
            factor: exponent.number(1.0),
            exponent,
        }
    }

    fn is_plain(self) -> bool {
        self.exponent.value() == Some(0.0)
    }

    fn over(self, other: Self) -> Self {
        Self {
            factor: self.factor / other.factor,
            exponent: self.exponent - other.exponent,
        }
    }

    fn log(self) -> Expr<'g> {
        self.factor.then(&LOG) + self.exponent
    }
}

/// One walk through an expression, with the visits that it has left.
struct Walk(usize);

impl Walk {
    fn visit(&mut self) -> Option<()> {
        self.0 = self.0.checked_sub(1)?;
        Some(())
    }

    fn scaled<'g>(&mut self, number: Expr<'g>) -> Scaled<'g> {
        let opened = self.opened(number).filter(|opened| !opened.is_plain());
        opened.unwrap_or(Scaled::plain(number))
    }

    fn opened<'g>(&mut self, number: Expr<'g>) -> Option<Scaled<'g>> {
        let (operation, left, right) = self.visit().and(number.parts())?;
        Some(if operation == &EXP {
            Scaled::positive(left)
        } else if operation == &PHI {
            Scaled::positive(left.then(&LOG_PHI))
        } else if operation == &MUL {
            let [x, y] = [left, right].map(|operand| self.scaled(operand));
            Scaled {
                factor: x.factor * y.factor,
                exponent: x.exponent + y.exponent,
            }
        } else if operation == &DIV {
            self.scaled(left).over(self.scaled(right))
        } else if operation == &SQRT || operation == &POWER {
            let base = self.scaled(left);
            let power = if operation == &SQRT {
                number.number(0.5)
            } else {
                right
            };
            Scaled {
                factor: base.factor.power(power),
                exponent: power * base.exponent,
            }
        } else if [&ADD, &SUB, &INV_LOGIT, &TANH, &EXPM1].contains(&operation) {
            let fraction = self.fraction(number)?;
            self.of_fraction(&fraction)?
        } else {
            return None;
        })
    }

    /// None if θ enters other than through an exponent.
    fn fraction<'g>(&mut self, number: Expr<'g>) -> Option<Fraction<'g>> {
        self.visit()?;
        let (zero, one) = (number.number(0.0), number.number(1.0));
        let term = |factor: Expr<'g>, exponent| {
            (!factor.uses().parameters).then(|| Fraction::of_term(Term::new(factor, exponent)))
        };
        let Some((operation, left, right)) = number.parts() else {
            return term(number, zero);
        };
        if operation == &ADD {
            self.fraction(left)?.plus(1.0, &self.fraction(right)?)
        } else if operation == &SUB {
            self.fraction(left)?.plus(-1.0, &self.fraction(right)?)
        } else if operation == &MUL {
            self.fraction(left)?.times(&self.fraction(right)?)
        } else if operation == &DIV {
            self.fraction(left)?
                .times(&self.fraction(right)?.reciprocal())
        } else if operation == &INV_LOGIT {
            Fraction::share(left, zero)
        } else if operation == &PHI {
            Fraction::share(left.then(&LOG_PHI), (-left).then(&LOG_PHI))
        } else if operation == &TANH {
            term(-one, zero)?.plus(2.0, &Fraction::share(2.0 * left, zero)?)
        } else if operation == &EXPM1 {
            term(-one, zero)?.plus(1.0, &term(one, left)?)
        } else {
            let Scaled { factor, exponent } = self.scaled(number);
            term(factor, exponent)
        }
    }

    fn of_fraction<'g>(&mut self, fraction: &Fraction<'g>) -> Option<Scaled<'g>> {
        let (above, below) = (&fraction.numerator, &fraction.denominator);
        if fraction.is_plain() || above.is_empty() || below.is_empty() {
            return None;
        }
        let is_positive = |term: &Term| term.coefficient.value().is_some_and(|value| value > 0.0);
        if let [divisor] = &below[..] {
            // Term by term, so that (eᵘ + x)/eᵘ is exactly 1 at x = 0.
            let divided = |term: &Term<'g>| Term {
                coefficient: term.coefficient,
                exponent: term.exponent.plus(-1.0, &divisor.exponent),
            };
            let sum = self.of_sum(&Vec::from_iter(above.iter().map(divided)));
            return Some(sum.over(Scaled::plain(divisor.coefficient)));
        }
        if !above.iter().chain(below).all(is_positive) {
            return Some(self.of_sum(above).over(self.of_sum(below)));
        }
        // Each term's share of the denominator, which is finite even if both are infinite.
        let log_share = |top: &Term<'g>| {
            let relative = |term: &Term<'g>| {
                let start = (term.coefficient / top.coefficient).then(&LOG);
                term.exponent.plus(-1.0, &top.exponent).added_to(start)
            };
            Some(-below.iter().map(relative).reduce(Expr::log_sum_exp)?)
        };
        let shares = above.iter().filter_map(log_share);
        shares.reduce(Expr::log_sum_exp).map(Scaled::positive)
    }

    /// `terms` is not empty.
    fn of_sum<'g>(&mut self, terms: &[Term<'g>]) -> Scaled<'g> {
        let zero = terms[0].coefficient.number(0.0);
        if let [term] = terms {
            return Scaled {
                factor: term.coefficient,
                exponent: term.exponent.added_to(zero),
            };
        }
        // Such as a + b·x with positive a and b, which is quicker as it stands and loses nothing.
        if terms.iter().all(|term| term.exponent.links().count() == 0)
            && terms.iter().any(|term| term.coefficient.value().is_none())
        {
            return Scaled::plain(terms.iter().fold(zero, |sum, term| sum + term.value()));
        }
        let log_total = |sign: f64| {
            let log = |term: &Term<'g>| {
                let part = LEADER.of(zero, sign * term.coefficient);
                (part != zero).then(|| term.exponent.added_to(part.then(&LOG)))
            };
            terms.iter().filter_map(log).reduce(Expr::log_sum_exp)
        };
        match [1.0, -1.0].map(log_total) {
            [Some(gain), Some(loss)] => self.difference(gain, loss),
            [Some(gain), None] => Scaled::positive(gain),
            [None, loss] => loss.map_or(Scaled::plain(zero), |exponent| Scaled {
                factor: zero - 1.0,
                exponent,
            }),
        }
    }

    /// eˣ − eʸ = ±exp(the larger) × (1 − exp(−|x − y|)).
    fn difference<'g>(&mut self, x: Expr<'g>, y: Expr<'g>) -> Scaled<'g> {
        let lead = self.scaled(match x.value().or(y.value()) {
            Some(_) => x - y,
            None => LEAD.of(x, y),
        });
        let factor = lead.factor.sign();
        let larger = match factor.value() {
            Some(1.0) => x,
            Some(_) => y,
            None => LEADER.of(x, y),
        };
        let log_lead = lead.factor.then(&LOG_ABS) + lead.exponent;
        Scaled {
            factor,
            exponent: larger + log_lead.then(&LOG_RISE),
        }
    }
}

impl<'g> Expr<'g> {
    pub fn log(self) -> Self {
        Walk(MOST_VISITS).scaled(self).log()
    }

    /// The logarithm of the number as it is computed, for one that is known to be moderate.
    pub fn plain_log(self) -> Self {
        self.then(&LOG)
    }

    /// log(1 − x).
    pub fn log_complement(self) -> Self {
        match self.operands_of(&PHI) {
            Some((x, _)) => (-x).then(&LOG_PHI),
            None => (-self).log1p(),
        }
    }

    pub fn log1p(self) -> Self {
        match Walk(MOST_VISITS).scaled(1.0 + self) {
            sum if sum.is_plain() => self.plain_log1p(),
            sum => sum.log(),
        }
    }

    pub fn plain_log1p(self) -> Self {
        self.then(&LOG1P)
    }

    /// A quotient in which an exponential above and below is cancelled, so that it is never ∞/∞:
    /// xʰ/(kʰ + xʰ) becomes 1/((k/x)ʰ + 1).
    pub fn over(self, divisor: Self) -> Self {
        let cancelled = || {
            let walk = &mut Walk(MOST_VISITS);
            let below = walk.fraction(divisor)?;
            let below = below.as_sum().filter(|terms| terms.len() > 1)?;
            let links = Vec::from_iter(below.iter().flat_map(|term| term.exponent.links()));
            let (mut pending, mut rest) = (vec![self], self.number(1.0));
            let mut common = Term::new(rest, self.number(0.0)).exponent;
            while let Some(factor) = pending.pop() {
                walk.visit()?;
                let shared = factor
                    .operands_of(&EXP)
                    .map(|(exponent, _)| Term::new(rest, exponent).exponent)
                    .filter(|exponent| exponent.links().any(|link| links.contains(&link)));
                match (shared, factor.operands_of(&MUL)) {
                    (Some(exponent), _) => common = common.plus(1.0, &exponent),
                    (_, Some((left, right))) => pending.extend([left, right]),
                    _ => rest = rest * factor,
                }
            }
            common.links().next()?;
            let reduced = |term: &Term<'g>| Term {
                coefficient: term.coefficient,
                exponent: term.exponent.plus(-1.0, &common),
            };
            let values = below.iter().map(|term| reduced(term).value());
            Some(rest / values.reduce(|sum, value| sum + value)?)
        };
        cancelled().unwrap_or_else(|| self / divisor)
    }
}
