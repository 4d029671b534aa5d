//! The names of a table's columns, for choosing among them before it is loaded.

use super::layout::Layout;
use super::names::is_unnamed;
use super::{TableOptions, source};
use crate::contract::InputError;
use std::path::Path;

pub fn column_names(path: &Path) -> Result<Vec<String>, InputError> {
    let layout =
        source::read(path, None).and_then(|text| Layout::of(text, &TableOptions::default()));
    let mut names = layout.map_err(|error| error.at(path.display()))?.0.names;
    names.retain(|name| !is_unnamed(name));
    Ok(names)
}
