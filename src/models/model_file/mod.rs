//! Models that are typed in a file, as the rest of the crate sees any model.
//!
//! Every θ here is on the language's unconstrained scale, unless it is called natural.

mod estimate;
mod examples;
mod experiment;
mod fitter;
mod frame;
mod growth;
#[cfg(test)]
mod hard_tests;
mod information;
mod joint;
mod lattice;
mod loss_law;
mod losses;
mod model;
mod modes;
mod pictures;
mod plan;
mod population;
mod prior_mass;
mod problem;
mod quadrature;
mod rays;
mod reference;
mod sampler;
#[cfg(test)]
mod singular_tests;
mod sliders;
#[cfg(test)]
mod tests;
mod truth;

pub(crate) use examples::examples;
pub(crate) use model::FileModel;
pub(crate) use sliders::interned;
pub(crate) use truth::rows_of;
