//! Every bound is one record, in the file of its family. All else loops over these.

mod beyond;
mod bounded_loss;
mod cover;
mod information;
mod localised;
mod lower;
mod record;
mod transfer;

use crate::contract::Quantity;
pub use record::{Bound, BoundSide, BoundStyle, Given, Placement, Recipe, Worksheet};
use std::sync::LazyLock;

/// Family by family, and in each the tightest first.
pub static BOUNDS: LazyLock<Vec<&'static Bound>> = LazyLock::new(|| {
    let families = [
        information::BOUNDS,
        localised::BOUNDS,
        cover::BOUNDS,
        bounded_loss::BOUNDS,
        beyond::BOUNDS,
        lower::BOUNDS,
    ];
    families.into_iter().flatten().collect()
});

impl Bound {
    /// The record of `quantity`, if it is a bound.
    pub fn of(quantity: Quantity) -> Option<&'static Self> {
        BOUNDS
            .iter()
            .copied()
            .find(|bound| bound.quantity == quantity)
    }
}

impl Worksheet<'_> {
    /// Works out every bound that applies and does not follow from the model's own quantities.
    pub fn fill(&mut self) {
        cover::describe(self);
        localised::describe(self);
        let premises = self.context.premises;
        for bound in BOUNDS
            .iter()
            .filter(|bound| bound.obstacle(premises).is_none())
        {
            if let Recipe::Exact(work_out) = bound.recipe
                && let Some(value) = work_out(self)
            {
                self.given.values.set(bound.quantity, value);
            }
        }
    }
}
