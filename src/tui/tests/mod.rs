//! The explorer without a terminal or threads.

mod driver;
mod formulas;
mod interaction;
mod random_input;
mod teaching;
mod watching;
