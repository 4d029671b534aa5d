//! A yes or no, by its chance or its log-odds.

use super::law::{Bulk, Domain, Law};
use super::poisson;
use crate::language::algebra::Expr;
use crate::numerics::divergence::{bernoulli_kl, renyi_of_terms};
use crate::numerics::random::Generator;
use rand::RngExt;

pub static BERNOULLI: Law = Law {
    names: &["bernoulli"],
    arguments: &[("chance", Domain::Chance)],
    support: Law::UNIT,
    is_discrete: true,
    log_density: |y, a| log_chances(y, y.number(1.0), a[0]),
    draw: |a, random, draws| draw(a[0], random, draws),
    bulk: |_| Bulk::new(0.5, 0.5),
    renyi: Some(|q, p, order| renyi([q[0], 1.0 - q[0]], [p[0], 1.0 - p[0]], order)),
};

pub static BERNOULLI_LOGIT: Law = Law {
    names: &["bernoulli_logit"],
    arguments: &[("log-odds", Domain::Real)],
    support: Law::UNIT,
    is_discrete: true,
    log_density: |y, a| y * a[0] - a[0].softplus(),
    draw: |a, random, draws| draw(chances(a[0])[0], random, draws),
    bulk: |_| Bulk::new(0.5, 0.5),
    renyi: Some(|q, p, order| match (order, chances(q[0])) {
        (1.0, [yes, no]) => bernoulli_kl(yes, no, p[0] - q[0]),
        (_, own) => renyi(own, chances(p[0]), order),
    }),
};

/// The log chance of one sequence with this many `ones`.
pub fn log_chances<'g>(ones: Expr<'g>, trials: Expr<'g>, chance: Expr<'g>) -> Expr<'g> {
    match chance.log_odds() {
        Some(log_odds) => ones * log_odds - trials * log_odds.softplus(),
        None => ones.weigh(chance.log()) + (trials - ones).weigh(chance.log_complement()),
    }
}

fn draw(chance: f64, random: &mut Generator, draws: &mut [f64]) {
    draws.fill_with(|| f64::from(random.random::<f64>() < chance));
}

/// Neither rounds to 0, so that a finite log-odds gives a finite divergence.
fn chances(log_odds: f64) -> [f64; 2] {
    let odds = (-log_odds.abs().min(690.0)).exp();
    let (larger, smaller) = (1.0 / (1.0 + odds), odds / (1.0 + odds));
    if log_odds > 0.0 {
        [larger, smaller]
    } else {
        [smaller, larger]
    }
}

pub fn renyi(q: [f64; 2], p: [f64; 2], order: f64) -> f64 {
    let term = |y: usize| poisson::renyi(q[y], p[y], order);
    renyi_of_terms(term(0) + term(1), order)
}
