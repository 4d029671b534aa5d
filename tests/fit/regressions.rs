//! The built-in regressions, against independent values.

use crate::program::{ANES96, assert_near, assert_refused, assert_warns, fit, rows, run};
use serde_json::Value;

const VOTE: &str = "--model logistic --response vote --standardize --set prior_var=1";

/// The reference is good to 0.002, and its normalising constants are given to two decimals.
#[test]
fn the_anes96_posteriors_match_the_reference() {
    for (alpha, log_evidence) in [("1", -236.56), ("0.5", -126.98)] {
        let terms = fit(ANES96, &format!("{VOTE} --set alpha={alpha}"));
        let reference = include_str!("../reference/anes96_posterior.csv").lines();
        let reference: Vec<Vec<&str>> = reference.map(|line| line.split(',').collect()).collect();
        let expected: Vec<_> = reference.iter().filter(|cells| cells[0] == alpha).collect();
        assert_eq!(terms.len(), expected.len());
        for (term, cells) in terms.iter().zip(expected) {
            assert_eq!(
                (&term["term"], &term["warnings"]),
                (&cells[1].into(), &"".into())
            );
            assert_near(term, "mean", cells[2].parse().unwrap(), 0.002);
            assert_near(term, "sd", cells[3].parse().unwrap(), 0.002);
        }
        assert_near(&terms[0], "log_evidence", log_evidence, 0.01);
    }
}

#[test]
fn richer_families_come_closer_to_the_evidence() {
    let elbo = |estimator: &str| {
        fit(ANES96, &format!("{VOTE} --estimator {estimator}"))[0]["elbo"]
            .as_f64()
            .unwrap()
    };
    let (mean_field, full_rank) = (elbo("mean-field"), elbo("full-rank"));
    assert!(mean_field < full_rank - 0.1 && (-236.7..-236.56).contains(&full_rank));
}

#[test]
fn the_reported_monte_carlo_error_is_the_scatter_between_seeds() {
    let runs: Vec<_> = (0..12)
        .map(|seed| fit(ANES96, &format!("{VOTE} --draws 600 --seed {seed}")))
        .collect();
    let ratio = |term: usize| {
        let column = |name| {
            runs.iter()
                .map(move |run| run[term][name].as_f64().unwrap())
        };
        let mean = column("mean").sum::<f64>() / 12.0;
        let scatter = column("mean").map(|x| (x - mean).powi(2)).sum::<f64>() / 11.0;
        scatter / (column("se").map(|se| se * se).sum::<f64>() / 12.0)
    };
    let average = (0..10).map(ratio).sum::<f64>() / 10.0;
    assert!((0.6..1.6).contains(&average), "{average}");
}

#[test]
fn the_logistic_mle_of_a_two_by_two_table_is_its_log_odds_ratio() {
    let cells = [("a,yes\n", 3), ("a,no\n", 6), ("b,yes\n", 8), ("b,no\n", 2)];
    let table = format!(
        "arm,cured\n{}",
        cells.map(|(row, count)| row.repeat(count)).concat()
    );
    let terms = fit(&table, "--model logistic --response cured --estimator mle");
    assert_eq!(terms[0]["term"], "arm=b");
    assert_near(&terms[0], "mean", 8_f64.ln(), 1e-9);
    assert_near(
        &terms[0],
        "sd",
        cells.iter().map(|c| 1.0 / c.1 as f64).sum::<f64>().sqrt(),
        1e-9,
    );
}

