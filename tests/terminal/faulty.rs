//! A panic in a background thread, from a model added for the purpose.

use crate::session::{Session, size};
use mib_tui::{Estimator, Experiment, InputError, Model, Parameter, Setup, run_command_line};
use portable_pty::CommandBuilder;

struct Faulty;

impl Model for Faulty {
    fn name(&self) -> &'static str {
        "faulty"
    }

    fn title(&self) -> &'static str {
        "Faulty"
    }

    fn about(&self) -> &'static str {
        "It panics."
    }

    fn estimators(&self) -> &'static [Estimator] {
        &[Estimator::Tempered]
    }

    fn parameters(&self) -> &'static [Parameter] {
        &[Parameter::ALPHA, Parameter::ORDER]
    }

    fn build(&self, _: &Setup) -> Result<Box<dyn Experiment>, InputError> {
        panic!("a fault in the model")
    }
}

/// The test starts itself on a terminal.
#[test]
fn a_panic_restores_the_terminal_and_is_reported() {
    const NAME: &str = "a_panic_restores_the_terminal_and_is_reported";
    const ROLE: &str = "MIB_TUI_FAULTY_EXPLORER";
    if std::env::var_os(ROLE).is_some() {
        run_command_line(["mib-tui", "--model=faulty"], &[&Faulty]);
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.arg(NAME);
    command.env(ROLE, "1");
    command.env("TERM", "xterm");
    command.env("RUST_TEST_NOCAPTURE", "1");
    command.env("RUST_BACKTRACE", "0");
    let mut session = Session::start(command, size(80, 24), folder);
    assert_eq!(session.exit_code(), 101);
    session.wait_for("a fault in the model");
    session.assert_restored();
}
