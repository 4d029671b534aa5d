//! The models, a folder for each family.

mod bounded;
mod catalogue;
mod categorical;
mod conjugate;
mod family;
mod linear_gaussian;
#[cfg(test)]
pub(crate) mod probe;
pub(crate) mod regression;
pub(crate) mod typed;
mod uniform;

pub(crate) use catalogue::Catalogue;
pub use catalogue::MODELS;
pub(crate) use family::family_of;
