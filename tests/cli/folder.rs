//! An empty folder in which to run the program.

use assert_cmd::Command as Checked;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_mib-tui");

/// A row of CSV, by column.
pub type Row = BTreeMap<String, String>;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).expect(name)
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let name = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().into_owned();
        files_under(self.0.path()).iter().map(name).collect()
    }

    /// Any program, working here, with its cache folder here too.
    pub fn start(&self, program: &str) -> Command {
        let (mut command, here) = (Command::new(program), self.0.path());
        command
            // A backtrace of each error would take longer than the command.
            .env_remove("RUST_BACKTRACE")
            .current_dir(here)
            .env("HOME", here)
            .env("XDG_CACHE_HOME", here);
        command
    }

    /// `mib-tui` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.start(PROGRAM);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn output(&self, arguments: &str) -> Output {
        finish(self.command(arguments))
    }

    /// The standard output and standard error of a command that must succeed.
    #[track_caller]
    pub fn streams(&self, arguments: &str) -> (String, String) {
        let Output {
            status,
            stdout,
            stderr,
        } = self.output(arguments);
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{arguments}: {status}\n{stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        self.streams(arguments).0
    }

    #[track_caller]
    pub fn rows(&self, arguments: &str) -> Vec<Row> {
        rows_of(&self.run(&format!("{arguments} --format csv")))
    }

    /// Expects exit code 2, no results, and one line that holds each of the `|`-separated `parts`.
    #[track_caller]
    pub fn assert_refuses(&self, arguments: &str, parts: &str) {
        let output = self.output(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        let context = format!("{arguments:.200}: {}\n{message}", output.status);
        assert!(
            output.status.code() == Some(2) && output.stdout.is_empty(),
            "{context}"
        );
        assert!(message.starts_with("mib-tui: "), "{context}");
        assert!(!message.trim_end().contains(char::is_control), "{context}");
        assert_holds(&message, parts);
    }
}

/// Runs `command` with no terminal. The time limit only turns a hang into a failure.
pub fn finish(command: Command) -> Output {
    Checked::from_std(command)
        .timeout(Duration::from_secs(600))
        .output()
        .unwrap()
}

/// Expects each of the `|`-separated `parts` in `text`.
#[track_caller]
pub fn assert_holds(text: &str, parts: &str) {
    for part in parts.split('|') {
        assert!(text.contains(part), "no '{part}' in: {text}");
    }
}

pub fn rows_of(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The `columns` of each row, joined by spaces.
pub fn columns(rows: &[Row], columns: &[&str]) -> Vec<String> {
    let cells = |row: &Row| Vec::from_iter(columns.iter().map(|&name| &row[name][..])).join(" ");
    rows.iter().map(cells).collect()
}

/// Every file at any depth, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let expand = |path: PathBuf| {
        if path.is_dir() {
            files_under(&path)
        } else {
            vec![path]
        }
    };
    let mut files: Vec<_> = entries.flat_map(expand).collect();
    files.sort();
    files
}
