//! Student's law, with a location and a scale.

use super::law::{Bulk, Divergence, Domain, Law, standardised};
use rand::RngExt;
use rand_distr::StudentT;
use std::f64::consts::TAU;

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
        let (nu, half) = (a[0], 0.5 * a[0]);
        // log Γ(half + ½) − log Γ(half) − ½·log(half), which tends to 0.
        let ratio = (half + 0.5).gamma_rest() - half.gamma_rest()
            + ((half + 0.5) * (1.0 / nu).plain_log1p() - 0.5);
        let tail = ((y - a[1]) / (a[2] * nu.sqrt())).square().plain_log1p();
        ratio - 0.5 * TAU.ln() - a[2].log() - (half + 0.5) * tail
    },
    draw: |a, random, draws| {
        let standard = StudentT::new(a[0]).expect("nu is positive");
        draws.fill_with(|| a[1] + a[2] * random.sample(standard));
    },
    bulk: |a| Bulk::new(a[1], a[2]),
    divergence: Divergence::Standardised(&STUDENT_T, standardised),
};
