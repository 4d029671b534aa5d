//! The shortcuts for long tables, against routes that take none.

use crate::model_files::{attempt, file_fit, number};
use crate::program::{assert_near, fit, rows};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// x is standard normal, and y comes from it and from another such draw.
fn table(count: usize, response: impl Fn(f64, f64) -> f64) -> String {
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut row = |_| {
        let x = random.sample(StandardNormal);
        format!("{x:.4},{:.4}\n", response(x, random.sample(StandardNormal)))
    };
    format!("x,y\n{}", String::from_iter((0..count).map(&mut row)))
}

#[test]
fn an_interpolated_posterior_matches_the_built_in_one() {
    let table = table(6_000, |x, noise| f64::from(x + 1.7 * noise > 2.0));
    let model = "param b ~ normal(0, 1)\nparam a ~ normal(0, 1)\ninput x\nmodel y ~ bernoulli_logit(a + b*x)";
    let flags = "--set alpha=0.5 --draws 4000";
    let built_in = fit(
        &table,
        &format!("--model logistic --response y --set prior_var=1 {flags}"),
    );
    for (term, other) in file_fit(&table, model, flags).iter().zip(&built_in) {
        let sd = number(other, "sd");
        assert_near(term, "mean", number(other, "mean"), 0.01 * sd);
        // Four Monte Carlo errors of an sd from 4,000 draws. The evidence is far more precise.
        assert_near(term, "sd", sd, 4.0 * sd / 8_000_f64.sqrt());
        assert_near(term, "log_evidence", number(other, "log_evidence"), 0.0005);
    }
}

#[test]
fn rows_scored_by_two_moments_add_up_to_the_exact_score() {
    let table = table(6_000, |x, noise| x + noise) + "40,43\n";
    let model =
        "param b ~ normal(0, 1)\nparam a ~ normal(0, 1)\ninput x\nmodel y ~ normal(a + b*x, 1)";
    let exact = fit(
        &table,
        "--model linear --response y --set noise_var=1 --set prior_var=1 --set alpha=1",
    );
    let found = file_fit(&table, model, "--set alpha=1");
    // The last row alone has a p_loo of about 1.5, and is scored on 2,500 draws.
    for column in ["elpd_loo", "p_loo"] {
        assert_near(&found[0], column, number(&exact[0], column), 0.25);
    }
}

#[test]
fn a_mode_that_the_first_search_misses_is_found_through_a_sketch() {
    let table = table(5_000, |x, noise| x * x - 4.0 + noise);
    let model = "param a ~ normal(1, 2)\nparam b ~ normal(0, 2)\nparam s ~ lognormal(0, 1)\ninput x\nmodel y ~ student_t(30, b*x*x - a*a, s)";
    let terms = file_fit(&table, model, "--draws 4000");
    // The modes at ±2 have the prior's odds, e to 1.
    assert_near(&terms[0], "mean", 2.0 * 0.5_f64.tanh(), 0.03);
}

#[test]
fn quick_refits_choose_the_alphas_of_the_exact_ones() {
    let table = table(5_000, |x, noise| x + 2.0 * noise);
    let model =
        "param b ~ normal(0, 1)\nparam a ~ normal(0, 1)\ninput x\nmodel y ~ normal(a + b*x, 1)";
    let methods = "--methods sandwich,coverage,loo";
    let linear = "temper {} --model linear --response y --set noise_var=1 --set prior_var=1";
    let exact = rows(&table, &format!("{linear} {methods}"));
    let found = attempt("temper", &table, model, methods).unwrap();
    for ((found, exact), share) in found.iter().zip(&exact).zip([1e-6, 0.01, 0.2]) {
        assert_near(
            found,
            "alpha",
            number(exact, "alpha"),
            share * number(exact, "alpha"),
        );
    }
}
