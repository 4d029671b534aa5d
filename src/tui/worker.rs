//! Background threads: one pool for each lane, so that no job waits behind another lane's.

use super::job::{Job, LANES, Lane, Report};
use super::terminal::Message;
use crate::model::InputError;
use crate::numerics::cancel::Cancel;
use crate::study::{CurvePoint, Scenario};
use crate::theory::Case;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Built once by whichever lane needs it first.
type SharedCase = Arc<OnceLock<Result<Case, InputError>>>;

struct Runner {
    jobs: Sender<(Job, SharedCase, Cancel)>,
    cancel: Cancel,
}

pub struct Workers {
    runners: [Option<Runner>; LANES.len()],
    case: Option<(Scenario, SharedCase)>,
    paused: Arc<AtomicBool>,
    messages: Sender<Message>,
}

impl Workers {
    pub fn new(messages: Sender<Message>) -> Self {
        Self { runners: Default::default(), case: None, paused: Arc::default(), messages }
    }

    pub fn set_paused(&self, paused: bool) {
        self.paused.store(paused, Ordering::Relaxed);
    }

    /// Cancels the lane's job, and starts `job` if there is one.
    pub fn assign(&mut self, lane: Lane, job: Option<Job>) -> color_eyre::Result<()> {
        let runner = self.runners[lane as usize].take().inspect(|runner| runner.cancel.raise());
        let Some(job) = job else {
            self.runners[lane as usize] = runner;
            return Ok(());
        };
        let jobs = runner.map_or_else(|| self.spawn(), |runner| Ok(runner.jobs))?;
        let (case, cancel) = (self.case_of(job.task.scenario()), Cancel::default());
        // The thread is gone only after a panic, which ends the program.
        let _ = jobs.send((job, case, cancel.clone()));
        self.runners[lane as usize] = Some(Runner { jobs, cancel });
        Ok(())
    }

    fn case_of(&mut self, scenario: &Scenario) -> SharedCase {
        let is_same = |(built, _): &(Scenario, _)| {
            built.model.name() == scenario.model.name() && built.setup == scenario.setup
        };
        let kept = self.case.take().filter(is_same);
        Arc::clone(&self.case.insert(kept.unwrap_or_else(|| (scenario.clone(), Arc::default()))).1)
    }

    fn spawn(&self) -> color_eyre::Result<Sender<(Job, SharedCase, Cancel)>> {
        let (sender, jobs) = channel::<(Job, SharedCase, Cancel)>();
        let (messages, paused) = (self.messages.clone(), Arc::clone(&self.paused));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        let pool = pool.start_handler(|_| give_way_to_keys()).build()?;
        std::thread::spawn(move || {
            give_way_to_keys();
            for (job, case, cancel) in jobs.iter().filter(|(_, _, cancel)| !cancel.is_raised()) {
                let report = |report: Report| {
                    let is_simulated =
                        matches!(report, Report::Point(CurvePoint { progress: Some(_), .. }));
                    while is_simulated && paused.load(Ordering::Relaxed) && !cancel.is_raised() {
                        std::thread::sleep(Duration::from_millis(50));
                    }
                    if !cancel.is_raised() {
                        let _ = messages.send(Message::Report(job.id, Box::new(report)));
                    }
                };
                let case = case.get_or_init(|| job.task.scenario().case());
                pool.install(|| job.task.run(case, &cancel, &report));
            }
        });
        Ok(sender)
    }
}

/// Lowers this thread's priority. Outside Linux, `nice` would lower the whole process's.
fn give_way_to_keys() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
