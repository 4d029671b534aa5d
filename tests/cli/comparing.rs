//! Sweeps of ranges and seeds, overlays, panels and ghosts.

use crate::folder::{Folder, Row, assert_holds, columns, number, rows_of};
use crate::plot::assert_rebuilds;

const SMALL: &str = "--n 10,100 --reps 50";

fn plotted(folder: &Folder, flags: &str) -> Vec<Row> {
    let bytes = assert_rebuilds(folder, &format!("{SMALL} {flags}"), "csv");
    rows_of(&String::from_utf8(bytes).unwrap())
}

/// The heights of the points whose columns hold these texts.
fn heights(rows: &[Row], wanted: &[(&str, &str)]) -> Vec<f64> {
    let is_wanted = |row: &&Row| wanted.iter().all(|&(column, text)| row[column] == text);
    let heights = Vec::from_iter(rows.iter().filter(is_wanted).map(|row| number(row, "y")));
    assert!(!heights.is_empty(), "{wanted:?}");
    heights
}

#[test]
fn a_range_is_the_list_that_it_stands_for() {
    let folder = Folder::new();
    let run = |sweeps| {
        folder.run(&format!(
            "run --reps 0 --quantities kl --format csv {sweeps}"
        ))
    };
    assert_eq!(
        run("--sweep alpha=0.1..0.9:3 --sweep prior_var=0.01..100:log3 --sweep n=10..1e3:log3"),
        run("--sweep alpha=0.1,0.5,0.9 --sweep prior_var=0.01,1,100 --n 10,100,1000")
    );
}

#[test]
fn a_swept_seed_gets_the_last_column_and_survives_sharding() {
    let (folder, run) = (Folder::new(), format!("run {SMALL} --quantities kl"));
    let swept = folder.run(&format!("{run} --sweep seed=7..9 --format csv"));
    assert!(swept.lines().next().unwrap().ends_with(",note,seed"));
    let mut eighth = rows_of(&swept);
    eighth.retain_mut(|row| row.remove("seed").unwrap() == "8");
    assert_eq!(eighth, folder.rows(&format!("{run} --seed 8")));
    for shard in 1..=2 {
        folder.run(&format!(
            "{run} --sweep seed=7..9 --shard {shard}/2 -o {shard}"
        ));
    }
    assert_eq!(folder.run("merge 1 2 --format csv"), swept);
}

#[test]
fn an_overlay_has_the_curves_of_the_single_plots_and_says_what_it_leaves_out() {
    let folder = Folder::new();
    for (sweep, label, alone) in [
        ("alpha=0.2,0.8", "α = 0.8", "--set alpha=0.8"),
        ("estimator=tempered,mle", "mle", "--estimator mle"),
        ("seed=1..3", "seed = 3", "--seed 3"),
    ] {
        let (overlay, alone) = (
            plotted(&folder, &format!("--sweep {sweep}")),
            plotted(&folder, alone),
        );
        for series in ["simulated", "sq_error"] {
            assert_eq!(
                heights(&overlay, &[("series", series), ("label", label)]),
                heights(&alone, &[("series", series)])
            );
        }
    }
    let overlay = plotted(&folder, "--sweep alpha=0.2,0.8");
    heights(&overlay, &[("series", "rate_d_n")]);
    assert_holds(
        &columns(&overlay, &["note"]).concat(),
        "Not drawn, since they change with α: MI bound",
    );
}

#[test]
fn an_overlay_compares_a_curve_that_changes_and_no_marker() {
    for (chart, series) in [("beta", "bound_beta"), ("divergences", "renyi")] {
        let overlay = plotted(
            &Folder::new(),
            &format!("--view {chart} --sweep alpha=0.2,0.8"),
        );
        assert!(heights(&overlay, &[("series", series), ("label", "α = 0.8")]).len() > 10);
    }
}

