//! The results that the screen may draw. They always belong to the current scene.

use super::job::{Job, LANES, Lane, Report, Task};
use crate::charts::{self, Panel};
use crate::contract::{InputError, Quantity};
use crate::scene::{Chart, Scene, View};
use crate::simulation::{Animation, Curve, Scenario, TableStudy};
use crate::theory::Point;

/// What a lane was last asked for.
#[derive(Default)]
struct Slot {
    /// 0 if it has no job.
    id: u64,
    scene: Option<Scene>,
    panel: Option<Panel>,
    has_reported: bool,
    is_done: bool,
}

#[derive(Default)]
pub struct Results {
    scenario: Option<Scenario>,
    pub curve: Curve,
    /// The costly quantities that it was asked to have; None until it is asked for.
    also: Option<&'static [Quantity]>,
    /// A point of the scenario before, if that had the same model and estimator.
    previous: Option<Point>,
    /// Why the model would not build this scenario.
    pub refusal: Option<InputError>,
    pub answer: Option<String>,
    /// Those of the last scenario, until this one's are known.
    pub dull_charts: Vec<Chart>,
    pub animation: Animation,
    pub table: TableStudy,
    /// What that is a study of. It outlives a change of α, since it has every α.
    table_scenario: Option<Scenario>,
    /// The target, and the fewest replicates at any point, when the answer was last asked for.
    asked: Option<(f64, u64)>,
    slots: [Slot; LANES.len()],
    last_id: u64,
    /// For each lane that is to change, its next job if any.
    orders: Vec<(Lane, Option<Job>)>,
}

impl Results {
    /// Drops whatever belongs to other scenes than `main` and `side`, and orders what they lack.
    pub fn follow(&mut self, main: &Scene, side: Option<&Scene>) {
        if self.scenario.as_ref() != Some(&main.scenario) {
            let is_akin = |old: &Scenario| {
                old.model == main.scenario.model
                    && old.setup.estimator() == main.scenario.setup.estimator()
            };
            let previous = self
                .outline(main)
                .filter(|_| self.scenario.as_ref().is_some_and(is_akin))
                .cloned();
            (self.scenario, self.previous) = (Some(main.scenario.clone()), previous);
            (self.curve, self.also, self.refusal, self.answer, self.asked) = Default::default();
            self.animation = Animation::default();
            for lane in LANES.into_iter().filter(|&lane| lane != Lane::Table) {
                self.order(lane, None);
            }
        }
        let also = charts::also_needed(main);
        let is_needed = !matches!(main.chart().view(), View::Data | View::Watch);
        if is_needed && self.also.is_none_or(|has| has != also && !also.is_empty()) {
            self.also = Some(also);
            self.order(Lane::Curve, Some(Task::Curve(main.scenario.clone(), also)));
        }
        for (lane, scene) in [(Lane::MainChart, Some(main)), (Lane::SideChart, side)] {
            let wanted = scene.and_then(charts::to_compute);
            if self.slots[lane as usize].scene != wanted {
                self.order(
                    lane,
                    wanted.clone().map(|scene| Task::Chart(Box::new(scene))),
                );
                self.slots[lane as usize].scene = wanted;
            }
        }
        self.follow_target(main);
        self.follow_table(main);
        self.follow_animation(main);
    }

    /// The growing datasets and the curve along n never run together. Either is kept once it is whole.
    fn follow_animation(&mut self, scene: &Scene) {
        if scene.chart().view() != View::Watch {
            if self.is_busy(Lane::Watch) {
                self.animation = Animation::default();
                self.order(Lane::Watch, None);
            }
            return;
        }
        if self.is_busy(Lane::Curve) {
            self.also = None;
            self.order(Lane::Curve, None);
        }
        if self.slots[Lane::Watch as usize].id == 0 {
            let task = Task::Animation(scene.scenario.clone(), scene.cursor());
            self.order(Lane::Watch, Some(task));
        }
    }

    /// A table is studied once the Data view is opened, and kept until it or its model changes.
    fn follow_table(&mut self, scene: &Scene) {
        let wanted = scene.scenario.for_table_study();
        if self.table_scenario.is_some() && self.table_scenario != wanted {
            (self.table, self.table_scenario) = Default::default();
            self.order(Lane::Table, None);
        }
        if self.table_scenario != wanted && scene.chart().view() == View::Data {
            self.table_scenario = wanted;
            self.order(Lane::Table, Some(Task::Table(scene.scenario.clone())));
        }
    }

