//! The tempered posterior of the uniform model.
//!
//! Under the prior, x + L is exponential with rate `shape`, where L = log(θ₀/`prior_b`). Under the
//! posterior, x + y is exponential with rate A = `shape` + αn, where y is the lesser of L and the gap.

mod growth;

use super::{INFINITE_KL, draw_gap};
use crate::contract::Quantity::{
    self, Coverage, FreeEnergy, Hellinger2, Kl, KlPrior, Llr, Mi, Renyi, SqError,
};
use crate::contract::growth::Growth;
use crate::contract::pictures::{Fitted, Marginal, Pictures, Section};
use crate::contract::{
    Batch, Experiment, Facts, PriorMass, Sampler, Sampling, Setup, Value, Values,
};
use crate::models::conjugate::rarely_varies;
use crate::numerics::divergence::{exp_excess, exp_slope, ln_ratio, renyi_term};
use crate::numerics::quadrature::{DEPTH, NOT_CONVERGED, Node, bisected, follows, integrate};
use crate::numerics::random::Streams;
use crate::numerics::special::log_sum_exp;

/// A central 95% interval holds θ₀ when the mass above θ₀, exp(−Ay), is between these.
const COVERING: [f64; 2] = [0.975, 0.025];

/// The order of the values in [`Posterior::averages`].
const AVERAGES: [Quantity; 6] = [SqError, Renyi, Hellinger2, Llr, KlPrior, FreeEnergy];

#[derive(Clone, Copy)]
pub(super) struct Pareto {
    truth: f64,
    shape: f64,
    /// L.
    room: f64,
    alpha: f64,
    order: f64,
}

/// The posteriors at one sample size.
#[derive(Clone, Copy)]
struct Posterior {
    model: Pareto,
    n: f64,
    /// A.
    rate: f64,
}

impl Pareto {
    pub fn new(setup: &Setup) -> Self {
        let (truth, shape) = (setup.get("theta0"), setup.get("prior_a"));
        let room = ln_ratio(truth, setup.get("prior_b"));
        Self {
            truth,
            shape,
            room,
            alpha: setup.alpha(),
            order: setup.order(),
        }
    }

    fn at(self, n: u64) -> Posterior {
        Posterior {
            model: self,
            n: n as f64,
            rate: self.shape + self.alpha * n as f64,
        }
    }
}

/// The log density of x, if x + `y` is exponential with this `rate`.
fn ln_density(x: f64, y: f64, rate: f64) -> f64 {
    if x >= -y {
        rate.ln() - rate * (x + y)
    } else {
        f64::NEG_INFINITY
    }
}

impl Posterior {
    fn has_variance(&self) -> bool {
        self.rate > 2.0
    }

    fn draw_y(&self, streams: &mut Streams) -> f64 {
        draw_gap(self.n, &mut streams.data).min(self.model.room)
    }

    /// The posterior's [`AVERAGES`], given y.
    fn averages(&self, y: f64) -> [f64; 6] {
        let (
            Pareto {
                truth,
                shape,
                room,
                alpha,
                order,
            },
            rate,
        ) = (self.model, self.rate);
        let start = (-y).exp();
        let bias = (-y).exp_m1() + start / (rate - 1.0);
        let variance = start * start * rate / ((rate - 1.0).powi(2) * (rate - 2.0));
        // Above θ₀, which has this chance, x is exponential with rate A.
        let above = (-rate * y).exp();
        // E[1 − exp(x/2); x < 0] is the chance that waits of rates A and ½ sum to less than y.
        let (slow, fast) = (rate.min(0.5), rate.max(0.5));
        let hellinger2_below = renyi_term(-fast * y, slow / fast);
        let (ln_gain, prior_fall) = ((alpha * self.n / shape).ln_1p(), shape * (room - y));
        [
            truth * truth * (bias * bias + variance),
            exp_excess(-rate * y) / rate + above * super::renyi(rate.recip(), order),
            hellinger2_below + above / (2.0 * rate + 1.0),
            rate.recip() - y,
            prior_fall + exp_excess(-ln_gain),
            prior_fall + ln_gain - alpha * self.n * y,
        ]
    }

    /// A rule for ∫dy over the values below L that y takes, graded towards both ends.
    fn rule(&self) -> Option<Vec<Node>> {
        let room = self.model.room;
        bisected(0.0, room.min(DEPTH / self.n), |left, right| {
            let graded = 3.0 / (self.n + self.rate) + 0.5 * left.min(room - right);
            right - left <= graded.min(4.0 / self.n)
        })
    }

