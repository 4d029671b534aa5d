//! The MLE of a Gaussian mean over a box, and over the centres of the cells that tile it.

use super::forms::hellinger_from_exponent;
use super::{LinearGaussian, one_observation};
use crate::contract::pictures::{Fitted, Marginal, Pictures, Section};
use crate::contract::{
    Batch, Cover, Estimator, Experiment, Facts, Quantity, Sampler, Sampling, Setup, Value, Values,
};
use crate::numerics::linear_grid;
use crate::numerics::random::Streams;
use crate::numerics::special::{normal_between, normal_cdf, normal_density};

/// Beyond this many standard deviations a normal probability underflows.
const REACH: f64 = 39.0;

/// The coordinates are independent and alike, so the cover is never enumerated.
pub struct BoxedMle {
    unbounded: LinearGaussian,
    truth: f64,
    noise_var: f64,
    order: f64,
    radius: f64,
    /// The tiling, for `net-mle`.
    net: Option<Net>,
}

#[derive(Clone, Copy)]
struct Net {
    radius: f64,
    cells: f64,
}

impl Net {
    /// The point `index` cells from the box's lower edge.
    fn edge(self, index: f64) -> f64 {
        self.radius * (2.0 * index - self.cells) / self.cells
    }

    fn centre(self, cell: usize) -> f64 {
        self.edge(cell as f64 + 0.5)
    }

    /// The cell with the nearest centre, which is the most likely one.
    fn cell(self, x: f64) -> usize {
        ((x + self.radius) * (0.5 * self.cells / self.radius)).min(self.cells - 1.0) as usize
    }
}

/// A value that one coordinate of θ̂ takes when the noise z lies between `low` and `high`.
struct Atom {
    estimate: f64,
    ends: (f64, f64),
    probability: f64,
    /// −log of the probability.
    surprise: f64,
    /// E z·1{low < z < high}.
    noise: f64,
}

impl Atom {
    fn new(estimate: f64, low: f64, high: f64) -> Self {
        let outside = normal_cdf(low) + normal_cdf(-high);
        let probability = normal_between(low, high);
        let surprise = if outside < 0.5 {
            -(-outside).ln_1p()
        } else {
            -probability.ln()
        };
        let noise = normal_density(low, 0.0, 1.0) - normal_density(high, 0.0, 1.0);
        Self {
            estimate,
            ends: (low, high),
            probability,
            surprise,
            noise,
        }
    }
}

impl BoxedMle {
    pub fn new(unbounded: LinearGaussian, setup: &Setup) -> Self {
        let [truth, noise_var, radius, cells] =
            ["theta0", "noise_var", "radius", "cells"].map(|name| setup.get(name));
        let net = (setup.estimator == Estimator::NetMle).then_some(Net { radius, cells });
        Self {
            unbounded,
            truth,
            noise_var,
            order: setup.order(),
            radius,
            net,
        }
    }

    fn dimension(&self) -> f64 {
        self.unbounded.facts.dimension as f64
    }

    /// The standard deviation of X̄.
    fn sd(&self, n: u64) -> f64 {
        (self.unbounded.truth.dispersion * self.noise_var / n as f64).sqrt()
    }

    fn estimate(&self, mean: f64) -> f64 {
        self.net
            .map_or(mean.clamp(-self.radius, self.radius), |net| {
                net.centre(net.cell(mean))
            })
    }

    /// Each cell within `reach` standard deviations of θ₀, in order.
    fn outcomes(&self, net: Net, sd: f64, reach: f64) -> Vec<Atom> {
        let edge = |index: usize| match index {
            0 => f64::NEG_INFINITY,
            _ if index as f64 == net.cells => f64::INFINITY,
            _ => (net.edge(index as f64) - self.truth) / sd,
        };
        (net.cell(self.truth - reach * sd)..=net.cell(self.truth + reach * sd))
            .map(|cell| Atom::new(net.centre(cell), edge(cell), edge(cell + 1)))
            .collect()
    }

