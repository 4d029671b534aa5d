//! Model files: from text to a prior, a likelihood and the laws that draw the data.
//!
//! A [`Program`] is a parsed file. With values for its constants it gives an [`Instance`], whose
//! expressions are compiled to tapes. Every θ here is on the unconstrained scale, unless it is
//! called natural: the logarithm of the distance from one bound, or the logit between two.

mod algebra;
mod checks;
mod density;
mod hints;
mod instance;
mod laws;
mod lowering;
mod posterior;
mod prior;
mod program;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;
mod user_formula;

pub use algebra::{Columns, Observations};
pub use checks::Purpose;
pub use density::{Cases, Conditional, Gap};
pub use instance::Instance;
pub use lowering::{Choices, Setting};
pub use posterior::{Posterior, columns_of, matrix_of};
pub use prior::Prior;
pub use program::Program;
pub use user_formula::UserFormula;
