//! One coordinate's posteriors and divergences, for drawing.

use super::coordinate::Coordinate;
use super::statistic::Statistic;
use super::{PointEstimator, Tempered};
use crate::contract::Sampling;
use crate::contract::growth::Growth;
use crate::contract::pictures::{Divergences, Fitted, Marginal, Pictures, Section};
use crate::numerics::linear_grid;

const GRID_POINTS: usize = 240;

/// The mass of ρ̄ that may lie beyond each end of a picture.
const HIDDEN_MASS: f64 = 5e-4;

impl Coordinate {
    pub(super) fn axis(&self) -> String {
        if self.copies == 1 { "θ" } else { "θ₁" }.into()
    }

    /// Points inside Θ that span θ₀ and nearly all of `masses`, which are in increasing order of θ.
    fn grid(&self, masses: &[(f64, f64)]) -> Vec<f64> {
        let truth = self.scale.truth();
        let (low, high) = bulk(masses);
        let (low, high) = (masses[low].0.min(truth), masses[high].0.max(truth));
        let margin = (0.08 * (high - low)).max(1e-9 * truth);
        let (low, high) = (
            (low - margin).max(self.range.0),
            (high + margin).min(self.range.1),
        );
        // A density may be infinite at an edge, so keep half a step away.
        let inset = 0.5 * (high - low) / GRID_POINTS as f64;
        linear_grid(low + inset, high - inset, GRID_POINTS)
    }

    /// The density of θ on a grid, from that of the offset.
    fn heights(&self, grid: &[f64], density: impl Fn(f64) -> f64) -> Vec<f64> {
        let height = |&theta: &f64| density(self.scale.offset(theta)) / self.scale.stretch(theta);
        grid.iter().map(height).collect()
    }

    fn section(&self) -> Section<'_> {
        let (truth, (low, high)) = (self.scale.truth(), self.range);
        let high = if high.is_finite() { high } else { 4.0 * truth };
        // Stop just short of an edge, where KL is infinite.
        let short_of = |end: f64, offset: f64| match offset.is_finite() {
            true => end,
            false => end + 0.01 * (truth - end),
        };
        let floor = self
            .dispersed
            .as_ref()
            .map_or(0.0, |truth| truth.kl_floor());
        Section {
            axis: self.axis(),
            truth,
            range: (
                short_of(low, self.domain.0),
                short_of(high, self.scale.offset(high)),
            ),
            fisher: self.dispersed.is_none().then(|| self.family.fisher()),
            at: Box::new(move |theta, order| {
                let x = self.scale.offset(theta);
                let [renyi, reverse_kl] = [order, 1.0].map(|order| self.renyi(x, order));
                Divergences {
                    kl: self.family.kl(x) + floor,
                    reverse_kl,
                    renyi,
                }
            }),
        }
    }
}

/// The first and last places of `masses` that a picture has to show.
fn bulk(masses: &[(f64, f64)]) -> (usize, usize) {
    let beyond_hidden = || {
        let mut passed = 0.0;
        move |&(_, mass): &(f64, f64)| {
            passed += mass;
            passed > HIDDEN_MASS
        }
    };
    let first = masses.iter().position(beyond_hidden()).unwrap_or(0);
    (
        first,
        masses.iter().rposition(beyond_hidden()).unwrap_or(first),
    )
}

impl Pictures for Tempered {
    fn growth(&self) -> Option<&dyn Growth> {
        Some(self)
    }

    fn marginal(&self, sampling: Sampling, localisation: f64) -> Option<Marginal<'_>> {
        let (coordinate, n) = (&self.coordinate, sampling.n as f64);
        let (mixture, truth) = (self.mixture(n)?, coordinate.scale.truth());
        let masses = mixture
            .masses()
            .map(|(x, mass)| (truth + coordinate.scale.error(x), mass));
        let grid = coordinate.grid(&masses.collect::<Vec<_>>());
        let average = |x: f64| {
            mixture
                .members
                .iter()
                .map(|member| member.weight * member.posterior.density(x))
                .sum()
        };
        let localised_prior = self.renyi_energy(localisation).map(|energy| {
            coordinate.heights(&grid, |x| {
                let penalty = localisation * coordinate.family.renyi(x, self.alpha);
                (self.prior.ln_height(x) - self.prior_ln_mass + energy - penalty).exp()
            })
        });
        let source = coordinate.statistic(n).source();
        Some(Marginal {
            axis: coordinate.axis(),
            grid: grid.clone(),
            discrete: false,
            truth: Some(truth),
            prior: Some(coordinate.heights(&grid, |x| mixture.prior.density(x))),
            localised_prior,
            average: Some(coordinate.heights(&grid, average)),
            draw: Box::new(move |streams| {
                let law = self.posterior(self.alpha, n, source.draw(&mut streams.data));
                let ln_mass = law.ln_mass();
                Fitted::Law(coordinate.heights(&grid, |x| (law.ln_height(x) - ln_mass).exp()))
            }),
        })
    }

    fn section(&self) -> Option<Section<'_>> {
        Some(self.coordinate.section())
    }
}

impl Pictures for PointEstimator {
    /// The estimate's own values where they are few enough to tell apart, and a grid otherwise.
    fn marginal(&self, sampling: Sampling, _localisation: f64) -> Option<Marginal<'_>> {
        let (coordinate, n) = (&self.coordinate, sampling.n as f64);
        let statistic = coordinate.statistic(n);
        let (mut masses, mut discrete) = (Vec::new(), true);
        for piece in self.pieces(n)? {
            match (piece.fixed, statistic, &piece.rule[..]) {
                (Some(theta), ..) => masses.push((theta, piece.mass)),
                (None, Statistic::Count(count), [first, .., last]) if count.variance() < 1e3 => {
                    let counts = (first.at.ceil() as u64..=last.at as u64).map(|k| k as f64);
                    masses.extend(
                        counts.map(|k| (self.estimate(n, k), count.ln_probability(k).exp())),
                    );
                }
                (None, _, rule) => {
                    discrete &= rule.len() <= 1;
                    masses.extend(rule.iter().map(|s| (self.estimate(n, s.at), s.weight)));
                }
            }
        }
        masses.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (first, last) = bulk(&masses);
        discrete &= last - first < GRID_POINTS;
        let (grid, average) = if discrete {
            let shown = &masses[first.saturating_sub(1)..(last + 2).min(masses.len())];
            let (grid, probabilities) = shown.iter().copied().unzip();
            (grid, Some(probabilities))
        } else {
            (coordinate.grid(&masses), None)
        };
        let source = statistic.source();
        Some(Marginal {
            axis: coordinate.axis(),
            grid,
            discrete,
            truth: Some(coordinate.scale.truth()),
            prior: None,
            localised_prior: None,
            average,
            draw: Box::new(move |streams| {
                Fitted::Point(self.estimate(n, source.draw(&mut streams.data)))
            }),
        })
    }

    fn section(&self) -> Option<Section<'_>> {
        Some(self.coordinate.section())
    }
}
