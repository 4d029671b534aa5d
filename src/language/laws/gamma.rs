//! The gamma law by its shape and rate, and that of its reciprocal.

use super::law::{Bulk, Divergence, Domain, Law};
use crate::language::algebra::Expr;
use crate::numerics::divergence::{exp_excess, ln_ratio};
use crate::numerics::draws::ln_gamma_ratio;
use crate::numerics::stirling::shape_divergence;

pub static GAMMA: Law = Law {
    names: &["gamma"],
    arguments: &[("shape", Domain::Positive), ("rate", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: false,
    log_density: |y, a| match a[0].value() {
        Some(1.0) => a[1].log() - a[1] * y,
        _ => log_density_of_log(y.log(), a) - y.log(),
    },
    draw: |a, random, draws| draws.fill_with(|| a[0] / a[1] * ln_gamma_ratio(a[0], random).exp()),
    bulk: |a| Bulk::new(a[0] / a[1], a[0].max(1.0).sqrt() / a[1]),
    divergence: Divergence::Closed(|q, p, order| renyi_by_kl(q, p, order, kl)),
};

pub static INV_GAMMA: Law = Law {
    names: &["inv_gamma"],
    arguments: &[("shape", Domain::Positive), ("scale", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: false,
    log_density: |y, a| log_density_of_log(-y.log(), a) - y.log(),
    draw: |a, random, draws| {
        draws.fill_with(|| a[1] / a[0] * (-ln_gamma_ratio(a[0], random)).exp())
    },
    bulk: |a| Bulk::new(a[1] / (a[0] + 1.0), a[1] / (a[0] + 1.0).powf(1.5)),
    divergence: Divergence::Closed(|q, p, order| renyi_by_kl(q, p, order, kl)),
};

/// Of the logarithm x of a gamma variable.
fn log_density_of_log<'g>(x: Expr<'g>, a: &[Expr<'g>]) -> Expr<'g> {
    -shape_loss(a[0], x + (a[1].log() - a[0].log().held())) - a[0].gamma_rest()
}

/// shape × (eʳ − 1 − r), for an r that is held against the shape's own change. The slope in the
/// shape is then just −r, where differentiating would subtract two terms of the size of eʳ.
pub fn shape_loss<'g>(shape: Expr<'g>, r: Expr<'g>) -> Expr<'g> {
    shape.held() * r.exp_excess() - shape.variation() * r
}

fn kl(q: &[f64], p: &[f64]) -> f64 {
    shape_divergence(q[0], p[0]) + p[0] * exp_excess(ln_ratio(q[0] / q[1], p[0] / p[1]))
}

/// For a law with two natural parameters. With m the member at a·q + (1−a)·p,
/// (1−a)·Dₐ(q‖p) = a·KL(m‖q) + (1−a)·KL(m‖p), in which nothing cancels.
pub fn renyi_by_kl(q: &[f64], p: &[f64], order: f64, kl: fn(&[f64], &[f64]) -> f64) -> f64 {
    if order == 1.0 {
        return kl(q, p);
    }
    let between = |k: usize| match q[k] == p[k] {
        true => q[k],
        false => order * q[k] + (1.0 - order) * p[k],
    };
    let middle = [between(0), between(1)];
    order / (1.0 - order) * kl(&middle, q) + kl(&middle, p)
}
