//! Scalar expressions as a graph, their derivatives, and tapes that evaluate them in blocks.

#![expect(
    clippy::mutable_key_type,
    reason = "an Expr is ordered by its place, which never changes"
)]

mod arithmetic;
mod deviance;
mod exponentials;
mod functions;
mod graph;
mod logarithm;
mod reductions;
mod separation;
mod sums;
mod tape;

pub use functions::FUNCTIONS;
pub use graph::{Expr, Graph, Leaf};
pub use sums::{Observations, RowSum};
pub use tape::{Columns, Tape};
