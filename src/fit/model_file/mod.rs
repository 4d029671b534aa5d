//! Fits a model file to a table.

mod estimators;
mod posterior;
mod rows;
mod search;
