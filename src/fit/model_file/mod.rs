//! Fits a model file to a table.

mod estimators;

mod rows;
mod search;
