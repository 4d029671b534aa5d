//! What single keys and clicks do.

use super::driver::Driver;
use crate::models::{Catalogue, MODELS};
use crate::scene::{CHARTS, Chart, PRESETS, Scene, guided_tour, preset};
use crate::study::Scenario;
use crate::tui::ascii::spell;
use crate::tui::drawn::Hit;
use crate::tui::keys::BINDINGS;
use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Rect, Size};

fn launched() -> Driver {
    let mut driver = Driver::new(Scenario::new(MODELS[0]).into(), Size::new(80, 24));
    driver.settle().screen();
    driver
}

fn alpha(driver: &Driver) -> f64 {
    driver.state.scene.scenario.setup.alpha()
}

fn area_of(driver: &Driver, is_wanted: impl Fn(&Hit) -> bool) -> Rect {
    driver
        .state
        .drawn
        .hits
        .iter()
        .find(|hit| is_wanted(&hit.1))
        .unwrap()
        .0
}

fn point(driver: &mut Driver, kind: MouseEventKind, column: u16, row: u16) {
    driver.send(Event::Mouse(MouseEvent {
        kind,
        column,
        row,
        modifiers: KeyModifiers::NONE,
    }));
    driver.screen();
}

#[test]
fn a_change_clears_the_old_result_and_a_late_one_is_ignored() {
    let mut driver = launched();
    driver.press(KeyCode::Right);
    assert!(driver.state.point().is_none());
    driver.press(KeyCode::Right);
    driver.settle().assert_nothing_is_stale();
    assert_eq!(driver.state.point().unwrap().premises.alpha, 0.6);
}

#[test]
fn a_bad_value_is_named_and_the_old_one_stays() {
    for bad in ["0", "NaN", "1.5", "half"] {
        let mut driver = launched();
        driver.type_keys(&format!("\n{bad}\n"));
        assert_eq!(alpha(&driver), 0.5);
        assert!(
            driver.screen().contains("alpha must be"),
            "{}",
            driver.screen()
        );
    }
}

#[test]
fn undo_and_reset_go_back() {
    let mut driver = launched();
    driver.type_keys("\n0.3\n\n0.9\nu");
    assert_eq!(alpha(&driver), 0.3);
    driver.type_keys("nr");
    assert_eq!(driver.state.scene.scenario, Scenario::new(MODELS[0]));
}

#[test]
fn the_mouse_drags_sliders_moves_the_cursor_and_selects() {
    let (down, drag) = (
        MouseEventKind::Down(MouseButton::Left),
        MouseEventKind::Drag(MouseButton::Left),
    );
    let mut driver = launched();
    let slider = area_of(&driver, |hit| *hit == Hit::Slider("alpha"));
    point(&mut driver, down, slider.x, slider.y);
    assert!(alpha(&driver) < 0.1);
    // A drag keeps its slider when the pointer leaves it.
    point(&mut driver, drag, 79, slider.y + 3);
    assert_eq!(alpha(&driver), 1.0);

    driver.settle().screen();
    let plot = area_of(&driver, |hit| matches!(hit, Hit::Sizes(_)));
    point(&mut driver, down, plot.x, plot.y);
    assert_eq!(driver.state.scene.cursor(), 10);

    let second = area_of(&driver, |hit| *hit == Hit::Entry(1));
    point(&mut driver, down, second.x, second.y);
    assert_eq!(driver.state.scene.scenario.model.name(), MODELS[1].name());
}

#[test]
fn enter_adopts_the_cell_of_the_map() {
    let mut driver = launched();
    driver.type_keys("5kk]\n");
    let rows = crate::charts::map_rows(&driver.state.scene);
    assert_eq!(alpha(&driver), rows[driver.state.row]);
    assert!(alpha(&driver) > 0.5 && driver.state.scene.cursor() > 1000);
}

#[test]
fn one_key_jumps_to_a_counterexample() {
    let mut driver = launched();
    driver.type_keys("f");
    driver.settle();
    assert_eq!(driver.state.scene.chart(), Chart::Audit);
    let screen = driver.screen();
    assert!(
        screen.contains("The conjecture fails here") && screen.contains("violated"),
        "{screen}"
    );
}

#[test]
fn no_size_from_one_cell_up_panics() {
    let small = (1..=24).flat_map(|width| (1..=8).map(move |height| (width, height)));
    let thin = [1, 2, 3, 9, 13, 14]
        .into_iter()
        .flat_map(|side| [(side, 60), (61, side), (200, side)]);
    let sizes: Vec<_> = small.chain(thin).collect();
    for keys in [
        "1", "2", "3", "4", "5", "6", "7", "t", "?", "y", "c", "x", "\n0\n",
    ] {
        let mut driver = launched();
        driver.type_keys(keys);
        driver.settle();
        for &(width, height) in &sizes {
            driver.send(Event::Resize(width, height));
            assert_eq!(driver.screen().lines().count(), usize::from(height));
        }
    }
}

#[test]
fn the_tour_and_the_presets_have_something_to_draw_at_80_by_24() {
    let stops = guided_tour(&Catalogue::default()).unwrap();
    let presets = PRESETS
        .iter()
        .map(|entry| preset(entry.0, &Catalogue::default()).unwrap());
    let scenes: Vec<Scene> = stops
        .iter()
        .map(|stop| stop.scene.clone())
        .chain(presets)
        .collect();
    for scene in scenes
        .into_iter()
        .filter(|scene| scene.chart() != Chart::Audit)
    {
        let mut driver = Driver::new(scene, Size::new(80, 24));
        let figure = driver.settle().state.main_panel().unwrap().figure;
        assert!(
            !figure.series.is_empty() || figure.heat.is_some(),
            "{:?}",
            driver.state.scene
        );
    }
    let mut driver = launched();
    driver.type_keys("t");
    for stop in &stops {
        let last_word = stop.suggestion.split(' ').next_back().unwrap();
        assert!(driver.screen().contains(last_word), "{}", driver.screen());
        if stop.scene.chart() == Chart::Audit {
            assert!(driver.settle().screen().contains("violated"));
        }
        driver.type_keys(".");
    }
    assert!(driver.state.tour.is_none());
}

#[test]
fn every_symbol_of_the_help_has_an_ascii_spelling() {
    let parameters = MODELS.iter().flat_map(|model| model.parameters());
    let stops = guided_tour(&Catalogue::default()).unwrap();
    let texts = parameters
        .flat_map(|parameter| [parameter.symbol, parameter.about])
        .chain(
            MODELS
                .iter()
                .flat_map(|model| [model.title(), model.about()]),
        )
        .chain(
            crate::model::Quantity::ALL
                .iter()
                .flat_map(|q| [q.label(), q.about()]),
        )
        .chain(CHARTS.map(|chart| chart.3))
        .chain(
            BINDINGS
                .iter()
                .flat_map(|binding| [binding.label, binding.help]),
        )
        .chain(
            stops
                .iter()
                .flat_map(|stop| [&*stop.title, &stop.text, &stop.suggestion]),
        );
    for text in texts {
        assert_eq!(
            spell(text).matches('?').count(),
            text.matches('?').count(),
            "{text}"
        );
    }
}
