//! How keys and time change the state. Nothing here does input or output.

use super::control::Control;
use super::dialog::{Dialog, Question};
use super::drawn::Pane;
use super::effect::{Effect, FileKind};
use super::job::{Lane, Report, Task};
use super::keys::{Action, action_of};
use super::state::State;
use crate::charts::map_rows;
use crate::contract::Role;
use crate::numerics::text::shortest;
use crate::scene::{Chart, DATASETS, Scene, View, ViewSettings};
use crate::simulation::Scenario;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use std::time::{Duration, Instant};

/// Longer than a keyboard waits before it repeats a held key.
const STEADY: Duration = Duration::from_millis(700);
const DATASET_INTERVAL: Duration = Duration::from_millis(150);
const UNDO_DEPTH: usize = 500;

impl State {
    pub fn handle(&mut self, event: Event, now: Instant) -> Option<Effect> {
        let effect = match event {
            Event::Key(key) => self.press(key, now),
            Event::Mouse(mouse) => self.point_with(mouse, now),
            Event::Paste(text) => {
                self.paste(&text);
                None
            }
            Event::Resize(width, height) => {
                self.size = (width, height).into();
                None
            }
            _ => None,
        };
        self.follow();
        effect
    }

    pub fn receive(&mut self, id: u64, report: Report) {
        // Hundreds of these arrive at once, and none calls for other work.
        if matches!(report, Report::Footage(_)) {
            self.results.receive(id, report);
            return;
        }
        match self.results.receive(id, report) {
            Some(Report::Counterexample(Some((scenario, n)))) => {
                self.open(Scene {
                    scenario,
                    view: ViewSettings {
                        chart: Chart::Audit,
                        cursor: n,
                        ..self.scene.view.clone()
                    },
                });
                self.select_conjecture();
                self.inform(format!(
                    "The conjecture fails here, at n = {}.",
                    shortest(n as f64)
                ));
            }
            Some(Report::Attacked(claim, outcome)) => self.show_outcome(&claim, &outcome),
            Some(_) => self.inform("No counterexample was found near this scenario."),
            None => {}
        }
        self.follow();
    }

    /// When [`tick`](Self::tick) next has something to do.
    pub fn deadline(&self) -> Option<Instant> {
        let times = [
            self.steady_until,
            self.next_dataset,
            self.playback.next_frame(),
        ];
        times.into_iter().flatten().min()
    }

    pub fn tick(&mut self, now: Instant) {
        self.steady_until = self.steady_until.filter(|&until| until > now);
        self.playback.advance(&mut self.scene, &self.results, now);
        if self.next_dataset.is_some_and(|due| due <= now) {
            let goes_on = self.scene.chart().view() == View::Posterior
                && self.scene.view.datasets < DATASETS.max as u64;
            self.next_dataset = goes_on.then_some(now + DATASET_INTERVAL);
            if goes_on && !self.results.is_busy(Lane::MainChart) {
                self.scene.view.datasets += 1;
                self.follow();
            }
        }
    }

    fn press(&mut self, key: KeyEvent, now: Instant) -> Option<Effect> {
        match (key.modifiers, key.code) {
            (KeyModifiers::CONTROL, KeyCode::Char('c')) => return Some(Effect::Quit),
            (KeyModifiers::CONTROL, KeyCode::Char('z')) => return Some(Effect::Suspend),
            _ => {}
        }
        let had_notice = self.notice.take().is_some();
        if let Some(dialog) = self.dialog.take() {
            return self.answer(dialog, key, now);
        }
        let (action, argument) =
            action_of(key).filter(|pair| !(had_notice && pair.0 == Action::Close))?;
        self.act(action, argument, now)
    }

