//! Student's law, with a location and a scale.

use super::law::{Bulk, Domain, Law};
use rand::RngExt;
use rand_distr::StudentT;
use std::f64::consts::PI;

pub static STUDENT_T: Law = Law {
    names: &["student_t"],
    arguments: &[
        ("nu", Domain::Positive),
        ("location", Domain::Real),
        ("scale", Domain::Positive),
    ],
    support: Law::REAL_LINE,
    is_discrete: false,
    log_density: |y, a| {
        let (nu, power) = (a[0], 0.5 * (a[0] + 1.0));
        let constant = power.lgamma() - (0.5 * nu).lgamma() - 0.5 * (PI * nu).log() - a[2].log();
        constant - power * ((y - a[1]) / (a[2] * nu.sqrt())).square().log1p()
    },
    draw: |a, random, draws| {
        let standard = StudentT::new(a[0]).expect("nu is positive");
        draws.fill_with(|| a[1] + a[2] * random.sample(standard));
    },
    bulk: |a| Bulk::new(a[1], a[2]),
    renyi: None,
};
