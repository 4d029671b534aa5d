//! One battery for every law: its density, gradient, sampler and divergences.

use super::{assert_consistent, instance, random, simulated};
use crate::language::Instance;
use crate::language::laws::{Domain, LAWS};
use crate::numerics::assert_close;
use crate::numerics::quadrature::integrate;

/// A law, its arguments, a point, and the log density there from SciPy's `stats`.
const REFERENCE: &[(&str, &[f64], f64, f64)] = &[
    ("normal", &[0.3, 1.7], 1.1, -1.5602934278655),
    ("lognormal", &[0.3, 0.6], 1.1, -0.5616146482593),
    ("student_t", &[4.5, 0.3, 1.7], 1.1, -1.6367968923166),
    ("cauchy", &[0.3, 1.7], 1.1, -1.8753995057324),
    ("double_exponential", &[0.3, 1.7], 1.1, -1.6943636669162),
    ("logistic", &[0.3, 1.7], 1.1, -1.9717825018467),
    ("exponential", &[1.7], 1.1, -1.3393717489378),
    ("gamma", &[0.6, 1.7], 1.1, -1.9879809793537),
    ("inv_gamma", &[2.5, 1.7], 1.1, -0.8371524175872),
    ("weibull", &[2.5, 1.7], 1.1, -0.6041047978787),
    ("beta", &[0.6, 2.5], 0.4, -0.2952637881676),
    ("uniform", &[0.3, 1.7], 1.1, -0.3364722366212),
    ("bernoulli", &[0.3], 1.0, -1.2039728043259),
    ("bernoulli_logit", &[0.3], 0.0, -0.8543552444685),
    ("binomial", &[12.0, 0.3], 5.0, -1.8420272373864),
    ("poisson", &[1.7], 3.0, -1.8998747160415),
    ("poisson_log", &[1.7], 3.0, -2.1657068609553),
    ("neg_binomial_2", &[6.0, 1.7], 3.0, -2.2759357366559),
];

/// Each law with a parameter for each argument that can be one, as its own model and its own truth.
fn models() -> impl Iterator<Item = (Instance, f64, f64)> {
    LAWS.iter().map(|law| {
        let found = REFERENCE.iter().find(|row| row.0 == law.names[0]);
        let &(name, values, point, log_density) = found.expect("every law has a reference value");
        let declare = |(k, (value, (_, domain))): (usize, (&f64, &(&str, Domain)))| match domain {
            Domain::Count => format!("const a{k} = {value}; "),
            _ => format!("param a{k} ~ normal(0, 9) = {value}; "),
        };
        let declared: String = values
            .iter()
            .zip(law.arguments)
            .enumerate()
            .map(declare)
            .collect();
        let call = format!(
            "{name}({})",
            Vec::from_iter((0..values.len()).map(|k| format!("a{k}"))).join(", ")
        );
        (
            instance(&format!("{declared}model y ~ {call}; truth y ~ {call}")),
            point,
            log_density,
        )
    })
}

fn composite_models() -> [Instance; 4] {
    [
        "param w ~ beta(2, 2) = 0.3; param m ~ normal(0, 2) = 1; model y ~ mixture(w, lognormal(m, 0.5), laplace(-m, 1))",
        "param w ~ beta(2, 2) = 0.3; param m ~ gamma(2, 1) = 40; model y ~ mixture(w, bernoulli(0), poisson(m))",
        "param k ~ gamma(2, 1) = 3; model y ~ log_density(log(k) - (k + 1) * log(y)) in 1..",
        "param m ~ normal(0, 900) = 700; model y ~ log_density(m - y - exp(m - y))",
    ]
    .map(instance)
}

#[test]
fn densities_match_scipy() {
    for (model, point, expected) in models() {
        let theta = model.true_theta().unwrap();
        assert_close(
            model.row_log_likelihoods(&theta, &[vec![point]])[0],
            expected,
            1e-11,
        );
        assert_close(
            model
                .model
                .cases(&theta, &[])
                .at(0)
                .log_densities(&vec![point])[0],
            expected,
            1e-11,
        );
    }
}

