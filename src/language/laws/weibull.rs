//! Weibull's law.

use super::law::{Bulk, Domain, Law};
use rand::RngExt;
use rand_distr::Exp1;

pub static WEIBULL: Law = Law {
    names: &["weibull"],
    arguments: &[("shape", Domain::Positive), ("scale", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: false,
    log_density: |y, a| {
        let log_hazard = a[0] * (y.log() - a[1].log());
        a[0].log() - y.log() + log_hazard - log_hazard.exp()
    },
    draw: |a, random, draws| {
        draws.fill_with(|| a[1] * random.sample::<f64, _>(Exp1).powf(a[0].recip()))
    },
    bulk: |a| Bulk::new(a[1], a[1] / a[0]),
    renyi: None,
};
