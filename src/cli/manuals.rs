//! `mib-tui completions` and `mib-tui man`.

use super::args::Arguments;
use super::output::print;
use crate::contract::InputError;
use clap::CommandFactory;
use clap_complete::Shell;

const NAME: &str = "mib-tui";

pub fn print_completions(shell: Shell) -> color_eyre::Result<()> {
    let script = |mut program: clap::Command, name: &str| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut program, name, &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    let program = Arguments::command();
    let script = match shell {
        // The generator spells a hyphen in the name in two ways, which then never match.
        Shell::Bash => {
            script(program, "mib_tui").replace("default mib_tui", &format!("default {NAME}"))
        }
        // The generator would expect a scenario before every command. One word is either.
        Shell::Zsh => script(without_scenario(&program), NAME).replacen(
            "    _describe -t commands 'mib-tui commands' commands \"$@\"\n",
            "    _describe -t commands 'mib-tui commands' commands \"$@\"\n    _files\n",
            1,
        ),
        _ => script(program, NAME),
    };
    print(|out| out.write_all(script.as_bytes()))
}

fn without_scenario(program: &clap::Command) -> clap::Command {
    clap::Command::new(NAME)
        .version(env!("CARGO_PKG_VERSION"))
        .args(program.get_arguments().filter(|arg| !arg.is_positional()))
        .subcommands(program.get_subcommands())
}

pub fn print_man_page(name: Option<&str>) -> color_eyre::Result<()> {
    let mut program = Arguments::command().disable_help_subcommand(name != Some("help"));
    program.build();
    let names = program.get_subcommands().map(clap::Command::get_name);
    let page = match name {
        Some(name) => program
            .find_subcommand(name)
            .ok_or_else(|| InputError::unknown("command", name, names))?,
        None => &program,
    };
    // An empty date would not be quoted, and the source would move into its place.
    let page = clap_mangen::Man::new(page.clone())
        .date(" ")
        .source(format!("{NAME} {}", env!("CARGO_PKG_VERSION")))
        .manual("User Commands");
    print(|out| page.render(out))
}
