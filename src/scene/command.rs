//! A scene as the command line that gives it.

use super::shell::Shell;
use super::{Scene, ViewSettings, opening_loss};
use crate::simulation::Scenario;
use std::ffi::{OsStr, OsString};
use std::fmt;

/// The arguments of `mib-tui`. It is displayed as one line for this system's shell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommandLine(Vec<OsString>);

impl CommandLine {
    /// Adds words as they are.
    pub fn add(&mut self, words: impl IntoIterator<Item = impl Into<OsString>>) {
        self.0.extend(words.into_iter().map(Into::into));
    }

    /// Adds `--flag=value`, whose value may start with a hyphen.
    pub fn add_joined(&mut self, flag: &str, value: impl AsRef<OsStr>) {
        let mut word = OsString::from(format!("--{flag}="));
        word.push(value);
        self.0.push(word);
    }

    /// Every flag of `lines` once, apart from `--model`.
    pub fn for_any_model(lines: &[Self]) -> Self {
        let starts_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"--");
        let mut flags: Vec<&[OsString]> = Vec::new();
        for flag in lines
            .iter()
            .flat_map(|line| line.0.chunk_by(|_, next| !starts_flag(next)))
        {
            if !flag[0].as_encoded_bytes().starts_with(b"--model") && !flags.contains(&flag) {
                flags.push(flag);
            }
        }
        Self(flags.concat())
    }

    /// Its words after the command's name, as text.
    pub fn flags(&self) -> String {
        Shell::NATIVE.join(self.0.iter().skip(1).map(OsString::as_os_str))
    }

    /// With `only_ascii`, every other character is written as its bytes.
    pub fn text(&self, only_ascii: bool) -> String {
        let words = self
            .0
            .iter()
            .map(|word| Shell::NATIVE.quote(word, only_ascii));
        Vec::from_iter(["mib-tui".into()].into_iter().chain(words)).join(" ")
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text(false))
    }
}

impl Scene {
    /// The command line that gives this scene, with `command`, such as "plot", before its flags.
    pub fn command(&self, command: Option<&str>) -> CommandLine {
        let scenario = &self.scenario;
        let defaults = Scenario::of(scenario.model.clone());
        let mut line = CommandLine::default();
        line.add(command);
        match scenario.model.file().and_then(|file| file.path.as_ref()) {
            Some(path) => line.add_joined("model", path),
            None => line.add(["--model", scenario.model.name()]),
        }
        if let Some(source) = &scenario.source {
            line.add_joined("data", &source.path);
            line.add(source.options.to_flags());
        }
        let is_default = |pair: &(&str, String)| defaults.run_settings().contains(pair);
        let [estimator, loss, rest @ ..] = scenario.run_settings();
        // The explorer opens on another loss and view than the commands do.
        let (usual_loss, usual_view) = match command {
            None => (opening_loss(scenario), ViewSettings::opening()),
            Some(_) => (scenario.losses()[0], ViewSettings::default()),
        };
        let loss = (scenario.loss != usual_loss).then_some(loss);
        let others = [estimator]
            .into_iter()
            .chain(rest)
            .filter(|pair| pair.0 == "seed" || !is_default(pair));
        for (key, text) in others.chain(loss).chain(scenario.truth_setting()) {
            line.add([format!("--{key}"), text]);
        }
        let is_changed = |pair: &(&str, String)| {
            scenario.source.is_some() || !defaults.stated_values().contains(pair)
        };
        for (name, text) in scenario.stated_values().into_iter().filter(is_changed) {
            line.add(["--set", &format!("{name}={text}")]);
        }
        for curve in scenario.curves.iter().filter(|_| command != Some("check")) {
            line.add_joined("curve", curve.text(|path| path.to_string_lossy().into()));
        }
        for claim in scenario.claims.iter().filter(|_| command.is_none()) {
            line.add_joined("claim", claim.text());
        }
        for (key, text) in self.view_changes(&usual_view) {
            match key {
                "chart" => line.add(["--view", self.chart().name()]),
                _ => line.add(["--show", &format!("{key}={text}")]),
            }
        }
        line
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::contract::printable;
    use std::os::unix::ffi::OsStrExt;

    #[test]
    fn a_shell_reads_back_every_word() {
        let words: [&[u8]; 8] = [
            b"a  b's \\ \"$HOME\" `x` ~ * !",
            b"tab\t1.csv",
            b"two\nlines %s \\n ",
            b"-\x1b[2J",
            b"latin-\xe9",
            "größe".as_bytes(),
            "\u{202e}".as_bytes(),
            b"",
        ];
        let mut line = CommandLine::default();
        line.add(words.map(OsStr::from_bytes));
        for only_ascii in [false, true] {
            let text = line.text(only_ascii);
            assert!(printable(&text) == text && text.is_ascii() == only_ascii);
            let script = text.replacen("mib-tui", "printf '%s|'", 1);
            let mut shell = std::process::Command::new("sh");
            let read = shell.args(["-c", &script]).output().unwrap().stdout;
            assert_eq!(read, [words.join(&b'|'), b"|".into()].concat());
        }
    }
}
