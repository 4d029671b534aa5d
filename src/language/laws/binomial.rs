//! The number of successes in some trials.

use super::bernoulli::{log_chances, renyi};
use super::law::{Bulk, Divergence, Domain, End, Law};
use crate::language::algebra::Expr;
use rand::RngExt;
use rand_distr::Binomial;

/// The trials cannot depend on a parameter, so two laws that are compared have the same number.
pub static BINOMIAL: Law = Law {
    names: &["binomial"],
    arguments: &[("trials", Domain::Count), ("chance", Domain::Chance)],
    support: [End::At(0.0), End::Argument(0)],
    is_discrete: true,
    log_density,
    draw: |a, random, draws| {
        let law = Binomial::new(a[0] as u64, a[1].clamp(0.0, 1.0)).expect("a chance is in [0, 1]");
        draws.fill_with(|| random.sample(law) as f64);
    },
    bulk: |a| Bulk::new(a[0] * a[1], (a[0] * a[1] * (1.0 - a[1])).abs().sqrt()),
    divergence: Divergence::ClosedInLogs(
        |a| [&a[..1], &log_chances(a[1])].concat(),
        |q, p, order| match p[0] {
            0.0 => 0.0,
            trials => trials * renyi(&q[1..], &p[1..], order),
        },
    ),
};

fn log_density<'g>(y: Expr<'g>, a: &[Expr<'g>]) -> Expr<'g> {
    let (trials, [log_yes, log_no]) = (a[0], log_chances(a[1]));
    let loss = |count: Expr<'g>, log_chance: Expr<'g>| {
        count.deviance(log_chance + (trials / count.unit()).plain_log()) + count.factorial_rest()
    };
    trials.factorial_rest() - loss(y, log_yes) - loss(trials - y, log_no)
}