    /// The law of X̄ moved into the box: an atom at each edge, and Simpson's rule on each side of θ₀.
    fn clamped_outcomes(&self, sd: f64) -> Vec<(f64, f64, f64)> {
        const PANELS: usize = 2000;
        let mut outcomes = Vec::new();
        for side in [-1.0, 1.0] {
            let room = (self.radius - side * self.truth) / sd;
            let edge = Atom::new(0.0, room, f64::INFINITY);
            outcomes.push((side * room * sd, edge.probability, side * edge.noise));
            let step = room.min(10.0) / PANELS as f64;
            outcomes.extend((0..=PANELS).map(|i| {
                let weight = if i % PANELS == 0 {
                    1.0
                } else {
                    2.0 + 2.0 * (i % 2) as f64
                };
                let z = side * step * i as f64;
                let probability = weight * step / 3.0 * normal_density(z, 0.0, 1.0);
                (z * sd, probability, z * probability)
            }));
        }
        outcomes
    }

    /// `llr` and every loss but H², from ‖θ̂−θ₀‖² and (θ̂−θ₀)ᵀ(X̄−θ₀).
    fn linear_quantities(
        &self,
        sq_error: f64,
        overlap: f64,
    ) -> impl Iterator<Item = (Quantity, f64)> {
        let (truth, k) = (self.unbounded.truth, sq_error / (2.0 * self.noise_var));
        let llr = k - overlap / self.noise_var;
        truth
            .quantities()
            .iter()
            .filter_map(move |&quantity| match quantity {
                Quantity::Hellinger2 => None,
                Quantity::Llr | Quantity::ExcessLlr => Some((quantity, llr)),
                _ => Some((quantity, truth.loss(quantity, sq_error, k))),
            })
    }

    /// −log(1 − H²) above its floor, at a squared distance from θ₀.
    fn hellinger_exponent(&self, sq_error: f64) -> f64 {
        sq_error / (8.0 * self.noise_var * self.unbounded.truth.blend(0.5))
    }
}

impl Experiment for BoxedMle {
    fn facts(&self) -> Facts {
        self.unbounded.facts()
    }

    fn exact(&self, n: u64) -> Values {
        let (sd, d) = (self.sd(n), self.dimension());
        // One coordinate's (error, probability, E z on that event), and the information.
        let (outcomes, information) = match self.net {
            Some(net) => {
                let cells = self.outcomes(net, sd, REACH);
                let possible = cells.iter().filter(|cell| cell.probability > 0.0);
                let entropy: f64 = possible.map(|cell| cell.probability * cell.surprise).sum();
                let parts =
                    |cell: &Atom| (cell.estimate - self.truth, cell.probability, cell.noise);
                (cells.iter().map(parts).collect(), Value::from(d * entropy))
            }
            None => (
                self.clamped_outcomes(sd),
                Value::Infinite(
                    "the MLE is continuous, so it reveals infinitely many digits of the sample; try net-mle",
                ),
            ),
        };
        let (mut sq_error, mut overlap, mut hellinger) = (0.0, 0.0, 0.0);
        for (error, probability, noise) in outcomes {
            sq_error += probability * error * error;
            overlap += error * sd * noise;
            hellinger +=
                probability * hellinger_from_exponent(self.hellinger_exponent(error * error));
        }
        // Rounding can carry the probabilities' sum past 1.
        let exponent = -d * (-hellinger.min(1.0)).ln_1p();
        let values = Values::default().with(Quantity::Mi, information).with(
            Quantity::Hellinger2,
            self.unbounded.truth.hellinger2(exponent),
        );
        let linear = self.linear_quantities(d * sq_error, d * overlap);
        linear.fold(values, |values, (quantity, value)| {
            values.with(quantity, value)
        })
    }

    fn exact_on_request(&self, n: u64, quantity: Quantity) -> Option<Value> {
        if quantity != Quantity::MiOne {
            return None;
        } else if n == 1 {
            return self.exact(n).get(Quantity::Mi);
        }
        let (sd, n) = (self.sd(n), n as f64);
        let [low, high] = [-self.radius, self.radius].map(|edge| (edge - self.truth) / sd);
        let of_cell = |cell: &Atom| one_observation::of_atom(cell.ends.0, cell.ends.1, n);
        let one: f64 = match self.net {
            Some(net) => self.outcomes(net, sd, REACH).iter().map(of_cell).sum(),
            None => one_observation::of_clipped(low, high, n),
        };
        Some((self.dimension() * one).into())
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        let sd = self.sd(sampling.n);
        let cells = self
            .net
            .map_or(Vec::new(), |net| self.outcomes(net, sd, REACH));
        Box::new(BoxSampler {
            experiment: self,
            sd,
            cells,
        })
    }