#[test]
fn densities_integrate_to_one_and_gradients_match_differences() {
    for model in models().map(|row| row.0).chain(composite_models()) {
        let (theta, rows) = simulated(&model, 300);
        let log_mass = model
            .model
            .cases(&theta, &[])
            .at(0)
            .log_mass([f64::NEG_INFINITY, f64::INFINITY], 1);
        assert!(log_mass.abs() < 1e-8, "{:?} {log_mass}", model.settings);
        assert_consistent(&model, &theta, &rows);
    }
}

/// Bounded functions have the same average over draws as under the density.
#[test]
fn samplers_match_densities() {
    const DRAWS: usize = 20_000;
    for model in models().map(|row| row.0).chain(composite_models()) {
        let theta = model.true_theta().unwrap();
        let nodes = model.model.cases(&theta, &[]).at(0).nodes();
        let draws = model.model.draw(&theta, &[], DRAWS, &mut random());
        for centre in &draws[..4] {
            let step = |y: f64| (y - centre).atan();
            let mean = integrate(&nodes, step);
            let error = (integrate(&nodes, |y| (step(y) - mean).powi(2)) / DRAWS as f64).sqrt();
            let found = draws.iter().map(|&y| step(y)).sum::<f64>() / DRAWS as f64;
            assert!(
                (found - mean).abs() < 4.0 * error,
                "{:?} {found} {mean}",
                model.settings
            );
        }
    }
}

/// The `truth` statement is another law to the program, so its divergences come from quadrature.
#[test]
fn closed_divergences_match_quadrature_at_any_order_and_distance() {
    for (model, ..) in models().filter(|row| row.0.model.has_closed_divergences()) {
        let theta = model.true_theta().unwrap();
        let (same, other) = (
            model.model.cases(&theta, &[]),
            model.truth.as_ref().unwrap().cases(&theta, &[]),
        );
        for (factor, order) in [
            (1.001, 0.5),
            (2.0, 0.3),
            (0.4, 0.9),
            (1.5, 1e-12),
            (1.5, 1.0 - 1e-12),
        ] {
            let moved = model
                .model
                .cases(&Vec::from_iter(theta.iter().map(|x| x * factor)), &[]);
            let [closed, summed] =
                [&same, &other].map(|truth| moved.at(0).gap_from(&truth.at(0), order));
            assert_close(summed.kl, closed.kl, 1e-4);
            assert_close(summed.renyi, closed.renyi, 1e-4);
            assert_close(summed.half, closed.half, 1e-4);
        }
    }
}

#[test]
fn quadrature_meets_heavy_tails_kinks_and_different_supports() {
    let gap = |law: &str, at: f64| {
        let model = instance(&format!("param m ~ normal(0, 1); model y ~ {law}"));
        let [moved, truth] = [at, 1.0].map(|m| model.model.cases(&[m], &[]));
        moved.at(0).gap_from(&truth.at(0), 0.5)
    };
    for shift in [1e-3, 1.0, 300.0] {
        assert_close(
            gap("cauchy(m, 1)", 1.0 + shift).kl,
            (0.25 * shift * shift).ln_1p(),
            1e-5,
        );
        let laplace = gap("laplace(m, 1)", 1.0 + shift);
        assert_close(laplace.kl, shift + (-shift).exp_m1(), 1e-5);
        assert_close(laplace.half, shift - 2.0 * (0.5 * shift).ln_1p(), 1e-5);
    }
    assert_eq!(gap("uniform(0, m)", 0.9).kl, f64::INFINITY);
    assert_close(gap("uniform(0, m)", 1.2).kl, 1.2_f64.ln(), 1e-9);
    assert_close(gap("uniform(0, m)", 0.5).half, 2_f64.ln(), 1e-9);
    let heavy = instance("param m ~ normal(0, 1); model y ~ normal(m, 1); truth y ~ cauchy(m, 1)");
    let [model, truth] =
        [&heavy.model, heavy.truth.as_ref().unwrap()].map(|law| law.cases(&[0.0], &[]));
    assert_eq!(model.at(0).gap_from(&truth.at(0), 0.5).kl, f64::INFINITY);
}
