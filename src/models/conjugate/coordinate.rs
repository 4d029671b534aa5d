//! A family on its parameter space: the losses of one coordinate, and the constants they imply.

use super::Family;
use super::dispersed::Dispersed;
use super::law::Law;
use super::scale::Scale;
use super::statistic::Statistic;
use crate::contract::{Facts, Misspecification, Quantity, Setup, Value, Values};
use crate::numerics::divergence::hellinger2_of_renyi;
use crate::numerics::linear_grid;
use crate::numerics::optimise::grid_minimum;
use crate::numerics::quadrature::NOT_CONVERGED;

/// The order of the values in [`Coordinate::losses`].
pub(super) const LOSSES: [Quantity; 5] = [
    Quantity::SqError,
    Quantity::Kl,
    Quantity::Renyi,
    Quantity::Hellinger2,
    Quantity::ExcessRenyi,
];

/// One of the identical coordinates.
///
/// In a wrong model the family's K and LRₙ are the excess ones, and are [reported](Self::reported) so.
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
    pub dispersion: f64,
    /// None in a right model.
    pub dispersed: Option<Box<dyn Dispersed>>,
}

impl Coordinate {
    pub fn new(family: Box<dyn Family>, range: (f64, f64), copies: usize, setup: &Setup) -> Self {
        let dispersion = setup.dispersion();
        let scale = family.scale();
        let domain = (scale.offset(range.0), scale.offset(range.1));
        Self {
            dispersed: (dispersion != 1.0)
                .then(|| family.dispersed(dispersion))
                .flatten(),
            family,
            scale,
            range,
            domain,
            copies,
            order: setup.order(),
            dispersion,
        }
    }

    /// The true law of s.
    pub fn statistic(&self, n: f64) -> Statistic {
        self.dispersed
            .as_ref()
            .map_or_else(|| self.family.statistic(n), |truth| truth.statistic(n))
    }

    /// Dₐ from the true law.
    pub fn renyi(&self, x: f64, order: f64) -> f64 {
        self.dispersed.as_ref().map_or_else(
            || self.family.renyi(x, order),
            |truth| truth.renyi(x, order),
        )
    }

    /// 0 in a right model, where it is not reported.
    pub fn excess_renyi(&self, x: f64) -> f64 {
        self.dispersed
            .as_ref()
            .map_or(0.0, |truth| truth.excess_renyi(x, self.order))
    }

    /// The value of `excess_renyi`, if it is −∞ for an estimate that ranges over these offsets.
    pub fn endless_excess(&self, offsets: (f64, f64)) -> Option<Value> {
        self.dispersed
            .as_ref()?
            .endless_excess(offsets, self.order)
            .map(Value::NegativeInfinite)
    }

    /// The name under which a quantity is reported, if it is.
    pub fn reported(&self, quantity: Quantity) -> Option<Quantity> {
        match (quantity, &self.dispersed) {
            (Quantity::ExcessRenyi, None) => None,
            (Quantity::Kl | Quantity::Llr, Some(_)) => Some(quantity.excess()),
            _ => Some(quantity),
        }
    }

    /// The parameters of a `prior` times the likelihood to this `power`.
    pub fn updated(&self, (a, b): (f64, f64), power: f64, n: f64, s: f64) -> (f64, f64) {
        let evidence = self.family.evidence(n, s);
        (a + power * evidence.0, b + power * evidence.1)
    }

    /// That law, on Θ.
    pub fn posterior(&self, prior: (f64, f64), power: f64, n: f64, s: f64) -> Law {
        Law::new(self.scale, self.updated(prior, power, n, s), self.domain)
    }

    /// Why no error can be claimed for a quantity of a posterior or of its mean, if none can.
    pub fn posterior_heavy_tail(
        &self,
        quantity: Quantity,
        prior: (f64, f64),
        power: f64,
        n: f64,
    ) -> Option<&'static str> {
        let peak = |s: f64| self.posterior(prior, power, n, s).peak;
        let headroom = peak(0.0) - peak(self.mean_statistic(n));
        self.family
            .heavy_tail(quantity, n / self.dispersion, headroom)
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
    pub fn losses(&self, x: f64) -> [f64; 5] {
        let (renyi, half_order) = self.renyi_and_half_order(x);
        [
            self.scale.error(x).powi(2),
            self.family.kl(x),
            renyi,
            hellinger2_of_renyi(half_order),
            self.excess_renyi(x),
        ]
    }

    /// The Rényi divergence at the chosen order, and at ½.
    pub fn renyi_and_half_order(&self, x: f64) -> (f64, f64) {
        let renyi = self.renyi(x, self.order);
        (
            renyi,
            if self.order == 0.5 {
                renyi
            } else {
                self.renyi(x, 0.5)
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
        let reported =
            (0..N).filter_map(|place| Some((self.reported(names[place])?, total(place))));
        reported.fold(Values::default(), |values, (name, total)| {
            values.with(name, total)
        })
    }

    /// The facts that hold for every estimator.
    pub fn facts(&self) -> Facts {
        let (a, fisher) = (self.order, self.family.fisher());
        let sq_error = |x: f64| self.scale.error(x).powi(2);
        let d = self.copies as f64;
        let mut facts = Facts::new(self.copies).with_inverse_fisher_trace(d / fisher);
        if let Some(truth) = &self.dispersed {
            let wrong = Misspecification::dispersed(self.dispersion, self.copies, d / fisher);
            return facts.with_misspecification(wrong.with_kl_floor(d * truth.kl_floor()));
        }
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
