//! The number of successes in some trials.

use super::bernoulli::{log_chances, renyi};
use super::law::{Bulk, Domain, End, Law};
use rand::RngExt;
use rand_distr::Binomial;

/// The trials cannot depend on a parameter, so two laws that are compared have the same number.
pub static BINOMIAL: Law = Law {
    names: &["binomial"],
    arguments: &[("trials", Domain::Count), ("chance", Domain::Chance)],
    support: [End::At(0.0), End::Argument(0)],
    is_discrete: true,
    log_density: |y, a| {
        let ways = (a[0] + 1.0).lgamma() - (y + 1.0).lgamma() - (a[0] - y + 1.0).lgamma();
        ways + log_chances(y, a[0], a[1])
    },
    draw: |a, random, draws| {
        let law = Binomial::new(a[0] as u64, a[1]).expect("a chance is in [0, 1]");
        draws.fill_with(|| random.sample(law) as f64);
    },
    bulk: |a| Bulk::new(a[0] * a[1], (a[0] * a[1] * (1.0 - a[1])).sqrt()),
    renyi: Some(|q, p, order| p[0] * renyi([q[1], 1.0 - q[1]], [p[1], 1.0 - p[1]], order)),
};