    pub fn act(&mut self, action: Action, argument: isize, now: Instant) -> Option<Effect> {
        match action {
            Action::Quit => return Some(Effect::Quit),
            Action::Change => self.change(argument, now),
            Action::Select => self.select(argument),
            Action::Type => self.enter(now),
            Action::Restore if self.remove_claim() => {}
            Action::Restore => {
                let control = self.selected_control();
                self.set(&control, &control.default_text(&self.scene), now);
            }
            Action::Pane => {
                self.focus = cycled(
                    &[Pane::Models, Pane::Parameters, Pane::Chart],
                    self.focus,
                    argument,
                )
            }
            Action::Watch => {
                self.show(Chart::Watch);
                self.playback.replay(&mut self.scene);
            }
            Action::View => self.show(Chart::first_of(View::ALL[argument as usize])),
            Action::Chart => self.show(cycled(&self.charts(), self.scene.chart(), argument)),
            Action::Cursor => self.step("cursor", argument, now),
            Action::Loss => self.step("loss", argument, now),
            Action::Estimator => self.step("estimator", argument, now),
            Action::Seed => self.step("seed", 1, now),
            Action::TimesN if self.scene.chart().view() == View::Rates => {
                self.scene.view.times_n = Some(!self.is_times_n())
            }
            Action::TimesN => self.inform("×n belongs to the Rates view: press 1."),
            Action::Play | Action::Pause if self.scene.chart() == Chart::Watch => {
                self.playback.toggle(&mut self.scene)
            }
            Action::Play if self.scene.chart().view() == View::Posterior => self.play(now),
            Action::Play | Action::Pause => self.is_paused ^= true,
            Action::Quantiles if self.scene.chart() == Chart::Rates => {
                self.scene.view.has_quantiles ^= true
            }
            Action::Quantiles => self.inform("The band belongs to the Rates view: press 1."),
            Action::AllCurves => {
                self.had_all_curves
                    .get_or_insert(self.scene.view.has_all_curves);
                self.scene.view.has_all_curves ^= true;
                self.steady_until = None;
            }
            Action::Curves => self.dialog = Some(self.curve_list()),
            Action::Ghost if self.scene.chart() == Chart::Watch => {
                self.inform("Watch has no ghosts. The Rates view does: press 1.")
            }
            Action::Ghost => self.pin_ghost(argument > 1),
            Action::Lock => self.lock_axes(),
            Action::Formula => self.ask(Question::Formula, ""),
            Action::Counterexample if self.attack_claim() => {}
            Action::Counterexample => self.search(),
            Action::Undo => self.undo(),
            Action::Reset => self.reset(),
            Action::Export => self.ask(
                Question::Write(FileKind::Figure),
                &match self.scene.chart() {
                    Chart::Watch => "watch.gif".into(),
                    chart => format!("{}.svg", chart.name()),
                },
            ),
            Action::Save => self.ask(
                Question::Write(FileKind::Scenario),
                &format!("{}.toml", self.scene.scenario.model.name()),
            ),
            Action::Open => self.dialog = Some(Dialog::Open(Default::default())),
            Action::CancelWrite if self.writes.cancel_latest() => {}
            Action::CancelWrite => self.inform("No file is being written."),
            Action::Edit => return self.edit(),
            Action::Command => self.dialog = Some(Dialog::Command),
            Action::Help => self.dialog = Some(Dialog::Help { scroll: 0 }),
            Action::Tour => self.start_guided_tour(),
            Action::Scene => self.turn_page(argument),
            Action::Answer => self.reveal_answer(),
            Action::Scenes => self.open_index(),
            Action::Close if self.mistake.is_some() => self.mistake = None,
            Action::Close => self.tour = None,
            Action::Pixels => return Some(Effect::SwitchGraphics),
            Action::Theme => self.theme.next_palette(),
        }
        None
    }

    pub fn selected_control(&self) -> Control {
        let (mut controls, selected) = self.controls();
        controls.swap_remove(selected)
    }

    pub fn control(&self, key: &str) -> Option<Control> {
        self.controls()
            .0
            .into_iter()
            .find(|control| control.key == key)
    }

    fn change(&mut self, direction: isize, now: Instant) {
        match self.focus {
            Pane::Models if direction > 0 => self.choose_entry(self.entry),
            Pane::Models => {}
            Pane::Parameters => {
                // The change may bring in a control that would otherwise take the selection.
                let key = self.selected_control().key;
                self.selected.insert(self.scene.chart(), key);
                self.step(key, direction, now);
            }
            Pane::Chart => self.step("cursor", direction, now),
        }
    }

    pub fn select(&mut self, direction: isize) {
        let moved = |at: usize, count: usize| {
            at.min(count.max(1) - 1)
                .saturating_add_signed(direction)
                .min(count.max(1) - 1)
        };
        match (self.focus, self.scene.chart()) {
            (Pane::Models, _) => self.browse_to(moved(self.entry, self.entries().len())),
            (Pane::Parameters, chart) => {
                let (controls, at) = self.controls();
                self.selected
                    .insert(chart, controls[moved(at, controls.len())].key);
            }
            // The map's rows count upwards.
            (Pane::Chart, Chart::Map) => {
                self.row = self
                    .row
                    .saturating_add_signed(-direction)
                    .min(map_rows(&self.scene).len() - 1)
            }
            (Pane::Chart, _) => self.row = moved(self.row, self.drawn.audit_rows),
        }
    }

