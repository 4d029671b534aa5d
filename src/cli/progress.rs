//! How far a command has come, on standard error.

use super::output::note;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

const STEPS: f64 = 1000.0;

/// After a second: a bar on a terminal, or a line now and then in a log.
pub struct Progress {
    points: usize,
    /// The points that an earlier run had finished.
    resumed: usize,
    started: Instant,
    next: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(points: usize) -> Self {
        Self::resuming(0, points)
    }

    pub fn resuming(resumed: usize, points: usize) -> Self {
        let started = Instant::now();
        Self {
            points,
            resumed,
            started,
            next: started + Duration::from_secs(1),
            bar: None,
        }
    }

    /// `done` counts points, and may have a fraction.
    pub fn update(&mut self, done: f64) {
        if Instant::now() < self.next {
            return;
        }
        let message = self.message(done, self.started.elapsed());
        if !io::stderr().is_terminal() {
            self.next = Instant::now() + Duration::from_secs(10);
            return note(message);
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("[{bar:24}] {msg}");
            ProgressBar::new(STEPS as u64)
                .with_style(style.expect("the template is valid").progress_chars("=> "))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_position((done / self.points as f64 * STEPS) as u64);
        bar.set_message(message);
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
            |resumed, done| Progress::resuming(resumed, 10).message(done, Duration::from_secs(10));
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
