//! Weibull's law.

use super::law::{Bulk, Divergence, Domain, Law};
use crate::numerics::divergence::ln_ratio;
use rand::RngExt;
use rand_distr::Exp1;

pub static WEIBULL: Law = Law {
    names: &["weibull"],
    arguments: &[("shape", Domain::Positive), ("scale", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: false,
    log_density: |y, a| {
        let z = y.log() - a[1].log();
        a[0].log() - a[1].log() + (a[0] - 1.0) * z - (a[0] * z).exp()
    },
    draw: |a, random, draws| {
        draws.fill_with(|| a[1] * random.sample::<f64, _>(Exp1).powf(a[0].recip()))
    },
    bulk: |a| Bulk::new(a[1], a[1] / a[0]),
    divergence: Divergence::Standardised(&LOG_WEIBULL, |q, p| {
        [
            vec![p[0] * ln_ratio(q[1], p[1]), p[0] / q[0]],
            vec![0.0, 1.0],
        ]
    }),
};

/// The law of its logarithm, with the location log(scale) and the scale 1/shape.
static LOG_WEIBULL: Law = Law {
    names: &["log_weibull"],
    arguments: Law::LOCATION_AND_SCALE,
    support: Law::REAL_LINE,
    is_discrete: false,
    log_density: |y, a| {
        let z = (y - a[0]) / a[1];
        z - z.exp() - a[1].log()
    },
    draw: |a, random, draws| draws.fill_with(|| a[0] + a[1] * random.sample::<f64, _>(Exp1).ln()),
    // The right tail falls doubly exponentially, so the nodes crowd there.
    bulk: |a| Bulk::new(a[0] + a[1], a[1]),
    divergence: Divergence::Summed,
};
