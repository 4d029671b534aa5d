//! Poisson's law, by its mean or the logarithm of that.

use super::law::{Bulk, Domain, Law};
use crate::numerics::divergence::{exp_excess, ln_ratio, renyi_term};
use crate::numerics::random::Generator;
use rand::RngExt;
use rand_distr::Poisson;

pub static POISSON: Law = Law {
    names: &["poisson"],
    arguments: &[("mean", Domain::NonNegative)],
    support: Law::HALF_LINE,
    is_discrete: true,
    log_density: |y, a| y.weigh(a[0].log()) - a[0] - (y + 1.0).lgamma(),
    draw: |a, random, draws| draw(a[0], random, draws),
    bulk: |a| Bulk::new(a[0], a[0].sqrt()),
    renyi: Some(|q, p, order| renyi(q[0], p[0], order)),
};

pub static POISSON_LOG: Law = Law {
    names: &["poisson_log"],
    arguments: &[("log mean", Domain::Real)],
    support: Law::HALF_LINE,
    is_discrete: true,
    log_density: |y, a| y * a[0] - a[0].exp() - (y + 1.0).lgamma(),
    draw: |a, random, draws| draw(a[0].exp(), random, draws),
    bulk: |a| Bulk::new(a[0].exp(), (0.5 * a[0]).exp()),
    renyi: Some(|q, p, order| match order {
        1.0 => q[0].exp() * exp_excess(p[0] - q[0]),
        _ => p[0].exp() * renyi_term(q[0] - p[0], order),
    }),
};

/// A mean of 0 gives 0. Past 1e19, where the sampler ends, the noise is under 1e-9 of the mean.
pub fn draw(mean: f64, random: &mut Generator, draws: &mut [f64]) {
    match Poisson::new(mean) {
        Ok(law) => draws.fill_with(|| random.sample(law)),
        Err(_) => draws.fill(mean),
    }
}

/// Between two means. Over the classes of any discrete law, it adds up to (1 − affinity)/(1−a).
pub fn renyi(q: f64, p: f64, order: f64) -> f64 {
    match (q, p) {
        (0.0, _) => p,
        (_, 0.0) => q * order / (1.0 - order),
        _ => p * renyi_term(ln_ratio(q, p), order),
    }
}
