//! The operators, with the simplifications that keep derivatives small.

use super::graph::{Expr, Lane, Operation};
use std::collections::BTreeMap;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// An [`Operation`] from its formula on numbers and its derivatives on expressions.
macro_rules! operation {
    (|$x:ident| $value:expr, |$operand:pat_param, $result:pat_param| $slope:expr) => {{
        #[inline(always)]
        fn at($x: f64, _: f64) -> f64 {
            $value
        }
        #[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
        fn apply(operand: Lane, _same: Lane, results: &mut [f64]) {
            match operand {
                Lane::Many(xs) => {
                    for (result, x) in results.iter_mut().zip(xs) {
                        *result = at(*x, *x);
                    }
                }
                Lane::One(x) => results.fill(at(x, x)),
            }
        }
        Operation {
            at,
            apply,
            slopes: |$operand, same, $result| [$slope, same.number(0.0)],
        }
    }};
    (|$x:ident, $y:ident| $value:expr, $slopes:expr) => {{
        #[inline(always)]
        fn at($x: f64, $y: f64) -> f64 {
            $value
        }
        #[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
        fn apply(left: Lane, right: Lane, results: &mut [f64]) {
            match (left, right) {
                (Lane::Many(xs), Lane::Many(ys)) => {
                    for ((result, x), y) in results.iter_mut().zip(xs).zip(ys) {
                        *result = at(*x, *y);
                    }
                }
                (Lane::Many(xs), Lane::One(y)) => {
                    for (result, x) in results.iter_mut().zip(xs) {
                        *result = at(*x, y);
                    }
                }
                (Lane::One(x), Lane::Many(ys)) => {
                    for (result, y) in results.iter_mut().zip(ys) {
                        *result = at(x, *y);
                    }
                }
                (Lane::One(x), Lane::One(y)) => results.fill(at(x, y)),
            }
        }
        Operation {
            at,
            apply,
            slopes: $slopes,
        }
    }};
}
pub(super) use operation;

pub static ADD: Operation = operation!(|x, y| x + y, |x, _, _| [x.number(1.0); 2]);
pub static SUB: Operation = operation!(|x, y| x - y, |x, _, _| [x.number(1.0), x.number(-1.0)]);
pub static MUL: Operation = operation!(|x, y| product(x, y), |x, y, _| [y, x]);
pub static DIV: Operation = operation!(|x, y| x / y, |_, y, z| [1.0 / y, -(z * (1.0 / y))]);
/// The second operand, or −∞ where the first is negative.
pub static WITHIN: Operation = operation!(
    |margin, x| if margin >= 0.0 { x } else { f64::NEG_INFINITY },
    |x, _, _| [x.number(0.0), x.number(1.0)]
);
pub static MAX: Operation =
    operation!(|x, y| if x > y || x.is_nan() { x } else { y }, |x, y, _| {
        let first = 0.5 + 0.5 * (x - y).sign();
        [first, 1.0 - first]
    });
static SIGN: Operation = operation!(|x| f64::from(x > 0.0) - f64::from(x < 0.0), |x, _| x
    .number(0.0));

/// x·y, where 0 × ∞ is 0. That is the limit in y·log p at y = 0, and in the slope of √(a·x) at x = 0.
#[inline(always)]
pub fn product(x: f64, y: f64) -> f64 {
    let plain = x * y;
    if plain.is_nan() & !(x.is_nan() | y.is_nan()) {
        0.0
    } else {
        plain
    }
}

impl<'g> Add for Expr<'g> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self.value(), other.value()) {
            (Some(0.0), _) => other,
            (_, Some(0.0)) => self,
            _ => ADD.of(self.min(other), self.max(other)),
        }
    }
}

impl<'g> Sub for Expr<'g> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        match (self.value(), other.value()) {
            (Some(0.0), _) => -other,
            (_, Some(0.0)) => self,
            _ => SUB.of(self, other),
        }
    }
}

impl<'g> Mul for Expr<'g> {
    type Output = Self;

    /// A constant factor goes first, and joins another that is there.
    fn mul(self, other: Self) -> Self {
        match (self.value(), other.value(), other.operands_of(&MUL)) {
            (None, Some(_), _) => other * self,
            (Some(0.0), None, _) => self,
            (Some(1.0), ..) => other,
            (Some(_), _, Some((factor, rest))) if factor.value().is_some() => {
                (self * factor) * rest
            }
            (Some(_), ..) => MUL.of(self, other),
            (None, None, _) => MUL.of(self.min(other), self.max(other)),
        }
    }
}

impl<'g> Div for Expr<'g> {
    type Output = Self;

    /// A divisor that varies less than the quotient is inverted once, and becomes a factor.
    fn div(self, other: Self) -> Self {
        let quotient = DIV.of(self, other);
        match quotient.uses() == other.uses() {
            true => quotient,
            false => self * DIV.of(self.number(1.0), other),
        }
    }
}

impl<'g> Neg for Expr<'g> {
    type Output = Self;

    fn neg(self) -> Self {
        self.number(-1.0) * self
    }
}

macro_rules! with_numbers {
    ($($operator:ident $method:ident),*) => {$(
        impl<'g> $operator<f64> for Expr<'g> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.$method(self.number(other))
            }
        }

        impl<'g> $operator<Expr<'g>> for f64 {
            type Output = Expr<'g>;

            fn $method(self, other: Expr<'g>) -> Expr<'g> {
                other.number(self).$method(other)
            }
        }
    )*};
}
with_numbers!(Add add, Sub sub, Mul mul, Div div);

impl<'g> Expr<'g> {
    pub fn square(self) -> Self {
        self * self
    }

    pub fn sign(self) -> Self {
        SIGN.of(self, self)
    }

    pub fn larger(self, other: Self) -> Self {
        MAX.of(self, other)
    }

    pub fn smaller(self, other: Self) -> Self {
        -(-self).larger(-other)
    }

    /// This log density, where `margin` is not negative.
    pub fn within(self, margin: Self) -> Self {
        WITHIN.of(margin, self)
    }

    /// Its derivative in each of some parameters, by one sweep from the result back.
    pub fn gradient(self, parameters: &[Self]) -> Vec<Self> {
        let zero = self.number(0.0);
        let mut adjoints = BTreeMap::from([(self, self.number(1.0))]);
        for part in Self::ancestry(&[self], |part| !part.uses().parameters)
            .into_iter()
            .rev()
        {
            let (Some(&adjoint), Some((operation, left, right))) = (
                adjoints.get(&part).filter(|&&adjoint| adjoint != zero),
                part.parts(),
            ) else {
                continue;
            };
            for (operand, slope) in [left, right]
                .into_iter()
                .zip((operation.slopes)(left, right, part))
            {
                if operand.uses().parameters {
                    let sum = adjoints.entry(operand).or_insert(zero);
                    *sum = *sum + adjoint * slope;
                }
            }
        }
        parameters
            .iter()
            .map(|leaf| adjoints.get(leaf).copied().unwrap_or(zero))
            .collect()
    }
}
