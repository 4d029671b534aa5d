//! `check` fails on a bound that is too small.
//!
//! The command line prints and gives an exit code, so this test has no harness: it starts itself
//! again as `mib-tui`, with one more model, whose information is scaled.

#[expect(dead_code, reason = "the battery makes the other changes")]
mod altered;

use altered::{Change, altered};
use mib_tui::{MODELS, Quantity, run_command_line};
use std::process::{Command, ExitCode};

const FACTOR: &str = "INFORMATION_FACTOR";

/// The exit code, and whether the main theorem is reported as violated.
fn check(factor: &str) -> (Option<i32>, bool) {
    let mut program = Command::new(std::env::current_exe().unwrap());
    program.args("check --estimator tempered --n 100 --reps 0 --format csv".split(' '));
    let output = program.env(FACTOR, factor).output().unwrap();
    let is_violation = |row: &str| row.contains("main theorem") && row.contains(",violated");
    (output.status.code(), String::from_utf8(output.stdout).unwrap().lines().any(is_violation))
}

fn main() -> ExitCode {
    if let Ok(factor) = std::env::var(FACTOR) {
        let change = Change::Scaled(Quantity::Mi, factor.parse().unwrap());
        return run_command_line(std::env::args_os(), &[altered(MODELS[0], change)]);
    }
    assert_eq!(check("1"), (Some(0), false));
    assert_eq!(check("0.5"), (Some(1), true));
    println!("check fails on a bound that is too small ... ok");
    ExitCode::SUCCESS
}
