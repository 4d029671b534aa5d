//! A family on its parameter space: the losses of one coordinate, and the constants they imply.

use super::Family;
use super::scale::Scale;
use crate::model::{Facts, Quantity, Value, Values};
use crate::numerics::divergence::hellinger2_of_renyi;
use crate::numerics::linear_grid;
use crate::numerics::optimise::grid_minimum;
use crate::numerics::quadrature::NOT_CONVERGED;

/// The order of the values in [`Coordinate::losses`].
pub(super) const LOSSES: [Quantity; 4] = [
    Quantity::SqError,
    Quantity::Kl,
    Quantity::Renyi,
    Quantity::Hellinger2,
];

/// One of the identical coordinates.
pub(super) struct Coordinate {
    pub family: Box<dyn Family>,
    pub scale: Scale,
    /// Θ.
    pub range: (f64, f64),
    /// Θ as offsets. An end is infinite where Θ reaches the family's edge.
    pub domain: (f64, f64),
    /// d.
    pub copies: usize,
    pub order: f64,
}

impl Coordinate {
    pub fn new(family: Box<dyn Family>, range: (f64, f64), copies: usize, order: f64) -> Self {
        let scale = family.scale();
        let domain = (scale.offset(range.0), scale.offset(range.1));
        Self {
            family,
            scale,
            range,
            domain,
            copies,
            order,
        }
    }

    /// E s.
    pub fn mean_statistic(&self, n: f64) -> f64 {
        self.family.statistic_of(n, self.scale.truth())
    }

    /// Whether the MLE increases with the statistic.
    pub fn mle_rises(&self) -> bool {
        self.family.mle(1.0, 1.0) > self.family.mle(1.0, 0.5)
    }

    /// LRₙ at a finite offset.
    pub fn llr(&self, x: f64, n: f64, s: f64) -> f64 {
        self.family.kl(x) - (s - self.mean_statistic(n)) / n * self.family.natural(x)
    }

    /// The [`LOSSES`] at an offset.
    pub fn losses(&self, x: f64) -> [f64; 4] {
        let (renyi, half_order) = self.renyi_and_half_order(x);
        [
            self.scale.error(x).powi(2),
            self.family.kl(x),
            renyi,
            hellinger2_of_renyi(half_order),
        ]
    }

    /// The Rényi divergence at the chosen order, and at ½.
    pub fn renyi_and_half_order(&self, x: f64) -> (f64, f64) {
        let renyi = self.family.renyi(x, self.order);
        (
            renyi,
            if self.order == 0.5 {
                renyi
            } else {
                self.family.renyi(x, 0.5)
            },
        )
    }

    /// The values of all d coordinates from those of one: 1 − H² multiplies and the rest add.
    pub fn totals<const N: usize>(&self, names: [Quantity; N], one: Option<[f64; N]>) -> Values {
        let d = self.copies as f64;
        let total = |place: usize| match (one, names[place]) {
            (None, _) => Value::Unknown(NOT_CONVERGED),
            // Rounding can carry an average of ones past 1.
            (Some(one), Quantity::Hellinger2) if one[place] >= 1.0 => Value::Finite(1.0),
            (Some(one), Quantity::Hellinger2) => (-(d * (-one[place]).ln_1p()).exp_m1()).into(),
            (Some(one), _) => (d * one[place]).into(),
        };
        (0..N).fold(Values::default(), |values, place| {
            values.with(names[place], total(place))
        })
    }

    /// The facts that hold for every estimator.
    pub fn facts(&self) -> Facts {
        let (a, fisher) = (self.order, self.family.fisher());
        let sq_error = |x: f64| self.scale.error(x).powi(2);
        let mut facts =
            Facts::new(self.copies).with_inverse_fisher_trace(self.copies as f64 / fisher);
        facts.kl_per_renyi = self.kl_per_renyi(a).finite();
        facts.sq_error_per_renyi = self
            .range
            .1
            .is_finite()
            .then(|| self.largest_ratio(sq_error, a, 2.0 / (a * fisher)));
        facts
    }

    /// The supremum over Θ of K/Dₐ.
    pub fn kl_per_renyi(&self, order: f64) -> Value {
        match self.family.unbounded_ratio(self.domain) {
            Some(why) => Value::Infinite(why),
            None => self
                .largest_ratio(|x| self.family.kl(x), order, order.recip())
                .into(),
        }
    }

    /// The supremum of `loss`/Dₐ, which must be known to be bounded and to fall towards an open
    /// edge. A ratio of sums is at most the largest ratio, so it serves for every d.
    fn largest_ratio(&self, loss: impl Fn(f64) -> f64, order: f64, at_truth: f64) -> f64 {
        let ratio = |x: f64| match x.abs() {
            ..1e-30 => at_truth,
            _ => loss(x) / self.family.renyi(x, order),
        };
        let grid = linear_grid(self.domain.0.max(-60.0), self.domain.1.min(60.0), 241);
        at_truth.max(-grid_minimum(|x| -ratio(x), &grid, 40).1)
    }
}
