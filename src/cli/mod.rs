//! The command line: its arguments, and a file for each command.

mod args;
mod check;
mod claim_search;
mod explore;
mod fit;
mod flags;
mod interrupt;
mod journal;
mod manuals;
mod merge;
mod model_sweep;
mod models;
mod output;
mod per_replicate;
mod plot;
mod progress;
mod run;
mod table_fit;
mod temper;

use crate::contract::{InputError, Model, misspelt};
use crate::models::Catalogue;
use crate::scene::{self, PRESETS, Scene};
use crate::simulation::Scenario;
use args::{Arguments, Command};
use clap::{CommandFactory, Parser};
use flags::{ScenarioFlags, ViewFlags};
use output::{note, print};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// Runs `mib-tui`, with `extra_models` after the built-in ones. Each needs a name of its own.
///
/// `arguments` start with the program's name, as [`std::env::args_os`] does. The exit code is 0 on
/// success, 1 if `check` finds a theorem or a claim violated, 2 for bad input, 3 for any other failure, and
/// 128 plus the signal's number for an interrupted run.
///
/// It is meant to be the whole of a `main`: it handles signals, and `--threads` sizes rayon's
/// global pool, which fails once that pool has been used.
pub fn run_command_line(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    extra_models: &[&'static dyn Model],
) -> ExitCode {
    let outcome = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => dispatch(arguments, &Catalogue::with(extra_models)),
        Err(mistake) if mistake.use_stderr() => {
            Err(in_one_line(&without_far_guesses(mistake)).into())
        }
        Err(help) => print(|_| help.print()).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        let excerpt = error.downcast_ref().map_or(&[][..], InputError::excerpt);
        let excerpt = String::from_iter(excerpt.iter().map(|line| format!("\n  {line}")));
        note(format_args!("{error:#}{excerpt}"));
        ExitCode::from(if error.is::<InputError>() { 2 } else { 3 })
    })
}

/// clap suggests the likest flag or value however unlike it is, which would mislead.
fn without_far_guesses(mut mistake: clap::Error) -> clap::Error {
    use clap::error::ContextKind::*;
    for (typed, guessed) in [(InvalidArg, SuggestedArg), (InvalidValue, SuggestedValue)] {
        let [typed, guess] =
            [typed, guessed].map(|kind| mistake.get(kind).map(ToString::to_string));
        let bare = |text: &str| text.trim_start_matches('-').to_owned();
        if let Some((typed, guess)) = typed.zip(guess)
            && misspelt(&bare(&typed), [&*bare(&guess)]).is_none()
            && !guess.starts_with(&typed)
        {
            mistake.remove(guessed);
        }
    }
    mistake
}

/// The cause and the tips of a mistake in the arguments, without the usage that follows them.
fn in_one_line(mistake: &clap::Error) -> InputError {
    let text = mistake.to_string();
    let is_footer = |part: &str| part.starts_with("Usage:") || part.starts_with("For more");
    let parts = text
        .trim_start_matches("error: ")
        .split("\n\n")
        .take_while(|&p| !is_footer(p));
    let joined = |part: &str| Vec::from_iter(part.split_whitespace()).join(" ");
    InputError::new(Vec::from_iter(parts.map(joined)).join("; ") + "; see --help")
}

fn dispatch(arguments: Arguments, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    match arguments.command {
        None => {
            refuse_mistyped_command(arguments.explorer.scenario.file.as_deref())?;
            return explore::run(&arguments.explorer, models);
        }
        Some(Command::Tour(args)) => return explore::run_tour(&args, models),
        Some(Command::Run(args)) => return run::run(&args, models),
        Some(Command::Check(args)) => return check::run(&args, models),
        Some(Command::Fit(args)) => return fit::run(&args, models),
        Some(Command::Temper(args)) => return temper::run(&args, models),
        Some(Command::Plot(args)) => plot::run(&args, models)?,
        Some(Command::Merge(args)) => merge::run(&args)?,
        Some(Command::Models { show: None }) => print(|out| models::write(out, models))?,
        Some(Command::Models { show: Some(name) }) => {
            let text = models::example_text(&name, models)?;
            print(|out| out.write_all(text.as_bytes()))?;
        }
        Some(Command::Completions { shell }) => manuals::print_completions(shell)?,
        Some(Command::Man { command }) => manuals::print_man_page(command.as_deref())?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A lone word that names no file may have been meant as a command or as a preset.
fn refuse_mistyped_command(first: Option<&Path>) -> Result<(), InputError> {
    let Some(word) = first.filter(|path| scene::is_bare_name(path)) else {
        return Ok(());
    };
    let (word, program) = (word.to_string_lossy(), Arguments::command());
    let commands = || program.get_subcommands().map(clap::Command::get_name);
    if commands().any(|command| command == word) {
        return Err(InputError::new(format!(
            "the command comes first: mib-tui {word} [flags]"
        )));
    }
    if PRESETS
        .iter()
        .any(|preset| preset.0.eq_ignore_ascii_case(&word))
    {
        return Ok(());
    }
    let names = commands().chain(PRESETS.iter().map(|preset| preset.0));
    Err(InputError::unknown("command, file or preset", &word, names))
}

/// Starts the threads, and reads the scene that the flags describe. `prepare` comes before the view's.
fn open_scene(
    scenario: &ScenarioFlags,
    view: &ViewFlags,
    models: &Catalogue,
    prepare: impl FnOnce(Scene) -> Scene,
) -> color_eyre::Result<Scene> {
    scenario.common.start_threads()?;
    let mut scene = prepare(scenario.scene(models)?);
    view.apply(&mut scene)?;
    scene.validate()?;
    Ok(scene)
}

/// Says what reading the table changed, and which `NAME=VALUE` pairs have no effect in any of
/// `scenarios`, which differ only in their estimator.
fn note_surprises<'a>(scenarios: impl IntoIterator<Item = &'a Scenario>, pairs: &[String]) {
    let scenarios = Vec::from_iter(scenarios);
    let Some(first) = scenarios.first() else {
        return;
    };
    first
        .model
        .file()
        .and_then(|file| file.notice.as_ref())
        .into_iter()
        .for_each(note);
    if let Some(source) = &first.source {
        source.notes.iter().for_each(note);
        note(match first.setup.resamples_rows {
            true => "a what-if: observations are drawn from the table's rows, and its fit is θ*",
            false => "a what-if: the table's rows are the design, and its fit is taken as θ₀",
        });
    }
    note_idle_settings(&scenarios, pairs);
}

fn note_idle_settings(scenarios: &[&Scenario], pairs: &[String]) {
    let parameters = pairs.iter().filter_map(|pair| {
        scenarios
            .first()?
            .setup
            .parameter(pair.split_once('=')?.0)
            .ok()
    });
    for parameter in parameters.filter(|p| !scenarios.iter().any(|one| one.setup.uses(p))) {
        let effect = if parameter.name == "alpha" {
            "only sets the default order"
        } else {
            "has no effect"
        };
        note(format_args!("{} {effect} in this scenario", parameter.name));
    }
}
