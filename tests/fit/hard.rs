//! `fit` on posteriors that a mode and its curvature do not describe.

use crate::model_files::{assert_posterior, file_fit, number};
use crate::program::{assert_near, assert_warns, output_in};

fn table(header: &str, rows: impl Iterator<Item = String>) -> String {
    format!("{header}\n{}\n", Vec::from_iter(rows).join("\n"))
}

/// The values are by quadrature.
#[test]
fn a_mode_far_in_the_priors_tail_is_found() {
    let table = include_str!("../reference/hard/far-cluster.csv");
    let model = include_str!("../reference/hard/far-cluster.model");
    for seed in 1..=3 {
        let terms = file_fit(table, model, &format!("--seed {seed} --draws 4000"));
        assert_near(&terms[0], "mean", 0.114, 0.005);
        assert_near(&terms[1], "mean", 58.11, 0.04);
        assert_near(&terms[1], "sd", 0.57, 0.03);
        assert_near(&terms[0], "log_evidence", -140.09, 0.03);
        assert_eq!(terms[0]["converged"], true);
    }
    // The mean of the three far values.
    assert_near(
        &file_fit(table, model, "--estimator mle")[1],
        "mean",
        58.886_67,
        1e-3,
    );
}

#[test]
fn a_posterior_against_a_moving_edge_converges() {
    let table = include_str!("../reference/hard/uniform-edge.csv");
    let model = include_str!("../reference/hard/uniform-edge.model");
    let end = &file_fit(table, model, "--strict")[0];
    assert_posterior(end, 662.3, 58.2, 0.05);
    assert_eq!(end["warnings"], "");
    // The exact confidence interval is from the largest value × (1 − p)^(−1/12).
    let end = &file_fit(table, model, "--estimator mle")[0];
    assert_near(end, "mean", 608.9, 0.05);
    assert_near(end, "sd", 60.6, 6.0);
    assert_near(end, "upper", 608.9 * 0.025_f64.powf(-1.0 / 12.0), 15.0);
}

#[test]
fn the_mle_of_two_edges_is_the_samples_range() {
    let table = table(
        "y",
        (0..40).map(|i| format!("{}", 3.0 + f64::from(i * 7 % 40) / 20.0)),
    );
    let model = "param a ~ normal(0, 5)\nparam w ~ lognormal(0, 1)\nmodel y ~ uniform(a, a + w)";
    let terms = file_fit(&table, model, "--estimator mle --draws 2000");
    assert_near(&terms[0], "mean", 3.0, 1e-3);
    assert_near(&terms[1], "mean", 1.95, 1e-3);
}

#[test]
fn the_narrow_peak_of_a_periodic_signal_is_found() {
    let row = |i: i32| {
        let x = 50.0 + 50.0 * f64::from(i * i).sin();
        format!(
            "{x},{}",
            1.5 * (27.3 * x).sin() + 0.3 * f64::from(i * i * i).cos()
        )
    };
    let table = table("x,y", (1..=30).map(row));
    let model = "param w ~ uniform(0.5, 40)\nparam a ~ normal(0, 2)\ninput x\nmodel y ~ normal(a * sin(w * x), 0.3)";
    for estimator in ["tempered", "mle"] {
        let terms = file_fit(
            &table,
            model,
            &format!("--estimator {estimator} --draws 2000"),
        );
        assert_near(&terms[0], "mean", 27.3, 0.003);
        assert!(number(&terms[0], "sd") < 0.003);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.model"), model).unwrap();
    let report = output_in(
        folder.path(),
        "fit - --model own.model --estimator mle",
        &table,
    );
    assert!(String::from_utf8_lossy(&report.stdout).contains("apart in 'w'"));
}

/// a² + b² is within about 0.01 of 1, and by symmetry each has half of that.
#[test]
fn a_ring_is_sampled_all_the_way_round() {
    let table = table("y", (0..100).map(|i| ["0.9", "1.1"][i % 2].into()));
    let model = "param a ~ normal(0, 1)\nparam b ~ normal(0, 1)\nmodel y ~ normal(a^2 + b^2, 0.1)";
    for term in file_fit(&table, model, "--strict") {
        assert_posterior(&term, 0.0, 0.5_f64.sqrt(), 0.04);
        // The prior's density of a² + b² at 1, times the likelihood's integral along it.
        let peak = -100.0 * (0.5 + (0.1 * std::f64::consts::TAU.sqrt()).ln());
        let expected = peak - 0.5 + (0.5 * 0.01 * std::f64::consts::TAU.sqrt()).ln();
        assert_near(
            &term,
            "log_evidence",
            expected,
            4.0 * number(&term, "log_evidence_se"),
        );
    }
}

/// With a flat prior on the centre, nothing can replace the chains, and the funnel defeats them.
#[test]
fn a_fit_that_did_not_converge_says_so_and_fails_when_strict() {
    let folder = tempfile::tempdir().unwrap();
    let model = "param mu ~ flat\nparam tau ~ lognormal(0, 4)\nparam t[4] ~ normal(mu, tau)\nmodel y ~ normal(sum(t), 10)";
    std::fs::write(folder.path().join("funnel.model"), model).unwrap();
    for (flag, code) in [("", 0), ("--strict", 1)] {
        let command = format!("fit - --model funnel.model --draws 1000 --format json {flag}");
        let output = output_in(folder.path(), &command, "y\n1\n5\n-3\n");
        let terms: Vec<serde_json::Value> = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (output.status.code(), &terms[0]["converged"]),
            (Some(code), &false.into())
        );
        assert_warns(&terms, "did not converge");
    }
}
