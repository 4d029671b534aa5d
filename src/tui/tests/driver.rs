//! Stands in for the event loop and the workers, so that a test decides when results arrive.

use crate::charts::to_compute;
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;
use crate::scene::Scene;
use crate::simulation::{Effort, Scenario, Sizes};
use crate::theory::Premises;
use crate::tui::effect::Effect;
use crate::tui::hold::Hold;
use crate::tui::job::{Job, Lane, Report, Task};
use crate::tui::state::State;
use crate::tui::{Theme, view};
use crossterm::event::{Event, KeyCode};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Enough for error bars, and quick for every model.
const EFFORT: Effort = Effort::Replicates(4);

pub struct Driver {
    pub state: State,
    /// Ordered and not yet answered, the oldest first. Cancelled jobs stay, to report late.
    pub jobs: Vec<Job>,
    now: Instant,
    /// Where each delivered result came from. A panel's subtitle is its index in `charts`.
    curves: Vec<(Arc<Premises>, Scenario)>,
    charts: Vec<Scene>,
}

/// Does a task's work, with few replicates.
pub fn work(task: &Task) -> Vec<Report> {
    let mut task = task.clone();
    match &mut task {
        Task::Curve(scenario, _)
        | Task::Target(scenario, ..)
        | Task::Counterexample(scenario)
        | Task::Animation(scenario, _)
        | Task::Table(scenario) => scenario.effort = EFFORT,
        Task::Chart(scene) => scene.scenario.effort = EFFORT,
        Task::Attack(..) => {}
    }
    if let Task::Animation(scenario, _) = &mut task
        && scenario.model.name() != "gaussian"
    {
        scenario.sizes = Sizes::Range(1, 2);
    }
    let reports = Mutex::new(Vec::new());
    task.run(&task.scenario().analysis(), &Cancel::default(), &|r| {
        reports.lock().unwrap().push(r)
    });
    reports.into_inner().unwrap()
}

impl Driver {
    pub fn new(scene: Scene, size: Size) -> Self {
        let mut state = State::new(&Catalogue::default(), scene, Theme::default(), size);
        state.follow();
        let mut driver = Self {
            state,
            jobs: vec![],
            now: Instant::now(),
            curves: vec![],
            charts: vec![],
        };
        driver.collect_jobs();
        driver
    }

    fn collect_jobs(&mut self) {
        self.jobs.extend(
            self.state
                .results
                .take_orders()
                .into_iter()
                .filter_map(|order| order.1),
        );
    }

    /// An event, a tenth of a second after the last.
    pub fn send(&mut self, event: Event) -> Option<Effect> {
        self.now += Duration::from_millis(100);
        self.state.tick(self.now);
        let effect = self.state.handle(event, self.now);
        self.collect_jobs();
        effect
    }

    pub fn press(&mut self, key: KeyCode) -> Option<Effect> {
        self.send(Event::Key(key.into()))
    }

    pub fn type_keys(&mut self, keys: &str) {
        for key in keys.chars() {
            self.press(if key == '\n' {
                KeyCode::Enter
            } else {
                KeyCode::Char(key)
            });
        }
    }

    pub fn deliver(&mut self, job: &Job, reports: &[Report]) {
        for mut report in reports.iter().cloned() {
            match (&mut report, &job.task) {
                (Report::Point(update), Task::Curve(scenario, _)) => self
                    .curves
                    .push((Arc::clone(&update.point.premises), scenario.clone())),
                (Report::Panel(panel), Task::Chart(scene)) => {
                    panel.figure.subtitle = self.charts.len().to_string();
                    self.charts.push((**scene).clone());
                }
                _ => {}
            }
            self.state.receive(job.id, report);
        }
        self.collect_jobs();
    }

    /// Answers every job, the newest first, so that stale reports have the last word.
    pub fn settle(&mut self) -> &mut Self {
        while let Some(job) = self.jobs.pop() {
            self.deliver(&job, &work(&job.task));
        }
        self
    }

    pub fn screen(&mut self) -> String {
        self.held_screen(&mut Hold::default())
    }

    /// The screen, with whatever `hold` keeps of earlier ones.
    pub fn held_screen(&mut self, hold: &mut Hold) -> String {
        let Size { width, height } = self.state.size;
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.state.drawn = view::draw(&self.state, &mut buffer);
        hold.apply(&mut self.state, &mut buffer, self.now);
        let rows = buffer.content.chunks(width.max(1).into());
        rows.flat_map(|row| row.iter().map(|cell| cell.symbol()).chain(["\n"]))
            .collect()
    }

    /// Every result on hand must have been computed for the scene that is shown.
    pub fn assert_nothing_is_stale(&self) {
        let State { scene, results, .. } = &self.state;
        for point in results.curve.points() {
            let origin = self
                .curves
                .iter()
                .rfind(|origin| Arc::ptr_eq(&origin.0, &point.premises));
            assert_eq!(origin.unwrap().1, scene.scenario);
        }
        let side = self.state.side_scene();
        for (lane, scene) in [
            (Lane::MainChart, Some(scene)),
            (Lane::SideChart, side.as_ref()),
        ] {
            let panel = scene.and_then(|scene| results.panel(lane, scene));
            if let Some(index) = panel.and_then(|panel| panel.figure.subtitle.parse::<usize>().ok())
            {
                assert_eq!(
                    Some(&self.charts[index]),
                    scene.and_then(to_compute).as_ref()
                );
            }
        }
    }
}
