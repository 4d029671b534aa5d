"""`bernoulli`, `poisson` and `exponential`, by brute force on a grid.

The joint law of the sample's sum and θ is tabulated: the sum on its support, or on nodes if it is
continuous, and θ on an even grid in its logit or logarithm. There the trapezoid rule converges
faster than any power of the step. Posteriors are normalised on the grid, so conjugacy is used only
for the ends of a credible interval.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.special import digamma, expit, logsumexp, rel_entr, softmax

from bounds import Settings, Values, localised, order, with_bounds

FAMILIES = ("bernoulli", "poisson", "exponential")
Array = NDArray[np.float64]


@dataclass(frozen=True)
class Family:
    """log p_θ(x) = η(θ)·x − ζ(θ) + a term in x alone."""

    name: str
    truth: float
    dispersion: float

    def eta(self, theta: Array) -> Array:
        if self.name == "exponential":
            return -theta
        return np.log(theta) - (np.log1p(-theta) if self.name == "bernoulli" else 0)

    def zeta(self, eta: Array) -> Array:
        if self.name == "exponential":
            return -np.log(-eta)
        return np.logaddexp(0, eta) if self.name == "bernoulli" else np.exp(eta)

    def law_of_sum(self, n: int) -> stats.rv_discrete | stats.rv_continuous:
        phi = self.dispersion
        if self.name == "bernoulli":
            return stats.binom(n, self.truth)
        if self.name == "exponential":
            return stats.gamma(n / phi, scale=phi / self.truth)
        mean = n * self.truth
        return stats.poisson(mean) if phi == 1 else stats.nbinom(mean / (phi - 1), 1 / phi)

    def sums(self, n: int) -> tuple[Array, Array]:
        """The values of the sum of n observations, and their chances."""
        law = self.law_of_sum(n)
        if self.name == "exponential":
            sums = np.geomspace(law.ppf(1e-15), law.isf(1e-15), 600)
            return sums, softmax(law.logpdf(sums) + np.log(sums))
        sums = np.arange(law.mean() + 40 * law.std() + 40, dtype=int)
        return sums[law.pmf(sums) > 1e-18].astype(float), law.pmf(sums)[law.pmf(sums) > 1e-18]

    def kl_floor(self) -> float:
        law = self.law_of_sum(1)
        if self.name == "exponential":
            return float(1 - math.log(self.truth) - law.entropy())
        sums, chances = self.sums(1)
        model = Family(self.name, self.truth, 1).law_of_sum(1)
        return float(chances @ (np.log(chances) - model.logpmf(sums)))


def of_mle(family: Family, n: int) -> Values:
    """The MLE is a one-to-one function of the sum."""
    if family.name == "exponential":
        mi_one = stats.gamma(n).entropy() - stats.gamma(n - 1).entropy()
        return {"llr": digamma(n) - math.log(n), "mi_one": mi_one}
    sums, chances = family.sums(n)
    fit = rel_entr(sums / n, family.truth) + rel_entr(1 - sums / n, 1 - family.truth)
    mi_one = stats.entropy(chances) - stats.entropy(family.sums(n - 1)[1])
    return {"llr": -chances @ fit, "mi_one": mi_one}


def coverage(family: Family, settings: Settings, n: int) -> float:
    a, b, alpha = settings["prior_a"], settings["prior_b"], settings["alpha"]
    if family.name == "exponential":
        # The rate at which θ₀ is each end of the interval.
        rates = stats.gamma(a + alpha * n).ppf([0.025, 0.975]) / family.truth
        return float(np.diff(family.law_of_sum(n).cdf((rates - b) / alpha))[0])
    sums, chances = family.sums(n)
    if family.name == "bernoulli":
        below = stats.beta.cdf(family.truth, a + alpha * sums, b + alpha * (n - sums))
    else:
        below = stats.gamma.cdf(family.truth, a + alpha * sums, scale=1 / (b + alpha * n))
    return float(chances @ (abs(below - 0.5) <= 0.475))


def values(model: str, estimator: str, settings: Settings, n: int) -> Values:
    family = Family(model, settings["theta0"], settings.get("dispersion", 1))
    a = order(settings)
    if estimator == "mle":
        return with_bounds(of_mle(family, n), a, n)
    alpha, d, phi = settings["alpha"], settings["d"], family.dispersion
    shape, rate = settings["prior_a"], settings["prior_b"]
    free = np.arange(-36, 30 if model == "bernoulli" else 7, min(0.05, 1 / math.sqrt(8 * n)))
    if model == "bernoulli":
        theta, eta = expit(free), free
        log_prior = shape * free - (shape + rate) * np.logaddexp(0, free)
    else:
        theta = np.exp(free)
        eta, log_prior = family.eta(theta), shape * free - rate * theta
    log_prior -= logsumexp(log_prior)
    eta0 = family.eta(np.array(family.truth))
    step, rise = eta - eta0, family.zeta(eta) - family.zeta(eta0)

    def renyi(a: float) -> Array:
        return (family.zeta(eta0 + a * step) - family.zeta(eta0) - a * rise) / (a - 1)

    def posteriors(sums: Array) -> Array:
        return softmax(log_prior + alpha * (sums[:, None] * step - n * rise), axis=1)

    def mean_kl(chances: Array, laws: Array, reference: Array) -> float:
        return float(chances @ rel_entr(laws, np.maximum(reference, 1e-300)).sum(axis=1))

    sums, chances = family.sums(n)
    fitted = posteriors(sums)
    average, excess = chances @ fitted, rise - step * family.law_of_sum(1).mean()
    floor, mi = family.kl_floor(), mean_kl(chances, fitted, average)
    excess_llr = average @ rise - (chances * sums / n) @ fitted @ step
    each = {
        "sq_error": average @ (theta - family.truth) ** 2,
        "kl": floor + average @ excess,
        "llr": floor + excess_llr,
        "mi": mi,
        "kl_prior": mi + rel_entr(average, np.exp(log_prior).clip(1e-300)).sum(),
        "kl_floor": floor,
        "excess_kl": average @ excess,
        "excess_llr": excess_llr,
    }
    if model == "exponential":
        cumulant = -np.log1p(-a * step * phi / family.truth) / phi - a * rise
        each["excess_renyi"] = average @ cumulant / (a - 1)
    else:
        (firsts, first_chances), (rests, rest_chances) = family.sums(1), family.sums(n - 1)
        given = np.array([rest_chances @ posteriors(first + rests) for first in firsts])
        each["mi_one"] = mean_kl(first_chances, given, average)
    found = {name: d * value for name, value in each.items()}
    found |= {"coverage": coverage(family, settings, n), "safe_alpha": 1 / phi}
    if phi == 1:
        found["renyi"] = d * average @ renyi(a)
        found["hellinger2"] = 1 - (average @ np.exp(-renyi(0.5) / 2)) ** d
        found |= localised(
            lambda t: -d * logsumexp(log_prior - t * excess),
            lambda t: -d * logsumexp(log_prior - t * renyi(alpha)),
            alpha,
            n,
        )
        # K/D_α has no bound at an edge of Θ.
        found |= {"c_alpha": math.inf, "bound_rate": math.inf}
    return with_bounds(found, a, n)
