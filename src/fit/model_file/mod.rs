//! Fits a model file to a table.

#[cfg(test)]
mod calibration_tests;
mod estimators;

mod rows;
mod search;
