//! The uniform law.

use super::law::{Bulk, Domain, End, Law};
use rand::RngExt;

pub static UNIFORM: Law = Law {
    names: &["uniform"],
    arguments: &[("lower end", Domain::Real), ("upper end", Domain::Greater)],
    support: [End::Argument(0), End::Argument(1)],
    is_discrete: false,
    log_density: |_, a| -(a[1] - a[0]).log(),
    draw: |a, random, draws| draws.fill_with(|| a[0] + (a[1] - a[0]) * random.random::<f64>()),
    bulk: |a| Bulk::new(0.5 * (a[0] + a[1]), 0.3 * (a[1] - a[0])),
    renyi: None,
};
