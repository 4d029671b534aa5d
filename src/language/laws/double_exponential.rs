//! Laplace's law.

use super::law::{Bulk, Divergence, Law, standardised};
use rand::RngExt;
use rand_distr::Exp1;

pub static DOUBLE_EXPONENTIAL: Law = Law {
    names: &["double_exponential", "laplace"],
    arguments: Law::LOCATION_AND_SCALE,
    support: Law::REAL_LINE,
    is_discrete: false,
    log_density: |y, a| -(2.0 * a[1]).log() - (y - a[0]).abs() / a[1],
    draw: |a, random, draws| {
        draws.fill_with(|| {
            a[0] + a[1] * (random.sample::<f64, _>(Exp1) - random.sample::<f64, _>(Exp1))
        })
    },
    bulk: |a| Bulk::new(a[0], a[1]),
    divergence: Divergence::Standardised(&DOUBLE_EXPONENTIAL, standardised),
};
