//! `run`: its formats, its sweeps and its streams.

use crate::folder::{Folder, assert_holds, columns, number, rows_of};
use mib_tui::{MODELS, Scenario, Value};
use std::process::Stdio;

const SMALL: &str = "run --n 10,1000 --reps 1001 --seed 42";

#[test]
fn csv_has_the_promised_columns_and_every_bit_of_each_value() {
    let text = Folder::new().run(&format!("{SMALL} --set alpha=0.3 --format csv"));
    let header = text.lines().next().unwrap();
    let parameters = "alpha,order,d,prior_var,noise_var,theta0,radius,cells";
    assert_eq!(
        header,
        format!("model,estimator,{parameters},n,quantity,method,value,se,reps,note")
    );

    let mut scenario = Scenario::new(MODELS[0]);
    scenario.set("alpha", "0.3").unwrap();
    scenario.set_replicates(1001).unwrap();
    scenario.set_seed(42);
    let rows = rows_of(&text);
    assert!(rows.len() > 40);
    for row in rows {
        let point = scenario.evaluate(row["n"].parse().unwrap()).unwrap();
        let (quantity, value) = (row["quantity"].parse().unwrap(), number(&row, "value"));
        assert_eq!([number(&row, "alpha"), number(&row, "order")], [0.3, 0.3]);
        if row["method"] == "exact" {
            assert_eq!(point.exact(quantity), Some(Value::Finite(value)));
            assert_eq!([&row["se"], &row["reps"]], ["", ""]);
        } else {
            let simulated = point.simulated(quantity).unwrap();
            assert_eq!([value, number(&row, "se")], [simulated.value, simulated.se]);
            assert_eq!([&row["method"], &row["reps"]], ["simulated", "1001"]);
        }
    }
}

#[test]
fn json_holds_the_cells_of_the_csv() {
    let (folder, command) = (
        Folder::new(),
        format!("{SMALL} --model bernoulli --estimator mle"),
    );
    let objects: Vec<serde_json::Map<_, _>> =
        serde_json::from_str(&folder.run(&format!("{command} --format json"))).unwrap();
    let rows = folder.rows(&command);
    assert_eq!(objects.len(), rows.len());
    for (object, row) in objects.iter().zip(&rows) {
        assert_eq!(object.len(), row.len());
        for (name, cell) in object {
            match cell.as_f64() {
                Some(value) => assert_eq!(value, number(row, name)),
                None => assert_eq!(cell.as_str().unwrap_or_default(), row[name]),
            }
        }
    }
}

#[test]
fn the_table_sets_exact_beside_simulated() {
    let text = Folder::new().run("run --n 1000 --reps 2000 --quantities sq_error");
    let lines: Vec<Vec<_>> = text
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert!(text.starts_with("gaussian, tempered, α = 0.5"), "{text}");
    assert_eq!(
        lines[1],
        ["n", "quantity", "exact", "simulated", "replicates", "note"]
    );
    let ["1000", "sq_error", exact, simulated, "±", se, "2,000"] = lines[2][..] else {
        panic!("{text}")
    };
    let [exact, simulated, se] = [exact, simulated, se].map(|cell| cell.parse::<f64>().unwrap());
    // Each of 5 coordinates has variance 1/501, squared bias 1/501² and noise (500/501)²/1000.
    assert!((exact - 5.0 * (501.0 + 1.0 + 250.0) / 501f64.powi(2)).abs() < 1e-7);
    assert!((simulated - exact).abs() < 4.0 * se);
}

#[test]
fn infinity_comes_with_its_reason_and_what_does_not_apply_has_no_row() {
    let flags = "--model bernoulli --estimator mle --n 100 --reps 100 --format csv";
    let (text, notes) = Folder::new().streams(&format!("run {flags} --quantities kl,gen_gap"));
    let rows = rows_of(&text);
    assert_eq!(
        columns(&rows, &["quantity", "method", "value"]),
        ["kl exact inf"]
    );
    assert_holds(&rows[0]["note"], "net-mle");
    assert_holds(&notes, "gen_gap has no value");
}

#[test]
fn threads_never_change_a_byte() {
    let folder = Folder::new();
    for flags in [
        "--n 10,1000 --reps 1001 --seed 42",
        "--n 10 --set d=1 --reps 2e6 --quantities kl",
        "--n 30 --model poisson --precision 0.005",
        "--n 30 --model logistic --set d=2 --reps 70",
        "--n 30 --model histogram --reps 3000",
    ] {
        let [one, two, seven] = [1, 2, 7]
            .map(|count| folder.run(&format!("run {flags} --format csv --threads {count}")));
        assert!(
            one.contains("simulated") && one == two && one == seven,
            "{flags}"
        );
    }
}

#[test]
fn every_model_and_estimator_runs_and_prints_no_nan() {
    for model in MODELS {
        let names = Vec::from_iter(model.estimators().iter().map(|estimator| estimator.name()));
        for name in names {
            let flags = format!(
                "--model {} --estimator {name} --n 20 --reps 8",
                model.name()
            );
            let rows = Folder::new().rows(&format!("run {flags}"));
            assert!(
                rows.iter().any(|row| row["method"] == "simulated"),
                "{flags}"
            );
            assert!(
                rows.iter().all(|row| !number(row, "value").is_nan()),
                "{flags}"
            );
        }
    }
}

#[test]
fn choosing_quantities_or_adding_a_point_changes_no_other_value_and_a_seed_does() {
    let folder = Folder::new();
    let mut all = folder.rows("run --n 10,30,100 --precision 0.01");
    all.retain(|row| row["n"] == "30" && row["quantity"] == "bound_mi");
    let alone = "run --n 30 --precision 0.01 --quantities bound_mi";
    assert_eq!(folder.rows(alone), all);
    let reseeded = folder.rows(&format!("{alone} --seed 2"));
    assert!(reseeded[0] == all[0] && reseeded[1]["value"] != all[1]["value"]);
}

