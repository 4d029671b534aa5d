//! What single keys and clicks do.

use super::driver::Driver;
use crate::figure::Shape;
use crate::models::{Catalogue, MODELS};
use crate::scene::{CHARTS, Chart, PRESETS, Scene, guided_tour, preset};
use crate::simulation::Scenario;
use crate::tui::ascii::spell;
use crate::tui::drawn::Hit;
use crate::tui::hold::Hold;
use crate::tui::keys::BINDINGS;
use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Rect, Size};

fn launched() -> Driver {
    let mut driver = Driver::new(Scene::opening(Scenario::new(MODELS[0])), Size::new(80, 24));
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

    driver.press(KeyCode::Tab);
    driver.screen();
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
        screen.contains("The conjecture fails here") && screen.contains("0.209  refuted"),
        "{screen}"
    );
}

#[test]
fn the_opening_has_the_error_and_the_two_true_rates_and_a_key_adds_the_bounds() {
    let mut driver = launched();
    let ends = |driver: &Driver| -> Vec<_> {
        let series = driver.state.main_panel().unwrap().figure.series.into_iter();
        let named = series.filter(|series| !series.tag.is_empty());
        named
            .map(|series| (series.tag, series.points.last().unwrap().y))
            .collect()
    };
    let [error, level, climbing] = &ends(&driver)[..] else {
        panic!("not three curves")
    };
    assert_eq!(
        [&error.0, &level.0, &climbing.0],
        ["E‖θ̂−θ₀‖²", "d/n", "d log n / n"]
    );
    for (found, wanted) in [
        (error.1, 15.0),
        (level.1, 5.0),
        (climbing.1, 5.0 * 1e5f64.ln()),
    ] {
        crate::numerics::assert_close(found, wanted, 1e-3);
    }
    driver.type_keys("b");
    assert!(ends(&driver).iter().any(|end| end.0 == "MI bound"));
    // The next chart opens on its own few curves.
    driver.type_keys("31");
    assert_eq!(ends(&driver).len(), 3);
}

#[test]
fn every_view_of_every_estimator_opens_on_few_curves_with_a_sentence_and_no_identifier() {
    let identifiers = crate::contract::Quantity::ALL
        .iter()
        .map(|quantity| quantity.name());
    let identifiers: Vec<_> = identifiers.filter(|name| name.contains('_')).collect();
    for mut scenario in MODELS
        .iter()
        .flat_map(|&model| Vec::from_iter(Scenario::new(model).with_each_estimator()))
    {
        scenario.assign("n", "10,100,1000").unwrap();
        let mut driver = Driver::new(Scene::opening(scenario), Size::new(80, 24));
        for key in ["1", "2", "3", "4", "6", "7"] {
            driver.type_keys(key);
            let screen = driver.settle().screen();
            assert!(
                !identifiers.iter().any(|name| screen.contains(name)),
                "{screen}"
            );
            let figure = driver.state.main_panel().unwrap().figure;
            let lines = figure
                .series
                .iter()
                .filter(|series| matches!(series.shape, Shape::Line(_)));
            let is_plain =
                lines.count() <= 4 && !figure.series.is_empty() && !figure.notes.is_empty();
            assert!(is_plain || key == "7", "{screen}");
        }
    }
}

#[test]
fn bounds_that_are_absent_are_explained() {
    for (model, keys, reason) in [
        ("poisson", "b", "does not reach"),
        ("gaussian", "b\n1\n", "α = 1"),
    ] {
        let scenario = Scenario::of(Catalogue::default().find(model).unwrap());
        let mut driver = Driver::new(Scene::opening(scenario), Size::new(80, 24));
        driver.type_keys(keys);
        assert!(
            driver.settle().screen().contains(reason),
            "{}",
            driver.screen()
        );
    }
}

#[test]
fn the_ladder_follows_the_loss() {
    let mut driver = launched();
    driver.type_keys("2ob");
    let screen = driver.settle().screen();
    assert!(
        screen.contains("E KL ") && screen.contains("0.00749") && screen.contains("0.00905"),
        "{screen}"
    );
}

