//! The normal law, and that of its exponential.

use super::exponential::rate_renyi;
use super::law::{Bulk, Divergence, Domain, Law};
use crate::language::algebra::Expr;
use crate::numerics::divergence::ln_ratio;
use crate::numerics::random::Generator;
use rand::RngExt;
use rand_distr::StandardNormal;

pub static NORMAL: Law = Law {
    names: &["normal"],
    arguments: &[("mean", Domain::Real), ("sd", Domain::Positive)],
    support: Law::REAL_LINE,
    is_discrete: false,
    log_density,
    draw,
    bulk: |a| Bulk::new(a[0], a[1]),
    divergence: Divergence::Closed(renyi),
};

pub static LOGNORMAL: Law = Law {
    names: &["lognormal"],
    arguments: &[
        ("mean of the log", Domain::Real),
        ("sd of the log", Domain::Positive),
    ],
    support: Law::HALF_LINE,
    is_discrete: false,
    log_density: |y, a| log_density(y.log(), a) - y.log(),
    draw: |a, random, draws| {
        draw(a, random, draws);
        draws.iter_mut().for_each(|x| *x = x.exp());
    },
    bulk: |a| Bulk::new(a[0].exp(), a[0].exp() * a[1]),
    divergence: Divergence::Closed(renyi),
};

fn log_density<'g>(y: Expr<'g>, a: &[Expr<'g>]) -> Expr<'g> {
    ((y - a[0]) / a[1]).log_normal_density() - a[1].log()
}

fn draw(a: &[f64], random: &mut Generator, draws: &mut [f64]) {
    draws.fill_with(|| a[0] + a[1] * random.sample::<f64, _>(StandardNormal));
}

/// The part that is due to the variances is half that between exponential laws with those means.
fn renyi(q: &[f64], p: &[f64], order: f64) -> f64 {
    let variance = order * p[1] * p[1] + (1.0 - order) * q[1] * q[1];
    let of_variances = if q[1] == p[1] {
        0.0
    } else {
        rate_renyi(2.0 * ln_ratio(p[1], q[1]), order)
    };
    0.5 * (order * (q[0] - p[0]).powi(2) / variance + of_variances)
}
