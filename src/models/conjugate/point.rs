//! The MLE of a one-parameter model, over Θ or over a net.

use super::coordinate::{Coordinate, LOSSES};
use super::net::{Net, tie_margin};
use super::sampler::{CoordinateEstimator, CoordinateFit, CoordinateSampler, EstimateLaw};
use super::statistic::Statistic;
use crate::model::pictures::Pictures;
use crate::model::{Cover, Experiment, Facts, Quantity, Sampler, Sampling, Value, Values};
use crate::numerics::quadrature::{Node, integrate};
use Quantity::{Hellinger2, Kl, Llr, Mi, Renyi, SqError};

const QUANTITIES: [Quantity; 6] = [SqError, Kl, Renyi, Hellinger2, Llr, Mi];

pub(super) struct PointEstimator {
    pub coordinate: Coordinate,
    /// None for the MLE over all of Θ.
    cells: Option<f64>,
    resolved: Vec<(&'static str, f64)>,
}

/// A stretch of the statistic over which the estimate is either fixed or the unrestricted MLE.
pub(super) struct Piece {
    pub fixed: Option<f64>,
    pub rule: Vec<Node>,
    pub mass: f64,
}

impl PointEstimator {
    pub fn mle(coordinate: Coordinate) -> Self {
        Self {
            coordinate,
            cells: None,
            resolved: Vec::new(),
        }
    }

    pub fn on_net(coordinate: Coordinate, cells: f64, resolved: Vec<(&'static str, f64)>) -> Self {
        Self {
            coordinate,
            cells: Some(cells),
            resolved,
        }
    }

    fn net(&self) -> Option<Net<'_>> {
        self.cells.map(|cells| Net {
            coordinate: &self.coordinate,
            cells,
        })
    }

    pub fn estimate(&self, n: f64, s: f64) -> f64 {
        let Coordinate { family, range, .. } = &self.coordinate;
        match self.net() {
            Some(net) => net.best_centre(n, s),
            None => family.mle(n, s).clamp(range.0, range.1),
        }
    }

    fn infinite(&self, quantity: Quantity, n: f64) -> Option<&'static str> {
        let Coordinate { family, domain, .. } = &self.coordinate;
        family
            .infinite_for_mle(quantity, n, *domain)
            .filter(|_| self.cells.is_none())
    }

    /// The pieces that carry any mass to speak of, in the order of the estimate.
    pub fn pieces(&self, n: f64) -> Option<Vec<Piece>> {
        let Coordinate {
            family,
            range,
            domain,
            ..
        } = &self.coordinate;
        let statistic = family.statistic(n);
        // Where the statistic lies when the estimate is greatest.
        let far = if self.coordinate.mle_rises() {
            f64::INFINITY
        } else {
            f64::NEG_INFINITY
        };
        let piece = |from: f64, to: f64, fixed| {
            let rule = statistic.rule_between(from.min(to), from.max(to))?;
            Some(Piece {
                fixed,
                mass: integrate(&rule, |_| 1.0),
                rule,
            })
        };
        let Some(net) = self.net() else {
            // A statistic whose MLE is exactly an end of Θ belongs with that end.
            let border = |theta: f64, offset: f64, outer: f64| {
                let s = family.statistic_of(n, theta);
                if offset.is_finite() {
                    s - outer.signum() * tie_margin(s)
                } else {
                    outer
                }
            };
            let (from, to) = (
                border(range.0, domain.0, -far),
                border(range.1, domain.1, far),
            );
            let all = [
                (-far, from, Some(range.0)),
                (from, to, None),
                (to, far, Some(range.1)),
            ];
            let present = all.into_iter().filter(|(from, to, _)| from != to);
            return present
                .map(|(from, to, fixed)| piece(from, to, fixed))
                .collect();
        };
        // One more cell on each side, since all the risk may lie there when θ₀ is a centre.
        let (low, high) = statistic.span();
        let (one, other) = (family.mle(n, low), family.mle(n, high));
        let first = (net.neighbours(one.min(other)).0 - 1.0).max(0.0);
        let last = (net.neighbours(one.max(other)).1 + 1.0).min(net.cells - 1.0);
        let cells = (first as u64..=last as u64).map(|cell| cell as f64);
        cells
            .map(|cell| {
                let from = if cell == 0.0 {
                    -far
                } else {
                    net.threshold(cell - 1.0, n)
                };
                let to = if cell == net.cells - 1.0 {
                    far
                } else {
                    net.threshold(cell, n)
                };
                piece(from, to, Some(net.centre(cell)))
            })
            .collect()
    }