#[test]
fn panels_keep_every_curve() {
    let folder = Folder::new();
    let panels = plotted(&folder, "--sweep d=1,4 --panels");
    assert_eq!(
        heights(&panels, &[("series", "bound_mi"), ("panel", "d = 4")]),
        heights(&plotted(&folder, "--set d=4"), &[("series", "bound_mi")])
    );
    let both = plotted(&folder, "--sweep d=1,4 --sweep alpha=0.2,0.8 --panels");
    heights(&both, &[("label", "α = 0.2"), ("panel", "d = 4")]);
}

#[test]
fn a_sweep_of_models_has_each_ones_curve_and_states_its_settings() {
    let folder = Folder::new();
    let (shared, sweep) = (
        "--set alpha=0.3 --loss kl",
        "--sweep model=bernoulli,correlated",
    );
    let both = plotted(
        &folder,
        &format!("{shared} --set corr=0.2 {sweep} --sweep d=2,3"),
    );
    for (model, own) in [("bernoulli", ""), ("correlated", "--set corr=0.2")] {
        let alone = plotted(
            &folder,
            &format!("{shared} --model {model} --set d=3 {own}"),
        );
        for series in ["simulated", "kl"] {
            assert_eq!(
                heights(
                    &both,
                    &[("series", series), ("label", &format!("{model}, d = 3"))]
                ),
                heights(&alone, &[("series", series)])
            );
        }
    }
    assert_holds(
        &columns(&both, &["note"]).concat(),
        "α = 0.3|correlated: |corr = 0.2.",
    );
    // These two start on different losses.
    let panels = plotted(&folder, "--sweep model=bernoulli,gaussian --panels");
    let loss = &panels.iter().find(|row| row["method"] == "exact").unwrap()["series"];
    for model in ["bernoulli", "gaussian"] {
        heights(&panels, &[("series", loss), ("panel", model)]);
    }
}

#[test]
fn a_ghost_is_named_by_what_differs() {
    let (folder, other) = (Folder::new(), "--set alpha=0.3 --set d=2");
    let haunted = plotted(&folder, &format!("--ghost '{SMALL} {other}'"));
    assert_eq!(
        heights(&haunted, &[("label", "ghost: α = 0.3, d = 2")]),
        heights(&plotted(&folder, other), &[("series", "sq_error")])
    );
}

#[test]
fn what_could_not_be_read_is_refused_before_any_work() {
    for (flags, parts) in [
        ("--sweep alpha=0.1..0.9:9", "9 curves|limit is 8"),
        ("--sweep d=1..3 --sweep seed=1..3", "9 curves"),
        ("--sweep d=1..13 --panels", "13 panels|limit is 12"),
        ("--panels", "needs a --sweep"),
        ("--free-y --sweep d=1,2", "needs --panels"),
        ("--sweep model=gaussian,poison", "'poisson'"),
        (
            "--sweep model=gaussian,poisson --set corr=0",
            "gaussian|'corr'",
        ),
        (
            "--sweep model=correlated,poisson --sweep corr=0,0.5",
            "poisson|'corr'",
        ),
        (
            "--sweep model=gaussian --sweep model=poisson",
            "swept twice",
        ),
        ("--label mine", "SERIES=TEXT"),
        ("--sweep alpha=0.5,2", "alpha must be"),
        ("--sweep d=1,2 --sweep D=3", "swept twice"),
        ("--sweep n=10,100", "sweep cursor"),
        ("--view map --sweep d=1,2", "--panels"),
        ("--view datasets --sweep d=1,2", "--panels"),
        ("--ghost '--set alhpa=1'", "--ghost|'alpha'"),
        ("--size 86", "8.6cm"),
        ("--xlim 5..1", "below HIGH"),
        ("--view map --ylim 0..1", "a map takes no"),
    ] {
        Folder::new().assert_refuses(&format!("plot --reps 1e12 -o a.svg {flags}"), parts);
    }
}
