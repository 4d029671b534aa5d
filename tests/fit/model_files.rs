//! `fit` and `temper` with a model file, against independent values.

use crate::program::{ANES96, assert_near, assert_warns, fit, output_in};
use serde_json::Value;

const POISSON: &str = "const d = 2\nparam b[d] ~ flat\nparam a ~ flat\ninput x[d]\nmodel y ~ poisson_log(a + dot(b, x))";
const TV_NEWS: &str = "--response TVnews --predictors age,educ";

/// The rows that a command prints, or its error.
pub fn attempt(command: &str, table: &str, model: &str, flags: &str) -> Result<Vec<Value>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.model"), model).unwrap();
    let output = output_in(
        folder.path(),
        &format!("{command} - --model own.model {flags} --format json"),
        table,
    );
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[track_caller]
pub fn file_fit(table: &str, model: &str, flags: &str) -> Vec<Value> {
    attempt("fit", table, model, flags).unwrap()
}

pub fn number(row: &Value, column: &str) -> f64 {
    row[column].as_f64().unwrap()
}

/// The mean is within four of its own Monte Carlo errors, and the sd within a share of the truth.
#[track_caller]
pub fn assert_posterior(term: &Value, mean: f64, sd: f64, share: f64) {
    assert_near(term, "mean", mean, 4.0 * number(term, "se") + 1e-4 * sd);
    assert_near(term, "sd", sd, share * sd);
}

#[test]
fn a_typed_logistic_regression_matches_the_reference() {
    let model = "const d = 1\nparam b[d] ~ normal(0, 1)\nparam a ~ normal(0, 1)\ninput x[d]\nmodel vote ~ bernoulli_logit(a + dot(b, x))";
    let terms = file_fit(ANES96, model, "--standardize --set alpha=0.5");
    let reference = include_str!("../reference/anes96_posterior.csv").lines();
    let reference = Vec::from_iter(reference.filter_map(|line| line.strip_prefix("0.5,")));
    assert_eq!(
        (terms.len(), &terms[0]["term"], &terms[0]["warnings"]),
        (reference.len(), &"b[1]".into(), &"".into())
    );
    for (term, line) in terms.iter().zip(reference) {
        let cells = Vec::from_iter(line.split(','));
        assert_near(term, "mean", cells[1].parse().unwrap(), 0.002);
        assert_near(term, "sd", cells[2].parse().unwrap(), 0.004);
    }
    assert_near(&terms[0], "log_evidence", -126.98, 0.01);
}

#[test]
fn a_poisson_regression_matches_statsmodels() {
    let terms = file_fit(ANES96, POISSON, &format!("{TV_NEWS} --estimator mle"));
    let expected = [
        (0.016_927_3, 0.001_170_1),
        (0.006_217_3, 0.013_324_6),
        (0.451_262_2, 0.099_654_2),
    ];
    for (term, (estimate, robust_sd)) in terms.iter().zip(expected) {
        assert_near(term, "mean", estimate, 1e-6);
        assert_near(term, "robust_sd", robust_sd, 1e-6);
    }
    assert_warns(&terms, "too narrow");
    let choices = attempt("temper", ANES96, POISSON, TV_NEWS).unwrap();
    assert_near(&choices[0], "alpha", 0.647_538, 1e-5);
    assert_near(&choices[1], "alpha", 0.65, 0.08);
    assert!(
        choices[2]["alpha"].is_null()
            && choices[2]["note"]
                .as_str()
                .unwrap()
                .contains("proper prior")
    );
}

/// Sixty years, with an uncentred temperature and its product with the year.
fn years(response: impl Fn(f64, f64) -> f64) -> String {
    let row = |i: i32| {
        let (year, temp) = (f64::from(1960 + i), 290.0 + f64::from(i * i % 7));
        format!(
            "{year},{temp},{},{}\n",
            year * temp,
            response(f64::from(i), f64::from(i * i).sin())
        )
    };
    format!("year,temp,both,y\n{}", String::from_iter((0..60).map(row)))
}

