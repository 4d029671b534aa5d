//! A result of the theory, as a comparison of two sides.

use super::premises::Premises;
use crate::contract::{Identity, Quantity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Inequality,
    Identity,
    /// An inequality that is known to be false in general.
    Conjecture,
}

/// The point at which a claim is made.
pub struct Setting<'a> {
    pub premises: &'a Premises,
    pub n: f64,
    /// False where the information is only bracketed.
    pub has_mi: bool,
    pub c_alpha: Option<f64>,
}

/// A sum of multiples of quantities.
pub type Side = Vec<(f64, Quantity)>;

#[derive(Clone, Copy)]
pub enum Sides {
    Plain([Quantity; 2]),
    Weighted(fn(&Setting) -> [Side; 2]),
}

/// It drops out of an audit where a side has no value.
#[derive(Clone, Copy)]
pub struct Claim {
    pub name: &'static str,
    /// Its name for people, where `name` would mislead them.
    pub title: Option<&'static str>,
    pub statement: &'static str,
    pub kind: Kind,
    pub sides: Sides,
    /// A constant on the right side.
    pub allowance: fn(&Setting) -> f64,
    pub is_made: fn(&Setting) -> bool,
    /// The identity from which it follows at once, so that a model that uses it cannot fail.
    pub follows_from: Option<Identity>,
}

impl Claim {
    /// `left` ≤ `right`.
    pub const fn new(
        name: &'static str,
        statement: &'static str,
        left: Quantity,
        right: Quantity,
    ) -> Self {
        Self::between(name, statement, Sides::Plain([left, right]))
    }

    pub const fn weighted(
        name: &'static str,
        statement: &'static str,
        sides: fn(&Setting) -> [Side; 2],
    ) -> Self {
        Self::between(name, statement, Sides::Weighted(sides))
    }

    const fn between(name: &'static str, statement: &'static str, sides: Sides) -> Self {
        Self {
            name,
            title: None,
            statement,
            kind: Kind::Inequality,
            sides,
            allowance: |_| 0.0,
            is_made: |_| true,
            follows_from: None,
        }
    }

    pub const fn when(self, is_made: fn(&Setting) -> bool) -> Self {
        Self { is_made, ..self }
    }

    pub const fn allowing(self, allowance: fn(&Setting) -> f64) -> Self {
        Self { allowance, ..self }
    }

    pub const fn titled(self, title: &'static str) -> Self {
        Self {
            title: Some(title),
            ..self
        }
    }

    pub const fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub const fn following_from(self, identity: Identity) -> Self {
        Self {
            follows_from: Some(identity),
            ..self
        }
    }

    pub fn sides(&self, setting: &Setting) -> [Side; 2] {
        match self.sides {
            Sides::Plain(quantities) => quantities.map(|quantity| vec![(1.0, quantity)]),
            Sides::Weighted(sides) => sides(setting),
        }
    }
}
