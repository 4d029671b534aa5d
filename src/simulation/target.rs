//! How many observations bring a loss, or its bound, below a target.

use super::{Curve, LARGEST_N, Study};
use crate::contract::{Parameter, Quantity};
use crate::numerics::text::{grouped, rounded};
use crate::theory::{Point, Reading};

pub const TARGET: Parameter = Parameter::real("target", 0.01, 1e-30, 1e30)
    .described(
        "target",
        "Asks how many observations bring the loss, and its bound, below this.",
    )
    .scaling(1e-6, 10.0)
    .optional("off");

/// The n from which a quantity stays below the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Needed {
    Exactly(u64),
    /// Read off between two simulated points.
    About(f64),
    AtMost(u64),
    MoreThan(u64),
}

impl std::fmt::Display for Needed {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Exactly(n) => write!(f, "from n = {} (exact)", grouped(n)),
            Self::About(n) => write!(f, "from n ≈ {} (simulated)", rounded(n, 2)),
            Self::AtMost(n) => write!(f, "already at n = {} (simulated)", grouped(n)),
            Self::MoreThan(LARGEST_N) => f.write_str("not even at n = 1e9"),
            Self::MoreThan(n) => write!(f, "only past n = {}; widen the range of n", grouped(n)),
        }
    }
}

impl Study<'_> {
    /// A sentence on the loss and its first finite bound.
    pub fn answer_target(&self, target: f64, curve: &Curve) -> String {
        match self.sizes_needed(target, curve)[..] {
            [] => format!(
                "{} has no value to hold against the target.",
                self.scenario.loss.label()
            ),
            [(loss, own), ref bound @ ..] => {
                // With settings that move, exact values too are read off the curve.
                let said = |needed: &Needed| match self.scenario.is_moving() {
                    true => needed
                        .to_string()
                        .replace("simulated", "read off the curve"),
                    false => needed.to_string(),
                };
                let own = said(&own);
                let by = |(bound, needed): &(Quantity, Needed)| {
                    format!("; by the {}, {}", bound.label(), said(needed))
                };
                let by_bound = String::from_iter(bound.iter().map(by));
                format!("{} ≤ {} {own}{by_bound}.", loss.label(), rounded(target, 4))
            }
        }
    }

    /// For the loss, and then for its first finite bound. Exact values are searched over every n;
    /// simulated ones are read off `curve`.
    pub fn sizes_needed(&self, target: f64, curve: &Curve) -> Vec<(Quantity, Needed)> {
        let loss = self.scenario.loss;
        let is_finite = |quantity| {
            curve
                .points()
                .any(|p| p.reading(quantity).is_some_and(|r| r.value.is_finite()))
        };
        let bound = self
            .analysis
            .premises
            .bounds_on(loss)
            .into_iter()
            .find(|bound| is_finite(bound.0));
        let needed = |(quantity, factor): (Quantity, f64)| {
            let needed = match self.scenario.is_moving() {
                true => read_off(curve, target, |point| match quantity == loss {
                    true => point.reading(loss),
                    false => point.bound_on(quantity, loss),
                }),
                false => self.needed(quantity, target / factor, curve),
            };
            Some((quantity, needed?))
        };
        [(loss, 1.0)]
            .into_iter()
            .chain(bound)
            .map_while(needed)
            .collect()
    }

    fn needed(&self, quantity: Quantity, target: f64, curve: &Curve) -> Option<Needed> {
        let mut readings = curve
            .points()
            .filter_map(|point| point.reading(quantity))
            .peekable();
        match readings.peek().is_some() && readings.all(|reading| reading.se.is_none()) {
            true => Some(self.search(quantity, target)),
            false => read_off(curve, target, |point| point.reading(quantity)),
        }
    }

    /// Halves n from 1e9 until the value is above the target, then bisects.
    fn search(&self, quantity: Quantity, target: f64) -> Needed {
        let is_above = |n: u64| {
            self.cancel.is_raised() || {
                let reading = self
                    .analysis
                    .exact(n, |wanted| wanted == quantity)
                    .reading(quantity);
                reading.is_none_or(|reading| reading.value > target)
            }
        };
        if is_above(LARGEST_N) {
            return Needed::MoreThan(LARGEST_N);
        }
        let (mut above, mut below) = (LARGEST_N / 2, LARGEST_N);
        while above > 0 && !is_above(above) {
            (above, below) = (above / 2, above);
        }
        while below - above > 1 {
            let middle = above.midpoint(below);
            *(if is_above(middle) {
                &mut above
            } else {
                &mut below
            }) = middle;
        }
        Needed::Exactly(below)
    }
}

/// From the points of `curve` alone. Settings that move with n are known to be valid only there.
fn read_off(
    curve: &Curve,
    target: f64,
    read: impl Fn(&Point) -> Option<Reading>,
) -> Option<Needed> {
    let readings = Vec::from_iter(
        curve
            .points()
            .filter_map(|point| Some((point.n(), read(point)?))),
    );
    let Some(above) = readings
        .iter()
        .rposition(|(_, reading)| reading.value > target)
    else {
        return readings.first().map(|first| Needed::AtMost(first.0));
    };
    Some(match readings[above..] {
        [(low, before), (high, after), ..] if before.value.is_finite() && after.value > 0.0 => {
            let share = (before.value / target).ln() / (before.value / after.value).ln();
            Needed::About(low as f64 * (high as f64 / low as f64).powf(share))
        }
        [_, (high, _), ..] => Needed::AtMost(high),
        _ => Needed::MoreThan(readings[above].0),
    })
}
