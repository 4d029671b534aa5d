//! The user's own curves and claims, and settings that move with n.

use crate::folder::{Folder, Row, assert_holds, columns, number, rows_of};
use crate::plot::carried;

const MAIN_THEOREM: &str = "'renyi <= (order*llr + mi/n)/(1-order)'";

/// The exit code and the standard output of `check`.
fn check(flags: &str) -> (i32, String) {
    let output = Folder::new().output(&format!("check {flags}"));
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

/// Expects a counterexample, and that the command under it shows it again.
#[track_caller]
fn refuted(flags: &str) -> String {
    let (code, text) = check(&format!("--search {flags}"));
    assert_eq!(code, 1, "{text}");
    let (_, again) = text.split_once("mib-tui check ").unwrap();
    assert_eq!(check(again).0, 1, "{again}");
    text
}

fn series<'a>(rows: &'a [Row], key: &str) -> Vec<&'a Row> {
    rows.iter().filter(|row| row["series"] == key).collect()
}

fn plotted(folder: &Folder, flags: &str) -> Vec<Row> {
    folder.rows(&format!("plot -o - {flags}"))
}

#[test]
fn the_rate_without_a_constant_is_refuted_by_the_default_model() {
    assert_holds(
        &refuted("--claim 'kl <= d/n'"),
        "gaussian, tempered|n = 1000|0.00749 against 0.005 (exact)",
    );
}

#[test]
fn the_gaussian_information_holds_until_the_posterior_is_approximated() {
    let claim = "--claim 'mi <= d/2*log(1+alpha)'";
    let (code, text) = check(&format!(
        "{claim} --model gaussian --estimator tempered --search --seconds 4"
    ));
    assert_eq!(code, 0, "{text}");
    assert_holds(&text, "Not refuted|settings|came closest");
    assert!(
        !text.contains("proved") && !text.contains("order="),
        "{text}"
    );
    assert_eq!(
        check(&format!(
            "{claim} --model correlated --estimator mean-field"
        ))
        .0,
        1
    );
    assert_holds(&refuted(claim), "(exact)");
}

#[test]
fn the_main_theorem_is_never_refuted() {
    for seed in 1..=20 {
        let model = ["gaussian", "bernoulli", "poisson", "correlated"][seed % 4];
        let (code, text) = check(&format!(
            "--claim {MAIN_THEOREM} --model {model} --seed {seed} --reps 200"
        ));
        assert!(
            code == 0 && text.contains("simulated") && text.contains("Not refuted"),
            "{text}"
        );
    }
    let (code, text) = check(&format!("--claim {MAIN_THEOREM} --search --seconds 4"));
    assert!(code == 0 && text.contains("Not refuted"), "{text}");
}

#[test]
fn the_main_theorem_with_half_the_information_is_refuted() {
    refuted(&format!(
        "--claim {}",
        MAIN_THEOREM.replace("mi/n", "mi/(2*n)")
    ));
}

#[test]
fn a_search_keeps_what_is_set_and_makes_no_model_wrong_unless_asked() {
    assert_holds(
        &refuted("--claim 'kl <= d/n' --set alpha=0.3 --set d=2 --n 77"),
        "α = 0.3|d = 2|n = 77",
    );
    // The MLE's error is φ·d/n.
    let flags =
        "--claim 'sq_error <= noise_var*d/n' --model gaussian --estimator mle --n 10 --reps 0";
    assert_eq!(check(&format!("{flags} --search --seconds 2")).0, 0);
    assert_holds(&refuted(&format!("{flags} --wrong-models")), "dispersion");
}

#[test]
fn a_simulated_counterexample_is_confirmed_on_a_fresh_seed() {
    let text = refuted("--claim 'loss_q95 <= 1.5*kl' --model gaussian --loss kl --seed 7");
    assert_holds(&text, "fresh seed|--seed 8");
}

#[test]
fn absent_and_infinite_sides_have_their_verdicts() {
    for (claim, code, verdict, note) in [
        ("mi <= 3", 1, "violated", "infinite"),
        ("kl <= mi", 0, "holds", "vacuous"),
        ("3 >= mi", 1, "violated", "infinite"),
        ("mi - mi <= 1", 0, "not applicable", "undefined"),
        ("gen_gap <= 1", 0, "not applicable", "gen_gap"),
        ("kl <= corr", 0, "not applicable", "no parameter corr"),
        ("kl == d/(2*n)", 0, "holds", "not refuted"),
        ("kl == d/n", 1, "violated", ""),
    ] {
        let flags = "--model gaussian --estimator mle --n 10 --reps 0 --format csv";
        let (found, text) = check(&format!("--claim '{claim}' {flags}"));
        let rows = rows_of(&text);
        assert_eq!(
            (found, columns(&rows, &["verdict"])),
            (code, vec![verdict.into()]),
            "{claim}"
        );
        assert_holds(&rows[0]["note"], note);
    }
}

#[test]
fn a_curve_is_a_row_whose_error_respects_the_covariance() {
    let rows = Folder::new().rows(
        "run --n 100 --reps 500 --quantities bound_mi --curve 'Theorem 2 = 4*d/(alpha*n)' \
         --curve 'again = (order*llr + mi/n)/(1-order)'",
    );
    assert_eq!(
        columns(&rows[2..3], &["quantity", "method", "value"]),
        ["Theorem 2 exact 0.4"]
    );
    for (own, built_in) in rows[3..].iter().zip(&rows) {
        assert!((number(own, "value") / number(built_in, "value") - 1.0).abs() < 1e-12);
    }
    assert!((number(&rows[4], "se") / number(&rows[1], "se") - 1.0).abs() < 1e-9);
}

