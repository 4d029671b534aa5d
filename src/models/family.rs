//! The Gaussian family behind each estimator.

use crate::inference::Family;
use crate::model::Estimator;

/// The family whose optimum is the estimator, or guides its sampler.
pub(crate) fn family_of(estimator: Estimator) -> Family {
    match estimator {
        Estimator::MeanField => Family::MeanField,
        Estimator::Mle => Family::Mode,
        _ => Family::FullRank,
    }
}
