//! Runs the program on a table.

use serde_json::Value;
use std::path::Path;
use std::process::Output;

pub const ANES96: &str = include_str!("../../assets/data/anes96.csv");

/// Runs the program in `folder`, with `arguments` split as a shell would.
pub fn output_in(folder: &Path, arguments: &str, input: &str) -> Output {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("mib-tui");
    command
        // A backtrace of each error would take longer than the command.
        .env_remove("RUST_BACKTRACE")
        .current_dir(folder)
        .args(shlex::split(arguments).unwrap());
    command.write_stdin(input).output().unwrap()
}

/// Runs the program with `table` in the file that `{}` stands for.
pub fn run(table: &str, arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("table.csv"), table).unwrap();
    output_in(folder.path(), &arguments.replace("{}", "table.csv"), "")
}

#[track_caller]
pub fn rows(table: &str, arguments: &str) -> Vec<Value> {
    let output = run(table, &format!("{arguments} --format json"));
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
pub fn fit(table: &str, flags: &str) -> Vec<Value> {
    rows(table, &format!("fit {{}} {flags}"))
}

#[track_caller]
pub fn assert_near(row: &Value, column: &str, expected: f64, tolerance: f64) {
    let found = row[column].as_f64().unwrap();
    assert!(
        (found - expected).abs() <= tolerance,
        "{column} should be {expected} in {row}"
    );
}

#[track_caller]
pub fn assert_refused(table: &str, arguments: &str, cause: &str) {
    let output = run(table, arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && output.stdout.is_empty(),
        "{output:?}"
    );
    assert!(
        message.contains(cause) && message.lines().count() == 1,
        "{message}"
    );
}

#[track_caller]
pub fn assert_warns(terms: &[Value], cause: &str) {
    assert!(
        terms[0]["warnings"].as_str().unwrap().contains(cause),
        "{}",
        terms[0]
    );
}
