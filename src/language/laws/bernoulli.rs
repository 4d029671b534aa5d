//! A yes or no, by its chance or its log-odds.

use super::law::{Bulk, Divergence, Domain, Law};
use super::poisson;
use crate::language::algebra::Expr;
use crate::numerics::divergence::renyi_of_terms;
use crate::numerics::random::Generator;
use crate::numerics::special::log_sum_exp;
use rand::RngExt;

pub static BERNOULLI: Law = Law {
    names: &["bernoulli"],
    arguments: &[("chance", Domain::Chance)],
    support: Law::UNIT,
    is_discrete: true,
    log_density: |y, a| log_density(y, a[0]),
    draw: |a, random, draws| draw(a[0], random, draws),
    bulk: |_| Bulk::new(0.5, 0.5),
    divergence: Divergence::ClosedInLogs(|a| log_chances(a[0]).into(), renyi),
};

pub static BERNOULLI_LOGIT: Law = Law {
    names: &["bernoulli_logit"],
    arguments: &[("log-odds", Domain::LogOdds)],
    support: Law::UNIT,
    is_discrete: true,
    log_density: |y, a| log_density(y, a[0].inv_logit()),
    draw: |a, random, draws| draw(1.0 / (1.0 + (-a[0]).exp()), random, draws),
    bulk: |_| Bulk::new(0.5, 0.5),
    divergence: Divergence::ClosedInLogs(|a| log_chances(a[0].inv_logit()).into(), renyi),
};

/// Those of a yes and of a no.
pub fn log_chances(chance: Expr<'_>) -> [Expr<'_>; 2] {
    [chance.log(), chance.log_complement()]
}

/// With no inputs the count of ones is sufficient. With them, one logarithm a row is enough.
fn log_density<'g>(y: Expr<'g>, chance: Expr<'g>) -> Expr<'g> {
    match chance.mirrored(2.0 * y - 1.0) {
        Some(observed) if chance.uses().inputs => observed.log(),
        _ => y * chance.log() + (1.0 - y) * chance.log_complement(),
    }
}

fn draw(chance: f64, random: &mut Generator, draws: &mut [f64]) {
    draws.fill_with(|| f64::from(random.random::<f64>() < chance));
}

/// From the [`log_chances`] of each law.
pub fn renyi(q: &[f64], p: &[f64], order: f64) -> f64 {
    let terms = poisson::renyi(q[0], p[0], order) + poisson::renyi(q[1], p[1], order);
    if order == 1.0 || (1.0 - order) * terms < 0.5 {
        renyi_of_terms(terms, order)
    } else {
        log_sum_exp(&[0, 1].map(|y| order * q[y] + (1.0 - order) * p[y])) / (order - 1.0)
    }
}
