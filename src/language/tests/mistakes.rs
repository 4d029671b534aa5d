//! A mistake names its cause and its place.

use super::{random, try_instance};
use crate::contract::InputError;
use crate::language::Purpose;

/// Everything that a simulation checks.
pub fn checked(lines: &str) -> Result<(), InputError> {
    let model = try_instance(lines)?;
    model.check_proper("a simulation")?;
    model.check_input_laws()?;
    let inputs = model.draw_inputs(8, &mut random());
    model.check_at(&model.true_theta()?, &inputs, Purpose::Simulation)?;
    model.check_over_prior(&inputs, Purpose::Simulation)
}

#[test]
fn a_caret_stands_under_the_place_whatever_the_letters() {
    let error = checked("param μ ~ normal(0, 1) = 1; model\t観測 ~ norml(μ, 1)").unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("m:2:12: unknown law 'norml': did you mean 'normal'?"),
        "{error}"
    );
    assert_eq!(
        error.excerpt(),
        ["2 | model 観測 ~ norml(μ, 1)", "                 ^^^^^"]
    );
}

#[test]
fn each_mistake_has_its_message() {
    let deep = format!("let a = {}1", "(".repeat(9_000));
    let busy = format!(
        "param b[1000] ~ normal(0, 1); let a = b{}",
        " + b".repeat(300)
    );
    let cases = [
        ("parm s ~ flat", "did you mean 'param'"),
        ("y ~ normal(mu, 1)", "starts with param"),
        ("model y ~ normal(nu, 1)", "did you mean 'mu'"),
        ("model y ~ normal(expp(mu), 1)", "did you mean 'exp'"),
        ("model y ~ normal(2 mu, 1)", "a product is written with *"),
        (
            "model y ~ normal(mu, 1",
            "expected ')' or ',' before the end",
        ),
        ("model y ~ normal(mu)", "normal(mean, sd), but this has 1"),
        (
            "model y ~ normal(mu, -1)",
            "the sd of normal must be positive, but it is -1 at mu = 1",
        ),
        (
            "model y ~ normal(0, mu)",
            "the sd of normal must be positive, but it is -",
        ),
        (
            "model y ~ mixture(2, normal(mu, 1), normal(0, 1))",
            "the weight of mixture must be from 0 to 1",
        ),
        (
            "model y ~ mixture(0.5, normal(mu, 1), poisson(1))",
            "both discrete or both continuous",
        ),
        (
            "model y ~ log_density(-(y - mu)^2 / 2)",
            "its integral is 2.5066 at mu = 1",
        ),
        (
            "model y ~ log_density(-(y - 1)^2 / 2 + mu - 1 - log(2 * pi) / 2)",
            "must integrate to 1",
        ),
        ("model y ~ log_density(mu) in 0..", "does not converge"),
        (
            "model y ~ binomial(mu, 0.5)",
            "cannot depend on a parameter",
        ),
        ("model y ~ normal(0, 1)", "uses no parameter"),
        (
            "model y ~ normal(mu, 1); model y ~ normal(mu, 2)",
            "one model statement",
        ),
        (
            "model y ~ normal(mu, 1); truth z ~ normal(mu, 2)",
            "one response",
        ),
        (
            "model y ~ normal(mu, 1); truth y ~ poisson(2)",
            "both discrete or both continuous",
        ),
        ("", "needs a model statement"),
        ("let mu = 2", "'mu' is already defined"),
        ("const pi = 3", "'pi' is already defined"),
        ("const c = mu", "constants only"),
        ("const c = 1e999", "not a finite number"),
        ("const c = 5 in 1..3", "outside this range"),
        ("param b[1001] ~ flat", "from 1 to 1000, not 1001"),
        (
            "param b[2] ~ flat = [1, 2, 3]",
            "length 3, where 2 is needed",
        ),
        ("param b[2] ~ flat; let c = b[0]", "from 1 to 2, not 0"),
        (
            "param b[2] ~ flat; model y ~ normal(b, 1)",
            "one number is needed",
        ),
        ("param k ~ poisson(1)", "must be a continuous law"),
        ("param s ~ gamma(1, 1) in ..-1", "no mass"),
        (
            "param s ~ gamma(-1, 1); model y ~ normal(mu, s)",
            "the shape of gamma must be positive",
        ),
        (
            "param s ~ gamma(1, 1) = -2; model y ~ normal(mu, s)",
            "the true s is -2, but its prior lives strictly between 0 and inf",
        ),
        (
            "param s ~ gamma(1, 1); model y ~ normal(mu, s)",
            "s needs a true value",
        ),
        (
            "param s ~ flat = 1; model y ~ normal(mu + s, 1)",
            "improper",
        ),
        ("input x; model y ~ normal(mu * x, 1)", "needs a law"),
        ("input x ~ normal(mu, 1)", "cannot depend on a parameter"),
        (
            "let r = y - mu; model y ~ normal(r, 1)",
            "'r' uses the response",
        ),
        (
            "let r = y - mu; param s ~ log_density(r); model y ~ normal(s, 1)",
            "'r' uses the response",
        ),
        ("param s ~ half_normal(1)", "write normal(0, sd) in 0.."),
        ("param s ~ HalfCauchy(1)", "write cauchy(0, scale) in 0.."),
        (
            "model y ~ neg_binomial(mu, 1)",
            "is neg_binomial_2(alpha / beta, alpha)",
        ),
        ("model y ~ dnorm(mu, 1)", "precision"),
        (
            "model y ~ normal(cosh(mu), 1)",
            "write (exp(x) + exp(-x)) / 2",
        ),
        ("model y ~ normal(log3(mu), 1)", "'log3': the choices are"),
        ("model y ~ normal(sigma, 1)", "'sigma': the choices are"),
        ("model y ~ normal(inf, 1)", "only be an end of a range"),
        ("param s ~ normal(0, 1) T[0,]", "truncated with a range"),
        ("real<lower=0> s", "in 0.."),
        ("m <- 2 * mu", "named with let"),
        ("let m = mu .* mu", "element by element"),
        ("model y ~ normal(mu, sigma=1)", "arguments take no names"),
        ("model y ~ pm.Normal(mu, 1)", "no prefix"),
        ("let m = mu +; 1", "takes one line"),
        ("let m = mu; + 1", "takes one line"),
        ("model y ~ normal(mu,; 1)", "takes one line"),
        (&deep, "nested over 50 deep"),
        (&busy, "limit of 200,000 operations"),
        (&" ".repeat(70_000), "at most 64 KiB"),
    ];
    for (lines, expected) in cases {
        let error = checked(&format!("param mu ~ normal(0, 1) = 1; {lines}"))
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{lines:.60}: {error}");
    }
}
