//! Which optimiser serves which density.

use super::density::LogDensity;
use super::optimum::{Family, Optimum};
use super::{cubature, natural_gradient, newton};

/// The best law of `family`, near the mode that is reached from the target's start.
pub fn optimise(target: &dyn LogDensity, family: Family) -> Optimum {
    match (target.row_wise(), family) {
        (Some(rows), _) => natural_gradient::optimise(rows, family),
        (None, Family::Mode) => newton::mode_from(target, &target.start()),
        (None, _) => cubature::variational_from(
            target,
            family,
            &newton::mode_from(target, &target.start()).law,
        ),
    }
}
