//! The Cauchy law.

use super::law::{Bulk, Divergence, Law, standardised};
use rand::RngExt;
use std::f64::consts::PI;

pub static CAUCHY: Law = Law {
    names: &["cauchy"],
    arguments: Law::LOCATION_AND_SCALE,
    support: Law::REAL_LINE,
    is_discrete: false,
    log_density: |y, a| -(PI * a[1]).log() - ((y - a[0]) / a[1]).square().plain_log1p(),
    draw: |a, random, draws| {
        // The slope of a point in a half disc, which needs no tangent.
        draws.fill_with(|| {
            loop {
                let (rise, run) = (
                    2.0 * random.random::<f64>() - 1.0,
                    1.0 - random.random::<f64>(),
                );
                if rise * rise + run * run <= 1.0 {
                    break a[0] + a[1] * rise / run;
                }
            }
        });
    },
    bulk: |a| Bulk::new(a[0], a[1]),
    divergence: Divergence::Standardised(&CAUCHY, standardised),
};
