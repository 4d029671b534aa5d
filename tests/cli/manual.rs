//! Runs the manual: each command that starts with `mib-tui` in an `sh` block.
//!
//! A page's commands run in order, in one empty folder. A `toml` block that starts with a comment
//! such as `# coin.toml` is first saved under that name, and so is a block opened as `text m.model`.

use crate::folder::{Folder, PROGRAM, files_under, finish};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = files_under(&root.join("docs"))
        .into_iter()
        .chain([root.join("README.md")]);
    files
        .filter(|path| path.extension() == Some("md".as_ref()))
        .collect()
}

/// The number of commands that it ran.
fn run_page(page: &Path) -> usize {
    let (folder, mut count) = (Folder::new(), 0);
    let text = std::fs::read_to_string(page).unwrap();
    for block in text.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let first = body.lines().next().and_then(|line| line.strip_prefix("# "));
        if let ("toml", Some(name)) = (language, first) {
            folder.write(name, body);
        } else if let Some(name) = language.strip_prefix("text ") {
            folder.write(name, body);
        } else if language == "sh" {
            let body = body.replace("\\\n", " ");
            let commands = body
                .lines()
                .map(str::trim)
                .filter(|line| line.starts_with("mib-tui"));
            count += commands
                .inspect(|command| run_command(&folder, page, command))
                .count();
        }
    }
    count
}

fn run_command(folder: &Folder, page: &Path, command: &str) {
    let own = Path::new(PROGRAM).parent().unwrap().display();
    let mut shell = folder.start("sh");
    shell
        .env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap()))
        .args(["-c", command]);
    let output = finish(shell);
    let notes = String::from_utf8_lossy(&output.stderr);
    // The explorer asks for a terminal only after it has accepted its arguments.
    let is_accepted = output.status.success() || notes.contains("needs a terminal");
    assert!(is_accepted, "{}: {command}\n{notes}", page.display());
}

#[test]
fn every_command_of_the_manual_works() {
    assert!(pages().par_iter().map(|page| run_page(page)).sum::<usize>() >= 20);
}

#[test]
fn every_link_of_the_manual_leads_to_a_file() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(
                page.with_file_name(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}
