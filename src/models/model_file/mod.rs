//! Models that are typed in a file, as the rest of the crate sees any model.
//!
//! Every θ here is on the language's unconstrained scale, unless it is called natural.
//!
//! | What | Method |
//! |---|---|
//! | The likelihood | Sufficient statistics wherever the formula has them; otherwise every observation at every θ |
//! | The modes | A scan of the prior and climbs from its peaks, from draws of the prior and from θ₀ (`modes`) |
//! | The posterior, one or two coordinates | The trapezoid rule on a grid around every mode. Each is checked, and moves to a finer or wider grid if it must (`quadrature`) |
//! | The posterior, otherwise | Sampled, by a route that pilot datasets choose (`plan`) |
//! | `mi` | On a grid, E KL(ρ̂‖ρ̄) with ρ̄ from about 6√(d × replicates) other datasets, which is too high by a fraction of its standard error. Otherwise a bracket |
//! | KL, Rényi and Hellinger | A closed form, or a sum or quadrature over the observation that is good to about 0.02%. With inputs, each replicate averages over fresh ones, so that error is in the standard error |
//! | The prior's mass | Quadrature along rays, to about 1e-4 (`rays`) |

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
