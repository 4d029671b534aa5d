//! The logistic law.

use super::law::{Bulk, Divergence, Law, standardised};
use rand::RngExt;
use rand::distr::Open01;

pub static LOGISTIC: Law = Law {
    names: &["logistic"],
    arguments: Law::LOCATION_AND_SCALE,
    support: Law::REAL_LINE,
    is_discrete: false,
    log_density: |y, a| {
        let z = (y - a[0]) / a[1];
        z - 2.0 * z.softplus() - a[1].log()
    },
    draw: |a, random, draws| {
        draws.fill_with(|| {
            let share: f64 = random.sample(Open01);
            a[0] + a[1] * (share / (1.0 - share)).ln()
        })
    },
    bulk: |a| Bulk::new(a[0], 1.5 * a[1]),
    divergence: Divergence::Standardised(&LOGISTIC, standardised),
};
