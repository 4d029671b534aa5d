//! What expressions and statements mean.

use super::{assert_consistent, instance, simulated};
use crate::language::algebra::FUNCTIONS;
use crate::language::{Choices, Program};
use crate::numerics::cancel::Cancel;
use crate::numerics::{assert_close, linear_grid};

#[test]
fn expressions_have_their_usual_values() {
    let cases = [
        ("-2^2", -4.0),
        ("2^3^2", 512.0),
        ("2^-1 − 1 - 1", -1.5),
        ("12 / 2 / 3 × (1 + .5e1)", 12.0),
        ("sum([1, 2, 3]^2 * 2)", 28.0),
        ("dot([1, 2], [3, 4]) + max([1, 5, 2]) + min(4, 7)", 20.0),
        ("sin(pi / 2) + cos(0) + tanh(0) + abs(-1) + sqrt(4)", 5.0),
        ("logit(inv_logit(0.7)) + log1p(exp(1) - 1)", 1.7),
        ("Phi(1)", 0.841_344_746_068_543),
        ("exp(lgamma(5))", 24.0),
        ("square(3) + pow(2, 3) + log10(1000) // a comment", 20.0),
        ("expm1(1e-20) - log1m(1e-20)", 2e-20),
        ("pi() / pi", 1.0),
    ];
    for (text, expected) in cases {
        let model = instance(&format!(
            "const c = {text}; param m ~ flat; model y ~ normal(m, 1)"
        ));
        assert_close(model.settings[0].value.unwrap(), expected, 1e-14);
    }
}

#[test]
fn a_files_own_names_win() {
    let bounds = |lines: &str| {
        let prior = "param s ~ normal(0, 1) in -inf..inf; model y ~ normal(square(s), 1)";
        instance(&format!("{lines}; {prior}")).prior.bounds(&[])
    };
    assert_eq!(bounds("const inf = 9; let square = 2"), [-9.0, 9.0]);
    assert_eq!(bounds(""), [f64::NEG_INFINITY, f64::INFINITY]);
}

#[test]
fn every_function_has_its_derivative() {
    let calls = FUNCTIONS
        .iter()
        .map(|function| format!("{}(m * x)", function.0));
    let others = [
        "log(Phi(m - 90 * x))",
        "x^m + m^x + (m * x)^-2",
        "max(m, x) / min(m, x)",
    ];
    for call in calls.chain(others.map(String::from)) {
        let model = instance(&format!(
            "param m ~ beta(2, 2) = 0.6; input x ~ uniform(0.2, 1); model y ~ cauchy({call}, 100)"
        ));
        let (theta, rows) = simulated(&model, 40);
        assert_consistent(&model, &theta, &rows);
    }
}

#[test]
fn regressions_agree_with_their_rows_and_keep_only_what_they_need() {
    let laws = [
        ("normal(a + dot(b, x), s)", 0),
        ("lognormal(dot(x, b) * s, 2)", 0),
        ("gamma(s, exp(a))", 0),
        ("uniform(a - 1, a + s)", 0),
        ("poisson(s * abs(x[1]))", 0),
        ("binomial(9, inv_logit(a))", 0),
        ("beta(s, exp(a))", 0),
        ("inv_gamma(s, exp(a))", 0),
        ("mixture(inv_logit(a), bernoulli(0.1), bernoulli(0.8))", 2),
        ("neg_binomial_2(exp(dot(b, x)), s)", 600),
        ("binomial(9, 0.1 + 0.9 * (1 - exp(-s * x[1]^2)))", 600),
        ("bernoulli(inv_logit(a + dot(b, x)))", 600),
        ("bernoulli(Phi(dot(b, x)))", 600),
        ("poisson(exp(dot(b, x)))", 600),
        ("student_t(4, sum(b * x), s * exp(a * x[1]))", 600),
    ];
    for (law, visited) in laws {
        let model = instance(&format!(
            "param a ~ normal(0, 1) = 0.2; param s ~ cauchy(0, 1) in 0.. = 2; \
             param b[3] ~ normal(a, s) in -4..5 = [1, 0, -0.5]; input x[3] ~ normal([0, 1, 0], 1); model y ~ {law}"
        ));
        let (theta, rows) = simulated(&model, 600);
        assert_eq!(model.observe(&rows).visited_rows(), visited, "{law}");
        assert_consistent(&model, &theta, &rows);
    }
}

