//! What to say of a name that is not ours. One from Stan, BUGS, R or PyMC gets its translation,
//! since the nearest spelling would often mean something else.

use crate::contract::InputError;

/// Each with its foreign names in lower case and without underscores.
type Advice = &'static [(&'static [&'static str], &'static str)];

const LAWS: Advice = &[
    (
        &["dnorm"],
        "write normal(mean, sd); BUGS and JAGS take a precision, so their dnorm(m, p) is normal(m, 1 / sqrt(p))",
    ),
    (
        &["dlnorm"],
        "write lognormal(mean of the log, sd of the log); BUGS and JAGS take a precision p, which is an sd of 1 / sqrt(p)",
    ),
    (
        &["dt", "t", "student", "studentt"],
        "write student_t(nu, location, scale); BUGS and JAGS put nu last, and take a precision p, which is a scale of 1 / sqrt(p)",
    ),
    (
        &["ddexp"],
        "write double_exponential(location, scale); BUGS and JAGS take a rate, which is 1 / scale",
    ),
    (
        &["dlogis"],
        "write logistic(location, scale); BUGS and JAGS take a rate, which is 1 / scale",
    ),
    (
        &["dweib", "dweibull"],
        "write weibull(shape, scale); the dweib(v, lambda) of BUGS and JAGS is weibull(v, lambda^(-1 / v))",
    ),
    (
        &["dbin", "dbinom", "binom"],
        "write binomial(trials, chance), with the trials first",
    ),
    (&["dbern"], "write bernoulli(chance)"),
    (&["dpois"], "write poisson(mean)"),
    (&["dexp", "exp", "expon"], "write exponential(rate)"),
    (&["dgamma"], "write gamma(shape, rate)"),
    (&["dbeta"], "write beta(first shape, second shape)"),
    (&["dunif"], "write uniform(lower end, upper end)"),
    (&["dcauchy"], "write cauchy(location, scale)"),
    (&["dflat"], "write flat"),
    (&["halfflat"], "write flat in 0.."),
    (
        &["n", "gaussian"],
        "write normal(mean, sd), with the sd and not the variance",
    ),
    (&["stdnormal"], "write normal(0, 1)"),
    (&["inversegamma"], "write inv_gamma(shape, scale)"),
    (&["halfnormal"], "write normal(0, sd) in 0.."),
    (&["halfcauchy"], "write cauchy(0, scale) in 0.."),
    (
        &["halfstudentt", "halft"],
        "write student_t(nu, 0, scale) in 0..",
    ),
    (
        &["truncatednormal", "truncnormal", "truncnorm"],
        "cut a prior with a range, as in normal(0, 1) in 0..2",
    ),
    (
        &["negbinomial"],
        "Stan's neg_binomial(alpha, beta) is neg_binomial_2(alpha / beta, alpha), which takes the mean and phi",
    ),
    (
        &[
            "negativebinomial",
            "dnegbin",
            "dnbinom",
            "nbinom",
            "negbin",
            "negbinom",
        ],
        "write neg_binomial_2(mean, phi); from a size r and a chance p, the mean is r * (1 - p) / p and phi is r",
    ),
    (
        &["negbinomial2log"],
        "write neg_binomial_2(exp(log mean), phi)",
    ),
    (
        &["binomiallogit"],
        "write binomial(trials, inv_logit(log-odds))",
    ),
    (&["bernoulliprobit"], "write bernoulli(Phi(x))"),
    (&["betaproportion"], "write beta(mean * k, (1 - mean) * k)"),
    (
        &["chisquare", "chisquared", "dchisqr", "dchisq"],
        "write gamma(nu / 2, 0.5)",
    ),
    (
        &["geometric", "dgeom"],
        "for the failures before a success of chance p, write neg_binomial_2((1 - p) / p, 1)",
    ),
    (
        &["zeroinflatedpoisson"],
        "write mixture(share of extra zeros, bernoulli(0), poisson(mean))",
    ),
    (
        &[
            "loglogistic",
            "loguniform",
            "loggamma",
            "logitnormal",
            "lognormal10",
            "invnormal",
            "skewnormal",
            "multinormal",
            "mvnormal",
            "multinomial",
            "betabinomial",
        ],
        "it is not among the named laws; one of a single continuous number can be written with log_density",
    ),
];

