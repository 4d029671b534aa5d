//! The beta law.

use super::law::{Bulk, Domain, Law};
use crate::numerics::draws::ln_gamma_ratio;

pub static BETA: Law = Law {
    names: &["beta"],
    arguments: &[
        ("first shape", Domain::Positive),
        ("second shape", Domain::Positive),
    ],
    support: Law::UNIT,
    is_discrete: false,
    log_density: |y, a| {
        let constant = (a[0] + a[1]).lgamma() - a[0].lgamma() - a[1].lgamma();
        constant + (a[0] - 1.0) * y.log() + (a[1] - 1.0) * y.log_complement()
    },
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
    renyi: None,
};