    /// B(s), with which ρ̄ has the density A·exp(−n·s)·B(s) at x = −s, for s from 0 to L.
    fn blend(&self, s: f64) -> f64 {
        let total = self.n + self.rate;
        (self.n + self.rate * (-total * (self.model.room - s)).exp()) / total
    }

    fn average_density(&self, x: f64) -> f64 {
        match x {
            0.0.. => self.rate * (-self.rate * x).exp() * self.blend(0.0),
            _ if x >= -self.model.room => self.rate * (self.n * x).exp() * self.blend(-x),
            _ => 0.0,
        }
    }

    /// The stretch of y whose intervals hold θ₀.
    fn covering(&self) -> [f64; 2] {
        COVERING.map(|mass| -mass.ln() / self.rate)
    }

    fn coverage(&self) -> f64 {
        let chance_beyond = |y: f64| {
            if y < self.model.room {
                (-self.n * y).exp()
            } else {
                0.0
            }
        };
        let [from, to] = self.covering().map(chance_beyond);
        from - to
    }

    /// KL(ρ̂‖ρ̄) given y. Above θ₀ the two densities keep one ratio.
    fn divergence(&self, y: f64) -> Option<f64> {
        let (n, rate) = (self.n, self.rate);
        let ln_ratio = |s: f64| n * s - rate * (y - s) - self.blend(s).ln();
        let rule = bisected(0.0, y, |left, right| {
            right - left <= 3.0 / (n + rate) + (y - right)
        })?;
        let below = integrate(&rule, |s| rate * (-rate * (y - s)).exp() * ln_ratio(s));
        Some((-rate * y).exp() * ln_ratio(0.0) + below)
    }

    /// mi = −exp(−nL)·(1 − exp(−AL)) − E log B(max(−x, 0)).
    fn information(&self, rule: &[Node]) -> f64 {
        let (room, total) = (self.model.room, self.n + self.rate);
        let ln_blend = |s: f64| (self.rate / total * (-total * (room - s)).exp_m1()).ln_1p();
        let below = integrate(rule, |s| self.average_density(-s) * ln_blend(s));
        (-self.n * room).exp() * (-self.rate * room).exp_m1()
            - self.blend(0.0) * ln_blend(0.0)
            - below
    }
}

impl Sampler for Posterior {
    fn quantities(&self) -> Vec<Quantity> {
        AVERAGES
            .into_iter()
            .filter(|&q| q != SqError || self.has_variance())
            .chain([Coverage])
            .collect()
    }

    fn unreliable_error(&self, _quantity: Quantity) -> Option<&'static str> {
        rarely_varies(-(-self.n * self.model.room).exp_m1())
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let [from, to] = self.covering();
        for replicate in batch.replicates() {
            let y = self.draw_y(streams);
            let averages @ [_, renyi, ..] = self.averages(y);
            batch.record(replicate, Coverage, (from < y && y <= to).into());
            if let Some(loss) = batch.drawn_loss() {
                let x = draw_gap(self.rate, &mut streams.posterior) - y;
                batch.record_drawn_loss(
                    replicate,
                    super::loss(loss, x, self.model.truth, self.model.order),
                );
            }
            if batch.wants_datasets() {
                batch.record_dataset(replicate, renyi, self.divergence(y));
            }
            AVERAGES
                .iter()
                .zip(averages)
                .for_each(|(&q, value)| batch.record(replicate, q, value));
        }
    }
}

impl Experiment for Pareto {
    fn facts(&self) -> Facts {
        let unbounded = Value::Infinite("KL is infinite below θ₀ and Dₐ is not");
        let c_alpha = (self.alpha < 1.0).then_some(unbounded);
        Facts {
            c_alpha,
            mi_limit: Some(self.alpha.ln_1p()),
            ..super::facts()
        }
    }

    fn exact(&self, n: u64) -> Values {
        let (posterior, n) = (self.at(n), n as f64);
        let mut values = Values::default()
            .with(Kl, INFINITE_KL)
            .with(Coverage, posterior.coverage());
        if let Some(rule) = posterior.rule() {
            let chances = rule
                .iter()
                .map(|y| (y.at, y.weight * n * (-n * y.at).exp()));
            let mut sums = [0.0; AVERAGES.len()];
            for (y, chance) in chances.chain([(self.room, (-n * self.room).exp())]) {
                sums.iter_mut()
                    .zip(posterior.averages(y))
                    .for_each(|(sum, x)| *sum += chance * x);
            }
            AVERAGES
                .into_iter()
                .zip(sums)
                .for_each(|(quantity, sum)| values.set(quantity, sum));
            values.set(Mi, posterior.information(&rule));
        } else {
            AVERAGES
                .into_iter()
                .for_each(|q| values.set(q, Value::Unknown(NOT_CONVERGED)));
        }
        if !posterior.has_variance() {
            let why = "the Pareto posterior has no variance until prior_a + αn exceeds 2";
            values.set(SqError, Value::Infinite(why));
        }
        values
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(self.at(sampling.n))
    }

