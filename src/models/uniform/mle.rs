//! The MLE of the uniform model, which is the largest observation.

use super::{INFINITE_KL, ONE_CAN_FIX_IT, draw_gap};
use crate::contract::Quantity::{self, Hellinger2, Kl, Llr, Mi, Renyi, SqError};
use crate::contract::pictures::{Fitted, Marginal, Pictures, Section};
use crate::contract::{Batch, Experiment, Facts, Sampler, Sampling, Value, Values};
use crate::numerics::divergence::{hellinger2_of_renyi, ln_ratio};
use crate::numerics::random::Streams;

pub(super) struct Maximum {
    pub truth: f64,
}

impl Experiment for Maximum {
    fn facts(&self) -> Facts {
        super::facts()
    }

    /// Below θ₀ the Rényi divergence of every order is the gap itself.
    fn exact(&self, n: u64) -> Values {
        let n = n as f64;
        Values::default()
            .with(SqError, 2.0 * self.truth.powi(2) / ((n + 1.0) * (n + 2.0)))
            .with(Kl, INFINITE_KL)
            .with(Renyi, 1.0 / n)
            .with(Hellinger2, 1.0 / (2.0 * n + 1.0))
            .with(Llr, -1.0 / n)
            .with(Quantity::MiOne, ONE_CAN_FIX_IT)
            .with(
                Mi,
                Value::Infinite("the MLE is a continuous function of the sample"),
            )
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(MaximumSampler {
            truth: self.truth,
            n: sampling.n as f64,
        })
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}

struct MaximumSampler {
    truth: f64,
    n: f64,
}

impl Sampler for MaximumSampler {
    fn quantities(&self) -> Vec<Quantity> {
        vec![SqError, Renyi, Hellinger2, Llr]
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        for replicate in batch.replicates() {
            let gap = draw_gap(self.n, &mut streams.data);
            batch.record(replicate, SqError, (self.truth * (-gap).exp_m1()).powi(2));
            batch.record(replicate, Renyi, gap);
            batch.record(replicate, Hellinger2, hellinger2_of_renyi(gap));
            batch.record(replicate, Llr, -gap);
        }
    }
}

impl Pictures for Maximum {
    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let (n, truth) = (sampling.n as f64, self.truth);
        let grid = super::grid(truth, -7.0 / n, 0.1 / n);
        let density = |&theta: &f64| match ln_ratio(theta, truth) {
            x @ ..=0.0 => n * (n * x).exp() / theta,
            _ => 0.0,
        };
        Some(Marginal {
            axis: "θ".into(),
            average: Some(grid.iter().map(density).collect()),
            grid,
            discrete: false,
            truth: Some(truth),
            prior: None,
            localised_prior: None,
            draw: Box::new(move |streams| {
                Fitted::Point(truth * (-draw_gap(n, &mut streams.data)).exp())
            }),
        })
    }

    fn section(&self) -> Option<Section<'_>> {
        Some(super::section(self.truth))
    }
}
