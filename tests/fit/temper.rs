//! Robust spreads, leave-one-out and `mib-tui temper`.

use crate::program::{ANES96, assert_near, assert_refused, assert_warns, fit, rows, run};

const LINEAR: &str = "--model linear --response popul --predictors age,educ";
const LOGISTIC: &str = "--model logistic --response vote --predictors PID,age";

/// Sixty rows whose noise has variance 4.5.
fn noisy_line() -> String {
    let row = |i: i32| {
        format!(
            "{},{}\n",
            i % 5,
            f64::from(i % 5) + 3.0 * f64::from(i * i).sin()
        )
    };
    format!("x,y\n{}", String::from_iter((0..60).map(row)))
}

#[test]
fn robust_spreads_and_the_sandwich_match_statsmodels() {
    for (flags, spreads, alpha) in [
        (LINEAR, [2.177_364_6, 22.132_474_9, 172.778_313], 1.025_35),
        (LOGISTIC, [0.073_779_8, 0.006_920_3, 0.446_024], 0.992_668),
    ] {
        for estimator in ["mle", "tempered --draws 500"] {
            let terms = fit(ANES96, &format!("{flags} --estimator {estimator}"));
            for (term, expected) in terms.iter().zip(spreads) {
                assert_near(term, "robust_sd", expected, 1e-5 * expected);
                assert_eq!(term["elpd_loo"].is_null(), estimator == "mle");
            }
        }
        let sandwich = &rows(ANES96, &format!("temper {{}} {flags}"))[0];
        assert_near(sandwich, "alpha", alpha, 5e-6);
        assert!(
            (sandwich["lower"].as_f64().unwrap()..sandwich["upper"].as_f64().unwrap())
                .contains(&alpha)
        );
    }
}

#[test]
fn the_new_columns_come_last_and_are_empty_with_no_mle() {
    let output = run(
        "x,y\n-2,0\n-1,0\n1,1\n2,1\n",
        "fit {} --model logistic --response y --estimator full-rank --format csv",
    );
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains(",steps,robust_sd,elpd_loo,p_loo,converged,column,elpd_loo_se\n")
            && text.ends_with(",,,,true,,\n"),
        "{text}"
    );
    assert_near(
        &fit(ANES96, &format!("{LOGISTIC} --draws 2500"))[0],
        "p_loo",
        3.0,
        0.3,
    );
}

#[test]
fn a_row_that_the_fit_rests_on_is_named_by_its_line() {
    let rows: String = (0..30).map(|i| format!("0,{}\n", i % 2)).collect();
    let terms = crate::model_files::file_fit(
        &format!("x,y\n\n1,1\n{rows}"),
        "param a ~ normal(0, 9)\nparam b ~ normal(0, 99)\ninput x\nmodel y ~ normal(a + b * x, 1)",
        "--draws 4000",
    );
    assert_warns(&terms, "on line 3 (Pareto k");
}

#[test]
fn narrow_intervals_get_a_warning_that_the_printed_command_removes() {
    let (table, flags) = (
        noisy_line(),
        "--model linear --response y --set noise_var=1",
    );
    assert_warns(&fit(&table, flags), "too narrow");
    let report = |more: &str| {
        String::from_utf8(run(&table, &format!("temper {{}} {flags} {more}")).stdout).unwrap()
    };
    let text = report("--threads 1");
    assert_eq!(text, report("--threads 3"));
    assert_ne!(report("--format csv"), report("--format csv --seed 2"));
    let command = text
        .lines()
        .find_map(|line| line.strip_prefix("  mib-tui "))
        .unwrap();
    let terms = rows(&table, command);
    assert_eq!(terms[0]["warnings"], "");
    assert_near(
        &terms[0],
        "sd",
        terms[0]["robust_sd"].as_f64().unwrap(),
        0.03,
    );
    let methods = report("--format csv");
    let methods = methods.lines().map(|line| line.split(',').next().unwrap());
    assert!(methods.eq(["method", "sandwich", "coverage", "safebayes", "loo"]));
}

#[test]
fn a_table_that_cannot_tell_gets_the_cause() {
    let table =
        |row: &dyn Fn(i32) -> String| format!("a,b,y\n{}", String::from_iter((0..20).map(row)));
    let temper = |model: &str| format!("temper {{}} --response y --model {model}");
    assert_refused("x,y\n1,2\n2,1\n3,5\n", &temper("linear"), "too small");
    assert_refused(
        &table(&|i| format!("{i},{},{}\n", 2 * i, i % 3)),
        &temper("linear"),
        "'a', 'b' are collinear",
    );
    assert_refused(
        &table(&|i| format!("{i},{},{}\n", i % 3, i / 10)),
        &temper("logistic"),
        "separated by 'a'",
    );
    let rare = rows(
        &table(&|i| format!("{i},{},{}\n", i / 19, i % 3)),
        &temper("linear"),
    );
    assert!(
        rare[1]["alpha"].is_null()
            && rare[1]["note"]
                .as_str()
                .unwrap()
                .contains("a few rows alone")
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_gives_what_it_has() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    let mut command = Command::new(env!("CARGO_BIN_EXE_mib-tui"));
    command.args("temper builtin:anes96 --model logistic --threads 1 --format csv".split(' '));
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(
        notes
            .next()
            .unwrap()
            .unwrap()
            .contains("sandwich gives alpha")
    );
    Command::new("kill")
        .args(["-INT", &child.id().to_string()])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains("\nsandwich,"));
}