    fn prior_mass(&self) -> Option<&dyn PriorMass> {
        Some(self)
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}

impl PriorMass for Pareto {
    /// K is infinite below θ₀, so ψ jumps at 0 by the logarithm of the prior's mass above it.
    fn psi(&self, t: f64) -> f64 {
        if t == 0.0 {
            0.0
        } else {
            self.shape * self.room + (t / self.shape).ln_1p()
        }
    }

    fn psi_renyi(&self, t: f64) -> Option<f64> {
        let Self {
            shape, room, alpha, ..
        } = *self;
        let above = -shape * room - (super::renyi(t, alpha) / shape).ln_1p();
        let below =
            (shape * room * exp_slope(-(t - shape).abs() * room)).ln() - shape.min(t) * room;
        (alpha < 1.0).then(|| {
            if t == 0.0 {
                0.0
            } else {
                -log_sum_exp(&[above, below])
            }
        })
    }

    fn psi_sq_error(&self, t: f64) -> Option<f64> {
        let Self { shape, room, .. } = *self;
        let strength = t * self.truth * self.truth;
        let penalty = |x: f64| strength * x.exp_m1().powi(2);
        let ln_height = |x: f64| -shape * (x + room) - penalty(x);
        // It peaks at the prior's edge, or at the larger root of eˣ(1 − eˣ) = shape/(2·strength).
        let pull = 2.0 * shape / strength;
        let root = (-0.5 * pull / (1.0 + (1.0 - pull).sqrt())).ln_1p();
        let peak = if root > -room { root } else { -room };
        let top = ln_height(peak).max(ln_height(-room));
        let end = (DEPTH / strength).sqrt().ln_1p().min(DEPTH / shape);
        let rule = bisected(-room, end, |left, right| {
            let [first, inside, last] =
                [left, peak.clamp(left, right), right].map(|x| ln_height(x) - top);
            right - left <= 2.0 && follows(first, inside.max(first).max(last), last)
        })?;
        let mass = shape * integrate(&rule, |x| (ln_height(x) - top).exp());
        // The quadrature's absolute error is taken off, so that it cannot raise a lower bound.
        Some(-top - mass.ln() - 1e-11)
    }

    fn local_dimension(&self, t: f64) -> f64 {
        t / (self.shape + t)
    }

    fn dimension_limit(&self) -> Value {
        Value::Finite(1.0)
    }
}

impl Pictures for Pareto {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, localisation: f64) -> Option<Marginal<'_>> {
        let (posterior, truth) = (self.at(sampling.n), self.truth);
        // A heavy Pareto tail is cut at 20·θ₀, or the rest could not be seen.
        let (below, above) = (
            self.room.min(7.0 / posterior.n),
            (6.0 / posterior.rate).min(3.0),
        );
        let grid = super::grid(truth, -1.05 * below, above);
        let points: Vec<(f64, f64)> = grid.iter().map(|&at| (at, ln_ratio(at, truth))).collect();
        let heights = move |density: &dyn Fn(f64) -> f64| -> Vec<f64> {
            points
                .iter()
                .map(|&(theta, x)| density(x) / theta)
                .collect()
        };
        let ln_prior = |x: f64| ln_density(x, self.room, self.shape);
        let localised_prior = self.psi_renyi(localisation).map(|energy| {
            heights(&|x| (ln_prior(x) + energy - localisation * super::renyi(x, self.alpha)).exp())
        });
        Some(Marginal {
            axis: "θ".into(),
            grid,
            discrete: false,
            truth: Some(truth),
            prior: Some(heights(&|x| ln_prior(x).exp())),
            localised_prior,
            average: Some(heights(&|x| posterior.average_density(x))),
            draw: Box::new(move |streams| {
                let y = posterior.draw_y(streams);
                Fitted::Law(heights(&|x| ln_density(x, y, posterior.rate).exp()))
            }),
        })
    }

    fn section(&self) -> Option<Section<'_>> {
        Some(super::section(self.truth))
    }
}
