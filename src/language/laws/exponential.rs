//! The exponential law, by its rate.

use super::law::{Bulk, Divergence, Domain, Law};
use crate::numerics::divergence::{ln_ratio, renyi_term};
use rand::RngExt;
use rand_distr::Exp1;

pub static EXPONENTIAL: Law = Law {
    names: &["exponential"],
    arguments: &[("rate", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: false,
    log_density: |y, a| a[0].log() - a[0] * y,
    draw: |a, random, draws| draws.fill_with(|| random.sample::<f64, _>(Exp1) / a[0]),
    bulk: |a| Bulk::new(a[0].recip(), a[0].recip()),
    divergence: Divergence::Closed(|q, p, order| rate_renyi(ln_ratio(q[0], p[0]), order)),
};

/// Dₐ from the rate eˣ to the rate 1: (log(1 − a + a·eˣ) − a·x)/(1−a), without its cancellation.
pub fn rate_renyi(x: f64, order: f64) -> f64 {
    let term = (-order * x).exp() * renyi_term(x, order);
    if order == 1.0 {
        term
    } else {
        ((1.0 - order) * term).ln_1p() / (1.0 - order)
    }
}
