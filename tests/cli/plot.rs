//! `plot`: figures as files.

use crate::folder::{Folder, assert_holds, number, rows_of};
use crate::help::listed;

/// The arguments of the command that an export carries.
pub fn carried(bytes: &[u8], extension: &str) -> String {
    let text = String::from_utf8_lossy(bytes);
    let between = |start: &str, end: &str| {
        text.split_once(start)
            .unwrap()
            .1
            .split_once(end)
            .unwrap()
            .0
            .to_owned()
    };
    let command = match extension {
        "svg" => between("<desc>", "</desc>")
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&"),
        "tex" => between("% ", "\n"),
        "pdf" => between("/Subject (", ")\n"),
        "csv" => rows_of(&text).pop().unwrap()["note"].clone(),
        _ => {
            let reader = png::Decoder::new(bytes).read_info().unwrap();
            reader.info().utf8_text[0].get_text().unwrap()
        }
    };
    command.strip_prefix("mib-tui ").unwrap().into()
}

/// Plots, then runs the command in the file on another number of threads, and expects the same.
#[track_caller]
pub fn assert_rebuilds(folder: &Folder, flags: &str, extension: &str) -> Vec<u8> {
    let name = format!("figure.{extension}");
    folder.run(&format!("plot {flags} --force --threads 1 -o {name}"));
    let first = folder.bytes(&name);
    std::fs::remove_file(folder.path(&name)).unwrap();
    let command = carried(&first, extension);
    folder.run(&format!("{command} --threads 3"));
    assert!(
        folder.bytes(&name) == first,
        "{flags} is not rebuilt by {command}"
    );
    first
}

#[test]
fn every_format_is_rebuilt_by_the_command_that_it_carries() {
    let flags = "logarithm --set theta0=-2 --n 10..1e3 --reps 100 --seed 9 --show hide=bound_rate";
    for (extension, start) in [
        ("svg", &b"<svg "[..]),
        ("png", b"\x89PNG"),
        ("pdf", b"%PDF"),
        ("csv", b"series,"),
        ("tex", b"% mib-tui plot"),
    ] {
        assert!(assert_rebuilds(&Folder::new(), flags, extension).starts_with(start));
    }
}

#[test]
fn every_chart_is_drawn_and_rebuilt() {
    let (folder, charts) = (Folder::new(), listed("Views"));
    assert!(charts.len() > 15);
    for chart in charts.iter().filter(|&chart| chart != "audit") {
        let preset = match &chart[..] {
            "cover" | "epsilon" => "cover",
            "data" | "choice" => "--data builtin:anes96 --response age --predictors educ",
            "regret" => "tight",
            "plane" => "--set d=2",
            _ => "mean-field",
        };
        let flags = format!("{preset} --view {chart} --n 10..100 --reps 20 --show cursor=30");
        let svg = String::from_utf8(assert_rebuilds(&folder, &flags, "svg")).unwrap();
        assert!(
            svg.matches("<path").count() > 4 && !svg.contains("NaN"),
            "{chart}"
        );
    }
}

#[test]
fn a_scenario_that_uses_every_key_is_rebuilt_without_its_file() {
    let folder = Folder::new();
    folder.write(
        "saved.toml",
        include_str!("../stored/format-1/scenario.toml"),
    );
    for flags in [
        "saved.toml",
        "saved.toml --view rates",
        "saved.toml --model poisson --view information",
    ] {
        assert!(!carried(&assert_rebuilds(&folder, flags, "csv"), "csv").contains("saved.toml"));
    }
}

#[test]
fn the_plotted_numbers_are_those_of_run() {
    let (folder, flags) = (
        Folder::new(),
        "--model poisson --loss kl --n 10,100 --reps 500",
    );
    folder.run(&format!("plot {flags} -o rates.csv"));
    let (plotted, rows) = (
        rows_of(&folder.text("rates.csv")),
        folder.rows(&format!("run {flags} --quantities kl")),
    );
    assert_eq!(rows.len(), 4);
    for row in rows {
        let mut curve = plotted.iter().filter(|p| {
            ["kl", "simulated"].contains(&&p["series"][..]) && p["method"] == row["method"]
        });
        let point = curve
            .find(|point| number(point, "x") == number(&row, "n"))
            .unwrap();
        assert_eq!(number(point, "y"), number(&row, "value"));
    }
}

#[test]
fn a_target_gets_the_answer_that_run_gives() {
    let (folder, flags) = (Folder::new(), "--reps 0 --target 0.001");
    folder.run(&format!("plot {flags} -o rates.csv"));
    let printed = folder.run(&format!("run {flags}"));
    let answer = printed.lines().last().unwrap();
    assert_holds(answer, "from n = ");
    assert!(
        rows_of(&folder.text("rates.csv"))
            .iter()
            .any(|row| row["note"] == answer)
    );
}

#[test]
fn a_parameter_that_cannot_be_varied_is_pointed_out() {
    let notes = |name| {
        let flags = format!("--view profile --reps 0 --show across={name}");
        Folder::new().streams(&format!("plot {flags} -o a.csv")).1
    };
    assert_holds(&notes("cells"), "cells has no effect|varies alpha");
    assert!(!notes("d").contains("effect"));
}

#[test]
fn a_file_is_not_replaced_unasked() {
    let folder = Folder::new();
    folder.write("a.svg", "mine");
    folder.assert_refuses("plot --reps 0 -o a.svg", "a.svg exists|--force");
    folder.assert_refuses("plot --view audit -o a.svg --force", "mib-tui check");
    assert_eq!(folder.text("a.svg"), "mine");
    folder.run("plot --reps 0 -o a.svg --force");
    assert_holds(&folder.text("a.svg"), "</svg>");
    assert_eq!(folder.names(), ["a.svg"]);
}

#[test]
fn what_cannot_be_written_is_refused_before_any_work() {
    let folder = Folder::new();
    folder.write("folder.svg/file", "");
    for (flags, parts) in [
        (
            "-o absent/a.svg",
            "cannot write absent/a.svg|folder does not exist",
        ),
        ("-o folder.svg --force", "not a regular file"),
        (
            "-o folder.svg/file/a.svg",
            "cannot write folder.svg/file/a.svg",
        ),
        ("-o a.jpg", "'jpg'|svg, png, pdf, csv, tex"),
        ("-o a.svg --view cover", "no chart 'cover'|beta"),
    ] {
        folder.assert_refuses(&format!("plot --reps 1e12 {flags}"), parts);
    }
    assert_eq!(folder.names(), ["file"]);
}
