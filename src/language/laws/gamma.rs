//! The gamma law by its shape and rate, and that of its reciprocal.

use super::law::{Bulk, Domain, Law};
use crate::numerics::draws::ln_gamma_ratio;

pub static GAMMA: Law = Law {
    names: &["gamma"],
    arguments: &[("shape", Domain::Positive), ("rate", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: false,
    log_density: |y, a| a[0] * a[1].log() - a[0].lgamma() + (a[0] - 1.0) * y.log() - a[1] * y,
    draw: |a, random, draws| draws.fill_with(|| a[0] / a[1] * ln_gamma_ratio(a[0], random).exp()),
    bulk: |a| Bulk::new(a[0] / a[1], a[0].max(1.0).sqrt() / a[1]),
    renyi: None,
};

pub static INV_GAMMA: Law = Law {
    names: &["inv_gamma"],
    arguments: &[("shape", Domain::Positive), ("scale", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: false,
    log_density: |y, a| a[0] * a[1].log() - a[0].lgamma() - (a[0] + 1.0) * y.log() - a[1] / y,
    draw: |a, random, draws| {
        draws.fill_with(|| a[1] / a[0] * (-ln_gamma_ratio(a[0], random)).exp())
    },
    bulk: |a| Bulk::new(a[1] / (a[0] + 1.0), a[1] / (a[0] + 1.0).powf(1.5)),
    renyi: None,
};
