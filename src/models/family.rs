//! The Gaussian family behind each estimator, and what is known of its information.

use crate::contract::facts::regular_mi_limit;
use crate::contract::{Estimator, Value};
use crate::inference::Family;
use faer::{Mat, Side};

pub(super) const MI_ONE_UNKNOWN: Value =
    Value::Unknown("it is of order 1/n, and a simulation could bound it only from below");
pub(super) const DISCRETE_MI_UNKNOWN: Value =
    Value::Unknown("it is the entropy of a discrete estimate, whose values are too many to list");

/// The family whose optimum is the estimator, or guides its sampler.
pub(crate) fn family_of(estimator: Estimator) -> Family {
    match estimator {
        Estimator::MeanField => Family::MeanField,
        Estimator::Mle => Family::Mode,
        _ => Family::FullRank,
    }
}

/// Σⱼ 1/Jⱼⱼ.
pub(super) fn inverse_diagonal(fisher: &Mat<f64>) -> f64 {
    (0..fisher.nrows()).map(|j| fisher[(j, j)].recip()).sum()
}

/// (d/2)·log(1+α); or, for mean-field, ½·log det(J + α·diag J) − ½·log det J. None for a point.
pub(super) fn posterior_mi_limit(
    estimator: Estimator,
    alpha: f64,
    fisher: &Mat<f64>,
) -> Option<f64> {
    let d = fisher.nrows();
    if estimator != Estimator::MeanField {
        return estimator.is_posterior().then(|| regular_mi_limit(d, alpha));
    }
    let half_log_det = |ridge: f64| {
        let entry = |i, j| fisher[(i, j)] * if i == j { 1.0 + ridge } else { 1.0 };
        let factor = Mat::from_fn(d, d, entry).llt(Side::Lower).ok()?;
        Some((0..d).map(|j| factor.L()[(j, j)].ln()).sum::<f64>())
    };
    Some(half_log_det(alpha)? - half_log_det(0.0)?)
}
