//! Textbook formulas at the edge of their ranges, against quadrature and SciPy.

use crate::model_files::{assert_posterior, attempt, file_fit, number};
use crate::program::{assert_near, assert_warns, output_in};
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fit/formulas");

fn text(name: &str) -> String {
    std::fs::read_to_string(Path::new(FOLDER).join(name)).unwrap()
}

fn tried(command: &str, name: &str, flags: &str) -> Result<Vec<Value>, String> {
    let [table, model] = ["csv", "model"].map(|kind| text(&format!("{name}.{kind}")));
    attempt(command, &table, &model, flags)
}

/// The terms of a fit with no warning about its sampler.
#[track_caller]
fn fitted(name: &str, flags: &str) -> Vec<Value> {
    let terms = tried("fit", name, flags).unwrap();
    let warnings = terms[0]["warnings"].as_str().unwrap();
    assert!(!warnings.contains("converge"), "{warnings}");
    terms
}

/// The right values are known to three digits.
#[track_caller]
fn assert_term(term: &Value, mean: f64, sd: f64) {
    assert_near(term, "mean", mean, 4.0 * number(term, "se") + 0.01 * sd);
    assert_near(term, "sd", sd, 0.05 * sd);
}

fn simulated(name: &str, flags: &str) -> Value {
    let command = format!("run --model {name}.model {flags} --format json");
    let output = output_in(Path::new(FOLDER), &command, "");
    assert!(output.status.success(), "{output:?}");
    let rows: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let row = rows.into_iter().find(|row| row["method"] == "simulated");
    row.unwrap()
}

#[test]
fn a_negative_binomial_regression_has_its_mle() {
    let terms = fitted("negbin-mle", "--estimator mle");
    for (term, expected) in terms.iter().zip([1.46652, 0.51023, 4.1371]) {
        assert_near(term, "mean", expected, 1e-4);
    }
    assert_near(&terms[0], "log_likelihood", -121.2592, 1e-4);
    assert!(number(&tried("temper", "negbin-mle", "").unwrap()[0], "alpha") > 0.0);
}

#[test]
fn a_negative_binomial_law_tends_to_poissons() {
    let terms = fitted("negbin-near-poisson", "");
    assert_term(&terms[0], 8.311, 0.546);
    assert_term(&terms[1], 0.078, 0.059);
    assert_near(&terms[0], "elpd_loo", -68.54, 0.06);
}

#[test]
fn students_law_tends_to_the_normal() {
    let term = &fitted("student-huge-nu", "")[0];
    assert_term(term, 2.9575, 0.224);
    assert_near(term, "log_evidence", -30.9175, 0.005);
    assert_near(term, "elpd_loo", -28.0, 0.06);
    // Half of the squared error (25² / 50 + 0.5²) / 26² + 1 / 26.
    let kl = simulated("student-run", "--n 50 --reps 200 --quantities kl");
    assert_near(&kl, "value", 0.028_66, 4.0 * number(&kl, "se"));
}

#[test]
fn a_row_with_no_exposure_is_ordinary() {
    assert_posterior(
        &fitted("zero-exposure", "")[0],
        29.0 / 14.0,
        29_f64.sqrt() / 14.0,
        0.03,
    );
    let mle = &fitted("zero-exposure", "--estimator mle")[0];
    assert_near(mle, "mean", 27.0 / 13.0, 1e-6);
    let error = simulated(
        "zero-exposure-run",
        "--n 50 --reps 100 --quantities sq_error",
    );
    // (1 + 1/α)·θ₀/(n·E t), to first order.
    assert_near(&error, "value", 0.06, 0.002 + 4.0 * number(&error, "se"));
    assert!(!error.to_string().contains("identified"), "{error}");
}

#[test]
fn a_root_at_zero_has_a_slope() {
    assert_term(&fitted("root-at-zero", "")[0], 4.050, 0.152);
}

#[test]
fn a_chance_that_rounds_to_one_is_fitted() {
    let terms = fitted("cloglog", "");
    assert_term(&terms[0], -4.310, 0.762);
    assert_term(&terms[1], 1.247, 0.216);
    assert_near(
        &fitted("cloglog", "--estimator mle")[1],
        "mean",
        1.224_306,
        1e-5,
    );
    let kl = simulated("probit", "--n 30 --reps 32 --quantities kl");
    // From raw observations and importance sampling, with a standard error of 0.003.
    assert_near(&kl, "value", 0.158, 4.0 * number(&kl, "se").hypot(0.003));
}

#[test]
fn overflow_far_in_the_prior_is_no_reason_to_refuse() {
    let terms = fitted("hill", "");
    assert_term(&terms[0], 2.287, 0.193);
    assert_term(&terms[1], 1.487, 0.173);
    let tanh = "param b ~ lognormal(0, 2)\ninput dose\nmodel y ~ normal((exp(b * dose) - 1) / (exp(b * dose) + 1), 0.05)";
    assert!(attempt("fit", &text("hill.csv"), tanh, "--draws 500").is_ok());
}

