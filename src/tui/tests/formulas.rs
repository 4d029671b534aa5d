//! Typing a curve, a claim or a moving setting, and attacking the claim.

use super::driver::Driver;
use crate::models::{Catalogue, MODELS};
use crate::scene::{CHARTS, Document, Scene};
use crate::simulation::Scenario;
use crossterm::event::KeyCode;
use ratatui::layout::Size;
use std::path::Path;

fn after(keys: &str) -> Driver {
    let mut driver = Driver::new(Scene::opening(Scenario::new(MODELS[0])), Size::new(80, 24));
    driver.type_keys(keys);
    driver.settle().screen();
    driver
}

#[track_caller]
fn assert_shows(driver: &mut Driver, text: &str) {
    let screen = driver.settle().screen();
    assert!(screen.contains(text), "{screen}");
}

#[test]
fn a_curve_shows_its_value_and_its_ratio_to_the_loss() {
    let mut driver = after("s=Mine = 6*d/n\n");
    assert_shows(&mut driver, "Mine 0.03 (2×)");
    driver.type_keys("=Mine =\n");
    assert!(driver.state.scene.scenario.curves.is_empty());
}

#[test]
fn a_mistake_can_be_mended_where_it_is() {
    let mut driver = after("=Mine = 6 d/n\n");
    assert_shows(&mut driver, "written with *");
    driver.type_keys("*\n");
    assert_eq!(
        driver.state.scene.scenario.curves[0].text(|_| String::new()),
        "Mine = 6 *d/n"
    );
}

#[test]
fn an_attack_jumps_to_a_counterexample_of_the_selected_claim() {
    let mut driver = after("=kl <= 2*d/n\n");
    assert_shows(&mut driver, "not refuted");
    driver.type_keys("f");
    assert_shows(&mut driver, "Refuted by gaussian");
    let claim = driver.state.selected_claim().unwrap();
    assert!(driver.state.point().unwrap().audit_claim(claim)[0].is_unexpected());

    driver.press(KeyCode::Delete);
    driver.type_keys("f");
    assert_shows(&mut driver, "The conjecture fails here");
}

#[test]
fn every_chart_takes_formulas_and_a_saved_scene_keeps_them() {
    let mut driver = after("\n1/sqrt(n)\n=α = 1 = kl + mi/n\n=mine: kl <= d/n\n");
    let scene = driver.state.scene.clone();
    assert!(scene.scenario.is_moving() && scene.scenario.curves[0].name == "α = 1");
    let saved = Document::embedded("saved", &scene.to_toml(Path::new("")));
    let opened = saved.scene(&Catalogue::default()).unwrap();
    assert_eq!(opened.command(None), scene.command(None));
    driver.state.scene.scenario.assign("n", "10,100").unwrap();
    for chart in CHARTS {
        driver.state.scene.view.chart = chart.0;
        driver.type_keys("]");
        assert!(!driver.settle().screen().contains("NaN"));
        driver.assert_nothing_is_stale();
    }
}
