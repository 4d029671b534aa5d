"""Four of the example model files, from raw datasets and each one's posterior on a grid.

Divergences are sums over a grid of observations. For `mi`, the average posterior comes from the
other half of the datasets.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import log_softmax, logsumexp

Array = NDArray[np.float64]
DATASETS = 30_000


def normal(y: Array, mean: Array | float, sd: Array | float) -> Array:
    return -0.5 * ((y - mean) / sd) ** 2 - np.log(sd * math.sqrt(2 * math.pi))


@dataclass(frozen=True)
class Model:
    """Densities are logarithms. `grid` has a row for each coordinate of θ."""

    grid: Array
    prior: Array
    density: Callable[[Array, Array], Array]
    truth: Callable[[Array], Array]
    draw: Callable[[Generator, tuple[int, int]], Array]
    best: list[float]


def definition(name: str) -> Model:
    line = np.linspace(-15, 15, 601)
    if name == "cauchy.model":

        def cauchy(y: Array, theta: Array) -> Array:
            return -np.log(np.pi * (1 + (y - theta[0]) ** 2))

        return Model(
            line[None],
            normal(line, 0, 3),
            cauchy,
            lambda y: cauchy(y, np.ones(1)),
            lambda random, size: 1 + random.standard_cauchy(size),
            [1],
        )
    if name == "mirror.model":

        def mirror(y: Array, theta: Array) -> Array:
            return np.logaddexp(normal(y, theta[0], 1), normal(y, -theta[0], 1)) - math.log(2)

        return Model(
            line[None],
            normal(line, 0, 2),
            mirror,
            lambda y: mirror(y, np.array([1.5])),
            lambda random, size: random.normal(random.choice([-1.5, 1.5], size)),
            [1.5],
        )
    if name == "outliers.model":
        return Model(
            line[None],
            normal(line, 0, 2),
            lambda y, theta: normal(y, theta[0], 1),
            lambda y: np.logaddexp(normal(y, 4, 2) - math.log(9), normal(y, 1, 1)) + math.log(0.9),
            lambda random, size: np.where(
                random.random(size) < 0.1, random.normal(4, 2, size), random.normal(1, 1, size)
            ),
            [1.3],
        )
    means, log_sds = np.meshgrid(np.linspace(-10, 10, 101), np.linspace(-2.5, 2.5, 51))
    return Model(
        np.array([means.ravel(), np.exp(log_sds.ravel())]),
        (normal(means, 0, 2) + normal(log_sds, 0, 0.5)).ravel(),
        lambda y, theta: normal(y, theta[0], theta[1]),
        lambda y: normal(y, 1, 1.5),
        lambda random, size: random.normal(1, 1.5, size),
        [1, 1.5],
    )


@cache
def values(name: str, alpha: float, n: int) -> dict[str, tuple[float, float]]:
    """Each quantity's mean and standard error."""
    model, random = definition(name), np.random.default_rng(1)
    # y = 1 + sinh(u) on an even grid of u reaches far into heavy tails.
    u, du = np.linspace(-20, 20, 2001, retstep=True)
    y, log_dy = 1 + np.sinh(u)[:, None], np.log(np.cosh(u) * du)[:, None]
    truth = model.truth(y)
    ratios = model.density(y, model.grid) - truth
    losses = {
        "sq_error": ((model.grid.T - model.best) ** 2).sum(axis=1),
        "kl": -(np.exp(truth + log_dy) * ratios).sum(axis=0),
        "renyi": logsumexp(truth + log_dy + alpha * ratios, axis=0) / (alpha - 1),
    }
    samples, prior = model.draw(random, (DATASETS, n)), log_softmax(model.prior)
    fits = np.array([model.density(one[:, None], model.grid).sum(axis=0) for one in samples])
    fits -= model.truth(samples).sum(axis=1, keepdims=True)
    log_laws = log_softmax(prior + alpha * fits, axis=1)
    laws = np.exp(log_laws)
    halves = [logsumexp(half, axis=0) - math.log(len(half)) for half in np.split(log_laws, 2)]
    others = np.repeat(halves[::-1], DATASETS // 2, axis=0)
    draws = {key: laws @ loss for key, loss in losses.items()} | {
        "llr": -(laws * fits).sum(axis=1) / n,
        "kl_prior": (laws * (log_laws - prior)).sum(axis=1),
        "mi": (laws * (log_laws - others)).sum(axis=1),
    }
    return {key: (x.mean(), x.std() / math.sqrt(DATASETS)) for key, x in draws.items()}
