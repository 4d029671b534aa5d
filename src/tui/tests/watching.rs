//! The Watch view, on the driver's clock of a tenth of a second for each event.

use super::driver::Driver;
use crate::models::MODELS;
use crate::scene::Scene;
use crate::simulation::Scenario;
use crossterm::event::{Event, KeyCode};
use ratatui::layout::Size;

fn watching() -> Driver {
    let mut driver = Driver::new(Scene::opening(Scenario::new(MODELS[0])), Size::new(80, 24));
    driver.type_keys("0");
    driver.settle();
    driver
}

fn wait(driver: &mut Driver, tenths: usize) -> u64 {
    (0..tenths).for_each(|_| _ = driver.send(Event::FocusGained));
    driver.state.scene.cursor()
}

#[test]
fn it_plays_for_fifteen_seconds_then_rests_and_a_replay_is_the_same() {
    let mut driver = watching();
    assert_eq!(wait(&mut driver, 1), 1);
    // Halfway in log n.
    assert!((300..330).contains(&wait(&mut driver, 75)));
    let middle = driver.screen();
    assert!(wait(&mut driver, 72) < 100_000 && wait(&mut driver, 4) == 100_000);
    assert_eq!(driver.state.deadline(), None);
    let end = driver.screen();
    assert!(
        end.contains("stays near 15. Like the information") && end.contains("replay"),
        "{end}"
    );
    driver.type_keys(" ");
    wait(&mut driver, 76);
    assert_eq!(driver.screen(), middle);
}

#[test]
fn a_step_pauses_a_slider_keeps_the_size_and_the_data_and_leaving_restores_the_cursor() {
    let mut driver = watching();
    driver.type_keys("]]]");
    assert_eq!(wait(&mut driver, 20), 4);
    let moment = |driver: &Driver| driver.state.results.animation.moments[&4].clone();
    let before = moment(&driver);
    driver.press(KeyCode::Right);
    assert_eq!(wait(driver.settle(), 20), 4);
    assert_eq!(moment(&driver).newest, before.newest);
    assert_ne!(moment(&driver).posteriors, before.posteriors);
    driver.type_keys("1");
    assert_eq!(driver.state.scene.cursor(), 1000);
    assert!(driver.settle().screen().contains("at n = 1000"));
}

#[test]
fn a_point_estimate_says_why_there_is_nothing_to_watch_and_the_clock_stops() {
    let mut driver = watching();
    driver.type_keys("e");
    wait(driver.settle(), 10);
    assert!(driver.screen().contains("Watch follows posteriors"));
    assert_eq!(driver.state.deadline(), None);
}
