//! The names of a table's columns, for choosing among them before it is loaded.

use super::layout::Layout;
use super::names::{is_unnamed, position};
use super::{TableOptions, text_at};
use crate::contract::InputError;
use std::path::Path;

pub fn column_names(path: &Path) -> Result<Vec<String>, InputError> {
    names_with(path, &TableOptions::default())
}

/// A mistake in a model file, with better advice if its unknown name is a column of the table.
pub fn knowing_columns(error: InputError, path: &Path, options: &TableOptions) -> InputError {
    error.knowing_columns(|name| {
        names_with(path, options).is_ok_and(|names| position(&names, name).is_ok())
    })
}

fn names_with(path: &Path, options: &TableOptions) -> Result<Vec<String>, InputError> {
    let layout = text_at(path, options).and_then(|text| Layout::of(text, options));
    let mut names = layout.map_err(|error| error.at(path.display()))?.0.names;
    names.retain(|name| !is_unnamed(name));
    Ok(names)
}
