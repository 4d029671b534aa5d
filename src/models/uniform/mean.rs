//! The mean of the uniform model's tempered posterior.
//!
//! It is A/(A−1) times the larger of max X and `prior_b`, where A = `prior_a` + αn. So its x is
//! c − y, where c = −log(1 − 1/A), and y is the lesser of the gap and L = log(θ₀/`prior_b`).

use super::{INFINITE_KL, ONE_CAN_FIX_IT, draw_gap};
use crate::contract::Quantity::{self, Hellinger2, Kl, Llr, Mi, MiOne, Renyi, SqError};
use crate::contract::{
    Batch, Experiment, Facts, Fitted, Marginal, Pictures, Sampler, Sampling, Section, Setup, Value,
    Values,
};
use crate::models::conjugate::rarely_varies;
use crate::numerics::divergence::ln_ratio;
use crate::numerics::quadrature::{DEPTH, NOT_CONVERGED, bisected, integrate};
use crate::numerics::random::Streams;

#[derive(Clone, Copy)]
pub(super) struct ParetoMean {
    truth: f64,
    shape: f64,
    /// L.
    room: f64,
    alpha: f64,
    order: f64,
}

/// The estimator at one sample size.
#[derive(Clone, Copy)]
struct Lifted {
    model: ParetoMean,
    n: f64,
    /// c.
    lift: f64,
}

impl ParetoMean {
    pub fn new(setup: &Setup) -> Self {
        let [truth, shape, scale] = ["theta0", "prior_a", "prior_b"].map(|name| setup.get(name));
        Self {
            truth,
            shape,
            room: ln_ratio(truth, scale),
            alpha: setup.alpha(),
            order: setup.order(),
        }
    }

    fn at(self, n: u64) -> Lifted {
        let lift = (self.shape + self.alpha * n as f64 - 1.0).recip().ln_1p();
        Lifted {
            model: self,
            n: n as f64,
            lift,
        }
    }
}

impl Lifted {
    fn draw(&self, streams: &mut Streams) -> f64 {
        self.lift - draw_gap(self.n, &mut streams.data).min(self.model.room)
    }

    fn value(&self, quantity: Quantity, x: f64) -> f64 {
        super::loss(quantity, x, self.model.truth, self.model.order)
    }

    /// The losses have a corner at y = c, and y has an atom at L.
    fn mean(&self, quantity: Quantity) -> Option<f64> {
        let (n, room) = (self.n, self.model.room);
        let (corner, end) = (self.lift.min(room), room.min(self.lift + DEPTH / n));
        let value = |y: f64| (-n * y).exp() * self.value(quantity, self.lift - y);
        let part = |low: f64, high: f64| {
            let rule = bisected(low, high, |left, right| {
                right - left <= 3.0 / n || n * left > DEPTH
            })?;
            Some(n * integrate(&rule, value))
        };
        Some(part(0.0, corner)? + part(corner, end)? + value(room))
    }
}

impl Sampler for Lifted {
    /// `kl` is finite only if the estimate cannot fall below θ₀.
    fn quantities(&self) -> Vec<Quantity> {
        let kl = (self.lift >= self.model.room).then_some(Kl);
        [SqError, Renyi, Hellinger2, Llr]
            .into_iter()
            .chain(kl)
            .collect()
    }

    fn unreliable_error(&self, _quantity: Quantity) -> Option<&'static str> {
        rarely_varies(-(-self.n * self.model.room).exp_m1())
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let quantities = self.quantities();
        for replicate in batch.replicates() {
            let x = self.draw(streams);
            quantities
                .iter()
                .for_each(|&q| batch.record(replicate, q, self.value(q, x)));
        }
    }
}

impl Experiment for ParetoMean {
    fn facts(&self) -> Facts {
        super::facts()
    }

    fn exact(&self, n: u64) -> Values {
        let lifted = self.at(n);
        let infinite = Values::default()
            .with(Kl, INFINITE_KL)
            .with(
                Mi,
                Value::Infinite("the posterior mean is a continuous function of the sample"),
            )
            .with(MiOne, ONE_CAN_FIX_IT);
        lifted
            .quantities()
            .into_iter()
            .fold(infinite, |values, quantity| {
                values.with(
                    quantity,
                    lifted
                        .mean(quantity)
                        .map_or(Value::Unknown(NOT_CONVERGED), Value::from),
                )
            })
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(self.at(sampling.n))
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}

impl Pictures for ParetoMean {
    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let lifted = self.at(sampling.n);
        let spread = self.room.min(7.0 / lifted.n);
        let grid = super::grid(
            self.truth,
            (lifted.lift - 1.05 * spread).min(0.0),
            lifted.lift + 0.05 * spread,
        );
        let marginal = Marginal::new("θ", grid, move |streams| {
            Fitted::Point(self.truth * lifted.draw(streams).exp())
        });
        Some(marginal.with_truth(self.truth))
    }

    fn section(&self) -> Option<Section<'_>> {
        Some(super::section(self.truth))
    }
}
