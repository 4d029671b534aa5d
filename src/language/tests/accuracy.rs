//! Laws and links keep their digits at the ends of every range, against values in high precision.

use super::instance;
use crate::language::Instance;
use crate::language::laws::{Domain, LAWS, Law};
use crate::numerics::assert_close;
use crate::numerics::cancel::Cancel;
use crate::numerics::special::normal_cdf;

fn numbers(text: &str) -> Vec<f64> {
    text.split(' ').map(|word| word.parse().unwrap()).collect()
}

/// The law with a parameter for each argument that can be one, and those arguments.
fn model_of(name: &str, arguments: &str) -> (Instance, Vec<f64>) {
    let (mut declared, mut names, mut theta) = (String::new(), vec![], vec![]);
    let domains = Law::named(name).unwrap().arguments;
    for (k, (value, (_, domain))) in numbers(arguments).into_iter().zip(domains).enumerate() {
        if *domain == Domain::Count {
            names.push(value.to_string());
        } else {
            declared += &format!("param a{k} ~ flat; ");
            names.push(format!("a{k}"));
            theta.push(value);
        }
    }
    let call = format!("{name}({})", names.join(", "));
    (instance(&format!("{declared}model y ~ {call}")), theta)
}

/// The log-likelihood and its gradient: of one row, and as the mean of a sum over copies of it.
fn both_ways(model: &Instance, theta: &[f64], row: &[f64]) -> [Vec<f64>; 2] {
    const COPIES: usize = 17;
    let rows = |count| Vec::from_iter(row.iter().map(|&cell| vec![cell; count]));
    let thetas = Vec::from_iter(theta.iter().map(|&x| vec![x]));
    let data = model.observe(&rows(COPIES));
    let sums = (model.likelihood).values_and_gradients(&data, &thetas, &Cancel::default());
    [
        [
            model.row_log_likelihoods(theta, &rows(1)),
            model.row_gradients(theta, &rows(1)).concat(),
        ]
        .concat(),
        sums.iter().map(|sum| sum[0] / COPIES as f64).collect(),
    ]
}

/// The cells of a table that has every law.
fn table(text: &str) -> Vec<Vec<&str>> {
    let rows = Vec::from_iter(text.lines().skip(1).map(|line| line.split(',').collect()));
    let has = |law: &&Law| rows.iter().any(|row: &Vec<&str>| row[0] == law.names[0]);
    assert!(LAWS.iter().all(has));
    rows
}