/// A flat prior on σ gives Student's law with 60 − 4 − 1 degrees of freedom.
#[test]
fn flat_priors_on_a_badly_scaled_table_give_the_textbook_posterior() {
    let table = years(|i, noise| 1e5 + 30.0 * i + 200.0 * noise);
    let model = "param b[3] ~ flat\nparam a ~ flat\nparam sigma ~ flat in 0..\ninput x[3]\nmodel y ~ normal(a + dot(b, x), sigma)";
    let least_squares = fit(&table, "--model linear --response y --estimator mle");
    for (term, line) in file_fit(&table, model, "").iter().zip(&least_squares) {
        assert_posterior(
            term,
            number(line, "mean"),
            number(line, "sd") * (56.0_f64 / 53.0).sqrt(),
            0.02,
        );
        assert_eq!(term["warnings"], "");
    }
    // With thousands of counts, the posterior is the MLE's Gaussian, which centring does not alter.
    let counts = years(|i, noise| (500.0 * (0.02 * i).exp() + 30.0 * noise).round());
    let centred = &file_fit(
        &counts,
        POISSON,
        "--standardize --predictors year,temp --estimator mle",
    )[0];
    let scale = (3_599.0_f64 / 12.0).sqrt();
    let year = &file_fit(&counts, POISSON, "--predictors year,temp")[0];
    assert_near(
        year,
        "mean",
        number(centred, "mean") / scale,
        0.02 * number(year, "sd"),
    );
    assert_near(
        year,
        "sd",
        number(centred, "sd") / scale,
        0.02 * number(year, "sd"),
    );
    assert_eq!(file_fit(&counts, POISSON, "")[0]["warnings"], "");
}

/// The likelihood is even in m, so the prior alone decides between the modes.
#[test]
fn each_mode_gets_its_share_of_the_posterior() {
    let values =
        Vec::from_iter((0..40).map(|i| 2.0 * f64::from(i % 2 * 2 - 1) + f64::from(i * i).sin()));
    let table = format!(
        "y\n{}",
        String::from_iter(values.iter().map(|y| format!("{y}\n")))
    );
    let model = "param m ~ normal(1, 2)\nmodel y ~ mixture(0.5, normal(-m, 1), normal(m, 1))";
    let moment = |power: i32| {
        let density = |m: f64| {
            let row = |y: &f64| (-0.5 * (y - m).powi(2)).exp() + (-0.5 * (y + m).powi(2)).exp();
            m.powi(power)
                * (-(m - 1.0).powi(2) / 8.0).exp()
                * values.iter().map(row).product::<f64>()
        };
        (-500..500)
            .map(|k| density(0.01 * f64::from(k)))
            .sum::<f64>()
    };
    let (mean, square) = (moment(1) / moment(0), moment(2) / moment(0));
    let terms = file_fit(&table, model, "");
    assert_posterior(&terms[0], mean, (square - mean * mean).sqrt(), 0.005);
    assert_warns(&terms, "2 modes");
    for estimator in ["mle", "full-rank"] {
        let even = model.replace("normal(1, 2)", "normal(0, 2)");
        let terms = file_fit(&table, &even, &format!("--estimator {estimator}"));
        assert!((number(&terms[0], "mean").abs() - 2.0).abs() < 0.2);
        assert_warns(&terms, "not identified");
    }
}

