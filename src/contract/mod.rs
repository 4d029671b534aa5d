//! The contract: what a model gives, and how the rest of the crate sees it.

mod error;
mod estimator;
pub(crate) mod facts;
mod file;
pub(crate) mod fitting;
pub(crate) mod growth;
pub(crate) mod joint;
mod misspecification;
mod model_ref;
mod parameter;
pub(crate) mod pictures;
mod quantity;
mod sampler;
mod setup;
mod traits;
mod value;

pub use error::InputError;
pub(crate) use error::{choose, misspelt, printable};
pub use estimator::Estimator;
pub use facts::{Cover, Facts, Identity, PriorMass};
pub(crate) use file::ModelFile;
pub use misspecification::Misspecification;
pub(crate) use model_ref::ModelRef;
pub use parameter::{Parameter, Role};
pub use pictures::{Divergences, Ellipse, Fitted, Marginal, Objective, Pictures, Plane, Section};
pub use quantity::Quantity;
pub(crate) use sampler::Details;
pub(crate) use sampler::UNCONVERGED;
pub use sampler::{Batch, Sampler, Sampling};
pub(crate) use setup::Dataset;
pub use setup::Setup;
#[cfg(test)]
pub(crate) use traits::setup_of;
pub use traits::{Experiment, Model};
pub use value::{Value, Values};
