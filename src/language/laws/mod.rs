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

pub use law::{Bulk, Divergence, Domain, End, Law, Renyi};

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
