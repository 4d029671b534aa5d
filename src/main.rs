use std::process::ExitCode;

fn main() -> color_eyre::Result<ExitCode> {
    color_eyre::install()?;
    Ok(mib_tui::run_command_line(std::env::args_os(), &[]))
}
