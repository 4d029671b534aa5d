//! Posteriors with no closed form, for any [`LogDensity`].
//!
//! `modes` is the only search, `sample` and `log_concave` choose the sampler, `trust` judges its
//! answer, and `posterior` holds it. A new algorithm has a file of its own.

mod bracket;
mod chains;
mod cubature;
mod density;
mod estimate;
mod gaussian;
mod importance;
mod interpolant;
mod log_concave;
mod mixture;
mod modes;
mod natural_gradient;
mod newton;
mod nuts;
mod optimise;
mod optimum;
mod posterior;
mod psis;
mod region;
mod row_wise;
mod sample;
mod scan;
mod smc;
mod squares;
mod student;
#[cfg(test)]
mod tests;
mod trust;
mod weighted;
mod whitened;

pub use bracket::Bracket;
pub use chains::ChainDiagnostics;
pub use cubature::{Cubature, best_gaussian, variational_from};
pub use density::{Energies, InitialLaw, LogDensity};
pub use estimate::EstimatedLaw;
pub use gaussian::{Gaussian, Summary, normals, scaled_rows};
pub use log_concave::{sample_log_concave, sample_replicate};
pub use mixture::Mixture;
pub use modes::{Modes, Search, width};
pub use natural_gradient::{Guide, optimise_from};
pub use newton::{mode_from, nearby_mode};
pub use optimise::optimise;
pub use optimum::{Family, Optimum};
pub use posterior::PosteriorSample;
pub use psis::{smooth_tail, trusted_shape};
pub use row_wise::{RowLoss, RowWise, Smoothed};
pub use sample::{Budget, NEGLIGIBLE, Route, around_modes, sample};
pub use scan::Scan;
pub use squares::Squares;
pub use trust::{
    EVEN_WEIGHTS, TRUSTED_CHAIN_DRAWS, TRUSTED_EVIDENCE_ERROR, TRUSTED_PARTICLES, TRUSTED_R_HAT,
};
pub use weighted::{Method, Weighted, interval, normalised, paired_error, resample, systematic};
