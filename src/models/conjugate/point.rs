//! The point estimators of a one-parameter model: the MLE over Θ or a net, and the posterior mean.

use super::coordinate::{Coordinate, LOSSES};
use super::net::{Net, tie_margin};
use super::one_observation::Split;
use super::sampler::{CoordinateEstimator, CoordinateFit, CoordinateSampler, EstimateLaw};
use super::statistic::{Statistic, followed_power};
use crate::contract::pictures::Pictures;
use crate::contract::{Cover, Experiment, Facts, Quantity, Sampler, Sampling, Value, Values};
use crate::numerics::quadrature::{Node, integrate};
use Quantity::{ExcessRenyi, Hellinger2, Kl, Llr, Mi, MiOne, Renyi, SqError};

const QUANTITIES: [Quantity; 7] = [SqError, Kl, Renyi, Hellinger2, Llr, Mi, ExcessRenyi];

#[derive(Clone, Copy)]
enum Choice {
    Mle,
    Net { cells: f64 },
    Mean { alpha: f64, prior: (f64, f64) },
}

pub(super) struct PointEstimator {
    pub coordinate: Coordinate,
    choice: Choice,
    resolved: Vec<(&'static str, f64)>,
}

/// A stretch of the statistic over which the estimate is either fixed or one to one.
pub(super) struct Piece {
    pub fixed: Option<f64>,
    /// It lies above the first, and up to the second.
    ends: (f64, f64),
    pub rule: Vec<Node>,
    pub mass: f64,
}

impl PointEstimator {
    pub fn mle(coordinate: Coordinate) -> Self {
        Self {
            coordinate,
            choice: Choice::Mle,
            resolved: Vec::new(),
        }
    }

    pub fn on_net(coordinate: Coordinate, cells: f64, resolved: Vec<(&'static str, f64)>) -> Self {
        Self {
            coordinate,
            choice: Choice::Net { cells },
            resolved,
        }
    }

    pub fn posterior_mean(coordinate: Coordinate, alpha: f64, prior: (f64, f64)) -> Self {
        Self {
            choice: Choice::Mean { alpha, prior },
            ..Self::mle(coordinate)
        }
    }

    fn net(&self) -> Option<Net<'_>> {
        let Choice::Net { cells } = self.choice else {
            return None;
        };
        Some(Net {
            coordinate: &self.coordinate,
            cells,
        })
    }

    pub fn estimate(&self, n: f64, s: f64) -> f64 {
        let coordinate @ Coordinate {
            family,
            range,
            scale,
            ..
        } = &self.coordinate;
        match self.choice {
            Choice::Mle => family.mle(n, s).clamp(range.0, range.1),
            Choice::Net { cells } => Net { coordinate, cells }.best_centre(n, s),
            Choice::Mean { alpha, prior } => coordinate.posterior(prior, alpha, n, s).mean(*scale),
        }
    }

    /// The value of `quantity`, if it is infinite or beyond the quadrature.
    fn unbounded(&self, quantity: Quantity, n: f64) -> Option<Value> {
        let coordinate @ Coordinate {
            family,
            domain,
            scale,
            ..
        } = &self.coordinate;
        let effective = n / coordinate.dispersion;
        let infinite = |n: f64| family.infinite_for_mle(quantity, n, *domain);
        match (quantity, self.choice, coordinate.statistic(n)) {
            (ExcessRenyi, ..) => {
                let centres = |net: Net| {
                    [0.0, net.cells - 1.0]
                        .map(|cell| scale.offset(net.centre(cell)))
                        .into()
                };
                coordinate.endless_excess(self.net().map_or(*domain, centres))
            }
            (Mi, Choice::Mean { .. }, Statistic::Wait { .. }) => Some(Value::Infinite(
                "the posterior mean is a continuous function of the sample",
            )),
            (_, Choice::Mle, _) => infinite(effective).map(Value::Infinite).or_else(|| {
                // A moment that only just exists lies in samples beyond the reach of the rules.
                infinite(followed_power(effective) + 0.5)
                    .map(|_| Value::Unknown("its tail is too heavy for the quadrature"))
            }),
            _ => None,
        }
    }