#[test]
fn censored_rows_are_accepted_in_any_order() {
    let table = text("censored.csv");
    let mut lines = Vec::from_iter(table.lines());
    lines[1..].reverse();
    let readable = "param s ~ flat in 0..\nparam k ~ flat in 0..\ninput died\nlet log_survival = -(t / s)^k\n\
        let log_hazard = log(k / s) + (k - 1) * log(t / s)\nmodel t ~ log_density(died * log_hazard + log_survival) in 0..";
    for (table, model) in [
        (&table, &*text("censored.model")),
        (&lines.join("\n"), readable),
    ] {
        let terms = file_fit(table, model, "--estimator mle");
        assert_near(&terms[0], "mean", 9.74492, 1e-4);
        assert_near(&terms[1], "mean", 1.39794, 1e-4);
        assert_near(&terms[0], "log_likelihood", -97.2181, 1e-4);
    }
    let both = "censored.csv --model censored.model";
    for command in ["fit --estimator mle", "temper"] {
        let output = output_in(Path::new(FOLDER), &format!("{command} {both}"), "");
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let said = Vec::from_iter(said.split_whitespace()).join(" ");
        assert!(
            output.status.success() && said.contains("died = 0: those are taken as censored"),
            "{said}"
        );
    }
    let what_if = output_in(Path::new(FOLDER), &format!("run --data {both}"), "");
    assert_eq!(what_if.status.code(), Some(2));
}

#[test]
fn group_effects_keep_every_label() {
    let reduced = fitted("groups", "--predictors school --draws 500");
    assert_warns(&reduced, "pass --no-baseline school");
    let terms = fitted("groups", "--predictors school --no-baseline school");
    assert_eq!(
        (
            terms.len(),
            &terms[0]["warnings"].to_string().contains("baseline")
        ),
        (7, &false)
    );
    assert_term(&terms[0], 5.117, 0.418);
}

#[test]
fn a_refusal_names_its_cause() {
    let refusal =
        |table: &str, model: &str| attempt("fit", table, model, "--estimator mle").unwrap_err();
    let cases = [
        (
            tried("fit", "gamma-zero", "").unwrap_err(),
            "gamma cannot give the response 0 in line 4",
        ),
        (
            refusal("y\n1\n", &text("dnorm.model")),
            "BUGS and JAGS take a precision",
        ),
        (
            refusal("t,y\n1,2\n\n0,3\n", &text("zero-exposure.model")),
            "poisson cannot give the response 3 in line 4 of the table at t = 0",
        ),
        (
            refusal(
                "y\n1\n0\n",
                "param k ~ flat in 0..\nmodel y ~ weibull(k, 1)",
            ),
            "response 0 in line 3",
        ),
        (
            refusal(
                "y\n1\n-2\n",
                "param k ~ flat in 0..\nmodel y ~ uniform(0, k)",
            ),
            "is -2 in line 3",
        ),
        (
            refusal("y\n1\n2\n", "param u ~ flat\nmodel y ~ bernoulli_logit(u)"),
            "pass --event 2",
        ),
        (
            refusal(
                "y\n1\n2\n4\n",
                "param a ~ flat\nparam b ~ flat\nmodel y ~ normal(a + b, 1)",
            ),
            "the parameters 'a', 'b' are collinear",
        ),
        (
            refusal(
                "dose,y\n1,2\n",
                "param b ~ flat\nmodel y ~ normal(b * dose, 1)",
            ),
            "declare it with `input dose`",
        ),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn equal_formulas_give_equal_fits() {
    let forms: [&[&str]; 5] = [
        &[
            "binomial(20, inv_logit(h * (log(x) - log(k))))",
            "binomial(20, x^h / (k^h + x^h))",
            "binomial(20, 1 / (1 + (k / x)^h))",
            "binomial(20, 1 - 1 / (1 + pow(x / k, h)))",
            "binomial(20, exp(h * log(x / k)) / (1 + exp(h * log(x / k))))",
        ],
        &[
            "binomial(20, 1 - exp(-(x / k)^h))",
            "binomial(20, -expm1(-exp(h * (log(x) - log(k)))))",
            "binomial(20, 1 - exp(-x^h)^(k^-h))",
        ],
        &[
            "binomial(20, Phi(h * log(x / k)))",
            "binomial(20, 1 - Phi(h * log10(k / x) * log(10)))",
        ],
        &[
            "poisson(k * x^h)",
            "poisson_log(log(k) + h * log(x))",
            "neg_binomial_2(sqrt(square(k) * x^(2 * h)), 1e18)",
        ],
        &[
            "normal(k * x^h, 4)",
            "student_t(1e18, exp(log(k) + h * log(x)), 4)",
            "log_density(-square(y - k * pow(x, h)) / 32 - log(4 * sqrt(2 * pi()))) in -inf..inf",
        ],
    ];
    let mut random = mib_tui::Generator::seed_from_u64(1);
    for _ in 0..3 {
        let (middle, slope) = (random.random_range(0.5..3.0), random.random_range(1.0..3.0));
        let row = |x: f64| {
            let chance = 1.0 / (1.0 + f64::powf(middle / x, slope));
            let count = (0..20).filter(|_| random.random::<f64>() < chance).count();
            format!("{x},{count}\n")
        };
        let table = format!(
            "x,y\n{}",
            [0.0, 0.3, 0.7, 1.0, 2.0, 4.0, 9.0, 30.0].map(row).concat()
        );
        for laws in forms {
            let fits = laws.iter().map(|law| {
                let model = format!(
                    "param k ~ lognormal(0, 1)\nparam h ~ lognormal(0, 1)\ninput x\nmodel y ~ {law}"
                );
                attempt("fit", &table, &model, "--estimator mle").expect(law)
            });
            let fits = Vec::from_iter(fits);
            for (term, first) in fits[1..].iter().flat_map(|fit| fit.iter().zip(&fits[0])) {
                let sd = number(first, "sd");
                assert_near(term, "mean", number(first, "mean"), 1e-4 * sd);
                assert_near(term, "sd", sd, 1e-3 * sd);
                assert_near(
                    term,
                    "log_likelihood",
                    number(first, "log_likelihood"),
                    1e-7,
                );
            }
        }
    }
}
