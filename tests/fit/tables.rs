//! Tables as people save them. The data are invented, and the values are from statsmodels.

use crate::program::{assert_near, output_in};
use serde_json::Value;
use std::path::Path;
use std::process::Output;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fit/tables");
/// The coefficient of `dose` in clean.csv, with `site` and without it.
const WITH_SITE: f64 = 0.312_079_40;
const WITHOUT_SITE: f64 = 0.330_769_12;
const LOGISTIC: &str = "outcomes.csv --model logistic --predictors dose --response";

/// `fit` on a sample, by least squares of `yield` unless `arguments` say otherwise.
fn run(arguments: &str) -> Output {
    let mut command = format!("fit {arguments} --format json");
    for (flag, usual) in [
        ("--model", "linear"),
        ("--response", "yield"),
        ("--estimator", "mle"),
    ] {
        if !arguments.contains(flag) {
            command += &format!(" {flag} {usual}");
        }
    }
    output_in(
        Path::new(SAMPLES),
        &command,
        include_str!("tables/clean.csv"),
    )
}

/// A term of the fit, and all that was said of it.
#[track_caller]
fn term(arguments: &str, name: &str) -> (Value, String) {
    let output = run(arguments);
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{arguments}: {said}");
    let terms: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    (
        terms
            .into_iter()
            .find(|term| term["term"] == name)
            .expect(arguments),
        said,
    )
}

#[track_caller]
fn assert_says(said: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
}

#[test]
fn ordinary_files_give_the_clean_ones_coefficients() {
    for (arguments, expected, remark) in [
        ("clean.csv", WITH_SITE, ""),
        ("-", WITH_SITE, ""),
        (
            "row-names.csv --exclude note",
            WITHOUT_SITE,
            "each row's first",
        ),
        (
            "totals.csv --predictors dose,temp",
            WITHOUT_SITE,
            "left out line 26",
        ),
        ("genotypes.csv --keep-case", WITH_SITE, ""),
        (
            "missing-code.csv --missing -999 --drop-missing",
            WITH_SITE,
            "line 8",
        ),
        ("percent.csv", WITH_SITE, "without their %"),
        ("unnamed.csv", WITH_SITE, "left out column 'Unnamed: 0'"),
        ("unnamed.csv --exclude 'Unnamed: 0'", WITH_SITE, ""),
        ("write-table.txt", WITH_SITE, ""),
        ("aligned.txt", WITH_SITE, ""),
        ("savetxt.txt", WITHOUT_SITE, ""),
        ("hash-header.csv", WITHOUT_SITE, ""),
        (
            "hash-header.csv --predictors '#dose,temp'",
            WITHOUT_SITE,
            "",
        ),
        ("labels.csv --exclude gram --missing ''", WITH_SITE, ""),
        (
            &format!("{LOGISTIC} status --event cured"),
            0.157_217_80,
            "1 for 'cured'",
        ),
    ] {
        let (dose, said) = term(arguments, "dose");
        assert_near(&dose, "mean", expected, 1e-7);
        assert_says(&said, &[remark]);
        assert_eq!(
            said.contains("warning"),
            arguments.starts_with("totals"),
            "{said}"
        );
    }
    for (arguments, name, expected) in [
        (
            "comma-name.csv --predictors 'dose, mg,temp,site'",
            "dose, mg",
            WITH_SITE,
        ),
        (
            "labels.csv --predictors gram --missing ''",
            "gram=-",
            4.356_25,
        ),
        ("clean.csv --baseline site=west", "site=north", 4.456_165_6),
    ] {
        assert_near(&term(arguments, name).0, "mean", expected, 1e-7);
    }
}

#[test]
fn a_refusal_names_the_true_cause() {
    for (arguments, cause) in [
        ("open-quote.csv --exclude note", &["line 14", "quote"][..]),
        ("inches.csv --exclude note", &["line 9", "quote"]),
        ("missing-code.csv --missing -999", &["line 8", "'dose'"]),
        ("labels.csv --exclude gram", &["'NA'", "--missing ''"]),
        (&format!("{LOGISTIC} reply"), &["'yes'", "'no'", "'1'"]),
        (&format!("{LOGISTIC} dead"), &["a row for each trial"]),
        (
            &format!("{LOGISTIC} status --event well"),
            &["--event", "cured, ill"],
        ),
        ("wide.csv", &["5 rows", "9 terms"]),
        ("book.xlsx", &["workbook", "CSV"]),
        ("clean.csv --baseline site=wets", &["did you mean 'west'"]),
        ("clean.csv --baseline dose=10", &["--categorical"]),
        ("genotypes.csv --predictors site", &["--keep-case"]),
    ] {
        let output = run(arguments);
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert_says(&String::from_utf8_lossy(&output.stderr), cause);
    }
}

#[test]
fn a_doubtful_reading_is_fitted_with_a_warning() {
    for (arguments, parts) in [
        ("genotypes.csv", &["'AA', 'Aa', 'aa'", "--keep-case"][..]),
        ("missing-code.csv", &["--missing -999"]),
        (
            "clean.csv --estimator mean-field",
            &["'temp'", "--standardize"],
        ),
        (
            &format!("{LOGISTIC} status --estimator mean-field"),
            &["'dose'", "--standardize"],
        ),
    ] {
        assert_says(
            term(arguments, "dose").0["warnings"].as_str().unwrap(),
            parts,
        );
    }
}

/// The default prior is nearly flat, which gives Student's law with α·7 − 3 degrees of freedom.
#[test]
fn the_posterior_integrates_the_noise_out() {
    let (dose, _) = term("small.csv --estimator tempered", "dose");
    assert_near(&dose, "sd", 0.070_493_228, 0.002);
    assert_near(&dose, "lower", 0.104_800_53, 0.005);
    assert_near(&dose, "upper", 0.381_591_22, 0.005);
    let (flat, _) = term(
        "small.csv --estimator tempered --set prior_var=1e15",
        "dose",
    );
    assert_near(&flat, "sd", 0.070_493_228, 1e-7);
    assert_near(&flat, "lower", 0.104_800_53, 1e-7);
    // With 18 − 5 degrees of freedom the variance is 19/11 of the squared standard error.
    let (tempered, _) = term(
        "clean.csv --estimator tempered --set alpha=0.75 --set prior_var=1e15",
        "dose",
    );
    assert_near(
        &tempered,
        "sd",
        0.021_355_716 * (19.0_f64 / 11.0).sqrt(),
        1e-8,
    );
    let (vague, said) = term("small.csv --estimator tempered --set alpha=1e-6", "dose");
    assert_near(&vague, "sd", vague["prior_sd"].as_f64().unwrap(), 1e-3);
    assert_says(&said, &["too few to tell the noise"]);
}