    /// The answer is asked for again whenever the least refined point has grown.
    fn follow_target(&mut self, scene: &Scene) {
        if self.asked.map(|asked| asked.0) != scene.view.target && self.asked.take().is_some() {
            self.answer = None;
            self.order(Lane::Target, None);
        }
        let Some(target) = scene.view.target else {
            return;
        };
        let sizes = scene.scenario.sizes.values().into_iter();
        let fewest = sizes
            .map(|n| self.curve.at(n).map_or(0, Point::replicates))
            .min()
            .unwrap_or(0);
        let stage = if self.is_busy(Lane::Curve) {
            fewest
        } else {
            u64::MAX
        };
        if stage > 0 && self.asked != Some((target, stage)) && !self.is_busy(Lane::Target) {
            self.asked = Some((target, stage));
            self.order(
                Lane::Target,
                Some(Task::Target(
                    scene.scenario.clone(),
                    target,
                    self.curve.clone(),
                )),
            );
        }
    }

    pub fn order(&mut self, lane: Lane, task: Option<Task>) {
        self.last_id += 1;
        let job = task.map(|task| Job {
            id: self.last_id,
            task,
        });
        self.slots[lane as usize] = Slot {
            id: job.as_ref().map_or(0, |job| job.id),
            ..Slot::default()
        };
        self.orders.push((lane, job));
    }

    pub fn take_orders(&mut self) -> Vec<(Lane, Option<Job>)> {
        std::mem::take(&mut self.orders)
    }

    /// Keeps a report of a current job. It hands back the outcome of a search for a counterexample.
    pub fn receive(&mut self, id: u64, report: Report) -> Option<Report> {
        let slot = self.slots.iter_mut().find(|slot| slot.id == id)?;
        slot.has_reported = true;
        match report {
            // A curve that starts again for a costly quantity keeps its simulated points meanwhile.
            Report::Point(update)
                if update.progress.is_none() && self.curve.at(update.point.n()).is_some() => {}
            Report::Point(update) => self.curve.insert(update),
            Report::Panel(panel) => slot.panel = Some(panel),
            Report::DullCharts(charts) => self.dull_charts = charts,
            Report::Footage(footage) => self.animation.insert(footage),
            Report::Table(table) => self.table = table,
            Report::Answer(answer) => self.answer = Some(answer),
            Report::Counterexample(_) | Report::Attacked(..) => return Some(report),
            Report::Refused(error) => self.refusal = Some(error),
            Report::Done => slot.is_done = true,
        }
        None
    }

    pub fn is_busy(&self, lane: Lane) -> bool {
        let slot = &self.slots[lane as usize];
        slot.id != 0 && !slot.is_done
    }

    /// Whether something that is usually instant has yet to arrive.
    pub fn is_incomplete(&self) -> bool {
        let is_silent = |lane: Lane| self.is_busy(lane) && !self.slots[lane as usize].has_reported;
        self.is_busy(Lane::Curve) || is_silent(Lane::MainChart) || is_silent(Lane::SideChart)
    }

    /// Whether the charts still lack some of their points, and not only precision.
    pub fn is_taking_shape(&self, scene: &Scene) -> bool {
        if self.is_busy(Lane::Watch) {
            let sizes = scene.scenario.growth_sizes();
            let cursor = scene.cursor();
            let mut so_far = sizes.iter().take_while(|&&n| n <= cursor);
            return !so_far.all(|n| self.animation.moments.contains_key(n));
        }
        let is_simulated = |n| self.curve.at(n).is_some_and(|point| point.replicates() > 0);
        let lacks_points = || !scene.scenario.sizes.values().into_iter().all(is_simulated);
        (self.is_busy(Lane::Curve) && lacks_points())
            || self.is_busy(Lane::MainChart)
            || self.is_busy(Lane::SideChart)
    }

    /// The point at the cursor or, until it arrives, a stale one: for laying out, never for drawing.
    pub fn outline(&self, scene: &Scene) -> Option<&Point> {
        self.curve.at(scene.cursor()).or(self.previous.as_ref())
    }

    /// The values that unset parameters took, once they are known.
    pub fn resolved(&self, scene: &Scene) -> &[(&'static str, f64)] {
        let watched = self.animation.framing.as_ref();
        let premises = watched.map(|framing| &framing.premises);
        let premises = premises.or(self.outline(scene).map(|point| &point.premises));
        premises.map_or(&[], |premises| &premises.facts.resolved)
    }

    /// The chart of the scene that `lane` follows, if there is anything of it yet.
    pub fn panel(&self, lane: Lane, scene: &Scene) -> Option<Panel> {
        if scene.chart().view() == View::Data {
            return Some(charts::from_table(scene, &self.table));
        }
        if scene.chart().view() == View::Watch {
            return charts::error_trace(scene, &self.animation);
        }
        let has_simulated = self.curve.points().any(|point| point.replicates() > 0);
        let (panel, is_settled) = match charts::from_curve(scene, &self.curve) {
            Some(panel) => (panel, has_simulated || !self.is_busy(Lane::Curve)),
            None => (
                self.slots[lane as usize].panel.clone()?,
                !self.is_busy(lane),
            ),
        };
        let needs_stand_in = lane == Lane::MainChart && is_settled && panel.is_blank();
        let stand_in = needs_stand_in.then(|| charts::stand_in(scene, &self.curve, &panel));
        stand_in.flatten().or(Some(panel))
    }
}
