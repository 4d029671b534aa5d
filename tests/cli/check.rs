//! `check`: the audit of every result.

use crate::folder::{Folder, assert_holds, columns, number, rows_of};
use mib_tui::MODELS;
use std::collections::BTreeSet;

#[test]
fn the_false_conjecture_is_violated_and_the_exit_code_stays_zero() {
    let folder = Folder::new();
    let text = folder.run("check --model gaussian --n 10 --format csv");
    let header =
        "n,result,statement,method,lhs,rhs,ratio,margin_se,assumptions,verdict,theorem,note";
    assert_holds(text.lines().next().unwrap(), header);
    let (theorems, conjecture): (Vec<_>, Vec<_>) = rows_of(&text)
        .into_iter()
        .partition(|row| row["theorem"] == "true");
    assert_eq!(
        columns(&conjecture, &["method", "verdict"]),
        ["exact violated", "simulated violated"]
    );
    assert!(
        conjecture
            .iter()
            .all(|row| number(row, "lhs") > number(row, "rhs"))
    );
    assert!(theorems.len() > 10 && theorems.iter().all(|row| row["verdict"] == "holds"));
    assert_holds(
        &folder.run("check --model gaussian --n 10"),
        " 0 violated|refuted in 2 rows",
    );
}

#[test]
fn a_failed_assumption_is_named_and_restricting_the_range_mends_it() {
    let rate_bound = |flags: &str| {
        let rows = Folder::new().rows(&format!("check --model bernoulli --n 100 --reps 0 {flags}"));
        rows.into_iter()
            .find(|row| row["statement"].ends_with("bound_rate"))
            .unwrap()
    };
    let (free, restricted) = (
        rate_bound(""),
        rate_bound("--set lower=0.1 --set upper=0.9"),
    );
    assert_eq!(
        [&free["verdict"], &restricted["verdict"]],
        ["not applicable", "holds"]
    );
    assert_holds(&free["assumptions"], "Assumption 1 fails");
}

#[test]
fn with_no_model_it_covers_every_model_and_estimator() {
    let rows = Folder::new().rows("check --n 20 --reps 16");
    let pairs = MODELS.iter().flat_map(|model| {
        model
            .estimators()
            .iter()
            .map(|estimator| format!("{} {}", model.name(), estimator.name()))
    });
    assert_eq!(
        BTreeSet::from_iter(columns(&rows, &["model", "estimator"])),
        pairs.collect()
    );
}

#[test]
fn with_no_model_a_flag_reaches_the_models_that_have_it() {
    let folder = Folder::new();
    let [few, many] = [2, 8].map(|bins| {
        folder.rows(&format!(
            "check --estimator erm --n 20 --reps 50 --set bins={bins}"
        ))
    });
    let changed = few.iter().zip(&many).filter(|pair| pair.0 != pair.1);
    assert_eq!(
        BTreeSet::from_iter(changed.map(|pair| &pair.0["model"][..])),
        ["histogram"].into()
    );
    assert!(few.iter().all(|row| row["estimator"] == "erm"));
}
