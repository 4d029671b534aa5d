//! The work that the screen asks for, and what comes back.

use crate::charts::{self, Panel};
use crate::contract::{InputError, Quantity};
use crate::numerics::cancel::Cancel;
use crate::scene::{Chart, Scene};
use crate::simulation::{
    Curve, CurvePoint, Footage, Outcome, SEARCH_TIME, Scenario, Search, Study, TableStudy,
    find_counterexample,
};
use crate::theory::{Analysis, UserClaim};

/// Each lane runs one job at a time, and a newer job cancels the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Curve,
    MainChart,
    SideChart,
    Target,
    Search,
    Table,
    Watch,
}

pub const LANES: [Lane; 7] = [
    Lane::Curve,
    Lane::MainChart,
    Lane::SideChart,
    Lane::Target,
    Lane::Search,
    Lane::Table,
    Lane::Watch,
];

#[derive(Clone, Debug)]
pub enum Task {
    /// With the costly quantities that it must have.
    Curve(Scenario, &'static [Quantity]),
    Chart(Box<Scene>),
    Target(Scenario, f64, Curve),
    Counterexample(Scenario),
    /// From these scenarios, the first of which is on the screen.
    Attack(Vec<Scenario>, UserClaim),
    Table(Scenario),
    /// With the size that is wanted first.
    Animation(Scenario, u64),
}

#[derive(Clone, Debug)]
pub struct Job {
    /// Never reused, so that a late report of an earlier job is known for what it is.
    pub id: u64,
    pub task: Task,
}

#[derive(Clone, Debug)]
pub enum Report {
    Point(CurvePoint),
    Panel(Panel),
    DullCharts(Vec<Chart>),
    Answer(String),
    Table(TableStudy),
    Footage(Footage),
    Counterexample(Option<(Scenario, u64)>),
    Attacked(UserClaim, Box<Outcome>),
    Refused(InputError),
    Done,
}

impl Task {
    pub fn scenario(&self) -> &Scenario {
        match self {
            Self::Curve(scenario, _)
            | Self::Target(scenario, ..)
            | Self::Counterexample(scenario)
            | Self::Animation(scenario, _)
            | Self::Table(scenario) => scenario,
            Self::Chart(scene) => &scene.scenario,
            Self::Attack(starts, _) => &starts[0],
        }
    }

    pub fn run(
        &self,
        analysis: &Result<Analysis, InputError>,
        cancel: &Cancel,
        report: &(dyn Fn(Report) + Sync),
    ) {
        match (
            self,
            analysis
                .as_ref()
                .map(|analysis| Study::new(self.scenario(), analysis, cancel)),
        ) {
            // A table can be fitted even if its what-if is refused.
            (Self::Table(scenario), _) => {
                _ = scenario.study_table(cancel, &|_| {}, |study| {
                    report(Report::Table(study.clone()))
                })
            }
            (Self::Attack(starts, claim), _) => {
                let search = Search {
                    claim,
                    starts: starts.clone(),
                    sizes: None,
                    effort: None,
                    may_be_wrong: false,
                    time: SEARCH_TIME,
                };
                report(Report::Attacked(
                    claim.clone(),
                    Box::new(search.run(cancel, &|_| {})),
                ))
            }
            (_, Err(error)) => report(Report::Refused(error.clone())),
            (Self::Curve(_, also), Ok(study)) => {
                report(Report::DullCharts(charts::dull_charts(&study)));
                study.also(also).trace(|point| report(Report::Point(point)))
            }
            (Self::Animation(_, from), Ok(study)) => {
                study.animate(*from, &|footage| report(Report::Footage(footage)))
            }
            (Self::Chart(scene), Ok(study)) => {
                charts::compute(scene, &study, &|panel| report(Report::Panel(panel)))
            }
            (Self::Target(_, target, curve), Ok(study)) => {
                report(Report::Answer(study.answer_target(*target, curve)))
            }
            (Self::Counterexample(scenario), _) => report(Report::Counterexample(
                find_counterexample(scenario, cancel),
            )),
        }
        report(Report::Done);
    }
}
