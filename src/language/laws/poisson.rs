//! Poisson's law, by its mean or the logarithm of that.

use super::law::{Bulk, Divergence, Domain, Law};
use crate::language::algebra::Expr;
use crate::numerics::divergence::renyi_term;
use crate::numerics::random::Generator;
use rand::RngExt;
use rand_distr::Poisson;

pub static POISSON: Law = Law {
    names: &["poisson"],
    arguments: &[("mean", Domain::NonNegative)],
    support: Law::HALF_LINE,
    is_discrete: true,
    log_density: |y, a| log_density(y, a[0].log()),
    draw: |a, random, draws| draw(a[0], random, draws),
    bulk: |a| Bulk::new(a[0], a[0].sqrt()),
    divergence: Divergence::ClosedInLogs(
        |a| vec![a[0].log()],
        |q, p, order| renyi(q[0], p[0], order),
    ),
};

pub static POISSON_LOG: Law = Law {
    names: &["poisson_log"],
    arguments: &[("log mean", Domain::Logarithm)],
    support: Law::HALF_LINE,
    is_discrete: true,
    log_density: |y, a| log_density(y, a[0]),
    draw: |a, random, draws| draw(a[0].exp(), random, draws),
    bulk: |a| Bulk::new(a[0].exp(), (0.5 * a[0]).exp()),
    divergence: Divergence::Closed(|q, p, order| renyi(q[0], p[0], order)),
};

fn log_density<'g>(y: Expr<'g>, log_mean: Expr<'g>) -> Expr<'g> {
    -y.deviance(log_mean - y.unit().plain_log()) - y.factorial_rest()
}

/// A mean of 0 gives 0. Past 1e19, where the sampler ends, the noise is under 1e-9 of the mean.
pub fn draw(mean: f64, random: &mut Generator, draws: &mut [f64]) {
    match Poisson::new(mean) {
        Ok(law) => draws.fill_with(|| random.sample(law)),
        Err(_) => draws.fill(mean),
    }
}

/// Between the means e^`q` and e^`p`. Over the classes of any discrete law, it adds up to
/// (1 − affinity)/(1−a).
pub fn renyi(q: f64, p: f64, order: f64) -> f64 {
    match q - p {
        _ if q == p => 0.0,
        lead if lead < 700.0 && p < -700.0 => (p + renyi_term(lead, order).ln()).exp(),
        lead if lead < 700.0 || lead.is_nan() => p.exp() * renyi_term(lead, order),
        // The second mean is nothing beside the first.
        f64::INFINITY if order == 1.0 => f64::INFINITY,
        lead if order == 1.0 => q.exp() * (lead - 1.0),
        _ if order <= 0.5 => q.exp() * order / (1.0 - order),
        lead => q.exp() * (-((order - 1.0) * lead).exp_m1() / (1.0 - order) - 1.0),
    }
}
