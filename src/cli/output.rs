//! Where results, notes and progress go.

use crate::model::InputError;
use crate::render::FigureFormat;
use crate::report::{Destination, Format};
use color_eyre::eyre::WrapErr;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// The form of the results [default: by FILE's extension, or else table]
    #[arg(long)]
    format: Option<Format>,

    /// Writes to this file, whole or not at all; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replaces FILE if it exists
    #[arg(long)]
    force: bool,
}

pub struct Output {
    pub format: Format,
    file: Option<Destination>,
}

impl OutputFlags {
    /// None for standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    /// Fails now, before any work, if the file cannot be written.
    pub fn open(&self) -> Result<Output, InputError> {
        let extension = self.path().and_then(|path| path.extension()?.to_str());
        let implied = extension.and_then(|name| clap::ValueEnum::from_str(name, true).ok());
        if let Some(path) = self.path().filter(|_| self.format.or(implied).is_none())
            && FigureFormat::of_path(path).is_ok()
        {
            let advice = "this command writes a table, CSV or JSON; `mib-tui plot` writes figures";
            return Err(InputError::new(advice).at(path.display()));
        }
        let file = self
            .path()
            .map(|path| Destination::new(path, self.force))
            .transpose()?;
        Ok(Output {
            format: self.format.or(implied).unwrap_or_default(),
            file,
        })
    }
}

impl Output {
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> color_eyre::Result<()> {
        match &self.file {
            Some(file) => file.write(fill),
            None => print(fill),
        }
    }
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> color_eyre::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.wrap_err("cannot write to standard output"),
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
        Self {
            points,
            bar: None,
            next: Instant::now() + Duration::from_secs(1),
        }
    }

    /// `done` counts points, and may have a fraction.
    pub fn update(&mut self, done: f64) {
        if Instant::now() < self.next {
            return;
        }
        let (share, place) = (
            done / self.points as f64,
            (done as usize + 1).min(self.points),
        );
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
