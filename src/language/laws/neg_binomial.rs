//! The negative binomial law with mean μ and variance μ + μ²/φ.

use super::law::{Bulk, Divergence, Domain, Law};
use super::poisson;
use crate::numerics::draws::ln_gamma_ratio;

pub static NEG_BINOMIAL_2: Law = Law {
    names: &["neg_binomial_2"],
    arguments: &[("mean", Domain::NonNegative), ("phi", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: true,
    log_density: |y, a| {
        // φ/(y + φ) times the binomial chance of y in y + φ trials.
        let (mean, phi, trials) = (a[0], a[1], y + a[1]);
        let log_ratio = (trials / (mean + phi)).plain_log();
        let ways = trials.factorial_rest() - trials.plain_log() - phi.gamma_rest();
        ways - y.factorial_rest()
            - y.deviance(mean.log() - y.unit().plain_log() + log_ratio)
            - phi * log_ratio.exp_excess()
    },
    draw: |a, random, draws| {
        for draw in draws.chunks_mut(1) {
            poisson::draw(a[0] * ln_gamma_ratio(a[1], random).exp(), random, draw);
        }
    },
    bulk: |a| {
        // Below φ = 1 the tail, which falls like exp(−y·φ/μ), is longer than the sd tells.
        let tail = if a[1] < 1.0 { 3.0 * a[0] / a[1] } else { 0.0 };
        Bulk::new(a[0], (a[0] + a[0] * a[0] / a[1]).sqrt().max(tail))
    },
    divergence: Divergence::Summed,
};
