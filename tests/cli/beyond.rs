//! Wrong models and single datasets on the command line.

use crate::folder::{Folder, assert_holds, number};

#[test]
fn a_new_parameter_has_its_column_last_and_only_when_it_is_set() {
    let folder = Folder::new();
    let command = "run --n 10 --reps 0 --quantities kl --format csv";
    let header = |flags: &str| {
        folder
            .run(&format!("{command} {flags}"))
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(header("--set dispersion=2"), header("") + ",dispersion");
    let swept = format!("{command} --sweep dispersion=auto,4 --set delta=0.1");
    for shard in 1..=2 {
        folder.run(&format!("{swept} --shard {shard}/2 -o {shard}.shard"));
    }
    let whole = folder.run(&swept);
    assert_holds(&whole, ",note,dispersion,delta");
    assert_eq!(folder.run("merge 1.shard 2.shard --format csv"), whole);
}

#[test]
fn asking_for_costly_quantities_changes_no_other_number() {
    let folder = Folder::new();
    for model in [
        "gaussian",
        "correlated --estimator mean-field",
        "poisson",
        "categorical",
        "uniform",
        "finite",
    ] {
        let rows = |more: &str| {
            folder.run(&format!("run --model {model} --n 20 --reps 100 --format csv --quantities sq_error,renyi,llr,gen_gap{more}"))
        };
        let all = rows(",coverage,exceedance,exceedance_mi,loss_q50");
        assert!(
            all.starts_with(&rows("")) && all.contains("loss_q50"),
            "{model}"
        );
    }
}

#[test]
fn the_audit_of_a_wrong_model_says_what_is_empty_and_what_does_not_apply() {
    let folder = Folder::new();
    let text = folder.run("check --model gaussian --set dispersion=4 --n 100 --reps 0");
    let row = |name: &str| text.lines().find(|line| line.contains(name)).unwrap();
    assert_holds(row("main theorem"), "holds");
    assert_holds(row("excess bound"), "true but empty");
    for result in ["localised bound", "d/n rate", "Gaussian bound"] {
        assert_holds(row(result), "not applicable");
        assert_holds(row(result), "A right model fails");
    }
}

#[test]
fn the_rows_of_single_datasets_average_to_the_results_on_any_threads() {
    let (folder, command) = (Folder::new(), "run --model bernoulli --n 30 --reps 2500");
    let text = |threads| folder.run(&format!("{command} --per-replicate --threads {threads}"));
    assert_eq!(text(1), text(3));
    let datasets = folder.rows(&format!("{command} --per-replicate"));
    assert_eq!(datasets.len(), 2500);
    let results = folder.rows(&format!(
        "{command} --quantities llr,bound_probable,exceedance_mi"
    ));
    let simulated = results.iter().filter(|row| row["method"] == "simulated");
    let values = datasets.iter().map(|row| {
        let breaks = number(row, "dataset_renyi") > number(row, "dataset_bound_mi");
        [
            number(row, "llr"),
            number(row, "dataset_bound_probable"),
            breaks.into(),
        ]
    });
    for (place, result) in simulated.enumerate() {
        let mean = values.clone().map(|row| row[place]).sum::<f64>() / 2500.0;
        assert!(
            (mean / number(result, "value") - 1.0).abs() < 1e-9,
            "{result:?}"
        );
    }
    folder.assert_refuses("run --per-replicate --reps 0", "simulates none");
    folder.assert_refuses("run --per-replicate --quantities c_alpha", "has no c_alpha");
}
