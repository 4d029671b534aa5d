//! Files of format 1, which every later version must open whole. Never edit `tests/stored`.
//!
//! The stored tour's scenes are compared in `src/scene/tests.rs`.

use crate::folder::{Folder, Row, assert_holds, files_under, number, rows_of};
use crate::plot::carried;
use std::path::Path;

fn stored() -> Folder {
    copy_of("format-1")
}

fn copy_of(samples: &str) -> Folder {
    let (folder, root) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    for path in files_under(&root.join("tests/stored").join(samples)) {
        folder.write(
            path.file_name().unwrap().to_str().unwrap(),
            std::fs::read(&path).unwrap(),
        );
    }
    folder
}

/// Every stored cell is there again, up to rounding. A later version may add columns.
#[track_caller]
fn assert_reproduces(found: &[Row], stored: &[Row]) {
    assert_eq!(found.len(), stored.len());
    for (found, stored) in found.iter().zip(stored) {
        for (column, cell) in stored {
            let is_same = match (found[column].parse::<f64>(), cell.parse::<f64>()) {
                (Ok(new), Ok(old)) => (new - old).abs() <= 1e-9 * old.abs(),
                _ => found[column] == *cell,
            };
            assert!(is_same, "{column}: {found:?} was {stored:?}");
        }
    }
}

#[test]
fn stored_scenarios_give_their_exact_values() {
    let folder = stored();
    for name in ["scenario", "what-if"] {
        let rows = folder.rows(&format!(
            "run {name}.toml --reps 0 --quantities kl,mi,bound_mi"
        ));
        assert_reproduces(&rows, &rows_of(&folder.text(&format!("{name}.csv"))));
    }
}

#[test]
fn stored_scenarios_keep_every_setting() {
    let folder = stored();
    for (name, flags) in [
        (
            "scenario",
            "--loss kl|--n 20..2000|--reps 100|--seed 7|--view profile|cursor=200|times_n=true|\
             beta=0.1|hide=bound_oracle,bound_rate|target=0.01|datasets=5|shift=-1|stretch=2|\
             across=corr|bound=bound_pac_bayes|quantity=mi",
        ),
        (
            "what-if",
            "--precision 0.05|--response y|--exclude note|--categorical group|--standardize|\
             --drop-missing|--delimiter ';'|--decimal comma|--skip-rows 0|--encoding utf-8",
        ),
    ] {
        folder.run(&format!("plot {name}.toml -o {name}.svg"));
        assert_holds(
            &carried(&folder.bytes(&format!("{name}.svg")), "svg"),
            flags,
        );
    }
}

#[test]
fn stored_shards_merge_into_their_stored_result() {
    let folder = stored();
    assert_eq!(
        folder.rows("merge 1.shard 2.shard 3.shard"),
        rows_of(&folder.text("merged.csv"))
    );
}

#[test]
fn the_stored_tour_lacks_only_a_terminal() {
    stored().assert_refuses("tour tour.toml", "needs a terminal");
}

#[test]
fn a_stored_model_file_opens_with_its_scenario_and_its_shards() {
    let folder = copy_of("model-file-1");
    let merged = rows_of(&folder.text("merged.csv"));
    assert_eq!(folder.rows("merge 1.shard 2.shard"), merged);
    let (csv, notes) = folder.streams("run scenario.toml --quantities sq_error,mi --format csv");
    let again = rows_of(&csv);
    assert!(notes.is_empty() && again.len() == merged.len(), "{notes}");
    for (found, stored) in again.iter().zip(&merged) {
        for column in ["model", "alpha", "model.alpha", "λ", "n", "quantity"] {
            assert_eq!(found[column], stored[column]);
        }
        let change = number(found, "value") - number(stored, "value");
        assert!(change.abs() < 5.0 * number(stored, "se"));
    }
}

#[test]
fn stored_curves_claims_and_moving_settings_keep_their_meaning() {
    let folder = copy_of("formulas-1");
    let rows = folder.rows("run scenario.toml --quantities rate_d_n");
    assert_eq!(
        crate::folder::columns(&rows[3..], &["d", "quantity", "value"]),
        ["20 rate_d_n 0.05", "20 Theorem 2 0.4", "20 sampler 0.125"]
    );
    let audit = folder.output("check scenario.toml");
    assert_eq!(audit.status.code(), Some(1));
    assert_holds(
        &String::from_utf8_lossy(&audit.stdout),
        "mine|Your claims are refuted in 2 of 2",
    );
}
