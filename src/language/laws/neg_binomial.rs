//! The negative binomial law with mean μ and variance μ + μ²/φ.

use super::law::{Bulk, Domain, Law};
use super::poisson;
use crate::numerics::draws::ln_gamma_ratio;

pub static NEG_BINOMIAL_2: Law = Law {
    names: &["neg_binomial_2"],
    arguments: &[("mean", Domain::Positive), ("phi", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: true,
    log_density: |y, a| {
        let ways = (y + a[1]).lgamma() - a[1].lgamma() - (y + 1.0).lgamma();
        ways + y * (a[0].log() - a[1].log()) - (y + a[1]) * (a[0] / a[1]).log1p()
    },
    draw: |a, random, draws| {
        for draw in draws.chunks_mut(1) {
            poisson::draw(a[0] * ln_gamma_ratio(a[1], random).exp(), random, draw);
        }
    },
    bulk: |a| Bulk::new(a[0], (a[0] + a[0] * a[0] / a[1]).sqrt()),
    renyi: None,
};