    fn one_observations_information(&self, n: f64) -> Option<f64> {
        let split = Split::new(&self.coordinate, n);
        let part = |piece: &Piece| match piece.fixed {
            Some(_) => split.of_atom(&piece.rule, piece.ends),
            None => split.of_revealing(&piece.rule),
        };
        self.pieces(n)?.iter().map(part).sum()
    }

    /// The pieces that carry any mass to speak of, in the order of the estimate.
    pub fn pieces(&self, n: f64) -> Option<Vec<Piece>> {
        let Coordinate {
            family,
            range,
            domain,
            ..
        } = &self.coordinate;
        let statistic = self.coordinate.statistic(n);
        // Where the statistic lies when the estimate is greatest.
        let far = if self.coordinate.mle_rises() {
            f64::INFINITY
        } else {
            f64::NEG_INFINITY
        };
        let piece = |from: f64, to: f64, fixed| {
            let ends = (from.min(to), from.max(to));
            let rule = statistic.rule_between(ends.0, ends.1)?;
            Some(Piece {
                fixed,
                ends,
                mass: integrate(&rule, |_| 1.0),
                rule,
            })
        };
        if matches!(self.choice, Choice::Mean { .. }) {
            return Some(vec![piece(-far, far, None)?]);
        }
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
    fn averages(&self, n: f64) -> Option<[f64; 7]> {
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
        for Piece {
            fixed, rule, mass, ..
        } in &pieces
        {
            if let Some(theta) = fixed {
                let x = coordinate.scale.offset(*theta);
                let excess = integrate(rule, |s| s - mean) / n;
                add(x, *mass);
                llr += mass * family.kl(x) - excess * (family.natural(x) - usual);
                continue;
            }
            for node in rule {
                let (x, own_llr) = if matches!(self.choice, Choice::Mle) {
                    let x = coordinate.scale.offset(family.mle(n, node.at));
                    (x, -family.renyi(x, 1.0))
                } else {
                    let x = coordinate.scale.offset(self.estimate(n, node.at));
                    (
                        x,
                        family.kl(x) - (node.at - mean) / n * (family.natural(x) - usual),
                    )
                };
                add(x, node.weight);
                llr += node.weight * own_llr;
            }
        }
        let [sq_error, kl, renyi, hellinger2, excess_renyi] = losses;
        Some([
            sq_error,
            kl,
            renyi,
            hellinger2,
            llr,
            entropy(&pieces, coordinate.statistic(n)),
            excess_renyi,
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
            .filter(|&q| q != Mi && !self.unbounded(q, n).is_some_and(Value::is_infinite))
            .collect()
    }

    fn unreliable_error(&self, quantity: Quantity, n: f64) -> Option<&'static str> {
        let coordinate = &self.coordinate;
        match self.choice {
            Choice::Mean { alpha, prior } => {
                coordinate.posterior_heavy_tail(quantity, prior, alpha, n)
            }
            _ => coordinate.family.heavy_tail(
                quantity,
                n / coordinate.dispersion,
                coordinate.domain.1,
            ),
        }
    }

    fn sq_error(&self, n: f64, s: f64) -> f64 {
        (self.estimate(n, s) - self.coordinate.scale.truth()).powi(2)
    }

    fn outcome(&self, n: f64, s: f64) -> CoordinateFit {
        let (coordinate, theta) = (&self.coordinate, self.estimate(n, s));
        let x = coordinate.scale.offset(theta);
        CoordinateFit {
            statistic: s,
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
            if let Some((name, value)) = self
                .coordinate
                .reported(quantity)
                .zip(self.unbounded(quantity, n as f64))
            {
                values.set(name, value);
            }
        }
        values
    }

    fn exact_on_request(&self, n: u64, quantity: Quantity) -> Option<Value> {
        match (quantity, n) {
            (MiOne, 1) => self.exact(n).get(Mi),
            (MiOne, _) => self
                .coordinate
                .totals(
                    [MiOne],
                    self.one_observations_information(n as f64).map(|one| [one]),
                )
                .get(MiOne),
            _ => None,
        }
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
        (self.net().is_some() || cover.mle_slack.is_finite()).then_some(cover)
    }

    fn pictures(&self) -> Option<&dyn Pictures> {
        Some(self)
    }
}