    fn cover(&self, cells: f64) -> Option<Cover> {
        let (d, net) = (
            self.dimension(),
            Net {
                radius: self.radius,
                cells,
            },
        );
        let epsilon = d.sqrt() * self.radius / cells;
        let lipschitz = 2.0 * self.order * self.radius * d.sqrt() / self.noise_var;
        let nearest = net.centre(net.cell(self.truth));
        Some(Cover {
            log_size: d * cells.ln(),
            epsilon,
            least_kl: d * (nearest - self.truth).powi(2) / (2.0 * self.noise_var),
            mle_slack: lipschitz * epsilon,
            mle_kl: epsilon * epsilon / (2.0 * self.noise_var),
        })
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}

struct BoxSampler<'a> {
    experiment: &'a BoxedMle,
    sd: f64,
    /// For `net-mle`, every cell that can occur.
    cells: Vec<Atom>,
}

impl Sampler for BoxSampler<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        let information = self.experiment.net.map(|_| Quantity::Mi);
        self.experiment
            .unbounded
            .quantities()
            .into_iter()
            .chain(information)
            .collect()
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let this = self.experiment;
        let first_cell = this
            .net
            .map_or(0, |net| net.cell(this.truth - REACH * self.sd));
        let mut noise = vec![0.0; this.unbounded.facts.dimension];
        for replicate in batch.replicates() {
            this.unbounded.spectrum.draw_noise(streams, &mut noise);
            let (mut sq_error, mut overlap, mut surprise) = (0.0, 0.0, 0.0);
            for sample_error in noise.iter().map(|z| self.sd * z) {
                let mean = this.truth + sample_error;
                let estimate = match this.net {
                    Some(net) => {
                        let cell = &self.cells[net.cell(mean) - first_cell];
                        surprise += cell.surprise;
                        cell.estimate
                    }
                    None => this.estimate(mean),
                };
                sq_error += (estimate - this.truth).powi(2);
                overlap += (estimate - this.truth) * sample_error;
            }
            for (quantity, value) in this.linear_quantities(sq_error, overlap) {
                batch.record(replicate, quantity, value);
            }
            let hellinger = this
                .unbounded
                .truth
                .hellinger2(this.hellinger_exponent(sq_error));
            batch.record(replicate, Quantity::Hellinger2, hellinger);
            batch.record(replicate, Quantity::Mi, surprise);
        }
    }
}

impl Pictures for BoxedMle {
    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let sd = self.sd(sampling.n);
        let (grid, average) = match self.net {
            Some(net) => {
                let reach = 4.5 + 4.0 * self.radius / net.cells / sd;
                let cells = self.outcomes(net, sd, reach).into_iter();
                cells.map(|cell| (cell.estimate, cell.probability)).unzip()
            }
            None => {
                let [low, high] = [-4.5, 4.5].map(|z| self.estimate(self.truth + z * sd));
                let grid = linear_grid(low, high, 241).into_iter();
                grid.map(|x| (x, normal_density(x, self.truth, sd * sd)))
                    .unzip()
            }
        };
        Some(Marginal {
            axis: "θ₁".into(),
            grid,
            discrete: self.net.is_some(),
            truth: Some(self.truth),
            prior: None,
            localised_prior: None,
            average: Some(average),
            draw: Box::new(move |streams| {
                Fitted::Point(
                    self.estimate(self.truth + sd * self.unbounded.draw_noise(streams)[0]),
                )
            }),
        })
    }

    fn section(&self) -> Option<Section<'_>> {
        Some(Section {
            range: (-self.radius, self.radius),
            ..self.unbounded.section()?
        })
    }
}
