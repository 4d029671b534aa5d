//! The functions of one number, each with its derivative. A new one is added here alone.

use super::arithmetic::{MAX, operation};
use super::graph::{Expr, Lane, Operation, Uses};
use crate::numerics::branchless;
use crate::numerics::special::normal_cdf;
use std::f64::consts::{LOG10_E, TAU};

/// Below this, Φ is close to underflow.
const FAR_TAIL: f64 = -35.0;

type Function = for<'g> fn(Expr<'g>) -> Expr<'g>;

/// What a model file may call on a number, or on each element of a vector.
pub const FUNCTIONS: &[(&str, Function)] = &[
    ("exp", |x| x.exp()),
    ("log", |x| x.log()),
    ("sqrt", |x| x.sqrt()),
    ("abs", |x| x.abs()),
    ("sin", |x| x.then(&SIN)),
    ("cos", |x| x.then(&COS)),
    ("tanh", |x| x.then(&TANH)),
    ("inv_logit", |x| x.inv_logit()),
    ("logit", |x| x.log() - x.log_complement()),
    ("Phi", |x| x.then(&PHI)),
    ("log1p", |x| x.log1p()),
    ("lgamma", |x| x.lgamma()),
    ("square", |x| x.square()),
    ("expm1", |x| x.then(&EXPM1)),
    ("log1m", |x| x.log_complement()),
    ("log10", |x| LOG10_E * x.log()),
];

pub static EXP: Operation = operation!(|x| exp(x), |_, z| z);
pub static EXPM1: Operation = operation!(|x| exp_m1(x), |x, _| x.exp());
pub static LOG: Operation = operation!(|x| branchless::ln(x), |x, _| 1.0 / x);
pub static LOG1P: Operation = operation!(|x| branchless::ln_1p(x), |x, _| 1.0 / (1.0 + x));
pub static SQRT: Operation = operation!(|x| x.sqrt(), |_, z| 0.5 / z);
static ABS: Operation = operation!(|x| x.abs(), |x, _| x.sign());
static SIN: Operation = operation!(|x| branchless::sin(x), |x, _| x.then(&COS));
static COS: Operation = operation!(|x| branchless::cos(x), |x, _| -x.then(&SIN));
pub static TANH: Operation = operation!(|x| branchless::tanh(x), |_, z| 1.0 - z.square());
pub static INV_LOGIT: Operation =
    operation!(|x| 1.0 / (1.0 + exp(-x)), |x, z| z * (-x).inv_logit());
pub static PHI: Operation = operation!(|x| normal_cdf(x), |x, _| x.log_normal_density().exp());
pub static LOG_PHI: Operation = operation!(|x| log_normal_cdf(x), |x, z| LOG_PHI_SLOPE.of(x, z));
/// φ(x)/Φ(x), from x and log Φ(x).
static LOG_PHI_SLOPE: Operation = operation!(
    |x, log_cdf| if x > FAR_TAIL {
        exp(-0.5 * x * x - log_cdf) / TAU.sqrt()
    } else {
        -x / (1.0 + mills_excess(x))
    },
    |x, _, _| [x.number(f64::NAN); 2]
);
static LGAMMA: Operation = operation!(
    |x| if x < 0.0 { f64::NAN } else { libm::lgamma(x) },
    |x, _| x.then(&DIGAMMA)
);
/// Only derivatives hold this and the two below, and nothing is differentiated twice.
static DIGAMMA: Operation = operation!(
    |x| if x > 0.0 {
        statrs::function::gamma::digamma(x)
    } else {
        f64::NAN
    },
    |x, _| x.number(f64::NAN)
);
/// exp(−|x|), and 0 for the NaN of ∞ − ∞.
pub static ODDS: Operation =
    operation!(|x| if x.is_nan() { 0.0 } else { exp(-x.abs()) }, |x, _| x
        .number(f64::NAN));
/// The logistic function of x, from x and its odds.
static SHARE: Operation = operation!(
    |x, odds| (if x >= 0.0 { 1.0 } else { odds }) / (1.0 + odds),
    |x, _, _| [x.number(f64::NAN); 2]
);
/// Its exponent never depends on θ.
pub static POWER: Operation = operation!(|x, y| x.powf(y), |x, y, _| [
    y * x.power(y - 1.0),
    x.number(f64::NAN)
]);
pub static LOG_SUM_EXP: Operation = operation!(
    |x, y| (if x > y || x.is_nan() { x } else { y }) + softplus_excess(x - y),
    |x, y, _| [x - y, -(x - y)].map(|lead| SHARE.of(lead, (x - y).then(&ODDS)))
);

