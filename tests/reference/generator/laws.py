"""The laws of model files from their textbook formulas, in 100 digits."""

from collections.abc import Callable
from typing import Any

from mpmath import exp, log, loggamma, mp, mpf, pi, quad

mp.dps = 100
Number = Any
Arguments = list[Number]
ORDER = mpf("0.3")
# A result may be off by as much as this relative change of an argument would move it.
NUDGE = mpf("1e-13")


def log_beta(a: Number, b: Number) -> Number:
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def binomial(y: Number, n: Number, p: Number) -> Number:
    return -log(n + 1) - log_beta(y + 1, n - y + 1) + y * log(p) + (n - y) * log(1 - p)


def neg_binomial(y: Number, mean: Number, phi: Number) -> Number:
    ways = loggamma(y + phi) - loggamma(phi) - loggamma(y + 1)
    return ways + y * log(mean / (mean + phi)) + phi * log(phi / (mean + phi))


def student(y: Number, nu: Number, m: Number, s: Number) -> Number:
    tail = (nu + 1) / 2 * log(1 + ((y - m) / s) ** 2 / nu)
    return -log_beta(nu / 2, mpf(0.5)) - log(nu) / 2 - log(s) - tail


def normal(y: Number, m: Number, s: Number) -> Number:
    return -(((y - m) / s) ** 2) / 2 - log(s) - log(2 * pi) / 2


def logistic(y: Number, m: Number, s: Number) -> Number:
    z = abs(y - m) / s
    return -z - 2 * log(1 + exp(-z)) - log(s)


LOG_DENSITIES: dict[str, Callable[..., Number]] = {
    "normal": normal,
    "lognormal": lambda y, m, s: normal(log(y), m, s) - log(y),
    "student_t": student,
    "cauchy": lambda y, m, s: -log(pi * s * (1 + ((y - m) / s) ** 2)),
    "double_exponential": lambda y, m, s: -log(2 * s) - abs(y - m) / s,
    "logistic": logistic,
    "exponential": lambda y, rate: log(rate) - rate * y,
    "gamma": lambda y, a, b: a * log(b) - loggamma(a) + (a - 1) * log(y) - b * y,
    "inv_gamma": lambda y, a, b: a * log(b) - loggamma(a) - (a + 1) * log(y) - b / y,
    "weibull": lambda y, k, s: log(k / s) + (k - 1) * log(y / s) - (y / s) ** k,
    "beta": lambda y, a, b: (a - 1) * log(y) + (b - 1) * log(1 - y) - log_beta(a, b),
    "uniform": lambda y, low, high: -log(high - low),
    "bernoulli": lambda y, p: log(p if y else 1 - p),
    "bernoulli_logit": lambda y, x: -log(1 + exp(-x if y else x)),
    "binomial": binomial,
    "poisson": lambda y, mean: y * log(mean) - mean - loggamma(y + 1),
    "poisson_log": lambda y, x: y * x - exp(x) - loggamma(y + 1),
    "neg_binomial_2": neg_binomial,
}


def numbers(text: str) -> Arguments:
    return [mpf(float(word)) for word in text.split()]


def moved(arguments: Arguments, place: int, share: Number) -> Arguments:
    return [x * (1 + share) if k == place else x for k, x in enumerate(arguments)]


def density(law: str, arguments: Arguments, y: Number) -> tuple[list[Number], list[Number]]:
    """The log density, then each argument times the slope in it; and the slack of each."""
    step = mpf("1e-40")
    free = range(1 if law == "binomial" else 0, len(arguments))

    def values(at: Arguments) -> list[Number]:
        sides = [[LOG_DENSITIES[law](y, *moved(at, k, h)) for h in (step, -step)] for k in free]
        return [LOG_DENSITIES[law](y, *at), *((up - down) / (2 * step) for up, down in sides)]

    exact = values(arguments)
    nudged = [values(moved(arguments, k, NUDGE)) for k in free]
    return exact, [sum(abs(row[j] - value) for row in nudged) for j, value in enumerate(exact)]


