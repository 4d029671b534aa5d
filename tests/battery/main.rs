//! One battery of checks, run through the public API on every model and each of its estimators.
//!
//! Only `raw/` knows a model by name: it gives each one a few small examples and an oracle.
//!
//! - Simulated values match the exact ones, from small n to 1e9.
//! - Both match a simulation of raw observations, which shares no formula with the model.
//! - Regular posteriors reach their limits as n grows.
//! - Each end of each parameter's range, and random settings from all of it, give a sound value, an
//!   explained infinity or a refusal, and violate no theorem. `BATTERY_DRAWS=200` tries that many
//!   settings for each estimator, in place of 12.
//! - 95% intervals cover the exact value, over 100 seeds.
//! - The losses of one model's estimators move together from seed to seed.
//! - The checks catch models that are broken on purpose.

mod agreement;
mod altered;
mod broken;
mod calibration;
mod evidence;
mod limits;
mod lower;
mod properties;
mod raw;
mod sharing;
mod subject;
