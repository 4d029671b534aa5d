//! The negative binomial law with mean μ and variance μ + μ²/φ.

use super::law::{Bulk, Divergence, Domain, Law};
use super::poisson;
use crate::language::algebra::Expr;
use crate::numerics::draws::ln_gamma_ratio;

pub static NEG_BINOMIAL_2: Law = Law {
    names: &["neg_binomial_2"],
    arguments: &[("mean", Domain::NonNegative), ("phi", Domain::Positive)],
    support: Law::HALF_LINE,
    is_discrete: true,
    log_density,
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

/// φ/(y + φ) times the binomial chance of y in y + φ trials. With q = (y + φ)/(μ + φ), all that
/// holds μ is y·log(μq/y) + φ·log q.
fn log_density<'g>(y: Expr<'g>, a: &[Expr<'g>]) -> Expr<'g> {
    let (mean, phi, trials) = (a[0], a[1], y + a[1]);
    let ways = trials.factorial_rest() - trials.plain_log() - phi.gamma_rest() - y.factorial_rest();
    // Each ratio is taken with its smaller side below, so that its logarithm keeps its digits.
    let (count, surplus) = (y.unit(), y - mean);
    let log_q = (surplus / (y.lesser(mean) + phi)).signed_log1p();
    let share = phi / (count.greater(mean) + phi);
    let log_fit = ((mean - count) / count.lesser(mean) * share).signed_log1p();
    // Differentiating those would subtract terms of the size of y − μ.
    let q_less_one = surplus / (mean + phi);
    ways + (y * log_fit).held()
        + (phi * log_q).held()
        + mean.log().variation() * (phi * q_less_one).held()
        - phi.variation() * q_less_one.log1p_excess(log_q).held()
}
