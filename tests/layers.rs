//! The order of imports between the folders of src, and the absence of circles within each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each folder may import from those before it.
const LAYERS: &str = "numerics inference contract language models table fit theory simulation figure \
                      scene charts render report tui cli";

/// A module's place under src, such as `["tui", "view", "plot"]`, or a path to an item.
type Place = Vec<String>;

/// The code of every module, without its comments and its tests.
fn modules() -> BTreeMap<Place, String> {
    fn visit(folder: &Path, place: &Place, found: &mut BTreeMap<Place, String>) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let mut place = place.clone();
            place.extend((name != "mod").then(|| name.to_string()));
            if ["tests", "probe", "lib", "main"].contains(&name) || name.ends_with("_tests") {
                continue;
            } else if path.is_dir() {
                visit(&path, &place, found);
            } else {
                let text = fs::read_to_string(&path).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
                found.insert(place, Vec::from_iter(lines).join("\n"));
            }
        }
    }
    let mut found = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    visit(&source, &Place::new(), &mut found);
    found
}

/// The paths that start `text`: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn paths(text: &str) -> Vec<Place> {
    let (mut found, mut open, mut path) = (Vec::new(), Vec::new(), Place::new());
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for piece in text.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        path.extend((!word.is_empty()).then(|| word.to_string()));
        match &piece[word.len()..] {
            ":" => {}
            "{" => open.push(path.clone()),
            " " | "\n" if !open.is_empty() => {}
            mark => {
                found.push(path);
                if mark == "}" {
                    open.pop();
                }
                let Some(stem) = open.last() else { break };
                path = stem.clone();
            }
        }
    }
    found
}

/// What a module names through `crate::` and `super::`, as paths from the top of the crate.
fn imports(place: &Place, code: &str) -> Vec<Place> {
    let starts = ["crate::", "super::"].map(|word| code.match_indices(word));
    let starts = starts.into_iter().flatten().map(|(at, _)| at);
    let written = starts.filter(|&at| !code[..at].ends_with("::"));
    let from_top = |path: Place| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        match ups {
            0 => path[1..].to_vec(),
            _ => [&place[..place.len() - ups], &path[ups..]].concat(),
        }
    };
    let paths = written.flat_map(|at| paths(&code[at..]));
    paths.map(from_top).collect()
}

/// The child of `folder` in which `name` is defined, if its mod.rs takes it from one.
fn child_with(modules: &BTreeMap<Place, String>, folder: &[String], name: &str) -> Option<String> {
    let is_child = |name: &str| modules.contains_key(&[folder, &[name.into()]].concat());
    let uses = modules[folder].split("use ").skip(1).flat_map(paths);
    let mut sources = uses.filter(|path| path.last().is_some_and(|last| last == name));
    let source = sources.next().map(|path| path[0].clone());
    [Some(name.to_string()), source]
        .into_iter()
        .flatten()
        .find(|name| is_child(name))
}

#[test]
fn each_folder_imports_only_from_those_before_it() {
    let rank = |name: &str| {
        let found = LAYERS.split_whitespace().position(|layer| layer == name);
        found.unwrap_or_else(|| panic!("src/{name} has no place among the layers"))
    };
    let (mut seen, mut wrong) = (0, BTreeSet::new());
    for (place, code) in &modules() {
        for import in imports(place, code) {
            let (from, to) = (place[0].as_str(), import[0].as_str());
            let is_apart = from == "figure" && !["figure", "numerics"].contains(&to);
            if rank(to) > rank(from) || is_apart {
                wrong.insert(format!("{} imports {to}", place.join("/")));
            }
            seen += 1;
        }
    }
    assert!(seen > 1000, "only {seen} imports were found");
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn charts_arrange_results_and_simulate_nothing() {
    for (place, code) in modules().iter().filter(|(place, _)| place[0] == "charts") {
        for word in ["rayon", "Streams"] {
            assert!(!code.contains(word), "{} uses {word}", place.join("/"));
        }
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    let modules = modules();
    let mut edges = BTreeSet::new();
    for (place, code) in &modules {
        for import in imports(place, code) {
            let depth = place
                .iter()
                .zip(&import)
                .take_while(|(a, b)| a == b)
                .count();
            if let (1.., Some(own), Some(name)) = (depth, place.get(depth), import.get(depth))
                && let Some(other) = child_with(&modules, &place[..depth], name)
                && other != *own
            {
                let folder = place[..depth].join("/");
                edges.insert((format!("{folder}/{own}"), format!("{folder}/{other}")));
            }
        }
    }
    assert!(edges.len() > 100, "only {} imports were found", edges.len());
    // An import lies on a circle only if something leads to it and something follows it.
    while let Some(end) = edges.iter().find(|(from, to)| {
        !edges.iter().any(|edge| edge.1 == *from) || !edges.iter().any(|edge| edge.0 == *to)
    }) {
        edges.remove(&end.clone());
    }
    let circles = Vec::from_iter(edges.iter().map(|(from, to)| format!("{from} → {to}")));
    assert!(circles.is_empty(), "{circles:#?}");
}
