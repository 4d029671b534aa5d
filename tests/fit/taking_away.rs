//! What `fit` and `temper` give to other programs and to papers.

use crate::model_files::{file_fit, number};
use crate::program::{ANES96, assert_near, assert_refused, fit, output_in, rows, run};
use serde_json::Value;

const LINEAR: &str = "--model linear --response age --predictors educ";
const LOGISTIC: &str = "--model logistic --response vote --predictors PID";

#[test]
fn saved_draws_have_the_moments_of_the_fit() {
    let folder = tempfile::tempdir().unwrap();
    let model = "param m ~ normal(40, 20)\nparam s ~ lognormal(2, 1)\nmodel age ~ normal(m, s)";
    std::fs::write(folder.path().join("own.model"), model).unwrap();
    for flags in [LINEAR, LOGISTIC, "--model own.model"] {
        for estimator in ["tempered", "mean-field"] {
            let more = "--draws 4000 --save-draws draws.csv --force --format json";
            let output = output_in(
                folder.path(),
                &format!("fit - {flags} --estimator {estimator} {more}"),
                ANES96,
            );
            assert!(
                String::from_utf8_lossy(&output.stderr).contains("saved 4,000 draws, of which")
            );
            let terms: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
            let mut reader = csv::Reader::from_path(folder.path().join("draws.csv")).unwrap();
            let header = reader.headers().unwrap().clone();
            assert!(header.iter().take(3).eq([".chain", ".iteration", ".draw"]));
            let draws: Vec<Vec<f64>> = reader.deserialize().map(Result::unwrap).collect();
            assert_eq!(draws[3999][..3], [1.0, 4000.0, 4000.0]);
            for (j, term) in (3..).zip(&terms) {
                assert_eq!(term["term"], header[j]);
                let mean = draws.iter().map(|draw| draw[j]).sum::<f64>() / 4000.0;
                let squares: f64 = draws.iter().map(|draw| (draw[j] - mean).powi(2)).sum();
                assert_near(term, "mean", mean, 0.08 * number(term, "sd"));
                assert_near(
                    term,
                    "sd",
                    (squares / 4000.0).sqrt(),
                    0.06 * number(term, "sd"),
                );
            }
        }
    }
    for (flags, cause) in [
        ("--estimator mle --save-draws d.csv", "a point"),
        ("--save-draws -", "there too"),
    ] {
        assert_refused(ANES96, &format!("fit {{}} {LINEAR} {flags}"), cause);
    }
}

#[test]
fn an_element_is_named_after_the_column_that_it_multiplies_and_no_other() {
    let model = "param b[2] ~ normal(0, 1)\nparam c[2] ~ normal(0, 9)\ninput x[2]\n\
        model age ~ normal(c[1] + dot(b, x), exp(c[2]))";
    let terms = file_fit(ANES96, model, "--predictors educ,TVnews --estimator mle");
    let columns = Vec::from_iter(terms.iter().map(|term| term["column"].as_str()));
    assert_eq!(columns, [Some("educ"), Some("TVnews"), None, None]);
}

/// With a known noise and a flat prior, row i is predicted by N(the others' mean, 1 + 1/3).
#[test]
fn the_score_has_the_standard_error_of_its_rows() {
    let flags = "--model linear --response y --set noise_var=1 --set prior_var=1e12";
    let scores = [0.0, 1.0, 2.0, 5.0].map(|y: f64| -(y - (8.0 - y) / 3.0).powi(2) * 3.0 / 8.0);
    let mean = scores.iter().sum::<f64>() / 4.0;
    let variance = scores
        .iter()
        .map(|score| (score - mean).powi(2))
        .sum::<f64>()
        / 3.0;
    assert_near(
        &fit("y\n0\n1\n2\n5\n", flags)[0],
        "elpd_loo_se",
        (4.0 * variance).sqrt(),
        1e-6,
    );
}

#[test]
fn chosen_columns_make_a_small_table_whose_warnings_are_footnotes() {
    let command = "fit {} --model logistic --response y --draws 200 --format latex --columns";
    let table = "x,y\n-2,0\n-1,0\n1,1\n2,1\n";
    let latex = String::from_utf8(run(table, &format!("{command} term,mean,sd")).stdout).unwrap();
    assert!(
        latex.contains("{lrr}") && latex.contains("term & mean & sd"),
        "{latex}"
    );
    assert!(
        latex.matches("separated").count() == 1 && latex.contains("footnotesize"),
        "{latex}"
    );
    assert_refused(
        table,
        &format!("{command} term,maen"),
        "did you mean 'mean'",
    );
}

#[test]
fn temper_runs_only_the_chosen_methods_and_warns_on_a_small_table() {
    let table = Vec::from_iter(ANES96.lines().take(41)).join("\n");
    let temper = |more: &str| rows(&table, &format!("temper {{}} {LINEAR} {more}"));
    let all = temper("");
    assert_eq!(temper("--methods coverage,sandwich"), all[..2]);
    assert_eq!(temper("--methods loo"), all[3..]);
    let [lower, alpha, upper] = ["lower", "alpha", "upper"].map(|column| number(&all[1], column));
    assert!(lower < alpha && alpha < upper && upper < 2.0 * lower);
    let notes = run(&table, &format!("temper {{}} {LINEAR}")).stderr;
    assert!(String::from_utf8_lossy(&notes).contains("only 40 rows"));
}

#[test]
fn a_flat_prior_has_the_data_view_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("flat.model"),
        "param m ~ flat\nmodel y ~ normal(m, 1)",
    )
    .unwrap();
    let table = format!("y\n{}", "1\n2\n4\n".repeat(5));
    let plot = |view: &str| {
        let flags = format!("plot --data - --model flat.model --view {view} --format csv -o -");
        output_in(folder.path(), &flags, &table)
    };
    assert!(plot("data").status.success(), "{:?}", plot("data"));
    assert!(String::from_utf8_lossy(&plot("rates").stderr).contains("improper"));
}
