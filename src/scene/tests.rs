use super::*;
use crate::models::{Catalogue, MODELS};
use proptest::prelude::*;
use std::path::Path;

const SCENARIO: &str = include_str!("../../tests/stored/format-1/scenario.toml");
const TOUR: &str = include_str!("../../tests/stored/format-1/tour.toml");
/// What the stored samples do not use.
const NEWER_SETTINGS: &str = r#"format = 1
model = "linear"
estimator = "posterior-mean"
data = "builtin:anes96"
truth = "rows"
[set]
delta = 0.1
[table]
response = "popul"
predictors = ["age", "educ"]
[view]
chart = "data"
curves = "few"
quantiles = true
term = "age"
method = "loo"
"#;

/// A scene as the command that gives it, which names every setting that is not a default.
fn flags(scene: &Scene) -> String {
    scene.command(None).to_string()
}

#[test]
fn the_newer_settings_are_read() {
    let scene = Document::embedded("", NEWER_SETTINGS)
        .scene(&Catalogue::default())
        .unwrap();
    assert!(scene.scenario.setup.resamples_rows && scene.view.has_quantiles);
}

#[test]
fn the_stored_tour_opens_whole() {
    let stops = Document::embedded("tour", TOUR)
        .stops(&Catalogue::default())
        .unwrap();
    let words = |stop: &Stop| format!("{}|{}|{}", stop.title, stop.text, stop.suggestion);
    assert_eq!(
        stops.iter().map(words).collect::<Vec<_>>(),
        [
            "A coin|Its range is restricted.|Press → to raise α.",
            "A table||"
        ]
    );
    assert_eq!(
        [stops[0].focus.as_deref(), stops[1].focus.as_deref()],
        [Some("alpha"), None]
    );
    let wanted = [
        "--model bernoulli|--n 10,100|--reps 50|--seed 3|--loss kl|lower=0.1|upper=0.9|--view beta",
        "--model linear|--data=builtin:anes96|--response age|--predictors TVnews,educ|\
         --standardize|--estimator mle|--precision 0.05|target=0.5",
    ];
    for (stop, wanted) in stops.iter().zip(wanted) {
        let found = flags(&stop.scene);
        assert!(
            wanted.split('|').all(|flag| found.contains(flag)),
            "{found}"
        );
    }
}

#[test]
fn every_preset_and_scene_of_the_tour_survives_saving() {
    let presets = PRESETS
        .iter()
        .map(|entry| preset(entry.0, &Catalogue::default()).unwrap());
    for scene in presets.chain(
        guided_tour(&Catalogue::default())
            .unwrap()
            .into_iter()
            .map(|stop| stop.scene),
    ) {
        let reopened = Document::embedded("", &scene.to_toml(Path::new("")))
            .scene(&Catalogue::default())
            .unwrap();
        assert_eq!(flags(&reopened), flags(&scene));
    }
}

#[test]
fn a_scene_survives_saving_after_a_change_of_model() {
    let stored = Document::embedded("", SCENARIO)
        .scene(&Catalogue::default())
        .unwrap();
    for &model in MODELS {
        let scenario = stored
            .scenario
            .switched(crate::contract::ModelRef::Static(model), |_| true);
        let scene = Scene {
            scenario,
            view: stored.view.clone(),
        };
        let reopened = Document::embedded("", &scene.to_toml(Path::new("")))
            .scene(&Catalogue::default())
            .unwrap();
        assert_eq!(
            (flags(&reopened), reopened.across()),
            (flags(&scene), scene.across())
        );
    }
}

proptest! {
    #![proptest_config(crate::numerics::seeded_cases(1500))]
    #[test]
    fn an_edited_file_is_refused_in_a_line_or_survives_saving(
        file in prop::sample::select(&[SCENARIO, TOUR, NEWER_SETTINGS]),
        at in 0..1000usize,
        how in 0..4,
        text in r#"-?[0-9]{1,20}|0\.[0-9]|1e[0-9]{1,3}|nan|inf|true|\[\]|\{\}|"\PC{0,4}"|\[{1,200}|\[\[?(set|view|table|scene|scene\.scene)\]\]?|.{0,6}"#,
    ) {
        let mut lines: Vec<String> = file.lines().map(From::from).collect();
        let at = at % lines.len();
        match how {
            0 => lines.insert(at, text),
            1 => drop(lines.remove(at)),
            _ => lines[at] = format!("{}= {text}", lines[at].split('=').next().unwrap()),
        }
        match Document::embedded("file", &lines.join("\n")).stops(&Catalogue::default()) {
            Err(error) => prop_assert!(error.to_string().starts_with("file"), "{error}"),
            Ok(stops) => for Stop { scene, .. } in stops {
                let saved = Document::embedded("saved", &scene.to_toml(Path::new("")));
                prop_assert_eq!(saved.scene(&Catalogue::default()).map(|scene| flags(&scene)), Ok(flags(&scene)));
            },
        }
    }
}
