//! The models, and the traits through which the rest of the crate sees them.

mod bounded;
mod categorical;
mod error;
mod estimator;
mod facts;
mod linear_gaussian;
mod one_parameter;
mod parameter;
pub(crate) mod pictures;
#[cfg(test)]
pub(crate) mod probe;
mod quantity;
mod registry;
pub(crate) mod regression;
mod sampler;
mod setup;
mod traits;
mod uniform;
mod value;

pub use error::InputError;
pub(crate) use error::{choose, printable};
pub use estimator::Estimator;
pub(crate) use facts::{BoundedLoss, Cover, PowerRate};
pub use facts::{Facts, PriorMass};
pub use parameter::Parameter;
pub use quantity::Quantity;
pub use registry::MODELS;
pub use sampler::{Batch, Sampler, Sampling};
pub(crate) use setup::Dataset;
pub use setup::Setup;
#[cfg(test)]
pub(crate) use setup::setup_of;
pub use traits::{Experiment, Model};
pub use value::{Value, Values};
