//! Laws as a file writes them: named, mixed or the user's own, with expressions for arguments.

mod conditional;
mod divergence;
mod formula;
mod rule;

pub(super) use conditional::is_one;
pub use conditional::{Case, Cases, Conditional, Strictness};
pub use divergence::Gap;
pub use formula::{Formula, Shape};
