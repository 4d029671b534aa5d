//! The scenarios and the tour that are built into the program.

use super::{Document, Scene, Stop};
use crate::contract::InputError;
use crate::models::Catalogue;
use std::path::Path;

/// Each preset's name, its title in the model pane, and its file.
pub const PRESETS: [(&str, &str, &str); 8] = [
    (
        "anes96",
        "1996 election",
        include_str!("../../assets/scenarios/anes96.toml"),
    ),
    (
        "logarithm",
        "Spot the log n",
        include_str!("../../assets/scenarios/logarithm.toml"),
    ),
    (
        "tight",
        "A tight bound",
        include_str!("../../assets/scenarios/tight.toml"),
    ),
    (
        "mean-field",
        "Mean-field's cost",
        include_str!("../../assets/scenarios/mean-field.toml"),
    ),
    (
        "restricted",
        "Restricted coin",
        include_str!("../../assets/scenarios/restricted.toml"),
    ),
    (
        "cover",
        "MLE on a cover",
        include_str!("../../assets/scenarios/cover.toml"),
    ),
    (
        "overfitting",
        "Overfitting",
        include_str!("../../assets/scenarios/overfitting.toml"),
    ),
    (
        "wrong",
        "A wrong model",
        include_str!("../../assets/scenarios/wrong.toml"),
    ),
];

/// The scenario file at `path`, or else the preset of that name.
pub fn open(path: &Path, models: &Catalogue) -> Result<Scene, InputError> {
    if is_bare_name(path) {
        preset(&path.to_string_lossy(), models)
    } else {
        Document::read(path)?.scene(models)
    }
}

/// Whether `path` is one word, and no file. A folder of that name does not hide a preset.
pub fn is_bare_name(path: &Path) -> bool {
    let is_word = path.extension().is_none() && path.components().count() == 1;
    is_word && (path.is_dir() || !path.exists())
}

pub fn preset(name: &str, models: &Catalogue) -> Result<Scene, InputError> {
    let (name, _, text) =
        crate::contract::choose("scenario file or preset", name, &PRESETS, |preset| preset.0)?;
    Document::embedded(name, text).scene(models)
}

pub fn guided_tour(models: &Catalogue) -> Result<Vec<Stop>, InputError> {
    Document::embedded("the tour", include_str!("../../assets/tour.toml")).stops(models)
}