#[test]
fn a_line_has_its_textbook_errors_and_posteriors() {
    let line = |flags| {
        fit(
            "x,y\n0,1\n1,3\n2,2\n3,5\n",
            &format!("--model linear --response y {flags}"),
        )
    };
    let slope = &line("--estimator mle")[0];
    assert_near(slope, "mean", 1.1, 1e-14);
    assert_near(slope, "noise_var", 1.35, 1e-14);
    assert_near(slope, "upper", 1.1 + 4.302_652_73 * 0.27_f64.sqrt(), 1e-8);
    // The posterior precision is [[15, 6], [6, 5]], and Xᵀy is (22, 11).
    let slope = &line("--set noise_var=1 --set prior_var=1")[0];
    assert_near(slope, "mean", 44.0 / 39.0, 1e-14);
    assert_near(slope, "sd", (5.0_f64 / 39.0).sqrt(), 1e-14);
    let constant = 4.0 * std::f64::consts::TAU.ln() + 39_f64.ln();
    assert_near(
        slope,
        "log_evidence",
        -0.5 * (constant + 39.0 - 1331.0 / 39.0),
        1e-13,
    );
    let slope = &line("--set noise_var=1 --set prior_var=1 --estimator mean-field")[0];
    assert_near(slope, "sd", 15_f64.sqrt().recip(), 1e-14);
}

/// A polynomial of degree 7 on 10 to 30, with a condition number near 1e14. The residuals are
/// the coefficients of an eighth difference, so they are orthogonal to it.
#[test]
fn least_squares_is_accurate_on_an_ill_conditioned_design() {
    let residuals = [1, -8, 28, -56, 70, -56, 28, -8, 1];
    let mut table = String::from("a,b,c,d,e,f,g,y\n");
    for x in 10..=30_i64 {
        let powers = (1..=7).map(|k| x.pow(k));
        table.extend(powers.clone().map(|power| format!("{power},")));
        let residual = residuals.get(x as usize - 10).unwrap_or(&0);
        table += &format!("{}\n", 1 + powers.sum::<i64>() + residual);
    }
    let terms = fit(&table, "--model linear --response y --estimator mle");
    for term in &terms {
        assert_near(term, "mean", 1.0, 1e-6 * term["sd"].as_f64().unwrap());
    }
    assert_near(&terms[0], "noise_var", 12_870.0 / 13.0, 1e-3);
}

#[test]
fn separated_classes_are_named_and_have_a_finite_posterior() {
    let mle = "fit {} --model logistic --response y --estimator mle";
    for table in ["x,y\n-2,0\n-1,0\n1,1\n2,1\n", "x,y\n-1,0\n0,0\n0,1\n1,1\n"] {
        assert_refused(table, mle, "no MLE: the classes are separated by 'x'");
        let what_if = run(table, "run --model logistic --data {} --response y");
        assert_eq!(what_if.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&what_if.stderr).contains("separated by 'x'"));
        let terms = fit(table, "--model logistic --response y --draws 2000");
        assert_warns(
            &terms,
            "separated by 'x'; the prior dominates the data for 'x'",
        );
        assert!((1.0..20.0).contains(&terms[0]["mean"].as_f64().unwrap()));
    }
    let diagonal = "u,v,y\n0,1,1\n1,0,0\n2,3,1\n3,2,0\n";
    assert_refused(diagonal, mle, "separated by a combination of 'u', 'v'");
}

#[test]
fn collinear_columns_are_named() {
    let table = "a,b,c,y\n1,7,0.1,0\n2,1,0.2,1\n3,8,0.3,1\n4,2,0.4,0\n5,8,0.5,0\n6,3,0.6,1\n";
    for model in ["linear", "logistic"] {
        let flags = format!("--model {model} --response y");
        assert_refused(
            table,
            &format!("fit {{}} {flags} --estimator mle"),
            "'a', 'c' are collinear",
        );
        assert_warns(
            &fit(table, &format!("{flags} --draws 500")),
            "'a', 'c' are collinear",
        );
    }
    let noise_var = |flags| fit(table, flags)[0]["noise_var"].as_f64().unwrap();
    let without = noise_var("--model linear --response y --exclude c");
    assert!((noise_var("--model linear --response y") - without).abs() < 1e-12);
}

