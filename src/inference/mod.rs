//! Posteriors with no closed form, for any [`LogDensity`].
//!
//! A new algorithm has a file of its own, and is chosen in `choice.rs`.

mod bracket;
mod chains;
mod choice;
mod cubature;
mod density;
mod estimate;
mod gaussian;
mod importance;
mod mixture;
mod modes;
mod natural_gradient;
mod newton;
mod nuts;
mod optimum;
mod psis;
mod row_wise;
mod smc;
mod squares;
mod survey;
#[cfg(test)]
mod tests;
mod weighted;

pub use bracket::Bracket;
pub use chains::ChainDiagnostics;
pub use choice::{optimise, sample, sample_cheaply, sample_nearly_gaussian};
pub use cubature::{Cubature, variational_from};
pub use density::{Energies, LogDensity, PriorLaw};
pub use estimate::EstimatedLaw;
pub use gaussian::{Gaussian, Summary, normals};
pub use mixture::{Mixture, ModeShare};
pub use modes::Modes;
pub use natural_gradient::{guide_from, optimise_from};
pub use newton::mode_from;
pub use optimum::{Family, Optimum};
pub use psis::{smooth_tail, trusted_shape};
pub use row_wise::{RowLoss, RowWise, Smoothed};
pub use squares::Squares;
pub use survey::{CHAINS, Part, PosteriorSample, SamplingMethod, best_gaussian};
pub use weighted::{
    Method, Weighted, effective_size, interval, normalised, paired_error, resample,
};
