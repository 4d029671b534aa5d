use std::process::ExitCode;

/// The explorer frees what its workers allocated. With glibc that takes the worker's lock, and a
/// key would wait whenever the worker is preempted while it holds it.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> color_eyre::Result<ExitCode> {
    color_eyre::install()?;
    Ok(mib_tui::run_command_line(std::env::args_os(), &[]))
}
