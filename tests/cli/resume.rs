//! A run that is stopped keeps its finished points, and the same command goes on from them.

use crate::folder::{Folder, assert_holds};
use std::process::{Child, Output, Stdio};

const POINTS: usize = 9;

/// The number of whole points in the folder's journal.
fn kept(folder: &Folder, cache: &str) -> usize {
    let files = std::fs::read_dir(folder.path(cache))
        .into_iter()
        .flatten()
        .flatten();
    let journals = files
        .map(|file| file.path())
        .filter(|p| p.extension() == Some("partial".as_ref()));
    let text: String = journals
        .filter_map(|path| std::fs::read_to_string(path).ok())
        .collect();
    text.matches('\n').count().saturating_sub(1)
}

/// A run that `stop` caught part of the way through: its folder, command and output.
/// The work is doubled until that happens, so no speed is assumed.
fn stopped(flags: &str, cache: &str, stop: impl Fn(&mut Child)) -> (Folder, String, Output) {
    for reps in (17..27).map(|power| 1 << power) {
        let (folder, command) = (
            Folder::new(),
            format!("run --n 10..1e5 --reps {reps} {flags}"),
        );
        let mut running = folder.command(&command);
        let mut child = running
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        while child.try_wait().unwrap().is_none() {
            if kept(&folder, cache) > 0 {
                stop(&mut child);
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        let output = child.wait_with_output().unwrap();
        if (1..POINTS).contains(&kept(&folder, cache)) {
            return (folder, command, output);
        }
    }
    panic!("no run left a journal");
}

#[test]
fn a_killed_run_resumes_to_the_bytes_of_an_unbroken_one() {
    let (folder, command, _) = stopped("-o out.csv", "", |child| child.kill().unwrap());
    assert!(folder.path("out.csv.partial").exists() && !folder.path("out.csv").exists());
    folder.assert_refuses(
        &format!("{command} --seed 2"),
        "out.csv.partial|another run",
    );

    let resuming = format!("resuming with {} finished points", kept(&folder, ""));
    assert_holds(
        &folder.streams(&format!("{command} --threads 3")).1,
        &resuming,
    );
    assert_eq!(folder.names(), ["out.csv"]);
    let unbroken = Folder::new();
    unbroken.run(&command);
    assert_eq!(folder.text("out.csv"), unbroken.text("out.csv"));
}

#[test]
fn a_kept_point_is_not_computed_again() {
    // A journal has the form of a shard. This one holds the only point of an endless run.
    let folder = Folder::new();
    let shard = folder.run("run --n 10 --reps 10 --shard 1/1");
    let (header, point) = shard.split_once('\n').unwrap();
    let header = header
        .split_once('\t')
        .unwrap()
        .0
        .replace("reps=10", "reps=1000000000000");
    let checksum = crc32fast::hash(header.as_bytes());
    let journal = format!("{header}\t{checksum:08x}\n{point}");
    let from_windows = format!("\u{feff}{}", journal.replace('\n', "\r\n"));
    for journal in [journal, from_windows] {
        folder.write("out.partial", journal);
        folder.run("run --n 10 --reps 1e12 -o out --force");
        assert_eq!(folder.text("out"), folder.run("run --n 10 --reps 10"));
    }
}

#[test]
fn another_runs_journal_does_not_block_force_and_is_left_whole() {
    let folder = Folder::new();
    let journal = folder.run("run --n 10 --reps 10 --shard 1/1");
    folder.write("out.partial", &journal);
    folder.assert_refuses("run --reps 0 -o out", "another run|--force");
    folder.run("run --reps 0 -o out --force");
    assert_eq!(folder.text("out"), folder.run("run --reps 0"));
    assert_eq!(folder.text("out.partial"), journal);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_keeps_the_work_of_a_run_that_prints() {
    assert_resumes_after("INT", 130);
    assert_resumes_after("TERM", 143);
}

#[cfg(target_os = "linux")]
fn assert_resumes_after(signal: &str, exit_code: i32) {
    let interrupt = |child: &mut Child| {
        let kill = format!("kill -{signal} {}", child.id());
        std::process::Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap();
    };
    let (folder, command, output) = stopped("--format csv", "mib-tui", interrupt);
    assert_eq!(output.status.code(), Some(exit_code));
    assert_holds(
        &String::from_utf8_lossy(&output.stderr),
        "the same command resumes",
    );
    let (text, notes) = folder.streams(&command);
    assert_holds(&notes, "resuming with");
    assert_eq!(text, Folder::new().run(&command));
    assert_eq!(folder.names(), [""; 0]);
}
