//! The beta law.

use super::gamma::{renyi_by_kl, shape_loss};
use super::law::{Bulk, Divergence, Domain, Law};
use crate::language::algebra::Expr;
use crate::numerics::divergence::{exp_excess, ln_ratio};
use crate::numerics::draws::ln_gamma_ratio;
use crate::numerics::stirling::shape_divergence;

pub static BETA: Law = Law {
    names: &["beta"],
    arguments: &[
        ("first shape", Domain::Positive),
        ("second shape", Domain::Positive),
    ],
    support: Law::UNIT,
    is_discrete: false,
    log_density,
    draw: |a, random, draws| {
        draws.fill_with(|| {
            let log_ratio = ln_gamma_ratio(a[1], random) - ln_gamma_ratio(a[0], random);
            1.0 / (1.0 + a[1] / a[0] * log_ratio.exp())
        })
    },
    bulk: |a| {
        let mean = a[0] / (a[0] + a[1]);
        Bulk::new(mean, (mean * (1.0 - mean) / (a[0] + a[1] + 1.0)).sqrt())
    },
    divergence: Divergence::Closed(|q, p, order| renyi_by_kl(q, p, order, kl)),
};

/// A shape of 1 has a form of its own, which holds at the end of the support too.
fn log_density<'g>(y: Expr<'g>, a: &[Expr<'g>]) -> Expr<'g> {
    let logs = [y.log(), y.log_complement()];
    let loss = |own: usize| {
        let log_mean = -(a[1 - own] / a[own]).plain_log1p();
        shape_loss(a[own], logs[own] - log_mean.held()) + a[own].gamma_rest() + logs[own]
    };
    match (0..2).find(|&own| a[1 - own].value() == Some(1.0)) {
        Some(own) => a[own].log() + (a[own] - 1.0) * logs[own],
        None => (a[0] + a[1]).gamma_rest() - loss(0) - loss(1),
    }
}

fn kl(q: &[f64], p: &[f64]) -> f64 {
    let totals = [q[0] + q[1], p[0] + p[1]];
    let class = |k: usize| {
        let log_ratio = ln_ratio(q[k] / totals[0], p[k] / totals[1]);
        shape_divergence(q[k], p[k]) + p[k] * exp_excess(log_ratio)
    };
    class(0) + class(1) - shape_divergence(totals[0], totals[1])
}
