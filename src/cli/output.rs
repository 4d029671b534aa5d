//! Where results, notes and progress go.

use crate::model::InputError;
use crate::report::{Destination, Format};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// The form of the results [default: by FILE's extension, or else table]
    #[arg(long)]
    format: Option<Format>,

    /// Writes to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Replaces FILE if it exists
    #[arg(long)]
    force: bool,
}

pub struct Output {
    pub format: Format,
    file: Option<Destination>,
}

impl OutputFlags {
    /// Fails now, before any work, if the file cannot be written.
    pub fn open(&self) -> Result<Output, InputError> {
        let extension = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        let implied = extension.and_then(|name| clap::ValueEnum::from_str(name, true).ok());
        let file =
            self.output.as_ref().map(|path| Destination::new(path, self.force)).transpose()?;
        Ok(Output { format: self.format.or(implied).unwrap_or_default(), file })
    }
}

impl Output {
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> color_eyre::Result<()> {
        match &self.file {
            Some(file) => Ok(file.write(fill)?),
            None => Ok(print(fill)?),
        }
    }
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// A line on standard error, which may be closed.
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "mib-tui: {text}");
}

/// After a second: a bar on a terminal, or a line now and then in a log.
pub struct Progress {
    points: usize,
    bar: Option<ProgressBar>,
    next: Instant,
}

impl Progress {
    const STEPS: f64 = 1000.0;

    pub fn new(points: usize) -> Self {
        Self { points, bar: None, next: Instant::now() + Duration::from_secs(1) }
    }

    /// `done` counts points, and may have a fraction.
    pub fn update(&mut self, done: f64) {
        if Instant::now() < self.next {
            return;
        }
        let (share, place) = (done / self.points as f64, (done as usize + 1).min(self.points));
        let message = format!("point {place} of {}", self.points);
        if !io::stderr().is_terminal() {
            self.next = Instant::now() + Duration::from_secs(10);
            return note(format_args!("{message}, {:.0}% done", 100.0 * share));
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:30} {percent}%  {msg}, {eta} left");
            ProgressBar::new(Self::STEPS as u64)
                .with_style(style.expect("the template is valid"))
                .with_finish(indicatif::ProgressFinish::AndClear)
        });
        bar.set_position((share * Self::STEPS) as u64);
        bar.set_message(message);
    }
}
