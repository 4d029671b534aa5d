//! The names that `--label` gives to curves and panels.

use crate::charts::tag_for;
use crate::contract::InputError;
use crate::figure::FigureGrid;

/// Applies each SERIES=TEXT. All are looked up first, so that two names can change places.
pub fn relabel(figure_grid: &mut FigureGrid, pairs: &[String]) -> Result<(), InputError> {
    let mut changes = Vec::new();
    for pair in pairs {
        let (names, text) = look_up(figure_grid, pair)?;
        changes.extend(names.into_iter().map(|name| (name, text)));
    }
    let renamed = |old: &str| {
        let change = changes.iter().rfind(|change| change.0 == old);
        change.map(|change| change.1.to_owned())
    };
    for panel in &mut figure_grid.panels {
        panel.title = renamed(&panel.title).unwrap_or(panel.title.clone());
        for series in &mut panel.series {
            if let Some(text) = renamed(&series.label) {
                if !series.tag.is_empty() {
                    series.tag = tag_for(&text);
                }
                series.label = text;
            }
        }
    }
    // A note on some of a sweep's values starts with their names.
    for note in &mut figure_grid.notes {
        if let Some((owners, rest)) = note.split_once(": ") {
            let owners = owners
                .split("; ")
                .map(|old| renamed(old).unwrap_or(old.into()));
            *note = format!("{}: {rest}", Vec::from_iter(owners).join("; "));
        }
    }
    Ok(())
}

/// The labels or headings that `pair` names, and their new text. Both halves may hold a `=`, so the
/// longest name counts.
fn look_up<'a>(grid: &FigureGrid, pair: &'a str) -> Result<(Vec<String>, &'a str), InputError> {
    for (at, _) in pair.rmatch_indices('=') {
        let names = named(grid, pair[..at].trim())?;
        if !names.is_empty() {
            return Ok((names, pair[at + 1..].trim()));
        }
    }
    let mut known: Vec<&str> = Vec::new();
    for panel in &grid.panels {
        let listed = panel.series.iter().filter(|own| !own.label.is_empty());
        let names = listed.map(|own| match named(grid, own.key) {
            Ok(labels) if labels.contains(&own.label) => own.key,
            _ => &own.label,
        });
        for name in names.chain([&panel.title[..]]) {
            known.extend((!name.is_empty() && !known.contains(&name)).then_some(name));
        }
    }
    let name = pair.split('=').next().unwrap_or_default().trim();
    Err(match known.is_empty() {
        true => InputError::new("this chart has no curve to rename"),
        false => InputError::unknown("series", name, known),
    })
}

/// `name` is a label or a heading, or its swept value alone, or else a series' key.
fn named(grid: &FigureGrid, name: &str) -> Result<Vec<String>, InputError> {
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let series = || grid.panels.iter().flat_map(|panel| &panel.series);
    let headings = grid.panels.iter().map(|panel| &panel.title);
    let texts = series().map(|own| &own.label).chain(headings);
    let distinct = |found: Vec<&String>| {
        let mut found = Vec::from_iter(found.into_iter().filter(|text| !text.is_empty()).cloned());
        found.sort();
        found.dedup();
        found
    };
    let is_whole = |text: &&String| squeezed(text) == squeezed(name);
    let is_value = |text: &&String| {
        let start = text.strip_suffix(name).unwrap_or_default();
        start.ends_with(" = ") || start == "ghost: "
    };
    let keyed = series().filter(|own| own.key == name && !own.label.starts_with("ghost"));
    let found = [
        texts.clone().filter(is_whole).collect(),
        texts.filter(is_value).collect(),
        keyed.map(|own| &own.label).collect(),
    ];
    let found = found
        .map(distinct)
        .into_iter()
        .find(|found| !found.is_empty());
    match found.unwrap_or_default() {
        several if several.len() > 1 => Err(InputError::new(format!(
            "'{name}' stands for several curves: name one of '{}'",
            several.join("', '")
        ))),
        one => Ok(one),
    }
}
