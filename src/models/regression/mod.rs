//! Regression on a synthetic design or on a user's table.

mod information;
pub mod least_squares;
pub mod linear;
pub mod logistic;
mod resampled;

use crate::contract::{Estimator, InputError, Parameter, Quantity, Setup, Values};
use crate::inference::Gaussian;
use crate::models::family::{DISCRETE_MI_UNKNOWN, MI_ONE_UNKNOWN};
use crate::numerics::text::rounded;
use faer::{Col, Mat};

const fn predictors(most: u32) -> Parameter {
    Parameter::count("d", 5, 1, most)
        .described("d", "The number of predictors.")
        .synthetic_only()
}

const THETA0: Parameter = Parameter::real("theta0", 1.0, -5.0, 5.0)
    .described(
        "θ₀",
        "The signed length of θ₀: each coefficient is theta0/√d.",
    )
    .stepping(-5.0, 5.0, 0.25)
    .synthetic_only();

const CORR: Parameter = Parameter::real("corr", 0.5, -0.99, 0.99)
    .described(
        "corr",
        "Predictors i and j have this correlation to the power |i−j|.",
    )
    .stepping(-0.95, 0.95, 0.05)
    .synthetic_only();

const PRIOR_VAR: Parameter = Parameter::real("prior_var", 1.0, 1e-6, 1e6)
    .described("σ²", "The prior variance of each coefficient.")
    .scaling(0.01, 100.0)
    .optional("1, or scaled to the table")
    .only_for(Estimator::WITH_PRIOR);

/// θ₀ for a synthetic design.
fn theta0(setup: &Setup) -> Col<f64> {
    Col::full(
        setup.count("d"),
        setup.get("theta0") / setup.get("d").sqrt(),
    )
}

/// An upper-triangular R with (RᵀR)ᵢⱼ = `corr`^|i−j|.
pub(crate) fn correlation_root(d: usize, corr: f64) -> Mat<f64> {
    let innovation = |i: usize| {
        if i == 0 {
            1.0
        } else {
            (1.0 - corr * corr).sqrt()
        }
    };
    Mat::from_fn(d, d, |i, j| {
        if i <= j {
            innovation(i) * corr.powi((j - i) as i32)
        } else {
            0.0
        }
    })
}

/// The prior variance of a what-if, to two digits: the mean over the coefficients of their
/// squared estimate plus their squared standard error.
fn what_if_prior_var(fit: &Gaussian) -> f64 {
    let total = fit.mean.squared_norm_l2() + fit.spread.squared_norm_l2();
    let mean = total / fit.mean.nrows() as f64;
    rounded(mean, 2).parse().unwrap_or(mean)
}

/// What a simulation of counts of rows cannot give.
fn simulated_information(estimator: Estimator) -> Values {
    let values = Values::default().with(Quantity::MiOne, MI_ONE_UNKNOWN);
    if estimator.is_point() {
        values.with(Quantity::Mi, DISCRETE_MI_UNKNOWN)
    } else {
        values
    }
}

fn no_truth(cause: InputError) -> InputError {
    cause.at("a what-if takes the table's MLE as θ₀")
}