/// eˣ, which is 0 or ∞ beyond ±708.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    let value = if x < -708.0 { 0.0 } else { branchless::exp(x) };
    if x > 708.0 { f64::INFINITY } else { value }
}

#[inline(always)]
pub fn exp_m1(x: f64) -> f64 {
    if x > 708.0 {
        f64::INFINITY
    } else {
        branchless::exp_m1(x)
    }
}

#[inline(always)]
fn softplus_excess(x: f64) -> f64 {
    if x.abs() < 708.0 {
        branchless::softplus_excess(x)
    } else {
        0.0
    }
}

fn log_normal_cdf(x: f64) -> f64 {
    if x > 0.0 {
        (-normal_cdf(-x)).ln_1p()
    } else if x > FAR_TAIL {
        normal_cdf(x).ln()
    } else {
        -0.5 * (x * x + TAU.ln()) - (-x).ln() + mills_excess(x).ln_1p()
    }
}

/// |x|·Φ(x)/φ(x) − 1 in the far lower tail, by the asymptotic series of Mills' ratio.
fn mills_excess(x: f64) -> f64 {
    let r = (x * x).recip();
    -r * (1.0 - 3.0 * r * (1.0 - 5.0 * r * (1.0 - 7.0 * r * (1.0 - 9.0 * r))))
}

impl<'g> Expr<'g> {
    pub(super) fn then(self, function: &'static Operation) -> Self {
        function.of(self, self)
    }

    pub fn exp(self) -> Self {
        self.then(&EXP)
    }

    /// For a chance F(x) with F(−x) = 1 − F(x): F(`sign`·x).
    pub fn mirrored(self, sign: Self) -> Option<Self> {
        let (link, x, _) = self.parts()?;
        (link == &INV_LOGIT || link == &PHI).then(|| (sign * x).then(link))
    }

    /// The exponentials and powers in `roots`, which are what can overflow.
    pub fn exponentials(roots: &[Self]) -> Vec<Self> {
        let mut parts = Self::ancestry(roots, |_| false);
        parts.retain(|part| {
            part.parts()
                .is_some_and(|(operation, ..)| [&EXP, &EXPM1, &POWER].contains(&operation))
        });
        parts
    }

    pub fn sqrt(self) -> Self {
        self.then(&SQRT)
    }

    pub fn abs(self) -> Self {
        self.then(&ABS)
    }

    pub fn inv_logit(self) -> Self {
        self.then(&INV_LOGIT)
    }

    pub fn lgamma(self) -> Self {
        self.then(&LGAMMA)
    }

    /// log(1 + eˣ).
    pub fn softplus(self) -> Self {
        self.log_sum_exp(self.number(0.0))
    }

    pub fn log_sum_exp(self, other: Self) -> Self {
        LOG_SUM_EXP.of(self, other)
    }

    /// The standard normal log density.
    pub fn log_normal_density(self) -> Self {
        -0.5 * self.square() - 0.5 * TAU.ln()
    }

    pub fn power(self, exponent: Self) -> Self {
        match exponent.value() {
            _ if self.value() == Some(1.0) => self,
            None if exponent.uses().parameters => (exponent * self.log()).exp(),
            Some(0.5) => self.sqrt(),
            Some(1.0) => self,
            Some(whole @ (2.0 | 3.0 | 4.0)) => self * self.power(self.number(whole - 1.0)),
            Some(whole @ (-1.0 | -2.0)) => 1.0 / self.power(self.number(-whole)),
            _ => POWER.of(self, exponent),
        }
    }

    /// Whether its derivative jumps somewhere, in the leaves that are `of_interest`.
    pub fn has_kink(self, of_interest: fn(Uses) -> bool) -> bool {
        let is_kink = |part: Self| {
            of_interest(part.uses()) && part.operands_of(&ABS).or(part.operands_of(&MAX)).is_some()
        };
        Self::ancestry(&[self], |_| false).into_iter().any(is_kink)
    }
}
