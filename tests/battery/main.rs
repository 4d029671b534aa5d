//! One battery of checks, run through the public API on every model and each of its estimators.
//!
//! Only `raw/` knows a model by name: it gives each one a few small examples and an oracle.

mod agreement;
mod altered;
mod broken;
mod calibration;
mod evidence;
mod limits;
mod properties;
mod raw;
mod sharing;
mod subject;
