//! The uniform law.

use super::law::{Bulk, Divergence, Domain, End, Law};
use crate::numerics::divergence::ln_ratio;
use rand::RngExt;

pub static UNIFORM: Law = Law {
    names: &["uniform"],
    arguments: &[("lower end", Domain::Real), ("upper end", Domain::Greater)],
    support: [End::Argument(0), End::Argument(1)],
    is_discrete: false,
    log_density: |_, a| -(a[1] - a[0]).log(),
    draw: |a, random, draws| draws.fill_with(|| a[0] + (a[1] - a[0]) * random.random::<f64>()),
    bulk: |a| Bulk::new(0.5 * (a[0] + a[1]), 0.3 * (a[1] - a[0])),
    divergence: Divergence::Closed(renyi),
};

/// Only the overlap counts, so each law's share outside it is what the divergence is made of.
fn renyi(q: &[f64], p: &[f64], order: f64) -> f64 {
    let overlap = (q[1].min(p[1]) - q[0].max(p[0])).max(0.0);
    let [of_q, of_p] = [q, p].map(|ends| ln_ratio(ends[1] - ends[0], overlap));
    match of_q {
        // Supports that differ by less differ only by rounding.
        ..1e-12 if order == 1.0 => of_p,
        _ => order / (1.0 - order) * of_q + of_p,
    }
}
