//! What the program says of itself: `models`, help, completions and man pages.

use crate::folder::{Folder, assert_holds};
use mib_tui::MODELS;

/// The first word of each entry under a heading of `models`.
pub fn listed(heading: &str) -> Vec<String> {
    let text = Folder::new().run("models");
    let section = text
        .split("\n\n")
        .find_map(|section| section.strip_prefix(heading))
        .unwrap();
    let entries = section.lines().filter(|line| !line.starts_with("   "));
    entries
        .filter_map(|line| line.split_whitespace().next().map(String::from))
        .collect()
}

#[test]
fn models_lists_every_estimator_and_parameter_with_its_range() {
    let text = Folder::new().run("models");
    for model in MODELS {
        let start = format!("{}: ", model.name());
        let section = text
            .split("\n\n")
            .find(|section| section.starts_with(&start))
            .unwrap();
        for estimator in model.estimators() {
            assert_holds(section, &format!("--estimator {}", estimator.name()));
        }
        for parameter in model.parameters() {
            let start = format!("  {} ", parameter.name());
            let line = section
                .lines()
                .find(|line| line.starts_with(&start))
                .unwrap();
            let words: Vec<_> = line.split_whitespace().collect();
            assert_eq!(
                words[2].parse().unwrap()..=words[4].parse().unwrap(),
                parameter.range()
            );
        }
    }
}

#[test]
fn every_listed_quantity_and_preset_is_accepted() {
    let (folder, quantities, presets) = (Folder::new(), listed("Quantities"), listed("Presets"));
    assert!(quantities.len() > 40 && presets.len() > 5);
    for preset in presets {
        let flags = format!("--n 100 --reps 2 --quantities {}", quantities.join(","));
        assert!(
            !folder.rows(&format!("run {preset} {flags}")).is_empty(),
            "{preset}"
        );
    }
}

#[test]
fn every_flag_is_in_the_man_page_the_completions_and_the_manual() {
    let folder = Folder::new();
    let scripts = ["bash", "zsh", "fish", "elvish", "powershell"]
        .map(|shell| folder.run(&format!("completions {shell}")));
    let manual = concat!(
        include_str!("../../docs/command-line.md"),
        include_str!("../../docs/your-data.md")
    );
    for command in ["", "run", "check", "plot", "fit", "temper", "merge", "tour"] {
        let help = folder.run(&format!("{command} -h"));
        let page = folder.run(&format!("man {command}")).replace(r"\-", "-");
        assert_holds(
            &page,
            &format!(".TH {}", format!("mib-tui-{command}").trim_end_matches('-')),
        );
        let flags: Vec<_> = help
            .split([' ', '\n', ','])
            .filter(|w| w.starts_with("--"))
            .collect();
        assert!(flags.len() > 2, "{help}");
        for flag in flags {
            assert!(
                page.contains(flag) && manual.contains(flag),
                "{command} {flag}"
            );
            assert!(
                scripts.iter().all(|script| script.contains(&flag[2..])),
                "{flag}"
            );
        }
    }
}

#[test]
fn the_version_is_the_crates() {
    assert_eq!(
        Folder::new().run("--version"),
        format!("mib-tui {}\n", env!("CARGO_PKG_VERSION"))
    );
}