#[test]
fn the_data_view_widens_an_interval_as_alpha_falls_and_studies_its_table_once() {
    let options = toml::from_str("response = 'age'\npredictors = ['educ']").unwrap();
    let scenario = Scenario::for_table(crate::table::ANES96.into(), options).unwrap();
    let mut driver = Driver::new(Scene::opening(scenario), Size::new(80, 24));
    driver.type_keys("8");
    let screen = driver.settle().screen();
    let words = [
        "educ",
        "sandwich",
        "coverage",
        "safebayes",
        "loo",
        "95% at α = 0.5",
    ];
    assert!(words.iter().all(|word| screen.contains(word)), "{screen}");
    let series = driver.state.main_panel().unwrap().figure.series;
    let width = |alpha| {
        let [upper, lower] = [0, 1].map(|at| {
            series[at]
                .points
                .iter()
                .find(|point| point.x == alpha)
                .unwrap()
                .y
        });
        upper - lower
    };
    crate::numerics::assert_close(width(0.25) / width(1.0), 2.0, 0.02);
    driver.type_keys("jl");
    assert!(driver.jobs.is_empty() && driver.screen().contains("95% at α = 0.55"));
}

#[test]
fn a_wrong_model_says_what_tempering_repairs_and_where_its_bound_is_empty() {
    let mut driver = Driver::new(
        preset("wrong", &Catalogue::default()).unwrap(),
        Size::new(80, 24),
    );
    let screen = driver.settle().screen();
    assert!(
        screen.contains("covers 67% of the time; at the safe α = 0.25, 95%"),
        "{screen}"
    );
    for (keys, is_empty) in [("1", true), ("2", true), ("1\n0.2\n", false), ("2", false)] {
        driver.type_keys(keys);
        let screen = driver.settle().screen();
        assert!(
            screen.contains("θ*") && screen.contains("true but empty") == is_empty,
            "{screen}"
        );
    }
}

#[test]
fn the_index_jumps_to_a_scene() {
    let mut driver = launched();
    driver.type_keys("Tjjj\n");
    assert_eq!(driver.state.tour.as_ref().unwrap().at, 3);
}

#[test]
fn no_size_from_one_cell_up_panics() {
    let small = (1..=24).flat_map(|width| (1..=8).map(move |height| (width, height)));
    let thin = [1, 2, 3, 9, 13, 14]
        .into_iter()
        .flat_map(|side| [(side, 60), (61, side), (200, side)]);
    let sizes: Vec<_> = small.chain(thin).collect();
    for keys in [
        "0]]", "1", "2", "3", "4", "5", "6", "7", "t", "T", "?", "y", "c", "x", "\n0\n",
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
        let screen = driver.settle().screen();
        let rows = screen
            .lines()
            .filter(|line| line.contains(['│', '┤']))
            .count();
        assert!(rows >= 14 || stop.scene.chart() == Chart::Watch, "{screen}");
        driver.type_keys(".");
    }
    assert!(driver.state.tour.is_none());
}

#[test]
fn every_symbol_of_the_help_has_an_ascii_spelling() {
    let parameters = MODELS.iter().flat_map(|model| model.parameters());
    let stops = guided_tour(&Catalogue::default()).unwrap();
    let statements = Vec::from_iter(
        MODELS
            .iter()
            .flat_map(|&model| Scenario::new(model).statement()),
    );
    let texts = parameters
        .flat_map(|parameter| [parameter.symbol, parameter.about])
        .chain(
            MODELS
                .iter()
                .flat_map(|model| [model.title(), model.about()]),
        )
        .chain(
            crate::contract::Quantity::ALL
                .iter()
                .flat_map(|q| [q.label(), q.about()]),
        )
        .chain(CHARTS.iter().map(|chart| chart.0.explanation()))
        .chain(statements.iter().map(String::as_str))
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

#[test]
fn a_chart_stays_for_a_moment_while_the_next_takes_shape() {
    const READOUT: &str = "exact 14.98";
    let (mut driver, hold) = (launched(), &mut Hold::default());
    assert!(driver.held_screen(hold).contains(READOUT));
    // Each key is a tenth of a second after the last.
    for (alpha, is_held) in [("0.55", true), ("0.6", true), ("0.65", false)] {
        driver.press(KeyCode::Right);
        let screen = driver.held_screen(hold);
        assert!(screen.contains(alpha), "{screen}");
        assert_eq!(screen.contains(READOUT), is_held, "{screen}");
    }
    assert!(driver.settle().held_screen(hold).contains("at n = 1000"));
    driver.press(KeyCode::Char('4'));
    assert!(!driver.held_screen(hold).contains("at n = 1000"));
}
