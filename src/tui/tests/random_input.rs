//! Random keys, mouse events, pastes and resizes through every model and view.

use super::driver::{Driver, work};
use crate::models::Catalogue;
use crate::numerics::random::Generator;
use crate::scene::{Scene, View};
use crate::simulation::{Scenario, Sizes};
use crate::tui::hold::Hold;
use crate::tui::job::{Report, Task};
use crate::tui::keys::all_keys;
use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use ratatui::layout::Size;
use rayon::prelude::*;
use std::collections::HashMap;

const EVENTS: usize = 100_000;
/// Keys soon lead to another model or view, so each episode starts afresh.
const EPISODE: usize = 40;
/// After an event, the chances that the screen is drawn, and that new results are computed.
const DRAWN: f64 = 0.1;
const COMPUTED: f64 = 0.005;

fn random_event(random: &mut Generator, keys: &[KeyCode], size: Size) -> Event {
    use {KeyCode::*, MouseButton::Left as Button, MouseEventKind::*};
    let pointing = [
        MouseEventKind::Down(Button),
        Drag(Button),
        ScrollUp,
        ScrollDown,
    ];
    let mut key = |keys: &[KeyCode]| Event::Key((*keys.choose(random).unwrap()).into());
    let arrow = key(&[Left, Right, KeyCode::Up, KeyCode::Down, Enter, Esc]);
    let (bound, typed) = (
        key(keys),
        key(&['0', '9', '-', '.', 'e', 'é', '字'].map(Char)),
    );
    match random.random_range(0..20) {
        0 => Event::Resize(random.random_range(1..40), random.random_range(1..16)),
        1 => Event::Resize(random.random_range(40..=200), random.random_range(16..=60)),
        2..7 => Event::Mouse(MouseEvent {
            kind: *pointing.choose(random).unwrap(),
            column: random.random_range(0..=size.width),
            row: random.random_range(0..=size.height),
            modifiers: KeyModifiers::NONE,
        }),
        7 if random.random_bool(0.8) => typed,
        7 => Event::Paste(
            ["0.3", "q\nx\n", "1e999", "\x1b[2J字"]
                .choose(random)
                .unwrap()
                .to_string(),
        ),
        8..14 => arrow,
        _ => bound,
    }
}

/// Whether a task takes milliseconds. The others stay unanswered, as a slow job does.
fn is_quick(task: &Task) -> bool {
    let scenario = task.scenario();
    let is_large = |name| {
        scenario
            .setup
            .explicit(name)
            .is_some_and(|value| value > 20.0)
    };
    scenario.sizes.values().len() <= 3 && !["d", "predictors", "bins"].into_iter().any(is_large)
}

/// Every model and example file as it opens, and the two that `dispersion` makes wrong in different ways.
fn scenarios() -> Vec<Scenario> {
    let mut all = Vec::from_iter(Catalogue::default().iter().cloned().map(Scenario::of));
    for name in ["gaussian", "poisson"] {
        let right = all.iter().find(|scenario| scenario.model.name() == name);
        let mut wrong = right.unwrap().clone();
        wrong.set("dispersion", "4").unwrap();
        all.push(wrong);
    }
    all
}

/// The number of events sent, and of frames drawn with results in them.
fn wander(
    mut scenario: Scenario,
    view: View,
    episodes: usize,
    random: &mut Generator,
) -> (usize, usize) {
    // A model file draws every observation.
    let sizes = scenario.model.file().map_or("10,100,1000", |_| "10,30");
    scenario.sizes = Sizes::parse(sizes).unwrap();
    if view == View::Data && ["linear", "logistic"].contains(&scenario.model.name()) {
        let folder = tempfile::tempdir().unwrap();
        let rows = (0..40).map(|row| format!("{},{}\n", row % 7, row * row % 3));
        std::fs::write(
            folder.path().join("t.csv"),
            rows.fold("x,y\n".to_owned(), |text, row| text + &row),
        )
        .unwrap();
        let options = toml::from_str("response = 'y'").unwrap();
        scenario
            .load_table(folder.path().join("t.csv"), options)
            .unwrap();
    }
    let (keys, charts) = (all_keys(), view.charts(&scenario));
    let mut known: HashMap<String, Vec<Report>> = HashMap::new();
    let mut full_frames = 0;
    for episode in 0..episodes {
        let mut scene = Scene::from(scenario.clone());
        scene.view.chart = charts[episode % charts.len()];
        let mut driver = Driver::new(scene, Size::new(80, 24));
        driver.state.theme.ascii = episode % 5 == 4;
        let mut hold = Hold::default();
        for step in 0..EPISODE {
            let may_compute = step == 0 || random.random_bool(COMPUTED);
            // The newest first, so that the cancelled ones report late.
            for job in std::mem::take(&mut driver.jobs).into_iter().rev() {
                // A value that was typed in and the same default make different scenarios.
                let setup = &job.task.scenario().setup;
                let given = Vec::from_iter(setup.parameters.iter().map(|p| setup.explicit(p.name)));
                let name = format!("{:?} {given:?}", job.task);
                if may_compute && is_quick(&job.task) && !known.contains_key(&name) {
                    known.insert(name.clone(), work(&job.task));
                }
                match known.get(&name) {
                    Some(reports) if step == 0 || random.random_bool(0.5) => {
                        driver.deliver(&job, reports)
                    }
                    _ if driver.jobs.len() < 4 => driver.jobs.insert(0, job),
                    _ => {}
                }
            }
            if step == 0 || random.random_bool(DRAWN) {
                driver.assert_nothing_is_stale();
                let screen = driver.held_screen(&mut hold);
                assert!(
                    !screen.contains("NaN"),
                    "{:?}\n{screen}",
                    driver.state.scene
                );
                assert!(screen.is_ascii() || !driver.state.theme.ascii, "{screen}");
                full_frames += usize::from(driver.state.point().is_some());
            }
            driver.send(random_event(random, &keys, driver.state.size));
        }
    }
    (episodes * EPISODE, full_frames)
}

#[test]
fn random_input_brings_no_panic_no_nan_and_no_stale_result() {
    let starts: Vec<_> = scenarios()
        .into_iter()
        .flat_map(|scenario| View::ALL.map(|view| (scenario.clone(), view)))
        .collect();
    let episodes = EVENTS.div_ceil(EPISODE * starts.len());
    let (events, full_frames) = starts
        .into_par_iter()
        .enumerate()
        .map(|(seed, (scenario, view))| {
            wander(
                scenario,
                view,
                episodes,
                &mut Generator::seed_from_u64(seed as u64),
            )
        })
        .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    assert!(events >= EVENTS);
    assert!(
        full_frames > EVENTS / 25,
        "only {full_frames} frames had results to check"
    );
}