/// A slope is taken in the argument's logarithm. The slack is what 1e-13 of an argument changes.
#[test]
fn densities_and_gradients_keep_their_digits() {
    let mut wrong = Vec::new();
    for row in table(include_str!("../../../tests/reference/densities.csv")) {
        let (model, theta) = model_of(row[0], row[1]);
        for mut found in both_ways(&model, &theta, &numbers(row[2])) {
            (found[1..].iter_mut().zip(&theta)).for_each(|(slope, x)| *slope *= x);
            let is_right = |((found, expected), slack): ((&f64, f64), f64)| {
                (found - expected).abs() <= 1e-11 * (1.0 + expected.abs()) + slack
            };
            let mut pairs = found.iter().zip(numbers(row[3])).zip(numbers(row[4]));
            if !pairs.all(is_right) {
                wrong.push(format!("{row:?}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Four digits, or the rounding of one nat: a divergence of 1e-13 can be the difference of two near 1.
#[test]
fn divergences_keep_their_digits() {
    let mut wrong = Vec::new();
    for row in table(include_str!("../../../tests/reference/divergences.csv")) {
        let [(model, fitted), (_, truth)] = [row[1], row[2]].map(|text| model_of(row[0], text));
        let [fitted, truth] = [fitted, truth].map(|theta| model.model.cases(&theta, &[]));
        let gap = fitted.at(0).gap_from(&truth.at(0), 0.3);
        let is_right = |(found, expected): (f64, f64)| {
            (found - expected).abs() <= 1e-4 * expected + 2.0 * f64::EPSILON
        };
        let mut pairs = [gap.kl, gap.renyi].into_iter().zip(numbers(row[3]));
        if !pairs.all(is_right) {
            wrong.push(format!("{row:?}: {gap:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_chance_keeps_its_logarithm_however_it_is_written() {
    type Logs = fn(f64) -> [f64; 2];
    let logistic: Logs = |u| [u, -u].map(|u| u.min(0.0) - (-u.abs()).exp().ln_1p());
    let gumbel: Logs = |u| match u < -40.0 {
        true => [u, -u.exp()],
        false => [(-(-u.exp()).exp_m1()).ln(), -u.exp()],
    };
    let normal: Logs = |u| [u / 20.0, -u / 20.0].map(|z| normal_cdf(z).ln());
    let forms = [
        ("inv_logit(u)", logistic),
        ("1 / (1 + exp(-u))", logistic),
        ("exp(u) / (1 + exp(u))", logistic),
        ("1 - 1 / (exp(u) + 1)", logistic),
        ("(1 + exp(-u))^-1", logistic),
        ("1 - inv_logit(-u)", logistic),
        ("0.5 + 0.5 * tanh(u / 2)", logistic),
        ("2^u / (2^u + (2 / exp(1))^u)", logistic),
        ("1 - exp(-exp(u))", gumbel),
        ("-expm1(-exp(u))", gumbel),
        ("1 - exp(-x * exp(u))", gumbel),
        ("1 - (1 - inv_logit(0))^(exp(u) / log(2))", gumbel),
        ("Phi(u / 20)", normal),
        ("1 - Phi(-u / 20)", normal),
    ];
    for (chance, logs) in forms {
        for law in ["bernoulli(", "binomial(1, "] {
            let model = instance(&format!(
                "param b ~ flat; input x; let u = b * x; model y ~ {law}{chance})"
            ));
            for (u, no) in [-700.0, -50.0, -0.3, 4.0, 50.0, 700.0]
                .map(|u| [(u, 0), (u, 1)])
                .concat()
            {
                let slope = (logs(u + 1e-5)[no] - logs(u - 1e-5)[no]) / 2e-5;
                for found in both_ways(&model, &[u], &[1.0, 1.0 - no as f64]) {
                    let is_near = |x: f64, y: f64, share| (x - y).abs() <= share * (1.0 + y.abs());
                    assert!(
                        is_near(found[0], logs(u)[no], 1e-12) && is_near(found[1], slope, 1e-6),
                        "{law}{chance}) at {u}, {no}: {found:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn rows_at_the_edge_are_ordinary() {
    let normal = -0.5 * std::f64::consts::TAU.ln();
    let cases = [
        ("poisson(a * x)", 0.0, 0.0),
        ("poisson(a * x + h * x^2)", 0.0, 0.0),
        ("poisson(a * x^h)", 0.0, 0.0),
        ("neg_binomial_2(a * x, h)", 0.0, 0.0),
        ("mixture(0.3, bernoulli(0), poisson(a * x))", 0.0, 0.0),
        ("bernoulli(1 - exp(-a * x))", 0.0, 0.0),
        ("bernoulli(exp(-a * x))", 1.0, 0.0),
        ("binomial(9, x^h / (a^h + x^h))", 0.0, 0.0),
        ("binomial(9, 1 / (1 + (a / x)^h))", 0.0, 0.0),
        ("binomial(9, 1 / (1 + (x / a)^h))", 9.0, 0.0),
        ("binomial(9, 1 / (1 + a / x))", 0.0, 0.0),
        ("binomial(9, inv_logit(a + h * log(x)))", 0.0, 0.0),
        ("binomial(9, Phi(a + h * log(x)))", 0.0, 0.0),
        ("binomial(9, 1 - (1 + x / a)^-h)", 0.0, 0.0),
        ("binomial(x, inv_logit(a))", 0.0, 0.0),
        ("normal(sqrt(a * x), 1)", 1.0, normal - 0.5),
        ("normal((a * x)^0.3, 1)", 1.0, normal - 0.5),
        ("normal(1 / (1 + (a / x)^h), 1)", 1.0, normal - 0.5),
        ("normal(x^h / (a^h + x^h), 1)", 1.0, normal - 0.5),
        ("normal(exp(-(a / x)^h), 1)", 1.0, normal - 0.5),
    ];
    for prior in ["flat", "flat in 0.."] {
        for (law, y, expected) in cases {
            let model = instance(&format!(
                "param a ~ {prior}; param h ~ {prior}; input x; model y ~ {law}"
            ));
            for found in both_ways(&model, &[0.4, 0.7], &[0.0, y]) {
                let is_right =
                    (found[0] - expected).abs() < 1e-14 && found[1].abs() + found[2].abs() < 1e-14;
                assert!(is_right, "{law} with {prior}: {found:?}");
            }
        }
    }
    for law in [
        "weibull(1, s)",
        "gamma(1, 1 / s)",
        "exponential(1 / s)",
        "beta(1, 1 / s)",
    ] {
        let model = instance(&format!("param s ~ flat; model y ~ {law}"));
        for found in both_ways(&model, &[2.0], &[0.0]) {
            assert_close(found[0], -2_f64.ln(), 1e-14);
            assert_close(found[1], -0.5, 1e-14);
        }
    }
}