#[test]
fn precision_is_reached_and_no_replicates_means_exact_values_only() {
    let folder = Folder::new();
    let rows = folder.rows("run --n 100 --loss kl --precision 0.001 --quantities kl");
    assert!((0.0007..=0.001).contains(&(number(&rows[1], "se") / number(&rows[1], "value"))));
    let rows = folder.rows("run --n 1..1e9 --reps 0 --quantities mi");
    assert_eq!(columns(&rows, &["method"]), ["exact"; 19]);
}

#[test]
fn a_sweep_is_its_runs_in_order_with_the_first_axis_slowest() {
    let (folder, common) = (Folder::new(), "run --model correlated --n 10,100 --reps 50");
    let mut expected = Vec::new();
    for estimator in ["mean-field", "tempered"] {
        for corr in ["0.8", "-0.1", "0"] {
            let flags = format!("--estimator {estimator} --set corr={corr}");
            expected.extend(folder.rows(&format!("{common} {flags}")));
        }
    }
    let axes = "--sweep estimator=mean-field,tempered --sweep 'corr=0.8, -0.1, 0'";
    assert_eq!(folder.rows(&format!("{common} {axes}")), expected);
}

#[test]
fn a_setting_that_has_no_effect_is_pointed_out() {
    let notes = |flags| {
        Folder::new()
            .streams(&format!("run --n 10 --reps 0 {flags}"))
            .1
    };
    for flags in [
        "--estimator mle --set prior_var=2",
        "--estimator mle --sweep prior_var=2,3",
        "--sweep estimator=mle,net-mle --set prior_var=2",
    ] {
        assert_holds(&notes(flags), "prior_var has no effect");
    }
    assert!(
        !notes("--estimator mle --sweep estimator=mle,tempered --set prior_var=2")
            .contains("effect")
    );
}

#[test]
fn a_target_is_answered_with_the_first_n_that_meets_it() {
    let folder = Folder::new();
    let text = folder.run("run --reps 0 --loss kl --target 0.001");
    let answer = text
        .split("from n = ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    let n: u64 = answer.replace(',', "").parse().unwrap();
    let rows = folder.rows(&format!("run --reps 0 --quantities kl --n {},{n}", n - 1));
    assert!(number(&rows[0], "value") > 0.001 && number(&rows[1], "value") <= 0.001);
}

#[test]
fn a_table_with_no_model_gets_the_one_that_suits_its_response() {
    let folder = Folder::new();
    for (response, model) in [("vote", "logistic"), ("age", "linear")] {
        let flags = format!("--data builtin:anes96 --response {response} --predictors educ");
        let command = format!("run {flags} --n 500 --reps 4");
        let (text, notes) = folder.streams(&command);
        assert_holds(&notes, &format!("the model is {model}|what-if"));
        assert_eq!(text, folder.run(&format!("{command} --model {model}")));

        let table = format!("[table]\nresponse = '{response}'\npredictors = ['educ']");
        folder.write("what-if.toml", format!("data = 'builtin:anes96'\n{table}"));
        assert_eq!(text, folder.run("run what-if.toml --n 500 --reps 4"));
    }
}

#[test]
fn a_file_takes_its_format_from_its_extension_and_is_not_replaced_unasked() {
    let folder = Folder::new();
    for (name, format) in [("a.CSV", "csv"), ("a.json", "json"), ("a.txt", "table")] {
        assert_eq!(folder.run(&format!("{SMALL} -o {name}")), "");
        assert_eq!(
            folder.text(name),
            folder.run(&format!("{SMALL} --format {format} -o -"))
        );
    }
    folder.write("kept.csv", "mine");
    folder.assert_refuses(&format!("{SMALL} -o kept.csv"), "kept.csv exists|--force");
    assert_eq!(folder.text("kept.csv"), "mine");
    folder.run(&format!("{SMALL} -o kept.csv --force"));
    assert_eq!(folder.text("kept.csv"), folder.text("a.CSV"));
    assert_eq!(folder.names(), ["a.CSV", "a.json", "a.txt", "kept.csv"]);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::new();
    for arguments in [
        "run --reps 0",
        "run --reps 0 --format csv",
        "run --reps 0 --format json",
        "run --reps 0 --shard 1/2",
        "check --model gaussian --reps 0",
        "models",
        "man",
        "completions bash",
        "--help",
    ] {
        let writer = std::io::pipe().unwrap().1;
        let output = folder
            .command(arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{arguments}: {output:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure_with_a_message() {
    let (folder, full) = (Folder::new(), std::fs::File::create("/dev/full").unwrap());
    let output = folder
        .command("run --reps 0")
        .stdout(full)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_holds(
        &String::from_utf8_lossy(&output.stderr),
        "cannot write to standard output",
    );
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    use crate::folder::{PROGRAM, finish};
    for command in ["run", "plot"] {
        let folder = Folder::new();
        folder.write("out.csv", "mine");
        // With its signal ignored, a limit on file size fails a write as a full disk does.
        let script =
            format!("trap '' XFSZ; ulimit -f 1; \"$0\" {command} --reps 0 -o out.csv --force");
        let mut shell = folder.start("sh");
        shell.args(["-c", &script, PROGRAM]);
        let output = finish(shell);
        assert_eq!(output.status.code(), Some(3));
        assert_holds(
            &String::from_utf8_lossy(&output.stderr),
            "cannot write|out.csv",
        );
        assert_eq!(folder.text("out.csv"), "mine");
        folder.run(&format!("{command} --reps 0 -o out.csv --force"));
        assert_eq!(folder.names(), ["out.csv"]);
    }
}
