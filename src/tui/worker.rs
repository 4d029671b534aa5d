//! Background threads: one pool for each lane, so that no job waits behind another lane's.

use super::job::{Job, LANES, Lane, Report};
use super::message::Message;
use crate::contract::InputError;
use crate::numerics::cancel::Cancel;
use crate::simulation::{CurvePoint, Scenario};
use crate::theory::Analysis;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Built once by whichever lane needs it first.
type SharedAnalysis = Arc<OnceLock<Result<Analysis, InputError>>>;

struct Runner {
    jobs: Sender<(Job, SharedAnalysis, Cancel)>,
    cancel: Cancel,
}

pub struct Workers {
    runners: [Option<Runner>; LANES.len()],
    analysis: Option<(Scenario, SharedAnalysis)>,
    paused: Arc<AtomicBool>,
    messages: Sender<Message>,
}

impl Workers {
    pub fn new(messages: Sender<Message>) -> Self {
        Self {
            runners: Default::default(),
            analysis: None,
            paused: Arc::default(),
            messages,
        }
    }

    pub fn set_paused(&self, paused: bool) {
        self.paused.store(paused, Ordering::Relaxed);
    }

    /// Cancels the lane's job, and starts `job` if there is one.
    pub fn assign(&mut self, lane: Lane, job: Option<Job>) -> color_eyre::Result<()> {
        let runner = self.runners[lane as usize]
            .take()
            .inspect(|runner| runner.cancel.raise());
        let Some(job) = job else {
            self.runners[lane as usize] = runner;
            return Ok(());
        };
        let jobs = runner.map_or_else(|| self.spawn(), |runner| Ok(runner.jobs))?;
        let (analysis, cancel) = (self.analysis_of(job.task.scenario()), Cancel::default());
        // The thread is gone only after a panic, which ends the program.
        let _ = jobs.send((job, analysis, cancel.clone()));
        self.runners[lane as usize] = Some(Runner { jobs, cancel });
        Ok(())
    }

    fn analysis_of(&mut self, scenario: &Scenario) -> SharedAnalysis {
        let is_same = |(built, _): &(Scenario, _)| built.shares_analysis_with(scenario);
        let kept = self.analysis.take().filter(is_same);
        Arc::clone(
            &self
                .analysis
                .insert(kept.unwrap_or_else(|| (scenario.clone(), Arc::default())))
                .1,
        )
    }

    fn spawn(&self) -> color_eyre::Result<Sender<(Job, SharedAnalysis, Cancel)>> {
        let (sender, jobs) = channel::<(Job, SharedAnalysis, Cancel)>();
        let (messages, paused) = (self.messages.clone(), Arc::clone(&self.paused));
        let pool = low_priority_pool()?;
        std::thread::spawn(move || {
            give_way_to_keys();
            for (job, analysis, cancel) in jobs.iter().filter(|(_, _, cancel)| !cancel.is_raised())
            {
                let report = |report: Report| {
                    let is_simulated = matches!(
                        report,
                        Report::Point(CurvePoint {
                            progress: Some(_),
                            ..
                        })
                    );
                    while is_simulated && paused.load(Ordering::Relaxed) && !cancel.is_raised() {
                        std::thread::sleep(Duration::from_millis(50));
                    }
                    if !cancel.is_raised() {
                        let _ = messages.send(Message::Report(job.id, Box::new(report)));
                    }
                };
                let analysis = analysis.get_or_init(|| job.task.scenario().analysis());
                pool.install(|| job.task.run(analysis, &cancel, &report));
            }
        });
        Ok(sender)
    }
}

/// A pool whose threads give way to the main one.
pub fn low_priority_pool() -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    pool.start_handler(|_| give_way_to_keys()).build()
}

/// Lowers this thread's priority. Outside Linux, `nice` would lower the whole process's.
fn give_way_to_keys() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