#[test]
fn a_sum_of_squares_keeps_its_digits_far_from_the_origin() {
    let model = instance(
        "param a ~ flat = 1e9; param b ~ flat = 3; input year ~ uniform(2000, 2020); model y ~ normal(a + b * year, 1)",
    );
    let ((theta, rows), cancel) = (simulated(&model, 200), Cancel::default());
    let loss = model
        .likelihood(&model.observe(&rows), &cancel)
        .losses(&[vec![theta[0]], vec![theta[1]]])[0];
    assert_close(
        -loss,
        model.row_log_likelihoods(&theta, &rows).iter().sum(),
        1e-6,
    );
}

#[test]
fn priors_have_unit_mass_on_the_unconstrained_scale() {
    let second_priors = [
        "normal(a, 1) in 0..",
        "student_t(3, 1, a) in ..-1",
        "uniform(-a, a) in -0.5..",
        "gamma(2, 1) in 1..3",
        "log_density(log(2 * b)) in 0..1",
    ];
    let axis = linear_grid(-14.0, 14.0, 85);
    for prior in second_priors {
        let model = instance(&format!(
            "param a ~ beta(9, 9) in 0.6..; param b ~ {prior}; model y ~ normal(a, b)"
        ));
        let grid: [Vec<f64>; 2] =
            [0, 1].map(|j| (0..85 * 85).map(|s| axis[[s / 85, s % 85][j]]).collect());
        let mass: f64 = model
            .prior
            .penalties(&grid)
            .iter()
            .map(|penalty| (-penalty).exp() / 9.0)
            .sum();
        assert_close(mass, 1.0, 1e-4);
    }
}

#[test]
fn true_values_survive_the_unconstrained_scale() {
    let model = instance(
        "param a ~ gamma(1, 1) = 2; param b ~ uniform(-a, a) = -1.5; param c ~ normal(0, 1) in ..3 = 1; model y ~ normal(b + c, a)",
    );
    let theta = model.true_theta().unwrap();
    for (found, expected) in model
        .prior
        .natural(&theta)
        .into_iter()
        .zip([2.0, -1.5, 1.0])
    {
        assert_close(found, expected, 1e-14);
    }
    assert_close(model.prior.jacobian(&theta)[(1, 0)], -1.5, 1e-8);
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean = "# A title\nconst in = 2 in 1..30\nparam β[in] ~ normal(0, 1) = 1\nparam beta ~ beta(1, 1) = .5\nmodel y ~ normal(β[2], beta) # last";
    let untidy = format!(
        "\u{feff}{}\r\n\r\n",
        clean.replace('\n', " \r\n\t").replace(" ~ ", "\t~\u{a0}")
    );
    let [clean, untidy] = [clean, &untidy].map(|text| Program::parse("m", text).unwrap());
    assert_eq!(untidy.title().unwrap(), "A title");
    let [clean, untidy] =
        [clean, untidy].map(|program| program.instance(Choices::default()).unwrap());
    assert_eq!(untidy.terms, ["β[1]", "β[2]", "beta"]);
    assert_eq!(
        (&clean.settings, simulated(&clean, 5)),
        (&untidy.settings, simulated(&untidy, 5))
    );
    assert!(clean.settings[0].is_whole && clean.settings[0].range == [1.0, 30.0]);
}

#[test]
fn a_table_sets_the_length_of_the_vector_input() {
    let program = Program::parse(
        "m",
        "const d = 2 in 1..3\nparam b[d] ~ flat\ninput x[d]\nmodel y ~ normal(dot(b, x), 1)",
    )
    .unwrap();
    let model = program
        .instance(Choices {
            values: &[],
            predictors: Some(5),
        })
        .unwrap();
    assert_eq!((model.terms.len(), model.inputs.len()), (5, 5));
}
