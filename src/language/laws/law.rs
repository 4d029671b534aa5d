//! What it takes to be a law.

use crate::language::algebra::Expr;
use crate::numerics::random::Generator;

/// How far rounding may take a chance such as 0.1 + 0.9·p outside its range.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Every function takes the arguments in their order, and may assume that they are in their domains.
pub struct Law {
    /// The first is the one that messages use.
    pub names: &'static [&'static str],
    pub arguments: &'static [(&'static str, Domain)],
    pub support: [End; 2],
    /// Whether it lives on the whole numbers of its support.
    pub is_discrete: bool,
    /// At a point of the support. Its gradient is derived from it.
    pub log_density: for<'g> fn(Expr<'g>, &[Expr<'g>]) -> Expr<'g>,
    /// Fills the slice with independent draws.
    pub draw: fn(&[f64], &mut Generator, &mut [f64]),
    pub bulk: fn(&[f64]) -> Bulk,
    pub divergence: Divergence,
}

/// How to find the divergences between two members of a law.
#[derive(Clone, Copy)]
pub enum Divergence {
    Closed(Renyi),
    /// In closed form from these functions of the arguments, which keep what the arguments round off.
    ClosedInLogs(for<'g> fn(&[Expr<'g>]) -> Vec<Expr<'g>>, Renyi),
    /// By quadrature between two members of this law, once a change of the variable has made the
    /// second standard. The function gives the first one's arguments, and then the second's.
    Standardised(&'static Law, fn(&[f64], &[f64]) -> [Vec<f64>; 2]),
    Summed,
}

/// Dₐ(first‖second), for an order a in (0, 1]. At a = 1 it is KL.
pub type Renyi = fn(&[f64], &[f64], f64) -> f64;

/// For a law whose last two arguments are a location and a scale.
pub fn standardised(first: &[f64], second: &[f64]) -> [Vec<f64>; 2] {
    let at = first.len() - 2;
    let (location, scale) = (second[at], second[at + 1]);
    [first, second].map(|own| {
        let moved = [(own[at] - location) / scale, own[at + 1] / scale];
        [&own[..at], &moved].concat()
    })
}

/// Roughly where a law's mass lies. If its density has a kink, that is the centre.
#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    pub centre: f64,
    pub scale: f64,
}

/// An end of a support.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    At(f64),
    Argument(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Real,
    /// Or −∞, the logarithm of 0.
    Logarithm,
    /// Or ±∞, for a chance of 1 or 0.
    LogOdds,
    Positive,
    NonNegative,
    Chance,
    Count,
    /// Above the argument before it.
    Greater,
}

impl Law {
    pub const REAL_LINE: [End; 2] = [End::At(f64::NEG_INFINITY), End::At(f64::INFINITY)];
    pub const HALF_LINE: [End; 2] = [End::At(0.0), End::At(f64::INFINITY)];
    pub const UNIT: [End; 2] = [End::At(0.0), End::At(1.0)];
    pub const LOCATION_AND_SCALE: &[(&str, Domain)] =
        &[("location", Domain::Real), ("scale", Domain::Positive)];

    pub fn named(name: &str) -> Option<&'static Self> {
        super::LAWS
            .iter()
            .copied()
            .find(|law| law.names.contains(&name))
    }

    /// "normal(mean, sd)".
    pub fn signature(&self) -> String {
        let arguments: Vec<&str> = self.arguments.iter().map(|argument| argument.0).collect();
        format!("{}({})", self.names[0], arguments.join(", "))
    }
}

impl Bulk {
    pub fn new(centre: f64, scale: f64) -> Self {
        Self { centre, scale }
    }
}

impl Domain {
    /// Whether it holds `value`, which follows an argument equal to `previous`.
    pub fn holds(self, value: f64, previous: f64) -> bool {
        match self {
            Self::Logarithm => value < f64::INFINITY,
            Self::LogOdds => !value.is_nan(),
            _ if !value.is_finite() => false,
            Self::Real => true,
            Self::Positive => value > 0.0,
            Self::NonNegative => value >= 0.0,
            Self::Chance => (-ROUNDING..=1.0 + ROUNDING).contains(&value),
            Self::Count => (0.0..=1e15).contains(&value) && value.fract() == 0.0,
            Self::Greater => value > previous,
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Real | Self::Logarithm => "a finite number",
            Self::LogOdds => "a number",
            Self::Positive => "positive",
            Self::NonNegative => "0 or more",
            Self::Chance => "from 0 to 1",
            Self::Count => "a whole number from 0 to 1e15",
            Self::Greater => "above the lower end",
        }
    }
}