    fn enter(&mut self, now: Instant) {
        match (self.focus, self.scene.chart()) {
            (Pane::Models, _) => self.choose_entry(self.entry),
            (Pane::Parameters, _) => self.ask(Question::Value(self.selected_control().key), ""),
            (Pane::Chart, Chart::Map) => {
                let (across, rows) = (self.scene.across(), map_rows(&self.scene));
                let text = shortest(rows[self.row.min(rows.len() - 1)]);
                self.inform(format!(
                    "Adopted {} = {text}, at n = {}.",
                    across.symbol,
                    shortest(self.scene.cursor() as f64)
                ));
                self.control(across.name)
                    .inspect(|control| self.set(control, &text, now));
            }
            (Pane::Chart, _) => self.ask(Question::Value("cursor"), ""),
        }
    }

    fn step(&mut self, key: &str, direction: isize, now: Instant) {
        if let Some(control) = self.control(key)
            && let Some(text) = control.stepped(direction)
        {
            self.set(&control, &text, now);
        }
    }

    /// Sets a control from text. A bad value leaves the old one, and says why.
    pub fn set(&mut self, control: &Control, text: &str, now: Instant) {
        match control.applied(&self.scene, text) {
            Ok(scene) => {
                let is_sliding = control.position().is_some()
                    && !matches!(control.key, "cursor" | "n_from" | "n_to");
                self.steady_until = is_sliding.then_some(now + STEADY);
                self.playback.is_playing &= control.key != "cursor";
                self.commit(scene);
            }
            Err(error) => self.complain(error),
        }
    }

    /// Makes a change that can be undone.
    pub fn commit(&mut self, scene: Scene) {
        if scene != self.scene {
            self.history.push(std::mem::replace(&mut self.scene, scene));
            self.history
                .drain(..self.history.len().saturating_sub(UNDO_DEPTH));
        }
    }

    pub fn open(&mut self, scene: Scene) {
        self.commit(scene);
        self.steady_until = None;
        self.playback = Default::default();
        self.arrive();
    }

    fn show(&mut self, chart: Chart) {
        if let Some(had_all) = self.had_all_curves.take() {
            self.scene.view.has_all_curves = had_all;
        }
        self.scene.view.chart = chart;
        self.steady_until = None;
        self.focus_on_chart();
    }

    fn undo(&mut self) {
        let Some(scene) = self.history.pop() else {
            return self.inform("There is nothing to undo.");
        };
        let focus = self.focus;
        (self.scene, self.steady_until) = (scene, None);
        self.arrive();
        self.focus = focus;
    }

    /// The table, if there is one, stays.
    fn reset(&mut self) {
        let old = &self.scene.scenario;
        let mut scenario = Scenario {
            source: old.source.clone(),
            ..Scenario::of(old.model.clone())
        };
        scenario.setup.data.clone_from(&old.setup.data);
        (self.ghosts, self.locked_axes) = (Vec::new(), None);
        let mut scene = Scene::opening(scenario);
        scene.view.chart = self.scene.view.chart;
        self.open(scene);
    }

    fn play(&mut self, now: Instant) {
        self.next_dataset = self.next_dataset.xor(Some(now));
        if self.next_dataset.is_some() && self.scene.view.datasets == DATASETS.max as u64 {
            self.scene.view.datasets = 1;
        }
    }

    fn search(&mut self) {
        if self
            .scene
            .scenario
            .setup
            .parameter_with(Role::Order)
            .is_none()
        {
            return self.inform(
                "For a bounded loss the conjecture is a theorem; choose a model with a likelihood.",
            );
        }
        self.results.order(
            Lane::Search,
            Some(Task::Counterexample(self.scene.scenario.clone())),
        );
        self.inform("Searching for a counterexample…");
    }
}

fn cycled<T: Copy + PartialEq>(items: &[T], current: T, direction: isize) -> T {
    let at = items.iter().position(|&item| item == current).unwrap_or(0) as isize;
    items[(at + direction).rem_euclid(items.len() as isize) as usize]
}
