//! The command line: its arguments, and a file for each command.

mod args;
mod check;
mod explore;
mod fit;
mod flags;
mod journal;
mod merge;
mod models;
mod output;
mod plot;
mod run;

use crate::model::{InputError, MODELS, Model};
use crate::scene::Scene;
use crate::study::Scenario;
use args::{Arguments, Command};
use clap::{CommandFactory, Parser};
use flags::{ScenarioFlags, ViewFlags};
use output::{note, print};
use std::process::ExitCode;

/// Runs `mib-tui` on the process's arguments, with `extra_models` after the built-in ones.
///
/// The exit code is 0 on success, 1 if `check` finds a theorem violated, 2 for bad input, 3 for
/// any other failure, and 130 for an interrupted run.
pub fn run_command_line(extra_models: &[&'static dyn Model]) -> ExitCode {
    let models = [MODELS, extra_models].concat();
    dispatch(Arguments::parse(), &models).unwrap_or_else(|error| {
        note(format_args!("{error:#}"));
        ExitCode::from(if error.is::<InputError>() { 2 } else { 3 })
    })
}

fn dispatch(arguments: Arguments, models: &[&'static dyn Model]) -> color_eyre::Result<ExitCode> {
    match arguments.command {
        None => return explore::run(&arguments.explorer, models),
        Some(Command::Tour(args)) => return explore::run_tour(&args, models),
        Some(Command::Run(args)) => return run::run(&args, models),
        Some(Command::Check(args)) => return check::run(&args, models),
        Some(Command::Plot(args)) => plot::run(&args, models)?,
        Some(Command::Fit(args)) => fit::run(&args, models)?,
        Some(Command::Merge(args)) => merge::run(&args)?,
        Some(Command::Models) => print(|out| models::write(out, models))?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mib-tui", &mut script);
            print(|out| out.write_all(&script))?;
        }
        Some(Command::Man { command }) => print_man_page(command.as_deref())?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Starts the threads, and reads the scene that the flags describe.
fn open_scene(
    scenario: &ScenarioFlags,
    view: &ViewFlags,
    models: &[&'static dyn Model],
) -> color_eyre::Result<Scene> {
    scenario.common.start_threads()?;
    let mut scene = scenario.scene(models)?;
    view.apply(&mut scene)?;
    scene.scenario.validate()?;
    Ok(scene)
}

fn print_man_page(name: Option<&str>) -> color_eyre::Result<()> {
    let mut program = Arguments::command();
    program.build();
    let names = program.get_subcommands().map(clap::Command::get_name);
    let page = match name {
        Some(name) => program
            .find_subcommand(name)
            .ok_or_else(|| InputError::unknown("command", name, names))?,
        None => &program,
    };
    Ok(print(|out| clap_mangen::Man::new(page.clone()).render(out))?)
}

/// Says what reading the table changed, and which of the `--set` pairs have no effect.
fn note_surprises(scenario: &Scenario, pairs: &[String]) {
    if let Some(source) = &scenario.source {
        source.notes.iter().for_each(note);
        note("a what-if: the table's rows are the design, and its fit is taken as θ₀");
    }
    let parameters =
        pairs.iter().filter_map(|pair| scenario.setup.parameter(pair.split_once('=')?.0).ok());
    for parameter in parameters.filter(|parameter| !scenario.setup.uses(parameter)) {
        let effect =
            if parameter.name == "alpha" { "only sets the default order" } else { "has no effect" };
        note(format_args!("{} {effect} in this scenario", parameter.name));
    }
}