/// Rubin's (1981) eight schools. The moments are from a grid over mu and tau, with the schools
/// integrated out in closed form.
#[test]
fn a_hierarchy_is_sampled_by_chains_and_its_funnel_by_particles() {
    let schools = [
        (28, 15),
        (8, 10),
        (-3, 16),
        (7, 11),
        (-1, 9),
        (1, 11),
        (18, 10),
        (12, 18),
    ];
    let row = |(k, (y, s)): (usize, (i32, i32))| {
        format!("{y},{s},{}1{}\n", "0,".repeat(k), ",0".repeat(7 - k))
    };
    let table = format!(
        "y,s,a,b,c,d,e,f,g,h\n{}",
        String::from_iter(schools.into_iter().enumerate().map(row))
    );
    let model = |prior: &str, mean: &str| {
        format!(
            "param mu ~ normal(0, 5)\nparam tau ~ cauchy(0, 5) in 0..\nparam t[8] ~ {prior}\ninput s\ninput x[8]\nmodel y ~ normal({mean}, s)"
        )
    };
    let terms = file_fit(
        &table,
        &model("normal(0, 1)", "mu + tau * dot(t, x)"),
        "--draws 40000",
    );
    assert_posterior(&terms[0], 4.396_8, 3.317_7, 0.05);
    assert_posterior(&terms[1], 3.597_7, 3.22, 0.1);
    assert!(number(&terms[0], "r_hat") < 1.01);
    let centred = file_fit(
        &table,
        &model("normal(mu, tau)", "dot(t, x)"),
        "--draws 4000",
    );
    assert_posterior(&centred[0], 4.396_8, 3.317_7, 0.15);
    assert_posterior(&centred[1], 3.597_7, 3.22, 0.2);
    assert!(
        centred[0]["algorithm"]
            .as_str()
            .unwrap()
            .contains("particles")
    );
}

/// The posterior of a uniform's end under a flat prior is Pareto's, with the shape 10 − 1.
#[test]
fn a_posterior_with_an_edge_is_right() {
    let table = "y\n0.3\n1.1\n2\n0.7\n1.6\n0.2\n1.9\n1.2\n0.9\n0.5\n";
    let end = &file_fit(
        table,
        "param end ~ flat in 0..\nmodel y ~ uniform(0, end)",
        "",
    )[0];
    assert_posterior(end, 2.25, 0.25 * (9.0_f64 / 7.0).sqrt(), 0.15);
    assert!(end["elpd_loo"].is_null() && end["robust_sd"].is_null());
}

#[test]
fn leave_one_out_and_the_variational_fits_match_the_linear_models() {
    let table = format!(
        "x,y\n{}",
        String::from_iter((0..15).map(|i| format!("{},{}\n", i % 5, f64::from(i * i).sin())))
    );
    let model =
        "param b ~ normal(0, 1)\nparam a ~ normal(0, 1)\ninput x\nmodel y ~ normal(a + b * x, 1)";
    let twin = "--model linear --response y --set noise_var=1 --set prior_var=1";
    for (flags, column, tolerance) in [
        ("--set alpha=1", "elpd_loo", 0.1),
        ("--set alpha=0.3", "elpd_loo", 0.1),
        ("--estimator mean-field", "sd", 1e-5),
        ("--estimator mean-field", "elbo", 1e-6),
        ("--estimator posterior-mean", "mean", 0.002),
    ] {
        let exact = number(&fit(&table, &format!("{twin} {flags}"))[0], column);
        assert_near(&file_fit(&table, model, flags)[0], column, exact, tolerance);
    }
}

#[test]
fn what_cannot_be_fitted_gets_the_cause() {
    let logistic = POISSON.replace("poisson_log", "bernoulli_logit");
    let separated = "u,v,y\n-2,1,0\n-1,3,0\n1,2,1\n2,1,1\n3,5,1\n";
    let collinear = "u,v,y\n1,2,1\n2,4,0\n3,6,4\n4,8,2\n5,10,3\n";
    for (table, model, flags, cause) in [
        (
            separated,
            &logistic[..],
            "",
            "flat prior there is no posterior",
        ),
        (separated, &logistic, "--estimator mle", "separated"),
        (collinear, POISSON, "", "'b[1]', 'b[2]' are collinear"),
        (collinear, POISSON, "--estimator mle", "collinear"),
        (collinear, &logistic, "", "the response is 4"),
        (
            collinear,
            "param m ~ flat\ninput w\nmodel y ~ normal(m * w, 1)",
            "",
            "unknown column 'w'",
        ),
        (
            collinear,
            "param m ~ flat\nmodel z ~ normal(m, 1)",
            "",
            "--response",
        ),
        (
            collinear,
            "param m ~ flat\nmodel y ~ normal(m, 1)",
            "--predictors u",
            "vector input",
        ),
        (
            collinear,
            "param s ~ normal(0, 1)\nmodel y ~ normal(0, s)",
            "",
            "must be",
        ),
    ] {
        let message = attempt("fit", table, model, flags).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