#[test]
fn the_default_prior_is_weak_in_any_units_and_a_strong_one_is_reported() {
    for model in ["linear", "logistic"] {
        let flags = format!("--model {model} --response vote --draws 1000");
        let mle = fit(ANES96, &format!("{flags} --estimator mle"));
        for (term, mle) in fit(ANES96, &flags).iter().zip(&mle) {
            let sd = mle["sd"].as_f64().unwrap();
            assert_near(term, "mean", mle["mean"].as_f64().unwrap(), 0.4 * sd);
            assert_near(term, "sd", sd, 0.05 * sd);
            assert!(!term["warnings"].as_str().unwrap().contains("prior"));
        }
        assert_warns(
            &fit(ANES96, &format!("{flags} --set prior_var=1e-3")),
            "prior dominates",
        );
    }
}

#[test]
fn variants_of_the_file_and_any_threads_give_the_same_bytes() {
    let arguments = format!("fit {{}} {VOTE} --draws 600 --format csv");
    let clean = run(ANES96, &format!("{arguments} --threads 1")).stdout;
    assert!(clean.starts_with(b"term,mean,sd,"));
    let (header, body) = ANES96.split_once('\n').unwrap();
    let european = format!("{}\n{}", header.replace(',', ";"), body.replace(',', ",0;"));
    let variants = [
        format!("\u{feff}Election study\n\n{european}").replace('\n', "\r\n"),
        ANES96.replace(',', " \t"),
        ANES96
            .replace(",0\n", ",Clinton\n")
            .replace(",1\n", ",Dole\n")
            .replace("vote", "VOTE"),
    ];
    for table in variants {
        assert_eq!(
            run(&table, &format!("{arguments} --threads 3")).stdout,
            clean
        );
    }
}

#[test]
fn names_cannot_act_on_a_terminal_or_a_spreadsheet() {
    let table = "=1+1,\x1b[2Jz,y\n0,1,1\n1,0,3\n2,2,2\n3,5,5\n4,1,1\n";
    let shown = |format: &str| {
        let output = run(
            table,
            &format!("fit {{}} --model linear --response y --format {format}"),
        );
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(shown("table").contains("[2Jz") && !shown("table").contains('\x1b'));
    assert!(shown("csv").contains("\n'=1+1,"));
}

#[test]
fn bad_input_gets_one_line_with_the_cause() {
    let refused = |flags, cause| assert_refused(ANES96, &format!("fit {{}} {flags}"), cause);
    refused("--response vote", "--model linear or --model logistic");
    refused(
        "--model linear",
        "--response; the columns are popul, TVnews",
    );
    refused("--model logistic --response age", "two values");
    refused(
        "--model linear --response age --level 95",
        "from 0.01 to 0.999",
    );
    refused(
        "--model logistic --response vote --draws 1e7",
        "at most 5000000 for 10 terms",
    );
    let linear = "fit {} --model linear --response y";
    assert_refused(
        "x,y\n1,2\n2,\n3,5\n",
        linear,
        "line 3, column 'y': the cell is empty",
    );
    assert_refused("x,y\n1,2\n2,4\n3,6\n", linear, "noise_var");
    assert_refused(
        "x,y\n1,2\n2,5\n",
        linear,
        "2 rows leave no residual variance",
    );
    let wide: String = (0..1_000).map(|i| format!("x{i},")).collect();
    assert_refused(
        &format!("{wide}y\n{}1\n", "1,".repeat(1_000)),
        linear,
        "limit of 1,000 terms",
    );
}

/// The MLE's risk is its covariance's trace, which falls as 1/n from that of the table's own fit.
#[test]
fn a_what_if_scales_the_tables_own_uncertainty() {
    for (model, quantity, tolerance) in [
        ("linear", "sq_error", 1e-9),
        ("logistic", "sq_error_unseparated", 0.15),
    ] {
        let flags = format!("--model {model} --response vote --standardize --estimator mle");
        let variance = |term: &Value| term["sd"].as_f64().unwrap().powi(2);
        let risk = fit(ANES96, &flags).iter().map(variance).sum::<f64>() / 100.0;
        let what_if =
            format!("run --data {{}} {flags} --n 94400 --reps 200 --quantities {quantity}");
        assert_near(&rows(ANES96, &what_if)[0], "value", risk, tolerance * risk);
    }
}