const FUNCTIONS: Advice = &[
    (&["ln"], "write log(x)"),
    (&["log2"], "write log(x) / log(2)"),
    (&["exp2"], "write 2^x"),
    (&["exp10"], "write 10^x"),
    (&["cbrt"], "write x^(1 / 3)"),
    (&["sqr"], "write square(x), or sqrt(x) for the root"),
    (&["power"], "write x^y"),
    (&["inv"], "write 1 / x"),
    (&["invsqrt", "rsqrt"], "write 1 / sqrt(x)"),
    (&["tan"], "write sin(x) / cos(x)"),
    (&["cosh"], "write (exp(x) + exp(-x)) / 2"),
    (&["sinh"], "write (exp(x) - exp(-x)) / 2"),
    (&["atanh"], "write (log1p(x) - log1m(x)) / 2"),
    (
        &[
            "asin", "acos", "atan", "asinh", "acosh", "sign", "sinc", "digamma", "dnorm", "qnorm",
            "probit", "invphi", "cumsum", "mod",
        ],
        "it is not among the functions",
    ),
    (&["gamma", "tgamma"], "write exp(lgamma(x))"),
    (&["loggam", "gammaln"], "write lgamma(x)"),
    (&["lfactorial", "logfact"], "write lgamma(x + 1)"),
    (&["lbeta"], "write lgamma(a) + lgamma(b) - lgamma(a + b)"),
    (
        &["plogis", "ilogit", "expit", "sigmoid", "logistic"],
        "write inv_logit(x)",
    ),
    (&["qlogis"], "write logit(x)"),
    (&["pnorm", "phiapprox", "invprobit"], "write Phi(x)"),
    (&["erf"], "write 2 * Phi(sqrt(2) * x) - 1"),
    (&["erfc"], "write 2 * Phi(-sqrt(2) * x)"),
    (&["invcloglog", "icloglog"], "write 1 - exp(-exp(x))"),
    (&["cloglog"], "write log(-log1m(x))"),
    (
        &["softplus", "log1pexp"],
        "write log(1 + exp(x)), which does not overflow",
    ),
    (
        &["log1mexp"],
        "write log(1 - exp(x)), which keeps its digits",
    ),
    (
        &["logsumexp", "logaddexp"],
        "write log(exp(x) + exp(y)), which does not overflow",
    ),
    (&["loginvlogit"], "write log(inv_logit(x))"),
    (&["fabs"], "write abs(x)"),
    (&["fmin", "pmin", "minimum"], "write min(x, y)"),
    (&["fmax", "pmax", "maximum"], "write max(x, y)"),
    (&["dotproduct", "inprod"], "write dot(x, y)"),
    (&["mean"], "write sum(x) over the vector's length"),
    (&["c"], "a vector is written [1, 2, 3]"),
    (
        &["ifelse", "if", "switch", "step", "where"],
        "with an input d of 0 or 1, write d * x + (1 - d) * y",
    ),
];

pub fn unknown_law<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    unknown("law", name, known, LAWS)
}

pub fn unknown_function<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    unknown("function", name, known, FUNCTIONS)
}

pub fn unknown_name<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    const NAMES: Advice = &[(
        &["inf", "infinity"],
        "inf can only be an end of a range, as in 0..inf",
    )];
    unknown("name", name, known, NAMES)
}

fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
    advice: Advice,
) -> String {
    let key = name.to_lowercase().replace('_', "");
    match advice.iter().find(|(names, _)| names.contains(&&*key)) {
        Some((_, advice)) => format!("unknown {kind} '{name}': {advice}"),
        None => InputError::unknown(kind, name, known).to_string(),
    }
}
