//! The models, a folder for each family.

mod bounded;
mod catalogue;
mod categorical;
mod conjugate;
mod family;
mod growing;
mod linear_gaussian;
pub(crate) mod model_file;
#[cfg(test)]
pub(crate) mod probe;
pub(crate) mod regression;
mod uniform;

pub(crate) use catalogue::Catalogue;
pub use catalogue::MODELS;
pub(crate) use family::family_of;