Family = tuple[Callable[..., Arguments], Callable[..., Number]]
NORMAL: Family = (
    lambda m, s: [m / s**2, 1 / s**2],
    lambda a, b: a * a / b / 2 - log(b) / 2,
)
GAMMA: Family = (lambda a, b: [a, b], lambda a, b: loggamma(a) - a * log(b))

# Exponential families: the natural parameters, and the log-partition function of those.
FAMILIES: dict[str, Family] = {
    "normal": NORMAL,
    "lognormal": NORMAL,
    "exponential": (lambda rate: [rate], lambda rate: -log(rate)),
    "gamma": GAMMA,
    "inv_gamma": GAMMA,
    "beta": (lambda a, b: [a, b], log_beta),
    "bernoulli": (lambda p: [log(p / (1 - p))], lambda x: log(1 + exp(x))),
    "bernoulli_logit": (lambda x: [x], lambda x: log(1 + exp(x))),
    "binomial": (lambda n, p: [n, log(p / (1 - p))], lambda n, x: n * log(1 + exp(x))),
    "poisson": (lambda mean: [log(mean)], exp),
    "poisson_log": (lambda x: [x], exp),
    "neg_binomial_2": (
        lambda mean, phi: [log(mean / (mean + phi)), phi],
        lambda x, phi: -phi * log(1 - exp(x)),
    ),
}


def in_family(family: Family, q: Arguments, p: Arguments) -> list[Number]:
    natural, partition = family

    def renyi(first: Arguments, second: Arguments, a: Number) -> Number:
        own, other = natural(*first), natural(*second)
        middle = [a * x + (1 - a) * y for x, y in zip(own, other, strict=True)]
        return (a * partition(*own) + (1 - a) * partition(*other) - partition(*middle)) / (1 - a)

    with mp.workdps(250):
        return [renyi(p, q, 1 - mpf("1e-100")), renyi(q, p, ORDER)]


def divergences(law: str, q: Arguments, p: Arguments) -> list[Number]:
    """KL(p‖q), and Rényi's divergence from q to p."""
    log_density = LOG_DENSITIES[law]
    if law == "uniform":
        return [log((q[1] - q[0]) / (p[1] - p[0])) * k for k in (1, ORDER / (1 - ORDER))]
    if law == "neg_binomial_2" and q[1] != p[1] and p[0] > 1e12:
        # The gamma limit, which is good to 1/mean.
        return in_family(GAMMA, [q[1], q[1] / q[0]], [p[1], p[1] / p[0]])
    if law in FAMILIES and not (law == "neg_binomial_2" and q[1] != p[1]):
        return in_family(FAMILIES[law], q, p)

    def logs(t: Number) -> list[Number]:
        if law == "neg_binomial_2":
            return [log_density(t, *own) for own in (q, p)]
        if law == "weibull":
            y = p[1] * exp(t / p[0])
            return [log_density(y, *own) + log(y / p[0]) for own in (q, p)]
        y = p[-2] + p[-1] * mp.sinh(t)
        return [log_density(y, *own) + log(p[-1] * mp.cosh(t)) for own in (q, p)]

    def total(term: Callable[[Number, Number], Number]) -> Number:
        if law == "neg_binomial_2":
            return sum(term(*logs(mpf(y))) for y in range(int(200 + 60 * p[0])))
        cuts = [-200, -60, -20, -8, -3, -1, 0, 1, 3, 8]
        if law != "weibull":
            cuts = sorted([*cuts, 20, 60, 200, mp.asinh((q[-2] - p[-2]) / p[-1])])
        if law in ("double_exponential", "logistic"):
            cuts = [cut for cut in cuts if abs(cut) <= 8]
        return quad(lambda t: term(*logs(t)), cuts, method="gauss-legendre", maxdegree=6)

    kl = total(lambda own, true: exp(true) * (true - own))
    affinity = total(lambda own, true: exp(ORDER * own + (1 - ORDER) * true))
    return [kl, log(affinity) / (ORDER - 1)]