#[test]
fn a_curves_error_is_its_spread_over_seeds() {
    let rows = Folder::new().rows(
        "run --n 10 --reps 200 --quantities kl --sweep seed=1..300 --curve 'r = log(kl)/llr^2'",
    );
    let own = Vec::from_iter(
        rows.iter()
            .filter(|row| row["quantity"] == "r" && row["method"] == "simulated"),
    );
    let mean = |of: &dyn Fn(&Row) -> f64| own.iter().map(|row| of(row)).sum::<f64>() / 300.0;
    let centre = mean(&|row| number(row, "value"));
    let spread = mean(&|row| (number(row, "value") - centre).powi(2)).sqrt();
    let claimed = mean(&|row| number(row, "se").powi(2)).sqrt();
    // Four standard errors of a spread from 300 values.
    assert!(
        (spread / claimed - 1.0).abs() < 4.0 / 600f64.sqrt(),
        "{spread} {claimed}"
    );
}

#[test]
fn curves_are_drawn_and_their_export_rebuilds_them() {
    let folder = Folder::new();
    folder.write("nuts.csv", "n,value,se\n10,0.5,0.01\n50,0.1,0.002\n");
    let flags = "--n 10,100 --reps 0 --curve '=A & <b>_1$ = d/n' --curve nuts.csv";
    let rows = plotted(&folder, flags);
    let own = |key| {
        columns(
            &Vec::from_iter(series(&rows, key).into_iter().cloned()),
            &["label", "x", "y", "se"],
        )
    };
    assert_eq!(own("curve_1")[0], "'=A & <b>_1$ 10.0 0.5 ");
    assert_eq!(
        own("curve_2"),
        ["nuts 10.0 0.5 0.01", "nuts 50.0 0.1 0.002"]
    );
    folder.run(&format!("plot {flags} -o a.svg"));
    assert_holds(&folder.text("a.svg"), "=A &amp; &lt;b&gt;_1$");
    let command = carried(&folder.bytes("a.svg"), "svg");
    let first = folder.text("a.svg");
    std::fs::remove_file(folder.path("a.svg")).unwrap();
    folder.run(command.trim_start_matches("mib-tui "));
    assert_eq!(folder.text("a.svg"), first);
}

#[test]
fn a_mistake_in_a_formula_is_shown_at_its_place() {
    let folder = Folder::new();
    for (flags, cause, excerpt) in [
        (
            "run --curve 'mine = 4*d/(alpa*n)'",
            "did you mean 'alpha'",
            "  mine = 4*d/(alpa*n)\n              ^^^^",
        ),
        (
            "check --claim 'kl <= 2 d'",
            "written with *",
            "  kl <= 2 d\n          ^",
        ),
        ("check --claim 'kl = d/n'", "<=", "  kl = d/n\n     ^"),
        (
            "run --set 'd=sqrt(m)'",
            "unknown name 'm'",
            "  sqrt(m)\n       ^",
        ),
    ] {
        let output = folder.output(flags);
        assert_eq!(output.status.code(), Some(2));
        assert_holds(
            &String::from_utf8_lossy(&output.stderr),
            &format!("{cause}|{excerpt}"),
        );
    }
    folder.assert_refuses("run --curve 'kl = 1/n'", "already names");
    folder.assert_refuses("run --curve a=n --curve a=d", "two curves");
    folder.assert_refuses("check --search", "needs a claim");
}

#[test]
fn a_moving_setting_gives_the_rows_of_its_numbers() {
    let folder = Folder::new();
    let moving = "--set 'd=sqrt(n)' --set 'alpha=1/d' --reps 50";
    let typed = [(10, 3), (400, 20)].map(|(n, d)| {
        folder.rows(&format!(
            "run --n {n} --set d={d} --set alpha={} --reps 50",
            1.0 / f64::from(d)
        ))
    });
    assert_eq!(
        folder.rows(&format!("run --n 10,400 {moving}")),
        typed.concat()
    );

    let chart = plotted(&folder, &format!("--n 10,400 --loss sq_error {moving}"));
    for (rows, guide) in typed.iter().zip([0.3, 0.05]) {
        let height = |key| {
            let mut points = series(&chart, key).into_iter();
            number(
                points
                    .find(|row| number(row, "x") == number(&rows[0], "n"))
                    .unwrap(),
                "y",
            )
        };
        let losses = rows.iter().filter(|row| row["quantity"] == "sq_error");
        assert!(
            losses
                .map(|row| number(row, "value"))
                .eq([height("sq_error"), height("simulated")])
        );
        assert!((height("rate_d_n") - guide).abs() < 1e-15);
    }
}

#[test]
fn a_caption_allows_for_moving_settings() {
    let caption = |setting: &str| {
        let rows = plotted(
            &Folder::new(),
            &format!("--loss sq_error --n 100..1e5 --reps 300 --set '{setting}'"),
        );
        series(&rows, "note")[0]["note"].clone()
    };
    // The error is (1 + 1/α)·d/n.
    assert_holds(&caption("d=sqrt(n)"), "settles near 3·d/n");
    assert_holds(&caption("alpha=1/sqrt(n)"), "neither d/n");
}

#[test]
fn a_moving_setting_is_refused_at_the_size_where_it_leaves_its_range() {
    let folder = Folder::new();
    folder.assert_refuses(
        "run --n 10,100,1000 --set alpha=n/50",
        "n = 100,|alpha must be",
    );
    folder.assert_refuses("plot -o a.svg --n 10..1e9 --set d=n", "at n = |d must be");
    folder.assert_refuses("run --set alpha=order --set order=alpha", "leads back");
}
