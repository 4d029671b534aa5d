//! The parts of the saddle-point form of a density (Loader, 2000).
//!
//! A log density is then −deviance − slowly growing terms. None of these is large unless the result
//! is, where the textbook form subtracts numbers of size x·log x.

use super::arithmetic::operation;
use super::graph::{Expr, Lane, Operation};
use crate::numerics::branchless::{exp_less, ln_1p};
use crate::numerics::stirling::{ln_width, log_gap};
use std::sync::LazyLock;

/// See [`Expr::deviance`]. The count never depends on θ.
pub static DEVIANCE: Operation = operation!(|count, r| deviance(count, r), |count, r, _| [
    count.number(f64::NAN),
    SURPLUS.of(count, r)
]);
/// The mean less the count.
static SURPLUS: Operation =
    operation!(|count, r| surplus(count, r), |x, _, _| [x.number(f64::NAN);
        2]);
static UNIT: Operation = operation!(|count| unit(count), |x, _| x.number(f64::NAN));
static FACTORIAL_REST: Operation =
    operation!(|x| factorial_rest(x), |x, _| x.then(&FACTORIAL_REST_SLOPE));
static FACTORIAL_REST_SLOPE: Operation = operation!(
    |x| if x > 0.0 {
        x.recip() - log_gap(x)
    } else {
        f64::NAN
    },
    |x, _| x.number(f64::NAN)
);

static HELD: Operation = operation!(|x| x, |x, _| x.number(0.0));
static VARIATION: Operation = operation!(|_x| 0.0, |x, _| x.number(1.0));
/// These four are only used inside what is held, so they need no slope and are no kink.
static LESSER: Operation = operation!(|x, y| if x < y { x } else { y }, |x, _, _| [x
    .number(f64::NAN);
    2]);
static GREATER: Operation = operation!(|x, y| if x > y { x } else { y }, |x, _, _| [x
    .number(f64::NAN);
    2]);
static SIGNED_LOG1P: Operation =
    operation!(|x| ln_1p(x.abs()).copysign(x), |x, _| x.number(f64::NAN));
static LOG1P_EXCESS: Operation = operation!(
    |x, log| if x.abs() < 1e-3 {
        x * x * (0.5 - x * (1.0 / 3.0 - x * (0.25 - x * (0.2 - x / 6.0))))
    } else {
        x - log
    },
    |x, _, _| [x.number(f64::NAN); 2]
);

/// Small counts, of which a table has many, are looked up.
fn factorial_rest(x: f64) -> f64 {
    fn rest(x: f64) -> f64 {
        if x == 0.0 { 0.0 } else { ln_width(x) + x.ln() }
    }
    static SMALL: LazyLock<[f64; 256]> = LazyLock::new(|| std::array::from_fn(|k| rest(k as f64)));
    let count = x as u8;
    if f64::from(count) == x {
        SMALL[usize::from(count)]
    } else {
        rest(x)
    }
}

#[inline(always)]
fn unit(count: f64) -> f64 {
    if count == 0.0 { 1.0 } else { count }
}

#[inline(always)]
fn surplus(count: f64, r: f64) -> f64 {
    let value = unit(count) * exp_less(r, if count == 0.0 { 0.0 } else { 1.0 });
    let value = if count == 0.0 && r < -708.0 {
        0.0
    } else {
        value
    };
    if r > 708.0 { f64::INFINITY } else { value }
}

#[inline(always)]
fn deviance(count: f64, r: f64) -> f64 {
    let linear = if count == 0.0 || r > 708.0 {
        0.0
    } else {
        count * r
    };
    surplus(count, r) - linear
}

/// U, c and S such that Σ deviance(countᵢ, f + offsetᵢ) = deviance(U, f + c) + S for every f.
pub fn pooled(counts: &[f64], offsets: &[f64]) -> [f64; 3] {
    let rows = || counts.iter().copied().zip(offsets.iter().copied());
    let total: f64 = counts.iter().sum();
    let largest = offsets.iter().copied().fold(f64::MIN, f64::max);
    let means: f64 = rows()
        .map(|(count, offset)| unit(count) * (offset - largest).exp())
        .sum();
    let centre = largest + (means / unit(total)).ln();
    let spread = rows().map(|(count, offset)| deviance(count, offset - centre));
    [total, centre, if total == 0.0 { 0.0 } else { spread.sum() }]
}

impl<'g> Expr<'g> {
    /// y·log(y/μ) − y + μ for this count y, from r = log(μ/[`y.unit()`](Self::unit)).
    pub fn deviance(self, r: Self) -> Self {
        DEVIANCE.of(self, r)
    }

    /// This count, or 1 if it is 0.
    pub fn unit(self) -> Self {
        self.then(&UNIT)
    }

    /// eˣ − 1 − x.
    pub fn exp_excess(self) -> Self {
        self.number(1.0).deviance(self)
    }

    /// Its value, with a slope of 0. With [`variation`](Self::variation), this states a slope outright.
    pub fn held(self) -> Self {
        if self.uses().parameters {
            self.then(&HELD)
        } else {
            self
        }
    }

    /// 0, with its slope.
    pub fn variation(self) -> Self {
        if self.uses().parameters {
            self.then(&VARIATION)
        } else {
            self.number(0.0)
        }
    }

    pub fn lesser(self, other: Self) -> Self {
        LESSER.of(self, other)
    }

    pub fn greater(self, other: Self) -> Self {
        GREATER.of(self, other)
    }

    /// log(1 + |x|), with the sign of x.
    pub fn signed_log1p(self) -> Self {
        self.then(&SIGNED_LOG1P)
    }

    /// x − log(1 + x), given that logarithm.
    pub fn log1p_excess(self, log: Self) -> Self {
        LOG1P_EXCESS.of(self, log)
    }

    /// log x! − x·log x + x, which is about ½·log 2πx.
    pub fn factorial_rest(self) -> Self {
        self.then(&FACTORIAL_REST)
    }

    /// log Γ(x) − x·log x + x.
    pub fn gamma_rest(self) -> Self {
        self.factorial_rest() - self.log()
    }
}
