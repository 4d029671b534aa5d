//! Tours and exercises, and what the first screens say.

use super::driver::Driver;
use crate::models::{Catalogue, MODELS};
use crate::scene::{Chart, Document, Scene, guided_tour};
use crate::simulation::Scenario;
use crossterm::event::KeyCode;
use ratatui::layout::Size;

fn launched() -> Driver {
    Driver::new(Scene::opening(Scenario::new(MODELS[0])), Size::new(80, 24))
}

#[test]
fn an_exercise_hides_its_answer_and_its_caption_until_asked_and_keeps_its_axes() {
    let text = include_str!("../../../tests/stored/exercise-1/tour.toml");
    let stops = Document::embedded("tour", text)
        .stops(&Catalogue::default())
        .unwrap();
    assert_eq!(
        stops[0].text,
        "Which curve has a log n?\nLook at its slope."
    );
    assert_eq!(stops[1].scene.chart(), Chart::Watch);
    let mut driver = launched();
    driver.state.start_tour(stops);
    driver.press(KeyCode::Right);
    driver.settle();
    let caption = driver
        .state
        .results
        .panel(crate::tui::job::Lane::MainChart, &driver.state.scene);
    let caption = caption.unwrap().figure.notes.swap_remove(0);
    for is_shown in [false, true, false] {
        let (screen, figure) = (driver.screen(), driver.state.main_panel().unwrap().figure);
        assert_eq!(screen.contains("The orange one."), is_shown, "{screen}");
        assert_eq!(figure.notes.contains(&caption), is_shown);
        assert_eq!([figure.x.max, figure.y.min, figure.y.max], [1e4, 0.0, 20.0]);
        driver.type_keys("A");
    }
}

#[test]
fn every_prompt_of_the_tour_changes_its_chart_at_80_by_24() {
    let mut driver = launched();
    driver.type_keys("t");
    for stop in guided_tour(&Catalogue::default()).unwrap() {
        let key = match stop.suggestion.split(' ').nth(1).unwrap() {
            "←" => Some(KeyCode::Left),
            "→" => Some(KeyCode::Right),
            "b" => Some(KeyCode::Char('b')),
            // It starts an animation.
            _ => None,
        };
        if let Some(key) = key {
            let plot = |screen: String| {
                let rows = screen
                    .lines()
                    .filter_map(|line| line.split_once(['│', '┤']));
                Vec::from_iter(rows.map(|halves| halves.1.to_owned()))
            };
            let before = plot(driver.settle().screen());
            (0..3).for_each(|_| _ = driver.press(key));
            let after = plot(driver.settle().screen());
            let changed = before.iter().zip(&after).filter(|rows| rows.0 != rows.1);
            assert!(changed.count() >= 2, "{}", driver.screen());
        }
        driver.type_keys(".");
    }
}

#[test]
fn the_sidebar_states_the_model_and_v_skips_what_has_nothing_to_show() {
    let mut driver = launched();
    let screen = driver.settle().screen();
    for line in ["x ~ N(θ, noise)", "prior θ ~ N(0, σ²)", "a draw from the"] {
        assert!(screen.contains(line), "{screen}");
    }
    driver.type_keys("4v");
    assert_eq!(driver.state.scene.chart(), Chart::Objective);
    driver.type_keys("6v");
    assert_eq!(driver.state.scene.chart(), Chart::Orders);
}

#[test]
fn the_workings_at_alpha_one_print_no_rounding() {
    let mut driver = launched();
    driver.type_keys("\n1\n2b");
    let screen = driver.settle().screen();
    assert!(screen.contains("(0.5·0 + 1.73/1000)"), "{screen}");
}
