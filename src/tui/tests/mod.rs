//! The explorer without a terminal or threads.

mod driver;
mod interaction;
mod random_input;
