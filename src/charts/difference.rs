//! Names for scenes that are shown together, from what differs between them.

use crate::contract::printable;
use crate::numerics::text::{rounded, shortest};
use crate::scene::{BETA, DATASETS, SHIFT, STRETCH, Scene};

/// Each setting that shapes a curve: its key, and its name and value in the words of a legend.
fn settings(scene: &Scene) -> Vec<(&'static str, &'static str, String)> {
    let (scenario, view) = (&scene.scenario, &scene.view);
    let table = scenario
        .source
        .as_ref()
        .and_then(|source| source.path.file_name());
    let table = table.map_or("no table".into(), |name| printable(&name.to_string_lossy()));
    let mut settings = vec![
        ("model", "", printable(scenario.model.name())),
        ("data", "", table),
        ("estimator", "", scenario.setup.estimator().name().into()),
    ];
    settings.extend(scenario.model.parameters().iter().map(|parameter| {
        let usual = parameter.automatic.is_none().then_some(parameter.default);
        let value = scenario.setup.explicit(parameter.name).or(usual);
        let text = value.map_or("auto".into(), |value| rounded(value, 5));
        let formula = scenario.moving.get(parameter.name);
        let text = formula.map_or(text, |formula| formula.text().into());
        (parameter.name, parameter.symbol, text)
    }));
    let of_view = [
        (&BETA, view.beta),
        (&DATASETS, view.datasets as f64),
        (&SHIFT, view.shift),
        (&STRETCH, view.stretch),
    ];
    settings
        .extend(of_view.map(|(setting, value)| (setting.name, setting.symbol, rounded(value, 5))));
    settings.push(("cursor", "n", shortest(scene.cursor() as f64)));
    settings.push(("seed", "seed", scenario.seed.to_string()));
    settings
}

/// Such as "α = 0.3, mle", for the settings with these `keys`.
pub fn values_of(scene: &Scene, keys: &[&str]) -> String {
    let settings = settings(scene);
    let chosen = keys
        .iter()
        .filter_map(|key| settings.iter().find(|own| own.0 == *key));
    let text = |(_, name, value): &(_, &str, String)| match *name {
        "" => value.clone(),
        _ => format!("{name} = {value}"),
    };
    Vec::from_iter(chosen.map(text)).join(", ")
}

/// Such as "α and estimator".
pub fn names_of(scene: &Scene, keys: &[&str]) -> String {
    let chosen = settings(scene)
        .into_iter()
        .filter(|own| keys.contains(&own.0));
    let names = chosen.map(|(key, name, _)| if name.is_empty() { key } else { name });
    Vec::from_iter(names).join(" and ")
}

/// The keys of the settings that both scenes have, with different values.
pub fn differing(scene: &Scene, other: &Scene) -> Vec<&'static str> {
    let theirs = settings(other);
    let differs = |own: &(&str, &str, String)| {
        let same = theirs.iter().find(|their| their.0 == own.0);
        same.is_some_and(|their| their.2 != own.2)
    };
    let own = settings(scene).into_iter();
    own.filter(differs).map(|own| own.0).collect()
}
