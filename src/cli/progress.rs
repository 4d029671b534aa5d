//! How far a command has come, on standard error.

use super::output::note;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const STEPS: f64 = 1000.0;
const FIRST_WAIT: Duration = Duration::from_secs(1);
const BAR_WAIT: Duration = Duration::from_millis(100);
const LINE_WAIT: Duration = Duration::from_secs(10);

/// After a second: a bar on a terminal, or a line now and then in a log. A thread of its own shows
/// it, so that it appears even while one long step gives no news.
pub struct Progress {
    state: Arc<Mutex<State>>,
    /// Dropping the sender ends the thread.
    display: Option<(Sender<()>, JoinHandle<()>)>,
}

#[derive(Clone, Copy)]
struct State {
    points: usize,
    /// The points that an earlier run had finished.
    resumed: usize,
    done: f64,
    /// What is being done, for work of several kinds, and since when.
    task: Option<&'static str>,
    started: Instant,
}

impl Progress {
    pub fn new(points: usize) -> Self {
        Self::resuming(0, points)
    }

    pub fn resuming(resumed: usize, points: usize) -> Self {
        let state = Arc::new(Mutex::new(State::new(resumed, points)));
        let (sender, receiver) = mpsc::channel();
        let shared = Arc::clone(&state);
        let thread = thread::spawn(move || {
            let (mut wait, mut bar) = (FIRST_WAIT, None);
            while receiver.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let state = *shared.lock().unwrap_or_else(PoisonError::into_inner);
                wait = state.show(&mut bar);
            }
        });
        Self {
            state,
            display: Some((sender, thread)),
        }
    }

    /// `done` counts points, and may have a fraction.
    pub fn update(&self, done: f64) {
        self.state
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .done = done;
    }

    /// For one point whose work is several tasks, each with its own share done.
    pub fn update_task(&self, task: &'static str, share: f64) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if state.task != Some(task) || share < state.done - 0.1 {
            state.started = Instant::now();
        }
        state.task = Some(task);
        state.done = share;
    }
}

impl Drop for Progress {
    /// The bar is gone before anything else is printed.
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.display.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

impl State {
    fn new(resumed: usize, points: usize) -> Self {
        Self {
            points,
            resumed,
            done: resumed as f64,
            task: None,
            started: Instant::now(),
        }
    }

    /// Returns how long to wait before showing it again.
    fn show(&self, bar: &mut Option<ProgressBar>) -> Duration {
        let message = match self.task {
            Some(task) if self.done == 0.0 => task.into(),
            Some(task) => format!(
                "{task}: {}",
                self.message(self.done, self.started.elapsed())
            ),
            None => self.message(self.done, self.started.elapsed()),
        };
        if !io::stderr().is_terminal() {
            note(message);
            return LINE_WAIT;
        }
        let bar = bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("[{bar:24}] {elapsed} {msg}");
            ProgressBar::new(STEPS as u64)
                .with_style(style.expect("the template is valid").progress_chars("=> "))
                .with_elapsed(FIRST_WAIT)
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_position((self.done / self.points as f64 * STEPS) as u64);
        bar.set_message(message);
        BAR_WAIT
    }

    /// The time left is at the mean pace so far. Under two seconds, that is too rough to state.
    fn message(&self, done: f64, elapsed: Duration) -> String {
        let (points, place) = (self.points, (done as usize + 1).min(self.points));
        let percent = (100.0 * done / points as f64).floor();
        let ratio = (points as f64 - done) / (done - self.resumed as f64);
        let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * ratio).ok();
        let left = left.filter(|left| (2..u32::MAX.into()).contains(&left.as_secs()));
        let left = left.map_or(String::new(), |left| {
            format!(", about {} left", HumanDuration(left))
        });
        match points {
            1 => format!("{percent}% done{left}"),
            _ => format!("point {place} of {points}, {percent}% done{left}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_remains_is_never_said_to_take_no_time() {
        let after_ten_seconds =
            |resumed, done| State::new(resumed, 10).message(done, Duration::from_secs(10));
        assert_eq!(after_ten_seconds(0, 0.0), "point 1 of 10, 0% done");
        assert_eq!(after_ten_seconds(0, 9.99), "point 10 of 10, 99% done");
        assert_eq!(
            after_ten_seconds(0, 2.5),
            "point 3 of 10, 25% done, about 30 seconds left"
        );
        assert_eq!(
            after_ten_seconds(8, 8.5),
            "point 9 of 10, 85% done, about 30 seconds left"
        );
    }
}
