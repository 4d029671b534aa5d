//! The named laws, with Stan's names and argument order. Each has a file, and a place in [`LAWS`].

mod bernoulli;
mod beta;
mod binomial;
mod cauchy;
mod double_exponential;
mod exponential;
mod gamma;
mod law;
mod logistic;
mod neg_binomial;
mod normal;
mod poisson;
mod student_t;
mod uniform;
mod weibull;

pub use law::{Bulk, Domain, End, Law, Renyi};

use super::algebra::Expr;

/// The same law by the argument inside a link, such as poisson_log(x) for poisson(exp(x)). That
/// keeps the far tails, where the link rounds to 0 or 1.
pub fn unlinked<'g>(law: &Law, argument: &[Expr<'g>]) -> Option<(&'static Law, Vec<Expr<'g>>)> {
    let inside = |link: fn(Expr<'g>) -> Option<Expr<'g>>| {
        argument.iter().copied().map(link).collect::<Option<_>>()
    };
    match law.names[0] {
        "bernoulli" => Some((&bernoulli::BERNOULLI_LOGIT, inside(Expr::log_odds)?)),
        "poisson" => Some((&poisson::POISSON_LOG, inside(Expr::exponent)?)),
        _ => None,
    }
}

pub const LAWS: &[&Law] = &[
    &normal::NORMAL,
    &normal::LOGNORMAL,
    &student_t::STUDENT_T,
    &cauchy::CAUCHY,
    &double_exponential::DOUBLE_EXPONENTIAL,
    &logistic::LOGISTIC,
    &exponential::EXPONENTIAL,
    &gamma::GAMMA,
    &gamma::INV_GAMMA,
    &weibull::WEIBULL,
    &beta::BETA,
    &uniform::UNIFORM,
    &bernoulli::BERNOULLI,
    &bernoulli::BERNOULLI_LOGIT,
    &binomial::BINOMIAL,
    &poisson::POISSON,
    &poisson::POISSON_LOG,
    &neg_binomial::NEG_BINOMIAL_2,
];