    /// One coordinate's [`QUANTITIES`]. Those that are infinite come out meaningless.
    fn averages(&self, n: f64) -> Option<[f64; 6]> {
        let (coordinate, family) = (&self.coordinate, &self.coordinate.family);
        let (pieces, mean) = (self.pieces(n)?, coordinate.mean_statistic(n));
        // E(s − mean) = 0, so measuring η from the usual estimate changes only the rounding.
        let usual = family.natural(coordinate.scale.offset(self.estimate(n, mean)));
        let (mut losses, mut llr) = ([0.0; LOSSES.len()], 0.0);
        let mut add = |x: f64, mass: f64| {
            losses
                .iter_mut()
                .zip(coordinate.losses(x))
                .for_each(|(sum, loss)| *sum += mass * loss);
        };
        for Piece { fixed, rule, mass } in &pieces {
            if let Some(theta) = fixed {
                let x = coordinate.scale.offset(*theta);
                let excess = integrate(rule, |s| s - mean) / n;
                add(x, *mass);
                llr += mass * family.kl(x) - excess * (family.natural(x) - usual);
                continue;
            }
            for node in rule {
                let x = coordinate.scale.offset(family.mle(n, node.at));
                add(x, node.weight);
                llr -= node.weight * family.renyi(x, 1.0);
            }
        }
        let [sq_error, kl, renyi, hellinger2] = losses;
        Some([
            sq_error,
            kl,
            renyi,
            hellinger2,
            llr,
            entropy(&pieces, family.statistic(n)),
        ])
    }
}

/// The entropy of the estimate.
fn entropy(pieces: &[Piece], statistic: Statistic) -> f64 {
    let term = |(place, piece): (usize, &Piece)| match (piece.fixed, statistic) {
        (None, Statistic::Count(count)) => -integrate(&piece.rule, |k| count.ln_probability(k)),
        (None, Statistic::Wait { .. }) => f64::INFINITY,
        _ if piece.mass > 0.9 => {
            let others = pieces[..place].iter().chain(&pieces[place + 1..]);
            -piece.mass * (-others.map(|other| other.mass).sum::<f64>()).ln_1p()
        }
        _ if piece.mass > 0.0 => -piece.mass * piece.mass.ln(),
        _ => 0.0,
    };
    pieces
        .iter()
        .enumerate()
        .map(term)
        .fold(0.0, |sum, term| sum + term)
}

impl CoordinateEstimator for PointEstimator {
    fn coordinate(&self) -> &Coordinate {
        &self.coordinate
    }

    fn quantities(&self, n: f64) -> Vec<Quantity> {
        QUANTITIES
            .into_iter()
            .filter(|&q| q != Mi && self.infinite(q, n).is_none())
            .collect()
    }

    fn unreliable_error(&self, quantity: Quantity, n: f64) -> Option<&'static str> {
        self.coordinate
            .family
            .heavy_tail(quantity, n, self.coordinate.domain.1)
    }

    fn sq_error(&self, n: f64, s: f64) -> f64 {
        (self.estimate(n, s) - self.coordinate.scale.truth()).powi(2)
    }

    fn outcome(&self, n: f64, s: f64) -> CoordinateFit {
        let (coordinate, theta) = (&self.coordinate, self.estimate(n, s));
        let x = coordinate.scale.offset(theta);
        CoordinateFit {
            sq_error: (theta - coordinate.scale.truth()).powi(2),
            kl: coordinate.family.kl(x),
            // At the unrestricted MLE, and so at an edge, LRₙ = −KL(P_θ̂‖P₀).
            llr: if x.is_finite() {
                coordinate.llr(x, n, s)
            } else {
                -coordinate.family.renyi(x, 1.0)
            },
            kl_prior: f64::INFINITY,
            free_energy: f64::INFINITY,
            estimate: EstimateLaw::Point(x),
        }
    }
}

impl Experiment for PointEstimator {
    fn facts(&self) -> Facts {
        Facts {
            resolved: self.resolved.clone(),
            ..self.coordinate.facts()
        }
    }

    fn exact(&self, n: u64) -> Values {
        let mut values = self.coordinate.totals(QUANTITIES, self.averages(n as f64));
        for quantity in QUANTITIES {
            if let Some(why) = self.infinite(quantity, n as f64) {
                values.set(quantity, Value::Infinite(why));
            }
        }
        values
    }

    fn sampler(&self, sampling: Sampling) -> Box<dyn Sampler + '_> {
        Box::new(CoordinateSampler::new(self, sampling.n))
    }

    /// For the MLE itself a cover is of use only where Dₐ is Lipschitz, which is away from an edge.
    fn cover(&self, cells: f64) -> Option<Cover> {
        let coordinate = &self.coordinate;
        let cover = coordinate
            .range
            .1
            .is_finite()
            .then(|| Net { coordinate, cells }.cover())?;
        (self.cells.is_some() || cover.mle_slack.is_finite()).then_some(cover)
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}
